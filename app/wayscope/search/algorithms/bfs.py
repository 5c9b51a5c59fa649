"""Breadth-first search: a queue, so cells are expanded in order of their number of moves."""

from wayscope.search.best_first_task import run_best_first
from wayscope.search.open_lists.deque import empty_queue
from wayscope.search.problem import Algorithm, Objective, SearchOutcome, SearchProblem
from wayscope.search.ranking import FIFO, NEVER, Ranking
from wayscope.search.space.wrappers import with_unit_costs
from wayscope.search.trace.best_first_narration import expansion_kinds, visiting_kinds
from wayscope.search.trace.narration import Narration

NARRATION = Narration(
    pseudocode=(
        "while the queue is not empty:",
        "    n = pop the oldest; close n",
        "    if n is the goal: return path",
        "    for each neighbour m of n:",
        "        if m is not open or closed:",
        "            queue m via n",
    ),
    kinds=(
        *expansion_kinds("at <b>depth {g}</b>, it has waited longest of {open_cells}"),
        *visiting_kinds("at the back of the queue"),
    ),
    order="oldest first",
    rank="depth",
    shows_g=False,
    shows_h=False,
)


def run(problem: SearchProblem) -> SearchOutcome:
    return run_best_first(
        problem, NARRATION, Ranking(0.0, 0.0, FIFO, NEVER), with_unit_costs(problem.space), empty_queue
    )


def all_moves_cost_the_same(problem: SearchProblem) -> bool:
    cheapest, highest = problem.world.ground.move_costs
    return cheapest == highest


BFS = Algorithm(
    name="bfs",
    title="Breadth-first",
    summary="Spreads out one move at a time, and ignores costs",
    group="Fewest moves",
    guarantee="fewest moves; least cost only where all moves cost the same",
    source="Moore 1959",
    narration=NARRATION,
    run=run,
    is_optimal=all_moves_cost_the_same,
    uses_open_list=False,
    objective=Objective.STEPS,
)
