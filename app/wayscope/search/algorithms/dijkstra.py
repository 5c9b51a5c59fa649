"""Dijkstra's algorithm: expand the cell with the lowest g, the cost so far."""

from wayscope.search.best_first_task import run_best_first
from wayscope.search.fast_astar.task import fast_path_for, fast_trip_search, run_fast_astar
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import REOPEN, TIE
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import Narration

NARRATION = Narration(
    pseudocode=("while open is not empty:", "    n = pop the lowest g; close n", *RELAXING_LINES),
    kinds=(*expansion_kinds("it has the lowest <b>g = {g}</b> of {open_cells}"), *relaxing_kinds()),
    order="lowest g first",
    rank="g",
    shows_g=False,
    shows_h=False,
)


def run(problem: SearchProblem) -> SearchOutcome:
    if board := fast_path_for(problem):
        return run_fast_astar(problem, NARRATION, board)
    return run_best_first(problem, NARRATION, problem.ranking(h_weight=0.0))


DIJKSTRA = Algorithm(
    name="dijkstra",
    title="Dijkstra",
    summary="Spreads out evenly, cheapest cell first",
    group="Least cost",
    guarantee="least cost",
    source="Dijkstra 1959",
    narration=NARRATION,
    run=run,
    trip_search=fast_trip_search,
    is_optimal=lambda _: True,
    parameters=(TIE, REOPEN),
)
