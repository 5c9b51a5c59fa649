"""Adding, moving and changing a map's agents."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_AGENTS
from wayscope.base.prose import counted
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.regions import largest_free_region, regions
from wayscope.world.space import reachable
from wayscope.world.terrain import WALL_COST

if TYPE_CHECKING:
    from wayscope.editor.document import Document

Role = Literal["start", "goal"]

NAMES = ("Red", "Blue", "Yellow", "Green", "Pink", "White")


def with_agent_changed(world: Map, index: int, **changes: Any) -> Map:
    agents = world.agents
    changed = replace(agents[index], **changes)
    return world if changed == agents[index] else world.changed(agents=(*agents[:index], changed, *agents[index + 1 :]))


def with_new_agent(world: Map, start: Cell, goal: Cell) -> Map:
    _refuse_too_many(len(world.agents) + 1)
    return world.changed(agents=(*world.agents, Agent(unused_names(world, 1)[0], start, goal)))


def with_agents_changed(world: Map, indices: Iterable[int], **changes: Any) -> Map:
    chosen = set(indices)
    agents = tuple(replace(one, **changes) if place in chosen else one for place, one in enumerate(world.agents))
    return world if agents == world.agents else world.changed(agents=agents)


def with_orders(
    world: Map, indices: Sequence[int], cells: Sequence[Cell] = (), patrols: bool = False, chase: str | None = None
) -> Map:
    """Give some agents one goal, one patrol or one quarry."""
    goals = {"goal": cells[0]} if cells else {}
    world = with_agents_changed(world, indices, **goals, other_goals=tuple(cells[1:]), patrols=patrols, chase=chase)
    world.check_agents()
    return world


def without_agents(world: Map, indices: Iterable[int]) -> Map:
    gone = set(indices)
    return world.changed(agents=tuple(one for place, one in enumerate(world.agents) if place not in gone))


def without_lost_chases(world: Map) -> Map:
    """A chaser whose quarry has been deleted stays where it starts."""
    names = {agent.name for agent in world.agents} if world.is_live else set()
    if not (world.is_live and any(agent.chase and agent.chase not in names for agent in world.agents)):
        return world
    freed = (
        replace(one, goal=one.start, chase=None) if one.chase and one.chase not in names else one
        for one in world.agents
    )
    return world.changed(agents=tuple(freed))


def renamed(world: Map, index: int, name: str) -> Map:
    name = " ".join(name.split())
    if any(agent.name.lower() == name.lower() for place, agent in enumerate(world.agents) if place != index):
        raise WayscopeError(f"there is an agent called '{name}' already")
    chasers = [place for place, agent in enumerate(world.agents) if agent.chase == world.agents[index].name]
    return with_agents_changed(with_agent_changed(world, index, name=name), chasers, chase=name) if name else world


def scattered(world: Map, count: int, seed: int, within: Ints | None = None) -> Map:
    """Add agents in the largest region, each with a start and a goal of its own. They start on free cells `within`."""
    _refuse_too_many(len(world.agents) + count)
    region = largest_free_region(world)
    dice = np.random.default_rng([seed, len(world.agents)])
    ends = []
    for role in ("start", "goal"):
        cells = region if within is None or role == "goal" else within[world.costs.take(within) < WALL_COST]
        spare = np.setdiff1d(cells, [world.number(getattr(agent, role)) for agent in world.agents])
        if len(spare) < count:
            raise WayscopeError(f"there is room for only {counted(len(spare), 'more agent')}, not {count:,}")
        ends.append([world.cell(number) for number in dice.choice(spare, count, replace=False)])
    return world.changed(agents=(*world.agents, *map(Agent, unused_names(world, count), *ends)))


def opposite_goal(world: Map, start: Cell) -> Cell:
    """A goal for a new agent: the reachable cell most nearly opposite its start that is not already a goal."""
    if world.network:
        taken = {start[0], *(agent.goal[0] for agent in world.agents)}
        gaps = np.hypot(*(world.network.points - world.network.points[start[0]]).T)
        return world.cell(max(reachable(world.network.space, start[0], False) - taken, key=gaps.item, default=start[0]))
    region_of = regions(world.costs < WALL_COST, world.geometry)
    spare = region_of == region_of[start[::-1]]
    for x, y in (start, *(agent.goal for agent in world.agents)):
        spare[y, x] = False
    if not len(numbers := np.flatnonzero(spare)):
        return start
    opposite = np.array([world.width - 1, world.height - 1]) - start
    return world.cell(numbers[((world.cells(numbers) - opposite) ** 2).sum(axis=1).argmin()])


def _refuse_too_many(count: int) -> None:
    if count > MAX_AGENTS:
        raise WayscopeError(f"{count:,} agents are past the limit of {MAX_AGENTS:,}")


def unused_names(world: Map, count: int) -> list[str]:
    taken = {agent.name.lower() for agent in world.agents}
    names = itertools.chain(NAMES, (f"Agent {number}" for number in itertools.count(len(NAMES) + 1)))
    return list(itertools.islice((name for name in names if name.lower() not in taken), count))


def with_an_agent(world: Map) -> Map:
    """Give a map that has no agent one that crosses its largest region, so that there is a search to watch."""
    if (network := world.network) and not world.agents:
        goal = network.table_goal if network.has_table else world.width - 1
        return with_new_agent(world, world.cell(goal == 0), world.cell(goal)) if world.width > 1 else world
    if world.agents or not len(region := largest_free_region(world)):
        return world
    cells = world.cells(region[:: max(1, len(region) // 50_000)])
    low, span = cells.min(axis=0), np.ptp(cells, axis=0)
    start, goal = (
        cells[np.abs(cells - (low + span * spot)).sum(axis=1).argmin()] for spot in ((0.12, 0.4), (0.88, 0.6))
    )
    return with_new_agent(world, (int(start[0]), int(start[1])), (int(goal[0]), int(goal[1])))


def can_start_on(world: Map, cell: Cell) -> bool:
    return all(agent.start != cell for agent in world.agents)


def can_place(world: Map, index: int, role: Role, cell: Cell) -> bool:
    return (role == "goal" or can_start_on(world, cell)) and world.as_seen_by(world.agents[index]).is_free(cell)


def with_goal_toggled(world: Map, index: int, cell: Cell) -> Map:
    """With one more goal for the agent; or without it, if it is one already and not the last."""
    agent = world.agents[index]
    world.as_seen_by(agent).free_cell(cell, "the goal")
    goal, *others = (
        [one for one in agent.goals if one != cell] or [cell] if cell in agent.goals else [*agent.goals, cell]
    )
    return with_agent_changed(world, index, goal=goal, other_goals=tuple(others), chase=None)


@dataclass
class EndDrag:
    """Moves an agent's start or goal. Where it cannot stand, it stays at the last cell where it could."""

    document: "Document"
    index: int
    role: Role
    label: str = ""
    ignored: Cell | None = None  # a plain click that adds an agent leaves its goal where it was put
    grabbed: Cell | None = None  # the goal that was picked up, which moves for every agent that has it

    def reach(self, cell: Cell) -> None:
        world = self.document.world
        if cell == self.ignored:
            return
        if self.grabbed:
            base = self.document.base
            sharers = {place for place, one in enumerate(base.agents) if self.grabbed in one.goals and not one.chase}
            if all(can_place(base, place, "goal", cell) for place in sharers):
                agents = (
                    self._with_goal_on(one, cell) if place in sharers else one for place, one in enumerate(base.agents)
                )
                self.document.amend("moving the goal", base.changed(agents=tuple(agents)))
        elif can_place(world, self.index, self.role, cell):
            changes: dict[str, Any] = {str(self.role): cell} | ({"chase": None} if self.role == "goal" else {})
            self.document.amend(
                self.label or f"moving the {self.role}", with_agent_changed(world, self.index, **changes)
            )

    def _with_goal_on(self, agent: Agent, cell: Cell) -> Agent:
        goal, *others = (cell if one == self.grabbed else one for one in agent.goals)
        return replace(agent, goal=goal, other_goals=tuple(others))
