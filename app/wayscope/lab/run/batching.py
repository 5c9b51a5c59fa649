"""Sharing runs among workers, in batches. Each batch is a `concurrent.futures.Future`, here or on a cluster."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Protocol

from wayscope.lab.run.measuring import measure, without_result
from wayscope.lab.run.schedule import Run
from wayscope.lab.spec.measures import FAILED, Row
from wayscope.plugins.catalogue import adopt

BATCH_SECONDS = 0.2
LARGEST_BATCH = 1024
POLL_SECONDS = 0.05

# A runner gives one row for each run, in any order, and stops early once the event is set.
Runner = Callable[[Iterator[Run], threading.Event], Iterator[Row]]


class WorkerLost(Exception):
    """A worker died while it had a batch."""


class Workers(Protocol):
    def capacity(self) -> int:
        """How many batches may be in progress at once."""

    def submit(self, batch: list[Run]) -> Future[list[Row]]:
        """Have a worker call `rows_of(batch)`."""

    def result(self, future: Future[list[Row]]) -> list[Row]:
        """The rows of a future that is done. Raises `WorkerLost` if its worker died."""


def rows_of(batch: list[Run]) -> Iterator[Row]:
    """What every worker does. It stops when its time is up, so that slow runs are shared among the workers."""
    deadline = time.monotonic() + BATCH_SECONDS
    for run in batch:
        adopt(run.case.loaded)
        yield measure(run)
        if time.monotonic() > deadline:
            return


def share_out(workers: Workers, runs: Iterator[Run], cancel: threading.Event) -> Iterator[Row]:
    """A `Runner` over `workers`. It takes from `runs` only as they have room, so memory stays flat."""
    backlog = _Backlog(runs)
    in_progress: dict[Future[list[Row]], list[Run]] = {}
    while not cancel.is_set():
        capacity = workers.capacity()
        while len(in_progress) < (1 if backlog.is_retrying else capacity) and (batch := backlog.take()):
            in_progress[workers.submit(batch)] = batch
        if not in_progress:
            return
        for future in wait(in_progress, POLL_SECONDS, FIRST_COMPLETED).done:
            batch = in_progress.pop(future)
            try:
                rows = workers.result(future)
            except WorkerLost as error:
                rows = backlog.note_lost(batch, str(error))
            else:
                backlog.note_done(batch, len(rows))
            yield from rows


class _Backlog:
    """The runs that no worker has.

    Any run of a lost batch may have killed its worker, or none. So each is retried alone, and fails if it kills again.
    """

    def __init__(self, runs: Iterator[Run]) -> None:
        self._fresh = runs
        self._returned = deque[Run]()  # those that a worker had no time for
        self._to_retry = deque[Run]()
        self._retry: list[Run] | None = None  # the batch of one that is being retried
        self._batch_size = 1

    @property
    def is_retrying(self) -> bool:
        return bool(self._to_retry or self._retry)

    def take(self) -> list[Run]:
        if self._to_retry:
            self._retry = [self._to_retry.popleft()]
            return self._retry
        batch = [self._returned.popleft() for _ in range(min(self._batch_size, len(self._returned)))]
        return [*batch, *islice(self._fresh, self._batch_size - len(batch))]

    def note_done(self, batch: list[Run], count: int) -> None:
        """The first `count` runs of `batch` have given their rows."""
        if batch is self._retry:
            self._retry = None
        self._batch_size = min(2 * count, LARGEST_BATCH)  # enough that the worker's clock ends the next one
        self._returned.extendleft(reversed(batch[count:]))

    def note_lost(self, batch: list[Run], reason: str) -> list[Row]:
        """Returns the row of a run that has now failed for good, if there is one."""
        if batch is self._retry:
            self._retry = None
            return [without_result(batch[0], FAILED, reason)]
        self._to_retry.extend(batch)
        return []
