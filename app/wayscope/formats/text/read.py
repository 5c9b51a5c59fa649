"""What the cells of a text grid mean: walls, costs, the start and the goal."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.base.prose import counted
from wayscope.formats.format import AmbiguousError, Reading, ReadOptions
from wayscope.formats.source import Source
from wayscope.formats.text.fields import BAD_NUMBER, DOT, EMPTY, GOAL, NO_SEPARATOR, SPACES, START, THOUSANDS
from wayscope.formats.text.table import Table, read_table
from wayscope.world.agent import Agent, default_name
from wayscope.world.grid import Cell, Floats
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

CHOICES = {"1 is a wall, 0 is free": ReadOptions(wall=1), "0 is a wall, 1 is free": ReadOptions(wall=0)}


def read_text_grid(source: Source, options: ReadOptions) -> Reading:
    table = read_table(source)
    _refuse_unknown(table)
    table = _with_empty_cells_settled(table)
    agents, about_agent = _agents(table)
    costs, about_numbers = _costs(table, options.wall)
    try:
        world = Map.from_array(costs, name=source.stem).changed(agents=agents)
    except WayscopeError as error:
        raise source.error(str(error)) from None
    return Reading(world, (*table.notes, *about_numbers, *about_agent), options)


def _first(cells: NDArray[np.bool_]) -> Cell:
    y, x = divmod(int(cells.argmax()), cells.shape[1])
    return x, y


def _refuse_unknown(table: Table) -> None:
    unknown = table.values <= BAD_NUMBER
    if not unknown.any():
        return
    x, y = _first(unknown)
    field = table.field(x, y)
    if table.values[y, x] != BAD_NUMBER:
        cause = f"{quoted(field)} is not a cell: use . for ground, # for a wall, a number for a cost, S or G"
    elif THOUSANDS.fullmatch(field):
        cause = f"{quoted(field)} may be {field.replace(',', '')} or {field.replace(',', '.')}: write one of those"
    else:
        cause = f"a cost must be from {MIN_COST:g} to {MAX_COST:g}, not {quoted(field)}: write a wall as #"
    raise table.error(cause, x, y)


def _with_empty_cells_settled(table: Table) -> Table:
    """They are ground where walls are drawn on an empty sheet. Beside other ways to say ground, they are a slip."""
    values = table.values
    empty = values == EMPTY
    if not empty.any():
        return table
    has_ground = any((values == value).any() for value in (DOT, 0, 1))
    is_drawn = (values == WALL_COST).any() or (values < 0).all()
    has_holes = (empty[:, :-1] & ~empty[:, 1:]).any()
    only_short_rows = table.separator in (NO_SEPARATOR, SPACES) and not has_holes
    if is_drawn and not has_ground and not only_short_rows:
        cells = counted(int(empty.sum()), "empty cell")
        return table.cut(0, 0, f"Took {cells} for ground. The map ends at the outermost cells that are filled in.")
    kept = ~empty.all(axis=1)
    table, empty = replace(table, values=values[kept], lines=table.lines[kept]), empty[kept]
    if not empty.any():
        return table.cut(0, 0, f"Skipped {counted(int((~kept).sum()), 'empty row')} within the grid.")
    lengths = empty.shape[1] - empty[:, ::-1].argmin(axis=1)
    usual = int(np.bincount(lengths).argmax()) if len(lengths) > 2 else int(lengths[0])
    if (lengths != usual).any() and not (empty[:, :-1] & ~empty[:, 1:]).any():
        y = int((lengths != usual).argmax())
        cause = f"this row is {counted(int(lengths[y]), 'cell')} long, and the map is {usual} wide"
        raise table.source.error(cause, int(table.lines[y]))
    raise table.error("this cell is empty: write . for ground, # for a wall, or its cost", *_first(empty))


def _agents(table: Table) -> tuple[tuple[Agent, ...], tuple[str, ...]]:
    ends = {}
    for letter, value in (("S", START), ("G", GOAL)):
        places = np.argwhere(table.values == value)[:2].tolist()
        if len(places) > 1:
            cause = f"a grid has one {letter}, and the first is on line {table.lines[places[0][0]]}"
            raise table.error(f"{cause}: for more agents, use a YAML map", places[1][1], places[1][0])
        if places:
            ends[letter] = (places[0][1], places[0][0])
    if len(ends) == 2:
        return (Agent(default_name(1), ends["S"], ends["G"]),), ()
    return (), tuple(f"An agent needs both S and G, so the lone {one} at {ends[one]} is plain ground." for one in ends)


def _costs(table: Table, wall: int | None) -> tuple[Floats, tuple[str, ...]]:
    values, source = table.values, table.source
    costs, zeros = np.where(values < 0, 1.0, values), values == 0
    others = (costs != 1) & (costs != WALL_COST) & ~zeros
    if not others.any():
        if wall is None and zeros.any():
            error = AmbiguousError(
                f"{source.name}: in a grid of only 0 and 1, either may be the wall: say which with --wall 0 or --wall 1"
            )
            error.choices = CHOICES
            raise error
        return (costs if wall is None else np.where(values == wall, WALL_COST, np.where(zeros, 1.0, costs))), ()
    if wall == 1:
        x, y = _first(others)
        raise table.error(f"--wall 1 is for a grid of only 0 and 1, and this cell is {table.field(x, y)}", x, y)
    notes = ["Read each digit as the cost of one cell."] * (table.separator == NO_SEPARATOR)
    if wall is None and zeros.any():
        if (values == WALL_COST).any():
            cause = "0 is not a cost, and this grid has another sign for walls: write . for ground, or give --wall 0"
            raise table.error(cause, *_first(zeros))
        notes.append(f"Read the numbers as costs, and 0 as a wall ({counted(int(zeros.sum()), 'cell')}).")
        if 2 * zeros.sum() > zeros.size:
            notes.append("If 0 means free, as in an occupancy grid, write 1 for each wall and give --wall 1.")
    return costs, tuple(notes)
