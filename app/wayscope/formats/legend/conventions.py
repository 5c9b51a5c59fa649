"""The well-known ways to write a grid. The first that fits gives meanings to the values that the user did not name.

To add one, put a row in `CONVENTIONS`, above any that would also fit. Under every convention, a number above 0 that
it does not name is a cost.
"""

from collections.abc import Callable
from dataclasses import dataclass

from wayscope.formats.legend.given import GOAL, GROUND, OTHERS, START, WALL, Meanings
from wayscope.formats.legend.values import BLANK, ValueCount, number_name

WALL_SYMBOLS = ("#", "wall", "inf", "infinity")
SYMBOLS = {".": GROUND, **dict.fromkeys(WALL_SYMBOLS, WALL), "S": START, "s": START, "G": GOAL, "g": GOAL}
OCCUPANCY = {"free": GROUND, "occupied": WALL, "unknown": WALL}


@dataclass(frozen=True)
class Clues:
    """The facts about a grid by which a convention is chosen."""

    rest: ValueCount  # the values that the user did not name
    given: Meanings  # the user's legend

    def has(self, *values: str) -> bool:
        return any(value in self.rest for value in values)

    @property
    def has_wall(self) -> bool:
        return self.has(*WALL_SYMBOLS) or WALL in self.given.values()


@dataclass(frozen=True)
class Convention:
    title: str
    fits: Callable[[Clues], bool]
    meanings: Meanings
    advice: str = ""  # for a file that it may well misread


@dataclass(frozen=True)
class Ambiguity:
    """A kind of grid that is written under several conventions, so that only the user can tell."""

    cause: str
    fits: Callable[[Clues], bool]
    readings: Callable[[Clues], list[Meanings]]  # the likeliest first


def is_drawn_on_blanks(clues: Clues) -> bool:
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
    Convention("ROS occupancy", lambda clues: clues.has(*OCCUPANCY), OCCUPANCY),
    Ambiguity("-1 may be an empty cell, as in Tiled, or a wall", lambda clues: clues.has("-1"), _minus_one_readings),
    Convention("walls drawn on an empty sheet", is_drawn_on_blanks, {**SYMBOLS, BLANK: GROUND}),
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
