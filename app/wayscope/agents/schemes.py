"""The three schemes, and the choice of a planner and its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass

from wayscope.agents.context import Planner
from wayscope.agents.instance import AT_GOAL
from wayscope.agents.planners import PLANNERS
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.parameters import Number, read_parameters
from wayscope.base.registry import Entry, Registry, choose
from wayscope.search.config import is_interpreted
from wayscope.world.map import USUAL_TICKS, Map


@dataclass(frozen=True, kw_only=True, eq=False)
class Scheme(Entry):
    default_planner: str
    allows_conflicts: bool = False

    @property
    def planners(self) -> list[Planner]:
        return [planner for planner in PLANNERS if planner.scheme == self.name]


COOPERATIVE = Scheme(
    name="cooperative",
    title="Cooperative",
    summary="They plan together before anyone moves, so nobody collides",
    default_planner="auto",
)
NON_COOPERATIVE = Scheme(
    name="non-cooperative",
    title="Non-cooperative",
    summary="Each follows its own route, and passes through the others",
    default_planner="independent",
    allows_conflicts=True,
)
COMPETITIVE = Scheme(
    name="competitive",
    title="Competitive",
    summary="Each plans as if alone. When two meet, the lower priority is stopped",
    default_planner="repair",
)
SCHEMES = Registry("scheme", [COOPERATIVE, NON_COOPERATIVE, COMPETITIVE])


TICKS = Number("ticks", "The most that a run with patrols or chases lasts", USUAL_TICKS, 1, 100_000, 1000, whole=True)


def planner_of(world: Map) -> Planner:
    """A planner implies its scheme, and a scheme its default planner."""
    return PLANNERS[world.settings.planner or SCHEMES[world.settings.scheme or COOPERATIVE.name].default_planner]


def is_planned_by_plugin(world: Map) -> bool:
    """Whether a plug-in may have a part in the plan, so that its time says little beside a compiled one's."""
    return bool(planner_of(world).plugin) or any(is_interpreted(agent.method) for agent in world.agents)


def with_planning(
    world: Map,
    scheme: object = None,
    planner: object = None,
    at_goal: object = None,
    params: Mapping[str, object] | None = None,
    ticks: object = None,
) -> Map:
    """`world` with what is given, checked. Of its own planner and parameters it keeps what still fits."""
    key = "scheme"
    try:
        new_scheme = None if scheme is None else SCHEMES[scheme]
        key = "planner"
        new_planner = None if planner is None else PLANNERS[planner]
        if new_scheme and new_planner and new_planner.scheme != new_scheme.name:
            raise WayscopeError(_mismatch(new_planner, new_scheme))
        key = "at_goal"
        world = world if at_goal is None else world.changed(at_goal=choose("at_goal", at_goal, AT_GOAL))
        key = "ticks"
        world = world if ticks is None else world.changed(ticks=int(TICKS.read(ticks)))
    except WayscopeError as error:
        raise WayscopeError(str(error), (key,)) from None
    if new_planner:
        stated = new_planner.scheme if new_scheme or world.settings.scheme else None
        world = world.changed(scheme=stated, planner=new_planner.name)
    elif new_scheme:
        fits = world.settings.planner is not None and planner_of(world).scheme == new_scheme.name
        world = world.changed(scheme=new_scheme.name, planner=world.settings.planner if fits else None)
    chosen = planner_of(world)
    kept = {one.name: world.settings.params[one.name] for one in chosen.parameters if one.name in world.settings.params}
    given = read_parameters(chosen.name, chosen.parameters, params or {}, chosen.former_parameters)
    return world.changed(params=kept | given)


def _mismatch(planner: Planner, scheme: Scheme) -> str:
    advice = f"use {listed(one.name for one in scheme.planners)}, or the scheme {planner.scheme}"
    return f"the planner '{planner.name}' is {planner.scheme}, not {scheme.name}: {advice}"
