"""A route as the user draws it: strokes of cells, which need not be legal, nor touch each other or the route's ends."""

from itertools import pairwise

from wayscope.world.grid import Cell, Grid
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves

Stroke = tuple[Cell, ...]


class Sketch:
    def __init__(self) -> None:
        self.strokes: tuple[Stroke, ...] = ()
        self.grid = Grid()

    def begin(self, grid: Grid, cell: Cell) -> None:
        """Start a stroke. On a cell that is already drawn, erase what came after it and continue from there."""
        self.grid = grid
        for place, stroke in reversed(list(enumerate(self.strokes))):
            if cell in stroke:
                self.strokes = (*self.strokes[:place], stroke[: stroke.index(cell) + 1])
                return
        self.strokes += ((cell,),)

    def reach(self, cell: Cell) -> None:
        """Extend the last stroke to `cell`, leaving no gap. Returning to a cell erases what was drawn since."""
        if not self.strokes:
            return
        cells = dict.fromkeys(self.strokes[-1])
        for one in [cell] if cell in cells else _line(self.grid, self.strokes[-1][-1], cell):
            cells.setdefault(one)
            while next(reversed(cells)) != one:
                cells.popitem()
        self.strokes = (*self.strokes[:-1], tuple(cells))


def _line(grid: Grid, first: Cell, last: Cell) -> list[Cell]:
    """The moves that keep closest to a straight line, without the cell that they start from."""
    (q, r), (to_q, to_r) = grid.to_axial(*first), grid.to_axial(*last)
    dq = to_q - q
    dr = to_r - r
    cells = []

    def moves_left(q: int, r: int) -> int:
        across, down = to_q - q, to_r - r
        if grid.moves == 4:
            return abs(across) + abs(down)
        return max(abs(across), abs(down), abs(across + down) if grid.kind == "hex" else 0)

    while moves_left(q, r):
        onward = [(q + step_q, r + step_r) for step_q, step_r in grid.steps]
        q, r = min(onward, key=lambda at: (moves_left(*at), abs((to_q - at[0]) * dr - (to_r - at[1]) * dq)))
        cells.append(grid.from_axial(q, r))
    return cells


def move_cost(world: Map, before: Cell, after: Cell) -> float | None:
    """The cost of a move, or None if it is not legal. `before` must be on the map."""
    grid = world.geometry
    (q, r), (to_q, to_r) = grid.to_axial(*before), grid.to_axial(*after)
    if (step := (to_q - q, to_r - r)) not in grid.steps:
        return None
    move, level = grid.steps.index(step), world.level
    if not legal_moves(world)[before[1], before[0]] >> move & 1:
        return None
    rise = max(level.height_at(after) - level.height_at(before), 0)
    return float(grid.lengths[move] * world.cost_at(after) + level.climbing.cost * rise)


def legal_runs(world: Map, stroke: Stroke) -> tuple[list[list[Cell]], list[Cell], list[Cell]]:
    """Split a stroke into the parts that can be walked, the walls that it enters, and the corners that it cuts."""
    cells = [cell for cell in stroke if world.contains(cell)]
    plain = world.unsized
    runs: list[list[Cell]] = []
    for cell in filter(world.is_free, cells):
        if runs and move_cost(world, runs[-1][-1], cell) is not None:
            _extend_smoothly(world, runs[-1], cell)
        else:
            runs.append([cell])
    corners = [wall for before, after in pairwise(stroke) for wall in _corners_in_the_way(world, before, after)]
    return runs, [cell for cell in cells if not plain.is_free(cell)], corners


def _extend_smoothly(world: Map, run: list[Cell], cell: Cell) -> None:
    """Add `cell`, joining two moves into one where that is legal and costs no more.

    A mouse never passes exactly through a corner, so without this nobody could draw a diagonal.
    """
    while len(run) > 1 and (direct := move_cost(world, run[-2], cell)) is not None:
        if direct > (move_cost(world, run[-2], run[-1]) or 0) + (move_cost(world, run[-1], cell) or 0):
            break
        run.pop()
    run.append(cell)


def _corners_in_the_way(world: Map, before: Cell, after: Cell) -> list[Cell]:
    grid = world.geometry
    if not (world.is_free(before) and world.is_free(after)) or move_cost(world, before, after) is not None:
        return []
    (q, r), (to_q, to_r) = grid.to_axial(*before), grid.to_axial(*after)
    beside = grid.from_axial(q, to_r), grid.from_axial(to_q, r)
    return [cell for cell in beside if world.contains(cell) and not world.is_free(cell)]
