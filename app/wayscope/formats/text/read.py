"""Reading a text grid: its rows of values, to which the legend then gives meaning."""

from dataclasses import replace

import numpy as np

from wayscope.base.prose import counted
from wayscope.formats.format import Reading, ReadOptions
from wayscope.formats.legend.applying import apply_legend
from wayscope.formats.legend.conventions import Clues, reads_blanks
from wayscope.formats.legend.given import Meanings
from wayscope.formats.legend.values import BLANK, ValueGrid, tallied
from wayscope.formats.parsing.source import Source
from wayscope.formats.text.brackets import is_in_brackets, read_rows_in_brackets
from wayscope.formats.text.fields import EMPTY, NO_SEPARATOR, SPACES, why_not_a_cost
from wayscope.formats.text.lines import is_drawn_in_lines, read_maze
from wayscope.formats.text.table import TextTable, read_table


def read_text_grid(source: Source, options: ReadOptions) -> Reading:
    read = _from_lines if is_drawn_in_lines(source) else _from_brackets if is_in_brackets(source) else _from_table
    return read(source, options)


def _from_lines(source: Source, options: ReadOptions) -> Reading:
    maze = read_maze(source)
    world, legend, notes = apply_legend(source, maze.values, options.meanings)
    world = world.changed(level=maze.level, geometry=world.geometry.changed(moves=4))
    notes.append(f"The lines are {counted(len(maze.level.fences), 'fence')}, and there are 4 moves.")
    return Reading(world, tuple(notes), options, legend=legend)


def _from_brackets(source: Source, options: ReadOptions) -> Reading:
    given = options.meanings
    grid, on_rows = read_rows_in_brackets(source, list(given))
    world, legend, notes = apply_legend(source, grid, given)
    return Reading(world, (*on_rows, *notes), options, legend=legend)


def _from_table(source: Source, options: ReadOptions) -> Reading:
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
    raise table.source.error(why_not_a_cost(table.field(x, y)), *table.locate((x, y)))


def _with_even_rows(table: TextTable, given: Meanings) -> TextTable:
    """Where blanks are cells, they fill the short rows. Otherwise an empty row is skipped, and a short one refused."""
    empty = table.values == EMPTY
    if not empty.any():
        return table
    has_holes = (empty[:, :-1] & ~empty[:, 1:]).any()
    only_short_rows = table.separator in (NO_SEPARATOR, SPACES) and not has_holes
    if BLANK in given or (reads_blanks(Clues(_value_grid(table), given)) and not only_short_rows):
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
