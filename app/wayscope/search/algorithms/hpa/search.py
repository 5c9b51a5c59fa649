"""A hierarchical search from end to end: get the graph, search it, and refine the route leg by leg."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, cast

import numpy as np

from wayscope.base.compiled import kernel
from wayscope.base.compiled.clock import work_clock
from wayscope.base.parameters import Number
from wayscope.search.algorithms.hpa.abstract_graph import AbstractGraph, abstract_graph_of
from wayscope.search.algorithms.hpa.legs import BOX, GOAL, OTHER_BOX, START, WRITTEN, Journey, legs_along, search_legs
from wayscope.search.algorithms.hpa.narration import ABSTRACT_KINDS, HpaView
from wayscope.search.algorithms.theta.search import PENALISED, AlongLines, straight_line_heuristic, theta_task
from wayscope.search.best_first import ARRIVED, EXPANDED, EXPANSIONS, NO_PARENT, OPEN_NOW, OPENED, PUSHES, Search
from wayscope.search.best_first_task import BestFirstTask, f_spread, search_for, totals_of, with_room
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
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.space.grid import GridSpace, grid_space_of
from wayscope.search.space.wrappers import boxed
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import DISCARDED, Recorder, with_room_for
from wayscope.search.trace.trace import PLAIN, trace_of
from wayscope.search.trace.view import TraceView
from wayscope.world.grid import Ints
from wayscope.world.line_of_sight import walk_along

CLUSTER = Number("cluster", "The side of a cluster, in cells", 10, 2, 4096, slider_most=32, whole=True)


class Refinement(Task, Protocol):
    search: Search  # with the counts and the recording of all its legs

    def refined(self) -> tuple[Ints, Ints | None]: ...  # the route, and its waypoints if it is any-angle


class LegsTask:
    """The abstract search, or the refinement of its plan with A*."""

    def __init__(
        self, problem: SearchProblem, graph: AbstractGraph, legs: Ints, recorder: Recorder, abstract: bool = False
    ) -> None:
        world, ranking = problem.world, problem.ranking()
        self.problem = problem
        self.graph = graph
        self.grid = cast(GridSpace, problem.in_tie_order(grid_space_of(world)))
        spread = f_spread(world, ranking) * (graph.clusters.size if abstract else 1)
        search = search_for(
            problem, graph.most_edges, ranking, recorder=recorder, spread=spread, searches=len(legs) + 1
        )
        self.search = search._replace(records_rejections=False)
        self.journey = Journey(legs, abstract, spread, np.zeros(WRITTEN + 1, np.int64), np.empty(SLICE, np.int32))

    def advance(self, max_expansions: int) -> int:
        if len(self.journey.route) < self.work_done() + max_expansions:
            route = np.resize(self.journey.route, 2 * self.work_done() + max_expansions)
            self.journey = self.journey._replace(route=route)
        kind = type(self.search.heuristic), type(self.search.frontier)  # working out the types takes as long as a leg
        return search_legs.call_as(kind, self.journey, self.search, self.graph, self.grid, max_expansions)

    def make_room(self) -> None:
        self.search = with_room(self.search, self.graph.most_edges, self.problem)

    def bytes_held(self) -> int:
        return self.search.nodes.nbytes + self.journey.route.nbytes + self.search.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])

    def refined(self) -> tuple[Ints, None]:
        journey = self.journey
        return np.concatenate((journey.legs[0, :1], journey.route[: journey.progress[WRITTEN]])), None


Refiner = Callable[[SearchProblem, AbstractGraph, Ints, Recorder], Refinement]


def search_hierarchy(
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
    abstract = LegsTask(problem, graph, whole, problem.new_recorder(), abstract=True)
    ending = drive(abstract, budget.after(building))
    expanded, generated, most_open = totals_of(abstract.search)
    recorder = abstract.search.recorder
    plan, legs, abstract_events = abstract.refined()[0], whole, int(recorder.size[0])

    if ending.stop == FOUND:
        legs = legs_along(clusters, plan)
        refinement = refiner(problem, graph, legs, recorder)
        last = drive(refinement, _counting_from(expanded, budget).after(building + ending.seconds))
        more = totals_of(refinement.search)
        ending, recorder = last.after(ending), refinement.search.recorder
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
    return replace(outcome, trace=trace_of(recorder, narration, problem.ranking(), (world.height, world.width), view))


def _counting_from(done: int, budget: Budget) -> Budget:
    report = budget.on_progress
    return replace(budget, on_progress=lambda more: report(done + more)) if report else budget


DROPPED = PENALISED + 1  # one more kind of event: a cell was still open when its leg ended


class StraightLegsTask(BestFirstTask):
    """Refines a plan with Theta*. Each leg sets off at the tick on which the last one arrived.

    Only waypoints keep to a leg's box: on shifted grids a line may graze the cells beside it.
    """

    problem: SearchProblem
    relaxation: AlongLines

    def __init__(
        self,
        problem: SearchProblem,
        _: AbstractGraph,
        legs: Ints,
        recorder: Recorder,
        trap_penalty: float | None = None,
    ) -> None:
        whole = theta_task(problem, trap_penalty, recorder=recorder)
        BestFirstTask.__init__(self, whole.search, whole.space, problem, whole.relaxation)
        self.legs = legs
        self.waypoints = [legs[:1, START]]
        self._begin_leg()

    def advance(self, max_expansions: int) -> int:
        stop = BestFirstTask.advance(self, max_expansions)
        if stop != FOUND:
            return stop
        self.waypoints.append(self.route()[1:].copy())
        if len(self.waypoints) > len(self.legs):
            return FOUND
        if self.search.recorder.on:
            self._drop_open_cells()
        _empty_out(self.search.frontier, f_spread(self.problem.world, self.problem.ranking()))
        self._begin_leg()
        return PAUSED

    def refined(self) -> tuple[Ints, Ints]:
        waypoints = np.concatenate(self.waypoints)
        return walk_along(self.problem.world, waypoints)[0], waypoints

    def _begin_leg(self) -> None:
        world = self.problem.world
        leg = self.legs[len(self.waypoints) - 1].tolist()
        box = tuple(leg[BOX:OTHER_BOX])
        _, open_stamp = POOL.fresh_nodes(world.kinds.size)
        heuristic = straight_line_heuristic(self.problem).toward(world, world.cell(leg[GOAL]))
        self.search = self.search.again(leg[START], leg[GOAL], open_stamp, heuristic)
        self.search.counts[[OPEN_NOW, PUSHES]] = 0
        self.space = boxed(self.relaxation.grid, box, box)
        self._first_event = int(self.search.recorder.size[0])

    def _drop_open_cells(self) -> None:
        recorder = self.search.recorder
        events = slice(self._first_event, recorder.size[0])
        kinds, cells = recorder.kinds[events], recorder.states[events]
        for cell in np.setdiff1d(cells[kinds == OPENED], cells[(kinds == EXPANDED) | (kinds == ARRIVED)]).tolist():
            recorder = with_room_for(recorder, 1, self.problem.budget.trace_memory)
            recorder.note(DROPPED, cell, NO_PARENT, 0.0, 0.0)
        self.search = self.search._replace(recorder=recorder)


@kernel
def _empty_out(frontier: Frontier, spread: float) -> None:
    frontier.clear(spread)
