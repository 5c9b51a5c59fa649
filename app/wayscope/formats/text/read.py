"""Reading a text grid: its rows of values, to which the legend then gives meaning."""

from dataclasses import replace

import numpy as np

from wayscope.base.errors import quoted
from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.base.prose import counted
from wayscope.formats.format import Reading, ReadOptions
from wayscope.formats.legend.applying import apply_legend
from wayscope.formats.legend.conventions import Clues, is_drawn_on_blanks
from wayscope.formats.legend.given import Meanings
from wayscope.formats.legend.values import BLANK, ValueGrid, tallied
from wayscope.formats.parsing.source import Source
from wayscope.formats.text.fields import EMPTY, NO_SEPARATOR, SPACES, THOUSANDS
from wayscope.formats.text.table import TextTable, read_table


def read_text_grid(source: Source, options: ReadOptions) -> Reading:
    given = options.meanings
    table = read_table(source, given)
    _refuse_bad_numbers(table)
    table = _with_even_rows(table, given)
    source.check_map_size(table.values.shape[1], table.values.shape[0])
    world, legend, notes = apply_legend(source, _value_grid(table), given)
    if table.separator == NO_SEPARATOR and (legend.tally.without(legend.meanings).numbers > 1).any():
        notes.append("Read each digit as one cell.")
    return Reading(world, (*table.notes, *notes), options, legend=legend)


def _value_grid(table: TextTable) -> ValueGrid:
    return ValueGrid(*tallied(table.values, table.codes.symbols), table.locate)


def _refuse_bad_numbers(table: TextTable) -> None:
    bad = np.isnan(table.values)
    if not bad.any():
        return
    y, x = divmod(int(bad.argmax()), bad.shape[1])
    field = table.field(x, y)
    if THOUSANDS.fullmatch(field):
        cause = f"{quoted(field)} may be {field.replace(',', '')} or {field.replace(',', '.')}: write one of those"
    else:
        cause = f"a cost must be from {MIN_COST:g} to {MAX_COST:g}, not {quoted(field)}: write a wall as #"
    raise table.source.error(cause, *table.locate((x, y)))


def _with_even_rows(table: TextTable, given: Meanings) -> TextTable:
    """Where blanks are cells, they fill the short rows. Otherwise an empty row is skipped, and a short one refused."""
    empty = table.values == EMPTY
    if not empty.any():
        return table
    has_holes = (empty[:, :-1] & ~empty[:, 1:]).any()
    only_short_rows = table.separator in (NO_SEPARATOR, SPACES) and not has_holes
    clues = Clues(_value_grid(table).tally.without(given), given)
    if BLANK in given or (is_drawn_on_blanks(clues) and not only_short_rows):
        cells = counted(int(empty.sum()), "empty cell")
        return table.cut(0, 0, f"Found {cells}. The map ends at the outermost cells that are filled in.")
    kept = ~empty.all(axis=1)
    if not kept.all():
        table = replace(table, values=table.values[kept], lines=table.lines[kept])
        table = table.cut(0, 0, f"Skipped {counted(int((~kept).sum()), 'empty row')} within the grid.")
        empty = empty[kept]
    lengths = empty.shape[1] - empty[:, ::-1].argmin(axis=1)
    usual = int(np.bincount(lengths).argmax()) if len(lengths) > 2 else int(lengths[0])
    if (lengths != usual).any() and not has_holes:
        y = int((lengths != usual).argmax())
        cause = f"this row is {counted(int(lengths[y]), 'cell')} long, and the map is {usual} wide"
        raise table.source.error(cause, int(table.lines[y]))
    return table
