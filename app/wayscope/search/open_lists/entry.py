"""What an open list offers, and what it declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

from wayscope.base.registry import Entry
from wayscope.search.ranking import Key, Ranking


class Frontier(Protocol):
    """The part that the compiled loop calls. After `improve`, `pop` may still give the state's outdated copy."""

    def push(self, key: Key) -> None: ...
    def improve(self, key: Key) -> None: ...
    def peek(self) -> int: ...
    def pop(self) -> int: ...
    def is_empty(self) -> bool: ...
    def has_room(self, count: int) -> bool: ...

    def clear(self, f_spread: float) -> None: ...  # `f_spread` is the most that one move adds to f

    # Only the driver calls these, between runs of the kernel.
    def grown(self) -> Self: ...
    def bytes_held(self) -> int: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class OpenList(Entry):
    maker_for: Callable[[Ranking], Callable[[], Frontier]]
    exact: bool = True
    with_own_ties: Callable[[Ranking], Ranking] = lambda ranking: ranking  # asked only when no `tie` is given
