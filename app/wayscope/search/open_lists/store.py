"""The memory that every named open list lives in, and the bookkeeping that they all share.

A store has a few lanes, each an array of entries: one for a heap, two for a heap over a reserve, and so on. A subclass
supplies the structure, in `add_entry`, `rekey`, `find_best` and `drop_best`.
"""

import math
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import u
from wayscope.search.open_lists.entry import NOTHING, Brief, Counts
from wayscope.search.ranking import Key, state_of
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

PUSH, IMPROVE, PEEK, POP, CLEAR = range(5)
LINE = np.dtype(
    [("major", np.int64), ("minor", np.int64), ("lookups", np.int64), ("clock", np.int32), ("operation", np.int32)]
)
FIRST_LINES, MOST_LINES = 1 << 12, 1 << 22
SPARE_LINES = 8  # a loop asks for room for its pushes alone

Spot = tuple[int, int]  # a lane, and a place in it


class Store(NamedTuple):
    header: Ints
    table: Ints  # [lane, place, column]
    places: Ints  # where each state in the list is. The rest is left over from earlier searches
    journal: NDArray[Any]  # of LINE, one for each operation. It has none when the search is not recorded
    clock: Ints

    def add_entry(self, key: Key) -> None:
        raise NotImplementedError

    def rekey(self, key: Key) -> None:
        raise NotImplementedError

    def find_best(self) -> Spot:
        raise NotImplementedError

    def drop_best(self, lane: int, place: int) -> None:
        raise NotImplementedError

    def push(self, key: Key) -> None:
        self.log_operation(PUSH, key)
        self.header[LOST] = self.header[BEST_PLACE] = NOTHING
        self.header[INSERTS] += 1
        self.header[SIZE] += 1
        self.add_entry(key)

    def improve(self, key: Key) -> None:
        self.log_operation(IMPROVE, key)
        self.header[LOST] = self.header[BEST_PLACE] = NOTHING
        self.header[UPDATES] += 1
        self.rekey(key)

    def peek(self) -> int:
        self.log_operation(PEEK, (0, 0))
        return self.best_state()

    def pop(self) -> int:
        self.log_operation(POP, (0, 0))
        state = self.best_state()
        self.header[REMOVALS] += 1
        self.header[SIZE] -= 1
        self.drop_best(self.header[BEST_LANE], self.header[BEST_PLACE])
        self.header[BEST_PLACE] = NOTHING
        return state

    def best_state(self) -> int:
        """The find is kept until the list changes, so `pop` gives what `peek` named, and does not look again."""
        header = self.header
        if header[BEST_PLACE] == NOTHING:
            header[BEST_LANE], header[BEST_PLACE] = self.find_best()
        return state_of((0, self.table[u(header[BEST_LANE]), u(header[BEST_PLACE]), MINOR]))

    def is_empty(self) -> bool:
        return bool(self.header[SIZE] == 0)

    def has_room(self, count: int) -> bool:
        header, lines = self.header, len(self.journal)
        header[WANTED] = count
        if 0 < lines < MOST_LINES and header[WRITTEN] + count + SPARE_LINES > lines:
            return False
        return bool((header[LONGEST] + count) * header[STRETCH] <= self.table.shape[1])

    def discarded(self) -> int:
        return self.header[LOST]  # type: ignore[no-any-return]

    def count_lookup(self) -> None:
        self.header[LOOKUPS] += 1
        self.header[LOOKUP_SCANS] += self.header[SIZE]

    def clear(self, f_spread: float) -> None:
        scale = math.frexp(f_spread)[1]
        self.log_operation(CLEAR, (scale, 0))
        self.wipe(scale)

    def wipe(self, scale: int) -> None:
        """One move adds less than 2 ** `scale` to f, as a rule."""
        header = self.header
        header[SIZE:].fill(0)
        self.table[0, : header[SENTINELS]].fill(0)
        header[LENGTHS] = header[LONGEST] = header[SENTINELS]
        header[LOST] = header[BEST_PLACE] = NOTHING
        header[SCALE] = scale

    def log_operation(self, operation: int, key: Key) -> None:
        written = self.header[WRITTEN]
        if written < len(self.journal):
            line = self.journal[u(written)]
            line["major"], line["minor"] = key
            line["lookups"], line["clock"], line["operation"] = self.header[LOOKUPS], self.clock[0], operation
            self.header[WRITTEN] = written + 1

    def grown(self, states: int = 0) -> Self:
        header, table, places, journal = self.header, self.table, self.places, self.journal
        needed = (header[LONGEST] + header[WANTED]) * header[STRETCH]
        if needed > table.shape[1]:
            table = np.pad(table, ((0, 0), (0, max(needed, table.shape[1])), (0, 0)))
        if states > len(places):
            places = np.concatenate([places, np.zeros(states - len(places), np.int32)])
        needed = header[WRITTEN] + header[WANTED] + SPARE_LINES
        if 0 < len(journal) < min(needed, MOST_LINES):
            journal = np.empty(min(2 * needed, MOST_LINES), LINE)
            journal[: len(self.journal)] = self.journal
        return self._replace(table=table, places=places, journal=journal)

    def bytes_held(self) -> int:
        """Without the journal: recording has a limit of its own, and never ends a search."""
        return self.table.nbytes + self.places.nbytes


class Layout(NamedTuple):
    lanes: int = 1
    columns: int = 2
    sentinels: int = 0  # the places at the head of lane 0 that hold no entry
    stretch: int = 1  # the most places that a lane needs for each entry
    limit: int = 0  # the most entries in a heap of fixed depth


AnyStore = TypeVar("AnyStore", bound=Store)
_NO_JOURNAL, _NO_CLOCK = np.empty(0, LINE), np.zeros(1, np.int64)


def empty_store(kind: type[AnyStore], brief: Brief, layout: Layout) -> AnyStore:
    header = np.zeros(HEADER, np.int64)
    header[SENTINELS], header[STRETCH], header[LIMIT] = layout.sentinels, layout.stretch, layout.limit
    header[SEED] = brief.seed % (1 << 30)
    table = np.zeros((layout.lanes, FIRST_PLACES, layout.columns), np.int64)
    places = SCRATCH.spare(("places in an open list", brief.slot), brief.states, np.int32)
    journal, clock = (_NO_JOURNAL, _NO_CLOCK) if brief.clock is None else (np.empty(FIRST_LINES, LINE), brief.clock)
    store = kind(header, table, places, journal, clock)
    store.wipe(math.frexp(brief.f_spread)[1])
    return store


def counts_of(store: Store) -> Counts:
    return Counts(*store.header[: len(Counts._fields)].tolist())
