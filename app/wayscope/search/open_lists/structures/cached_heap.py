"""`cached-heap` (Tavakoli): a heap of fixed depth over an unsorted reserve. No heap entry is above a reserve entry."""

from wayscope.base.compiled import routine
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.pictures import EventsOf, Picture
from wayscope.search.open_lists.store import (
    LENGTHS,
    LIMIT,
    REFILLS,
    SPARE,
    Store,
    StoreLayout,
    before,
    key_at,
    lengthen,
    put,
    row_of,
    scan_for_least,
    shorten,
    spot_of,
    take_out,
)
from wayscope.search.open_lists.structures import bounded_heap
from wayscope.search.open_lists.structures.bounded_heap import DEPTH, HEAP, WORST_MINOR, admit, bounded_tree, capacity
from wayscope.search.ranking import Key

RESERVE = 1  # the lane
LEAST = WORST_MINOR + 1  # in the header: the place of the reserve's best entry


@routine
def add(store: Store, key: Key) -> None:
    if not _beats_reserve(store, key):
        put(store, RESERVE, lengthen(store, RESERVE), key)
        return
    loser = admit(store, key)
    if loser[0] >= 0:  # it too is better than all of the reserve
        store.header[LEAST] = lengthen(store, RESERVE)
        put(store, RESERVE, store.header[LEAST], loser)


@routine
def rekey(store: Store, key: Key) -> None:
    header = store.header
    lane, place = spot_of(store, key)
    if lane == RESERVE:
        take_out(store, lane, place)
        if place == header[LEAST]:
            header[LEAST] = scan_for_least(store, lane)
        elif header[LEAST] == header[LENGTHS + RESERVE]:  # it was the last, and has filled the gap
            header[LEAST] = place
        add(store, key)
    elif _beats_reserve(store, key):
        bounded_heap.rekey(store, key)
    else:
        bounded_heap.remove(store, place)
        put(store, RESERVE, lengthen(store, RESERVE), key)


@routine
def refill(store: Store) -> None:
    """An empty heap takes the best of the sorted reserve. In rising order, they are a heap already."""
    header = store.header
    if header[LENGTHS + HEAP] == 0:
        header[REFILLS] += 1
        _sort_reserve(store)
        for _ in range(min(header[LIMIT], header[LENGTHS + RESERVE])):
            put(store, HEAP, lengthen(store, HEAP), key_at(store, RESERVE, shorten(store, RESERVE)))
        header[LEAST] = header[LENGTHS + RESERVE] - 1


@routine
def _beats_reserve(store: Store, key: Key) -> bool:
    return store.header[LENGTHS + RESERVE] == 0 or before(store, key, key_at(store, RESERVE, store.header[LEAST]))


@routine
def _sort_reserve(store: Store) -> None:
    """Quicksort, the best entry last. The longer side waits on a stack, which so stays within log n."""
    stack, top = store.header[SPARE:], 2
    stack[0], stack[1] = 0, store.header[LENGTHS + RESERVE] - 1
    while top > 0:
        top -= 2
        low, high = stack[top], stack[top + 1]
        while low < high:
            split = _partition(store, low, high)
            if split - low < high - split:
                stack[top], stack[top + 1], high = split + 1, high, split
            else:
                stack[top], stack[top + 1], low = low, split, split + 1
            top += 2


@routine
def _partition(store: Store, low: int, high: int) -> int:
    """Hoare's scheme: the entries up to the place returned are worse than those after it."""
    pivot = key_at(store, RESERVE, (low + high) >> 1)
    while True:
        while before(store, pivot, key_at(store, RESERVE, low)):
            low += 1
        while before(store, key_at(store, RESERVE, high), pivot):
            high -= 1
        if low >= high:
            return high
        better = key_at(store, RESERVE, low)
        put(store, RESERVE, low, key_at(store, RESERVE, high))
        put(store, RESERVE, high, better)
        low, high = low + 1, high - 1


def picture_of(store: Store, events_of: EventsOf) -> Picture:
    return bounded_tree(store, events_of), row_of(store, RESERVE, "Reserve", events_of)


STRUCTURE = Structure(
    name="cached-heap",
    title="Cached heap",
    summary="A small heap over an unsorted reserve, which refills it",
    picture_of=picture_of,
    layout=lambda params: StoreLayout(lanes=2, limit=capacity(params)),
    parameters=(DEPTH,),
)
