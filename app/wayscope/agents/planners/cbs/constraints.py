"""What the tree forbids one agent to do."""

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
    bans: frozenset[Constraint] = frozenset()
    earliest: int = 0  # the tick of its final arrival is between these two
    latest: int = NEVER

    def banning(self, bans: Iterable[Constraint]) -> "AgentConstraints":
        return AgentConstraints(self.agent, self.bans.union(bans), self.earliest, self.latest)
