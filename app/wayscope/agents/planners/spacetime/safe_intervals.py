"""Safe interval path planning (SIPP; Phillips and Likhachev 2011).

A safe interval is a run of ticks in which nobody has reserved a cell. Whoever gets into one early can wait for any
later tick of it, so the search needs one state for each interval, and not one for each tick. That holds only where no
price changes with time. Each state keeps its cheapest way, so where costs differ it can miss a route that needs an
earlier one.
"""

from typing import NamedTuple

from wayscope.agents.graph import NOBODY, AgentGraph
from wayscope.agents.reservation_table import IS_PARKED, NEVER, ReservationTable
from wayscope.base.compiled import part, u
from wayscope.search.timed_best_first import NO_PHASE, Arrival
from wayscope.search.timed_nodes import TimedNodes

MOST_ARRIVALS = 16


@part
class SafeIntervals(NamedTuple):
    """The timing for the timed loop. A state's phase is the number of visits to its cell before its interval."""

    most_arrivals: int
    graph: AgentGraph
    table: ReservationTable
    own_view: int

    def arrival(self, pool: TimedNodes, origin: int, tick: int, phase: int, cell: int, after: int) -> Arrival:
        """The earliest arrival in the next safe interval of `cell`, after waiting on `origin` as long as that needs."""
        table = self.table
        latest = table.visit_tick(origin, phase) if phase < table.visit_count(origin) else NEVER
        pursuer = table.visit_agent(origin, phase) if latest != NEVER else NOBODY
        if self.graph.is_armed(origin, tick + 1):
            latest = tick + 1  # each wait would be another hit

        count = table.visit_count(cell)
        first = table.visits_before(cell, tick + 2) if after == NO_PHASE else after + 1
        for interval in range(first, count + (not table.lists[u(cell), IS_PARKED])):
            opens = table.visit_tick(cell, interval - 1) + 1 if interval else 0
            closes = table.visit_tick(cell, interval) - 1 if interval < count else NEVER
            arrival = max(tick + 1, opens)
            if arrival > latest:
                break
            if (
                interval
                and table.visit_agent(cell, interval - 1) == pursuer
                and opens == table.visit_tick(origin, phase)
            ):
                break  # the two would swap cells
            while arrival <= min(closes, latest) and table.crosser(self.graph, origin, cell, arrival - 1) != NOBODY:
                arrival += 1
            if arrival <= min(closes, latest):
                return arrival, interval, float((arrival - tick - 1) * self.graph.wait_cost_on(self.own_view, origin))
        return 0, NO_PHASE, 0.0
