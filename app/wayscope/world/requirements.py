"""What an algorithm, a heuristic or a planner needs of a map, and the one place that refuses a map which lacks it."""

from collections.abc import Callable
from dataclasses import dataclass

from wayscope.base.errors import listed, some_names
from wayscope.base.registry import Entry
from wayscope.world.map import Map
from wayscope.world.space import Space, reachable

ONLY_FIXED_GOALS = (
    "{} plans whole routes to fixed goals, and cannot follow patrols, chases or a crowd: use auto, pibt or whca"
)

# Given an entry's name and a map, it says why the entry cannot work there and what to do instead; or "" if it can.
Requirement = Callable[[str, Map], str]


@dataclass(frozen=True, kw_only=True, eq=False)
class RestrictedEntry(Entry):
    """It works on every map that meets all that it `requires`. Menus grey it out on any other."""

    requires: tuple[Requirement, ...] = ()

    def refusal(self, world: Map) -> str:
        for requirement in self.requires:
            if reason := requirement(self.name, world):
                return reason
        return ""


def needs_grid(name: str, world: Map, other: str = "astar") -> str:
    return "" if world.has_grid else f"{name} needs the geometry of a grid, and this map is a graph: use {other}"


def needs_costs_above_zero(name: str, world: Map) -> str:
    if world.has_grid or world.cost_range[0] > 0:
        return ""
    return f"{name} needs every edge to cost more than 0: use astar"


def needs_plain_grid(name: str, world: Map) -> str:
    """For whatever reads walls and costs straight from the cells."""
    level = world.level
    if world.ground.is_plain:
        return needs_grid(name, world)
    parts = {"heights": level.has_heights, "fences": level.fences, "one-way edges": level.one_way}
    parts |= {"portals": level.portals, "an agent's size": world.ground.size > 1}
    unknown = listed([part for part, is_here in parts.items() if is_here], "or")
    return f"{name} knows only walls and costs, and cannot take {unknown}: use astar"


def needs_one_cost(name: str, world: Map) -> str:
    cheapest, highest = world.cost_range
    if cheapest == highest:
        return ""
    return f"{name} needs all ground to cost the same, and here it costs {cheapest:g} to {highest:g}: use astar"


def needs_agents_of_one_cell(name: str, world: Map) -> str:
    large = [agent.name for agent in world.agents if agent.size > 1]
    if not large or len(world.agents) == 1:
        return ""
    return f"{name} keeps apart only agents of size 1, unlike {some_names(large)}: use independent"


def needs_fixed_goals(name: str, world: Map) -> str:
    return ONLY_FIXED_GOALS.format(name) if world.is_live else ""


def needs_no_dead_ends(name: str, world: Map) -> str:
    """For whatever moves before it knows the whole route."""
    space = world.ground.space
    if not (
        world.cache.get("has dead ends", lambda: _has_dead_ends(space)) if space else world.level.has_one_way_moves
    ):
        return ""
    return f"{name} moves before it knows its route, and one-way moves could strand it here: use astar"


def _has_dead_ends(space: Space) -> bool:
    """Whether some state can be left and never reached again."""
    unseen = set(range(space.state_count))
    while unseen:
        root = unseen.pop()
        ahead = reachable(space, root, backward=False)
        if ahead != reachable(space, root, backward=True):
            return True
        unseen -= ahead
    return False
