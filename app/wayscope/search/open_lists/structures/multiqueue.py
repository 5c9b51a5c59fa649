"""`multiqueue` (Rihani, Sanders and Dementiev): a heap in each lane. It is relaxed: pop may miss the best entry."""

from wayscope.base.compiled import routine
from wayscope.base.parameters import Number
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.pictures import EventsOf, Picture
from wayscope.search.open_lists.store import LENGTHS, MOST_LANES, SEED, Store, StoreLayout, before, key_at
from wayscope.search.open_lists.structures.heaps import heap_push, tree_of
from wayscope.search.ranking import Key

QUEUES = Number("queues", "How many heaps share the entries", 4, 2, MOST_LANES, 16, whole=True)
MULTIPLIER, MODULUS = 48271, 2**31 - 1  # Park and Miller's generator


@routine
def add(store: Store, key: Key) -> None:
    heap_push(store, _random_queue(store), key)


@routine
def choose_queue(store: Store) -> int:
    """Of two random queues, the one with the better top. If both are empty, it draws again."""
    while True:
        one, other = _random_queue(store), _random_queue(store)
        if store.header[LENGTHS + one] == 0:
            one, other = other, one
        if store.header[LENGTHS + one] > 0:
            contested = other != one and store.header[LENGTHS + other] > 0
            return other if contested and before(store, key_at(store, other, 0), key_at(store, one, 0)) else one


@routine
def _random_queue(store: Store) -> int:
    drawn: int = (store.header[SEED] + 1) * MULTIPLIER % MODULUS  # the generator's values start at 1, and seeds at 0
    store.header[SEED] = drawn - 1
    return drawn % len(store.table)


def picture_of(store: Store, events_of: EventsOf) -> Picture:
    return tuple(tree_of(store, lane, f"Queue {lane + 1}", events_of) for lane in range(len(store.table)))


STRUCTURE = Structure(
    name="multiqueue",
    title="MultiQueue",
    summary="Several heaps, and pop takes the better of two random tops: not exact",
    picture_of=picture_of,
    layout=lambda params: StoreLayout(lanes=int(params[QUEUES.name])),
    parameters=(QUEUES,),
    exact=False,
)
