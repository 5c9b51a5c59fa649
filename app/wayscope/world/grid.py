"""Grid geometry: which cells are neighbours, and how far apart.

Cells are stored as (column, row). Where rows or columns are shifted, a step's offset depends on the cell's parity.
In *axial* coordinates every step is the same everywhere, so distances and lines are worked out in those.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.parameters import Value, as_number
from wayscope.base.registry import choose
from wayscope.world.grid_names import CORNERS, GRIDS, LAYOUTS

Cell = tuple[int, int]
Ints = NDArray[Any]  # whole numbers, of whatever width suits
Floats = NDArray[np.float64]
Coordinate = TypeVar("Coordinate", int, Ints)

# Neighbours are tried in this order. On a square grid: east, south, west, north, then the diagonals from south-east.
SQUARE_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
FIRST_DIAGONAL = 4  # diagonal 4 + k lies between the moves k and k + 1
HEX_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


@dataclass(frozen=True)
class Grid:
    """Make one with `Grid().changed(...)`, which checks what it is given."""

    kind: str = "square"
    layout: str | None = None
    chosen_moves: int | None = None  # None follows the kind of grid, also through a change of grid
    corners: str = "never"
    diagonal: float = math.sqrt(2)

    def changed(
        self,
        grid: object = None,
        layout: object = None,
        moves: object = None,
        corners: object = None,
        diagonal: object = None,
    ) -> "Grid":
        """This grid with the settings that are not None. The layout `none` makes an iso grid plain."""
        kind = self.kind if grid is None else _named("grid", _GRID_ALIASES.get(str(grid).lower(), grid), GRIDS)
        if layout is None:
            new_layout = self.layout if kind == self.kind else "odd-r" if kind == "hex" else None
        else:
            new_layout = _read_layout(kind, layout)
        return Grid(
            kind,
            new_layout,
            _read_moves(kind, moves) if moves is not None else None if kind == "hex" else self.chosen_moves,
            self.corners if corners is None else _named("corners", corners, CORNERS),
            self.diagonal if diagonal is None else _read_diagonal(diagonal),
        )

    @cached_property
    def moves(self) -> int:
        return self.chosen_moves or {"square": 8, "iso": 4, "hex": 6}[self.kind]

    @property
    def sides(self) -> int:
        return 6 if self.kind == "hex" else 4

    @property
    def squeezes(self) -> bool:
        """Whether a move may pass between two walls that meet at a corner."""
        return self.moves == 8 and self.corners == "always"

    @cached_property
    def has_short_diagonals(self) -> bool:
        """Whether a diagonal is no longer than a straight move, so that a zigzag ties with a straight run."""
        return self.moves == 8 and self.diagonal == 1

    @cached_property
    def shifts_rows(self) -> bool:
        return self.layout in ("odd-r", "even-r")

    @cached_property
    def shifts_columns(self) -> bool:
        return self.layout in ("odd-q", "even-q")

    @cached_property
    def shifts_even(self) -> bool:
        return self.layout in ("even-r", "even-q")

    @cached_property
    def staggered(self) -> bool:
        return self.kind == "iso" and self.layout is not None

    @cached_property
    def steps(self) -> tuple[Cell, ...]:
        """The moves, in axial coordinates."""
        return HEX_STEPS if self.kind == "hex" else SQUARE_STEPS[: self.moves]

    @cached_property
    def lengths(self) -> Floats:
        return np.array([self.diagonal if self.moves == 8 and move >= 4 else 1.0 for move in range(self.moves)])

    @cached_property
    def offsets(self) -> Ints:
        """`offsets[parity, move]` is that move's (dx, dy) from a cell of that parity."""
        table = np.empty((2, self.moves, 2), np.int64)
        for parity in (0, 1):
            q, r = self.to_axial(parity, parity)
            for move, (dq, dr) in enumerate(self.steps):
                x, y = self.from_axial(q + dq, r + dr)
                table[parity, move] = x - parity, y - parity
        return table

    def parity(self, x: Coordinate, y: Coordinate) -> Coordinate:
        return (x if self.shifts_columns else y) & 1

    def to_axial(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        if self.shifts_rows:
            q = x - ((y + int(self.shifts_even)) >> 1)
            return (q + y, -q) if self.staggered else (q, y)
        if self.shifts_columns:
            r = y - ((x + int(self.shifts_even)) >> 1)
            return (x + r, r) if self.staggered else (x, r)
        return x, y

    def from_axial(self, q: Coordinate, r: Coordinate) -> tuple[Coordinate, Coordinate]:
        if self.shifts_rows:
            q, y = (-r, q + r) if self.staggered else (q, r)
            return q + ((y + int(self.shifts_even)) >> 1), y
        if self.shifts_columns:
            x = q - r if self.staggered else q
            return x, r + ((x + int(self.shifts_even)) >> 1)
        return q, r

    def footprint(self, size: int) -> list[Cell]:
        """The cells that an agent of this size covers, as axial offsets from its own."""
        if self.kind == "hex":
            span = range(1 - size, size)
            return [(q, r) for q in span for r in span if abs(q + r) < size]
        return [(q, r) for q in range(size) for r in range(size)]

    def share_an_edge(self, a: Cell, b: Cell) -> bool:
        (aq, ar), (bq, br) = self.to_axial(*a), self.to_axial(*b)
        return (bq - aq, br - ar) in self.steps[: self.sides]

    def cells_beside(self, cell: Cell) -> set[Cell]:
        """Those that share an edge with it. They may be off the map."""
        q, r = self.to_axial(*cell)
        return {self.from_axial(q + dq, r + dr) for dq, dr in self.steps[: self.sides]}

    def straight_distance(self, a: Cell, b: Cell) -> float:
        """The length of the line between two centres, where neighbours across an edge are 1 apart."""
        (aq, ar), (bq, br) = self.to_axial(*a), self.to_axial(*b)
        dq, dr = bq - aq, br - ar
        return math.sqrt(dq * dq + dr * dr + (dq * dr if self.kind == "hex" else 0))

    def cell_at(self, x: int, y: int) -> Cell:
        """A cell that prints as the user knows it. Only a graph's differ from (x, y)."""
        return x, y

    def spelled(self, path: Any) -> list[Any]:
        """An (n, 2) array of cells as JSON has it."""
        cells: list[Any] = path.tolist()
        return cells

    def describe(self) -> str:
        words = [f"{self.moves} neighbours"]
        if self.layout:
            words.append(f"staggered {self.layout}" if self.staggered else self.layout)
        if self.moves == 8:
            words.append(CORNER_WORDS[self.corners])
            if self.diagonal != Grid().diagonal:
                words.append(f"diagonals cost {self.diagonal:g}")
        return " · ".join(words)


CORNER_WORDS = {"never": "no corner cutting", "one": "may cut one corner", "always": "may squeeze between corners"}
_GRID_ALIASES = {"isometric": "iso", "hexagonal": "hex", "orthogonal": "square"}


def _named(key: str, given: object, names: tuple[str, ...]) -> str:
    try:
        return choose("corner rule" if key == "corners" else key, given, names)
    except WayscopeError as error:
        raise WayscopeError(str(error), (key,)) from None


def _read_layout(kind: str, given: object) -> str | None:
    layout = _named("layout", given, LAYOUTS if kind == "hex" else (*LAYOUTS, "none"))
    if layout == "none":
        return None
    if kind == "square":
        raise WayscopeError(f"layout {layout} needs grid hex or iso: a square grid shifts nothing", ("layout",))
    return layout


def _read_moves(kind: str, given: object) -> int | None:
    moves = as_number(given)
    if kind == "hex":
        if moves != 6:
            raise WayscopeError(f"a hex grid always has 6 moves, not {quoted(given)}: leave moves out", ("moves",))
        return None
    if moves not in (4, 8):
        raise WayscopeError(f"moves must be 4 or 8, not {quoted(given)}", ("moves",))
    return int(moves)


def _read_diagonal(given: object) -> float:
    diagonal = as_number(given)
    if not 1 <= diagonal <= 2:
        raise WayscopeError(f"diagonal must be a number from 1 to 2, not {quoted(given)}", ("diagonal",))
    return diagonal


# The rules of movement, as results and JSON state them.


def movement_of(grid: Grid) -> dict[str, Value | None]:
    """The rules by the names that a map file gives them. One that does not apply to this grid is None."""
    has_diagonals = grid.moves == 8
    return {
        "grid": grid.kind,
        "layout": grid.layout,
        "moves": None if grid.kind == "graph" else grid.moves,
        "corners": grid.corners if has_diagonals else None,
        "diagonal": grid.diagonal if has_diagonals else None,
    }
