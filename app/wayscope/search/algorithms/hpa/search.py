"""A hierarchical search from end to end: get the graph, search it, and refine the route leg by leg."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from wayscope.base.compiled.clock import work_clock
from wayscope.base.parameters import Number
from wayscope.search.algorithms.hpa.abstract_graph import AbstractGraph, abstract_graph_of
from wayscope.search.algorithms.hpa.legs import BOX, GOAL, OTHER_BOX, START, WRITTEN, Journey, legs_along, search_legs
from wayscope.search.algorithms.hpa.narration import ABSTRACT_KINDS, HpaView
from wayscope.search.algorithms.theta.search import PENALISED, AnyAngleTask
from wayscope.search.best_first import ARRIVED, EXPANDED, EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT, OPENED
from wayscope.search.best_first_task import f_spread
from wayscope.search.driver import (
    FOUND,
    PAUSED,
    SLICE,
    Budget,
    Task,
    Unfinished,
    drive,
    interruption,
)
from wayscope.search.node_pool import POOL
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.space.grid import lattice_of
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import DISCARDED, NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import PLAIN, trace_of
from wayscope.search.trace.view import TraceView
from wayscope.world.grid import Ints
from wayscope.world.line_of_sight import walk_along

CLUSTER = Number("cluster", "The side of a cluster, in cells", 10, 2, 4096, slider_most=32, whole=True)


class Refinement(Task, Protocol):
    @property
    def recorder(self) -> Recorder: ...
    def totals(self) -> tuple[int, int, int]: ...  # expanded, generated, and the most open at once
    def refined(self) -> tuple[Ints, Ints | None]: ...  # the route, and its waypoints if it is any-angle


class LegsTask:
    def __init__(
        self, problem: SearchProblem, graph: AbstractGraph, legs: Ints, recorder: Recorder, abstract: bool = False
    ) -> None:
        world = problem.world
        self.problem, self.graph, self.recorder, self.lattice = problem, graph, recorder, lattice_of(world)
        self.counts = np.zeros(WRITTEN + 1, np.int64)
        nodes, stamp = POOL.fresh_nodes(world.kinds.size, searches=len(legs) + 1)
        self.heuristic, self.ranking = problem.heuristic.toward(world, problem.goal), problem.ranking()
        spread = f_spread(world, self.ranking) * (graph.clusters.size if abstract else 1)
        self.journey = Journey(legs, abstract, nodes, stamp, spread, self.counts, np.empty(SLICE, np.int32))
        self.frontier = problem.lists.take(self.ranking, len(nodes), spread, recorder)

    def advance(self, max_expansions: int) -> int:
        written = self.counts[WRITTEN]
        if len(self.journey.route) < self.work_done() + max_expansions:
            route = np.empty(2 * self.work_done() + max_expansions, np.int32)
            route[:written] = self.journey.route[:written]
            self.journey = self.journey._replace(route=route)
        return search_legs(
            self.journey,
            self.graph,
            self.lattice,
            self.ranking,
            self.heuristic,
            self.frontier,
            self.recorder,
            max_expansions,
        )

    def make_room(self) -> None:
        self.frontier = self.problem.lists.with_room_for(self.frontier, self.graph.most_edges)
        self.recorder = with_room_for(self.recorder, 2 * self.graph.most_edges + 1, self.problem.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.journey.nodes.nbytes + self.journey.route.nbytes + self.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.counts[EXPANSIONS])

    def route(self) -> Ints:
        return np.concatenate((self.journey.legs[0, :1], self.journey.route[: self.counts[WRITTEN]]))

    def totals(self) -> tuple[int, int, int]:
        counts = self.counts.tolist()
        return counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN]

    def refined(self) -> tuple[Ints, None]:
        return self.route(), None


Refiner = Callable[[SearchProblem, AbstractGraph, Ints, Recorder], Refinement]


def travel(
    problem: SearchProblem, narration: Narration, refiner: Refiner, leg_view: TraceView = PLAIN
) -> SearchOutcome:
    """`narration` has the kinds of event that the refinement records, and after them the abstract search's."""
    world, budget, no_route = problem.world, problem.budget, np.empty(0, np.int64)
    began = work_clock()
    try:
        graph = abstract_graph_of(world, int(problem.params[CLUSTER.name]), budget, began)
        if reason := interruption(budget, began):
            raise reason
    except Unfinished as error:
        return SearchOutcome(error.termination(), no_route, 0, 0, 0, None)
    building = work_clock() - began

    clusters = graph.clusters
    boxes = [side for end in (problem.start, problem.goal) for side in clusters.box_of(clusters.cluster_at(*end))]
    whole = np.array([[world.number(problem.start), world.number(problem.goal), *boxes]], np.int64)
    abstract = LegsTask(problem, graph, whole, new_recorder() if problem.record else NOT_RECORDING, abstract=True)
    ending = drive(abstract, budget.after(building))
    expanded, generated, most_open = abstract.totals()
    recorder = abstract.recorder
    plan, legs, abstract_events = abstract.route(), whole, int(recorder.size[0])

    if ending.stop == FOUND:
        legs = legs_along(clusters, plan)
        refinement = refiner(problem, graph, legs, recorder)
        last = drive(refinement, _counting_from(expanded, budget).after(building + ending.seconds))
        more = refinement.totals()
        ending, recorder = last.after(ending), refinement.recorder
        expanded, generated, most_open = expanded + more[0], generated + more[1], max(most_open, more[2])
    route, waypoints = refinement.refined() if ending.stop == FOUND else (no_route, None)
    outcome = SearchOutcome(
        ending, route, expanded, generated, most_open, None, waypoints, build_expanded=graph.expanded
    )

    if not (problem.record and generated):
        return outcome
    kinds = recorder.kinds[:abstract_events]
    kinds[kinds != DISCARDED] += len(narration.kinds) - len(ABSTRACT_KINDS)
    view = HpaView(graph, plan, legs, recorder.kinds[: recorder.size[0]], leg_view)
    return replace(outcome, trace=trace_of(recorder, narration, abstract.ranking, (world.height, world.width), view))


