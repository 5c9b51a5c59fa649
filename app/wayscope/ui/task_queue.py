"""Reading and writing off the frame loop. Unlike a `Worker`, it does all that it is given, in order."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from wayscope.base.errors import WayscopeError

T = TypeVar("T")
OnTrouble = Callable[[WayscopeError], object]


class TaskQueue:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "wayscope-tasks")
        self._waiting: deque[tuple[Future[Any], Callable[[Any], object], OnTrouble | None]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def send(self, work: Callable[[], T], then: Callable[[T], object], on_trouble: OnTrouble | None = None) -> None:
        """`then` or `on_trouble` is called in a later frame. Without `on_trouble`, that frame raises the error."""
        self._waiting.append((self._thread.submit(work), then, on_trouble))

    def collect(self) -> None:
        while self._waiting and self._waiting[0][0].done():
            future, then, on_trouble = self._waiting.popleft()
            if on_trouble and isinstance(error := future.exception(), WayscopeError):
                on_trouble(error)
            else:
                then(future.result())

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
