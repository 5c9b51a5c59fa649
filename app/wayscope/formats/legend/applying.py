"""From a grid of values to a map: the user's legend first, and then the first convention that fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from wayscope.base.errors import listed, quoted
from wayscope.formats.legend.conventions import Ambiguity, Clues, Convention, conventions_for
from wayscope.formats.legend.given import GOAL, GROUND, OTHERS, START, WALL, Meanings, as_flag, cost_of
from wayscope.formats.legend.values import ASTERISK, BLANK, MAZE_VALUES, ValueCount, ValueGrid, value_name
from wayscope.formats.parsing.source import FileError, Source
from wayscope.world.agent import Agent, default_name
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.terrain import SPARE_SYMBOLS, Terrain, kinds_for_costs

MOST_LISTED = 8
MOST_GOALS = 1000


@dataclass(frozen=True, eq=False)
class ValueLegend:
    """A file's values with their meanings. A number above 0 that `meanings` does not cover is its own cost."""

    tally: ValueCount
    meanings: Meanings
    names: Mapping[str, str] = field(default_factory=dict)  # what the file calls its values

    def meaning_of(self, value: str) -> str | None:
        meaning = self.meanings.get(value) or self.meanings.get(OTHERS)
        is_cost = value not in self.tally.symbols and value in self.tally and float(value) > 0
        return meaning or (value if is_cost else None)

    def costs(self) -> Floats:
        """The cost of each value by its index, with NaN for a value that has no meaning."""
        numbers = self.tally.numbers
        costs = np.concatenate([np.full(len(self.tally.symbols), np.nan), np.where(numbers > 0, numbers, np.nan)])
        if OTHERS in self.meanings:
            costs[:] = cost_of(self.meanings[OTHERS])
        for index, meaning in self._by_index().items():
            costs[index] = cost_of(meaning)
        return costs

    def means(self, wanted: str) -> Ints:
        """True, by index, for the values with this meaning."""
        found = np.full(len(self.tally), self.meanings.get(OTHERS) == wanted)
        for index, meaning in self._by_index().items():
            found[index] = meaning == wanted
        return found

    def _by_index(self) -> dict[int, str]:
        indices = ((self.tally.index(value), meaning) for value, meaning in self.meanings.items())
        return {index: meaning for index, meaning in indices if index is not None}


class LegendError(FileError):
    """An error that a different legend would fix. The window shows `fault`, and a row for each value in `legend`."""

    fault: str  # the message without its advice on flags
    legend: ValueLegend


class AmbiguousError(LegendError):
    """The file can be read in several ways, and the window offers the legend for each."""

    readings: Sequence[Meanings]


def apply_legend(source: Source, grid: ValueGrid, given: Meanings) -> tuple[Map, ValueLegend, list[str]]:
    """Make the map. Also return the legend that was used, and notes on the meanings that were guessed."""
    given = _by_value(source, grid, given)
    legend = ValueLegend(grid.tally, given, grid.names)
    notes = []
    _check_given(source, grid, legend)
    is_settled = grid.tally.is_binary and ("0" in given or "1" in given)  # naming one of the two names the other
    for convention, clues in conventions_for(Clues(grid, given)):
        if isinstance(convention, Ambiguity):
            raise _ambiguous(source, legend, convention, clues)
        guessed = convention.meanings_in(clues)
        legend = ValueLegend(grid.tally, {**guessed, **legend.meanings}, grid.names)
        if convention.is_partial or not (is_settled or convention.is_standard):
            notes += _notes_on(convention, guessed, clues)
    costs = legend.costs()
    for cell in grid.cells_of(np.isnan(costs), 1):
        raise _meaningless(source, grid, legend, given, cell)
    agents, on_agent = _agents(source, grid, legend, given)
    return Map(_ground(grid, costs), name=source.stem, agents=agents), legend, notes + on_agent


def _by_value(source: Source, grid: ValueGrid, given: Meanings) -> Meanings:
    """The legend, with each name that the file gives to values replaced by those values."""
    meanings: dict[str, str] = {}
    for key, meaning in given.items():
        for value in [value for value, name in grid.names.items() if value_name(name) == key] or [key]:
            if value in meanings:
                both = f"{quoted(value)} twice, by its number and as {quoted(grid.names[value])}"
                raise source.error(f"the legend names the value {both}: give it one meaning")
            meanings[value] = meaning
    return meanings


def _ground(grid: ValueGrid, costs: Floats) -> Ground:
    own = {index: names for value, names in grid.terrains.items() if (index := grid.tally.index(value)) is not None}
    kind_of, legend = kinds_for_costs(np.where(np.isin(np.arange(len(costs)), list(own)), 1, costs))
    for index, (wanted, name) in own.items():
        taken = {terrain.symbol for terrain in legend.terrains}
        symbol = next((one for one in wanted + SPARE_SYMBOLS if one not in taken), None)
        if symbol is None:  # there are too many to name
            kind_of, legend = kinds_for_costs(costs)
            break
        kind_of[index] = len(legend.terrains)
        legend = legend.with_terrains([Terrain(symbol, float(costs[index]), name)])
    return Ground(kind_of[grid.indices], legend)


