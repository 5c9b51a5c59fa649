"""`wayscope render`: a picture or an animation of a map, a search, a plan or a race, made with no display."""

import threading
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from wayscope.agents.heat import RUN_HEATS
from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.registry import choose
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.commands.race import add_rule_flags
from wayscope.cli.commands.run import add_planning_flags
from wayscope.cli.commands.views import VIEWS, view_for
from wayscope.cli.console import complain
from wayscope.cli.describing import describe_parameters, describe_planner_parameters
from wayscope.cli.flags import FILE_HELP, add_map_flags, read_size, whole_number
from wayscope.cli.map_files import open_with_flags
from wayscope.cli.search_flags import add_parameter_flag, add_part_flags, add_route_flags
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.draw.export.limits import FPS, GIF_SIZE, PNG_SIZE, SECONDS, SIDES, USUAL_FPS, number_within
from wayscope.formats.loading import as_path
from wayscope.world.map import Map

if TYPE_CHECKING:
    from wayscope.draw.export.writing import Export

THEMES = ("dark", "light")


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    add_parameter_flag(parser, "the algorithm or the planner")
    add = parser.add_argument_group("picture").add_argument
    add(
        "-o",
        "--output",
        metavar="OUT",
        required=True,
        help="the file to write: a .png or an .svg, an animated .gif, or an .html page to step through",
    )
    add("--handout", action="store_true", help="make a page that prints as an exercise, with its answers")
    add("--view", metavar="V", help=f"{listed(VIEWS)} (default: what the flags or the map ask for)")
    add(
        "--step", metavar="N", help="the expansion of a search or a race, the tick of a plan, or the step of a planning"
    )
    add("--heat", metavar="H", help=f"colour the cells by a whole run's {listed(RUN_HEATS)}")
    add("--size", metavar="WxH", help="in pixels (default: {}x{}, or {}x{} for a GIF)".format(*PNG_SIZE, *GIF_SIZE))
    add("--seconds", metavar="S", help="how long a GIF lasts (default: to suit what it shows)")
    add("--fps", metavar="N", help=f"a GIF's frames a second (default: {USUAL_FPS})")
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
    output = _read_output(flags.output)
    is_gif, is_page, is_svg = (output.suffix.lower() == suffix for suffix in (".gif", ".html", ".svg"))
    if flags.handout and not is_page:
        raise WayscopeError("--handout is for a page: end the name after -o in .html")
    if flags.size is not None and is_page:
        raise WayscopeError("--size is for a picture: a page fits the screen that shows it")
    size = (GIF_SIZE if is_gif else PNG_SIZE) if flags.size is None else _read_size(flags.size)
    theme = settings.window.theme if flags.theme is None else choose("theme", flags.theme, THEMES)
    step = None if flags.step is None else whole_number("--step", flags.step, least=0)
    seconds, fps = _read_timing(flags, is_gif)
    world = open_with_flags(flags.file, flags).world
    if world.network and world.network.why_not_drawn:
        raise WayscopeError(world.network.why_not_drawn)

    from wayscope.draw.primitives.backend import require_pygame_ce

    require_pygame_ce()
    from wayscope.draw.export.page import export_page, export_svg
    from wayscope.draw.export.writing import export_gif, export_png

    view = view_for(flags, world)
    if (is_gif or is_page) and view == "map":
        raise WayscopeError("nothing moves on a bare map: write a .png, or give a search with --from X,Y and --to X,Y")
    shown = VIEWS[view].animate(world, flags, settings, step)
    animation = shown.animation
    moment = shown.moment
    data = {"file": str(output), "view": view, "width": size[0], "height": size[1], "step": shown.step}
    has_pixels = not (is_page or is_svg) or flags.size is not None
    data |= {} if has_pixels else {"width": None, "height": None}
    if moment is None:
        moment = animation.length
        if view == "agents" and not (is_gif or is_page):  # at its start, a plan shows every route
            moment = 0
    if is_page:
        _export(export_page(animation, output, theme, moment, flags.handout, "end it sooner with --step N"))
    elif is_svg:
        _export(export_svg(animation, output, theme, moment, size if has_pixels else None))
    elif is_gif:
        seconds = seconds or animation.usual_seconds(moment)
        _export(export_gif(animation, output, size, theme, moment, seconds, fps))
    else:
        _export(export_png(animation, output, size, theme, moment))
    if not (is_page or is_svg):
        _warn_of_missing_artwork(world)
    elif world.origin:
        complain("a page or an SVG shows the walls and costs, without the Tiled artwork")

    unit = {"agents": "tick", "planning": "step"}.get(view, "expansion")
    when = "" if shown.step is None else f" {'up to' if is_gif or is_page else 'at'} {unit} {shown.step:,}"
    length, timing = (f", {seconds:g} s", {"seconds": seconds, "fps": fps}) if is_gif else ("", {})
    pixels = f", {size[0]} x {size[1]} pixels" if has_pixels else ""
    text = f"Wrote {output}: the {view}{when}{pixels}{length}.\n{shown.report.text}".rstrip()
    return Report(text, {**data, **timing, **shown.report.data}, shown.report.status)


def _export(export: "Export") -> None:
    lock = threading.Lock()
    interrupted = threading.Event()

    def work(on_progress: OnProgress) -> None:
        while not interrupted.is_set():
            with lock:
                done = next(export.steps, None)
            if done is None:
                return
            on_progress(done)

    try:
        wait_for(work, "Drawing", export.unit, export.total)
    finally:  # after Ctrl+C the process ends at once, so the draft must be removed first
        interrupted.set()
        with lock:
            export.steps.close()


def _warn_of_missing_artwork(world: Map) -> None:
    from wayscope.draw.artwork.underlay import artwork_faults

    if faults := artwork_faults(world):
        more = f" (and {len(faults) - 1:,} more)" if len(faults) > 1 else ""
        complain(f"the picture lacks Tiled artwork: {faults[0]}{more}")


def _read_output(given: str) -> Path:
    if Path(given).suffix.lower() not in (".png", ".gif", ".svg", ".html"):
        raise WayscopeError(f"the name after -o must end in .png, .gif, .svg or .html, unlike {quoted(given)}")
    return as_path(given)


def _read_timing(flags: Namespace, is_gif: bool) -> tuple[float | None, float]:
    for flag, given in (("--seconds", flags.seconds), ("--fps", flags.fps)):
        if given is not None and not is_gif:
            raise WayscopeError(f"{flag} is for an animation: end the name after -o in .gif")
    seconds = None if flags.seconds is None else number_within("--seconds", flags.seconds, SECONDS)
    return seconds, USUAL_FPS if flags.fps is None else number_within("--fps", flags.fps, FPS)


def _read_size(given: str) -> tuple[int, int]:
    width, height = read_size(given, "1440x900")
    if min(width, height) < SIDES[0] or max(width, height) > SIDES[1]:
        raise WayscopeError(f"each side of --size must be from {SIDES[0]} to {SIDES[1]} pixels, not {given}")
    return width, height


def epilogue() -> str:
    return f"{describe_parameters()}\n\n{describe_planner_parameters()}"
