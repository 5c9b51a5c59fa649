"""Finds one agent's route at a time round those that are reserved, within the job's limits."""

from math import lcm
from typing import NamedTuple

import numpy as np

from wayscope.agents import spacetime
from wayscope.agents.guides import NO_HITS, Guide, Guides, cheapest_moves
from wayscope.agents.job import Job, Route
from wayscope.agents.reservations import NEVER, Reservations
from wayscope.agents.spacetime import EXPANDED, FULL, NO_ROUTE, PAUSED, REACHED, Errand
from wayscope.search.open_lists.lazy_heap import empty_heap

ENDLESS = 2**62
EXPANSIONS_AT_ONCE = 20_000
MOST_TIMED_STATES = 500_000  # past this, a search no longer tells apart all the ticks of the traps' common period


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


class Router:
    def __init__(self, job: Job, true_distances: bool = True) -> None:
        self.job, self.reservations, self.guides = job, Reservations(job), Guides(job, true_distances)
        self.expanded = 0
        self._tree, self._heap = spacetime.empty_tree(4096), empty_heap()
        views = range(len(job.crew.views))
        self._cheapest_ticks = [min(cheapest_moves(job, view)[0], job.graph.wait_cost) for view in views]
        self._cycle = 1
        for period in np.unique(job.crew.world.traps.timings[:, 0]).tolist():
            self._cycle = min(lcm(self._cycle, period), NEVER)

    def best_route(self, agent: int, most: Price = ANY_PRICE, most_work: int = ENDLESS) -> Found | None:
        """From its start to its goal. None if there is no route at that price, or none was found with that work."""
        errand = self._errand(agent, int(self.job.crew.starts[agent]), 0, most)
        if errand.earliest_finish == NEVER:
            return None
        short_cycle = max(1, MOST_TIMED_STATES // self.job.crew.world.kinds.size)
        if errand.cycle > short_cycle and most_work > MOST_TIMED_STATES:
            if (end := self._search(self.guides[agent], errand, MOST_TIMED_STATES)) != PAUSED:
                return self._found(end, 0)
            errand = errand._replace(cycle=short_cycle)
        return self._found(self._search(self.guides[agent], errand, most_work), 0)

    def best_in_window(self, agent: int, start: int, first_tick: int, window: int, heeds_traps: bool) -> Found | None:
        """The best beginning of a route, if after `window` ticks nobody were in the way."""
        errand, last_tick = self._errand(agent, start, first_tick, ANY_PRICE), first_tick + window
        finish = min(errand.earliest_finish, last_tick)
        errand = errand._replace(
            earliest_finish=finish, last_tick=last_tick, horizon=last_tick, heeds_traps=heeds_traps
        )
        guide = self.guides[agent] if heeds_traps else self.guides[agent]._replace(hits=NO_HITS)
        return self._found(self._search(guide, errand, ENDLESS), first_tick)

    def least_price(self, agent: int) -> Price:
        guide, start = self.guides[agent], int(self.job.crew.starts[agent])
        return Price(int(guide.hits_left(start)), int(guide.cost_left(start)))

    def bytes_held(self) -> int:
        return self.reservations.bytes_held() + self.guides.bytes_held + self._search_bytes()

    def _errand(self, agent: int, start: int, first_tick: int, most: Price) -> Errand:
        view = int(self.job.crew.view_of[agent])
        return Errand(
            own_view=view,
            start=start,
            first_tick=first_tick,
            goal=int(self.job.crew.goals[agent]),
            earliest_finish=self.reservations.earliest_finish(agent, first_tick),
            last_tick=NEVER,
            cheapest_tick=self._cheapest_ticks[view],
            heeds_traps=True,
            horizon=self.reservations.horizon + 1,
            cycle=self._cycle,
            most_hits=most.hits,
            most_cost=most.cost,
        )

    def _search(self, guide: Guide, errand: Errand, most_work: int) -> int:
        spacetime.forget(self._tree)
        self._heap.size[0] = done = 0
        while True:
            allowance = min(EXPANSIONS_AT_ONCE, most_work - done)
            end = spacetime.expand(
                self.job.graph, self.reservations.table, guide, errand, self._tree, self._heap, allowance
            )
            work = int(self._tree.counts[EXPANDED]) - done
            done, self.expanded = done + work, self.expanded + work
            self.job.checkpoint(self.bytes_held() + (2 * self._search_bytes() if end == FULL else 0), work)
            if end == FULL:
                self._grow()
            elif end != PAUSED or done >= most_work:
                return end

    def _search_bytes(self) -> int:
        return self._tree.nodes.nbytes + self._tree.buckets.nbytes + self._heap.bytes_held()

    def _grow(self) -> None:
        if 2 * self._heap.size[0] > len(self._heap.majors):
            self._heap = self._heap.grown()
        if 2 * self._tree.counts[REACHED] > len(self._tree.nodes):
            self._tree = spacetime.grown(self._tree)

    def _found(self, end: int, first_tick: int) -> Found | None:
        if end in (NO_ROUTE, PAUSED):
            return None
        last = self._tree.nodes[end]
        route = np.empty(int(last["tick"]) - first_tick + 1, np.int64)
        spacetime.trace_back(self._tree, end, route)
        return Found(route, Price(int(last["hits"]), int(last["cost"])))
