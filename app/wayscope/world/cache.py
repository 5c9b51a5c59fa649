"""Things worked out from a map's cells, kept with the snapshot and updated after an edit."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from wayscope.world.grid import Ints

T = TypeVar("T")

MOST_EDITS_TO_UPDATE = 256
MOST_CELLS_TO_UPDATE = 1 << 19  # after a larger edit, building afresh is quicker


class MapCache:
    def __init__(self) -> None:
        self._fresh: dict[Hashable, Any] = {}
        self._outdated: dict[Hashable, tuple[Any, tuple[Ints, ...]]] = {}
        self._updatable: set[Hashable] = set()  # only these are worth their memory after an edit
        self._locks: dict[Hashable, threading.Lock] = {}

    def __reduce__(self) -> tuple[type["MapCache"], tuple[()]]:
        return MapCache, ()  # a map sent to another process works these out again

    def get(self, key: Hashable, build: Callable[[], T], update: Callable[[T, Ints], T] | None = None) -> T:
        """The value under `key`: kept, or updated from an earlier snapshot's and the cells changed since, or built.

        `update` must leave the old value as it is, since a search may still be reading it.
        """
        if key not in self._fresh:
            with self._locks.setdefault(key, threading.Lock()):
                if key not in self._fresh:
                    if update:
                        self._updatable.add(key)
                    old = self._outdated.get(key)
                    self._fresh[key] = update(old[0], np.concatenate(old[1])) if old and update else build()
                    self._outdated.pop(key, None)
        value: T = self._fresh[key]
        return value

    def after_edit(self, changed: Ints) -> "MapCache":
        successor = MapCache()
        if len(changed) > MOST_CELLS_TO_UPDATE:
            return successor
        for key, (value, edits) in self._outdated.copy().items():
            if len(edits) < MOST_EDITS_TO_UPDATE:
                successor._outdated[key] = value, (*edits, changed)
        for key, value in self._fresh.copy().items():
            if key in self._updatable:
                successor._outdated[key] = value, (changed,)
        return successor
