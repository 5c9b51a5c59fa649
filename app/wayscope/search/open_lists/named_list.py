"""What all the named open lists do alike: count their operations, and keep a journal of them."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import u
from wayscope.base.parameters import Parameter, Value
from wayscope.search.open_lists.entry import NOTHING, Counts, ListRequest
from wayscope.search.open_lists.pictures import EventsOf, Picture
from wayscope.search.open_lists.store import (
    BEST_LANE,
    BEST_PLACE,
    INSERTS,
    LENGTHS,
    LONGEST,
    LOOKUP_SCANS,
    LOOKUPS,
    LOST,
    MINOR,
    REMOVALS,
    SCALE,
    SENTINELS,
    SIZE,
    STRETCH,
    UPDATES,
    WANTED,
    WRITTEN,
    Spot,
    Store,
    StoreLayout,
    new_store,
    with_room,
)
from wayscope.search.ranking import Key, state_of
from wayscope.world.grid import Ints

PUSH, IMPROVE, PEEK, POP, CLEAR = range(5)
LINE = np.dtype(
    [("major", np.int64), ("minor", np.int64), ("lookups", np.int64), ("clock", np.int32), ("operation", np.int32)]
)
FIRST_LINES, MOST_LINES = 1 << 12, 1 << 22
SPARE_LINES = 8  # a loop asks for room for its pushes alone


class NamedList(NamedTuple):
    """A `Frontier`, once a subclass has supplied a structure in the first four methods."""

    memory: Store
    journal: NDArray[Any]  # of LINE, one for each operation. It has none when the search is not recorded
    clock: Ints

    @abstractmethod
    def add_entry(self, key: Key) -> None:
        """Store a key whose state is not in the list."""

    @abstractmethod
    def rekey(self, key: Key) -> None:
        """Give a state that is in the list its new key."""

    @abstractmethod
    def find_best(self) -> Spot:
        """The lane and place of the entry to come out next."""

    @abstractmethod
    def drop_best(self, lane: int, place: int) -> None:
        """Take out the entry that `find_best` gave."""

    def push(self, key: Key) -> None:
        self.log_operation(PUSH, key)
        header = self.memory.header
        header[LOST] = header[BEST_PLACE] = NOTHING
        header[INSERTS] += 1
        header[SIZE] += 1
        self.add_entry(key)

    def improve(self, key: Key) -> None:
        self.log_operation(IMPROVE, key)
        header = self.memory.header
        header[LOST] = header[BEST_PLACE] = NOTHING
        header[UPDATES] += 1
        self.rekey(key)

    def peek(self) -> int:
        self.log_operation(PEEK, (0, 0))
        return self.best_state()

    def pop(self) -> int:
        self.log_operation(POP, (0, 0))
        header, state = self.memory.header, self.best_state()
        header[REMOVALS] += 1
        header[SIZE] -= 1
        self.drop_best(header[BEST_LANE], header[BEST_PLACE])
        header[BEST_PLACE] = NOTHING
        return state

    def best_state(self) -> int:
        """The find is kept until the list changes, so `pop` gives what `peek` named, and does not look again."""
        header = self.memory.header
        if header[BEST_PLACE] == NOTHING:
            header[BEST_LANE], header[BEST_PLACE] = self.find_best()
        return state_of((0, self.memory.table[u(header[BEST_LANE]), u(header[BEST_PLACE]), MINOR]))

    def is_empty(self) -> bool:
        return bool(self.memory.header[SIZE] == 0)

    def has_room(self, count: int) -> bool:
        header, lines = self.memory.header, len(self.journal)
        header[WANTED] = count
        if 0 < lines < MOST_LINES and header[WRITTEN] + count + SPARE_LINES > lines:
            return False
        return bool((header[LONGEST] + count) * header[STRETCH] <= self.memory.table.shape[1])

    def discarded(self) -> int:
        return self.memory.header[LOST]  # type: ignore[no-any-return]

    def count_lookup(self) -> None:
        self.memory.header[LOOKUPS] += 1
        self.memory.header[LOOKUP_SCANS] += self.memory.header[SIZE]

    def clear(self, f_spread: float) -> None:
        scale = math.frexp(f_spread)[1]
        self.log_operation(CLEAR, (scale, 0))
        self.wipe(scale)

    def wipe(self, scale: int) -> None:
        """One move adds less than 2 ** `scale` to f, as a rule."""
        header = self.memory.header
        header[SIZE:].fill(0)
        self.memory.table[0, : header[SENTINELS]].fill(0)
        header[LENGTHS] = header[LONGEST] = header[SENTINELS]
        header[LOST] = header[BEST_PLACE] = NOTHING
        header[SCALE] = scale

    def log_operation(self, operation: int, key: Key) -> None:
        written = self.memory.header[WRITTEN]
        if written < len(self.journal):
            line = self.journal[u(written)]
            line["major"], line["minor"] = key
            line["lookups"], line["clock"], line["operation"] = self.memory.header[LOOKUPS], self.clock[0], operation
            self.memory.header[WRITTEN] = written + 1

    def grown(self, states: int = 0) -> Self:
        header, journal = self.memory.header, self.journal
        needed = header[WRITTEN] + header[WANTED] + SPARE_LINES
        if 0 < len(journal) < min(needed, MOST_LINES):
            journal = np.empty(min(2 * needed, MOST_LINES), LINE)
            journal[: len(self.journal)] = self.journal
        return self._replace(memory=with_room(self.memory, states), journal=journal)

    def bytes_held(self) -> int:
        """Without the journal: recording has a limit of its own, and never ends a search."""
        return self.memory.table.nbytes + self.memory.places.nbytes


Kind = TypeVar("Kind", bound=NamedList)
_NO_JOURNAL, _NO_CLOCK = np.empty(0, LINE), np.zeros(1, np.int64)


def empty_list(kind: type[Kind], request: ListRequest, layout: StoreLayout) -> Kind:
    journal, clock = (_NO_JOURNAL, _NO_CLOCK) if request.clock is None else (np.empty(FIRST_LINES, LINE), request.clock)
    empty = kind(new_store(request, layout), journal, clock)
    empty.wipe(math.frexp(request.f_spread)[1])
    return empty


def counts_of(named: NamedList) -> Counts:
    return Counts(*named.memory.header[: len(Counts._fields)].tolist())


# What a structure declares, for `switch.py` to make an open list of it.


@dataclass(frozen=True, kw_only=True)
class Structure:
    name: str
    title: str
    summary: str
    picture_of: Callable[[Store, EventsOf], Picture]
    layout: Callable[[Mapping[str, Value]], StoreLayout] = lambda _: StoreLayout()  # given the parameters
    parameters: tuple[Parameter, ...] = ()
    exact: bool = True
    loses_entries: bool = False
