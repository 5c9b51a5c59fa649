"""Best-first search: the one loop behind A*, Dijkstra, greedy, breadth-first and depth-first search.

What tells them apart is passed in as parts:

    ranking     the order of the open list, which for A* is by f = g + h
    heuristic   h
    space       the states and edges: a grid, jump points, HPA*'s entrances, or anything else
    relaxation  how an edge gives a way to a state. Only Theta* has one of its own
"""

from typing import NamedTuple, Protocol

from wayscope.base.compiled import helper, part, u
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.estimator import Estimator
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.entry import NOTHING, Frontier
from wayscope.search.ranking import ExactRanking, Ranking
from wayscope.search.trace.recorder import DISCARDED, Recorder
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import ForwardSpace

# The kinds of event that the loop records.
STARTED, EXPANDED, ARRIVED, OPENED, IMPROVED, KEPT, PASSED_CLOSED, REOPENED = range(8)
# The places in `Search.counts`. WORK_LEFT is how many more expansions the current slice may make,
# and SCANNED is the cells that a space looked at to find successors.
EXPANSIONS, GENERATED, PUSHES, OPEN_NOW, MOST_OPEN, WORK_LEFT, SCANNED, COUNTS = range(8)
NO_PARENT = NO_STATE = -1


@helper
def best_first(search: "Search", space: ForwardSpace, relaxation: "Relaxation") -> int:
    """Expand states until the goal is reached or the slice ends, and say why it stopped. Call it again to go on."""
    frontier = search.frontier
    while not frontier.is_empty():
        if search.counts[WORK_LEFT] <= 0:
            return PAUSED
        if not search.has_room(space.most_edges):
            return NEEDS_ROOM

        current = frontier.pop()
        if search.is_closed(current):  # an outdated copy of a state that was improved
            continue
        search.close(current)
        relaxation.on_close(search, current)
        if current == search.goal:
            return FOUND

        for edge in range(space.successors(current, search.states, search.costs)):
            successor = search.states[edge]
            parent, g = relaxation.way_to(search, current, successor, search.costs[edge])
            if search.is_improved_by(successor, g):
                search.open(successor, parent, g, search.heuristic.estimate(successor))
            else:
                search.reject(successor, parent, g)
    return EXHAUSTED


class Relaxation(Protocol):
    def on_close(self, search: "Search", state: int) -> None: ...
    def way_to(self, search: "Search", current: int, successor: int, cost: float) -> tuple[int, float]: ...


@part
class AlongEdge(NamedTuple):
    """The usual relaxation: the way to a successor is the way to the current state, and then the edge."""

    unused: bool = False  # Numba cannot call a method of an empty tuple

    def on_close(self, search: "Search", state: int) -> None:
        """There is nothing more to do."""

    def way_to(self, search: "Search", current: int, successor: int, cost: float) -> tuple[int, float]:
        return current, search.nodes[u(current)]["g"] + cost


ALONG_EDGE = AlongEdge()


@part
class Search(NamedTuple):
    """All that a search knows so far. It is held in arrays, so that the search can stop and go on."""

    start: int
    goal: int  # or NO_STATE, to reach every state
    nodes: Nodes  # for each state: its g, its parent and its stamp
    open_stamp: int  # the stamp of an open state. One more means closed, and less means unseen
    ranking: Ranking | ExactRanking
    heuristic: Estimator
    frontier: Frontier  # the open list
    recorder: Recorder
    records_rejections: bool
    counts: Ints
    states: Ints  # where the space lists successors,
    costs: Floats  # and the costs of their edges

    def is_closed(self, state: int) -> bool:
        return bool(self.nodes[u(state)]["stamp"] == self.open_stamp + 1)

    def is_unseen(self, state: int) -> bool:
        return bool(self.nodes[u(state)]["stamp"] < self.open_stamp)

    def is_improved_by(self, state: int, g: float) -> bool:
        is_closed = self.is_closed(state)
        if not is_closed:
            self.frontier.count_lookup()
        if self.is_unseen(state):
            return True
        return self.ranking.prefers(g, self.nodes[u(state)]["g"]) and (self.ranking.reopens or not is_closed)

    def open_start(self) -> None:
        self.open(self.start, NO_PARENT, 0.0, self.heuristic.estimate(self.start))

    def open(self, state: int, parent: int, g: float, h: float) -> None:
        """Put a state in the open list, or improve the entry that it has there."""
        node, counts = self.nodes[u(state)], self.counts
        kind = OPENED if self.is_unseen(state) else REOPENED if self.is_closed(state) else IMPROVED
        node["g"] = g
        node["parent"] = parent
        node["stamp"] = self.open_stamp
        key = self.ranking.key(g, h, state, counts[PUSHES])
        counts[PUSHES] += 1
        if kind == IMPROVED:
            self.frontier.improve(key)
        else:
            self.frontier.push(key)
            counts[GENERATED] += 1
            counts[OPEN_NOW] += 1
        self.recorder.note(STARTED if parent == NO_PARENT else kind, state, parent, g, h)
        self.forget_discard()

    def close(self, state: int) -> None:
        node, counts = self.nodes[u(state)], self.counts
        node["stamp"] = self.open_stamp + 1
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[OPEN_NOW])
        counts[OPEN_NOW] -= 1
        counts[EXPANSIONS] += 1
        counts[WORK_LEFT] -= 1
        if self.recorder.on:
            kind = ARRIVED if state == self.goal else EXPANDED
            self.recorder.note(kind, state, node["parent"], node["g"], self.heuristic.estimate(state))

    def reject(self, state: int, parent: int, g: float) -> None:
        """Record a way that is no better. The event holds the state's own g in place of h."""
        if self.recorder.wants_detail() and self.records_rejections:
            kind = PASSED_CLOSED if self.is_closed(state) else KEPT
            self.recorder.note(kind, state, parent, g, self.nodes[u(state)]["g"])

    def forget_discard(self) -> None:
        """A state that the open list threw away is unseen again, so it can be opened again."""
        state = self.frontier.discarded()
        if state != NOTHING:
            node = self.nodes[u(state)]
            node["stamp"] = 0
            self.counts[OPEN_NOW] -= 1
            self.recorder.note(DISCARDED, state, node["parent"], node["g"], 0.0)

    def has_room(self, count: int) -> bool:
        """For one expansion with so many edges."""
        return self.frontier.has_room(count) and self.recorder.has_room(most_events(count))

    def again(self, start: int, goal: int, open_stamp: int, heuristic: Estimator) -> "Search":
        """Another search with the same arrays, for kernels that make many. Its counts go on from this one's."""
        return Search(
            start,
            goal,
            self.nodes,
            open_stamp,
            self.ranking,
            heuristic,
            self.frontier,
            self.recorder,
            self.records_rejections,
            self.counts,
            self.states,
            self.costs,
        )


@helper
def most_events(edges: int) -> int:
    """That one expansion records. Theta* has the most: a line, a penalty, an opening and a discard for each edge."""
    return 4 * edges + 4
