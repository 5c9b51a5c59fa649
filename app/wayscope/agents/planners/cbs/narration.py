"""The recording of CBS. A step is one node taken from the constraint tree."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wayscope.agents.context import PlanningContext, Route, Solution
from wayscope.agents.planners.cbs.constraints import ANYWHERE, NEVER, AgentConstraints, Constraint
from wayscope.agents.planners.cbs.low_level import FOR_GOOD, UnderConstraints
from wayscope.agents.planners.cbs.low_level_solver import Conflict, LowLevelSolver
from wayscope.agents.planners.cbs.node import ConstraintNode
from wayscope.agents.planners.cbs.splitting import Branch
from wayscope.agents.planners.spacetime.watching import WHY, low_level_trace
from wayscope.agents.planning_trace import CellMark, Picture, RouteSearch, Stage, Step, Tree
from wayscope.agents.route_words import detour_words, meeting_of, weighted_cost_of
from wayscope.base.errors import listed
from wayscope.base.prose import Prose, counted, figure, prose
from wayscope.base.tree import NodeState, TreeNode
from wayscope.search.driver import Budget
from wayscope.search.trace.timed_narration import ticking_narration
from wayscope.world.graphs.network import as_typed

PLAIN_PSEUDOCODE = (
    "root = each agent's best route alone",
    "while open is not empty:",
    "    n = pop the cheapest node",
    "    if n has no conflict: return n",
    "    for both agents of its first conflict:",
    "        forbid its part; replan; open it",
)
PSEUDOCODE = (
    "root = each agent's best route alone",
    "while open is not empty:",
    "    n = pop the lowest bound",
    "    if n has no conflict: return n",
    "    for both agents of its worst conflict:",
    "        forbid its part; replan; open it",
    "        if that is free: keep only the route",
    "    at times, search all jointly",
)
ESTIMATED, ANSWERED, SPLIT, BYPASSED, SEARCHED_JOINTLY = 3, 4, 6, 7, 8  # the lines, which are the kinds of step too
LOW_LEVEL = ticking_narration("lowest f", "skip m if it is forbidden at t + 1", WHY, "lowest f first", waits=True)
REASONS = {
    "corridor": " They meet head-on in a corridor, so one must let the other through.",
    "rectangle": " They would meet by any of their best routes across a rectangle, so one must be late.",
    "target": " One has arrived there for good.",
}
BYTES_A_NODE = 2000
LEVELS_SHOWN, MOST_LISTED = 7, 3


@dataclass(slots=True)
class Record:
    """A node as the tree shows it."""

    node: ConstraintNode | None  # None for a branch in which the agent has no route
    parent: int | None
    branch: Branch | None
    closed_at: int | None = None  # a step
    is_dead_end: bool = False
    children: range = range(0)


class Visit(NamedTuple):
    kind: int
    number: int  # of the node
    records: int  # how many there are after it
    open_nodes: int
    bound: int  # the node's, when it was taken
    conflict: Conflict | None = None
    extra: int | None = None  # what its conflicts were found to add


class TreeStage(Stage):
    """Nodes are shown numbered from 1, in the order in which they were made."""

    unit = "node"

    def __init__(self, context: PlanningContext, is_plain: bool) -> None:
        self.context, self.instance = context, context.instance
        self.pseudocode = PLAIN_PSEUDOCODE if is_plain else PSEUDOCODE
        self._records: list[Record] = []
        self._numbers: dict[ConstraintNode, int] = {}
        self._visits: list[Visit] = []
        self._open_nodes = 1
        self._joint = Solution()

    def note_expansion(
        self,
        node: ConstraintNode,
        conflict: Conflict,
        children: Sequence[tuple[Branch, ConstraintNode | None]],
        is_bypass: bool,
    ) -> None:
        self._visit(BYPASSED if is_bypass else SPLIT, node, children, conflict)

    def note_estimate(self, node: ConstraintNode, extra: int | None) -> None:
        self._visit(ESTIMATED, node, extra=extra)

    def note_answer(self, node: ConstraintNode) -> None:
        self._visit(ANSWERED, node)

    def note_root(self, node: ConstraintNode) -> None:
        self._add(Record(node, None, None))

    def note_joint_search(self, solution: Solution) -> None:
        self._joint = solution
        if self._records:
            self._visit(SEARCHED_JOINTLY, self._node(0))

    def _visit(
        self,
        kind: int,
        node: ConstraintNode,
        children: Sequence[tuple[Branch, ConstraintNode | None]] = (),
        conflict: Conflict | None = None,
        extra: int | None = None,
    ) -> None:
        trace, step = self.context.trace, len(self._visits)
        if trace is None or not trace.has_room((1 + len(children)) * (BYTES_A_NODE + 16 * len(node.paths))):
            return
        number = self._numbers[node]
        if children:
            self._records[number].children = range(len(self._records), len(self._records) + len(children))
        for branch, child in children:
            self._add(Record(child, number, branch))
            self._open_nodes += child is not None
        if extra is None and kind != SEARCHED_JOINTLY:
            self._records[number].closed_at = step
            self._records[number].is_dead_end = kind == ESTIMATED
            self._open_nodes -= 1
        self._visits.append(Visit(kind, number, len(self._records), self._open_nodes, node.bound, conflict, extra))

    def _add(self, record: Record) -> None:
        if record.node:
            self._numbers[record.node] = len(self._records)
        self._records.append(record)

    def __len__(self) -> int:
        return len(self._visits)

    def step(self, index: int) -> Step:
        visit = self._visits[index]
        node, conflict = self._node(visit.number), visit.conflict
        routes = self._routes(visit)
        cost = sum(weighted_cost_of(self.instance, agent, route) for agent, route in routes.items())
        conflicts = 0 if visit.kind == SEARCHED_JOINTLY and self._joint.routes else len(node.conflicts)
        counters = {"Cost": cost, "Conflicts": conflicts, "Nodes": visit.records, "Open": visit.open_nodes}
        agents = tuple(sorted(conflict[1:])) if conflict else tuple(range(len(self.instance)))
        return Step(
            agents, self._sentence(index, cost), visit.kind, cost, dict(counters), conflict.tick if conflict else 0
        )

    def picture(self, index: int) -> Picture:
        visit = self._visits[index]
        node, routes, marks = self._node(visit.number), self._routes(visit), []
        if conflict := visit.conflict:
            marks.append(meeting_of(self.instance, routes[conflict.first], routes[conflict.second], conflict.tick).mark)
        for child in self._children(index) if visit.kind == SPLIT else ():
            branch = self._records[child].branch
            assert branch
            marks += self._marks(branch.constraints, node.paths[branch.place].constraints)
        return Picture(routes, self._tree(index), marks=marks)

    def why_no_search(self, agent: int, index: int) -> str:
        if self._visits[index].kind == SEARCHED_JOINTLY and self._joint.routes:
            return "Its route came from a search of where all the agents stand at once."
        return ""

    def search_of(self, agent: int, index: int, budget: Budget) -> RouteSearch:
        searched_with = self._node(self._visits[index].number).paths[agent].searched_with
        assert searched_with
        constraints, others = searched_with
        self.context.renew(budget)
        low_level = LowLevelSolver(self.context, None)
        low_level.set_other_paths(others)
        task, path = low_level.recorded_search(constraints, agent)

        # To the low level, the arrival is a cell of its own, and the cost is the first price.
        rules, nodes, recorder = task.rules, task.search.pool.nodes, task.search.recorder
        assert isinstance(rules, UnderConstraints)
        size = recorder.size.item(0)
        nodes["cell"] %= FOR_GOOD
        recorder.states[:size] %= FOR_GOOD
        recorder.g[:size] = nodes["first"][recorder.notes[:size]]
        waiting = rules.earliest, rules.cheapest_tick
        trace = low_level_trace(task, self.instance.world, LOW_LEVEL, low_level.graph.units, waiting, False)
        routes = {place: other.route for place, other in enumerate(others) if place != agent}
        return RouteSearch(
            trace, path.route if path else None, routes, self._marks(constraints, AgentConstraints(agent))
        )

    def _node(self, number: int) -> ConstraintNode:
        node = self._records[number].node
        assert node
        return node

    def _routes(self, visit: Visit) -> dict[int, Route]:
        if visit.kind == SEARCHED_JOINTLY and self._joint.routes:
            return {agent: route for agent, route in enumerate(self._joint.routes) if route is not None}
        return {agent: path.route for agent, path in enumerate(self._node(visit.number).paths)}

    def _children(self, index: int) -> range:
        return range(self._visits[index - 1].records if index else 1, self._visits[index].records)

    def _cost_words(self, cost: int) -> str:
        return figure(round(cost / self.context.tick_graph.units, 2))

    def _tree(self, index: int) -> Tree:
        """As many levels as can be drawn, from a few above the current node."""
        visit = self._visits[index]
        top = visit.number
        for _ in range(LEVELS_SHOWN - 2):
            top = self._records[top].parent or 0
        nodes: list[TreeNode] = []
        waiting: deque[tuple[int, int | None, int]] = deque([(top, None, 1)])
        while waiting:
            number, parent, level = waiting.popleft()
            record = self._records[number]
            children = [child for child in record.children if child < visit.records]
            if level < LEVELS_SHOWN:
                waiting.extend((child, len(nodes), level + 1) for child in children)
            label = self._cost_words(record.node.cost) if record.node else "–"
            agent, is_folded = record.branch.place if record.branch else None, level == LEVELS_SHOWN and bool(children)
            looks = self._edge_label(record), self._state_of(number, index), is_folded
            nodes.append(TreeNode(str(number + 1), parent, label, *looks, parent is None and agent is not None, agent))
        return Tree(nodes)

    def _edge_label(self, record: Record) -> str:
        """The cell and the tick of the branch's constraint, if it has just one."""
        if record.branch is None or record.parent is None:
            return ""
        new = (
            record.branch.constraints.forbidden
            - self._node(record.parent).paths[record.branch.place].constraints.forbidden
        )
        if len(new) != 1 or (one := min(new)).first != one.last:
            return ""
        return f"{as_typed(self.instance.world.cell(one.cell))} t{one.first}"

    def _state_of(self, number: int, index: int) -> NodeState:
        record = self._records[number]
        if number == self._visits[index].number:
            return "current"
        if record.node and (record.closed_at is None or record.closed_at > index):
            return "open"
        return "failed" if record.node is None or record.is_dead_end else "closed"

    def _marks(self, constraints: AgentConstraints, before: AgentConstraints) -> list[CellMark]:
        agent = constraints.agent
        marks = [
            CellMark(one.cell, None if one.origin == ANYWHERE else one.origin, "ban", agent, _label_of(one))
            for one in sorted(constraints.forbidden - before.forbidden)
        ]
        if constraints.earliest > before.earliest:
            label = f"not here for good before tick {constraints.earliest:,}"
            marks.append(CellMark(self.instance.goals.item(agent), None, "ban", agent, label))
        return marks

    def _sentence(self, index: int, cost: float) -> Prose:
        visit = self._visits[index]
        node, conflict = self._node(visit.number), visit.conflict
        if visit.kind == SEARCHED_JOINTLY:
            outcome = (
                f"finds the best plan, which costs {figure(cost)}"
                if self._joint.routes
                else "shows that there is no plan"
            )
            return prose(
                "The tree is growing slowly. <b>A search of where the agents all stand</b> {outcome}.", outcome=outcome
            )
        sentence = self._opening(visit, node)
        if visit.kind == ANSWERED:
            verdict = "these routes stand" if self.instance.stranded.any() else "it is the best plan"
            return (
                sentence
                + prose(" <path>It has no conflict, so {verdict}.</path>", verdict=verdict)
                + self._losses(node)
            )
        if conflict is None:
            if visit.extra is None:
                return sentence + prose(" <trap>Two of its agents can never be kept apart</trap>, so it is dropped.")
            words = (
                " Solving its pairs alone shows that <b>its conflicts will add at least {extra}</b>, so it goes back."
            )
            return sentence + prose(words, extra=self._cost_words(visit.extra))

        first, second = sorted(conflict[1:])
        meeting = meeting_of(self.instance, node.paths[first].route, node.paths[second].route, conflict.tick).words
        names = {"first": self.instance.name(first), "second": self.instance.name(second)}
        sentence += prose(" {first} and {second} have <trap>{meeting}</trap>.", meeting=meeting, **names)
        for place, child in enumerate(self._children(index)):
            branch = self._records[child].branch
            assert branch
            if visit.kind == BYPASSED:
                words = " <b>{name} has another route</b> that is as cheap and meets fewer: node {number:,}."
                return sentence + prose(words, name=self.instance.name(branch.place), number=child + 1)
            sentence += prose("" if place else REASONS.get(branch.reasoning, "")) + self._child_sentence(node, child)
        return sentence

    def _opening(self, visit: Visit, node: ConstraintNode) -> Prose:
        cost, shares = self._cost_words(node.cost), ""
        if 1 < len(node.paths) <= MOST_LISTED:
            own = (
                f"{self.instance.name(agent)} {self._cost_words(path.cost)}" for agent, path in enumerate(node.paths)
            )
            shares = f" ({', '.join(own)})"
        if visit.number == 0 and visit.bound == node.cost:
            words = "<b>Node 1</b> has each agent's best route alone, and <b>costs {cost}</b>{shares}."
            return prose(words, cost=cost, shares=shares)
        why = "No open node costs less"
        if visit.bound > node.cost:
            why = f"Its bound of {self._cost_words(visit.bound)} is the lowest"
        elif self.pseudocode is PSEUDOCODE:
            why = "No open node can lead to less"
        words = "<b>Node {number:,} costs {cost}</b>{shares}{under}. {why}."
        return prose(words, number=visit.number + 1, cost=cost, shares=shares, under=self._inherited(node), why=why)

    def _inherited(self, node: ConstraintNode) -> str:
        """The constraints that it has from the nodes above it, if they are few."""
        words = []
        for agent, path in enumerate(node.paths):
            for one in sorted(path.constraints.forbidden, key=lambda one: one.first):
                place = f"{'on' if one.origin == ANYWHERE else 'into'} {self.instance.world.cell(one.cell)}"
                words.append(f"{self.instance.name(agent)} not {place} {_ticks_of(one)}")
        if not words or len(words) > MOST_LISTED:
            return f", under {counted(len(words), 'constraint')}" if words else ""
        return f", with {listed(words, 'and')}"

    def _losses(self, node: ConstraintNode) -> Prose:
        """What the agents do in this node that they would not do alone."""
        losers = []
        for agent, (path, alone) in enumerate(zip(node.paths, self._node(0).paths, strict=True)):
            if (more := self._cost_words(path.cost - alone.cost)) != "0":
                losers.append(f"{self.instance.name(agent)} {detour_words(path.route, alone.route)}, for {more} more")
        return prose(" {losers}.", losers="; ".join(losers)) if 0 < len(losers) <= MOST_LISTED else ()

    def _child_sentence(self, parent: ConstraintNode, number: int) -> Prose:
        child, branch = self._records[number].node, self._records[number].branch
        assert branch
        cell = self.instance.world.cell
        new = sorted(branch.constraints.forbidden - parent.paths[branch.place].constraints.forbidden)
        if not new:
            deed = f"arrive for good before tick {branch.constraints.earliest:,}"
        elif len(new) > 1:
            deed = f"reach any of {counted(len(new), 'cell')} on time"
        elif new[0].origin == ANYWHERE:
            deed = f"be on {cell(new[0].cell)} {_ticks_of(new[0])}"
        else:
            deed = f"move to {cell(new[0].cell)} from {cell(new[0].origin)} {_ticks_of(new[0])}"
        outcome = f"costs {self._cost_words(child.cost)}" if child else "leaves it no route"
        words = "\n<b>Node {number:,}:</b> {name} may not {deed}, which {outcome}."
        return prose(words, number=number + 1, name=self.instance.name(branch.place), deed=deed, outcome=outcome)


def _label_of(constraint: Constraint) -> str:
    return f"not {'here' if constraint.origin == ANYWHERE else 'this move'} {_ticks_of(constraint)}"


def _ticks_of(constraint: Constraint) -> str:
    if constraint.last == NEVER:
        return f"from tick {constraint.first:,}"
    return (
        f"at tick {constraint.first:,}"
        if constraint.first == constraint.last
        else f"before tick {constraint.last + 1:,}"
    )
