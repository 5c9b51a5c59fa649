"""LaCAM's nodes: each configuration (everyone's cell at one tick) that it has met, and the stack of the open ones."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.planners.lehmer import MULTIPLIER, PRIME
from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.world.grid import Ints

ROOT, NO_NODE = 0, -1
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
