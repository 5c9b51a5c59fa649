"""What the plan formats share: their limits, and rows of cells such as (3,4),(3,5)."""

import re
from collections.abc import Iterator

import numpy as np

from wayscope.base.errors import quoted
from wayscope.base.limits import MAX_AGENTS
from wayscope.formats.parsing.source import Source
from wayscope.world.grid import Ints

MAX_AGENT_TICKS = 100_000_000  # the validator looks at every agent at every tick

CELL = re.compile(r"\(\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*(?:,\s*[XY]_(?:PLUS|MINUS)\s*)?\)", re.IGNORECASE)
CELLS = re.compile(rf"\s*+(?:{CELL.pattern.replace('(-?', '(?:-?')}\s*+(?:,|->)?\s*+)*+", re.IGNORECASE)
LOOKS_LIKE_A_CELL = re.compile(r"\(\s*-?[0-9]+\s*,\s*-?[0-9]")


def check_length(source: Source, agents: int, ticks: int = 1, line: int | None = None) -> None:
    if agents > MAX_AGENTS:
        raise source.error(f"the plan is past the limit of {MAX_AGENTS:,} agents", line)
    if agents * ticks > MAX_AGENT_TICKS:
        size = f"{agents:,} agents for {ticks:,} ticks"
        raise source.error(f"{size} are past the limit of {MAX_AGENT_TICKS:,} for agents times ticks", line)


def numbered_rows(source: Source, label: re.Pattern[str], example: str) -> Iterator[tuple[int, int]]:
    """The line of each row and the column of its cells. `label` begins a row, and its numbers count up from 0.

    Other text may surround the rows, but a damaged row is never taken for text.
    """
    count = 0
    for line, text in enumerate(source.lines, 1):
        if found := label.match(text):
            if int(found[1]) != count:
                raise source.error(f"expected the row numbered {count}, not {found[1]}: rows count up from 0", line)
            count += 1
            yield line, found.end()
        elif LOOKS_LIKE_A_CELL.search(text) and not re.match(r"\s*(#|\w+\s*=)", text):
            raise source.error(f"expected a row such as {example}", line)


def cells_in(source: Source, line: int, column: int) -> Ints:
    """The (n, 2) pairs from `column` to the end of the line. An orientation such as X_PLUS is ignored."""
    text = source.lines[line - 1]
    good = CELLS.match(text, column)
    if (end := good.end() if good else column) < len(text) or not (pairs := CELL.findall(text, column)):
        given = quoted(text[end : end + 20]) if end < len(text) else "the end of the line"
        raise source.error(f"expected a cell such as (3,4), not {given}", line, end + 1)
    return np.array(pairs, np.int64)
