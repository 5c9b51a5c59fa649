"""`buckets`: multilevel buckets by f. The lowest is scanned for its best entry, so the order is exact for any costs."""

from wayscope.base.compiled import routine
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.pictures import Bins, EventsOf, Picture
from wayscope.search.open_lists.store import Store, StoreLayout, spot_of, write
from wayscope.search.open_lists.structures.chains import (
    COLUMNS,
    NODES,
    NONE,
    OWNER,
    first_of,
    least_of,
    link,
    new_node,
    relink,
)
from wayscope.search.open_lists.structures.levels import (
    BASE,
    BUCKETS,
    FLOOR,
    band_of,
    bucket_of,
    levels_of,
    lowest_bucket,
)
from wayscope.search.ranking import Key

FINENESS = 8  # the bottom two levels span one move


@routine
def add(store: Store, key: Key) -> None:
    link(store, new_node(store, key), _bucket_for(store, key))


@routine
def rekey(store: Store, key: Key) -> None:
    node, bucket = spot_of(store, key)[1], _bucket_for(store, key)
    write(store, NODES, node, key)
    if bucket != store.table[NODES, node, OWNER]:
        relink(store, node, bucket)


@routine
def find_best(store: Store) -> int:
    return least_of(store, lowest_bucket(store, FINENESS))


@routine
def _bucket_for(store: Store, key: Key) -> int:
    """When f falls below the floor, so does the floor. The levels finer than that fall gather into one bucket."""
    band, floor = band_of(store, key, FINENESS), store.header[FLOOR]
    if band < floor:
        gathered = bucket_of(floor, band)
        for bucket in range(gathered - gathered % BASE):
            while first_of(store, bucket) != NONE:
                relink(store, first_of(store, bucket), gathered)
        floor = store.header[FLOOR] = band
    return bucket_of(band, floor)


def picture_of(store: Store, events_of: EventsOf) -> Picture:
    return levels_of(store, FINENESS, events_of) or (Bins("Level 1", 0, ()),)


STRUCTURE = Structure(
    name="buckets",
    title="Multilevel buckets",
    summary="Entries drop into buckets by f, which are finer near the lowest",
    picture_of=picture_of,
    layout=lambda _: StoreLayout(columns=COLUMNS, sentinels=BUCKETS),
)
