"""The registry of open lists."""

from wayscope.base.registry import Registry
from wayscope.search.open_lists.binary_heap import BINARY_HEAP, empty_heap
from wayscope.search.open_lists.entry import OpenList

AUTO = OpenList(name="auto", title="Auto", summary="The fastest exact one for the job", make=empty_heap)

OPEN_LISTS = Registry("open list", [AUTO, BINARY_HEAP])
