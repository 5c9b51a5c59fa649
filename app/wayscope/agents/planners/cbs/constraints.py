"""Constraints: what a node of the constraint tree forbids one agent to do."""

from collections.abc import Iterable
from typing import NamedTuple

NEVER = 2**40  # a tick that no route reaches
ANYWHERE = -1


class Constraint(NamedTuple):
    """Not on `cell` at any tick from `first` to `last`, if coming from `origin`."""

    cell: int
    first: int
    last: int
    origin: int = ANYWHERE


class AgentConstraints(NamedTuple):
    """Equal ones turn up in many branches of the tree, so what follows from them is remembered by value."""

    agent: int
    forbidden: frozenset[Constraint] = frozenset()
    earliest: int = 0  # the tick of its final arrival is between these two
    latest: int = NEVER

    def with_more(self, forbidden: Iterable[Constraint]) -> "AgentConstraints":
        return AgentConstraints(self.agent, self.forbidden.union(forbidden), self.earliest, self.latest)
