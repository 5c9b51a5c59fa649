"""HPA*: A* over the entrances of clusters, and then A* along each leg of that plan."""

from wayscope.search.hierarchy.story import (
    ABSTRACT_KINDS,
    ABSTRACT_LINES,
    KEYS,
    LEG_ENDED,
    LEG_STARTED,
    TAKE,
    WHY,
    dropped,
)
from wayscope.search.hierarchy.travel import CLUSTER, LegsTask, travel
from wayscope.search.query import Algorithm
from wayscope.search.script import Beat, EventKind, Mark, Script

SCRIPT = Script(
    pseudocode=(*ABSTRACT_LINES, "    A* to its end, in its clusters", "    add its cells to the path"),
    kinds=(
        LEG_STARTED,
        EventKind("expanded", Mark.CLOSED, (TAKE,), "On the way to {leg_end}, expanded <b>{cell}:</b> " + WHY + "."),
        LEG_ENDED,
        EventKind(
            "opened",
            Mark.OPEN,
            (Beat(7, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent."),),
            tally="<open>{neighbours} opened</open>",
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (Beat(7, "<b>Improved {cell}</b> to g = {g}. Its parent is now {parent}."),),
            tally="<b>{count} improved</b>",
        ),
        dropped(8),
        *ABSTRACT_KINDS,
    ),
    order="lowest f first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=KEYS,
    quiet_step="",
)

HPA = Algorithm(
    name="hpa",
    title="HPA*",
    summary="Plans over the entrances of clusters, then fills in the cells",
    group="Hierarchical",
    guarantee="a route if there is one",
    source="Botea, Müller and Schaeffer 2004",
    script=SCRIPT,
    run=lambda query: travel(query, SCRIPT, LegsTask),
    is_optimal=lambda _: False,
    parameters=(CLUSTER,),
    uses_heuristic=True,
)
