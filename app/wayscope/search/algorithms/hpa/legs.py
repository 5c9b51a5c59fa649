"""A* over a list of legs, one after another: cell by cell inside a leg's boxes, and by the abstract graph elsewhere.

The abstract search is one leg, whose boxes are the clusters of the start and the goal. That joins those two cells to
the graph without changing it. The refinement is many short legs, which may not leave their boxes.
"""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.search.algorithms.hpa.abstract_graph import AbstractGraph
from wayscope.search.algorithms.hpa.clusters import Box, Clusters, Edges, in_box
from wayscope.search.best_first import (
    ARRIVED,
    COUNTS,
    EXPANDED,
    EXPANSIONS,
    IMPROVED,
    MOST_OPEN,
    NO_PARENT,
    OPENED,
    PUSHES,
    STARTED,
    enlist,
    forget_discard,
)
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.entry import NOTHING, Frontier
from wayscope.search.ranking import Ranking, next_move
from wayscope.search.space.grid import Lattice
from wayscope.search.trace.recorder import Recorder
from wayscope.world.grid import Ints

DROPPED = IMPROVED + 1  # one more kind of event: a cell was still open when its leg ended

START, GOAL, BOX, OTHER_BOX, COLUMNS = 0, 1, 2, 6, 10  # the columns of a leg
LEG, PHASE, OPEN_NOW, WRITTEN = range(COUNTS, COUNTS + 4)  # more places in `Journey.counts`
BEGINNING, SEARCHING, TIDYING = range(3)  # tidying records the cells that a leg left open


class Journey(NamedTuple):
    legs: Ints
    abstract: bool  # whether the graph's edges may be used
    nodes: Nodes
    first_stamp: int
    f_spread: float  # for the open list
    counts: Ints
    route: Ints  # the cells after the first start. It has room for as many as can be expanded


@kernel(sliced=True)
def search_legs(
    journey: Journey,
    graph: AbstractGraph,
    lattice: Lattice,
    ranking: Ranking,
    heuristic: Estimator,
    frontier: Frontier,
    recorder: Recorder,
    max_expansions: int,
) -> int:
    """Expand up to `max_expansions` cells, and say why it stopped. Call it again to go on."""
    nodes, counts, legs = journey.nodes, journey.counts, journey.legs
    while counts[LEG] < len(legs):
        leg, open_stamp = counts[LEG], journey.first_stamp + 2 * counts[LEG]
        goal, box, other_box = legs[leg, GOAL], _box(legs, leg, BOX), _box(legs, leg, OTHER_BOX)
        aimed = heuristic.aimed_at(lattice.place(goal))
        search = _Search(nodes, open_stamp, counts, lattice, ranking, aimed)
        while counts[PHASE] != TIDYING or (recorder.on and not frontier.is_empty()):
            if max_expansions == 0:
                return PAUSED
            if not (frontier.has_room(graph.most_edges) and recorder.has_room(2 * graph.most_edges + 1)):
                return NEEDS_ROOM
            if counts[PHASE] == BEGINNING:
                counts[PHASE], counts[OPEN_NOW] = SEARCHING, 0
                _relax(search, frontier, recorder, NO_PARENT, legs[leg, START], 0.0)
            if frontier.is_empty():
                return EXHAUSTED

            current = frontier.pop()
            node = nodes[u(current)]
            if node["stamp"] != open_stamp:  # an outdated copy of a cell that was improved
                continue
            node["stamp"] = open_stamp + 1
            g, parent, (x, y) = node["g"], node["parent"], lattice.place(current)
            if counts[PHASE] == TIDYING:
                recorder.note(DROPPED, current, parent, g, 0.0)
                continue
            counts[EXPANSIONS] += 1
            counts[OPEN_NOW] -= 1
            max_expansions -= 1
            if recorder.on:
                kind = ARRIVED if current == goal else EXPANDED
                recorder.note(kind, current, parent, g, search.heuristic.estimate(x, y))
            if current == goal:
                _append_route(journey, goal)
                counts[PHASE] = TIDYING
                if leg == len(legs) - 1 and not journey.abstract:
                    return FOUND
                continue

            in_boxes = in_box(box, x, y) | in_box(other_box, x, y)
            moves = lattice.moves_from(current) if in_boxes else 0
            while moves:
                move = next_move(moves, ranking.first_move)
                moves ^= 1 << move
                neighbour, next_x, next_y = lattice.step(x, y, move)
                if in_box(box, next_x, next_y) | in_box(other_box, next_x, next_y):
                    _relax(search, frontier, recorder, current, neighbour, g + lattice.cost(move, neighbour))
            if journey.abstract:
                cluster = graph.clusters.cluster_at(x, y)
                _relax_edges(search, frontier, recorder, graph.crossings, cluster, current)
                # Two links in a row never beat the single one that the parent has tried already.
                if not in_boxes and _cluster_of(graph, lattice, parent) != cluster:
                    _relax_edges(search, frontier, recorder, graph.links, cluster, current)
        frontier.clear(journey.f_spread)
        counts[LEG], counts[PHASE] = leg + 1, BEGINNING
    return FOUND


