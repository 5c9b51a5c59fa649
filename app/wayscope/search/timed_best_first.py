"""Best-first search over (cell, tick) states, in which waiting is a move.

It is the loop of space-time A*, of the searches whose prices change with time, and of the cooperative planners' and
CBS's searches for one agent. Each gives it `TimedRules`. It stands beside `best_first.py` because here a way has two
prices, and every way has a node of its own, so that the ticks along a route always agree.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple, Protocol

import numpy as np

from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.best_first import NO_PARENT, NO_STATE
from wayscope.search.best_first_task import NO_ROUTE
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, Termination
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.entry import NOTHING, Frontier
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER, Key
from wayscope.search.timed_nodes import NO_NODE, TimedNodes, lineage
from wayscope.search.trace.recorder import DISCARDED, Recorder, with_room_for
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import ForwardSpace, edge_arrays

# The kinds of event. Each is annotated with its node.
STARTED, EXPANDED, ARRIVED, OPENED, WAITED, IMPROVED = range(6)
# The places in `TimedSearch.counts`.
EXPANSIONS, GENERATED, DISCARDS, MOST_OPEN, POPS, LAST_EXPANDED, COUNTS = range(7)
NEWEST = 2**30 - 1  # with `newest_first`, a key ends in this less the node's number
NO_PHASE = -1

Arrival = tuple[int, int, float]  # a tick; its phase, or NO_PHASE if there is no such arrival; and the cost of waiting


class Timing(Protocol):
    """Says when a move can arrive. It is asked again, with the phase of its last answer, until it has no more."""

    @property
    def most_arrivals(self) -> int: ...

    def arrival(self, pool: TimedNodes, origin: int, tick: int, phase: int, cell: int, after: int) -> Arrival: ...


@part
class NextTick(NamedTuple):
    """The usual timing. The other is that of safe intervals."""

    most_arrivals: int = 1

    def arrival(self, pool: TimedNodes, origin: int, tick: int, phase: int, cell: int, after: int) -> Arrival:
        return tick + 1, pool.phase_of(tick + 1) if after == NO_PHASE else NO_PHASE, 0.0


class TimedRules(Protocol):
    """The part that prices moves and orders states. A move leaves `origin`, and ends on `cell` at `tick`."""

    def is_goal(self, cell: int, tick: int) -> bool: ...
    def on_expand(self, nodes: Nodes, current: int) -> None: ...
    def price(self, origin: int, cell: int, tick: int, cost: float) -> tuple[float, float]: ...  # adds to first and g
    def admits(self, origin: int, cell: int, tick: int, first: float, g: float) -> bool: ...
    def key_for(self, cell: int, tick: int, first: float, g: float, node: int) -> Key: ...
    def estimate(self, state: int) -> float: ...  # h, for the recording


class TimedSearch(NamedTuple):
    start: int
    first_tick: int
    wait_cost: float  # 0 if it may not wait
    tolerance: float  # a way is better if its price is below the old one times this
    reopens: bool
    newest_first: bool
    pool: TimedNodes
    frontier: Frontier
    recorder: Recorder
    counts: Ints
    states: Ints  # where the space lists successors,
    costs: Floats  # and the costs of their edges


@kernel(sliced=True)
def timed_best_first(
    search: TimedSearch, space: ForwardSpace, timing: Timing, rules: TimedRules, max_expansions: int
) -> int:
    """Expand up to `max_expansions` states, and say why it stopped. Call it again to go on."""
    pool, frontier, counts = search.pool, search.frontier, search.counts
    if counts[GENERATED] == 0:
        _begin(search, rules)
    while not frontier.is_empty():
        if max_expansions <= 0:
            return PAUSED
        if not _has_room(search, (space.most_edges + 1) * timing.most_arrivals):
            return NEEDS_ROOM

        current = NEWEST - (frontier.pop() & NEWEST) if search.newest_first else frontier.pop()
        counts[POPS] += 1
        node = pool.nodes[u(current)]
        if node["replaced_by"] != NO_NODE:
            continue
        cell, tick = wide(node["cell"]), wide(node["tick"])
        is_goal = rules.is_goal(cell, tick)
        _close(search, rules, current, is_goal)
        max_expansions -= 1
        if is_goal:
            return FOUND

        count = space.successors(cell, search.states, search.costs)
        search.states[u(count)], search.costs[u(count)] = cell, search.wait_cost
        for edge in range(count + (search.wait_cost > 0)):
            successor, phase = search.states[edge], NO_PHASE
            for _ in range(timing.most_arrivals):
                arrival, phase, waiting = timing.arrival(pool, cell, tick, wide(node["phase"]), successor, phase)
                if phase == NO_PHASE:
                    break
                _relax(search, rules, current, successor, arrival, phase, waiting + search.costs[edge])
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[GENERATED] - counts[EXPANSIONS] - counts[DISCARDS])
    return EXHAUSTED


@helper
def _relax(search: TimedSearch, rules: TimedRules, parent: int, cell: int, tick: int, phase: int, cost: float) -> None:
    pool = search.pool
    node = pool.nodes[u(parent)]
    origin = wide(node["cell"])
    slot = pool.slot_of(cell, phase)
    known = wide(pool.slots[u(slot)])
    search.frontier.count_lookup()
    if not _is_better(search, node["first"], node["g"], known):  # not even a free move would do, so spare the pricing
        return
    if known != NO_NODE and not search.reopens and pool.nodes[u(known)]["expansion"] != NO_NODE:
        return
    more_first, more_g = rules.price(origin, cell, tick, cost)
    first, g = node["first"] + more_first, node["g"] + more_g
    if _is_better(search, first, g, known) and rules.admits(origin, cell, tick, first, g):
        is_unseen = known == NO_NODE or pool.nodes[u(known)]["g"] == math.inf
        child = pool.store(slot, cell, tick, phase, parent, first, g)
        search.frontier.push(rules.key_for(cell, tick, first, g, child))
        search.counts[GENERATED] += is_unseen
        _note(search, rules, IMPROVED if not is_unseen else WAITED if cell == origin else OPENED, child)
        _forget_discard(search)


@helper
def _is_better(search: TimedSearch, first: float, g: float, known: int) -> bool:
    if known == NO_NODE:
        return True
    old, tolerance = search.pool.nodes[u(known)], search.tolerance
    return bool(first < old["first"] * tolerance or (first * tolerance <= old["first"] and g < old["g"] * tolerance))


@helper
def _begin(search: TimedSearch, rules: TimedRules) -> None:
    pool, cell, tick = search.pool, search.start, search.first_tick
    pool.forget_all()
    search.recorder.size[0] = 0
    phase = pool.phase_of(tick)
    start = pool.store(pool.slot_of(cell, phase), cell, tick, phase, NO_NODE, 0.0, 0.0)
    search.counts[GENERATED] = search.counts[MOST_OPEN] = 1
    if rules.admits(NO_STATE, cell, tick, 0.0, 0.0):
        search.frontier.push(rules.key_for(cell, tick, 0.0, 0.0, start))
    _note(search, rules, STARTED, start)


@helper
def _close(search: TimedSearch, rules: TimedRules, current: int, is_goal: bool) -> None:
    search.pool.nodes[u(current)]["expansion"] = search.counts[EXPANSIONS]
    search.counts[EXPANSIONS] += 1
    search.counts[LAST_EXPANDED] = current
    rules.on_expand(search.pool.nodes, current)
    _note(search, rules, ARRIVED if is_goal else EXPANDED, current)


@helper
def _note(search: TimedSearch, rules: TimedRules, kind: int, number: int) -> None:
    """After a wait the event has no parent, as there is no move to draw."""
    if search.recorder.on:
        node = search.pool.nodes[u(number)]
        cell = wide(node["cell"])
        origin = cell if node["parent"] == NO_NODE else wide(search.pool.nodes[u(node["parent"])]["cell"])
        search.recorder.note(kind, cell, NO_PARENT if origin == cell else origin, node["g"], rules.estimate(cell))
        search.recorder.annotate(number)


@helper
def _forget_discard(search: TimedSearch) -> None:
    """Any way is better than that of a state which the open list threw away, so it can be opened again."""
    lost = search.frontier.discarded()
    if lost != NOTHING and search.pool.nodes[u(lost)]["replaced_by"] == NO_NODE:
        node = search.pool.nodes[u(lost)]
        search.recorder.note(DISCARDED, node["cell"], NO_PARENT, node["g"], 0.0)
        search.recorder.annotate(lost)
        node["g"] = math.inf
        search.counts[DISCARDS] += 1


@helper
def _has_room(search: TimedSearch, moves: int) -> bool:
    return search.pool.has_room(moves) and search.frontier.has_room(moves) and search.recorder.has_room(2 * moves + 1)


class TimedTask:
    """Runs the loop in slices. A planner keeps one, and calls `begin` for each of its searches."""

    rules: TimedRules

    def __init__(self, search: TimedSearch, space: ForwardSpace, problem: SearchProblem | None = None) -> None:
        self.search = search
        self.space = space
        self.timing: Timing = NextTick()
        self.problem = problem  # whose open list it uses
        self.trace_memory = problem.budget.trace_memory if problem else 0
        self.kind: Hashable = None  # if it is set, all calls of one kind have the same types

    def begin(self, space: ForwardSpace, rules: TimedRules, start: int, tick: int, horizon: int, cycle: int) -> None:
        _, _, *settings, pool, heap, recorder, counts, states, costs = self.search
        counts.fill(0)
        heap.clear(0.0)
        pool = TimedNodes(horizon, cycle, pool.nodes, pool.slots, pool.size)
        self.search = TimedSearch._make((start, tick, *settings, pool, heap, recorder, counts, states, costs))
        self.space = space
        self.rules = rules

    def advance(self, max_expansions: int) -> int:
        if self.kind is None:
            return timed_best_first(self.search, self.space, self.timing, self.rules, max_expansions)
        return timed_best_first.call_as(self.kind, self.search, self.space, self.timing, self.rules, max_expansions)

    def make_room(self) -> None:
        pool, frontier, recorder = self.search.pool, self.search.frontier, self.search.recorder
        moves = (self.space.most_edges + 1) * self.timing.most_arrivals
        if not pool.has_room(moves):
            pool = pool.grown()
        if self.problem:
            frontier = self.problem.lists.with_room_for(frontier, moves, len(pool.nodes))
        elif not frontier.has_room(moves):
            frontier = frontier.grown()
        recorder = with_room_for(recorder, 2 * moves + 1, self.trace_memory)
        self.search = self.search._replace(pool=pool, frontier=frontier, recorder=recorder)

    def bytes_held(self) -> int:
        """With what the next growth would take, so that the budget holds even then."""
        return 3 * self.search.pool.bytes_held() + self.search.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])

    def route(self) -> tuple[Ints, float, float]:
        """The cells that lead to the node that was expanded last, and its two prices."""
        pool, last = self.search.pool, self.search.counts.item(LAST_EXPANDED)
        first, g, *_ = pool.nodes.item(last)
        return pool.nodes["cell"][lineage(pool, last)].astype(np.int64), first, g

    def outcome(self, ending: Termination, trace: Trace | None) -> SearchOutcome:
        counts = self.search.counts.tolist()
        route = self.route()[0] if ending.stop == FOUND else NO_ROUTE
        return SearchOutcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def timed_search(
    start: int, most_edges: int, pool: TimedNodes, frontier: Frontier, recorder: Recorder, wait_cost: float
) -> TimedSearch:
    arrays = np.zeros(COUNTS, np.int64), *edge_arrays(most_edges + 1)
    return TimedSearch(start, 0, float(wait_cost), CHEAPER, True, False, pool, frontier, recorder, *arrays)
