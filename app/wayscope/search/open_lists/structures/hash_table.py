"""`hash-table`: open addressing by state, with linear probing. It doubles when it is half full."""

import numpy as np

from wayscope.base.compiled import helper, routine
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.pictures import MOST_SHOWN, EventsOf, Picture, Row
from wayscope.search.open_lists.store import (
    COMPARISONS,
    LENGTHS,
    LONGEST,
    MAJOR,
    REFILLS,
    SIZE,
    Store,
    StoreLayout,
    before,
    key_at,
    states_in,
    write,
)
from wayscope.search.ranking import Key, state_of

TABLE, OLD = 0, 1  # the lanes. The second holds the entries while the first is doubled
SLOTS = LENGTHS + TABLE  # in the header: a power of two, or 0 before the first push
FIRST_SLOTS = 16
VACANT = -1  # in place of a key's major
GOLDEN = 0x9E3779B9  # 2 ** 32 over the golden ratio, which scatters neighbouring cells


@routine
def add(store: Store, key: Key) -> None:
    if 2 * store.header[SIZE] > store.header[SLOTS]:
        _double(store)
    write_in(store, key)


@routine
def write_in(store: Store, key: Key) -> None:
    """Put the key in its state's slot, or else in the first vacant one from its home on."""
    slot = _home(store, key)
    while store.table[TABLE, slot, MAJOR] != VACANT:
        store.header[COMPARISONS] += 1
        if state_of(key_at(store, TABLE, slot)) == state_of(key):
            break
        slot = (slot + 1) & (store.header[SLOTS] - 1)
    write(store, TABLE, slot, key)


@routine
def find_best(store: Store) -> int:
    best = -1
    for slot in range(store.header[SLOTS]):
        key = key_at(store, TABLE, slot)
        if key[0] != VACANT and (best < 0 or before(store, key, key_at(store, TABLE, best))):
            best = slot
    return best


@routine
def remove(store: Store, hole: int) -> None:
    """Entries that probed past the hole move back, so that no tombstone is needed."""
    mask = store.header[SLOTS] - 1
    slot = (hole + 1) & mask
    while store.table[TABLE, slot, MAJOR] != VACANT:
        key = key_at(store, TABLE, slot)
        if (slot - _home(store, key)) & mask >= (slot - hole) & mask:
            write(store, TABLE, hole, key)
            hole = slot
        slot = (slot + 1) & mask
    store.table[TABLE, hole, MAJOR] = VACANT


@helper
def _home(store: Store, key: Key) -> int:
    slots: int = store.header[SLOTS]
    return (state_of(key) * GOLDEN & 0xFFFFFFFF) * slots >> 32


@routine
def _double(store: Store) -> None:
    header, table, slots = store.header, store.table, store.header[SLOTS]
    header[REFILLS] += slots > 0
    header[SLOTS] = max(2 * slots, FIRST_SLOTS)
    header[LONGEST] = header[SLOTS] // 2  # the entries that it takes before it doubles again
    for slot in range(header[SLOTS]):
        table[OLD, slot, 0], table[OLD, slot, 1] = key_at(store, TABLE, slot)
        table[TABLE, slot, MAJOR] = VACANT
    for slot in range(slots):
        if table[OLD, slot, MAJOR] != VACANT:
            write_in(store, key_at(store, OLD, slot))


def picture_of(store: Store, events_of: EventsOf) -> Picture:
    slots = store.table[TABLE, : min(store.header[SLOTS], MOST_SHOWN)]
    taken, events = slots[:, MAJOR] != VACANT, np.full(len(slots), -1)
    events[taken] = events_of(states_in(slots[taken]))
    return (Row("Slots", int(store.header[SIZE]), events),)


STRUCTURE = Structure(
    name="hash-table",
    title="Hash table",
    summary="Finds a cell at once, but pop scans every slot",
    picture_of=picture_of,
    layout=lambda _: StoreLayout(lanes=2, stretch=4),
)