class _Search(NamedTuple):
    nodes: Nodes
    open_stamp: int
    counts: Ints
    lattice: Lattice
    ranking: Ranking
    heuristic: Estimator


@helper
def _relax_edges(
    search: _Search, frontier: Frontier, recorder: Recorder, edges: Edges, cluster: int, cell: int
) -> None:
    (begin, end), g = edges.leaving(cluster, cell), search.nodes[u(cell)]["g"]
    for row in range(begin, end):
        edge = edges.rows[u(row)]
        _relax(search, frontier, recorder, cell, wide(edge["target"]), g + edge["cost"])


@helper
def _relax(search: _Search, frontier: Frontier, recorder: Recorder, parent: int, cell: int, g: float) -> None:
    """Open `cell` by way of `parent`, unless it is closed or has a way that is no dearer."""
    node, counts = search.nodes[u(cell)], search.counts
    unseen = node["stamp"] < search.open_stamp
    if parent != NO_PARENT and node["stamp"] <= search.open_stamp:
        frontier.count_lookup()
    if unseen or (node["stamp"] == search.open_stamp and search.ranking.prefers(g, node["g"])):
        node["g"], node["parent"], node["stamp"] = g, parent, search.open_stamp
        x, y = search.lattice.place(cell)
        h = search.heuristic.estimate(x, y)
        enlist(frontier, search.ranking.key(g, h, cell, counts[PUSHES]), unseen, counts)
        counts[OPEN_NOW] += unseen and frontier.discarded() == NOTHING
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[OPEN_NOW])
        recorder.note(STARTED if parent == NO_PARENT else OPENED if unseen else IMPROVED, cell, parent, g, h)
        forget_discard(frontier, search.nodes, counts, recorder)


@helper
def _box(legs: Ints, leg: int, column: int) -> Box:
    return legs[leg, column], legs[leg, column + 1], legs[leg, column + 2], legs[leg, column + 3]


@helper
def _append_route(journey: Journey, goal: int) -> None:
    nodes, counts, cell = journey.nodes, journey.counts, goal
    while nodes[cell]["parent"] != NO_PARENT:
        counts[WRITTEN], cell = counts[WRITTEN] + 1, nodes[cell]["parent"]
    place, cell = counts[WRITTEN], goal
    while nodes[cell]["parent"] != NO_PARENT:
        place -= 1
        journey.route[place], cell = cell, nodes[cell]["parent"]


@helper
def _cluster_of(graph: AbstractGraph, lattice: Lattice, cell: int) -> int:
    x, y = lattice.place(cell)
    return graph.clusters.cluster_at(x, y)


# Cuts a plan into legs, at every second cluster that it enters.
#
# A leg may use any cell of the box round the clusters that it visits. So it need not pass the entrance in its middle,
# which takes out most of the detours that entrances cause.

CROSSINGS_A_LEG = 2


def legs_along(clusters: Clusters, plan: Ints) -> Ints:
    legs = np.empty((len(plan), COLUMNS), np.int64)
    return legs[: _cut(clusters, plan, legs)]


@kernel
def _cut(clusters: Clusters, plan: Ints, legs: Ints) -> int:
    count, crossings, start = 0, 0, plan[0]
    box = last = clusters.box_of(clusters.cluster_at(start % clusters.width, start // clusters.width))
    for cell in plan:
        own = clusters.box_of(clusters.cluster_at(cell % clusters.width, cell // clusters.width))
        box = min(box[0], own[0]), min(box[1], own[1]), max(box[2], own[2]), max(box[3], own[3])
        crossings, last = crossings + (own != last), own
        if crossings == CROSSINGS_A_LEG or cell == plan[-1]:
            legs[count, START], legs[count, GOAL] = start, cell
            for side in range(len(box)):
                legs[count, BOX + side] = legs[count, OTHER_BOX + side] = box[side]
            count, crossings, start, box = count + 1, 0, cell, own
    return count
