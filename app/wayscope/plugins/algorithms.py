"""A plug-in's algorithm as an entry of the registry. Its route is checked before anything else sees it."""

from functools import partial

import numpy as np

from wayscope.agents.imported_plan import route_faults
from wayscope.base.errors import PluginError
from wayscope.base.parameters import Parameter
from wayscope.plugins.entries import GUARANTEE, absence, arguments_for, naming
from wayscope.plugins.host import host_for
from wayscope.plugins.messages import Declared, Plugin, Reply, Request
from wayscope.plugins.narration import narration_of, trace_from
from wayscope.search.driver import EXHAUSTED, FOUND, GAVE_UP, Termination
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.result import Result
from wayscope.search.trace.recorder import EVENT_BYTES
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map

MOST_EVENTS = 1_000_000  # so that the recording of an endless loop is still quick to send back


class SearchFault(PluginError):
    """A plug-in's search failed. `result` has what it recorded before that."""

    def __init__(self, message: str, result: Result, traceback: str = "") -> None:
        super().__init__(message, traceback)
        self.result = result


def algorithm_entry(plugin: Plugin, declared: Declared, former: tuple[Parameter, ...]) -> Algorithm:
    return Algorithm(
        **naming(plugin, declared),
        group="Plug-ins",
        guarantee=GUARANTEE,
        source=plugin.name,
        narration=narration_of(declared, [], uses_h=True),
        run=partial(_run, plugin, declared),
        is_optimal=lambda _: False,
        parameters=declared.parameters,
        former_parameters=former,
        uses_heuristic=True,
        uses_open_list=False,
        requires=(lambda *_: absence(plugin, declared),),
    )


def wrong_move(world: Map, route: Ints, start: tuple[int, int], goal: tuple[int, int]) -> str:
    """The first illegal move of a route in words, or "" if the route is legal."""
    for _, tick, words in route_faults(world, route, start, goal):
        return f"at move {tick:,} it {words}{_advice_on(route, start, goal)}"
    return ""


def _advice_on(route: Ints, start: tuple[int, int], goal: tuple[int, int]) -> str:
    ends = tuple(route[0].tolist()), tuple(route[-1].tolist())
    if ends == (start, goal):
        return ""
    if ends == (goal, start):
        return ". It runs backward: reverse it"
    if ends == (start[::-1], goal[::-1]):
        return ". Its cells are (y, x): give them as (x, y)"
    return ". A route includes both its start and its goal"


def _run(plugin: Plugin, declared: Declared, problem: SearchProblem) -> SearchOutcome:
    world, estimator = problem.world, problem.heuristic.toward(problem.world, problem.goal)
    most_events = min(problem.budget.trace_memory // EVENT_BYTES, MOST_EVENTS) if problem.record else 0
    arguments = world, problem.start, problem.goal, estimator, most_events
    request = Request(declared.kind, declared.name, arguments, arguments_for(plugin, declared, problem.params))
    with host_for(plugin) as host:
        reply = host.call(request._replace(seed=problem.seed), problem.budget, declared.place)
    trace = trace_from(declared, reply, world, world.number(problem.start), estimator) if problem.record else None
    fault = reply.fault
    route = np.empty(0, np.int64)
    if reply.value is None:
        stop = GAVE_UP if reply.stopped else EXHAUSTED
        reason = f"the plug-in '{declared.name}' returned none"
        if reply.tally.closed_goal:
            reason += ", though it closed the goal. It may lack `return search.route_to(search.goal)`"
        ending = Termination(stop, reply.stopped or reason, reply.seconds, stop_reason=reply.stop_reason)
    else:
        ending = Termination(FOUND, "", reply.seconds)
        route = reply.value @ np.array([1, world.width])
        if wrong := wrong_move(world, reply.value, problem.start, problem.goal):
            fault = f"{declared.place}: the route of '{declared.name}' is illegal: {wrong}"
    if fault:
        raise SearchFault(fault, _so_far(declared, fault, reply, trace, problem.world.geometry), reply.traceback)
    counts = reply.tally.expanded, reply.tally.generated, reply.tally.max_open
    return SearchOutcome(ending, route, *counts, trace, own_counts=dict(reply.tally.own_counts))


def _so_far(declared: Declared, fault: str, reply: Reply, trace: Trace | None, grid: Grid) -> Result:
    nowhere = np.empty((0, 2), np.int64)
    tally = reply.tally
    counts = tally.expanded, tally.generated, tally.max_open
    return Result(
        "gave_up", fault, declared.name, False, nowhere, nowhere, *counts, 1000 * reply.seconds, trace=trace, grid=grid
    )
