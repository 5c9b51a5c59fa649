"""Reads and writes Moving AI `.scen` files: starts and goals on one map, each with the length of its best route."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path, PureWindowsPath

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.files import FilePath, is_file
from wayscope.base.limits import MAX_AGENTS
from wayscope.formats.format import Format, Reading, ReadOptions, Target, Writing, agent_names
from wayscope.formats.movingai import read_movingai_map, write_movingai_map
from wayscope.formats.parsing.source import Source
from wayscope.search.solver import find_route
from wayscope.world.agent import Agent, SolverConfig, default_name
from wayscope.world.grid import Cell, Grid
from wayscope.world.map import Map

COLUMNS = ("bucket", "map", "width", "height", "start x", "start y", "goal x", "goal y", "length")
OPENING = re.compile(r"\s*version[ \t]+[0-9]", re.IGNORECASE)
VERSION_1 = re.compile(r"version\s+1(\.0*)?", re.IGNORECASE)
WHOLE_NUMBER = re.compile("[0-9]{1,18}")
LENGTH = re.compile(r"[0-9]{1,30}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
DECIMAL_COMMA = re.compile(r",(?![0-9]{3}$)")  # 1,234 might be a thousand

FEWEST_SIGNIFICANT_DIGITS = 6  # what C++ prints by default, dropping trailing zeros: `7` means 7.00000
DRIFT = 1e-9  # of a length, from adding up its steps in floating point


def checked_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and checked fields. Text may follow the last row, but a damaged row is an error."""
    first_text_line = None
    for number, line in enumerate(source.lines, 1):
        words = _words(line)
        if not words or words[0].startswith("#") or VERSION_1.fullmatch(line.strip()):
            continue
        if OPENING.match(line):
            raise source.error(f"only scenarios of version 1 can be read, not {quoted(line)}", number)
        if not WHOLE_NUMBER.fullmatch(words[0]) and sum(bool(LENGTH.fullmatch(word)) for word in words) < 4:
            first_text_line = first_text_line or number
        elif first_text_line:
            raise source.error(f"expected a row of {', '.join(COLUMNS)}", first_text_line)
        else:
            fields = _fields(source, number, words)
            source.check_map_size(int(fields[2]), int(fields[3]), number)
            yield number, fields


def _words(line: str) -> list[str]:
    """Split a row, which a spreadsheet may have saved with other separators, quotes, or a decimal comma."""
    words = line.split()
    for separator in ";," if len(words) < len(COLUMNS) else "":
        if line.count(separator) >= len(COLUMNS) - 2:
            words = line.split(separator)
            break
    if "," in line or '"' in line or ";" in line:
        words = [word for word in (word.strip(' "') for word in words) if word]
        words[-1:] = [DECIMAL_COMMA.sub(".", word) for word in words[-1:]]
    return words


def _fields(source: Source, line: int, words: list[str]) -> list[str]:
    if len(words) > len(COLUMNS) and words[-8].lower().endswith(".map"):  # a name with spaces in it
        words = [words[0], " ".join(words[1:-7]), *words[-7:]]
    if len(words) != len(COLUMNS):
        raise source.error(f"a row has {len(COLUMNS)} columns ({', '.join(COLUMNS)}), not {len(words)}", line)
    for column, word in zip(COLUMNS, words, strict=True):
        if column == "length" and not LENGTH.fullmatch(word):
            raise source.error(f"length must be a number from 0, such as 2.5, not {quoted(word)}", line)
        if column not in ("map", "length") and not WHOLE_NUMBER.fullmatch(word):
            raise source.error(f"{column} must be a whole number from 0, not {quoted(word)}", line)
    return words


@dataclass(frozen=True)
class Precision:
    """How finely a file prints its lengths: to so many decimals or so many significant digits, whichever is coarser."""

    decimals: int
    digits: int

    @classmethod
    def of(cls, lengths: list[Decimal]) -> "Precision":
        printed = [length.as_tuple() for length in lengths]
        decimals = max(0, *(-int(length.exponent) for length in printed))
        digits = max(FEWEST_SIGNIFICANT_DIGITS, *(len(length.digits) for length in printed))
        return cls(decimals or FEWEST_SIGNIFICANT_DIGITS - 1, digits)

    def tolerance(self, length: Decimal) -> float:
        last_place = max(-self.decimals, length.adjusted() + 1 - self.digits)
        return 10.0**last_place + DRIFT * float(length)


