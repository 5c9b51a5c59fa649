"""`fibonacci-heap` (Fredman and Tarjan): a list of trees, which are only tidied when the least entry is taken."""

import numpy as np

from wayscope.base.compiled import routine
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.pictures import MOST_SHOWN, EventsOf, Forest, Picture
from wayscope.search.open_lists.store import SIZE, SPARE, Store, StoreLayout, before, key_at, spot_of, states_in, write
from wayscope.search.open_lists.structures.chains import (
    COLUMNS,
    DEGREE,
    FREE,
    MARKED,
    NEXT,
    NODES,
    NONE,
    OWNER,
    chain_of,
    first_of,
    free_node,
    least_of,
    link,
    new_node,
    relink,
)
from wayscope.search.ranking import Key

ROOTS = 0  # the sentinel that owns the roots
LEAST = FREE + 1  # in the header: the best root


@routine
def add(store: Store, key: Key) -> None:
    node = new_node(store, key)
    link(store, node, ROOTS)
    _offer_as_least(store, node)


@routine
def rekey(store: Store, key: Key) -> None:
    node = spot_of(store, key)[1]
    if not before(store, key, key_at(store, NODES, node)):  # the structure has no increase-key
        remove(store, node)
        add(store, key)
        return
    write(store, NODES, node, key)
    parent = store.table[NODES, node, OWNER]
    if parent == ROOTS or before(store, key, key_at(store, NODES, parent)):
        _cut(store, node)
        _offer_as_least(store, node)


@routine
def remove(store: Store, node: int) -> None:
    _cut(store, node)
    while first_of(store, node) != NONE:
        store.table[NODES, first_of(store, node), MARKED] = False
        relink(store, first_of(store, node), ROOTS)
    free_node(store, node)
    if node == store.header[LEAST]:
        _consolidate(store)
        store.header[LEAST] = least_of(store, ROOTS) if first_of(store, ROOTS) != NONE else NONE


@routine
def _offer_as_least(store: Store, root: int) -> None:
    least = store.header[LEAST]
    if least == NONE or (root != least and before(store, key_at(store, NODES, root), key_at(store, NODES, least))):
        store.header[LEAST] = root


@routine
def _cut(store: Store, node: int) -> None:
    """Make the node a root. A parent that loses a second child is cut too, which keeps the trees bushy."""
    nodes = store.table[NODES]
    while nodes[node, OWNER] != ROOTS:
        parent = nodes[node, OWNER]
        nodes[node, MARKED] = False
        relink(store, node, ROOTS)
        if not nodes[parent, MARKED]:
            nodes[parent, MARKED] = nodes[parent, OWNER] != ROOTS
            return
        node = parent


@routine
def _consolidate(store: Store) -> None:
    """Join roots of the same degree until no two have one."""
    nodes, root_of_degree = store.table[NODES], store.header[SPARE:]
    root_of_degree.fill(NONE)
    waiting = first_of(store, ROOTS)
    while waiting != NONE:
        root, waiting = waiting, nodes[waiting, NEXT]
        while root_of_degree[nodes[root, DEGREE]] != NONE:
            other = root_of_degree[nodes[root, DEGREE]]
            root_of_degree[nodes[root, DEGREE]] = NONE
            if before(store, key_at(store, NODES, other), key_at(store, NODES, root)):
                root, other = other, root
            relink(store, other, root)
        root_of_degree[nodes[root, DEGREE]] = root


def picture_of(store: Store, events_of: EventsOf) -> Picture:
    """Level by level, so that a huge heap is shown by the tops of its trees."""
    least = int(store.header[LEAST])
    nodes = sorted(chain_of(store, ROOTS), key=lambda root: root != least)[:MOST_SHOWN]
    parents = [-1] * len(nodes)
    for place, node in enumerate(nodes):
        children = list(chain_of(store, node))[: MOST_SHOWN - len(nodes)]
        nodes += children
        parents += [place] * len(children)
    entries, size = store.table[NODES, nodes], int(store.header[SIZE])
    return (Forest("Trees", size, events_of(states_in(entries)), np.array(parents, np.int64), entries[:, MARKED] > 0),)


STRUCTURE = Structure(
    name="fibonacci-heap",
    title="Fibonacci heap",
    summary="Push and update take a few steps, and pop tidies the trees",
    picture_of=picture_of,
    layout=lambda _: StoreLayout(columns=COLUMNS, sentinels=1),
)
