"""The flags that most commands share. Values are checked by the layers that use them, so `--help` loads no engine."""

import re
from argparse import ArgumentParser, Namespace
from typing import Any

from msgspec.structs import replace

from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.settings import Settings
from wayscope.world.grid_names import CORNERS, GRIDS, LAYOUTS

FILE_HELP = "a map in any readable format, or the name of a bundled map"
IMPORT_FLAGS = ("legend", "wall", "walls", "costs", "threshold", "cell", "level")
MAP_FLAGS = ("grid", "layout", "moves", "corners", "traps", *IMPORT_FLAGS)


def add_anywhere_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("anywhere, before or after the command").add_argument
    add("--json", action="store_true", help="print one JSON object and nothing else")
    add("--seed", metavar="N", help="the seed of everything that is random")
    add("--time-limit", metavar="SECONDS", help="when a search or a planner gives up")
    add("--config", metavar="FILE", help="settings to use in place of your own config.yaml")
    add("--plugin", metavar="FILE", action="append", help="add your own algorithms, in Python; may be repeated")
    add("--traceback", action="store_true", help="if a plug-in fails, show its whole traceback")
    add("-h", "--help", action="store_true", help="show this help")
    add("--version", action="store_true", help="show the version")


def settings_from(flags: Namespace) -> Settings:
    from wayscope.formats.config import load_settings
    from wayscope.search.driver import read_time_limit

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
        help="what a file's values mean: wall, ground, a cost, start or goal. The value * is all the others",
    )
    add("--wall", metavar="VALUE", help="the same as --legend VALUE=wall")
    add("--walls", metavar="RULE", action="append", help="of a Tiled map, as in layer:NAME or property:NAME")
    add("--costs", metavar="RULE", action="append", help="of a Tiled map, as in property:NAME")
    add("--threshold", metavar="T", help="in a picture, a pixel darker than this, from 0 to 1, is dark")
    add("--cell", metavar="N", help="in a picture, N x N pixels are one cell")
    add("--level", metavar="NAME", help="of an LDtk project (default: the first)")


def map_keywords(flags: Namespace) -> dict[str, Any]:
    return {name: getattr(flags, name) for name in MAP_FLAGS}


def whole_number(flag: str, given: str, least: int) -> int:
    if not (given.isdecimal() and len(given) <= 18 and int(given) >= least):
        raise WayscopeError(f"{flag} must be a whole number from {least}, of at most 18 digits, not {quoted(given)}")
    return int(given)


def read_size(given: str, example: str) -> tuple[int, int]:
    sides = re.fullmatch(r"([0-9]{1,9}) *[xX×,] *([0-9]{1,9})", given.strip())
    if not sides:
        raise WayscopeError(f"--size is written WxH, such as {example}, not {quoted(given)}")
    return int(sides[1]), int(sides[2])
