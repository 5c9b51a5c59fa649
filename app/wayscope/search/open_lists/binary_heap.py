"""`binary-heap`. The window starts with it, so it is a part of its own, which compiles sooner than the other nine."""

from wayscope.base.compiled import part
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.open_lists.heaps import heap_push, heap_rekey, heap_remove, tree_of
from wayscope.search.open_lists.store import Layout, Spot, Store, counts_of, empty_store
from wayscope.search.ranking import Key


@part
class BinaryHeap(Store):
    __slots__ = ()

    def add_entry(self, key: Key) -> None:
        heap_push(self, 0, key)

    def rekey(self, key: Key) -> None:
        heap_rekey(self, key)

    def find_best(self) -> Spot:
        return 0, 0

    def drop_best(self, lane: int, place: int) -> None:
        heap_remove(self, lane, place)


BINARY_HEAP = OpenList(
    name="binary-heap",
    title="Binary heap",
    summary="The usual one: push and pop take log n steps",
    aliases=("heap",),
    empty=lambda brief: empty_store(BinaryHeap, brief, Layout()),
    counts_of=counts_of,
    picture_of=lambda store, events_of: (tree_of(store, 0, "Heap", events_of),),
)
