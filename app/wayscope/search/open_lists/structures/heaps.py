"""A binary heap in one lane of a store. The root is place 0, and the children of place i are 2i + 1 and 2i + 2."""

from wayscope.base.compiled import routine
from wayscope.search.open_lists.pictures import EventsOf, Tree
from wayscope.search.open_lists.store import LENGTHS, Store, before, key_at, lengthen, put, row_of, shorten, spot_of
from wayscope.search.ranking import Key


@routine
def rise(store: Store, lane: int, hole: int, key: Key) -> None:
    while hole > 0:
        parent = key_at(store, lane, (hole - 1) >> 1)
        if not before(store, key, parent):
            break
        put(store, lane, hole, parent)
        hole = (hole - 1) >> 1
    put(store, lane, hole, key)


@routine
def sink(store: Store, lane: int, hole: int, key: Key) -> None:
    size = store.header[LENGTHS + lane]
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size:
            child += before(store, key_at(store, lane, child + 1), key_at(store, lane, child))
        better = key_at(store, lane, child)
        if not before(store, better, key):
            break
        put(store, lane, hole, better)
        hole = child
    put(store, lane, hole, key)


@routine
def heap_push(store: Store, lane: int, key: Key) -> None:
    rise(store, lane, lengthen(store, lane), key)


@routine
def heap_rekey(store: Store, key: Key) -> None:
    lane, place = spot_of(store, key)
    if before(store, key, key_at(store, lane, place)):
        rise(store, lane, place, key)
    else:
        sink(store, lane, place, key)


@routine
def heap_remove(store: Store, lane: int, place: int) -> None:
    last = shorten(store, lane)
    if place != last:
        key = key_at(store, lane, last)
        if place > 0 and before(store, key, key_at(store, lane, place)):
            rise(store, lane, place, key)
        else:
            sink(store, lane, place, key)


def tree_of(store: Store, lane: int, title: str, events_of: EventsOf, capacity: int | None = None) -> Tree:
    row = row_of(store, lane, title, events_of)
    return Tree(title, row.size, row.events, capacity)
