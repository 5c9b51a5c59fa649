"""`wayscope render`: a picture of a map, a search, a plan or a race, made with no display."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.files import write_atomically
from wayscope.base.registry import choose
from wayscope.base.settings import Settings
from wayscope.cli.command import Command, Report
from wayscope.cli.commands.race import add_rule_flags
from wayscope.cli.commands.run import add_planning_flags
from wayscope.cli.commands.views import VIEWS, Look, view_for
from wayscope.cli.console import complain
from wayscope.cli.describing import describe_parameters, describe_planner_parameters
from wayscope.cli.flags import (
    FILE_HELP,
    add_map_flags,
    add_parameter_flag,
    add_part_flags,
    add_route_flags,
    open_with_flags,
    read_size,
    whole_number,
)
from wayscope.world.map import Map

THEMES = ("dark", "light")
SHORTEST_SIDE, LONGEST_SIDE = 64, 8192


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    add_parameter_flag(parser, "the algorithm or the planner")
    add = parser.add_argument_group("picture").add_argument
    add("-o", "--output", metavar="OUT.png", required=True, help="the file to write")
    add("--view", metavar="V", help=f"{listed(VIEWS)} (default: what the flags or the map ask for)")
    add("--step", metavar="N", help="show a search or a race after N expansions, or a plan at tick N")
    add("--size", metavar="WxH", default="1440x900", help="in pixels (default: %(default)s)")
    add("--theme", metavar="T", help=f"{listed(THEMES)} (default: the window's)")
    add_route_flags(parser)
    search = parser.add_argument_group("search")
    search.add_argument(
        "-a",
        "--algorithm",
        metavar="A",
        dest="racers",
        action="append",
        help="as in solve; or one for each racer, as in race",
    )
    add_part_flags(search)
    add_planning_flags(parser)
    add_rule_flags(parser)
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    output, size = _read_output(flags.output), _read_size(flags.size)
    theme = settings.window.theme if flags.theme is None else choose("theme", flags.theme, THEMES)
    step = None if flags.step is None else whole_number("--step", flags.step, least=0)
    world = open_with_flags(flags.file, flags).world
    view = view_for(flags, world)

    from wayscope.draw.backend import require_pygame_ce

    require_pygame_ce()
    drawn = VIEWS[view].draw(world, flags, settings, Look(step, size, theme))
    write_atomically(output, drawn.png)
    _tell_of_missing_artwork(world)

    moment = "" if drawn.step is None else f" at step {drawn.step:,}"
    text = f"Wrote {output}: the {view}{moment}, {size[0]} x {size[1]} pixels.\n{drawn.report.text}".rstrip()
    data = {"file": str(output), "view": view, "width": size[0], "height": size[1], "step": drawn.step}
    return Report(text, {**data, **drawn.report.data}, drawn.report.status)


def _tell_of_missing_artwork(world: Map) -> None:
    from wayscope.draw.underlay import artwork_faults

    if faults := artwork_faults(world):
        more = f" (and {len(faults) - 1:,} more)" * (len(faults) > 1)
        complain(f"the picture lacks Tiled artwork: {faults[0]}{more}")


def _read_output(given: str) -> Path:
    if Path(given).suffix.lower() != ".png":
        raise WayscopeError(f"render writes a PNG, so the name after -o must end in .png, unlike {quoted(given)}")
    return Path(given)


def _read_size(given: str) -> tuple[int, int]:
    width, height = read_size(given, "1440x900")
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise WayscopeError(f"each side of --size must be from {SHORTEST_SIDE} to {LONGEST_SIDE} pixels, not {given}")
    return width, height


RENDER = Command(
    name="render",
    summary="Draw a map, or a moment of a search, a plan or a race, as a PNG",
    usage="FILE -o OUT.png [flags]",
    add_flags=add_flags,
    run=run,
    epilogue=lambda: f"{describe_parameters()}\n\n{describe_planner_parameters()}",
)
