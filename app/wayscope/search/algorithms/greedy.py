"""Greedy best-first search: expand the cell with the lowest h, whatever it cost to get there."""

from wayscope.search.best_first_task import run_best_first
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import NEVER, TIE
from wayscope.search.trace.best_first_narration import expansion_kinds, visiting_kinds
from wayscope.search.trace.narration import Narration

NARRATION = Narration(
    pseudocode=(
        "while open is not empty:",
        "    n = pop the lowest h; close n",
        "    if n is the goal: return path",
        "    for each neighbour m of n:",
        "        if m is not open or closed:",
        "            open m via n",
    ),
    kinds=(*expansion_kinds("it has the lowest <b>h = {h}</b> of {open_cells}"), *visiting_kinds("on the open list")),
    order="lowest h first",
    rank="h",
    shows_g=True,
    shows_h=False,
)


def run(problem: SearchProblem) -> SearchOutcome:
    return run_best_first(problem, NARRATION, problem.ranking(g_weight=0.0, takes_new_parent=NEVER))


GREEDY = Algorithm(
    name="greedy",
    title="Greedy",
    summary="Heads straight for the goal, and ignores what that costs",
    aliases=("greedy best-first",),
    group="Any route",
    guarantee="a route if there is one",
    source="Doran and Michie 1966",
    narration=NARRATION,
    run=run,
    is_optimal=lambda _: False,
    parameters=(TIE,),
    uses_heuristic=True,
    why_suboptimal="Greedy search goes by h alone, and ignores the cost so far.",
)
