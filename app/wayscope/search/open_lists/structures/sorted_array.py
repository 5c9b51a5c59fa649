"""`sorted-array`: the worst entry first and the best last, so that taking the best moves nothing."""

from wayscope.base.compiled import routine
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.pictures import MOST_SHOWN, EventsOf, Picture, Row
from wayscope.search.open_lists.store import LENGTHS, Store, before, key_at, lengthen, scan_for_state, states_in, write
from wayscope.search.ranking import Key


@routine
def add(store: Store, key: Key) -> None:
    _settle(store, lengthen(store, 0), key)


@routine
def rekey(store: Store, key: Key) -> None:
    _settle(store, scan_for_state(store, 0, key), key)


@routine
def _settle(store: Store, hole: int, key: Key) -> None:
    """Find the key's place among the others by bisection, and shift the hole to it."""
    low, high = 0, store.header[LENGTHS] - 1
    while low < high:
        middle = (low + high) >> 1
        if before(store, key, key_at(store, 0, middle + (middle >= hole))):
            low = middle + 1
        else:
            high = middle
    step = 1 if low > hole else -1
    while hole != low:
        write(store, 0, hole, key_at(store, 0, hole + step))
        hole += step
    write(store, 0, hole, key)


def _picture_of(store: Store, events_of: EventsOf) -> Picture:
    """From its end, so that the best entries are in view however long it is."""
    size = int(store.header[LENGTHS])
    return (Row("Array, read from its end", size, events_of(states_in(store.table[0, :size][::-1][:MOST_SHOWN]))),)


STRUCTURE = Structure(
    name="sorted-array",
    title="Sorted array",
    summary="Push shifts entries to make room, and pop takes the last",
    picture_of=_picture_of,
)
