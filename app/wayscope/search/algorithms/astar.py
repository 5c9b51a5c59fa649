"""A*: expand the cell with the lowest f = g + h, the cost so far plus an estimate of the rest."""

from wayscope.base.parameters import Number
from wayscope.search.best_first_task import run_best_first
from wayscope.search.fast_astar.task import is_quick, run_quick, terrain_board
from wayscope.search.problem import Algorithm, Outcome, Query
from wayscope.search.ranking import REOPEN, TIE
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import Script

WEIGHT = Number("weight", "Multiplies h: above 1 is quicker, but may miss the best route", 1.0, 0, 1e6, slider_most=5)

SCRIPT = Script(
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


def run(query: Query) -> Outcome:
    weight = float(query.params["weight"])
    if weight == 1 and is_quick(query) and (board := terrain_board(query.world, query.heuristic.name != "zero")):
        return run_quick(query, SCRIPT, board)
    return run_best_first(query, SCRIPT, query.ranking(h_weight=weight))


def is_optimal(query: Query) -> bool:
    admissible = query.heuristic.is_admissible(query.world.geometry)
    return admissible and float(query.params["weight"]) <= 1


ASTAR = Algorithm(
    name="astar",
    title="A*",
    summary="Dijkstra, steered toward the goal by a heuristic",
    group="Least cost",
    guarantee="least cost with an admissible heuristic; within `weight` times that for a weight above 1",
    source="Hart, Nilsson and Raphael 1968",
    script=SCRIPT,
    run=run,
    is_optimal=is_optimal,
    parameters=(WEIGHT, TIE, REOPEN),
    uses_heuristic=True,
)
