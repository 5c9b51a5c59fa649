"""A*: expand the state with the lowest f = g + h, the cost so far plus an estimate of the rest.

That key is all that is A*'s own. The loop is in `search/best_first.py`.
"""

from wayscope.base.parameters import Number
from wayscope.search.best_first_task import run_best_first
from wayscope.search.fast_astar.task import fast_path_for, fast_trip_search, run_fast_astar
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import REOPEN, TIE
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import Narration

WEIGHT = Number("weight", "Multiplies h: above 1 is quicker, but may miss the best route", 1.0, 0, 1e6, slider_most=5)

NARRATION = Narration(
    pseudocode=("while open is not empty:", "    n = pop the lowest f; close n", *RELAXING_LINES),
    kinds=(
        *expansion_kinds("it has the lowest <b>{f_sum}</b> of {open_cells}"),
        *relaxing_kinds(),
    ),
    order="lowest f first",
    rank="f",
    shows_g=True,
    shows_h=True,
)


def run(problem: SearchProblem) -> SearchOutcome:
    weight = float(problem.params["weight"])
    if weight == 1 and (board := fast_path_for(problem)):
        return run_fast_astar(problem, NARRATION, board)
    return run_best_first(problem, NARRATION, problem.ranking(g_weight=1.0, h_weight=weight))


def is_optimal(problem: SearchProblem) -> bool:
    admissible = problem.heuristic.is_admissible(problem.world.geometry)
    return admissible and float(problem.params["weight"]) <= 1


ASTAR = Algorithm(
    name="astar",
    title="A*",
    summary="Dijkstra, steered toward the goal by a heuristic",
    group="Least cost",
    guarantee="least cost with an admissible heuristic; within `weight` times that for a weight above 1",
    source="Hart, Nilsson and Raphael 1968",
    narration=NARRATION,
    run=run,
    trip_search=lambda problem: fast_trip_search(problem) if problem.params["weight"] == 1 else None,
    is_optimal=is_optimal,
    parameters=(WEIGHT, TIE, REOPEN),
    uses_heuristic=True,
)
