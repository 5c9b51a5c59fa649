"""Reading, writing and comparing the entries of a store. Comparisons and moves are counted here."""

from wayscope.base.compiled import helper, routine, u, wide
from wayscope.search.open_lists.pictures import MOST_SHOWN, EventsOf, Row
from wayscope.search.open_lists.store import COMPARISONS, LENGTHS, LONGEST, MAJOR, MINOR, MOVES, Spot, Store
from wayscope.search.ranking import STATE_BITS, Key, comes_before, state_of
from wayscope.world.grid import Ints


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
