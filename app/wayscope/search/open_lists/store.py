"""The memory that every named open list lives in.

A store has a few lanes, each an array of entries: one for a heap, two for a heap over a reserve, and so on.
It is only three arrays, because each one more slows the compiling of every function that takes it.
"""

from typing import NamedTuple

import numpy as np

from wayscope.search.open_lists.entry import Brief
from wayscope.search.scratch import SCRATCH
from wayscope.world.grid import Ints

MOST_LANES = 64
FIRST_PLACES = 512
MAJOR, MINOR = 0, 1  # the columns of an entry that hold its key

# The places in `Store.header`. First the `Counts`, then what outlasts `clear`, then what it sets to 0.
COMPARISONS, MOVES, INSERTS, REMOVALS, UPDATES, LOOKUPS, LOOKUP_SCANS, SWAPS, REFILLS, DISCARDS = range(10)
KIND, LIMIT, SEED, SENTINELS, STRETCH, SCALE, WANTED, WRITTEN = range(10, 18)
SIZE, LONGEST, LOST, BEST_LANE, BEST_PLACE, OWN = range(18, 24)  # a structure names the four from OWN as it likes
LENGTHS = OWN + 4  # of each lane
SPARE = LENGTHS + MOST_LANES  # working space for one operation
HEADER = SPARE + 64

Spot = tuple[int, int]  # a lane, and a place in it


class Store(NamedTuple):
    header: Ints
    table: Ints  # [lane, place, column]
    places: Ints  # where each state in the list is. The rest is left over from earlier searches


class Layout(NamedTuple):
    lanes: int = 1
    columns: int = 2
    sentinels: int = 0  # the places at the head of lane 0 that hold no entry
    stretch: int = 1  # the most places that a lane needs for each entry
    limit: int = 0  # the most entries in a heap of fixed depth


def new_store(brief: Brief, layout: Layout) -> Store:
    header = np.zeros(HEADER, np.int64)
    header[SENTINELS], header[STRETCH], header[LIMIT] = layout.sentinels, layout.stretch, layout.limit
    header[SEED] = brief.seed % (1 << 30)
    table = np.zeros((layout.lanes, FIRST_PLACES, layout.columns), np.int64)
    return Store(header, table, SCRATCH.spare(("places in an open list", brief.slot), brief.states, np.int32))


def with_room(store: Store, states: int) -> Store:
    """For the entries that were last `WANTED`, and for so many states."""
    header, table, places = store
    needed = (header[LONGEST] + header[WANTED]) * header[STRETCH]
    if needed > table.shape[1]:
        table = np.pad(table, ((0, 0), (0, max(needed, table.shape[1])), (0, 0)))
    if states > len(places):
        places = np.pad(places, (0, states - len(places)))
    return Store(header, table, places)
