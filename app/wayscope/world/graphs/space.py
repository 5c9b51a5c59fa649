"""A graph as a search space. An arc is one direction of an edge."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.world.grid import Floats, Ints


@part
class Arcs(NamedTuple):
    """The arcs that leave node n are those from `firsts[n]` up to `firsts[n + 1]`."""

    firsts: Ints
    heads: Ints  # the node that each leads to
    weights: Floats
    edge_numbers: Ints  # the edge that each is of
    no_edge: int  # the number after the last edge's

    def list_arcs(self, node: int, states: Ints, costs: Floats) -> int:
        first = self.firsts[u(node)]
        count: int = self.firsts[u(node + 1)] - first
        for arc in range(count):
            states[arc] = self.heads[u(first + arc)]
            costs[arc] = self.weights[u(first + arc)]
        return count

    def site_of(self, origin: int, entered: int) -> int:
        """Where a move is charged for resources: on its edge, or with no arcs, as on a grid, on the cell entered."""
        if not len(self.firsts):
            return entered
        for arc in range(self.firsts[u(origin)], self.firsts[u(origin + 1)]):
            if self.heads[u(arc)] == entered:
                return wide(self.edge_numbers[u(arc)])
        return self.no_edge


NO_ARCS = Arcs(np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0), np.empty(0, np.int32), 0)


@part
class GraphSpace(NamedTuple):
    state_count: int
    most_edges: int
    outgoing: Arcs
    incoming: Arcs

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.outgoing.list_arcs(state, states, costs)

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.incoming.list_arcs(state, states, costs)


def graph_space(count: int, ends: Ints, costs: Floats, one_way: Ints) -> GraphSpace:
    """Each node's arcs keep the order of their edges. Of parallel ones, the cheapest takes the first's place."""
    edges, backward = np.nonzero(np.column_stack([np.ones(len(ends), bool), ~one_way]))
    tails, heads = ends[edges, backward], ends[edges, 1 - backward]
    pairs = tails.astype(np.int64) * count + heads
    order = np.lexsort((costs[edges], pairs))
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    kept = order[starts][np.argsort(np.minimum.reduceat(order, starts))] if len(order) else order

    def arcs(origins: Ints, targets: Ints) -> Arcs:
        chosen = kept[np.argsort(origins[kept], kind="stable")]
        firsts = np.append(0, np.cumsum(np.bincount(origins[chosen], minlength=count))).astype(np.int64)
        return Arcs(
            firsts, targets[chosen].astype(np.int32), costs[edges[chosen]], edges[chosen].astype(np.int32), len(ends)
        )

    outgoing, incoming = arcs(tails, heads), arcs(heads, tails)
    most = max(int(np.diff(one.firsts).max(initial=1)) for one in (outgoing, incoming))
    return GraphSpace(count, most, outgoing, incoming)


def with_edge_costs(space: GraphSpace, rates: Floats | float, tolls: Floats | float) -> GraphSpace:
    """Each edge costs its own cost times its rate, plus its toll."""

    def priced(arcs: Arcs) -> Arcs:
        rate, toll = (np.take(values, arcs.edge_numbers, mode="clip") for values in (rates, tolls))
        return arcs._replace(weights=rate * arcs.weights + toll)

    return space._replace(outgoing=priced(space.outgoing), incoming=priced(space.incoming))


def side_by_side(spaces: list[GraphSpace]) -> GraphSpace:
    """One space of several that differ only in their costs. The states of each follow those of the one before."""
    count = spaces[0].state_count

    def joined(parts: list[Arcs]) -> Arcs:
        firsts = np.append(0, np.cumsum(np.tile(np.diff(parts[0].firsts), len(parts))))
        heads = np.concatenate([one.heads + place * count for place, one in enumerate(parts)])
        weights = np.concatenate([one.weights for one in parts])
        return Arcs(firsts, heads, weights, np.tile(parts[0].edge_numbers, len(parts)), parts[0].no_edge)

    outgoing, incoming = joined([one.outgoing for one in spaces]), joined([one.incoming for one in spaces])
    return GraphSpace(count * len(spaces), spaces[0].most_edges, outgoing, incoming)
