"""The gesture that draws fences and one-way edges. It follows the corners of cells, and not their centres."""

from collections.abc import Iterator
from typing import NamedTuple

from wayscope.editor.document import Document
from wayscope.editor.edits.level_edits import LevelPaint, with_edges
from wayscope.world.grid import Cell, Grid
from wayscope.world.level import Edge

Point = tuple[float, float]  # axial


class Side(NamedTuple):
    """An edge, walked from one of its corners. `cell` is always on the same hand, and `step` leads across."""

    cell: Cell
    step: Cell
    end: Cell


class Corners:
    """Where a grid's cells meet. A corner is in axial coordinates times `share`, which makes them whole."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.steps = grid, grid.steps[: grid.sides]
        self.share = 3 if grid.kind == "hex" else 2
        # From a cell's centre. Corner k lies between the sides k and k + 1.
        self.offsets = [
            (a[0] + b[0], a[1] + b[1]) for a, b in zip(self.steps, (*self.steps[1:], self.steps[0]), strict=True)
        ]

    def gap(self, one: Point, other: Point) -> float:
        """The square of the distance."""
        dq, dr = one[0] - other[0], one[1] - other[1]
        return dq * dq + dr * dr + (self.grid.kind == "hex") * dq * dr

    def nearest(self, cell: Cell, point: Point) -> Cell:
        corners = [(self.share * cell[0] + dq, self.share * cell[1] + dr) for dq, dr in self.offsets]
        return min(corners, key=lambda corner: self.gap(corner, (self.share * point[0], self.share * point[1])))

    def sides_from(self, corner: Cell) -> Iterator[Side]:
        for place, (dq, dr) in enumerate(self.offsets):
            q, r = corner[0] - dq, corner[1] - dr
            if q % self.share == r % self.share == 0:
                end_q, end_r = self.offsets[place - 1]
                yield Side((q // self.share, r // self.share), self.steps[place], (q + end_q, r + end_r))

    def walk(self, corner: Cell, goal: Cell) -> list[Side]:
        sides = []
        while corner != goal:
            sides.append(min(self.sides_from(corner), key=lambda side: self.gap(side.end, goal)))
            corner = sides[-1].end
        return sides


class EdgeStroke:
    """A click takes the nearest edge, and a drag takes those along its way. Arrows lead away from where it began."""

    def __init__(self, document: Document, paint: LevelPaint, freehand: bool) -> None:
        self.document, self.paint, self.freehand = document, paint, freehand
        self.corners = Corners(document.world.geometry)
        self._pressed: tuple[Point, Cell] | None = None  # the point, and its nearest corner
        self._walked: list[Side] = []
        self._touched: list[Edge] = []  # axial: the nearest edges, of the press or of every point of an eraser

    def reach(self, cell: Cell) -> None:
        """It needs more than the cell: see `reach_point`."""

    def reach_point(self, cell: Cell, point: Point) -> None:
        """`point` is in `cell`, and both are axial."""
        corner, walked = self.corners.nearest(cell, point), self._walked
        if self._pressed is None or self.paint.erases:
            beside = [(cell[0] + dq, cell[1] + dr) for dq, dr in self.corners.steps]
            self._touched.append((cell, min(beside, key=lambda other: self.corners.gap(other, point))))
        self._pressed = self._pressed or (point, corner)
        if not self.freehand:
            walked.clear()
        for side in self.corners.walk(walked[-1].end if walked else self._pressed[1], corner):
            turns_back = walked and _edge_of(side) == _edge_of(walked[-1])[::-1]
            walked[:] = walked[:-1] if turns_back else [*walked, side]
        self._draw(self._pressed[0])

    def _draw(self, pressed_at: Point) -> None:
        edges = [_edge_of(side) for side in self._walked]
        if edges and self.corners.gap(edges[0][0], pressed_at) > self.corners.gap(edges[0][1], pressed_at):
            edges = [(second, first) for first, second in edges]
        if self.paint.erases or not edges:
            edges += self._touched
        place = self.corners.grid.from_axial
        drawn = with_edges(self.document.base, [(place(*first), place(*second)) for first, second in edges], self.paint)
        if drawn.level.barred != self.document.world.level.barred:
            self.document.amend("erasing" if self.paint.erases else "painting", drawn)


def _edge_of(side: Side) -> Edge:
    return side.cell, (side.cell[0] + side.step[0], side.cell[1] + side.step[1])
