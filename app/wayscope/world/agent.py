"""An agent as a map describes it: where it goes, and how it searches."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wayscope.base.errors import listed
from wayscope.world.grid import Cell
from wayscope.world.resources.charges import Timed
from wayscope.world.terrain import WALL_COST


@dataclass(frozen=True)
class SolverConfig:
    """How to search, by registry names. What is None or missing takes its default."""

    algorithm: str | None = None
    heuristic: str | None = None
    open_list: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Agent:
    name: str
    start: Cell
    goal: Cell
    method: SolverConfig = field(default_factory=SolverConfig)
    priority: int | None = None  # 1 goes first
    costs: Mapping[str, float] = field(default_factory=dict)  # its own cost for a terrain, by name; inf is a wall
    rates: Mapping[str, Timed] = field(default_factory=dict)  # its own rate for a resource, by name
    size: int = 1
    climb: int | None = None  # None takes the map's, as it does for `drop`
    drop: int | None = None
    other_goals: tuple[Cell, ...] = ()  # it goes to whichever of its goals is best

    @property
    def goals(self) -> tuple[Cell, ...]:
        return self.goal, *self.other_goals

    @property
    def body(self) -> dict[str, int]:
        """Those of its size, climb and drop that are its own."""
        given = {"size": self.size if self.size > 1 else None, "climb": self.climb, "drop": self.drop}
        return {key: value for key, value in given.items() if value is not None}

    @property
    def has_own_body(self) -> bool:
        return self.size > 1 or self.climb is not None or self.drop is not None

    @property
    def own_walls(self) -> str:
        """A clause for a message, such as "water is a wall to agent 'Cart'"; or "" if it can cross all ground."""
        barred = [terrain for terrain, cost in self.costs.items() if cost == WALL_COST]
        if not barred:
            return ""
        return f"{listed(barred, 'and')} {'are walls' if len(barred) > 1 else 'is a wall'} to agent '{self.name}'"


def default_name(number: int) -> str:
    return f"Agent {number}"
