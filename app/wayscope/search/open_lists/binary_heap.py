"""`binary-heap`. The window starts with it, so it is a part of its own, which compiles sooner than the other nine."""

from wayscope.base.compiled import part, routine
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.open_lists.named_list import NamedList, counts_of, empty_list
from wayscope.search.open_lists.store import Spot, StoreLayout
from wayscope.search.open_lists.structures.heaps import heap_push, heap_rekey, heap_remove, tree_of
from wayscope.search.ranking import Key


@part
class BinaryHeap(NamedList):
    __slots__ = ()

    @routine
    def add_entry(self, key: Key) -> None:
        heap_push(self.memory, 0, key)

    @routine
    def rekey(self, key: Key) -> None:
        heap_rekey(self.memory, key)

    @routine
    def find_best(self) -> Spot:
        return 0, 0

    @routine
    def drop_best(self, lane: int, place: int) -> None:
        heap_remove(self.memory, lane, place)


BINARY_HEAP = OpenList(
    name="binary-heap",
    title="Binary heap",
    summary="The usual one: push and pop take log n steps",
    aliases=("heap",),
    empty=lambda request: empty_list(BinaryHeap, request, StoreLayout()),
    counts_of=counts_of,
    picture_of=lambda store, events_of: (tree_of(store, 0, "Heap", events_of),),
)
