"""The registry of open lists."""

from wayscope.base.registry import Registry
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.binary_heap import BINARY_HEAP
from wayscope.search.open_lists.switch import SWITCHED

OPEN_LISTS = Registry("open list", [AUTO, BINARY_HEAP, *SWITCHED])
