"""The open lists of a recorded search at any of its moments, got by doing their operations again."""

from bisect import bisect_right
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import kernel, wide
from wayscope.base.limits import MEGABYTE
from wayscope.search.open_lists.entry import Counts, OpenList
from wayscope.search.open_lists.named_list import CLEAR, IMPROVE, PEEK, POP, PUSH, NamedList, counts_of
from wayscope.search.open_lists.pictures import Picture
from wayscope.search.open_lists.store import (
    COMPARISONS,
    LENGTHS,
    LOOKUP_SCANS,
    LOOKUPS,
    MOVES,
    SIZE,
    SPARE,
    WRITTEN,
    Store,
    states_in,
)
from wayscope.search.open_lists.supply import Supply, Use, added
from wayscope.search.ranking import STATE_BITS
from wayscope.world.grid import Ints

FIRST_GAP = 200_000  # comparisons and moves between checkpoints: about a millisecond
CHECKPOINT_BYTES = 64 * MEGABYTE
NO_LIMIT = 1 << 62


class ListSnapshot(NamedTuple):
    title: str
    picture: Picture


class Playback:
    """Making one is slow, as it does the whole journal once. Any moment then takes a few milliseconds."""

    def __init__(self, supply: Supply) -> None:
        self.supply = supply
        self._picture_of = supply.open_list.picture_of
        self._players = [Player(supply.open_list, use) for use in supply.uses] if self._picture_of else []
        stops = [int(player.clocks[-1]) for player in self._players if player.ran_out]
        self.stopped_at = min(stops, default=None)  # if a journal filled up: the most events done that it can picture

    def at(self, events_done: int) -> tuple[list[ListSnapshot], Counts]:
        """Each list in use when so many events have happened, and the work of all lists until then.

        Past `stopped_at` there are no moments, and the counts stand still.
        """
        known = events_done if self.stopped_at is None else min(events_done, self.stopped_at)
        in_use: dict[str, Player] = {}
        for player in self._players:
            player.seek(known)
            if player.done or player.title not in in_use:
                in_use[player.title] = player
        counts = added(*(player.counts(known) for player in self._players))
        if self._picture_of is None or known < events_done:
            return [], counts
        return [
            ListSnapshot(title, self._picture_of(one.store, one.events_of)) for title, one in in_use.items()
        ], counts


class Checkpoint(NamedTuple):
    done: int
    header: Ints
    table: Ints  # the part in use
    places: Ints  # of the states in `table`


class Player:
    """A copy of one list, on which the first `done` lines of its journal have been done."""

    def __init__(self, open_list: OpenList, use: Use) -> None:
        self.title, self.original = use.title, cast(NamedList, use.frontier)
        self.journal = self.original.journal[: self.original.memory.header[WRITTEN]]
        self.ran_out = 0 < len(self.journal) == len(self.original.journal)
        self.clocks = self.journal["clock"].astype(np.int64)
        keyed = np.flatnonzero(self.journal["operation"] <= IMPROVE)
        # The lines that gave a state a key, sorted by state and then by time.
        self.keyings = np.sort((self.journal["minor"][keyed] << STATE_BITS) | keyed)

        empty = cast(NamedList, open_list.empty(use.request._replace(states=0, clock=None)))
        _, table, places = self.original.memory  # they have grown as large as is needed
        self.store = Store(empty.memory.header, np.zeros(table.shape, table.dtype), np.zeros(len(places), places.dtype))
        self.copy, self.done = empty._replace(memory=self.store), 0
        self.checkpoints = [self._checkpoint()]
        self._lay_checkpoints()

    def seek(self, events_done: int) -> None:
        lines = int(np.searchsorted(self.clocks, events_done))
        nearest = self.checkpoints[bisect_right(self.checkpoints, lines, key=lambda one: one.done) - 1]
        if not nearest.done <= self.done <= lines:
            self.done, self.store.header[:] = nearest.done, nearest.header
            self.store.table[:, : nearest.table.shape[1]] = nearest.table
            self.store.places[states_in(nearest.table)] = nearest.places
        self.done = redo(self.copy, self.journal, self.done, lines, NO_LIMIT)

    def counts(self, events_done: int) -> Counts:
        """A lookup is dated by the operation that follows it, and the last few by the end of the search."""
        ended = self.done == len(self.journal) and events_done >= self.original.clock[0] and not self.ran_out
        return counts_of(self.original if ended else self.copy)

    def events_of(self, states: Ints) -> Ints:
        latest = np.searchsorted(self.keyings, (states << STATE_BITS) | self.done) - 1
        events: Ints = self.clocks[self.keyings[latest] & ((1 << STATE_BITS) - 1)]
        return events

    def _lay_checkpoints(self) -> None:
        gap, held = FIRST_GAP, 0
        while self.done < len(self.journal):
            self.done = redo(self.copy, self.journal, self.done, len(self.journal), gap)
            self.checkpoints.append(self._checkpoint())
            held += self.checkpoints[-1].table.nbytes
            if held > CHECKPOINT_BYTES:
                self.checkpoints, gap = self.checkpoints[::2], 2 * gap
                held = sum(one.table.nbytes for one in self.checkpoints)

    def _checkpoint(self) -> Checkpoint:
        header = self.store.header.copy()
        table = self.store.table[:, : header[LENGTHS:SPARE].max()].copy()
        return Checkpoint(self.done, header, table, self.store.places[states_in(table)])


@kernel
def redo(copy: NamedList, journal: NDArray[Any], done: int, end: int, work: int) -> int:
    """Go on until `end` lines are done, or for about so many comparisons and moves. Say how many lines are done."""
    header = copy.memory.header
    enough = header[COMPARISONS] + header[MOVES] + work
    while done < end and header[COMPARISONS] + header[MOVES] < enough:
        line = journal[done]
        header[LOOKUP_SCANS] += (line["lookups"] - header[LOOKUPS]) * header[SIZE]
        header[LOOKUPS] = line["lookups"]
        operation, key = wide(line["operation"]), (line["major"], line["minor"])
        if operation == PUSH:
            copy.push(key)
        elif operation == IMPROVE:
            copy.improve(key)
        elif operation == PEEK:
            copy.peek()
        elif operation == POP:
            copy.pop()
        elif operation == CLEAR:
            copy.wipe(key[0])
        done += 1
    return done
