"""LaCAM: a depth-first search of configurations, in which PIBT makes each successor only when it is needed.

Each time that the search is back at a node, it dictates other moves to the first few agents, and PIBT moves the rest.
In the end it has dictated every combination to all of them, which is why no plan is missed.
"""

import math
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import Planner, PlanningContext, Solution
from wayscope.agents.graph import NOBODY
from wayscope.agents.groups import plan_apart
from wayscope.agents.planners.guides import NO_GUIDES, Guides
from wayscope.agents.planners.lehmer import MULTIPLIER, PRIME, roll
from wayscope.agents.planners.pibt import (
    PibtState,
    begin_step,
    choose_moves,
    claim,
    end_step,
    first_order,
    has_left,
    list_options,
    most_events,
    note,
    pibt_state_of,
    reorder,
)
from wayscope.agents.planners.pibt_narration import CLASHES, DICTATED, LACAM_PSEUDOCODE, ChoiceStage
from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.base.errors import some_names
from wayscope.world.grid import Ints

# LaCAM's nodes: each configuration (everyone's cell at one tick) that it has met, and the stack of the open ones.

ROOT, NO_NODE = 0, -1
STRAYED = -2  # in place of a node: an agent stands where its distance is not yet known
FIRST_CAPACITY = 64


class Nodes(NamedTuple):
    """The stack is a linked list, so that a node that is met again can move to the top."""

    size: Ints  # one element, as is `top`
    top: Ints
    cells: Ints  # [node, agent]
    orders: Ints  # [node, place]: the agents by priority
    parent: Ints
    depth: Ints  # how many agents' moves are dictated in the node's next try
    combination: Ints  # which of their combinations of moves comes next
    above: Ints
    below: Ints
    buckets: Ints  # by hash, the first node of a list that goes on in `same_bucket`
    same_bucket: Ints


def root_nodes(starts: Ints, order: Ints) -> Nodes:
    def column(value: int) -> Ints:
        return np.array([value], np.int64)

    cells, orders = starts[None].astype(np.int32), order[None].astype(np.int32)
    links = (column(NO_NODE) for _ in range(4))
    return grown(Nodes(column(1), column(ROOT), cells, orders, column(NO_NODE), column(0), column(0), *links))


def grown(nodes: Nodes) -> Nodes:
    size, top, *columns = nodes
    capacity = max(2 * len(nodes.parent), FIRST_CAPACITY)
    larger = Nodes(size, top, *(np.resize(column, (capacity, *column.shape[1:])) for column in columns))
    larger.buckets.fill(NO_NODE)
    _fill_buckets(larger)
    return larger


def bytes_of(nodes: Nodes) -> int:
    return sum(column.nbytes for column in nodes)


def cells_on_way_to(nodes: Nodes, node: int) -> Ints:
    """[agent, tick], from the root."""
    way = [node]
    while way[-1] != ROOT:
        way.append(int(nodes.parent[way[-1]]))
    return np.ascontiguousarray(nodes.cells[way[::-1]].T, np.int64)


@helper
def find_node(nodes: Nodes, cells: Ints) -> int:
    node = nodes.buckets[_bucket_of(nodes, cells)]
    while node != NO_NODE:
        agent = 0
        while agent < len(cells) and nodes.cells[u(node), agent] == cells[agent]:
            agent += 1
        if agent == len(cells):
            break
        node = nodes.same_bucket[u(node)]
    return wide(node)


@helper
def add_node(nodes: Nodes, cells: Ints, parent: int) -> int:
    node = wide(nodes.size[0])
    nodes.size[0] += 1
    for agent in range(len(cells)):
        nodes.cells[u(node), agent] = cells[agent]
    nodes.parent[node], nodes.depth[node], nodes.combination[node] = parent, 0, 0
    nodes.above[node] = nodes.below[node] = NO_NODE
    _put_in_bucket(nodes, node)
    return node


@helper
def move_to_top(nodes: Nodes, node: int) -> None:
    top, above, below = nodes.top[0], nodes.above[node], nodes.below[node]
    if node == top:
        return
    if above != NO_NODE:
        nodes.below[above] = below
    if below != NO_NODE:
        nodes.above[below] = above
    nodes.top[0], nodes.above[top], nodes.above[node], nodes.below[node] = node, node, NO_NODE, top


@helper
def drop_top(nodes: Nodes) -> None:
    node = nodes.top[0]
    nodes.top[0], nodes.below[node] = nodes.below[node], NO_NODE
    if nodes.top[0] != NO_NODE:
        nodes.above[nodes.top[0]] = NO_NODE


@kernel(steps=lambda nodes: nodes.cells.size)
def _fill_buckets(nodes: Nodes) -> None:
    for node in range(nodes.size[0]):
        _put_in_bucket(nodes, node)


@helper
def _put_in_bucket(nodes: Nodes, node: int) -> None:
    bucket = _bucket_of(nodes, nodes.cells[node])
    nodes.same_bucket[node], nodes.buckets[bucket] = nodes.buckets[bucket], node


@helper
def _bucket_of(nodes: Nodes, cells: Ints) -> int:
    code = 0
    for cell in cells:
        code = (code + wide(cell)) * MULTIPLIER % PRIME
    return code % len(nodes.buckets)


MOVES_PER_SLICE = 20_000
REPEATS_PER_RESTART = 1000  # on average. Going back to the root gets the search out of a hopeless corner