CROWD_MOVES = 4


@dataclass(frozen=True)
class ScenarioRow:
    line: int
    bucket: int
    start: Cell
    goal: Cell
    length: float
    tolerance: float

    @property
    def has_route(self) -> bool:
        """Whether the row says that a route exists. A length of 0 between different cells says that none does."""
        return self.length > 0 or self.start == self.goal

    def agrees_with(self, cost: float | None) -> bool:
        """Whether a route of this cost, or None for no route, is what the row says."""
        if cost is None:
            return not self.has_route
        return self.has_route and abs(cost - self.length) <= self.tolerance


@dataclass(frozen=True)
class Scenario:
    path: Path
    map_name: str  # as the rows give it, often with a folder that does not exist
    width: int
    height: int
    rows: tuple[ScenarioRow, ...]

    def find_map(self) -> Path:
        """The map beside the scenario: the one that its rows name, or else `x.map` for `x.map.scen`."""
        named = PureWindowsPath(self.map_name).name  # this splits at both kinds of slash
        for name in (named, self.path.stem.removesuffix(".map") + ".map"):
            if is_file(self.path.parent / name):
                return self.path.parent / name
        raise self._error(self.rows[0], f"its map {quoted(named)} is missing: put it in the same folder")

    def check_against(self, world: Map, count: int | None = None, as_agents: bool = False) -> None:
        """Refuse a map of another size, or one on which any of the first `count` rows starts or ends in a wall."""
        if (world.width, world.height) != (self.width, self.height):
            sizes = f"{self.width} x {self.height}, and this map is {world.width} x {world.height}"
            raise self._error(self.rows[0], f"the scenario is for {quoted(self.map_name)}, which is {sizes}")
        for number, row in enumerate(self.rows[:count], 1):
            try:
                world.free_cell(row.start, "the start")
                world.free_cell(row.goal, "the goal")
            except WayscopeError as error:
                whose = f"agent '{default_name(number)}': " if as_agents else ""
                raise self._error(row, f"{whose}{error}") from None

    def crowd_on(self, world: Map, count: int) -> Map:
        """`world` with the first `count` rows as its agents, under the rules of movement for a crowd."""
        return world.changed(agents=self.agents_on(world, count), geometry=crowd_grid(world.geometry))

    def agents_on(self, world: Map, count: int) -> tuple[Agent, ...]:
        """The first `count` rows as agents that can stand on `world`."""
        if count > len(self.rows):
            shortfall = f"{count:,} agents need as many rows, and it has {len(self.rows):,}"
            raise WayscopeError(f"{self.path}: {shortfall}: there is none for '{default_name(len(self.rows) + 1)}'")
        if count > MAX_AGENTS:
            raise WayscopeError(f"{count:,} agents are past the limit of {MAX_AGENTS:,}")
        self.check_against(world, count, as_agents=True)
        return tuple(Agent(default_name(n), row.start, row.goal) for n, row in enumerate(self.rows[:count], 1))

    def _error(self, row: ScenarioRow, cause: str) -> WayscopeError:
        return WayscopeError(f"{self.path}, line {row.line}: {cause}")


def crowd_grid(grid: Grid) -> Grid:
    """The grid on which a scenario's rows move together.

    The benchmarks for many agents have 4 moves, and those for one search have 8. Moves that the user chose stay.
    """
    if grid.chosen_moves is None and grid.moves == 8:
        return grid.changed(moves=CROWD_MOVES)
    return grid


def scenario_beside(file: Path) -> Path | None:
    """`x.map.scen` or `x.scen`, for the map `x.map`."""
    return next(filter(is_file, (file.with_name(f"{file.name}.scen"), file.with_suffix(".scen"))), None)


def read_scenario(path: FilePath) -> Scenario:
    return _parse(Source.from_file(path))


