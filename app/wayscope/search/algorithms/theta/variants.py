"""The entries and pseudocode of Theta*, of Lazy Theta*, and of Theta* that avoids traps."""

from dataclasses import replace

from wayscope.base.parameters import Number
from wayscope.search.algorithms.theta.narration import (
    KEYS,
    THETA_KINDS,
    THETA_LINES,
    WHY,
    ThetaView,
    line_kinds,
    penalty_kind,
    way_kinds,
)
from wayscope.search.algorithms.theta.search import run_any_angle
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import TIE
from wayscope.search.trace.best_first_narration import expansion_kinds
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.world.requirements import needs_plain_grid

THETA_NARRATION = Narration(
    THETA_LINES, THETA_KINDS, order="lowest f first", rank="f", shows_g=True, shows_h=True, keys=KEYS
)

THETA = Algorithm(
    name="theta",
    title="Theta*",
    summary="A* that joins cells by straight lines at any angle",
    group="Any angle",
    guarantee="a route if there is one",
    source="Nash, Daniel, Koenig and Felner 2007",
    narration=THETA_NARRATION,
    run=lambda problem: run_any_angle(problem, THETA_NARRATION, ThetaView()),
    is_optimal=lambda _: False,
    parameters=(TIE,),
    uses_heuristic=True,
    requires=(needs_plain_grid,),
    any_angle=True,
    why_suboptimal="It tries a straight line only from a cell's parent, so some lines are never tried.",
)


# Lazy Theta*: takes each line on trust, and tries it only when its cell is expanded.

LAZY_NARRATION = replace(
    THETA_NARRATION,
    pseudocode=(
        "while open is not empty:",
        "    n = pop the lowest f; close n",
        "    try the line: parent(n) to n",
        "    if it fails: step from a closed cell",
        "    if n is the goal: return path",
        "    for each unclosed neighbour m:",
        "        trust a line: parent(n) to m",
        "        if it is cheaper: open m by it",
    ),
    kinds=(
        # The goal is tested later, once the line has been tried.
        *(replace(kind, line_steps=kind.line_steps[:2]) for kind in expansion_kinds(WHY, ending="{lines}")),
        *way_kinds(6, 7, 8, "If the line from {parent} is clear, <b>{cell}</b> costs about <b>{g}</b>."),
        *line_kinds(3),
        penalty_kind(7),
        EventKind(
            "settled",
            Mark.CLOSED,
            (PseudocodeStep(4, "The {old_g} taken on trust does not hold. <b>{cell}</b> has g = {g}, from {parent}."),),
            tally="<b>{count} cost put right</b>",
        ),
        EventKind("goal tested", Mark.UNCHANGED, (PseudocodeStep(5, "<b>{cell}</b> {is_goal}."),)),
    ),
    quiet_step="",
)

LAZY_THETA = Algorithm(
    name="lazy-theta",
    title="Lazy Theta*",
    summary="Theta* that tries one line for each cell expanded, and not one for each neighbour",
    group="Any angle",
    guarantee="a route if there is one",
    source="Nash, Koenig and Tovey 2010",
    narration=LAZY_NARRATION,
    run=lambda problem: run_any_angle(problem, LAZY_NARRATION, ThetaView(), lazy=True),
    is_optimal=lambda _: False,
    parameters=(TIE,),
    uses_heuristic=True,
    requires=(needs_plain_grid,),
    any_angle=True,
    why_suboptimal=THETA.why_suboptimal,
)


# Trap-aware Theta*: a line also fails where a trap will be armed at the tick that the agent gets there.

TRAP_PENALTY = Number(
    "trap_penalty", "Added to g for a step onto an armed trap; 0 gives the paper's search", 10.0, 0, 1e6, slider_most=50
)

MOD_NARRATION = replace(
    THETA_NARRATION,
    pseudocode=(
        *THETA_LINES[:4],
        "        try a safe line: parent(n) to m",
        "        way = that or step + penalty",
        THETA_LINES[6],
    ),
)


def run_mod_theta(problem: SearchProblem) -> SearchOutcome:
    return run_any_angle(problem, MOD_NARRATION, ThetaView(heeds_traps=True), float(problem.params[TRAP_PENALTY.name]))


MOD_THETA = Algorithm(
    name="mod-theta",
    title="Mod Theta*",
    summary="Theta* whose lines keep off the traps that will be armed",
    group="Round traps",
    guarantee="a route if there is one",
    source="Darwin 2021",
    narration=MOD_NARRATION,
    run=run_mod_theta,
    is_optimal=lambda _: False,
    parameters=(TRAP_PENALTY, TIE),
    uses_heuristic=True,
    requires=(needs_plain_grid,),
    any_angle=True,
    why_suboptimal=f"{THETA.why_suboptimal} It also pays to steer round traps.",
)
