"""Turns a recorded search for one agent into a trace that can be stepped, as any other search's can."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wayscope.agents.context import Route
from wayscope.agents.planners.spacetime.low_level import AroundReservations, Found, SpaceTimeAStar
from wayscope.agents.planning_trace import RouteSearch
from wayscope.base.prose import counted
from wayscope.search.ranking import IF_CHEAPER, LIFO, Ranking
from wayscope.search.timed_best_first import TimedTask
from wayscope.search.timed_nodes import TimedNodes
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.timed_narration import ticking_narration
from wayscope.search.trace.timed_view import TimedView
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.search.trace.view import Figures
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

WHY = "it has {fewest_hits}the lowest <b>{f_sum}</b>"
BY_TICKS = ticking_narration("lowest f", "skip m if it is reserved at t + 1", WHY, "lowest f first", waits=True)
BY_INTERVALS = ticking_narration("lowest f", "wait for each safe interval of m", WHY, "lowest f first", waits=False)


class LowLevelView(TimedView):
    def __init__(self, states: TimedNodes, puts_hits_first: bool) -> None:
        super().__init__(states)
        self.puts_hits_first = puts_hits_first

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        hits = int(self.nodes["first"][replay.trace.notes[event]]) if self.puts_hits_first else 0
        return super().values(replay, event) | {
            "also": f" and {counted(hits, 'trap hit')}" if hits else "",
            "fewest_hits": "the fewest trap hits to expect, and then " if self.puts_hits_first else "",
        }

    def figures(self, replay: Replay) -> Figures:
        route = self.current_route(replay)
        return replace(super().figures(replay), tick=int(route["tick"][-1] if len(route) else self.nodes["tick"][0]))

    def order(self, numbers: Ints, g: Floats, h: Floats) -> Ints:
        hits = self.nodes["first"][numbers] * self.puts_hits_first
        return np.lexsort((-numbers, h, g + h, hits))


def watched(low_level: SpaceTimeAStar, found: Found | None, others: Mapping[int, Route]) -> RouteSearch:
    """The latest search of a `low_level` that records."""
    task, world = low_level.task, low_level.context.instance.world
    rules = task.rules
    assert isinstance(rules, AroundReservations)
    narration = BY_INTERVALS if low_level.by_intervals else BY_TICKS
    waiting = rules.earliest_finish, rules.cheapest_tick
    trace = low_level_trace(task, world, narration, low_level.graph.units, waiting, bool(len(world.traps)))
    return RouteSearch(trace, found.route if found else None, others)


def low_level_trace(
    task: TimedTask, world: Map, narration: Narration, units: float, waiting: tuple[int, int], puts_hits_first: bool
) -> Trace:
    """`waiting` is the earliest tick at which the agent may finish, and the least that a tick until then costs."""
    pool, recorder = task.search.pool, task.search.recorder
    size = recorder.size.item(0)
    earliest_finish, cheapest_tick = waiting
    ticks_left = earliest_finish - pool.nodes["tick"][recorder.notes[:size]].astype(float)
    recorder.h[:size] = np.maximum(recorder.h[:size], ticks_left * cheapest_tick) / units
    recorder.g[:size] /= units
    view = LowLevelView(pool, puts_hits_first)
    view.trace = trace_of(recorder, narration, Ranking(1.0, 1.0, LIFO, IF_CHEAPER), world.kinds.shape, view)
    return replace(view.trace, grid=world.geometry)
