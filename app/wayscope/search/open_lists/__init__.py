"""The registry of open lists."""

from wayscope.base.registry import Registry
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.binary_heap import BINARY_HEAP

OPEN_LISTS = Registry("open list", [AUTO, BINARY_HEAP])
