"""The registry of heuristics."""

from wayscope.base.registry import Registry
from wayscope.search.heuristics.geometric import GEOMETRIC
from wayscope.search.heuristics.landmarks import ALT, ALT_BEST

HEURISTICS = Registry("heuristic", [*GEOMETRIC, ALT, ALT_BEST])
