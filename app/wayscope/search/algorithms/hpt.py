"""HPT*: the plan of HPA*, refined with Theta*."""

from dataclasses import replace

from wayscope.search.algorithms import hpa
from wayscope.search.algorithms.theta_script import THETA_KINDS, SightLens
from wayscope.search.best_first import ARRIVED, EXPANDED
from wayscope.search.hierarchy.story import ABSTRACT_KINDS, ABSTRACT_LINES, LEG_ENDED, LEG_STARTED, dropped
from wayscope.search.hierarchy.straight_legs import StraightLegsTask
from wayscope.search.hierarchy.travel import CLUSTER, travel
from wayscope.search.query import Algorithm
from wayscope.search.script import EventKind


def in_a_leg(kind: EventKind) -> EventKind:
    """Here the whole of Theta* is one line of pseudocode."""
    return replace(kind, beats=tuple(replace(beat, line=7) for beat in kind.beats))


SCRIPT = replace(
    hpa.SCRIPT,
    pseudocode=(*ABSTRACT_LINES, "    Theta* to its end, in its clusters", "    add its lines to the path"),
    kinds=(
        LEG_STARTED,
        in_a_leg(THETA_KINDS[EXPANDED]),
        LEG_ENDED,
        *map(in_a_leg, THETA_KINDS[ARRIVED + 1 :]),
        dropped(8),
        *ABSTRACT_KINDS,
    ),
)

HPT = Algorithm(
    name="hpt",
    title="HPT*",
    summary="Plans over the entrances of clusters, then joins them with straight lines",
    group="Hierarchical",
    guarantee="a route if there is one",
    source="van Elswijk 2013",
    script=SCRIPT,
    run=lambda query: travel(query, SCRIPT, StraightLegsTask, SightLens()),
    is_optimal=lambda _: False,
    parameters=(CLUSTER,),
    uses_heuristic=True,
    any_angle=True,
)
