"""What a search needs to know of a map: which states there are, and which edges join them."""

from typing import Protocol

import numpy as np

from wayscope.world.grid import Floats, Ints


class ForwardSpace(Protocol):
    """A directed graph whose states are numbered from 0. Implement it as a `part`, so that kernels can call it.

    `successors` fills `states` and `costs` with an entry for each edge, and returns how many. No cost is negative.
    """

    @property
    def state_count(self) -> int: ...
    @property
    def most_edges(self) -> int: ...  # that leave or enter one state

    def successors(self, state: int, states: Ints, costs: Floats) -> int: ...


class Space(ForwardSpace, Protocol):
    """An edge need not have an opposite, so whatever works backward from a goal must use `predecessors`."""

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int: ...


def edge_arrays(most_edges: int) -> tuple[Ints, Floats]:
    """The two arrays for a space to fill."""
    return np.empty(most_edges, np.int64), np.empty(most_edges)


def edges_from(space: Space, state: int, backward: bool = False) -> list[tuple[int, float]]:
    """Each successor, or each predecessor, with its edge's cost. This is for plain Python: kernels pass the arrays."""
    states, costs = edge_arrays(space.most_edges)
    count = (space.predecessors if backward else space.successors)(state, states, costs)
    return list(zip(states[:count].tolist(), costs[:count].tolist(), strict=True))


def reachable(space: Space, root: int, backward: bool, within: set[int] | None = None) -> set[int]:
    """The states that `root` leads to, or that lead to it."""
    seen = {root}
    pending = [root]
    while pending:
        new = {state for state, _ in edges_from(space, pending.pop(), backward)} - seen
        new = new if within is None else new & within
        seen |= new
        pending += new
    return seen
