"""Space-time A* for one agent round the reservations: the fewest trap hits first, and then the least cost."""

import math
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.graph import Graph
from wayscope.agents.planners.lower_bound import NO_HITS, LowerBound, LowerBounds
from wayscope.agents.reservation_table import NEVER, Reservations, ReservationTable
from wayscope.base.compiled import part, wide
from wayscope.base.compiled.signature import signature_of
from wayscope.search.best_first import NO_STATE
from wayscope.search.driver import FOUND, NEEDS_ROOM, PAUSED, SLICE
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.ranking import Key
from wayscope.search.timed_best_first import NEWEST, TimedTask, timed_search
from wayscope.search.timed_nodes import no_timed_nodes
from wayscope.search.trace.recorder import NOT_RECORDING
from wayscope.world.space import ForwardSpace

ENDLESS = 2**62
MOST_TIMED_STATES = 500_000  # past this, a search no longer tells apart all the ticks of the traps' common period
MOST_HITS, MOST_MOVES_LEFT = 2**16 - 1, 2**17 - 1  # what fits in a key


class Price(NamedTuple):
    """Compared as a tuple: one trap hit outweighs any cost."""

    hits: int
    cost: int  # in the graph's units

    def less(self, other: "Price") -> "Price":
        return Price(self.hits - other.hits, self.cost - other.cost)


class Found(NamedTuple):
    route: Route
    price: Price


ANY_PRICE = Price(ENDLESS, ENDLESS)


