"""Adding, moving and changing a map's agents."""

import itertools
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from wayscope.editor.document import Document
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.regions import largest_free_region

Role = Literal["start", "goal"]

NAMES = ("Red", "Blue", "Yellow", "Green", "Pink", "White")


def with_agent_changed(world: Map, index: int, **changes: Any) -> Map:
    agents = world.agents
    changed = replace(agents[index], **changes)
    return world if changed == agents[index] else world.changed(agents=(*agents[:index], changed, *agents[index + 1 :]))


def with_new_agent(world: Map, start: Cell, goal: Cell) -> Map:
    return world.changed(agents=(*world.agents, Agent(unused_names(world, 1)[0], start, goal)))


def unused_names(world: Map, count: int) -> list[str]:
    taken = {agent.name.lower() for agent in world.agents}
    names = itertools.chain(NAMES, (f"Agent {number}" for number in itertools.count(len(NAMES) + 1)))
    return list(itertools.islice((name for name in names if name.lower() not in taken), count))


def with_an_agent(world: Map) -> Map:
    """A map that has no agent gets one, which crosses its largest region, so that there is a search to watch."""
    if world.agents or not len(region := largest_free_region(world)):
        return world
    cells = world.cells(region[:: max(1, len(region) // 50_000)])
    low, span = cells.min(axis=0), np.ptp(cells, axis=0)
    start, goal = (
        cells[np.abs(cells - (low + span * spot)).sum(axis=1).argmin()] for spot in ((0.12, 0.4), (0.88, 0.6))
    )
    return with_new_agent(world, (int(start[0]), int(start[1])), (int(goal[0]), int(goal[1])))


def can_place(world: Map, index: int, role: Role, cell: Cell) -> bool:
    shared = role == "start" and any(agent.start == cell for agent in world.agents)
    return not shared and world.as_seen_by(world.agents[index]).is_free(cell)


@dataclass
class EndDrag:
    """Moves an agent's start or goal. Where it cannot stand, it stays at the last cell where it could."""

    document: Document
    index: int
    role: Role
    label: str = ""

    def reach(self, cell: Cell) -> None:
        world = self.document.world
        if can_place(world, self.index, self.role, cell):
            moved = with_agent_changed(world, self.index, **{self.role: cell})
            self.document.amend(self.label or f"moving the {self.role}", moved)
