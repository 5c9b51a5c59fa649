"""Trap-aware Theta*: a line also fails where a trap will be armed at the tick that the agent gets there."""

from dataclasses import replace

from wayscope.base.parameters import Number
from wayscope.search.algorithms import theta
from wayscope.search.algorithms.theta_script import THETA_LINES, SightLens
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.ranking import TIE
from wayscope.search.theta.task import run_any_angle

TRAP_PENALTY = Number(
    "trap_penalty", "Added to g for a step onto an armed trap; 0 gives the paper's search", 10.0, 0, 1e6, slider_most=50
)

SCRIPT = replace(
    theta.SCRIPT,
    pseudocode=(
        *THETA_LINES[:4],
        "        try a safe line: parent(n) to m",
        "        way = that or step + penalty",
        THETA_LINES[6],
    ),
)


def run(query: Query) -> Outcome:
    return run_any_angle(query, SCRIPT, SightLens(heeds_traps=True), float(query.params[TRAP_PENALTY.name]))


MOD_THETA = Algorithm(
    name="mod-theta",
    title="Mod Theta*",
    summary="Theta* whose lines keep off the traps that will be armed",
    group="Round traps",
    guarantee="a route if there is one",
    source="Darwin 2021",
    script=SCRIPT,
    run=run,
    is_optimal=lambda _: False,
    parameters=(TRAP_PENALTY, TIE),
    uses_heuristic=True,
    any_angle=True,
)