def plan(context: PlanningContext) -> Solution:
    return plan_apart(context, search)


def search(
    context: PlanningContext, for_auto: bool = False, guides: Guides = NO_GUIDES, most_work: float = math.inf
) -> Solution:
    """Every route is as long as the whole plan: an agent that has arrived, or left, is listed on its goal.

    `for_auto`, the agents keep off the traps that are always armed, and nothing is recorded.
    """
    instance, tables = context.instance, context.distance_tables(context.graph, counts_hits=for_auto)
    pibt = pibt_state_of(context, tables, guides)
    nodes = root_nodes(instance.starts, first_order(context, pibt.distances))
    stage = ChoiceStage(context, LACAM_PSEUDOCODE, is_wanted=not for_auto)
    tries_left = most_work / len(instance)
    last = ROOT if (pibt.here == pibt.goals).all() else NO_NODE
    while last < ROOT:
        if nodes.top[0] == NO_NODE:
            names = some_names([agent.name for agent in instance.world.agents])
            reason = f"{names} cannot get past each other: all {nodes.size[0]:,} ways to place them were tried"
            return Solution(status="no_path", reason=reason)
        if tries_left < 1:
            return Solution(status="gave_up", reason="LaCAM used up its share of the work")
        if nodes.size[0] == len(nodes.parent):
            context.checkpoint(3 * bytes_of(nodes))
            nodes = grown(nodes)
        if last == STRAYED:
            tables.cover_all(pibt.here)
        pibt = pibt._replace(recorder=stage.recorder_with_room(most_events(pibt)))
        stage.set_nodes(nodes.cells, nodes.orders, nodes.parent)
        last, tried = _search(pibt, nodes, int(min(max(MOVES_PER_SLICE // len(instance), 1), tries_left)))
        tries_left -= tried
        context.checkpoint(bytes_of(nodes), work=tried * len(instance))
    return Solution(list(cells_on_way_to(nodes, last)))


@kernel(sliced=True)
def _search(pibt: PibtState, nodes: Nodes, tries: int) -> tuple[int, int]:
    """Returns the node with everyone on their goals, or NO_NODE if it has not been met yet, and the tries made."""
    tried = 0
    while tried < tries and nodes.top[0] != NO_NODE and nodes.size[0] < len(nodes.parent):
        node = nodes.top[0]
        if not pibt.recorder.has_room(most_events(pibt)):
            break
        if not _stand_at(pibt, nodes, node):
            return STRAYED, tried
        tried += 1
        if nodes.depth[node] > len(pibt.here):
            drop_top(nodes)
            continue
        begin_step(pibt, node)
        has_successor = _dictate_moves(pibt, nodes, node) and choose_moves(pibt, nodes.orders[node])
        end_step(pibt)
        if has_successor:
            successor = find_node(nodes, pibt.there)
            if successor == NO_NODE:
                successor = add_node(nodes, pibt.there, node)
                if reorder(pibt, nodes.orders[node], nodes.orders[successor]) == 0:
                    return successor, tried
            elif roll(pibt.dice, REPEATS_PER_RESTART) == 0:
                successor = ROOT
            move_to_top(nodes, successor)
    return NO_NODE, tried


@helper
def _stand_at(pibt: PibtState, nodes: Nodes, node: int) -> bool:
    """Put everyone on the node's cells, and say whether all their distances are known."""
    are_known = True
    for agent in range(len(pibt.here)):
        pibt.here[agent] = nodes.cells[u(node), agent]
        are_known &= pibt.distances.knows(agent, wide(pibt.here[agent]))
    return are_known


@helper
def _dictate_moves(pibt: PibtState, nodes: Nodes, node: int) -> bool:
    """Claim the node's next combination of moves, and say whether they fit together.

    The paper keeps a tree of constraints, and takes it breadth-first. Here a combination is a number with a digit for
    each agent, so counting walks the same tree without storing it.
    """
    order, depth, combination = nodes.orders[node], nodes.depth[node], nodes.combination[node]
    combinations = 1
    for place in range(depth):
        combinations *= _count_options(pibt, wide(order[place]))
    span, place, fits = combinations, 0, True
    while fits and place < depth:
        agent = wide(order[place])
        place += 1
        if not has_left(pibt, agent):
            count = list_options(pibt, agent)
            span //= count
            option = (combination // span + node) % count  # each node begins with another move
            fits = claim(pibt, agent, pibt.options[0][option])
            note(pibt, DICTATED if fits else CLASHES, agent, pibt.options[0][option], NOBODY)
    following = (combination // span + 1) * span  # after a conflict, past all that begin with the same moves
    nodes.depth[node], nodes.combination[node] = depth + following // combinations, following % combinations
    return fits


@helper
def _count_options(pibt: PibtState, agent: int) -> int:
    return 1 if has_left(pibt, agent) else 1 + pibt.graph.edge_count(pibt.view_of[u(agent)], wide(pibt.here[u(agent)]))


LACAM = Planner(
    name="lacam",
    title="LaCAM",
    summary="PIBT inside a search, which goes back and tries other moves where the agents get stuck",
    scheme="cooperative",
    guarantee="finds a plan whenever one exists, given time and memory; it may not be the shortest",
    source="Okumura 2023",
    plan=plan,
    is_recorded=True,
)
