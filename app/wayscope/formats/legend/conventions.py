"""The well-known ways to write a grid. The first that fits gives meanings to the values that the user did not name.

To add one, put a row in `CONVENTIONS`, above any that would also fit. Under every convention, a number above 0 that
it does not name is a cost.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from wayscope.formats.legend.given import GOAL, GROUND, OTHERS, START, WALL, Meanings
from wayscope.formats.legend.values import (
    BLANK,
    LDTK_VALUES,
    MAZE_VALUES,
    MOVINGAI_VALUES,
    PICTURE_VALUES,
    ROS_VALUES,
    ValueCount,
    ValueGrid,
    number_name,
)

WALL_SYMBOLS = ("#", "█", "wall", "inf", "infinity")
SYMBOLS = {".": GROUND, **dict.fromkeys(WALL_SYMBOLS, WALL), "S": START, "s": START, "G": GOAL, "g": GOAL}
OCCUPANCY = {"free": GROUND, "occupied": WALL, "unknown": WALL}
MOVINGAI = {**dict.fromkeys(".GS", GROUND), **dict.fromkeys("@OTW", WALL)}
PACMAN = {"%": WALL, "P": START, **dict.fromkeys((BLANK, ".", "o", "G", "1", "2", "3", "4"), GROUND)}  # 1 to 4: ghosts


@dataclass(frozen=True)
class Clues:
    """The facts about a grid by which a convention is chosen."""

    grid: ValueGrid
    given: Meanings  # the meanings that are settled so far

    @cached_property
    def rest(self) -> ValueCount:
        """The values that have no meaning yet."""
        return self.grid.tally.without(self.given)

    def has(self, *values: str) -> bool:
        return any(value in self.rest for value in values)

    def has_only(self, values: Meanings) -> bool:
        return not len(self.rest.without(values))

    @property
    def has_wall(self) -> bool:
        return self.has(*WALL_SYMBOLS) or WALL in self.given.values()


@dataclass(frozen=True)
class Convention:
    title: str
    fits: Callable[[Clues], bool]
    meanings: Meanings | Callable[[Clues], Meanings]
    advice: str = ""  # for a file that it may well misread
    is_partial: bool = False  # it leaves the other values to the rows below
    is_standard: bool = False  # the format itself defines it, so it is no guess and is not reported

    def meanings_in(self, clues: Clues) -> Meanings:
        meanings = self.meanings(clues) if callable(self.meanings) else self.meanings
        return {value: meaning for value, meaning in meanings.items() if value in clues.rest}


@dataclass(frozen=True)
class Ambiguity:
    """A kind of grid that is written under several conventions, so that only the user can tell."""

    cause: str
    fits: Callable[[Clues], bool]
    readings: Callable[[Clues], list[Meanings]]  # the likeliest first


def conventions_for(clues: Clues) -> Iterator[tuple[Convention | Ambiguity, Clues]]:
    """The partial rows that fit, and then the first whole one. Each comes with the clues as it found them."""
    for row in CONVENTIONS:
        if OTHERS in clues.given or not len(clues.rest):
            return
        if row.fits(clues):
            yield row, clues
            if isinstance(row, Ambiguity) or not row.is_partial:
                return
            clues = Clues(clues.grid, {**clues.given, **row.meanings_in(clues)})


def reads_blanks(clues: Clues) -> bool:
    """Whether empty cells have a meaning in this grid."""
    if OTHERS in clues.given:
        return _is_drawn_on_blanks(clues)
    return any(isinstance(row, Convention) and BLANK in row.meanings_in(its) for row, its in conventions_for(clues))


def _is_of(family: str) -> Callable[[Clues], bool]:
    return lambda clues: clues.grid.family == family


def _is_movingai(clues: Clues) -> bool:
    """In a file with no header, only if it has the wall `@` and no other format's letters."""
    if clues.grid.family == MOVINGAI_VALUES:
        return not len(clues.rest.numbers)
    return clues.has("@") and clues.has(".") and clues.has_only(MOVINGAI) and not clues.has("S", "G")


def _is_pacman(clues: Clues) -> bool:
    has_pacman = clues.has("P") or (clues.has("%") and not clues.has("S"))
    return has_pacman and "%" in clues.grid.tally and clues.has_only(PACMAN)


def _picture_meanings(clues: Clues) -> Meanings:
    """Naming one shade settles the other, and the margin is light."""
    light = clues.given.get("light", WALL if clues.given.get("dark") == GROUND else GROUND)
    return {"dark": GROUND if light == WALL else WALL, "light": light, "margin": light}


def _ldtk_meanings(clues: Clues) -> Meanings:
    return {value: WALL if value in clues.grid.walls else GROUND for value in clues.grid.vocabulary}


def _is_ldtk_with_walls(clues: Clues) -> bool:
    return clues.grid.family == LDTK_VALUES and (bool(clues.grid.walls) or clues.has_wall or len(clues.grid.tally) == 1)


def _ends(start: str, goal: str) -> Convention:
    def fits(clues: Clues) -> bool:
        has_goal = clues.has("G", "g") or GOAL in clues.given.values()
        return clues.rest.count(start) == clues.rest.count(goal) == 1 and not has_goal

    return Convention(f"from {start} to {goal}", fits, {start: START, goal: GOAL}, is_partial=True)


def _is_drawn_on_blanks(clues: Clues) -> bool:
    """Whether empty cells are the ground. If the grid has another symbol for ground, they are likely mistakes."""
    has_ground = clues.has(".", "0", "1") or GROUND in clues.given.values()
    return clues.has(BLANK) and not has_ground and (clues.has_wall or not len(clues.rest.numbers))