def _error(fault: FileError, advice: str, legend: ValueLegend) -> LegendError:
    error = LegendError(f"{fault}: {advice}")
    error.fault = str(fault)
    error.legend = legend
    return error


def _check_given(source: Source, grid: ValueGrid, legend: ValueLegend) -> None:
    tally = grid.tally
    given = legend.meanings
    allowed = (OTHERS, *grid.vocabulary, *(("0", "1") if tally.is_binary else ()))  # a maze may have no walls
    for value in given:
        if value not in tally and value not in allowed:
            names = dict.fromkeys((*grid.vocabulary, *map(tally.name, range(min(len(tally), MOST_LISTED)))))
            shown = [quoted(name) for name in names]
            if len(tally) > MOST_LISTED:
                shown.append(f"{len(tally) - MOST_LISTED:,} more")
            fault = source.error(f"the legend names {quoted(value)}, and no cell has that value")
            raise _error(fault, f"leave it out, or use {listed(shown)}", legend)
    if OTHERS in given and ASTERISK in tally and ASTERISK not in given:
        fault = source.error("this grid has cells of *, which in a legend stands for all other values")
        raise _error(fault, f"name those cells as in {as_flag({ASTERISK: WALL})}", legend)


def _ambiguous(source: Source, legend: ValueLegend, ambiguity: Ambiguity, clues: Clues) -> AmbiguousError:
    readings: list[Meanings] = []
    for reading in ambiguity.readings(clues):
        fitting = {value: meaning for value, meaning in reading.items() if value in clues.rest or value == OTHERS}
        if (whole := {**clues.given, **fitting}) not in readings:
            readings.append(whole)
    fault = source.error(f"this grid is ambiguous ({ambiguity.cause})")
    error = AmbiguousError(f"{fault}: give {listed(map(as_flag, readings))}")
    error.fault = str(fault)
    error.legend = legend
    error.readings = readings
    return error


def _notes_on(convention: Convention, guessed: Meanings, clues: Clues) -> list[str]:
    names = clues.grid.names
    parts = [f"{value}{f' ({names[value]})' if value in names else ''}={one}" for value, one in guessed.items()]
    if len(clues.rest.without(guessed).numbers) and not convention.is_partial:
        parts.append("other numbers are costs" if parts else "each number is a cost")
    note = f"Read by the convention “{convention.title}”: {', '.join(parts)}."
    return [note, convention.advice] if convention.advice else [note]


def _meaningless(source: Source, grid: ValueGrid, legend: ValueLegend, given: Meanings, cell: Cell) -> LegendError:
    value = grid.tally.name(int(grid.indices[cell[1], cell[0]]))
    if value == BLANK:
        cause = "this cell is empty"
    elif value == "0":
        cause = "0 is not a cost, and this grid has another sign for walls"
    elif value in grid.tally.symbols:
        cause = f"{quoted(value)} is not a cell that Wayscope knows"
    else:
        cause = f"a cost must be above 0, not {value}"
    flags = (as_flag({**given, value[:60]: meaning}) for meaning in (GROUND, WALL))
    advice = f"say what it means, as in {listed(flags)}"
    if not grid.family and grid.locate(cell)[0]:
        advice = f"write . for ground, # for a wall or a cost, or {advice}"
    return _error(_error_at(source, grid, cell, cause), advice, legend)


def _error_at(source: Source, grid: ValueGrid, cell: Cell, cause: str) -> FileError:
    line, column = grid.locate(cell)
    return source.error(cause if column else f"cell {cell}: {cause}", line, column)


def _agents(
    source: Source, grid: ValueGrid, legend: ValueLegend, given: Meanings
) -> tuple[tuple[Agent, ...], list[str]]:
    """Many cells of G are more likely grass than goals, unless the user says so or it is a micromouse's maze."""
    most_goals = MOST_GOALS if GOAL in given.values() or grid.family == MAZE_VALUES else 1
    ends: dict[str, list[Cell]] = {}
    for role, most in ((START, 1), (GOAL, most_goals)):
        cells = grid.cells_of(legend.means(role), most + 1)
        if len(cells) > most:
            limit = f"one {role}" if most == 1 else f"at most {most:,} goals"
            cause = f"a grid has {limit}, and the cells {cells[0]} and {cells[-1]} both mean it"
            fault = source.error(cause, *grid.locate(cells[-1]))
            raise _error(fault, "give one another meaning, or use a YAML map for more agents", legend)
        if cells:
            ends[role] = cells
    if len(ends) == 2:
        goal, *others = ends[GOAL]
        return (Agent(default_name(1), ends[START][0], goal, other_goals=tuple(others)),), []
    return (), [f"An agent needs a start and a goal, so the lone {role} at {ends[role][0]} is ground." for role in ends]
