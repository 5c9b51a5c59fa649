"""A search as an exercise on paper: all the rules that it takes to work it by hand, and the answers."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from wayscope.base.errors import listed
from wayscope.base.prose import counted, figure
from wayscope.explain.heuristic_words import heuristic_title, scale_of_heuristic
from wayscope.explain.steps_table import step_rows
from wayscope.search.config import algorithm_of, given_parameters
from wayscope.search.ranking import LIFO
from wayscope.search.result import Result
from wayscope.search.space.grid import first_move_for_lifo
from wayscope.search.trace.trace import Trace
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.space import edges_from

MOST_EXPANSIONS = 100
FORMULAS = {
    "Manhattan": "dx + dy",
    "Octile": "the larger of dx and dy, plus {extra} × the smaller",
    "Chebyshev": "the larger of dx and dy",
    "Euclidean": "the straight line to the goal",
    "Hex": "the number of moves to the goal, if there were no walls",
    "Table": "the number beneath each node",
}


class Exercise(NamedTuple):
    task: str
    rules: list[tuple[str, str]]  # each with its heading
    headings: list[str]
    answers: list[list[str]]
    outcome: str


def exercise_of(world: Map, ends: tuple[Cell, Cell], method: SolverConfig, result: Result, steps: int) -> Exercise:
    """For the first `steps` of the result's recording."""
    trace, algorithm = result.trace, algorithm_of(method)
    assert trace
    start, goal = (world.geometry.cell_at(*end) for end in ends)
    is_whole = steps >= trace.steps
    extent = "" if is_whole else f", as far as step {steps}"
    task = f"Run {algorithm.title} from {start} to {goal}{extent}. Fill in a row for each expansion."
    rows = [_readable(row) for row in islice(step_rows(trace), MOST_EXPANSIONS) if int(str(row["step"])) <= steps]
    outcome = str(result.reason).capitalize()
    if result.cost is not None:
        route = ", ".join(str(world.geometry.cell_at(*cell)) for cell in result.path.tolist())
        outcome = f"The route is {route}. It costs {figure(result.cost)}, after {counted(result.expanded, 'expansion')}"
    headings, answers = list(rows[0]) if rows else [], [list(row.values()) for row in rows]
    return Exercise(task, _rules(world, goal, method, trace), headings, answers, f"{outcome}." if is_whole else "")


def _readable(row: dict[str, object]) -> dict[str, str]:
    """A spreadsheet has a column for each of x and y, and more than anyone would write by hand."""
    values = {name: str(value) for name, value in row.items() if name not in ("opened", "improved", "open_count")}
    for name, x, y in (("cell", "x", "y"), ("parent", "parent_x", "parent_y")):
        if x in values:
            pair = f"({values[x]}, {values[y]})" if values[x] else ""
            values = {name if key == x else key: pair if key == x else one for key, one in values.items() if key != y}
    titles = {"open_list": "Open list afterwards, best first"}
    return {
        titles.get(key, key if len(key) == 1 else key.capitalize().replace("_", " ")): values[key] for key in values
    }


def _rules(world: Map, goal: Cell, method: SolverConfig, trace: Trace) -> list[tuple[str, str]]:
    rules = {"Moves": _moves(world), "Neighbours": _order_of_neighbours(world, trace)}
    if title := heuristic_title(method, world, goal):
        formula = FORMULAS.get(title, "").format(extra=figure(world.diagonal - 1, 3))
        scale = scale_of_heuristic(method, world)
        rules["h"] = title + (f": {formula}" if formula else "") + (f", times {figure(scale)}" if scale != 1 else "")
    if own := given_parameters(method):
        rules["Settings"] = ", ".join(f"{name} = {value}" for name, value in own.items())
    rules["Order"] = trace.narration.order.capitalize()
    rules["Ties"] = trace.view.tie_rule(trace).capitalize()
    return [(heading, f"{words}.") for heading, words in rules.items()]


def _moves(world: Map) -> str:
    if world.network:
        return "Along the edges, at the costs written on them"
    lengths = f"1, or {figure(world.diagonal, 3)} for a diagonal" if world.moves == 8 else "1"
    words = f"{world.geometry.describe().replace(' ·', ',')}. A cell is (column, row). A move costs {lengths}"
    words += ", times the number after × in the cell that it enters" if world.cost_range != (1, 1) else ""
    if world.level.has_heights:
        climbing = world.level.climbing
        words += f". ▲ is a height: a move may rise {climbing.climb} and fall {climbing.drop}"
        words += f", and each level risen adds {figure(climbing.cost)}" if climbing.cost else ""
    for portal in world.level.portals:
        words += f". The portal from {portal.source} to {portal.target} costs {figure(portal.cost)}"
    return words


def _order_of_neighbours(world: Map, trace: Trace) -> str:
    if network := world.network:
        lists = (
            (name, [network.names[other] for other, _ in edges_from(network.space, node)])
            for node, name in enumerate(network.names)
        )
        return "In this order. " + "; ".join(f"{name}: {', '.join(others)}" for name, others in lists if others)
    grid = world.geometry
    first = first_move_for_lifo(grid) if trace.ranking.tie == LIFO else 0
    orders = [
        ", ".join(f"({dx:+}, {dy:+})" for dx, dy in np.roll(row, -first, axis=0).tolist()) for row in grid.offsets
    ]
    if not grid.layout:
        return f"In the order {orders[0]}".replace("+0", "0")
    line = "column" if grid.shifts_columns else "row"
    both = (f"from an {parity} {line}, {order}" for parity, order in zip(("even", "odd"), orders, strict=True))
    return f"In this order: {listed(both, 'and')}".replace("+0", "0")
