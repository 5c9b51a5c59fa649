"""Nine structures as one part. Numba compiles each loop once for each type of part, so they share a type."""

from wayscope.base.compiled import part
from wayscope.search.open_lists import (
    bounded_heap,
    buckets,
    cached_heap,
    fibonacci_heap,
    hash_table,
    hot,
    multiqueue,
    partial_heap,
    sorted_array,
    unsorted_array,
)
from wayscope.search.open_lists.chains import free_node
from wayscope.search.open_lists.entry import Brief, OpenList
from wayscope.search.open_lists.heaps import heap_rekey, heap_remove
from wayscope.search.open_lists.lanes import scan_for_least, take_out
from wayscope.search.open_lists.store import KIND, LENGTHS, Spot, Store, counts_of, empty_store
from wayscope.search.open_lists.structure import Structure
from wayscope.search.ranking import Key

UNSORTED, SORTED, HASHED, FIBONACCI, BUCKETS, HOT, MULTIQUEUE, CACHED, PARTIAL = range(9)
FILES = unsorted_array, sorted_array, hash_table, fibonacci_heap, buckets, hot, multiqueue, cached_heap, partial_heap


@part
class Switch(Store):
    __slots__ = ()

    def add_entry(self, key: Key) -> None:
        kind = self.header[KIND]
        if kind == UNSORTED:
            unsorted_array.add(self, key)
        elif kind == SORTED:
            sorted_array.add(self, key)
        elif kind == HASHED:
            hash_table.add(self, key)
        elif kind == FIBONACCI:
            fibonacci_heap.add(self, key)
        elif kind == BUCKETS:
            buckets.add(self, key)
        elif kind == HOT:
            hot.add(self, key)
        elif kind == MULTIQUEUE:
            multiqueue.add(self, key)
        elif kind == CACHED:
            cached_heap.add(self, key)
        else:
            partial_heap.add(self, key)

    def rekey(self, key: Key) -> None:
        kind = self.header[KIND]
        if kind == UNSORTED:
            unsorted_array.rekey(self, key)
        elif kind == SORTED:
            sorted_array.rekey(self, key)
        elif kind == HASHED:
            hash_table.write_in(self, key)
        elif kind == FIBONACCI:
            fibonacci_heap.rekey(self, key)
        elif kind == BUCKETS:
            buckets.rekey(self, key)
        elif kind == HOT:
            hot.rekey(self, key)
        elif kind == MULTIQUEUE:
            heap_rekey(self, key)
        elif kind == CACHED:
            cached_heap.rekey(self, key)
        else:
            bounded_heap.rekey(self, key)

    def find_best(self) -> Spot:
        kind, lane, place = self.header[KIND], 0, 0
        if kind == UNSORTED:
            place = scan_for_least(self, lane)
        elif kind == SORTED:
            place = self.header[LENGTHS] - 1
        elif kind == HASHED:
            place = hash_table.find_best(self)
        elif kind == FIBONACCI:
            place = self.header[fibonacci_heap.LEAST]
        elif kind == BUCKETS:
            place = buckets.find_best(self)
        elif kind == HOT:
            hot.refill(self)
            lane = hot.HEAP
        elif kind == MULTIQUEUE:
            lane = multiqueue.choose_queue(self)
        elif kind == CACHED:
            cached_heap.refill(self)
        return lane, place

    def drop_best(self, lane: int, place: int) -> None:
        kind = self.header[KIND]
        if kind in (UNSORTED, SORTED):
            take_out(self, lane, place)
        elif kind == HASHED:
            hash_table.remove(self, place)
        elif kind == FIBONACCI:
            fibonacci_heap.remove(self, place)
        elif kind == BUCKETS:
            free_node(self, place)
        elif kind in (HOT, MULTIQUEUE):
            heap_remove(self, lane, place)
        else:
            bounded_heap.remove(self, place)


def _open_list(kind: int, structure: Structure) -> OpenList:
    def empty(brief: Brief) -> Switch:
        store = empty_store(Switch, brief, structure.layout(brief.params))
        store.header[KIND] = kind
        return store

    declared = {name: value for name, value in vars(structure).items() if name != "layout"}
    return OpenList(empty=empty, counts_of=counts_of, **declared)


SWITCHED = [_open_list(kind, file.STRUCTURE) for kind, file in enumerate(FILES)]
