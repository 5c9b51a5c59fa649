"""`unsorted-array`: append, and scan for the minimum."""

from wayscope.base.compiled import routine
from wayscope.search.open_lists.named_list import Structure
from wayscope.search.open_lists.store import Store, lengthen, row_of, scan_for_state, write
from wayscope.search.ranking import Key

# The best entry is found by `scan_for_least`, and removed by `take_out`.


@routine
def add(store: Store, key: Key) -> None:
    write(store, 0, lengthen(store, 0), key)


@routine
def rekey(store: Store, key: Key) -> None:
    write(store, 0, scan_for_state(store, 0, key), key)


STRUCTURE = Structure(
    name="unsorted-array",
    title="Unsorted array",
    summary="Push appends, and pop scans every entry",
    picture_of=lambda store, events_of: (row_of(store, 0, "Array", events_of),),
)
