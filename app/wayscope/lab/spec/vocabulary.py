"""The settings that a study may give, and the checking of their values."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from wayscope.agents.instance import AT_GOAL
from wayscope.agents.planners import PLANNERS
from wayscope.agents.schemes import SCHEMES, TICKS
from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_AGENTS, MAX_OUTCOMES, MAX_RESOURCES, MAX_TICKS, check_map_size
from wayscope.base.parameters import Flag, Number, Parameter, accepts
from wayscope.base.registry import Registry, choose
from wayscope.lab.spec.study import Setting
from wayscope.races.race import THINK_RATE
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import method_text, parse_method
from wayscope.search.driver import read_time_limit
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.open_lists.entry import COUNT
from wayscope.world.grid import Grid

Reader = Callable[[object], Setting]

GENERATING = ("size", "density", "copy")
GEOMETRY = ("grid", "layout", "moves", "corners", "diagonal")
TRAP_SETTINGS = ("trap_period", "trap_symbols")
RESOURCE_SETTINGS = ("resources", "outcomes", "risky", "dependent", "timed")
OF_GROUND = (*GENERATING, *GEOMETRY, *TRAP_SETTINGS, *RESOURCE_SETTINGS)
LISTS = ("team", "racers", "objectives")  # a list given for one of these is one value, and is not crossed

DEFAULT_SIZE = 64
NUMBERS: tuple[Parameter, ...] = (
    Number("density", "How much of a generated map is walls", 0.25, 0, 1, slider_most=1),
    Number("copy", "Which of a generator's maps", 1, 1, 1e9, slider_most=10, whole=True),
    Number("trap_period", "The period of every trap", 3, 1, MAX_TICKS, slider_most=10, whole=True),
    Number("resources", "How many random resources", 1, 1, MAX_RESOURCES, slider_most=MAX_RESOURCES, whole=True),
    Number("outcomes", "How many outcomes a random charge has", 1, 1, MAX_OUTCOMES, slider_most=4, whole=True),
    Flag("risky", "Random charges are paid by chance", False),
    Flag("dependent", "Each outcome can happen only once", False),
    Flag("timed", "Amounts and chances change by tick", False),
    Number("agents", "How many agents", 1, 1, MAX_AGENTS, slider_most=200, whole=True),
    Flag("memory", "Measure the peak of memory, by making each run again", False),
    TICKS,
    THINK_RATE,
)


def readers() -> dict[str, Reader]:
    """For each setting, the function that checks a value and gives it its proper spelling and type."""
    declared: dict[str, list[Parameter]] = {}
    for parameter in _parameters():
        declared.setdefault(parameter.name, []).append(parameter)
    own = own_readers()
    return own | {name: partial(_read_parameter, same_name) for name, same_name in declared.items() if name not in own}


def own_readers() -> dict[str, Reader]:
    """The readers of the settings that are not parameters of an algorithm, its parts or a planner."""
    return {
        "size": _read_size,
        **{name: partial(_read_geometry, name) for name in GEOMETRY},
        "trap_symbols": str,
        **{one.name: one.read for one in NUMBERS},
        "algorithm": lambda given: method_text(parse_method(str(given))),
        "heuristic": partial(_name_in, HEURISTICS),
        "open_list": partial(_name_in, OPEN_LISTS),
        "scheme": partial(_name_in, SCHEMES),
        "planner": partial(_name_in, PLANNERS),
        "at_goal": lambda given: choose("at_goal", given, AT_GOAL),
        "team": partial(_read_methods, "team", 1),
        "racers": partial(_read_methods, "racers", 2),
        "time_limit": read_time_limit,
    }


def sides_of(size: Setting) -> tuple[int, int]:
    width, _, height = str(size).partition("x")
    return int(width), int(height or width)


def _parameters() -> Iterable[Parameter]:
    for registry in (ALGORITHMS, HEURISTICS, OPEN_LISTS, PLANNERS):
        for entry in registry:
            yield from entry.parameters
    yield COUNT


def _read_parameter(same_name: list[Parameter], given: object) -> Setting:
    """A plug-in's parameter may share its name with another's, and have a different range."""
    return next((one for one in same_name if accepts(one, given)), same_name[0]).read(given)


def _name_in(registry: Registry, given: object) -> str:  # type: ignore[type-arg]
    return str(registry[given].name)


def _read_size(given: object) -> Setting:
    sides = re.fullmatch(r"([0-9]{1,9})(?: *[xX×] *([0-9]{1,9}))?", str(given).strip())
    if not sides:
        raise WayscopeError(f"size must be one side or WxH, such as 64 or 64x48, not {quoted(given)}")
    width, height = int(sides[1]), int(sides[2] or sides[1])
    check_map_size(width, height)
    return width if width == height else f"{width}x{height}"


def _read_geometry(name: str, given: object) -> Setting:
    grid = Grid().changed("iso").changed(**{name: given})  # the one grid that takes all five
    value: Setting | None = getattr(grid, "kind" if name == "grid" else name)
    return "none" if value is None else value


def _read_methods(name: str, fewest: int, given: object) -> Setting:
    if not isinstance(given, tuple) or len(given) < fewest:
        example = "[astar, 'astar:weight=2']"
        raise WayscopeError(f"{name} must be a list of {fewest} or more algorithms, such as {example}")
    return tuple(method_text(parse_method(text)) for text in given)
