"""A heap of fixed depth that knows its worst entry, on which Tavakoli's cached and partial heaps are built."""

from collections.abc import Mapping

from wayscope.base.compiled import routine
from wayscope.base.parameters import Number, Value
from wayscope.search.open_lists.pictures import EventsOf, Tree
from wayscope.search.open_lists.store import LENGTHS, LIMIT, OWN, SWAPS, Store, before, key_at, spot_of
from wayscope.search.open_lists.structures.heaps import heap_push, heap_rekey, heap_remove, rise, tree_of
from wayscope.search.ranking import Key, state_of

DEPTH = Number("depth", "The heap holds 2^depth − 1 entries", 8, 1, 20, 12, whole=True)
HEAP = 0  # the lane
KNOWS_WORST, WORST_MAJOR, WORST_MINOR = range(OWN, OWN + 3)  # in the header
NO_KEY = (-1, -1)


@routine
def admit(store: Store, key: Key) -> Key:
    """Push. A full heap gives back its worst entry, which may be the new one; any other gives NO_KEY."""
    if store.header[LENGTHS + HEAP] < store.header[LIMIT]:
        heap_push(store, HEAP, key)
        _watch(store, key)
        return NO_KEY
    worst = _worst(store)
    if not before(store, key, worst):
        return key
    store.header[SWAPS] += 1
    store.header[KNOWS_WORST] = False
    rise(store, HEAP, spot_of(store, worst)[1], key)
    return worst


@routine
def rekey(store: Store, key: Key) -> None:
    _forget(store, key)
    heap_rekey(store, key)
    _watch(store, key)


@routine
def remove(store: Store, place: int) -> None:
    _forget(store, key_at(store, HEAP, place))
    heap_remove(store, HEAP, place)


@routine
def _worst(store: Store) -> Key:
    """It is one of the leaves, which are scanned only when it has changed."""
    header = store.header
    if not header[KNOWS_WORST]:
        size = header[LENGTHS + HEAP]
        worst = key_at(store, HEAP, size // 2)
        for leaf in range(size // 2 + 1, size):
            if before(store, worst, key_at(store, HEAP, leaf)):
                worst = key_at(store, HEAP, leaf)
        header[KNOWS_WORST], header[WORST_MAJOR], header[WORST_MINOR] = 1, worst[0], worst[1]
    return header[WORST_MAJOR], header[WORST_MINOR]


@routine
def _watch(store: Store, key: Key) -> None:
    header = store.header
    if header[KNOWS_WORST] and before(store, (header[WORST_MAJOR], header[WORST_MINOR]), key):
        header[WORST_MAJOR], header[WORST_MINOR] = key


@routine
def _forget(store: Store, key: Key) -> None:
    if state_of(key) == state_of((0, store.header[WORST_MINOR])):
        store.header[KNOWS_WORST] = False


def capacity(params: Mapping[str, Value]) -> int:
    return (1 << int(params[DEPTH.name])) - 1


def bounded_tree(store: Store, events_of: EventsOf) -> Tree:
    return tree_of(store, HEAP, "Heap", events_of, int(store.header[LIMIT]))