@part
class AroundReservations(NamedTuple):
    """The rules for the timed loop. A way's first price is its trap hits."""

    graph: Graph
    table: ReservationTable
    bound: LowerBound
    goal: int
    earliest_finish: int
    last_tick: int  # the end of a window: a route that lasts until then is finished too
    cheapest_tick: int  # no move or wait costs less
    heeds_traps: bool
    most_hits: int  # a route with more is of no use,
    most_cost: int  # nor is one with just so many that costs more

    def is_goal(self, cell: int, tick: int) -> bool:
        return (cell == self.goal and tick >= self.earliest_finish) or tick == self.last_tick

    def on_expand(self, nodes: Nodes, current: int) -> None:
        """There is nothing to prepare."""

    def price(self, origin: int, cell: int, tick: int, cost: float) -> tuple[float, float]:
        return 1.0 if self.heeds_traps and self.graph.is_armed(cell, tick) else 0.0, cost

    def admits(self, origin: int, cell: int, tick: int, first: float, g: float) -> bool:
        if origin != NO_STATE and not self.table.allows_move(self.graph, origin, cell, tick - 1):
            return False
        return self.at_least(cell, tick, first, g) <= (self.most_hits, self.most_cost)

    def at_least(self, cell: int, tick: int, first: float, g: float) -> tuple[int, int]:
        """The hits and the cost of a whole route by this way.

        An agent that is early has to pass the time until its goal is free. Without that it would try every way to.
        """
        cost_left = max(self.bound.cost_left(cell), (self.earliest_finish - tick) * self.cheapest_tick)
        return wide(first) + self.bound.hits_left(cell), wide(g) + cost_left

    def key_for(self, cell: int, tick: int, first: float, g: float, node: int) -> Key:
        """By hits, cost and the moves left. Of equals the newest node comes first, so that the search goes deep."""
        hits, cost = self.at_least(cell, tick, first, g)
        moves_left = min(self.bound.cost_left(cell) // self.cheapest_tick, MOST_MOVES_LEFT)
        return min(hits, MOST_HITS) << 47 | cost >> 16, (cost & 0xFFFF) << 47 | moves_left << 30 | NEWEST - node

    def estimate(self, state: int) -> float:
        return float(self.bound.cost_left(state))


class SpaceTimeAStar:
    """Finds one agent's route at a time round those that are reserved, within the limits of its context."""

    def __init__(self, context: PlanningContext, true_distances: bool = True) -> None:
        graph, views = context.graph, range(len(context.instance.views))
        self.context = context
        self.reservations = Reservations(context)
        self.bounds = LowerBounds(context, true_distances)
        self.expanded = 0
        self._spaces = [context.space_for_lifo(view) for view in views]
        self._cheapest_ticks = [min(context.move_costs(view)[0], graph.wait_cost) for view in views]
        self._cycle = 1
        for period in np.unique(context.instance.world.traps.timings[:, 0]).tolist():
            self._cycle = min(math.lcm(self._cycle, period), NEVER)
        self._task = planner_task(self._spaces[0], graph, AroundReservations)

    def best_route(self, agent: int, most: Price = ANY_PRICE, most_work: int = ENDLESS) -> Found | None:
        """From its start to its goal. None if there is no route at that price, or none was found with that work."""
        finish = self.reservations.earliest_finish(agent)
        if finish == NEVER:
            return None
        rules = self._rules(agent, finish, NEVER, True, most)
        start, horizon = int(self.context.instance.starts[agent]), self.reservations.horizon + 1
        cycle, short_cycle = self._cycle, max(1, MOST_TIMED_STATES // self.context.graph.cell_count)
        if cycle > short_cycle and most_work > MOST_TIMED_STATES:
            self._begin(agent, rules, start, 0, horizon, cycle)
            if (stop := self._search(MOST_TIMED_STATES)) != PAUSED:
                return self._found(stop)
            cycle = short_cycle
        self._begin(agent, rules, start, 0, horizon, cycle)
        return self._found(self._search(most_work))

    def best_in_window(self, agent: int, start: int, first_tick: int, window: int, heeds_traps: bool) -> Found | None:
        """The best beginning of a route, if after `window` ticks nobody were in the way."""
        last_tick = first_tick + window
        finish = min(self.reservations.earliest_finish(agent, first_tick), last_tick)
        rules = self._rules(agent, finish, last_tick, heeds_traps, ANY_PRICE)
        self._begin(agent, rules, start, first_tick, last_tick, self._cycle)
        return self._found(self._search(ENDLESS))

    def least_price(self, agent: int) -> Price:
        bound, start = self.bounds[agent], int(self.context.instance.starts[agent])
        return Price(int(bound.hits_left(start)), int(bound.cost_left(start)))

    def bytes_held(self) -> int:
        return self.reservations.bytes_held() + self.bounds.bytes_held + self._task.bytes_held()

    def _rules(self, agent: int, finish: int, last_tick: int, heeds_traps: bool, most: Price) -> AroundReservations:
        instance = self.context.instance
        return AroundReservations(
            self.context.graph,
            self.reservations.table,
            self.bounds[agent] if heeds_traps else self.bounds[agent]._replace(hits=NO_HITS),
            goal=int(instance.goals[agent]),
            earliest_finish=finish,
            last_tick=last_tick,
            cheapest_tick=self._cheapest_ticks[instance.view_of[agent]],
            heeds_traps=heeds_traps,
            most_hits=most.hits,
            most_cost=most.cost,
        )

    def _begin(self, agent: int, rules: AroundReservations, start: int, tick: int, horizon: int, cycle: int) -> None:
        self._task.begin(self._spaces[self.context.instance.view_of[agent]], rules, start, tick, horizon, cycle)

    def _search(self, most_work: int) -> int:
        done = 0
        while True:
            stop = self._task.advance(min(SLICE, most_work - done))
            work = self._task.work_done() - done - (stop == FOUND)  # taking the goal is no work
            done += work
            self.expanded += work
            self.context.checkpoint(self.bytes_held(), work)
            if stop == NEEDS_ROOM:
                self._task.make_room()
            elif stop != PAUSED or done >= most_work:
                return stop

    def _found(self, stop: int) -> Found | None:
        if stop != FOUND:
            return None
        route, first, g = self._task.route()
        return Found(route, Price(int(first), int(g)))


def planner_task(space: ForwardSpace, graph: Graph, rules: type, capacity: int = 4096) -> TimedTask:
    """For many short searches with one class of `rules`. Costs are whole numbers, so they are compared exactly."""
    pool, heap = no_timed_nodes(1, capacity), empty_heap(capacity)
    search = timed_search(NO_STATE, space.most_edges, pool, heap, NOT_RECORDING, graph.wait_cost)
    task = TimedTask(search._replace(tolerance=1.0, newest_first=True), space)
    task.kind = rules, signature_of((space,))
    return task