def _read_as_map(source: Source, options: ReadOptions) -> Reading:
    """Open a scenario as a map. Its first rows become agents: as many as the options ask for, or else one."""
    scenario = _parse(source)
    file = scenario.find_map()
    reading = read_movingai_map(Source.from_file(file), options)
    world = reading.world.changed(name=source.stem.removesuffix(".map"))
    if options.agents is None:
        world = world.changed(agents=scenario.agents_on(world, 1))
    else:
        world = scenario.crowd_on(world, options.agents)
    return Reading(world, reading.notes, options, (file,), reading.legend)


def _parse(source: Source) -> Scenario:
    table = list(checked_rows(source))
    if not table:
        raise source.error(f"this is not a Moving AI scenario: it has no rows of {', '.join(COLUMNS)}")
    first_line, (_, map_name, width, height, *_) = table[0]
    size = int(width), int(height)
    precision = Precision.of([Decimal(fields[-1]) for _, fields in table])
    rows = []
    for line, (bucket, name, *numbers, length) in table:
        row_width, row_height, start_x, start_y, goal_x, goal_y = map(int, numbers)
        if (name, (row_width, row_height)) != (map_name, size):
            raise source.error(f"this row's map or size is not that of line {first_line}: use one map a file", line)
        start, goal = (start_x, start_y), (goal_x, goal_y)
        for role, (x, y) in (("start", start), ("goal", goal)):
            if x >= row_width or y >= row_height:
                raise source.error(f"the {role} ({x}, {y}) is off the map, which is {width} x {height}", line)
        rows.append(ScenarioRow(line, int(bucket), start, goal, float(length), precision.tolerance(Decimal(length))))
    return Scenario(source.path, map_name, *size, tuple(rows))


# Writing a map's agents as a Moving AI scenario, with the map beside it.

BUCKET_LENGTH = 4  # the benchmarks put a row in bucket floor(length / 4)


def write_scenario(world: Map, target: Target) -> Writing:
    if not world.agents:
        raise WayscopeError("a scenario's rows are the map's agents, and it has none: write a .map instead")
    name = "_".join(target.path.stem.removesuffix(".map").split()) + ".map"  # other readers split a row at blanks
    written = write_movingai_map(world, "agents")
    plain = read_movingai_map(Source(name, written.data)).world  # the lengths are for the map as it is read
    beside = {} if _is_there(plain, target.path.with_name(name)) else {name: written.data}
    lines = ["version 1"]
    for agent in world.agents:
        length = _length(plain, agent)
        row = (int(length // BUCKET_LENGTH), name, world.width, world.height, *agent.start, *agent.goal)
        lines.append("\t".join([*map(str, row), f"{length:.8f}"]))
    data = "\n".join([*lines, ""]).encode(errors="replace")
    return Writing(data, (*written.left_out, *agent_names(world)), beside)


def _is_there(plain: Map, file: Path) -> bool:
    """Whether `file` already holds this map. A different map is an error, as other scenarios may depend on it."""
    if not is_file(file):
        return False
    with suppress(WayscopeError):
        if np.array_equal(read_movingai_map(Source.from_file(file)).world.costs, plain.costs):
            return True
    raise WayscopeError(f"a different {file.name} is beside it: choose another name, or write that map first")


def _length(plain: Map, agent: Agent) -> float:
    """The length of the agent's best route, or 0 if there is none."""
    try:
        result = find_route(plain, agent.start, agent.goal, SolverConfig())
    except WayscopeError as error:
        raise WayscopeError(f"agent '{agent.name}', without its own costs: {error}") from None
    if result.status == "gave_up":
        raise WayscopeError(f"the search for agent '{agent.name}' gave up: {result.reason}")
    return result.cost or 0.0


MOVINGAI_SCENARIO = Format(
    name="scenario",
    title="Moving AI scenario",
    summary="Starts and goals on the Moving AI map beside it",
    extensions=(".scen",),
    recognises=lambda source: bool(OPENING.match(source.head)),
    read=_read_as_map,
    options=("agents", "legend", "wall"),
    write=write_scenario,
    writes=(".scen",),
)
