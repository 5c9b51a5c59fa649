"""Space-time A* for one agent round the reservations: the fewest trap hits first, and then the least weighted cost."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.distance_table import NO_TRAPS
from wayscope.agents.graph import NOBODY, AgentGraph, straight_line
from wayscope.agents.planners.spacetime.lower_bound import LowerBound
from wayscope.agents.planners.spacetime.safe_intervals import MOST_ARRIVALS, SafeIntervals
from wayscope.agents.reservation_table import NEVER, Reservations, ReservationTable
from wayscope.agents.tolls import Tolls
from wayscope.base.compiled import kernel, part, wide
from wayscope.base.compiled.signature import signature_of
from wayscope.search.best_first import NO_STATE
from wayscope.search.driver import FOUND, NEEDS_ROOM, PAUSED, SLICE
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.ranking import Key
from wayscope.search.timed_best_first import NEWEST, TimedTask, timed_search
from wayscope.search.timed_nodes import common_cycle, no_timed_nodes
from wayscope.search.trace.recorder import NOT_RECORDING, new_recorder
from wayscope.world.space import ForwardSpace

ENDLESS = 2**62
MOST_TIMED_STATES = 500_000  # past this, a search no longer tells apart all the ticks of the map's common period
MOST_HITS, MOST_MOVES_LEFT = 2**16 - 1, 2**17 - 1  # what fits in a key


class Price(NamedTuple):
    """Compared as a tuple: one trap hit outweighs any cost."""

    hits: int
    cost: int  # in the graph's units

    def plus(self, other: "Price") -> "Price":
        return Price(self.hits + other.hits, self.cost + other.cost)

    def less(self, other: "Price") -> "Price":
        return Price(self.hits - other.hits, self.cost - other.cost)


class Found(NamedTuple):
    route: Route
    price: Price


ANY_PRICE = Price(ENDLESS, ENDLESS)


@part
class AroundReservations(NamedTuple):
    """The rules for the timed loop. A way's first price is its trap hits."""

    graph: AgentGraph
    table: ReservationTable
    checks_moves: bool  # safe intervals offer only moves that are free
    tolls: Tolls
    bound: LowerBound
    goal: int
    cheapest_tick: int  # no move or wait costs less
    earliest_finish: int
    last_tick: int  # the end of a window: a route that lasts until then is finished too
    heeds_traps: bool
    most_hits: int  # a route with more is of no use,
    most_cost: int  # nor is one with just so many that costs more

    def is_goal(self, cell: int, tick: int) -> bool:
        return (cell == self.goal and tick >= self.earliest_finish) or tick == self.last_tick

    def on_expand(self, nodes: Nodes, current: int) -> None:
        """There is nothing to prepare."""

    def price(self, origin: int, cell: int, tick: int, cost: float) -> tuple[float, float]:
        hits = 1.0 if self.heeds_traps and self.graph.is_armed(cell, tick) else 0.0
        return hits, cost + self.tolls.surcharge(origin, cell, tick)

    def admits(self, origin: int, cell: int, tick: int, first: float, g: float) -> bool:
        if (
            self.checks_moves
            and origin != NO_STATE
            and self.table.agent_in_way(self.graph, origin, cell, tick - 1) != NOBODY
        ):
            return False
        if self.most_hits == ENDLESS:
            return True
        hits, cost, _ = self.at_least(cell, tick, first, g)
        return (hits, cost) <= (self.most_hits, self.most_cost)

    def at_least(self, cell: int, tick: int, first: float, g: float) -> tuple[int, int, int]:
        """The hits and the cost of a whole route by this way, and the cost of what is left to walk.

        An agent that is early has to pass the time until its goal is free. Without that it would try every way to.
        """
        hits_left, distance = self.bound.rest_from(cell)
        cost_left = max(distance, (self.earliest_finish - tick) * self.cheapest_tick)
        return wide(first) + (hits_left if self.heeds_traps else 0), wide(g) + cost_left, distance

    def key_for(self, cell: int, tick: int, first: float, g: float, node: int) -> Key:
        """By hits, cost and the moves left. Of equals the newest node comes first, so that the search goes deep."""
        hits, cost, distance = self.at_least(cell, tick, first, g)
        moves_left = wide(min(distance / self.cheapest_tick, MOST_MOVES_LEFT))
        return min(hits, MOST_HITS) << 47 | cost >> 16, (cost & 0xFFFF) << 47 | moves_left << 30 | NEWEST - node

    def estimate(self, state: int) -> float:
        return float(self.bound.rest_from(state)[1])


