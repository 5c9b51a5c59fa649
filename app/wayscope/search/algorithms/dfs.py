"""Depth-first search: a stack, so it follows one branch to its end before it tries another."""

from wayscope.search.best_first_task import run_best_first
from wayscope.search.open_lists.deque import empty_stack
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import ALWAYS, LIFO, Ranking
from wayscope.search.space.wrappers import with_unit_costs
from wayscope.search.trace.best_first_narration import expansion_kinds, visiting_kinds
from wayscope.search.trace.narration import Narration

NARRATION = Narration(
    pseudocode=(
        "while the stack is not empty:",
        "    n = pop the newest; close n",
        "    if n is the goal: return path",
        "    for each neighbour m of n:",
        "        if m is not closed:",
        "            put m on top, via n",
    ),
    kinds=(
        *expansion_kinds("at <b>depth {g}</b>, it is the newest of {open_cells}"),
        *visiting_kinds("on top of the stack"),
    ),
    order="newest first",
    rank="depth",
    shows_g=False,
    shows_h=False,
)


def run(problem: SearchProblem) -> SearchOutcome:
    # An open cell that is met again goes back on top. Without that the order would not be depth-first.
    return run_best_first(
        problem, NARRATION, Ranking(0.0, 0.0, LIFO, ALWAYS), with_unit_costs(problem.space), empty_stack
    )


DFS = Algorithm(
    name="dfs",
    title="Depth-first",
    summary="Follows one branch to its end before it tries another",
    group="Any route",
    guarantee="a route if there is one",
    source="Tarjan 1972",
    narration=NARRATION,
    run=run,
    is_optimal=lambda _: False,
    uses_open_list=False,
    why_suboptimal="Depth-first search takes the first route that it finds, whatever the cost.",
)
