"""What `wayscope render` can draw. Each view does the work of its own command, and then makes the picture."""

import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass

from wayscope.api import Question
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.registry import choose
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.commands import race, run, solve
from wayscope.cli.flags import method_from_flags, question_from
from wayscope.search.method import checked_method
from wayscope.world.grid import Cell
from wayscope.world.map import Map

SEARCH_FLAGS = {"agent": "--agent", "heuristic": "--heuristic", "open_list": "--open-list"}
ROUTE_FLAGS = {"start": "--from", "goal": "--to", "racers": "-a"}
PLANNING_FLAGS = {
    name: f"--{name.replace('_', '-')}" for name in ("scen", "agents", "scheme", "planner", "at_goal", "plan")
}
RULE_FLAGS = {"think_rate": "--think-rate", "trap_penalty": "--trap-penalty"}
PARAMETER_FLAG = {"param": "-p"}


@dataclass(frozen=True)
class Look:
    step: int | None
    size: tuple[int, int]
    theme: str


@dataclass(frozen=True)
class Drawn:
    png: bytes
    step: int | None  # the one that is shown, which is never past the end
    report: Report


@dataclass(frozen=True)
class View:
    draw: Callable[[Map, Namespace, Settings, Look], Drawn]
    flags: dict[str, str]  # those that it heeds, by their names in the parsed flags


def view_for(flags: Namespace, world: Map) -> str:
    """The view that is asked for, or that the flags or the map imply. A flag that it would ignore is refused."""
    name = _implied_view(flags, world) if flags.view is None else choose("view", flags.view, VIEWS)
    every_flag = {key: flag for view in VIEWS.values() for key, flag in view.flags.items()}
    for key in _given(flags, every_flag):
        if key not in VIEWS[name].flags:
            takers = listed(other for other, view in VIEWS.items() if key in view.flags and other != "map")
            raise WayscopeError(f"{every_flag[key]} is for --view {takers}, and this is --view {name}")
    return name


def _implied_view(flags: Namespace, world: Map) -> str:
    if _given(flags, PLANNING_FLAGS):
        return "agents"
    if _given(flags, RULE_FLAGS) or len(flags.racers or []) > 1:
        return "race"
    if _given(flags, SEARCH_FLAGS | ROUTE_FLAGS):
        return "search"
    if world.racers and not flags.param:
        return "race"
    if world.agents and (world.scheme or world.planner):
        return "agents"
    return "search" if world.agents or flags.param or flags.step is not None else "map"


def _given(flags: Namespace, among: dict[str, str]) -> list[str]:
    return [key for key in among if getattr(flags, key) is not None]


def _draw_map(world: Map, flags: Namespace, _settings: Settings, look: Look) -> Drawn:
    from wayscope.draw.picture import render_png

    if look.step is not None:
        raise WayscopeError("--step is a moment of a search, a plan or a race, and --view map shows none")
    flags, ends = _with_one_algorithm(flags), None
    if world.agents or any(flag is not None for flag in (flags.start, flags.goal, flags.agent)):
        ends = _ends_of(question_from(world, flags))
    else:
        checked_method(method_from_flags(flags))  # a wrong name is refused even where nothing will use it
    return Drawn(render_png(world, None, ends=ends, step=None, size=look.size, theme=look.theme), None, Report("", {}))


def _draw_search(world: Map, flags: Namespace, settings: Settings, look: Look) -> Drawn:
    from wayscope.draw.picture import render_png

    question = question_from(world, _with_one_algorithm(flags))
    ends, result = _ends_of(question), solve.answer(question, settings, record=True)
    step = _at_most(look.step, result.trace.steps) if result.trace else None
    png = render_png(question.world, result, ends=ends, step=step, size=look.size, theme=look.theme)
    return Drawn(png, step, solve.report_on(question, result))


def _draw_agents(_world: Map, flags: Namespace, settings: Settings, look: Look) -> Drawn:
    from wayscope.draw.agents_picture import render_agents_png

    world, plan = run.planned(flags, settings)
    step = _at_most(look.step, plan.log.tracks.end)
    return Drawn(render_agents_png(plan, step=step, size=look.size, theme=look.theme), step, run.report_on(world, plan))


def _draw_race(world: Map, flags: Namespace, settings: Settings, look: Look) -> Drawn:
    from wayscope.draw.race_picture import render_race_png

    raced = race.answer(world, flags, settings, record=True)
    step = _at_most(look.step, math.ceil(raced.duration * raced.think_rate))
    png = render_race_png(world, raced, step=step, size=look.size, theme=look.theme)
    return Drawn(png, step, race.report_on(world, raced))


def _with_one_algorithm(flags: Namespace) -> Namespace:
    """The flags as `solve` has them."""
    algorithm, *others = flags.racers or [None]
    if others:
        raise WayscopeError("a search has one algorithm: give -a once, or use --view race")
    return Namespace(**vars(flags), algorithm=algorithm)


def _ends_of(question: Question) -> tuple[Cell, Cell]:
    return question.world.free_cell(question.start, "the start"), question.world.free_cell(question.goal, "the goal")


def _at_most(step: int | None, last: int) -> int | None:
    return None if step is None else min(step, last)


VIEWS = {
    "map": View(_draw_map, SEARCH_FLAGS | ROUTE_FLAGS | PARAMETER_FLAG),
    "search": View(_draw_search, SEARCH_FLAGS | ROUTE_FLAGS | PARAMETER_FLAG),
    "agents": View(_draw_agents, PLANNING_FLAGS | PARAMETER_FLAG),
    "race": View(_draw_race, ROUTE_FLAGS | RULE_FLAGS),
}
