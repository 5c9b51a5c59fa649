"""Linked nodes in lane 0 of a store. Each node owns a chain of others: a tree's children, or a bucket's entries.

The first nodes are sentinels, which hold no entry and are in no chain. So node 0 can stand for none.
"""

from collections.abc import Iterator

from wayscope.base.compiled import helper, routine
from wayscope.search.open_lists.store import MOVES, OWN, Store, before, key_at, lengthen, put
from wayscope.search.ranking import Key

NODES = 0  # the lane
OWNER, NEXT, PREVIOUS, FIRST, DEGREE, MARKED, COLUMNS = range(2, 9)  # DEGREE is the length of the chain from FIRST
NONE = 0
FREE = OWN  # in the header: the first of the nodes that were given back


@routine
def new_node(store: Store, key: Key) -> int:
    node: int = store.header[FREE]
    if node == NONE:
        node = lengthen(store, NODES)
    else:
        store.header[FREE] = store.table[NODES, node, NEXT]
    store.table[NODES, node, FIRST] = store.table[NODES, node, DEGREE] = store.table[NODES, node, MARKED] = 0
    put(store, NODES, node, key)
    return node


@routine
def free_node(store: Store, node: int) -> None:
    _unlink(store, node)
    store.table[NODES, node, NEXT], store.header[FREE] = store.header[FREE], node


@routine
def link(store: Store, node: int, owner: int) -> None:
    nodes = store.table[NODES]
    first = nodes[owner, FIRST]
    nodes[node, OWNER], nodes[node, NEXT], nodes[node, PREVIOUS] = owner, first, NONE
    nodes[first, PREVIOUS] = nodes[owner, FIRST] = node  # node 0 has no use for its PREVIOUS
    nodes[owner, DEGREE] += 1
    store.header[MOVES] += 1


@routine
def relink(store: Store, node: int, owner: int) -> None:
    _unlink(store, node)
    link(store, node, owner)


@routine
def _unlink(store: Store, node: int) -> None:
    nodes = store.table[NODES]
    owner, following, previous = nodes[node, OWNER], nodes[node, NEXT], nodes[node, PREVIOUS]
    if previous == NONE:
        nodes[owner, FIRST] = following
    else:
        nodes[previous, NEXT] = following
    nodes[following, PREVIOUS] = previous
    nodes[owner, DEGREE] -= 1


@helper
def first_of(store: Store, owner: int) -> int:
    return store.table[NODES, owner, FIRST]  # type: ignore[no-any-return]


@routine
def least_of(store: Store, owner: int) -> int:
    least = first_of(store, owner)
    node = store.table[NODES, least, NEXT]
    while node != NONE:
        if before(store, key_at(store, NODES, node), key_at(store, NODES, least)):
            least = node
        node = store.table[NODES, node, NEXT]
    return least


def chain_of(store: Store, owner: int) -> Iterator[int]:
    node = store.table.item(NODES, owner, FIRST)
    while node != NONE:
        yield node
        node = store.table.item(NODES, node, NEXT)
