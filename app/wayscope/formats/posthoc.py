"""Writes a search as a Posthoc search trace, version 1.4.0."""

import cmath
import json
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np

from wayscope.formats.format import LEVEL_PARTS, PARTS, Format
from wayscope.search.result import Result
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.world.grid import Cell, Grid, Ints
from wayscope.world.map import Map

Json = dict[str, Any]

FILLS = {"generating": "#4fc3a1", "updating": "#2e9e7e", "expanding": "#7b8cde", "clearing": "#e8e8e8"}
GROUND = FILLS["clearing"]
WALL = "#3a3f4b"
ROUTE = "#f5a623"
RING = "#20242c"
PITCH = math.sqrt(3) / 2  # between rows of hexagons that are 1 wide


def centre_of(grid: Grid, cell: Cell) -> tuple[float, float]:
    across, down = _axes(grid)
    q, r = grid.to_axial(*cell)
    centre = q * across + r * down
    return round(centre.real, 4), round(centre.imag, 4)


def views_of(world: Map, ends: tuple[Cell, Cell], route: Ints) -> dict[str, Iterable[Json]]:
    """The shapes that draw the map, each event's cell and the route.

    Posthoc draws `main` for every event. What it draws stays, unless it is marked `clear`.
    """
    grid = world.geometry
    corners = [{"x": _sum("$.cx", corner.real), "y": _sum("$.cy", corner.imag)} for corner in _corners(grid)]
    points = [dict(zip("xy", centre_of(grid, (x, y)), strict=True)) for x, y in route.tolist()]
    on_an_end = " || ".join(f"$.id === {world.number(cell)}" for cell in ends)
    here = {"$": "circle", "x": "${{ $.cx }}", "y": "${{ $.cy }}"}
    path = {"$": "path", "$if": _is("end"), "points": points, "fill": ROUTE, "lineWidth": 0.2}
    return {
        "main": [
            {"$": "map", "$if": _is("source")},
            *({"$": "tile", "$if": _is(kind), "fill": fill} for kind, fill in FILLS.items()),
            {**here, "$if": _is("expanding"), "radius": 0.2, "fill": RING, "clear": True},
            {**here, "$if": f"${{{{ {on_an_end} }}}}", "radius": 0.3, "fill": ROUTE},
            *([path] if len(points) > 1 else []),
        ],
        "tile": [{"$": "polygon", "points": corners, "fill": "${{ $.fill }}"}],
        "map": _map_shapes(world),
    }


def _map_shapes(world: Map) -> Iterator[Json]:
    """A shape for each run of walls or of ground, along lines whose cells are evenly spaced."""
    grid = world.geometry
    walls = np.isinf(world.costs)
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


VERSION = "1.4.0"
MOST_EVENTS = 500_000  # a browser has to hold them all
CHUNK = 4096
TYPES = {Mark.OPEN: "generating", Mark.CLOSED: "expanding", Mark.CLEARED: "clearing"}
PIVOT = {"x": "${{ $.cx }}", "y": "${{ $.cy }}", "scale": 1}

POSTHOC = Format(
    name="posthoc",
    title="Posthoc trace",
    summary="The search's events and its map, to open in the Posthoc visualiser",
    extensions=(),
    writes=(".trace.json",),
)


def write_posthoc(
    file: BinaryIO,
    world: Map,
    ends: tuple[Cell, Cell],
    result: Result,
    trace: Trace,
    on_progress: Callable[[int], None] = lambda _: None,
) -> list[str]:
    """Write the trace, and return notes on what it leaves out.

    `on_progress` is given the number of events written, and may raise to stop the writing.
    """
    marking = np.flatnonzero(trace.marks(slice(None)))

    def events() -> Iterator[Json]:
        yield {"type": "source", **_place(world, ends[0])}
        yield {"type": "destination", **_place(world, ends[1])}
        for first in range(0, min(len(marking), MOST_EVENTS), CHUNK):
            on_progress(first)
            yield from _events(world, trace, marking[first : min(first + CHUNK, MOST_EVENTS)])
        last = _place(world, ends[1 if result.status == "found" else 0])
        outcome = {"status": result.status, "cost": result.cost}
        yield {"type": "end", **last, "pId": _last_parent(world, result), **outcome}

    file.write(f'{{"version": "{VERSION}",\n"pivot": {json.dumps(PIVOT)},\n"views": {{'.encode())
    for place, (name, shapes) in enumerate(views_of(world, ends, result.bends).items()):
        if place:
            file.write(b",")
        _write_list(file, name, shapes)
    file.write(b"},")
    _write_list(file, "events", events())
    file.write(b"}\n")
    notes = [f"its picture of the map leaves out {words}" for name in LEVEL_PARTS if (words := PARTS[name](world))]
    if len(marking) > MOST_EVENTS:
        return [*notes, f"it has only the first {MOST_EVENTS:,} events, and then the outcome"]
    return notes if trace.complete else [*notes, "it skips to the outcome where the recording outgrew trace_mb"]


def _write_list(file: BinaryIO, name: str, items: Iterable[Json]) -> None:
    file.write(f'\n"{name}": ['.encode())
    for place, item in enumerate(items):
        file.write((",\n" if place else "\n").encode() + json.dumps(item, allow_nan=False).encode())
    file.write(b"\n]")


def _place(world: Map, cell: Cell) -> Json:
    cx, cy = centre_of(world.geometry, cell)
    return {"id": world.number(cell), "x": cell[0], "y": cell[1], "cx": cx, "cy": cy}


def _last_parent(world: Map, result: Result) -> int | None:
    return world.number(tuple(result.bends[-2].tolist())) if len(result.bends) > 1 else None


def _events(world: Map, trace: Trace, events: Ints) -> Iterator[Json]:
    narration = trace.narration
    previous = trace.previous[events]
    values = {"g": trace.g[events]} if narration.shows_g else {}
    values |= {"h": trace.h[events]} if narration.shows_h else {}
    values |= {narration.rank: trace.ranks(events)}
    was_open = (previous != NO_EVENT) & (trace.marks(previous) == Mark.OPEN)
    steps = np.searchsorted(trace.step_ends, events, "right")
    columns = trace.kinds[events], trace.states[events], trace.parents[events], was_open, steps, *values.values()
    for number, cell, parent, again, step, *figures in zip(*(column.tolist() for column in columns), strict=True):
        kind = narration.kinds[number]
        yield {
            "type": "updating" if again and kind.mark == Mark.OPEN else TYPES[kind.mark],
            **_place(world, world.cell(cell)),
            "pId": parent if 0 <= parent != cell else None,
            **{name: round(value, 9) for name, value in zip(values, figures, strict=True) if math.isfinite(value)},
            "action": kind.name,
            "search_step": step,
        }
