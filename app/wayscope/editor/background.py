"""Work that is done on another thread, so that the window keeps drawing.

A `BackgroundValue` keeps one result up to date, and skips requests that are overtaken. A `TaskQueue` runs every task,
in order. Both are used from the frame loop, which asks them for results and is never called back from a thread.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from wayscope.base.compiled.tiers import is_compiling
from wayscope.base.errors import WayscopeError
from wayscope.search.driver import Budget

T = TypeVar("T")

# Outdated work that began this recently may finish, so that results keep coming while the pointer drags.
GRACE_SECONDS = 0.25
SHOW_PROGRESS_AFTER_SECONDS = 0.2


@dataclass
class Progress:
    """Shared by a piece of work and the frame loop, to report how far it has got and to cancel it."""

    cancel: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.monotonic)
    done: int = 0
    draft: Any = None  # a first result, for work that goes on to a better one

    def watching(self, budget: Budget) -> Budget:
        return replace(budget, cancel=self.cancel, on_progress=lambda done: setattr(self, "done", done))


class DaemonExecutor(Executor):
    """Runs each call on a daemon thread. It is for work that cannot be cancelled and must not delay quitting."""

    def submit(self, work: Callable[..., T], /, *args: Any, **keywords: Any) -> Future[T]:
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work(*args, **keywords))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future


class BackgroundValue(Generic[T]):
    """A value that is computed on another thread, and computed again when its inputs change.

    In each frame, call `request` and then `poll`. The old `value` stays until a new one is ready. One piece of work
    runs at a time, and of the requests made meanwhile only the latest is run next.
    """

    def __init__(self, executor: Executor | None = None) -> None:
        self.value: T | None = None
        self.error: WayscopeError | None = None  # why there is no value, if the latest work failed
        self.progress = Progress()
        self._executor = executor or ThreadPoolExecutor(1, "wayscope-background")
        self._inputs: tuple[object, ...] | None = None
        self._running: Future[T] | None = None
        self._next: Callable[[Progress], T] | None = None
        self._unwanted = False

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

    def is_for(self, *inputs: object) -> bool:
        """Whether these were the inputs of the latest request."""
        latest = self._inputs
        return latest is not None and len(latest) == len(inputs) and all(map(_is_same, latest, inputs))

    def request(self, work: Callable[[Progress], T], *inputs: object) -> None:
        """Run `work`, unless the latest request had the same `inputs`."""
        if not self.is_for(*inputs):
            self._inputs = inputs
            self.submit(work)

    def submit(self, work: Callable[[Progress], T]) -> None:
        """Run `work`, whatever was requested before."""
        self._next = work
        self._start_next()

    def collect(self) -> T | None:
        """Take in finished work, and return the value if it is new. Raises what the work raised."""
        running = self._running
        if running is None:
            return None
        if self._next and time.monotonic() - self.progress.began > GRACE_SECONDS:
            self._discard_running()
        if not running.done():
            return self._take_draft()
        unwanted = self._unwanted
        self._running = None
        self._start_next()
        if unwanted:
            return None
        try:
            return self._accept(running.result())
        except WayscopeError as error:
            self.value = None
            self.error = error
            raise

    def poll(self) -> T | None:
        """As `collect`, but a `WayscopeError` is only kept in `error`."""
        with suppress(WayscopeError):
            return self.collect()
        return None

    def wait(self) -> None:
        """Block until the running work ends."""
        if self._running:
            wait([self._running])

    def keep_if(self, is_usable: Callable[[T], bool]) -> None:
        """Drop an outdated value that is too different to be shown while the new one is computed."""
        if self.value is not None and not is_usable(self.value):
            self.value = None

    def invalidate(self) -> None:
        """Make the next request run, even with the same inputs."""
        self._inputs = None

    def cancel(self) -> None:
        """Ask the work to end early. What it has by then is its result."""
        if not self._next:
            self.progress.cancel.set()

    def clear(self) -> None:
        """Drop the value, the error, and any work that is running or waiting."""
        self.value = self.error = self._inputs = self._next = None
        self._discard_running()

    def close(self) -> None:
        self.clear()
        self._executor.shutdown()

    def _accept(self, value: T) -> T:
        self.value = value
        self.error = None
        return value

    def _take_draft(self) -> T | None:
        """Use the work's first result if the better one is slow to come."""
        if not self.is_slow or self._unwanted or self._next or self.progress.draft is None:
            return None
        draft, self.progress.draft = self.progress.draft, None
        return self._accept(draft)

    def _discard_running(self) -> None:
        self._unwanted = True
        self.progress.cancel.set()

    def _start_next(self) -> None:
        if self._running is None and self._next:
            self.progress = Progress()
            self._unwanted = False
            self._running = self._executor.submit(self._next, self.progress)
            self._next = None


def _is_same(old: object, new: object) -> bool:
    """Plain data is compared by value. Anything else, such as a map, is too large for that in every frame."""
    return old is new or (isinstance(old, int | str | tuple | dict) and old == new)


OnError = Callable[[WayscopeError], object]


class TaskQueue:
    """Runs every task that it is sent, in order, on one thread. It is for reading and writing files."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "wayscope-tasks")
        self._waiting: deque[tuple[Future[Any], Callable[[Any], object], OnError | None]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def send(self, work: Callable[[], T], then: Callable[[T], object], on_error: OnError | None = None) -> None:
        """`then` or `on_error` is called in a later frame. Without `on_error`, that frame raises the error."""
        self._waiting.append((self._thread.submit(work), then, on_error))

    def collect(self) -> None:
        while self._waiting and self._waiting[0][0].done():
            future, then, on_error = self._waiting.popleft()
            if on_error and isinstance(error := future.exception(), WayscopeError):
                on_error(error)
            else:
                then(future.result())

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
