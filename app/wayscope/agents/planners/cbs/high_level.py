"""The high level: best-first search of a tree in which each node adds constraints that settle one conflict."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from wayscope.agents.planners.cbs.constraints import AgentConstraints
from wayscope.agents.planners.cbs.router import BYTES_A_RECORD, AgentRoute, Conflict, LowLevelSolver, bytes_of
from wayscope.agents.planners.cbs.splitting import Branch, most_pressing, split

WORK_A_CONFLICT, BYTES_A_CONFLICT = 20, 120


@dataclass(slots=True)
class ConstraintNode:
    legs: list[AgentRoute]
    conflicts: list[Conflict]
    cost: int
    bound: int  # no plan beneath it costs less
    is_estimated: bool = False


Estimate = Callable[
    [ConstraintNode], int | None
]  # the least that its conflicts will add, or None if they cannot be settled


class ConstraintTree:
    def __init__(self, router: LowLevelSolver, legs: Sequence[AgentRoute], estimate: Estimate | None = None) -> None:
        self.router, self.estimate = router, estimate
        self.bytes_held = 0
        self._open: list[tuple[int, int, int, ConstraintNode]] = []
        self._newest_first = count(0, -1)
        router.set_traffic(legs)
        conflicts: list[Conflict] = []
        for place, leg in enumerate(legs):
            found = [one for one in router.conflicts_of(leg, place) if one.second < place]
            self._hold(BYTES_A_CONFLICT * len(found), work=len(leg.route) + len(found))
            conflicts += found
        cost = sum(leg.cost for leg in legs)
        self._push(ConstraintNode(list(legs), conflicts, cost, cost))

    @property
    def best(self) -> ConstraintNode | None:
        """The open node with the lowest bound. With no conflicts, it is the answer. With none, there is no answer."""
        return self._open[0][-1] if self._open else None

    def grow(self, steps: int) -> None:
        for _ in range(steps):
            if self.best is None or not self.best.conflicts:
                return
            node = heapq.heappop(self._open)[-1]
            self.router.spend(WORK_A_CONFLICT * len(node.conflicts))
            if self.estimate is None or node.is_estimated:
                self._expand(node)
            elif (extra := self.estimate(node)) is not None:  # put off until now, as most nodes never get this far
                node.bound, node.is_estimated = max(node.bound, node.cost + extra), True
                self._push(node)

    def _expand(self, node: ConstraintNode) -> None:
        branches = split(self.router, node.legs, most_pressing(self.router, node.legs, node.conflicts))
        self.router.set_traffic(node.legs)
        children = []
        for branch in branches:
            child = self._child(node, branch)
            if child is None:
                continue
            if child.cost == node.cost and len(child.conflicts) < len(node.conflicts):
                # A bypass: the route is as cheap and meets fewer, so take it without the constraints.
                route = child.legs[branch.place].route
                child.legs = node.legs
                child.legs[branch.place] = node.legs[branch.place]._replace(route=route)
                self._push(child)
                return
            children.append(child)
        for child in children:
            self._push(child)

    def _child(self, node: ConstraintNode, branch: Branch) -> ConstraintNode | None:
        place = branch.place
        leg = self.router.best_leg(branch.constraints, place)
        if leg is None:
            return None
        legs = node.legs.copy()
        legs[place] = leg
        if branch.deadline:
            other, tick = branch.deadline
            constraints = legs[other].constraints
            legs[other] = legs[other]._replace(constraints=constraints._replace(latest=min(tick, constraints.latest)))
        found = self.router.conflicts_of(leg, place)
        conflicts = [one for one in node.conflicts if one.first != place and one.second != place] + found
        self._hold(BYTES_A_RECORD + bytes_of(leg) + 8 * (len(legs) + len(conflicts)) + BYTES_A_CONFLICT * len(found))
        cost = node.cost - node.legs[place].cost + leg.cost
        return ConstraintNode(legs, conflicts, cost, max(cost, node.bound))

    def _hold(self, size: int, work: int = 0) -> None:
        self.bytes_held += size
        self.router.spend(work, size)

    def _push(self, node: ConstraintNode) -> None:
        heapq.heappush(self._open, (node.bound, len(node.conflicts), next(self._newest_first), node))


# The heuristic of the high level: a weighted dependency graph (WDG; Li et al. 2019).
#
# Each pair in conflict is solved alone, which shows how much more those two must pay between them. Pairs that share no
# agent pay separately, so their sum never overestimates.

STEPS_A_PAIR = 16  # after which the bound so far will do


class PairCosts:
    def __init__(self, router: LowLevelSolver) -> None:
        self.router = router
        self._known: dict[tuple[AgentConstraints, AgentConstraints], int | None] = {}

    def estimate(self, node: ConstraintNode) -> int | None:
        extras = []
        for first, second in sorted({(min(places), max(places)) for _, *places in node.conflicts}):
            extra = self._extra_cost(node.legs[first], node.legs[second])
            if extra is None:
                return None
            extras.append((extra, first, second))
        total, counted = 0, set[int]()
        for extra, first, second in sorted(extras, reverse=True):
            if first not in counted and second not in counted:
                total += extra
                counted |= {first, second}
        return total

    def _extra_cost(self, first: AgentRoute, second: AgentRoute) -> int | None:
        key = first.constraints, second.constraints
        if key not in self._known:
            tree = ConstraintTree(self.router, (first, second))
            tree.grow(STEPS_A_PAIR)
            self._known[key] = None if tree.best is None else tree.best.bound - first.cost - second.cost
            self.router.spend(0, BYTES_A_RECORD - tree.bytes_held)
        return self._known[key]
