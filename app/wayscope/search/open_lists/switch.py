"""Nine structures as one part. Numba compiles each loop once for each type of part, so they share a type."""

from wayscope.base.compiled import part, routine
from wayscope.search.open_lists.entry import ListRequest, OpenList
from wayscope.search.open_lists.named_list import NamedList, Structure, counts_of, empty_list
from wayscope.search.open_lists.store import KIND, LENGTHS, Spot, scan_for_least, take_out
from wayscope.search.open_lists.structures import (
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
from wayscope.search.open_lists.structures.chains import free_node
from wayscope.search.open_lists.structures.heaps import heap_rekey, heap_remove
from wayscope.search.ranking import Key

UNSORTED, SORTED, HASHED, FIBONACCI, BUCKETS, HOT, MULTIQUEUE, CACHED, PARTIAL = range(9)
FILES = unsorted_array, sorted_array, hash_table, fibonacci_heap, buckets, hot, multiqueue, cached_heap, partial_heap


@part
class Switch(NamedList):
    __slots__ = ()

    @routine
    def add_entry(self, key: Key) -> None:
        kind = self.memory.header[KIND]
        if kind == UNSORTED:
            unsorted_array.add(self.memory, key)
        elif kind == SORTED:
            sorted_array.add(self.memory, key)
        elif kind == HASHED:
            hash_table.add(self.memory, key)
        elif kind == FIBONACCI:
            fibonacci_heap.add(self.memory, key)
        elif kind == BUCKETS:
            buckets.add(self.memory, key)
        elif kind == HOT:
            hot.add(self.memory, key)
        elif kind == MULTIQUEUE:
            multiqueue.add(self.memory, key)
        elif kind == CACHED:
            cached_heap.add(self.memory, key)
        else:
            partial_heap.add(self.memory, key)

    @routine
    def rekey(self, key: Key) -> None:
        kind = self.memory.header[KIND]
        if kind == UNSORTED:
            unsorted_array.rekey(self.memory, key)
        elif kind == SORTED:
            sorted_array.rekey(self.memory, key)
        elif kind == HASHED:
            hash_table.write_in(self.memory, key)
        elif kind == FIBONACCI:
            fibonacci_heap.rekey(self.memory, key)
        elif kind == BUCKETS:
            buckets.rekey(self.memory, key)
        elif kind == HOT:
            hot.rekey(self.memory, key)
        elif kind == MULTIQUEUE:
            heap_rekey(self.memory, key)
        elif kind == CACHED:
            cached_heap.rekey(self.memory, key)
        else:
            bounded_heap.rekey(self.memory, key)

    @routine
    def find_best(self) -> Spot:
        kind, lane, place = self.memory.header[KIND], 0, 0
        if kind == UNSORTED:
            place = scan_for_least(self.memory, lane)
        elif kind == SORTED:
            place = self.memory.header[LENGTHS] - 1
        elif kind == HASHED:
            place = hash_table.find_best(self.memory)
        elif kind == FIBONACCI:
            place = self.memory.header[fibonacci_heap.LEAST]
        elif kind == BUCKETS:
            place = buckets.find_best(self.memory)
        elif kind == HOT:
            hot.refill(self.memory)
            lane = hot.HEAP
        elif kind == MULTIQUEUE:
            lane = multiqueue.choose_queue(self.memory)
        elif kind == CACHED:
            cached_heap.refill(self.memory)
        return lane, place

    @routine
    def drop_best(self, lane: int, place: int) -> None:
        kind = self.memory.header[KIND]
        if kind <= SORTED:
            take_out(self.memory, lane, place)
        elif kind == HASHED:
            hash_table.remove(self.memory, place)
        elif kind == FIBONACCI:
            fibonacci_heap.remove(self.memory, place)
        elif kind == BUCKETS:
            free_node(self.memory, place)
        elif kind <= MULTIQUEUE:
            heap_remove(self.memory, lane, place)
        else:
            bounded_heap.remove(self.memory, place)


def _open_list(kind: int, structure: Structure) -> OpenList:
    def empty(request: ListRequest) -> Switch:
        switch = empty_list(Switch, request, structure.layout(request.params))
        switch.memory.header[KIND] = kind
        return switch

    declared = {name: value for name, value in vars(structure).items() if name != "layout"}
    return OpenList(empty=empty, counts_of=counts_of, **declared)


SWITCHED = [_open_list(kind, file.STRUCTURE) for kind, file in enumerate(FILES)]
