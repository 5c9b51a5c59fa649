"""What a caller keeps from one search to the next, so that the next can be a repair."""

from dataclasses import dataclass
from typing import Protocol, Self


class Kept(Protocol):
    def copy(self) -> Self: ...


@dataclass
class Memory:
    """A search takes what is kept, and puts it back only if it ends. So an interrupted one leaves nothing half done."""

    kept: Kept | None = None
    was_used: bool = False  # whether the last search was a repair

    def copy(self) -> "Memory":
        return Memory(self.kept.copy() if self.kept else None)
