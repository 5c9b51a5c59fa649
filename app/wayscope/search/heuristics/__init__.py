"""The registry of heuristics."""

from wayscope.base.registry import Registry
from wayscope.search.heuristics.alt import ALT, ALT_BEST
from wayscope.search.heuristics.geometric import GEOMETRIC
from wayscope.search.heuristics.on_graphs import TABLE

HEURISTICS = Registry("heuristic", [*GEOMETRIC, TABLE, ALT, ALT_BEST])
