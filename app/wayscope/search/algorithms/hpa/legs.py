"""HPA*'s two searches: over the abstract graph, and then along each leg of the plan that this gives.

Both run the best-first loop. The abstract search counts as one leg, whose boxes are the clusters of the start and the
goal. That joins those two cells to the graph without changing it. The legs of a plan are many and short, so one kernel
searches them all.
"""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.algorithms.hpa.abstract_graph import AbstractGraph
from wayscope.search.algorithms.hpa.clusters import Clusters, Edges
from wayscope.search.best_first import (
    ALONG_EDGE,
    IMPROVED,
    NO_PARENT,
    OPEN_NOW,
    WORK_LEFT,
    Search,
    best_first,
)
from wayscope.search.driver import FOUND, NEEDS_ROOM
from wayscope.search.node_pool import Nodes
from wayscope.search.space.grid import GridSpace
from wayscope.search.space.wrappers import Box, Boxed, boxed
from wayscope.world.grid import Floats, Ints

DROPPED = IMPROVED + 1  # one more kind of event: a cell was still open when its leg ended

START, GOAL, BOX, OTHER_BOX, COLUMNS = 0, 1, 2, 6, 10  # the columns of a leg


LEG, PHASE, WRITTEN = range(3)  # the places in `Journey.progress`
BEGINNING, SEARCHING, TIDYING = range(3)  # tidying records the cells that a leg left open


class Journey(NamedTuple):
    legs: Ints
    abstract: bool  # whether the graph's edges may be used
    f_spread: float  # for the open list
    progress: Ints
    route: Ints  # the cells after the first start. It has room for as many as can be expanded


@part
class LegSpace(NamedTuple):
    """Cell by cell inside a leg's boxes, and, for the abstract search, by the abstract graph elsewhere."""

    state_count: int
    most_edges: int
    inside: Boxed
    abstract: bool
    graph: AbstractGraph
    nodes: Nodes  # the search's own

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        if not self.abstract:
            return self.inside.successors(state, states, costs)
        is_inside = self.inside.holds(state)
        count = self.inside.successors(state, states, costs) if is_inside else 0
        cluster = self.graph.clusters.cluster_of(state)
        count = _add_edges(self.graph.crossings, cluster, state, states, costs, count)
        # Two links in a row never beat the single one that the parent has tried already.
        if not is_inside and self.graph.clusters.cluster_of(wide(self.nodes[u(state)]["parent"])) != cluster:
            count = _add_edges(self.graph.links, cluster, state, states, costs, count)
        return count


@helper
def _add_edges(edges: Edges, cluster: int, cell: int, states: Ints, costs: Floats, count: int) -> int:
    begin, end = edges.leaving(cluster, cell)
    for row in range(begin, end):
        states[u(count)] = edges.rows[u(row)]["target"]
        costs[u(count)] = edges.rows[u(row)]["cost"]
        count += 1
    return count


@kernel(sliced=True)
def search_legs(journey: Journey, first: Search, graph: AbstractGraph, grid: GridSpace, max_expansions: int) -> int:
    """Expand up to `max_expansions` cells, and say why it stopped. Call it again to go on."""
    legs, progress = journey.legs, journey.progress
    first.counts[WORK_LEFT] = max_expansions
    while progress[LEG] < len(legs):
        leg = progress[LEG]
        goal = legs[leg, GOAL]
        search = first.again(legs[leg, START], goal, first.open_stamp + 2 * leg, first.heuristic.aimed_at(goal))
        if progress[PHASE] == BEGINNING:
            if not search.has_room(graph.most_edges):
                return NEEDS_ROOM
            search.counts[OPEN_NOW] = 0
            search.open_start()
            progress[PHASE] = SEARCHING

        if progress[PHASE] == SEARCHING:
            inside = boxed(grid, _box(legs, leg, BOX), _box(legs, leg, OTHER_BOX))
            space = LegSpace(grid.state_count, graph.most_edges, inside, journey.abstract, graph, search.nodes)
            stop = best_first(search, space, ALONG_EDGE)
            if stop != FOUND:
                return stop
            _append_route(journey, search.nodes, goal)
            if leg == len(legs) - 1 and not journey.abstract:
                return FOUND
            progress[PHASE] = TIDYING

        if not _drop_open_cells(search):
            return NEEDS_ROOM
        search.frontier.clear(journey.f_spread)
        progress[LEG] += 1
        progress[PHASE] = BEGINNING
    return FOUND


@helper
def _drop_open_cells(search: Search) -> bool:
    """Record the cells that a leg left open, and say whether there was room for all of them."""
    while search.recorder.on and not search.frontier.is_empty():
        if not search.recorder.has_room(1):
            return False
        cell = search.frontier.pop()
        node = search.nodes[u(cell)]
        if node["stamp"] == search.open_stamp:
            node["stamp"] += 1
            search.recorder.note(DROPPED, cell, node["parent"], node["g"], 0.0)
    return True


@helper
def _box(legs: Ints, leg: int, column: int) -> Box:
    return legs[leg, column], legs[leg, column + 1], legs[leg, column + 2], legs[leg, column + 3]


@helper
def _append_route(journey: Journey, nodes: Nodes, goal: int) -> None:
    cell = goal
    while nodes[cell]["parent"] != NO_PARENT:
        journey.progress[WRITTEN] += 1
        cell = nodes[cell]["parent"]
    place = journey.progress[WRITTEN]
    cell = goal
    while nodes[cell]["parent"] != NO_PARENT:
        place -= 1
        journey.route[place] = cell
        cell = nodes[cell]["parent"]


# Cuts a plan into legs, at every second cluster that it enters.
#
# A leg may use any cell of the box round the clusters that it visits. So it need not pass the entrance in its middle,
# which takes out most of the detours that entrances cause.

CROSSINGS_A_LEG = 2


def legs_along(clusters: Clusters, plan: Ints) -> Ints:
    legs = np.empty((len(plan), COLUMNS), np.int64)
    return legs[: _cut.call_as(None, clusters, plan.astype(np.int64), legs)]


@kernel
def _cut(clusters: Clusters, plan: Ints, legs: Ints) -> int:
    count, crossings, start = 0, 0, plan[0]
    box = last = clusters.box_of(clusters.cluster_of(start))
    for cell in plan:
        own = clusters.box_of(clusters.cluster_of(cell))
        box = min(box[0], own[0]), min(box[1], own[1]), max(box[2], own[2]), max(box[3], own[3])
        crossings, last = crossings + (own != last), own
        if crossings == CROSSINGS_A_LEG or cell == plan[-1]:
            legs[count, START], legs[count, GOAL] = start, cell
            for side in range(len(box)):
                legs[count, BOX + side] = legs[count, OTHER_BOX + side] = box[side]
            count, crossings, start, box = count + 1, 0, cell, own
    return count
