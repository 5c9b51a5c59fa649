"""The heuristic of the high level: a weighted dependency graph (WDG; Li et al. 2019).

Each pair in conflict is solved alone, which shows how much more those two must pay between them. Pairs that share no
agent pay separately, so their sum never overestimates.
"""

from wayscope.agents.conflict_search.constraints import Constraints
from wayscope.agents.conflict_search.router import BYTES_A_RECORD, Leg, Router
from wayscope.agents.conflict_search.tree import Node, Tree

STEPS_A_PAIR = 16  # after which the bound so far will do


class PairCosts:
    def __init__(self, router: Router) -> None:
        self.router = router
        self._known: dict[tuple[Constraints, Constraints], int | None] = {}

    def estimate(self, node: Node) -> int | None:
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

    def _extra_cost(self, first: Leg, second: Leg) -> int | None:
        key = first.constraints, second.constraints
        if key not in self._known:
            tree = Tree(self.router, (first, second))
            tree.grow(STEPS_A_PAIR)
            self._known[key] = None if tree.best is None else tree.best.bound - first.cost - second.cost
            self.router.spend(0, BYTES_A_RECORD - tree.bytes_held)
        return self._known[key]