def _is_zero_beside_a_given_wall(clues: Clues) -> bool:
    return clues.has("0") and not clues.has("1") and WALL in clues.given.values()


def _is_one_alone(clues: Clues) -> bool:
    has_other_ground = clues.has(".") or "." in clues.given or "0" in clues.given
    return clues.has("1") and len(clues.rest.numbers) == 1 and has_other_ground and not clues.has_wall


def _is_zero_and_one(clues: Clues) -> bool:
    return clues.has("0") and clues.rest.is_binary and "1" not in clues.given


def _is_mostly_zero(clues: Clues) -> bool:
    return 2 * clues.rest.count("0") > int(clues.rest.counts.sum())


def _lone_numbers(clues: Clues) -> list[str]:
    """The numbers besides 0 and 1, if they are one or two and each is in a single cell."""
    others = clues.rest.without((*clues.rest.symbols, "0", "1")) if len(clues.rest.numbers) <= 4 else None
    if others is None or len(others) > 2 or (others.counts > 1).any():
        return []
    return [number_name(number) for number in others.numbers]


def _has_lone_numbers(clues: Clues) -> bool:
    looks_binary = clues.has("0") and (clues.has("1") or _is_mostly_zero(clues))
    return looks_binary and not clues.has_wall and "1" not in clues.given and bool(_lone_numbers(clues))


def _zero_and_one_readings(_: Clues) -> list[Meanings]:
    return [{"0": GROUND, "1": WALL}, {"0": WALL, "1": GROUND}]


def _lone_number_readings(clues: Clues) -> list[Meanings]:
    """The lone numbers mark whichever of the start and the goal the grid still lacks, or else they are costs."""
    lone = _lone_numbers(clues)
    taken = {*clues.given.values(), *map(SYMBOLS.get, clues.rest.symbols)}
    roles = [role for role in (START, GOAL) if role not in taken]
    ends = dict(zip(reversed(lone), reversed(roles), strict=False))
    as_costs = {number: number for number in lone if float(number) > 0}
    as_ends = {number: ends.get(number) or as_costs.get(number, GROUND) for number in lone}
    return [{**reading, **marks} for marks in (as_ends, as_costs) for reading in _zero_and_one_readings(clues)]


def _minus_one_readings(clues: Clues) -> list[Meanings]:
    symbols = {symbol: SYMBOLS[symbol] for symbol in clues.rest.symbols if symbol in SYMBOLS}
    tile_ids = {"-1": GROUND, **symbols, OTHERS: WALL}
    costs = {"-1": WALL, "0": GROUND}
    occupancy = {"0": GROUND, **symbols, OTHERS: WALL}
    if clues.has("0") and len(clues.rest.numbers) > 2:
        return [tile_ids, costs, occupancy]
    return [tile_ids, costs]


ZERO_AS_WALL = "costs, with 0 as a wall"

CONVENTIONS: tuple[Convention | Ambiguity, ...] = (
    Convention("ROS occupancy", lambda clues: _is_of(ROS_VALUES)(clues) or clues.has(*OCCUPANCY), OCCUPANCY),
    Convention("walls on a plain ground", _is_of(PICTURE_VALUES), _picture_meanings),
    Convention("LDtk values that are named like walls", _is_ldtk_with_walls, _ldtk_meanings),
    Ambiguity(
        "no IntGrid layer or value is named like a wall",
        _is_of(LDTK_VALUES),
        lambda _: [{"0": GROUND, OTHERS: WALL}, {"0": WALL, OTHERS: GROUND}, {OTHERS: GROUND}],
    ),
    Convention("a warehouse", lambda clues: _is_movingai(clues) and clues.has("E"), {**MOVINGAI, "E": GROUND}),
    Convention("Moving AI", lambda clues: _is_movingai(clues) and bool(clues.grid.family), MOVINGAI, is_standard=True),
    Convention("Moving AI's letters", _is_movingai, MOVINGAI),
    Convention(
        "Pacman, with one dot", lambda clues: _is_pacman(clues) and clues.rest.count(".") == 1, {**PACMAN, ".": GOAL}
    ),
    Convention("Pacman", _is_pacman, PACMAN),
    _ends("S", "E"),
    _ends("S", "F"),
    _ends("A", "B"),
    Convention("a maze in lines", _is_of(MAZE_VALUES), {**SYMBOLS, BLANK: GROUND}),
    Ambiguity("-1 may be an empty cell, as in Tiled, or a wall", lambda clues: clues.has("-1"), _minus_one_readings),
    Convention("walls drawn on an empty sheet", _is_drawn_on_blanks, {**SYMBOLS, BLANK: GROUND}),
    Convention("0 as ground, beside a given wall", _is_zero_beside_a_given_wall, {**SYMBOLS, "0": GROUND}),
    Convention("1 alone as a wall", _is_one_alone, {**SYMBOLS, "1": WALL}),
    Ambiguity("either 0 or 1 may be the wall", _is_zero_and_one, _zero_and_one_readings),
    Ambiguity(
        "either 0 or 1 may be the wall, and a lone other number may be a start, a goal or a cost",
        _has_lone_numbers,
        _lone_number_readings,
    ),
    Convention(
        ZERO_AS_WALL,
        lambda clues: _is_mostly_zero(clues) and not clues.has_wall,
        {**SYMBOLS, "0": WALL},
        "If 0 means free, as in an occupancy grid, give the legend 0=ground,*=wall.",
    ),
    Convention(ZERO_AS_WALL, lambda clues: clues.has("0") and not clues.has_wall, {**SYMBOLS, "0": WALL}),
    Convention("Wayscope's symbols and costs", lambda _: True, SYMBOLS),
)
