"""The memory that every named open list lives in.

A store has a few lanes, each an array of entries: one for a heap, two for a heap over a reserve, and so on.
It is only three arrays, because each one more slows the compiling of every function that takes it.
"""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, routine, u, wide
from wayscope.search.node_pool import POOL
from wayscope.search.open_lists.entry import ListRequest
from wayscope.search.open_lists.pictures import MOST_SHOWN, EventsOf, Row
from wayscope.search.ranking import STATE_BITS, Key, comes_before, state_of
from wayscope.world.grid import Ints

MOST_LANES = 64
FIRST_PLACES = 512
MAJOR, MINOR = 0, 1  # the columns of an entry that hold its key

# The places in `Store.header`. First the `Counts`, then what outlasts `clear`, then what it sets to 0.
COMPARISONS, MOVES, INSERTS, REMOVALS, UPDATES, LOOKUPS, LOOKUP_SCANS, SWAPS, REFILLS, DISCARDS = range(10)
KIND, LIMIT, SEED, SENTINELS, STRETCH, SCALE, WANTED, WRITTEN = range(10, 18)
SIZE, LONGEST, LOST, BEST_LANE, BEST_PLACE, OWN = range(18, 24)  # a structure names the four from OWN as it likes
LENGTHS = OWN + 4  # of each lane
SPARE = LENGTHS + MOST_LANES  # working space for one operation
HEADER = SPARE + 64

Spot = tuple[int, int]  # a lane, and a place in it


class Store(NamedTuple):
    header: Ints
    table: Ints  # [lane, place, column]
    places: Ints  # where each state in the list is. The rest is left over from earlier searches


class StoreLayout(NamedTuple):
    lanes: int = 1
    columns: int = 2
    sentinels: int = 0  # the places at the head of lane 0 that hold no entry
    stretch: int = 1  # the most places that a lane needs for each entry
    limit: int = 0  # the most entries in a heap of fixed depth


def new_store(request: ListRequest, layout: StoreLayout) -> Store:
    header = np.zeros(HEADER, np.int64)
    header[SENTINELS], header[STRETCH], header[LIMIT] = layout.sentinels, layout.stretch, layout.limit
    header[SEED] = request.seed % (1 << 30)
    table = np.zeros((layout.lanes, FIRST_PLACES, layout.columns), np.int64)
    return Store(header, table, POOL.spare(("places in an open list", request.slot), request.states, np.int32))


def with_room(store: Store, states: int) -> Store:
    """For the entries that were last `WANTED`, and for so many states."""
    header, table, places = store
    needed = (header[LONGEST] + header[WANTED]) * header[STRETCH]
    if needed > table.shape[1]:
        table = np.pad(table, ((0, 0), (0, max(needed, table.shape[1])), (0, 0)))
    if states > len(places):
        places = np.pad(places, (0, states - len(places)))
    return Store(header, table, places)


# Reading, writing and comparing the entries of a store. Comparisons and moves are counted here.


@helper
def before(store: Store, a: Key, b: Key) -> bool:
    store.header[COMPARISONS] += 1
    return comes_before(a, b)


@helper
def key_at(store: Store, lane: int, place: int) -> Key:
    return store.table[u(lane), u(place), MAJOR], store.table[u(lane), u(place), MINOR]


@helper
def write(store: Store, lane: int, place: int, key: Key) -> None:
    store.header[MOVES] += 1
    store.table[u(lane), u(place), MAJOR], store.table[u(lane), u(place), MINOR] = key


@helper
def put(store: Store, lane: int, place: int, key: Key) -> None:
    """Write, and keep track of where the state is."""
    write(store, lane, place, key)
    store.places[u(state_of(key))] = place * len(store.table) + lane


@helper
def spot_of(store: Store, key: Key) -> Spot:
    """Where the key's state was last put."""
    code = wide(store.places[u(state_of(key))])
    return code % len(store.table), code // len(store.table)


@helper
def lengthen(store: Store, lane: int) -> int:
    """Add a place to the end of a lane, and name it."""
    place: int = store.header[LENGTHS + lane]
    store.header[LENGTHS + lane] = place + 1
    if place == store.header[LONGEST]:
        store.header[LONGEST] += 1
    return place


@helper
def shorten(store: Store, lane: int) -> int:
    """Give up a lane's last place, and name it."""
    place: int = store.header[LENGTHS + lane] - 1
    store.header[LENGTHS + lane] = place
    return place


@routine
def take_out(store: Store, lane: int, place: int) -> None:
    """Remove an entry from a lane that has no order: the last one fills the gap."""
    last = shorten(store, lane)
    if place != last:
        put(store, lane, place, key_at(store, lane, last))


@routine
def scan_for_least(store: Store, lane: int) -> int:
    least = 0
    for place in range(1, store.header[LENGTHS + lane]):
        if before(store, key_at(store, lane, place), key_at(store, lane, least)):
            least = place
    return least


@routine
def scan_for_state(store: Store, lane: int, key: Key) -> int:
    place = 0
    while state_of(key_at(store, lane, place)) != state_of(key):
        place += 1
    store.header[COMPARISONS] += place + 1
    return place


def states_in(entries: Ints) -> Ints:
    return entries[..., MINOR] & ((1 << STATE_BITS) - 1)


def row_of(store: Store, lane: int, title: str, events_of: EventsOf) -> Row:
    size = int(store.header[LENGTHS + lane])
    return Row(title, size, events_of(states_in(store.table[lane, : min(size, MOST_SHOWN)])))
