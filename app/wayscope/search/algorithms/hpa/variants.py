"""The entries and pseudocode of HPA*, of HPT*, which refines with Theta*, and of HPT* that avoids traps."""

from dataclasses import replace
from functools import partial

from wayscope.search.algorithms.hpa.narration import (
    ABSTRACT_KINDS,
    ABSTRACT_LINES,
    KEYS,
    LEG_ENDED,
    LEG_STARTED,
    TAKE,
    WHY,
    dropped,
)
from wayscope.search.algorithms.hpa.search import CLUSTER, LegsTask, StraightLegsTask, search_hierarchy
from wayscope.search.algorithms.theta.narration import THETA_KINDS, ThetaView
from wayscope.search.algorithms.theta.variants import TRAP_PENALTY
from wayscope.search.best_first import ARRIVED, EXPANDED
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.world.requirements import needs_plain_grid

HPA_NARRATION = Narration(
    pseudocode=(*ABSTRACT_LINES, "    A* to its end, in its clusters", "    add its cells to the path"),
    kinds=(
        LEG_STARTED,
        EventKind("expanded", Mark.CLOSED, (TAKE,), "On the way to {leg_end}, expanded <b>{cell}:</b> " + WHY + "."),
        LEG_ENDED,
        EventKind(
            "opened",
            Mark.OPEN,
            (PseudocodeStep(7, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent."),),
            tally="<open>{neighbours} opened</open>",
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (PseudocodeStep(7, "<b>Improved {cell}</b> to g = {g}. Its parent is now {parent}."),),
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
    narration=HPA_NARRATION,
    run=lambda problem: search_hierarchy(problem, HPA_NARRATION, LegsTask),
    is_optimal=lambda _: False,
    parameters=(CLUSTER,),
    uses_heuristic=True,
    requires=(needs_plain_grid,),
    hierarchical=True,
    why_suboptimal="It crosses between clusters only at their entrances.",
)


# HPT*: the plan of HPA*, refined with Theta*.


def in_a_leg(kind: EventKind) -> EventKind:
    """Here the whole of Theta* is one line of pseudocode."""
    return replace(kind, line_steps=tuple(replace(line_step, line=7) for line_step in kind.line_steps))


HPT_NARRATION = replace(
    HPA_NARRATION,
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
    narration=HPT_NARRATION,
    run=lambda problem: search_hierarchy(problem, HPT_NARRATION, StraightLegsTask, ThetaView()),
    is_optimal=lambda _: False,
    parameters=(CLUSTER,),
    uses_heuristic=True,
    requires=(needs_plain_grid,),
    any_angle=True,
    hierarchical=True,
    why_suboptimal=HPA.why_suboptimal,
)


# Trap-aware HPT*: the plan ignores traps, and each leg steers round those that will be armed.

MOD_HPT_NARRATION = replace(
    HPT_NARRATION,
    pseudocode=(*ABSTRACT_LINES, "    Mod Theta* to its end, from tick t", "    add its lines; t = its last tick"),
)


def run_mod_hpt(problem: SearchProblem) -> SearchOutcome:
    refiner = partial(StraightLegsTask, trap_penalty=float(problem.params[TRAP_PENALTY.name]))
    return search_hierarchy(problem, MOD_HPT_NARRATION, refiner, ThetaView(heeds_traps=True))


MOD_HPT = Algorithm(
    name="mod-hpt",
    title="Mod HPT*",
    summary="HPT* whose lines keep off the traps that will be armed",
    group="Round traps",
    guarantee="a route if there is one",
    source="Darwin 2021",
    narration=MOD_HPT_NARRATION,
    run=run_mod_hpt,
    is_optimal=lambda _: False,
    parameters=(CLUSTER, TRAP_PENALTY),
    uses_heuristic=True,
    requires=(needs_plain_grid,),
    any_angle=True,
    hierarchical=True,
    why_suboptimal=f"{HPA.why_suboptimal} It also pays to steer round traps.",
)
