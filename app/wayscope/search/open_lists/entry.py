"""What an open list offers, and what it declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

from wayscope.base.parameters import Flag, Parameter, Value
from wayscope.base.registry import Entry
from wayscope.search.open_lists.pictures import EventsOf, Picture
from wayscope.search.ranking import Key, Ranking
from wayscope.world.grid import Ints

NOTHING = -1

COUNT = Flag("count", "Count the open list's operations", False)
RETRY = Flag("retry", "If it becomes empty after throwing entries away, search again with a full heap", True)


class Frontier(Protocol):
    """The part that the compiled loop calls. After `improve`, `pop` may still give the state's outdated copy."""

    def push(self, key: Key) -> None: ...
    def improve(self, key: Key) -> None: ...  # the state is in the list, and its new key may be the later one on a tie
    def peek(self) -> int: ...
    def pop(self) -> int: ...
    def is_empty(self) -> bool: ...
    def has_room(self, count: int) -> bool: ...

    def discarded(self) -> int: ...  # the state that the last `push` or `improve` threw away, or NOTHING
    def count_lookup(self) -> None: ...  # the loop asked whether a state is open, which its stamps tell at once
    def clear(self, f_spread: float) -> None: ...  # `f_spread` is the most that one move adds to f. Counts go on

    # Only Python calls these, between runs of the kernel.
    def grown(self, states: int = 0) -> Self: ...  # with more room for entries if it needs it, and for so many states
    def bytes_held(self) -> int: ...


class ListRequest(NamedTuple):
    """What an open list is told of the search that is about to use it."""

    ranking: Ranking
    states: int  # they are numbered below this
    f_spread: float
    params: Mapping[str, Value]  # with the defaults filled in
    seed: int
    slot: int  # lists that one search uses have different slots, so they share no working arrays
    clock: Ints | None  # when the search is recorded: the recorder's `size`, by which the list dates its journal


class Counts(NamedTuple):
    """An open list's work, in the terms of Tavakoli's thesis."""

    comparisons: int = 0
    moves: int = 0  # of one element
    inserts: int = 0
    removals: int = 0
    updates: int = 0
    membership_tests: int = 0
    membership_scans: int = 0  # the entries that those tests would have gone through, had each scanned the list
    swaps: int = 0
    refills: int = 0
    discards: int = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class OpenList(Entry):
    empty: Callable[[ListRequest], Frontier]
    counts_of: Callable[[Any], Counts]  # of a frontier that it made
    picture_of: Callable[[Any, EventsOf], Picture] | None = None  # of a `Store` that is being played back
    parameters: tuple[Parameter, ...] = ()
    exact: bool = True  # it always gives the best entry, and loses none
    loses_entries: bool = False  # and is exact until it does
