"""The registry's entry for text and CSV grids."""

import re

from wayscope.formats.format import Format
from wayscope.formats.parsing.source import Source
from wayscope.formats.text.brackets import is_in_brackets
from wayscope.formats.text.lines import is_drawn_in_lines
from wayscope.formats.text.read import read_text_grid
from wayscope.formats.text.write import SEPARATORS, write_text_grid

ROW = re.compile(r'[0-9.#%SGEFABPo,;"\s]+')
TITLE = re.compile(r"\w[^:{<\[\0]*")  # with nothing of YAML, JSON or XML in it


def _is_text_grid(source: Source) -> bool:
    """A plain grid has several rows of usual cells under at most one title. Other grids go by their extension."""
    if is_drawn_in_lines(source) or is_in_brackets(source):
        return True
    lines = [line for line in source.head.split("\n") if line.strip()]
    rows = lines[1:] if lines and TITLE.fullmatch(lines[0]) and not ROW.fullmatch(lines[0]) else lines
    return len(rows) > 1 and all(map(ROW.fullmatch, rows)) and not all(row.strip() == "#" for row in rows)


TEXT_GRID = Format(
    name="text",
    title="text or CSV grid",
    summary="Rows of symbols or of costs, typed or from a spreadsheet",
    extensions=(*SEPARATORS, ".lay", ".maze"),
    recognises=_is_text_grid,
    read=read_text_grid,
    options=("legend", "wall"),
    write=write_text_grid,
    writes=tuple(SEPARATORS),
)
