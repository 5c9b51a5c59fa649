"""The head of the open list as a table of text, for the window and for a page."""

from typing import NamedTuple

from wayscope.base.prose import cell_text
from wayscope.search.trace.replay import Replay
from wayscope.world.grid import Ints

MOST_ROWS = 40


class OpenRows(NamedTuple):
    total: int  # in the whole list
    events: Ints  # that opened the rows' entries
    headings: list[str]
    rows: list[list[str]]  # best first: a name, and then its values


def open_rows(replay: Replay) -> OpenRows:
    trace = replay.trace
    count, events = trace.view.open_list(replay, MOST_ROWS)
    columns = {trace.narration.rank: trace.ranks(events)}
    columns |= {"g": trace.g[events]} if trace.narration.shows_g else {}
    columns |= {"h": trace.h[events]} if trace.narration.shows_h else {}
    rows = [
        [trace.view.row_label(trace, event), *map(_text, values)]
        for event, *values in zip(events.tolist(), *(column.tolist() for column in columns.values()), strict=True)
    ]
    return OpenRows(count, events, ["Node" if trace.grid.kind == "graph" else "Cell", *columns], rows)


def _text(value: float) -> str:
    return f"{value:.{2 if value < 1000 else 1}f}" if value == 0 or 0.01 <= value < 1e4 else cell_text(value)
