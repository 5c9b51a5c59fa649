"""The `job` that a plug-in's planner is given."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wayscope.base.errors import WayscopeError, quoted
from wayscope.plugins.guest.ground import PluginMap, route_from
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map


class Traveller(NamedTuple):
    name: str
    start: Cell
    goal: Cell
    leaves: bool  # it is off the map from the tick after it reaches its goal


class Job:
    def __init__(
        self,
        world: Map,
        agents: Sequence[tuple[str, Cell, Cell, bool]],
        views: Sequence[Map],
        ask_route: Callable[[int], list[Cell]],
    ) -> None:
        self.map, self.agents = world, [Traveller(*agent) for agent in agents]
        self._views, self._grounds = views, dict[int, PluginMap]()
        self._places, self._ask_route = {agent: place for place, agent in enumerate(self.agents)}, ask_route

    def neighbours(self, cell: Cell, agent: Traveller | None = None) -> list[tuple[Cell, float]]:
        """The legal moves and their costs: on the map as it is, or with an agent's own terrain costs."""
        world = self.map if agent is None else self._views[self._place_of(agent)]
        if id(world) not in self._grounds:
            self._grounds[id(world)] = PluginMap(world)
        return self._grounds[id(world)].neighbours(cell)

    def own_route(self, agent: Traveller) -> list[Cell]:
        """The route that the agent's own algorithm finds, blind to the others."""
        return self._ask_route(self._place_of(agent))

    def _place_of(self, agent: object) -> int:
        if not isinstance(agent, Traveller) or agent not in self._places:
            raise WayscopeError(f"expected one of job.agents, not {quoted(agent)}")
        return self._places[agent]


def routes_from(given: Any, names: Sequence[str]) -> list[Ints]:
    if not isinstance(given, list | tuple) or len(given) != len(names):
        raise WayscopeError(
            f"it must return a list with a route for each of the {len(names):,} agents, not {quoted(given)}"
        )
    return [route_from(route, f"the route of '{name}'") for route, name in zip(given, names, strict=True)]
