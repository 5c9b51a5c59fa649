"""The registry of heuristics."""

from wayscope.base.registry import Registry
from wayscope.search.heuristics.alt import ALT, ALT_BEST
from wayscope.search.heuristics.geometric import GEOMETRIC

HEURISTICS = Registry("heuristic", [*GEOMETRIC, ALT, ALT_BEST])
