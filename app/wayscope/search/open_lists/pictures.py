"""An open list as a shape to draw. Each entry is given as the trace's event that last pushed or improved it.

A huge list is cut short: a figure holds its first `MOST_SHOWN` entries at most, and `size` counts them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

from wayscope.world.grid import Ints

MOST_SHOWN = 511

EventsOf = Callable[[Ints], Ints]  # from the states in a list to their events


@dataclass(frozen=True)
class Tree:
    """A binary heap. The children of entry i are 2i + 1 and 2i + 2."""

    title: str
    size: int
    events: Ints
    capacity: int | None = None


@dataclass(frozen=True)
class Forest:
    """Trees of any shape, the best root first, and each parent before its children."""

    title: str
    size: int
    events: Ints
    parents: Ints  # places in `events`, or -1 for a root
    marked: Ints  # true for an entry that has lost a child


@dataclass(frozen=True)
class Row:
    """An array, in the order of its memory. -1 is an empty slot."""

    title: str
    size: int
    events: Ints


@dataclass(frozen=True)
class Bin:
    least_f: float
    size: int
    events: Ints


@dataclass(frozen=True)
class Bins:
    """One level of buckets, from its lowest that has entries. Empty ones between are there too."""

    title: str
    size: int
    bins: tuple[Bin, ...]


Figure = Tree | Forest | Row | Bins
Picture = tuple[Figure, ...]
