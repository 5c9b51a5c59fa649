"""The `views` of a Posthoc trace: the shapes that draw the map, each event's cell and the route."""

import cmath
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from wayscope.world.grid import Cell, Grid, Ints
from wayscope.world.map import Map

Json = dict[str, Any]

FILLS = {"generating": "#4fc3a1", "updating": "#2e9e7e", "expanding": "#7b8cde", "clearing": "#e8e8e8"}
GROUND, WALL, ROUTE, RING = FILLS["clearing"], "#3a3f4b", "#f5a623", "#20242c"
PITCH = math.sqrt(3) / 2  # between rows of hexagons that are 1 wide


def centre_of(grid: Grid, cell: Cell) -> tuple[float, float]:
    across, down = _axes(grid)
    q, r = grid.to_axial(*cell)
    centre = q * across + r * down
    return round(centre.real, 4), round(centre.imag, 4)


def views_of(world: Map, ends: tuple[Cell, Cell], route: Ints) -> dict[str, Iterable[Json]]:
    """Posthoc draws `main` for every event. What it draws stays, unless it is marked `clear`."""
    grid = world.geometry
    corners = [{"x": _sum("$.cx", corner.real), "y": _sum("$.cy", corner.imag)} for corner in _corners(grid)]
    points = [dict(zip("xy", centre_of(grid, (x, y)), strict=True)) for x, y in route.tolist()]
    on_an_end = " || ".join(f"$.id === {world.number(cell)}" for cell in ends)
    here = {"$": "circle", "x": "${{ $.cx }}", "y": "${{ $.cy }}"}
    return {
        "main": [
            {"$": "map", "$if": _is("source")},
            *({"$": "tile", "$if": _is(kind), "fill": fill} for kind, fill in FILLS.items()),
            {**here, "$if": _is("expanding"), "radius": 0.2, "fill": RING, "clear": True},
            {**here, "$if": f"${{{{ {on_an_end} }}}}", "radius": 0.3, "fill": ROUTE},
            *[{"$": "path", "$if": _is("end"), "points": points, "fill": ROUTE, "lineWidth": 0.2}] * (len(points) > 1),
        ],
        "tile": [{"$": "polygon", "points": corners, "fill": "${{ $.fill }}"}],
        "map": _map_shapes(world),
    }


def _map_shapes(world: Map) -> Iterator[Json]:
    """A shape for each run of walls or of ground, along lines whose cells are evenly spaced."""
    grid, walls = world.geometry, np.isinf(world.costs)
    for line, cells in enumerate(walls.T if grid.shifts_columns else walls):
        edges = [0, *(np.flatnonzero(np.diff(cells)) + 1).tolist(), len(cells)]
        for first, end in pairwise(edges):
            pair = [(line, place) if grid.shifts_columns else (place, line) for place in (first, first + 1)]
            (x, y), (next_x, next_y) = (centre_of(grid, cell) for cell in pair)
            fill = WALL if cells[first] else GROUND
            if grid.kind == "square":
                yield {"$": "rect", "x": x - 0.5, "y": y - 0.5, "width": end - first, "height": 1, "fill": fill}
            else:
                cx, cy = _sum(f"$.i * {next_x - x:g}", x), _sum(f"$.i * {next_y - y:g}", y)
                yield {"$": "tile", "$for": {"$let": "i", "$to": end - first}, "cx": cx, "cy": cy, "fill": fill}


def _axes(grid: Grid) -> tuple[complex, complex]:
    """Where a step along each axial coordinate leads, with y downward."""
    if grid.kind == "hex":
        return (complex(PITCH, 0.5), 1j) if grid.shifts_columns else (1, complex(0.5, PITCH))
    return (1 + 0.5j, -1 + 0.5j) if grid.kind == "iso" else (1, 1j)


def _corners(grid: Grid) -> list[complex]:
    if grid.kind == "hex":
        turn = 0 if grid.shifts_columns else 30
        return [cmath.rect(0.5 / PITCH, math.radians(turn + 60 * corner)) for corner in range(6)]
    across, down = _axes(grid)
    return [(q * across + r * down) / 2 for q, r in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def _is(kind: str) -> str:
    return f"${{{{ $.type === '{kind}' }}}}"


def _sum(expression: str, number: float) -> str:
    return f"${{{{ {expression} {'-' if number < 0 else '+'} {abs(round(number, 4))} }}}}"
