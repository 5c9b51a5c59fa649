"""Work off the frame loop. Of several requests made in a hurry, only the latest is run."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from wayscope.base.compiled.tiers import is_compiling
from wayscope.search.driver import Budget

T = TypeVar("T")

# Outdated work this young may finish, so that results keep coming while the pointer drags.
GRACE_SECONDS = 0.25
SHOW_PROGRESS_AFTER_SECONDS = 0.2


@dataclass
class Progress:
    cancel: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.monotonic)
    done: int = 0
    draft: Any = None  # a first result, for work that goes on to a better one

    def watching(self, budget: Budget) -> Budget:
        return replace(budget, cancel=self.cancel, on_progress=lambda done: setattr(self, "done", done))


class Worker(Generic[T]):
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "wayscope-worker")
        self._running: Future[T] | None = None
        self._next: Callable[[Progress], T] | None = None
        self._unwanted = False
        self.progress = Progress()

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def is_slow(self) -> bool:
        return self.busy and time.monotonic() - self.progress.began > SHOW_PROGRESS_AFTER_SECONDS

    @property
    def awaits_compiler(self) -> bool:
        """Whether the user is waiting for this work, and compiled code is on its way."""
        return self.is_slow and is_compiling()

    def take_draft(self) -> T | None:
        """The work's first result, once, if the better one is slow to come and is still wanted."""
        if not self.is_slow or self._unwanted or self._next or self.progress.draft is None:
            return None
        draft: T = self.progress.draft
        self.progress.draft = None
        return draft

    def submit(self, work: Callable[[Progress], T]) -> None:
        self._next = work
        self._start_next()

    def collect(self) -> T | None:
        """The result of finished work, once. It raises what the work raised."""
        running = self._running
        if running is None:
            return None
        if self._next and time.monotonic() - self.progress.began > GRACE_SECONDS:
            self._discard_running()
        if not running.done():
            return None
        unwanted = self._unwanted
        self._running = None
        self._start_next()
        return None if unwanted else running.result()

    def cancel(self) -> None:
        """The work ends early, and what it had is its result."""
        if not self._next:
            self.progress.cancel.set()

    def forget(self) -> None:
        self._next = None
        self._discard_running()

    def close(self) -> None:
        self.forget()
        self._thread.shutdown()

    def _discard_running(self) -> None:
        self._unwanted = True
        self.progress.cancel.set()

    def _start_next(self) -> None:
        if self._running is None and self._next:
            self.progress = Progress()
            self._unwanted = False
            self._running = self._thread.submit(self._next, self.progress)
            self._next = None
