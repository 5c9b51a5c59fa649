"""The high level: best-first search of a tree in which each node adds constraints that settle one conflict."""

import heapq
from collections.abc import Callable, Sequence
from itertools import count

from wayscope.agents.planners.cbs.constraints import AgentConstraints
from wayscope.agents.planners.cbs.low_level_solver import BYTES_A_RECORD, AgentPath, Conflict, LowLevelSolver, bytes_of
from wayscope.agents.planners.cbs.narration import TreeStage
from wayscope.agents.planners.cbs.node import ConstraintNode
from wayscope.agents.planners.cbs.splitting import Branch, choose_conflict, split, split_plainly

WORK_A_CONFLICT, BYTES_A_CONFLICT = 20, 120


# The least that a node's conflicts will add to its cost, or None if they cannot be settled.
Estimate = Callable[[ConstraintNode], int | None]


class ConstraintTree:
    """If it `is_plain`, it takes no shortcut: it splits the earliest conflict, on that conflict alone."""

    def __init__(
        self,
        low_level: LowLevelSolver,
        paths: Sequence[AgentPath],
        estimate: Estimate | None = None,
        is_plain: bool = False,
        stage: TreeStage | None = None,
    ) -> None:
        self.low_level = low_level
        self.estimate = estimate
        self.is_plain = is_plain
        self.stage = stage  # where its steps are recorded
        self.bytes_held = 0
        self._open: list[tuple[int, int, int, ConstraintNode]] = []
        self._newest_first = count(0, -1)
        low_level.set_other_paths(paths)
        conflicts: list[Conflict] = []
        for place, path in enumerate(paths):
            found = [one for one in low_level.conflicts_of(path, place) if one.second < place]
            self._hold(BYTES_A_CONFLICT * len(found), work=len(path.route) + len(found))
            conflicts += found
        cost = sum(path.cost for path in paths)
        root = ConstraintNode(list(paths), conflicts, cost, cost)
        if stage is not None:
            stage.note_root(root)
        self._push(root)

    @property
    def best(self) -> ConstraintNode | None:
        """The open node with the lowest bound. With no conflicts, it is the answer. With none, there is no answer."""
        return self._open[0][-1] if self._open else None

    def grow(self, steps: int) -> None:
        for _ in range(steps):
            if self.best is None or not self.best.conflicts:
                return
            node = heapq.heappop(self._open)[-1]
            self.low_level.spend(WORK_A_CONFLICT * len(node.conflicts))
            if self.estimate is None or node.is_estimated:
                self._expand(node)
            else:  # put off until now, as most nodes never get this far
                self._raise_bound(node, self.estimate(node))

    def _raise_bound(self, node: ConstraintNode, extra: int | None) -> None:
        if self.stage is not None and (extra is None or node.cost + extra > node.bound):
            self.stage.note_estimate(node, extra)
        if extra is not None:
            node.bound = max(node.bound, node.cost + extra)
            node.is_estimated = True
            self._push(node)

    def _expand(self, node: ConstraintNode) -> None:
        if self.is_plain:
            conflict = min(Conflict(tick, *sorted(places)) for tick, *places in node.conflicts)
            branches = split_plainly(node.paths, conflict)
        else:
            conflict = choose_conflict(self.low_level, node.paths, node.conflicts)
            branches = split(self.low_level, node.paths, conflict)
        self.low_level.set_other_paths(node.paths)
        children: list[tuple[Branch, ConstraintNode | None]] = []
        is_bypass = False
        for branch in branches:
            child = self._child(node, branch)
            children.append((branch, child))
            if child and not self.is_plain and child.cost == node.cost and len(child.conflicts) < len(node.conflicts):
                # A bypass: the route is as cheap and meets fewer, so take it without the constraints.
                path = child.paths[branch.place]._replace(constraints=node.paths[branch.place].constraints)
                child.paths = node.paths.copy()
                child.paths[branch.place] = path
                children, is_bypass = [(branch, child)], True
                break
        if self.stage is not None:
            self.stage.note_expansion(node, conflict, children, is_bypass)
        for _, child in children:
            if child:
                self._push(child)

    def _child(self, node: ConstraintNode, branch: Branch) -> ConstraintNode | None:
        place = branch.place
        path = self.low_level.best_path(branch.constraints, place)
        if path is None:
            return None
        paths = node.paths.copy()
        paths[place] = path
        if branch.deadline:
            other, tick = branch.deadline
            constraints = paths[other].constraints
            paths[other] = paths[other]._replace(constraints=constraints._replace(latest=min(tick, constraints.latest)))
        found = self.low_level.conflicts_of(path, place)
        conflicts = [one for one in node.conflicts if one.first != place and one.second != place] + found
        self._hold(BYTES_A_RECORD + bytes_of(path) + 8 * (len(paths) + len(conflicts)) + BYTES_A_CONFLICT * len(found))
        cost = node.cost - node.paths[place].cost + path.cost
        return ConstraintNode(paths, conflicts, cost, max(cost, node.bound))

    def _hold(self, size: int, work: int = 0) -> None:
        self.bytes_held += size
        self.low_level.spend(work, size)

    def _push(self, node: ConstraintNode) -> None:
        heapq.heappush(self._open, (node.bound, len(node.conflicts), next(self._newest_first), node))


# The heuristic of the high level: a weighted dependency graph (WDG; Li et al. 2019).
#
# Each pair in conflict is solved alone, which shows how much more those two must pay between them. Pairs that share no
# agent pay separately, so their sum never overestimates.

STEPS_A_PAIR = 16  # after which the bound so far will do


class PairCosts:
    def __init__(self, low_level: LowLevelSolver) -> None:
        self.low_level = low_level
        self._known: dict[tuple[AgentConstraints, AgentConstraints], int | None] = {}

    def estimate(self, node: ConstraintNode) -> int | None:
        extras = []
        for first, second in sorted({(min(places), max(places)) for _, *places in node.conflicts}):
            extra = self._extra_cost(node.paths[first], node.paths[second])
            if extra is None:
                return None
            extras.append((extra, first, second))
        total, counted = 0, set[int]()
        for extra, first, second in sorted(extras, reverse=True):
            if first not in counted and second not in counted:
                total += extra
                counted |= {first, second}
        return total

    def _extra_cost(self, first: AgentPath, second: AgentPath) -> int | None:
        key = first.constraints, second.constraints
        if key not in self._known:
            tree = ConstraintTree(self.low_level, (first, second))
            tree.grow(STEPS_A_PAIR)
            self._known[key] = None if tree.best is None else tree.best.bound - first.cost - second.cost
            self.low_level.spend(0, BYTES_A_RECORD - tree.bytes_held)
        return self._known[key]
