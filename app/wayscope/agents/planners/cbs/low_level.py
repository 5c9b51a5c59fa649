"""The low level of CBS: A* over (cell, tick) for one agent under its constraints.

A trap hit costs a few units, which is too little to do more than break a tie. Of the cheapest routes it takes one that
meets the fewest others.
"""

from typing import NamedTuple

from wayscope.agents.distance_table import FAR, Distances
from wayscope.agents.graph import AgentGraph, AgentSpace
from wayscope.agents.planners.cbs.conflict_table import ConflictAvoidanceTable, count_meetings
from wayscope.agents.planners.cbs.constraints import ANYWHERE, NEVER
from wayscope.agents.tolls import Tolls
from wayscope.base.compiled import helper, part, u, wide
from wayscope.search.best_first import NO_STATE
from wayscope.search.node_pool import Nodes
from wayscope.search.ranking import Key
from wayscope.search.timed_best_first import NEWEST
from wayscope.world.grid import Floats, Ints

TIE_HIT = 32  # in units: more than the rounding along a route, and far less than a move
MOST_MEETINGS = 1 << 30  # what fits in a key
FOR_GOOD = 1 << 30  # added to the goal's number, it stands for having arrived there for good


class ConstraintTable(NamedTuple):
    rows: Ints  # each a `Constraint`
    named: Ints  # for each cell, whether any row is about it


@helper
def is_forbidden(constraints: ConstraintTable, origin: int, cell: int, tick: int) -> bool:
    if constraints.named[u(cell)]:
        rows = constraints.rows
        for row in range(len(rows)):
            applies = rows[row, 0] == cell and rows[row, 1] <= tick <= rows[row, 2]
            if applies and (rows[row, 3] == ANYWHERE or rows[row, 3] == origin):
                return True
    return False


@part
class WithArrival(NamedTuple):
    """Passing over the goal and arriving there for good are different states. Only a move arrives, not a wait."""

    state_count: int
    most_edges: int
    inner: AgentSpace
    goal: int
    leaves: bool  # it leaves the map as soon as it is on its goal, so it cannot pass over

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        count = 0 if state >= FOR_GOOD else self.inner.successors(state, states, costs)
        for edge in range(count - 1, -1, -1):
            if states[edge] == self.goal:
                if not self.leaves:
                    for later in range(count, edge, -1):
                        states[later], costs[later] = states[later - 1], costs[later - 1]
                    count += 1
                states[edge + (not self.leaves)] += FOR_GOOD
        return count


@part
class UnderConstraints(NamedTuple):
    """The rules for the timed loop. A way's first price is its cost, and its g the others that it meets.

    With a `ceiling` the search does not stop at a route, but reaches every state that is on one so cheap.
    """

    graph: AgentGraph
    distances: Distances
    tolls: Tolls
    others: ConflictAvoidanceTable
    constraints: ConstraintTable
    agent: int
    owner: int  # its place in `others`
    cheapest_tick: int
    highest_tick: int  # the most that a move can cost
    earliest: int  # the tick of its final arrival is between these two
    latest: int
    ceiling: int  # or FAR

    def is_goal(self, cell: int, tick: int) -> bool:
        return cell >= FOR_GOOD and self.ceiling == FAR

    def on_expand(self, nodes: Nodes, current: int) -> None:
        """There is nothing to prepare."""

    def price(self, origin: int, cell: int, tick: int, cost: float) -> tuple[float, float]:
        cost += self.extra_cost(origin, cell % FOR_GOOD, tick)
        if self.ceiling != FAR:
            return cost, 0.0
        return cost, float(count_meetings(self.graph, self.others, self.owner, origin, cell % FOR_GOOD, tick))

    def extra_cost(self, origin: int, cell: int, tick: int) -> float:
        return self.tolls.surcharge(origin, cell, tick) + TIE_HIT * self.graph.is_armed(cell, tick)

    def admits(self, origin: int, cell: int, tick: int, first: float, g: float) -> bool:
        if origin == NO_STATE:
            return True
        if origin >= FOR_GOOD or (cell >= FOR_GOOD and tick < self.earliest):
            return False
        distance = self.distances.to_goal(self.agent, cell % FOR_GOOD)
        is_late = self.latest != NEVER and distance > (self.latest - tick) * self.highest_tick
        if is_late or self.least_cost(cell, tick, first) > self.ceiling:
            return False
        return not is_forbidden(self.constraints, origin, cell % FOR_GOOD, tick)

    def least_cost(self, cell: int, tick: int, cost: float) -> int:
        """Of a whole route by this way."""
        distance = self.distances.to_goal(self.agent, cell % FOR_GOOD)
        return wide(cost) + max(distance, (self.earliest - tick) * self.cheapest_tick)

    def key_for(self, cell: int, tick: int, first: float, g: float, node: int) -> Key:
        """Of equals the newest comes first, which is the deepest."""
        return self.least_cost(cell, tick, first), min(wide(g), MOST_MEETINGS) << 32 | NEWEST - node

    def estimate(self, state: int) -> float:
        return float(self.distances.to_goal(self.agent, state % FOR_GOOD))
