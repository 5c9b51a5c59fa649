"""A hierarchical search from end to end: get the graph, search it, and refine the route leg by leg."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from wayscope.base.parameters import Number
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import FOUND, GAVE_UP, Budget, Ending, Task, drive, interruption
from wayscope.search.hierarchy.clusters import Clusters
from wayscope.search.hierarchy.graph import Hierarchy, Unfinished, hierarchy_of, load_builder
from wayscope.search.hierarchy.legs import WRITTEN, Journey, search_legs
from wayscope.search.hierarchy.story import ABSTRACT_KINDS, HierarchyLens
from wayscope.search.lattice import lattice_of
from wayscope.search.lens import Lens
from wayscope.search.query import Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.recorder import NOT_RECORDING, Recorder, new_recorder, with_more_room
from wayscope.search.scratch import SCRATCH
from wayscope.search.script import Script
from wayscope.search.trace import PLAIN, trace_of
from wayscope.world.grid import Ints

CLUSTER = Number("cluster", "The side of a cluster, in cells", 10, 2, 4096, slider_most=32, whole=True)
BY_F = Ranking(1.0, 1.0, LOW_H, IF_CHEAPER)
CLUSTERS_A_LEG = 2

_ready: set[tuple[type, ...]] = set()  # the combinations of parts whose kernel is in memory


class Refinement(Task, Protocol):
    @property
    def recorder(self) -> Recorder: ...
    def totals(self) -> tuple[int, int, int]: ...  # expanded, generated, and the most open at once
    def with_route(self, outcome: Outcome) -> Outcome: ...


class LegsTask:
    def __init__(self, query: Query, graph: Hierarchy, legs: Ints, recorder: Recorder, abstract: bool = False) -> None:
        world = query.world
        self.query, self.graph, self.recorder, self.lattice = query, graph, recorder, lattice_of(world)
        self.counts = np.zeros(WRITTEN + 1, np.int64)
        nodes, stamp = SCRATCH.fresh_nodes(world.kinds.size, searches=len(legs) + 1)
        self.journey = Journey(legs, abstract, nodes, stamp, self.counts, np.empty(0, np.int32))
        self.heuristic = query.heuristic.toward(world, query.goal)
        self.frontier = SCRATCH.empty_frontier(
            query.open_list.maker_for(BY_F), graph.clusters.size * sum(world.cost_range)
        )

    def prepare(self) -> None:
        parts = type(self.heuristic), type(self.frontier)
        if parts not in _ready:
            self.advance(0)
            _ready.add(parts)

    def advance(self, allowance: int) -> int:
        written = self.counts[WRITTEN]
        if len(self.journey.route) < self.work_done() + allowance:
            route = np.empty(2 * self.work_done() + allowance, np.int32)
            route[:written] = self.journey.route[:written]
            self.journey = self.journey._replace(route=route)
        return search_legs(
            self.journey, self.graph, self.lattice, BY_F, self.heuristic, self.frontier, self.recorder, allowance
        )

    def make_room(self) -> None:
        if not self.frontier.has_room(self.graph.most_edges):
            self.frontier = self.frontier.grown()
        if not self.recorder.has_room(self.graph.most_edges + 1):
            self.recorder = with_more_room(self.recorder, self.query.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.journey.nodes.nbytes + self.journey.route.nbytes + self.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.counts[EXPANSIONS])

    def route(self) -> Ints:
        return np.append(self.query.world.number(self.query.start), self.journey.route[: self.counts[WRITTEN]])

    def totals(self) -> tuple[int, int, int]:
        counts = self.counts.tolist()
        return counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN]

    def with_route(self, outcome: Outcome) -> Outcome:
        return replace(outcome, route=self.route())


Refiner = Callable[[Query, Hierarchy, Ints, Recorder], Refinement]


def travel(query: Query, script: Script, refiner: Refiner, leg_lens: Lens = PLAIN) -> Outcome:
    """`script` has the kinds of event that the refinement records, and after them the abstract search's."""
    world, budget, no_route = query.world, query.budget, np.empty(0, np.int64)
    load_builder()
    began = time.perf_counter()
    try:
        graph = hierarchy_of(world, int(query.params[CLUSTER.name]), budget, began)
        if reason := interruption(budget, began):
            raise Unfinished(reason)
    except Unfinished as error:
        return Outcome(Ending(GAVE_UP, str(error), 0.0), no_route, 0, 0, 0, None)
    building = time.perf_counter() - began

    clusters = graph.clusters
    boxes = [side for end in (query.start, query.goal) for side in clusters.box_of(clusters.cluster_at(*end))]
    whole = np.array([[world.number(query.start), world.number(query.goal), *boxes]], np.int64)
    abstract = LegsTask(query, graph, whole, new_recorder() if query.record else NOT_RECORDING, abstract=True)
    ending = drive(abstract, budget, building)
    expanded, generated, most_open = abstract.totals()
    outcome, recorder = Outcome(ending, no_route, expanded, generated, most_open, None), abstract.recorder
    plan, legs, abstract_events = abstract.route(), whole, int(recorder.size[0])

    if ending.stop == FOUND:
        legs = legs_along(clusters, plan)
        refinement = refiner(query, graph, legs, recorder)
        last = drive(refinement, _counting_from(expanded, budget), building + ending.seconds)
        more = refinement.totals()
        ending, recorder = replace(last, seconds=ending.seconds + last.seconds), refinement.recorder
        outcome = Outcome(ending, no_route, expanded + more[0], generated + more[1], max(most_open, more[2]), None)
        outcome = refinement.with_route(outcome) if ending.stop == FOUND else outcome

    if not (query.record and generated):
        return outcome
    recorder.kinds[:abstract_events] += len(script.kinds) - len(ABSTRACT_KINDS)
    lens = HierarchyLens(graph, plan, legs, recorder.kinds[: recorder.size[0]], leg_lens)
    return replace(outcome, trace=trace_of(recorder, script, BY_F, (world.height, world.width), lens))


def _counting_from(done: int, budget: Budget) -> Budget:
    report = budget.on_progress
    return replace(budget, on_progress=lambda more: report(done + more)) if report else budget


def legs_along(clusters: Clusters, plan: Ints) -> Ints:
    """Cut an abstract route at every second cluster that it enters. A leg's box holds all the clusters that it visits.

    So a leg need not use the entrance in its middle, which takes out most of the detours that entrances cause.
    """
    places = np.stack(np.divmod(plan, clusters.width)[::-1], axis=1) // clusters.size
    entries = np.flatnonzero((places[1:-1] != places[:-2]).any(axis=1)) + 1
    starts = np.append(0, entries[CLUSTERS_A_LEG - 1 :: CLUSTERS_A_LEG])
    ends = np.append(starts[1:], len(plan) - 1)
    low = np.minimum(np.minimum.reduceat(places, starts), places[ends]) * clusters.size
    high = (np.maximum(np.maximum.reduceat(places, starts), places[ends]) + 1) * clusters.size
    high = np.minimum(high, (clusters.width, clusters.height))
    return np.column_stack([plan[starts], plan[ends], low, high, low, high])
