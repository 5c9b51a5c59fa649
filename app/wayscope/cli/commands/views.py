"""What `wayscope render` can draw. Each view does the work of its own command, and returns an animation of it."""

import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wayscope.agents.heat import RUN_HEATS
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.registry import choose
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.commands import race, run, solve
from wayscope.cli.search_flags import method_from_flags, question_from
from wayscope.search.config import checked_method
from wayscope.world.map import Map

if TYPE_CHECKING:
    from wayscope.draw.export.animation import Animation

SEARCH_FLAGS = {"agent": "--agent", "heuristic": "--heuristic", "open_list": "--open-list"}
ROUTE_FLAGS = {"start": "--from", "goal": "--to", "racers": "-a"}
PLANNING_FLAGS = {
    name: f"--{name.replace('_', '-')}" for name in ("scen", "agents", "scheme", "planner", "at_goal", "ticks", "plan")
}
RULE_FLAGS = {"think_rate": "--think-rate", "trap_penalty": "--trap-penalty"}
HEAT_FLAG = {"heat": "--heat"}
PARAMETER_FLAG = {"param": "-p"}


@dataclass(frozen=True)
class Shown:
    animation: "Animation"
    step: int | None  # the one that is shown, which is never past the end
    moment: float | None  # of that step
    report: Report


@dataclass(frozen=True)
class RenderView:
    animate: Callable[[Map, Namespace, Settings, int | None], Shown]
    flags: dict[str, str]  # those that it uses, by their names in the parsed flags


def view_for(flags: Namespace, world: Map) -> str:
    """The view that is asked for, or that the flags or the map imply. A flag that it would ignore is refused."""
    name = _implied_view(flags, world) if flags.view is None else choose("view", flags.view, VIEWS)
    every_flag = {key: flag for view in VIEWS.values() for key, flag in view.flags.items()}
    for key in _given(flags, every_flag):
        if key not in VIEWS[name].flags:
            owners = listed(other for other, view in VIEWS.items() if key in view.flags and other != "map")
            raise WayscopeError(f"{every_flag[key]} is for --view {owners}, and this is --view {name}")
    return name


def _implied_view(flags: Namespace, world: Map) -> str:
    """The view when --view is not given. Scripts depend on this rule, as each view has its own JSON keys."""
    if _given(flags, PLANNING_FLAGS | HEAT_FLAG):
        return "agents"
    if _given(flags, RULE_FLAGS) or len(flags.racers or []) > 1:
        return "race"
    if _given(flags, SEARCH_FLAGS | ROUTE_FLAGS):
        return "search"
    if world.settings.racers and not flags.param:
        return "race"
    if world.agents and (world.settings.scheme or world.settings.planner or world.is_live):
        return "agents"
    return "search" if world.agents or flags.param or flags.step is not None else "map"


def _given(flags: Namespace, among: dict[str, str]) -> list[str]:
    return [key for key in among if getattr(flags, key) is not None]


def _animate_map(world: Map, flags: Namespace, _settings: Settings, step: int | None) -> Shown:
    from wayscope.draw.export.search import MapAnimation

    if step is not None:
        raise WayscopeError("--step is a moment of a search, a plan or a race, and --view map shows none")
    flags = _with_one_algorithm(flags)
    ends = None
    if world.agents or any(flag is not None for flag in (flags.start, flags.goal, flags.agent)):
        ends = question_from(world, flags).ends()
    else:
        checked_method(method_from_flags(flags))  # a wrong name is refused even where nothing will use it
    return Shown(MapAnimation(world, ends), None, None, Report("", {}))


def _animate_search(world: Map, flags: Namespace, settings: Settings, step: int | None) -> Shown:
    from wayscope.draw.export.search import MapAnimation, SearchAnimation

    question = question_from(world, _with_one_algorithm(flags))
    result = solve.answer(question, settings, record=True)
    ends = question.ends(result)
    animation = (
        SearchAnimation(question.world, result, ends, question.method)
        if result.trace
        else MapAnimation(question.world, ends)
    )
    step = _at_most(step, result.trace.steps) if result.trace else None
    return Shown(animation, step, step, solve.report_on(question, result))


def _animate_agents(opened: Map, flags: Namespace, settings: Settings, step: int | None) -> Shown:
    from wayscope.draw.export.agents import PlanAnimation

    heat = None if flags.heat is None else choose("heat map", flags.heat, RUN_HEATS)
    world, plan = run.planned(flags, settings, opened)
    step = _at_most(step, plan.log.tracks.end)
    return Shown(PlanAnimation(plan, heat=heat), step, step, run.report_on(world, plan))


def _animate_planning(opened: Map, flags: Namespace, settings: Settings, step: int | None) -> Shown:
    from wayscope.draw.export.planning import PlanningAnimation

    world, plan = run.planned(flags, settings, opened, recorded_for="--view planning")
    if not plan.log.trace:
        raise WayscopeError(f"there is nothing to draw: {plan.reason or 'the planning took no step'}")
    step = _at_most(step, len(plan.log.trace))
    return Shown(PlanningAnimation(plan), step, step, run.report_on(world, plan))


def _animate_race(world: Map, flags: Namespace, settings: Settings, step: int | None) -> Shown:
    from wayscope.draw.export.race import RaceAnimation

    raced = race.answer(world, flags, settings, record=True)
    step = _at_most(step, math.ceil(raced.duration * raced.think_rate))
    time = None if step is None else min(step / raced.think_rate, raced.duration)
    return Shown(RaceAnimation(world, raced), step, time, race.report_on(world, raced))


def _with_one_algorithm(flags: Namespace) -> Namespace:
    """The flags as `solve` has them."""
    algorithm, *others = flags.racers or [None]
    if others:
        raise WayscopeError("a search has one algorithm: give -a once, or use --view race")
    return Namespace(**vars(flags), algorithm=algorithm)


def _at_most(step: int | None, last: int) -> int | None:
    return None if step is None else min(step, last)


VIEWS = {
    "map": RenderView(_animate_map, SEARCH_FLAGS | ROUTE_FLAGS | PARAMETER_FLAG),
    "search": RenderView(_animate_search, SEARCH_FLAGS | ROUTE_FLAGS | PARAMETER_FLAG),
    "agents": RenderView(_animate_agents, PLANNING_FLAGS | HEAT_FLAG | PARAMETER_FLAG),
    "planning": RenderView(_animate_planning, PLANNING_FLAGS | PARAMETER_FLAG),
    "race": RenderView(_animate_race, ROUTE_FLAGS | RULE_FLAGS),
}
