"""`hot`, or heap on top (Cherkassky, Goldberg and Silverstein): the lowest bucket is a heap, the rest unsorted."""

from wayscope.base.compiled import routine
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.pictures import EventsOf, Picture
from wayscope.search.open_lists.store import LENGTHS, REFILLS, Store, StoreLayout, key_at, spot_of
from wayscope.search.open_lists.structures.chains import COLUMNS, NODES, NONE, first_of, free_node, link, new_node
from wayscope.search.open_lists.structures.heaps import heap_push, heap_rekey, heap_remove, tree_of
from wayscope.search.open_lists.structures.levels import BUCKETS, FLOOR, band_of, bucket_of, levels_of, lowest_bucket
from wayscope.search.ranking import Key

HEAP = 1  # the lane. It holds the floor's band, and any f that falls below it
FINENESS = 4  # the bottom level spans one move


@routine
def add(store: Store, key: Key) -> None:
    band = band_of(store, key, FINENESS)
    if band <= store.header[FLOOR]:
        heap_push(store, HEAP, key)
    else:
        link(store, new_node(store, key), bucket_of(band, store.header[FLOOR]))


@routine
def rekey(store: Store, key: Key) -> None:
    lane, place = spot_of(store, key)
    if lane == NODES:
        free_node(store, place)
        add(store, key)
    elif band_of(store, key, FINENESS) <= store.header[FLOOR]:
        heap_rekey(store, key)
    else:
        heap_remove(store, HEAP, place)
        add(store, key)


@routine
def refill(store: Store) -> None:
    """An empty heap takes over the lowest bucket."""
    if store.header[LENGTHS + HEAP] == 0:
        bucket = lowest_bucket(store, FINENESS)
        store.header[REFILLS] += 1
        while first_of(store, bucket) != NONE:
            node = first_of(store, bucket)
            heap_push(store, HEAP, key_at(store, NODES, node))
            free_node(store, node)


def picture_of(store: Store, events_of: EventsOf) -> Picture:
    return tree_of(store, HEAP, "Heap", events_of), *levels_of(store, FINENESS, events_of)


STRUCTURE = Structure(
    name="hot",
    title="Heap on top",
    summary="The lowest bucket is a heap, and the others are unsorted",
    picture_of=picture_of,
    layout=lambda _: StoreLayout(lanes=2, columns=COLUMNS, sentinels=BUCKETS),
)
