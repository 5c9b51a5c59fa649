"""A search as a worked exercise: a CSV table with a row for each expansion."""

import codecs
import csv
import math
from collections.abc import Callable, Iterator
from typing import IO, BinaryIO

import numpy as np

from wayscope.base.spreadsheets import csv_for_excel, inert
from wayscope.explain.happenings import IMPROVED, OPENED, expansions, steps_of, those_that
from wayscope.explain.keys import is_by_chance
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Floats, Ints

MOST_ROWS = 20_000
MOST_LISTED = 200  # entries of a list, so that it fits in a spreadsheet's cell
DECIMALS = 4
LIST_COLUMNS = "opened", "improved", "open_count", "open_list"
NAMING = "node", "parent", *LIST_COLUMNS  # the columns that may begin with a node's name


def write_steps(file: BinaryIO, trace: Trace, on_progress: Callable[[int], None] = lambda _: None) -> list[str]:
    """Write the table, and return notes on what it leaves out.

    `on_progress` is given the number of rows written, and may raise to stop the writing.
    """
    with csv_for_excel(file) as text:
        return _write_table(text, trace, on_progress)


def step_rows(trace: Trace) -> Iterator[dict[str, object]]:
    """A row for each expansion, up to `MOST_ROWS`."""
    taken, replay = expansions(trace), Replay(trace)
    if len(taken) > MOST_ROWS:
        _narrow(replay, int(taken[MOST_ROWS]))
    for event, step in zip(taken[:MOST_ROWS].tolist(), steps_of(trace, taken[:MOST_ROWS]).tolist(), strict=True):
        replay.go_to_step(step)
        changed = (_listed(replay, those_that(what, trace, replay.events_of_step())) for what in (OPENED, IMPROVED))
        size, head = trace.view.open_list(replay, MOST_LISTED)
        lists = zip(LIST_COLUMNS, (*changed, size, _listed(replay, head, size)), strict=True)
        yield {"step": step, **_about(replay, event), **dict(lists)}


def _write_table(file: IO[bytes], trace: Trace, on_progress: Callable[[int], None]) -> list[str]:
    taken, longest = expansions(trace), 0
    table = csv.writer(codecs.getwriter("utf-8")(file))
    table.writerow(["step", *_about(Replay(trace), 0), *LIST_COLUMNS])
    for done, row in enumerate(step_rows(trace), 1):
        table.writerow(
            inert(value) if name in NAMING and isinstance(value, str) else value for name, value in row.items()
        )
        longest = max(longest, int(str(row["open_count"])))
        on_progress(done)
    is_unsure = is_by_chance(trace) or not trace.narration.knows_order
    notes = {
        f"it has only the first {MOST_ROWS:,} expansions": len(taken) > MOST_ROWS,
        "it ends early, as the recording outgrew trace_mb": not trace.complete and len(taken) <= MOST_ROWS,
        f"it lists only the first {MOST_LISTED} entries of the open list": longest > MOST_LISTED,
        "the open list is sorted for reading, but may give its entries in another order": is_unsure,
    }
    return [note for note, applies in notes.items() if applies]


def _narrow(replay: Replay, events: int) -> None:
    """Limit the scan for open cells to the area of the first `events`, so that a huge search is still quick to list."""
    trace = replay.trace
    y, x = np.divmod(trace.states[:events][trace.marks(slice(events)) > 0], trace.shape[1])
    replay.box = slice(y.min(), y.max() + 1), slice(x.min(), x.max() + 1)


def _about(replay: Replay, event: int) -> dict[str, object]:
    """The columns that describe one expansion. A cell takes two, as a spreadsheet reads "(1,234)" as a number."""
    trace = replay.trace
    cell, parent = int(trace.states[event]), int(trace.parents[event])
    about = _place(trace, cell, "")
    if side := trace.view.side_of(event):
        about["side"] = side
    if (tick := trace.view.tick_of(event)) is not None:
        about["tick"] = tick
    events = np.array([event])
    narration = trace.narration
    values = {"g": trace.g[events]} if narration.shows_g else {}
    values |= {"h": trace.h[events]} if narration.shows_h else {}
    values |= {narration.rank: trace.ranks(events)} | _keys(replay, events)
    about |= {name.replace(" ", "_"): _number(column[0]) for name, column in values.items()}
    return about | _place(trace, parent, "parent")


def _place(trace: Trace, number: int, prefix: str) -> dict[str, object]:
    if trace.grid.kind == "graph":
        return {prefix or "node": str(trace.cell(number)) if number >= 0 else ""}
    names = (f"{prefix}_x", f"{prefix}_y") if prefix else "xy"
    return dict(zip(names, trace.cell(number) if number >= 0 else ("", ""), strict=True))


def _keys(replay: Replay, events: Ints) -> dict[str, Floats]:
    """The sort keys to show. A queue or a stack has none, so its entries show their depth or g."""
    parts = replay.trace.view.sort_key(replay, events)
    trace = replay.trace
    if parts[0].is_step_joined:
        return {trace.narration.rank: trace.ranks(events)}
    return {part.name: part.values for part in parts}


def _listed(replay: Replay, events: Ints, count: int | None = None) -> str:
    """Entries of the open list as text for one cell of the table. `count` is how many there are in all."""
    trace = replay.trace
    count = len(events) if count is None else count
    events = events[:MOST_LISTED]
    keys = [
        [f" {name}={_number(one)}" if one < math.inf else "" for one in column.tolist()]
        for name, column in _keys(replay, events).items()
    ]
    labels = (trace.view.row_label(trace, event) for event in events.tolist())
    entries = ["".join(words) for words in zip(labels, *keys, strict=True)]
    if count > len(events):
        entries.append(f"and {count - len(events)} more")
    return "; ".join(entries)


def _number(value: float) -> str:
    """A number as text, with enough digits that a tiny cost is not rounded to 0."""
    return f"{round(value, DECIMALS):.12g}" if value >= 0.01 else f"{abs(value):.{DECIMALS}g}"
