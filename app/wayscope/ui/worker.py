"""Work off the frame loop. Of several requests made in a hurry, only the latest is run."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from wayscope.search.driver import Budget
from wayscope.search.warm import is_warm, warm_in_child

T = TypeVar("T")

# Outdated work this young may finish, so that results keep coming while the pointer drags.
GRACE_SECONDS = 0.25
SHOW_PROGRESS_AFTER_SECONDS = 0.2

_loaded: set[tuple[Callable[[str], None], str]] = set()
_compiling: dict[tuple[Callable[[str], None], str], threading.Lock] = {}


def compile_once(warm: Callable[[str], None], name: str, closing: threading.Event) -> None:
    """Wait for a child process to compile, or for the one that is already doing so."""
    with _compiling.setdefault((warm, name), threading.Lock()):
        if not (is_warm(warm, name) or closing.is_set()):
            warm_in_child(warm, [name], closing)


def _give_way_to_frames() -> None:
    """With more busy threads than cores, frames would wait their turn. Only on Linux is niceness a thread's own."""
    if sys.platform == "linux":
        os.nice(10)


@dataclass
class Progress:
    cancel: threading.Event = field(default_factory=threading.Event)
    closing: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.monotonic)
    compiling: bool = False
    done: int = 0

    def watching(self, budget: Budget) -> Budget:
        return replace(budget, cancel=self.cancel, on_progress=lambda done: setattr(self, "done", done))

    def load(self, warm: Callable[[str], None], name: str) -> None:
        """Have the kernels that `warm(name)` uses ready in this process. A child process compiles them."""
        if (warm, name) not in _loaded:
            self.compiling = not is_warm(warm, name)
            compile_once(warm, name, self.closing)
            if self.closing.is_set():
                raise SystemExit
            warm(name)
            _loaded.add((warm, name))
            gc.freeze()  # a full collection would otherwise walk all of Numba's objects, in the middle of a frame
            self.compiling, self.began = False, time.monotonic()


class Worker(Generic[T]):
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "wayscope-worker", _give_way_to_frames)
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
        unwanted, self._running = self._unwanted, None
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
        self.progress.closing.set()
        self._thread.shutdown()

    def _discard_running(self) -> None:
        self._unwanted = True
        self.progress.cancel.set()

    def _start_next(self) -> None:
        if self._running is None and self._next:
            self.progress, self._unwanted = Progress(), False
            self._running, self._next = self._thread.submit(self._next, self.progress), None