def _counting_from(done: int, budget: Budget) -> Budget:
    report = budget.on_progress
    return replace(budget, on_progress=lambda more: report(done + more)) if report else budget


# Refines a plan with Theta*, leg by leg. Each leg sets off at the tick on which the last one arrived.

DROPPED = PENALISED + 1  # one more kind of event: a cell was still open when its leg ended


class StraightLegsTask:
    """With a `trap_penalty` of None it ignores traps."""

    def __init__(
        self,
        problem: SearchProblem,
        _: AbstractGraph,
        legs: Ints,
        recorder: Recorder,
        trap_penalty: float | None = None,
    ) -> None:
        self.problem, self.legs, self.theta = problem, legs, AnyAngleTask(problem, recorder, trap_penalty)
        self.waypoints = [legs[:1, START]]
        self._aim(0)

    @property
    def recorder(self) -> Recorder:
        return self.theta.recorder

    def advance(self, max_expansions: int) -> int:
        stop = self.theta.advance(max_expansions)
        if stop != FOUND:
            return stop
        self.waypoints.append(self.theta.waypoints()[1:])
        if len(self.waypoints) > len(self.legs):
            return FOUND
        if self.recorder.on:
            self._drop_open_cells()
        self._aim(self.theta.arrival_tick())
        return PAUSED

    def make_room(self) -> None:
        self.theta.make_room()

    def bytes_held(self) -> int:
        return self.theta.bytes_held()

    def work_done(self) -> int:
        return self.theta.work_done()

    def totals(self) -> tuple[int, int, int]:
        return self.theta.totals()

    def refined(self) -> tuple[Ints, Ints]:
        waypoints = np.concatenate(self.waypoints)
        return walk_along(self.problem.world, waypoints)[0], waypoints

    def _aim(self, tick: int) -> None:
        leg = self.legs[len(self.waypoints) - 1].tolist()
        self.theta.aim(leg[START], leg[GOAL], tuple(leg[BOX:OTHER_BOX]), tick)
        self._first_event = int(self.recorder.size[0])

    def _drop_open_cells(self) -> None:
        events = slice(self._first_event, self.recorder.size[0])
        kinds, cells = self.recorder.kinds[events], self.recorder.states[events]
        for cell in np.setdiff1d(cells[kinds == OPENED], cells[(kinds == EXPANDED) | (kinds == ARRIVED)]).tolist():
            self.theta.recorder = with_room_for(self.recorder, 1, self.problem.budget.trace_memory)
            self.recorder.note(DROPPED, cell, NO_PARENT, 0.0, 0.0)
