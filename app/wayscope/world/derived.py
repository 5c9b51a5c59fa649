"""Things worked out from a map's cells, kept with the snapshot and mended after an edit."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from wayscope.world.grid import Ints

T = TypeVar("T")

MOST_EDITS_TO_MEND = 256
MOST_CELLS_TO_MEND = 1 << 19  # after a larger edit, building afresh is quicker


class Derived:
    def __init__(self) -> None:
        self._fresh: dict[Hashable, Any] = {}
        self._outdated: dict[Hashable, tuple[Any, tuple[Ints, ...]]] = {}
        self._mendable: set[Hashable] = set()  # only these are worth their memory after an edit
        self._locks: dict[Hashable, threading.Lock] = {}

    def __reduce__(self) -> tuple[type["Derived"], tuple[()]]:
        return Derived, ()  # a map sent to another process works these out again

    def get(self, key: Hashable, build: Callable[[], T], mend: Callable[[T, Ints], T] | None = None) -> T:
        """The value under `key`: kept, or mended from an earlier snapshot's and the cells changed since, or built.

        `mend` must leave the old value as it is, since a search may still be reading it.
        """
        if key not in self._fresh:
            with self._locks.setdefault(key, threading.Lock()):
                if key not in self._fresh:
                    if mend:
                        self._mendable.add(key)
                    old = self._outdated.get(key)
                    self._fresh[key] = mend(old[0], np.concatenate(old[1])) if old and mend else build()
                    self._outdated.pop(key, None)
        value: T = self._fresh[key]
        return value

    def after_edit(self, changed: Ints) -> "Derived":
        successor = Derived()
        if len(changed) > MOST_CELLS_TO_MEND:
            return successor
        for key, (value, edits) in self._outdated.copy().items():
            if len(edits) < MOST_EDITS_TO_MEND:
                successor._outdated[key] = value, (*edits, changed)
        for key, value in self._fresh.copy().items():
            if key in self._mendable:
                successor._outdated[key] = value, (changed,)
        return successor
