"""Lower bounds on the rest of an agent's route: the trap hits that it cannot avoid, and its cost."""

from typing import NamedTuple

from wayscope.agents.distance_table import Distances
from wayscope.agents.graph import HIT_BITS
from wayscope.base.compiled import part, wide
from wayscope.search.heuristics.geometric import Distance


@part
class LowerBound(NamedTuple):
    """No route to the goal has fewer hits, and none with so few costs less."""

    distances: Distances
    agent: int
    knows_walls: bool  # if not, the cost is that of `line`
    line: Distance

    def rest_from(self, cell: int) -> tuple[int, int]:
        hits = cost = 0
        if len(self.distances.lasting):
            distance = self.distances.to_goal(self.agent, cell)
            hits, cost = distance >> HIT_BITS, distance & (1 << HIT_BITS) - 1
        elif self.knows_walls:
            cost = self.distances.to_goal(self.agent, cell)
        return hits, cost if self.knows_walls else wide(self.line.estimate(cell) + 0.5)
