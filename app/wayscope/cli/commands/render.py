"""`wayscope render`: a picture of a map or of a search, made with no display."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wayscope.api import Question
from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.files import write_atomically
from wayscope.base.registry import choose
from wayscope.base.settings import Settings
from wayscope.cli.command import Command, Report
from wayscope.cli.commands import solve
from wayscope.cli.describing import describe_parameters
from wayscope.cli.flags import method_from_flags, open_with_flags, question_from, whole_number
from wayscope.search.method import checked_method
from wayscope.search.result import Result
from wayscope.world.agent import Method
from wayscope.world.grid import Cell
from wayscope.world.map import Map

VIEWS = ("map", "search")
THEMES = ("dark", "light")
SHORTEST_SIDE, LONGEST_SIDE = 64, 8192


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("picture").add_argument
    add("-o", "--output", metavar="OUT.png", required=True, help="the file to write")
    add("--view", metavar="V", help=f"{listed(VIEWS)} (default: search, if there is a start and a goal)")
    add("--step", metavar="N", help="show the search after N expansions (default: at its end)")
    add("--size", metavar="WxH", default="1440x900", help="in pixels (default: %(default)s)")
    add("--theme", metavar="T", help=f"{listed(THEMES)} (default: the window's)")
    solve.add_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    output, size = _read_output(flags.output), _read_size(flags.size)
    theme = settings.window.theme if flags.theme is None else choose("theme", flags.theme, THEMES)
    step = None if flags.step is None else whole_number("--step", flags.step, least=0)
    world = open_with_flags(flags.file, flags).world
    view = _read_view(flags, world)
    question = question_from(world, flags) if view == "search" or _has_route(flags, world) else None
    ends = _ends_of(question) if question else None

    from wayscope.draw.backend import require_pygame_ce

    require_pygame_ce()

    from wayscope.draw.picture import render_png

    result, searched = None, Report("", {})
    if question and view == "search":
        world, result = question.world, solve.answer(question, settings, record=True)
        searched, step = solve.report_on(question, result), _step_shown(step, result)
    write_atomically(output, render_png(world, result, ends=ends, step=step, size=size, theme=theme))

    moment = "" if step is None else f" at step {step:,}"
    text = f"Wrote {output}: the {view}{moment}, {size[0]} x {size[1]} pixels.\n{searched.text}".rstrip()
    data = {"file": str(output), "view": view, "width": size[0], "height": size[1], "step": step}
    return Report(text, {**data, **searched.data}, searched.status)


def _read_output(given: str) -> Path:
    if Path(given).suffix.lower() != ".png":
        raise WayscopeError(f"render writes a PNG, so the name after -o must end in .png, unlike {quoted(given)}")
    return Path(given)


def _read_size(given: str) -> tuple[int, int]:
    sides = re.fullmatch(r"([0-9]{1,9}) *[xX×,] *([0-9]{1,9})", given.strip())
    if not sides:
        raise WayscopeError(f"--size is written WxH, such as 1440x900, not {quoted(given)}")
    width, height = int(sides[1]), int(sides[2])
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise WayscopeError(f"each side of --size must be from {SHORTEST_SIDE} to {LONGEST_SIDE} pixels, not {given}")
    return width, height


def _read_view(flags: Namespace, world: Map) -> str:
    method = method_from_flags(flags)
    asks_for_search = flags.step is not None or method != Method()
    if flags.view is None:
        return "search" if asks_for_search or _has_route(flags, world) else "map"
    view = choose("view", flags.view, VIEWS)
    if view == "map" and flags.step is not None:
        raise WayscopeError("--step is a moment of a search, and --view map shows none")
    if view == "map" and not world.agents:
        checked_method(method)  # a wrong name is refused even where nothing will use it
    return view


def _has_route(flags: Namespace, world: Map) -> bool:
    return bool(world.agents) or any(flag is not None for flag in (flags.start, flags.goal, flags.agent))


def _ends_of(question: Question) -> tuple[Cell, Cell]:
    return question.world.free_cell(question.start, "the start"), question.world.free_cell(question.goal, "the goal")


def _step_shown(step: int | None, result: Result) -> int | None:
    return min(step, result.trace.steps) if step is not None and result.trace else None


RENDER = Command(
    name="render",
    summary="Draw a map, or a moment of a search on it, as a PNG",
    usage="FILE -o OUT.png [flags]",
    add_flags=add_flags,
    run=run,
    epilogue=describe_parameters,
)
