"""The groups of flags that commands share, and what they mean. Values are checked by the layers that use them."""

import re
from argparse import ArgumentParser, Namespace, _ArgumentGroup
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from wayscope.api import Question, ask
from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.files import FilePath
from wayscope.base.settings import Settings
from wayscope.cli.console import complain
from wayscope.formats.config import load_settings
from wayscope.formats.loading import Opened, open_map
from wayscope.search.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from wayscope.search.driver import read_time_limit
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.method import method_from, read_assignments
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.world.agent import Method
from wayscope.world.grid import CORNERS, GRIDS, LAYOUTS
from wayscope.world.map import Map

FILE_HELP = "a map in any readable format, or the name of a bundled map"
MAP_FLAGS = ("grid", "layout", "moves", "corners", "traps", "legend", "wall", "walls", "costs", "threshold")


def add_anywhere_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("anywhere, before or after the command").add_argument
    add("--json", action="store_true", help="print one JSON object and nothing else")
    add("--seed", metavar="N", help="the seed of everything that is random")
    add("--time-limit", metavar="SECONDS", help="when a search or a planner gives up")
    add("--config", metavar="FILE", help="settings to use in place of your own config.yaml")
    add("--plugin", metavar="FILE", action="append", help="add your own algorithms, in Python; may be repeated")
    add("-h", "--help", action="store_true", help="show this help")
    add("--version", action="store_true", help="show the version")


def settings_from(flags: Namespace) -> Settings:
    settings = load_settings(flags.config)
    search = settings.search
    if flags.time_limit is not None:
        search = replace(search, time_limit=read_time_limit(flags.time_limit))
    if flags.seed is not None:
        search = replace(search, seed=whole_number("--seed", flags.seed, least=0))
    return replace(settings, search=search)


def add_map_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("any map, in place of what its file says").add_argument
    add("--grid", metavar="G", help=listed(GRIDS))
    add("--layout", metavar="L", help=f"the shifted rows or columns of a hex or staggered iso grid: {listed(LAYOUTS)}")
    add("--moves", metavar="4|8", help="neighbours on a square or iso grid")
    add("--corners", metavar="C", help=f"when a diagonal may pass a wall: {listed(CORNERS)}")
    add("--traps", metavar="SYMBOL:PERIOD", action="append", help="make every cell of this symbol a trap, as in T:3")
    add = parser.add_argument_group("importing, in place of what is guessed").add_argument
    add(
        "--legend",
        metavar="VALUE=MEANING,...",
        action="append",
        help="of a text grid or a ROS map: wall, ground, a cost, start or goal. The value * is all the others",
    )
    add("--wall", metavar="VALUE", help="the same as --legend VALUE=wall")
    add("--walls", metavar="RULE", action="append", help="of a Tiled map, as in layer:NAME or property:NAME")
    add("--costs", metavar="RULE", action="append", help="of a Tiled map, as in property:NAME")
    add("--threshold", metavar="T", help="in a picture, a pixel darker than this, from 0 to 1, is a wall")


def map_keywords(flags: Namespace) -> dict[str, Any]:
    return {name: getattr(flags, name) for name in MAP_FLAGS}


def open_with_flags(file: FilePath, flags: Namespace) -> Opened:
    """What an import guessed goes to standard error, which keeps it out of --json."""
    opened = open_map(file, **map_keywords(flags))
    if getattr(flags, "output", None):  # a picture or a plan could be written over its own map
        opened.refuse_to_replace(Path(flags.output))
    for note in opened.notes:
        complain(f"{opened.path}: {note}")
    return opened


def add_search_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("search")
    group.add_argument(
        "-a", "--algorithm", metavar="A", help=f"{listed(ALGORITHMS.names)} (default: {DEFAULT_ALGORITHM})"
    )
    add_part_flags(group)
    add_parameter_flag(group, "the algorithm")


def add_part_flags(group: _ArgumentGroup) -> None:
    group.add_argument("--heuristic", metavar="H", help=listed(HEURISTICS.names))
    group.add_argument("--open-list", metavar="O", help=listed(OPEN_LISTS.names))


def add_parameter_flag(parser: ArgumentParser | _ArgumentGroup, owner: str) -> None:
    parser.add_argument(
        "-p", "--param", metavar="KEY=VALUE", action="append", help=f"a parameter of {owner}; may be repeated"
    )


def method_from_flags(flags: Namespace) -> Method:
    method = method_from(flags.algorithm, read_assignments(flags.param or []))
    return Method(
        method.algorithm,
        _given_once("--heuristic", flags.heuristic, method.heuristic),
        _given_once("--open-list", flags.open_list, method.open_list),
        method.params,
    )


def add_route_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("route, by default that of the map's first agent")
    add_end_flags(group)
    group.add_argument("--agent", metavar="NAME", help="take the start, goal and settings from this agent")


def add_end_flags(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add("--from", metavar="X,Y", dest="start", type=_without_brackets, help="the start: column and row, from 0")
    add("--to", metavar="X,Y", dest="goal", type=_without_brackets, help="the goal")


def question_from(world: Map, flags: Namespace) -> Question:
    return ask(world, flags.start, flags.goal, method_from_flags(flags), flags.agent)


def whole_number(flag: str, given: str, least: int) -> int:
    if not (given.isdecimal() and len(given) <= 18 and int(given) >= least):
        raise WayscopeError(f"{flag} must be a whole number from {least}, of at most 18 digits, not {quoted(given)}")
    return int(given)


def read_size(given: str, example: str) -> tuple[int, int]:
    sides = re.fullmatch(r"([0-9]{1,9}) *[xX×,] *([0-9]{1,9})", given.strip())
    if not sides:
        raise WayscopeError(f"--size is written WxH, such as {example}, not {quoted(given)}")
    return int(sides[1]), int(sides[2])


def _without_brackets(cell: str) -> str:
    """A cell may be pasted as messages print it, (3, 4), or as a map file has it, [3, 4]."""
    return cell.strip(" ()[]")


def _given_once(flag: str, as_flag: str | None, as_parameter: str | None) -> str | None:
    if None not in (as_flag, as_parameter) and as_flag != as_parameter:
        raise WayscopeError(f"{flag} says {quoted(as_flag)} and -p says {quoted(as_parameter)}: give only one")
    return as_parameter if as_flag is None else as_flag
