"""The binary heap."""

from wayscope.search.open_lists.entry import Counts, OpenList
from wayscope.search.open_lists.lazy_heap import empty_heap

BINARY_HEAP = OpenList(
    name="binary-heap",
    title="Binary heap",
    summary="The usual one: push and pop take log n steps",
    aliases=("heap",),
    empty=lambda _: empty_heap(),
    counts_of=lambda _: Counts(),
)
