"""The one best-first loop. Its parts make it A*, Dijkstra, greedy, breadth-first or depth-first search.

The loops of Theta* and jump point search keep this shape, so that what they do differently shows.
"""

from typing import NamedTuple, Protocol

import numpy as np

from wayscope.base.compiled import helper, kernel, u
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.entry import NOTHING, Frontier
from wayscope.search.ranking import Key, Ranking, next_move
from wayscope.search.space.grid import MOST_MOVES, Lattice
from wayscope.search.trace.recorder import DISCARDED, Recorder
from wayscope.world.grid import Ints

# The kinds of event that the loop records.
STARTED, EXPANDED, ARRIVED, OPENED, IMPROVED, KEPT, PASSED_CLOSED, REOPENED = range(8)

# The places in `Search.counts`.
EXPANSIONS, GENERATED, PUSHES, MOST_OPEN, DISCARDS, COUNTS = range(6)

NO_PARENT = -1
MOST_EVENTS = 2 * MOST_MOVES + 1  # of one expansion


class Search(NamedTuple):
    start: int
    goal: int
    nodes: Nodes
    open_stamp: int
    counts: Ints


class AnySearch(Protocol):
    """What the searches of the other best-first loops have in common with a `Search`."""

    @property
    def start(self) -> int: ...
    @property
    def nodes(self) -> Nodes: ...
    @property
    def open_stamp(self) -> int: ...
    @property
    def counts(self) -> Ints: ...


@kernel(sliced=True)
def best_first(
    search: Search,
    lattice: Lattice,
    ranking: Ranking,
    heuristic: Estimator,
    frontier: Frontier,
    recorder: Recorder,
    max_expansions: int,
) -> int:
    """Expand up to `max_expansions` cells, and say why it stopped. Call it again to go on."""
    nodes, counts, closed_stamp = search.nodes, search.counts, search.open_stamp + 1
    if counts[PUSHES] == 0:
        x, y = lattice.place(search.start)
        open_start(search, heuristic.estimate(x, y), ranking, frontier, recorder)

    while not frontier.is_empty():
        if max_expansions == 0:
            return PAUSED
        if not (frontier.has_room(MOST_MOVES) and recorder.has_room(MOST_EVENTS)):
            return NEEDS_ROOM

        current = frontier.pop()
        node = nodes[u(current)]
        if node["stamp"] == closed_stamp:  # an outdated copy of a cell that was improved
            continue
        node["stamp"] = closed_stamp
        counts[EXPANSIONS] += 1
        max_expansions -= 1
        g = node["g"]
        x, y = lattice.place(current)
        if recorder.on:
            kind = ARRIVED if current == search.goal else EXPANDED
            recorder.note(kind, current, node["parent"], g, heuristic.estimate(x, y))
        if current == search.goal:
            return FOUND

        moves = lattice.moves_from(current)
        while moves:
            move = next_move(moves, ranking.first_move)
            moves ^= 1 << move
            neighbour, next_x, next_y = lattice.step(x, y, move)
            other = nodes[u(neighbour)]
            new_g = g + lattice.cost(move, neighbour)
            unseen = other["stamp"] < search.open_stamp
            closed = other["stamp"] == closed_stamp
            if not closed:
                frontier.count_lookup()
            if unseen or (ranking.prefers(new_g, other["g"]) and (ranking.reopens or not closed)):
                other["g"], other["parent"], other["stamp"] = new_g, current, search.open_stamp
                h = heuristic.estimate(next_x, next_y)
                enlist(frontier, ranking.key(new_g, h, neighbour, counts[PUSHES]), unseen or closed, counts)
                recorder.note(OPENED if unseen else REOPENED if closed else IMPROVED, neighbour, current, new_g, h)
                forget_discard(frontier, nodes, counts, recorder)
            elif recorder.wants_detail():
                recorder.note(PASSED_CLOSED if closed else KEPT, neighbour, current, new_g, 0.0)
        count_open(counts)
    return EXHAUSTED


@helper
def enlist(frontier: Frontier, key: Key, joins: bool, counts: Ints) -> None:
    """Put a cell in the open list, or improve the entry that it has there."""
    counts[PUSHES] += 1
    counts[GENERATED] += joins
    if joins:
        frontier.push(key)
    else:
        frontier.improve(key)


@helper
def forget_discard(frontier: Frontier, nodes: Nodes, counts: Ints, recorder: Recorder) -> None:
    """A cell that the open list threw away is unseen again, so it can be opened again."""
    cell = frontier.discarded()
    if cell != NOTHING:
        nodes[u(cell)]["stamp"] = 0
        counts[DISCARDS] += 1
        recorder.note(DISCARDED, cell, nodes[u(cell)]["parent"], nodes[u(cell)]["g"], 0.0)


@helper
def count_open(counts: Ints) -> None:
    counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[GENERATED] - counts[EXPANSIONS] - counts[DISCARDS])


@helper
def open_start(search: AnySearch, h: float, ranking: Ranking, frontier: Frontier, recorder: Recorder) -> None:
    node = search.nodes[search.start]
    node["g"], node["parent"], node["stamp"] = 0.0, NO_PARENT, search.open_stamp
    frontier.push(ranking.key(0.0, h, search.start, 0))
    search.counts[GENERATED] = search.counts[PUSHES] = search.counts[MOST_OPEN] = 1
    recorder.note(STARTED, search.start, NO_PARENT, 0.0, h)


def route_to(nodes: Nodes, goal: int, expanded: int) -> Ints:
    """The cells from the start to `goal`. A route holds only cells that were expanded, so that many is room enough."""
    backwards = np.empty(min(expanded, len(nodes)), np.int64)
    return backwards[: walk_back(nodes, goal, backwards)][::-1]


@kernel(steps=lambda _nodes, _goal, route: len(route) // 4)
def walk_back(nodes: Nodes, goal: int, route: Ints) -> int:
    """Write the cells from `goal` back to the start into `route`, and count them."""
    count, cell = 0, goal
    while cell != NO_PARENT:
        route[count] = cell
        count, cell = count + 1, nodes[cell]["parent"]
    return count
