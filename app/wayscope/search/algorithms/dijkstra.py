"""Dijkstra's algorithm: expand the cell with the lowest g, the cost so far."""

from wayscope.search.best_first_task import run_best_first
from wayscope.search.fast_astar.task import is_quick, run_quick, terrain_board
from wayscope.search.problem import Algorithm, Outcome, Query
from wayscope.search.ranking import REOPEN, TIE
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import Script

SCRIPT = Script(
    pseudocode=("while open is not empty:", "    n = pop the lowest g; close n", *RELAXING_LINES),
    kinds=(*expansion_kinds("it has the lowest <b>g = {g}</b> of {open_cells}"), *relaxing_kinds()),
    order="lowest g first",
    rank="g",
    shows_g=False,
    shows_h=False,
)


def run(query: Query) -> Outcome:
    if is_quick(query) and (board := terrain_board(query.world, with_h=False)):
        return run_quick(query, SCRIPT, board)
    return run_best_first(query, SCRIPT, query.ranking(h_weight=0.0))


DIJKSTRA = Algorithm(
    name="dijkstra",
    title="Dijkstra",
    summary="Spreads out evenly, cheapest cell first",
    group="Least cost",
    guarantee="least cost",
    source="Dijkstra 1959",
    script=SCRIPT,
    run=run,
    is_optimal=lambda _: True,
    parameters=(TIE, REOPEN),
)
