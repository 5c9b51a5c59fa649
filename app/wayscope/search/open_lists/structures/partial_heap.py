"""`partial-heap` (Tavakoli): a heap of fixed depth, which throws its worst entry away when it overflows."""

from wayscope.base.compiled import routine
from wayscope.search.open_lists.entry import RETRY
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.store import DISCARDS, LOST, SIZE, Store, StoreLayout
from wayscope.search.open_lists.structures.bounded_heap import DEPTH, admit, bounded_tree, capacity
from wayscope.search.ranking import Key, state_of


@routine
def add(store: Store, key: Key) -> None:
    loser = admit(store, key)
    if loser[0] >= 0:
        store.header[LOST] = state_of(loser)
        store.header[DISCARDS] += 1
        store.header[SIZE] -= 1


STRUCTURE = Structure(
    name="partial-heap",
    title="Partial heap",
    summary="A small heap that throws its worst entry away: not exact",
    picture_of=lambda store, events_of: (bounded_tree(store, events_of),),
    layout=lambda params: StoreLayout(limit=capacity(params)),
    parameters=(DEPTH, RETRY),
    exact=False,
    loses_entries=True,
)
