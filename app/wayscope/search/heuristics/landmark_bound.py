"""The estimate that landmarks give. By the triangle inequality, for any landmark L,

cost(n, goal) ≥ cost(L, goal) - cost(L, n)        cost(n, goal) ≥ cost(n, L) - cost(goal, L)
"""

from typing import NamedTuple

from wayscope.base.compiled import part, u
from wayscope.search.heuristics.geometric import Distance, distance_to, tightest
from wayscope.search.heuristics.survey import Survey
from wayscope.world.grid import Cell, Floats
from wayscope.world.map import Map

JUST_UNDER = 1 - 1e-12  # the difference of two long sums holds their rounding errors, which must not raise it


@part
class LandmarkBound(NamedTuple):
    geometric: Distance
    outward: Floats
    inward: Floats
    first: int  # it asks the landmarks from this one
    end: int  # to the one before this
    width: int
    goal: int

    def estimate(self, x: int, y: int) -> float:
        best = self.geometric.estimate(x, y)
        for landmark in range(self.first, self.end):
            best = max(best, self.bound_by(landmark, y * self.width + x))
        return best

    def bound_by(self, landmark: int, cell: int) -> float:
        here, goal = (u(cell), u(landmark)), (u(self.goal), u(landmark))
        behind: float = self.outward[goal] * JUST_UNDER - self.outward[here]
        beyond: float = self.inward[here] * JUST_UNDER - self.inward[goal]
        return max(behind, beyond)

    def aimed_at(self, goal: Cell) -> "LandmarkBound":
        geometric, number = self.geometric.aimed_at(goal), goal[1] * self.width + goal[0]
        return LandmarkBound(geometric, self.outward, self.inward, self.first, self.end, self.width, number)


def bound_for(survey: Survey, asked: range, backward: bool, world: Map, end: Cell) -> LandmarkBound:
    """Of the cost to `end`; or, `backward`, of the cost from it, which is the same with every move turned round."""
    geometric = distance_to(end, tightest(world.geometry), world.geometry, world.cost_range[0])
    tables = (survey.inward, survey.outward) if backward else (survey.outward, survey.inward)
    return LandmarkBound(geometric, *tables, asked.start, asked.stop, world.width, world.number(end))


def best_landmark(bound: LandmarkBound, cell: int) -> int:
    return max(range(bound.first, bound.end), key=lambda landmark: bound.bound_by(landmark, cell))