class SpaceTimeAStar:
    """Finds one agent's route at a time round those that are reserved, within the limits of its context.

    With `may_miss` it searches safe intervals where it can, which is far quicker and can miss the best route.
    """

    def __init__(self, context: PlanningContext, knows_walls: bool = True, may_miss: bool = False) -> None:
        instance, graph = context.instance, context.tick_graph
        views, traps = range(len(instance.views)), instance.world.traps
        self.context, self.graph, self.knows_walls = context, graph, knows_walls
        self.reservations = Reservations(context)
        self.tables = context.distance_tables(graph, counts_hits=True)
        self.expanded = 0
        self.cycle = common_cycle([*traps.periods, context.toll_cycle])
        self.by_intervals = may_miss and self.cycle == 1
        self._spaces = [context.space_for_lifo(graph, view) for view in views]
        self._intervals = [SafeIntervals(MOST_ARRIVALS, graph, self.reservations.table, view) for view in views]
        self._rules: dict[int, AroundReservations] = {}
        self.task = planner_task(self._spaces[0], graph, (AroundReservations, self.by_intervals))

    def best_route(self, agent: int, most: Price = ANY_PRICE, most_work: int = ENDLESS) -> Found | None:
        """From its start to its goal. None if there is no route at that price, or none was found with that work."""
        finish = self.reservations.earliest_finish(agent)
        if finish == NEVER:
            return None
        rules = AroundReservations._make((*self.rules_of(agent)[:7], finish, NEVER, True, *most))
        start = self.context.instance.starts.item(agent)
        horizon = 0 if self.by_intervals else self.reservations.horizon + 1
        cycle, short_cycle = self.cycle, max(1, MOST_TIMED_STATES // self.graph.cell_count)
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
        finish = min(self.reservations.earliest_finish(agent), last_tick)
        rules = self.rules_of(agent)._replace(earliest_finish=finish, last_tick=last_tick, heeds_traps=heeds_traps)
        self.tables.cover(agent, start, window * self.graph.move_costs.item(self.context.instance.view_of[agent], 2))
        self._begin(agent, rules, start, first_tick, last_tick, self.cycle)
        return self._found(self._search(ENDLESS))

    def least_price(self, agent: int) -> Price:
        return Price(*self.rules_of(agent).bound.rest_from(self.context.instance.starts.item(agent)))

    def priced(self, agent: int, route: Route) -> Found:
        """A route that no search of this kind has made, with its price."""
        route = np.array(self.context.instance.until_arrival(agent, route))
        view = self.context.instance.view_of.item(agent)
        return Found(
            route, Price(*_price_of.call_as(self.task.kind, self.graph, self.context.tolls[view], view, route))
        )

    def rules_of(self, agent: int) -> AroundReservations:
        """For a search with no limits. Its distances are worked out when they are first asked for."""
        if agent not in self._rules:
            instance, distances = self.context.instance, self.tables.distances
            view, goal = instance.view_of.item(agent), instance.goals.item(agent)
            if self.knows_walls or len(distances.lasting):
                self.tables.cover(agent, instance.starts.item(agent))
            straight, diagonal, _ = self.graph.move_costs[view].tolist()
            bound = LowerBound(
                distances, agent, self.knows_walls, straight_line(instance.world, goal, straight, diagonal)
            )
            tables = self.graph, self.reservations.table, not self.by_intervals, self.context.tolls[view], bound
            limits = 0, NEVER, True, *ANY_PRICE
            self._rules[agent] = AroundReservations(*tables, goal, self.graph.cheapest_tick_in(view), *limits)
        return self._rules[agent]

    def redirect(self, agent: int, has_table: bool) -> None:
        """The instance has another goal for the agent. Unless it `has_table` for that, it goes by the straight line."""
        self._rules.pop(agent, None)
        self.reservations.redirect(agent)
        if not has_table:
            bound = (rules := self.rules_of(agent)).bound
            bound = bound._replace(distances=bound.distances._replace(lasting=NO_TRAPS), knows_walls=False)
            self._rules[agent] = rules._replace(bound=bound)

    def record(self) -> None:
        """Keep the events of the latest search from now on."""
        start_recording(self.task, self.context)

    def bytes_held(self) -> int:
        return self.reservations.bytes_held() + self.task.bytes_held()

    def _begin(self, agent: int, rules: AroundReservations, start: int, tick: int, horizon: int, cycle: int) -> None:
        view = self.context.instance.view_of.item(agent)
        if self.by_intervals:
            self.task.timing = self._intervals[view]
        self.task.begin(self._spaces[view], rules, start, tick, horizon, cycle)

    def _search(self, most_work: int) -> int:
        done = 0
        while True:
            stop = self.task.advance(min(SLICE, most_work - done))
            work = self.task.work_done() - done - (stop == FOUND)  # taking the goal is no work
            done += work
            self.expanded += work
            self.context.checkpoint(0 if stop == FOUND else self.bytes_held(), work)
            if stop == NEEDS_ROOM:
                self.task.make_room()
            elif stop != PAUSED or done >= most_work:
                return stop

    def _found(self, stop: int) -> Found | None:
        if stop != FOUND:
            return None
        route, first, g = self.task.route()
        return Found(route, Price(int(first), int(g)))


@kernel
def _price_of(graph: AgentGraph, tolls: Tolls, view: int, route: Route) -> tuple[int, int]:
    hits = cost = 0
    for tick in range(1, len(route)):
        origin, cell = route[tick - 1], route[tick]
        hits += graph.is_armed(cell, tick)
        cost += graph.wait_cost if cell == origin else graph.edge_cost(view, origin, cell)
        cost += wide(tolls.surcharge(origin, cell, tick))
    return hits, cost


def planner_task(space: ForwardSpace, graph: AgentGraph, kind: tuple[type, bool], capacity: int = 4096) -> TimedTask:
    """For many short searches. `kind` is the class of their rules, and whether their timing does the waiting.

    Costs are whole numbers, so they are compared exactly.
    """
    pool, heap = no_timed_nodes(1, capacity), empty_heap(capacity)
    search = timed_search(NO_STATE, space.most_edges, pool, heap, NOT_RECORDING, 0 if kind[1] else graph.wait_cost)
    task = TimedTask(search._replace(tolerance=1.0, newest_first=True), space)
    task.kind = kind, signature_of((space,))
    return task


def start_recording(task: TimedTask, context: PlanningContext) -> None:
    task.search = task.search._replace(recorder=new_recorder())
    task.trace_memory = context.budget.trace_memory
