"""Writes a search as a Posthoc search trace, version 1.4.0."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import numpy as np

from wayscope.formats.format import Format
from wayscope.formats.posthoc_views import Json, centre_of, views_of
from wayscope.search.result import Result
from wayscope.search.script import Mark
from wayscope.search.trace import NO_EVENT, Trace
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map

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
    """Returns what the file leaves out. `on_progress` is told the events written, and may raise to stop it."""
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
    for place, (name, shapes) in enumerate(views_of(world, ends, result.waypoints).items()):
        file.write(b"," * bool(place))
        _write_list(file, name, shapes)
    file.write(b"},")
    _write_list(file, "events", events())
    file.write(b"}\n")
    if len(marking) > MOST_EVENTS:
        return [f"it has only the first {MOST_EVENTS:,} events, and then the outcome"]
    return [] if trace.complete else ["it skips to the outcome where the recording outgrew trace_mb"]


def _write_list(file: BinaryIO, name: str, items: Iterable[Json]) -> None:
    file.write(f'\n"{name}": ['.encode())
    for place, item in enumerate(items):
        file.write((",\n" if place else "\n").encode() + json.dumps(item, allow_nan=False).encode())
    file.write(b"\n]")


def _place(world: Map, cell: Cell) -> Json:
    cx, cy = centre_of(world.geometry, cell)
    return {"id": world.number(cell), "x": cell[0], "y": cell[1], "cx": cx, "cy": cy}


def _last_parent(world: Map, result: Result) -> int | None:
    return world.number(tuple(result.waypoints[-2].tolist())) if len(result.waypoints) > 1 else None


def _events(world: Map, trace: Trace, events: Ints) -> Iterator[Json]:
    script, previous = trace.script, trace.previous[events]
    values = {"g": trace.g[events]} if script.shows_g else {}
    values |= {"h": trace.h[events]} if script.shows_h else {}
    values |= {script.rank: trace.ranks(events)}
    was_open = (previous != NO_EVENT) & (trace.marks(previous) == Mark.OPEN)
    steps = np.searchsorted(trace.step_ends, events, "right")
    columns = trace.kinds[events], trace.states[events], trace.parents[events], was_open, steps, *values.values()
    for number, cell, parent, again, step, *figures in zip(*(column.tolist() for column in columns), strict=True):
        kind = script.kinds[number]
        yield {
            "type": "updating" if again and kind.mark == Mark.OPEN else TYPES[kind.mark],
            **_place(world, world.cell(cell)),
            "pId": parent if 0 <= parent != cell else None,
            **{name: round(value, 9) for name, value in zip(values, figures, strict=True) if math.isfinite(value)},
            "action": kind.name,
            "search_step": step,
        }
