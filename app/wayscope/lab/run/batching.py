"""Sharing runs out among workers, in batches. Local processes and a cluster differ only in how a batch travels."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Protocol

from wayscope.lab.run.measuring import measure, without_result
from wayscope.lab.run.schedule import Run
from wayscope.lab.spec.measures import FAILED, Row
from wayscope.plugins.catalogue import adopt

BATCH_SECONDS = 0.2
LARGEST_BATCH = 1024
POLL_SECONDS = 0.05


class WorkerLost(Exception):
    """A worker died with a batch. One of the first `suspects` runs that have no row may have killed it."""

    def __init__(self, reason: str, suspects: int) -> None:
        super().__init__(reason)
        self.suspects = suspects


class Workers(Protocol):
    def room(self) -> int:
        """How many batches may be out at once."""

    def make(self, batch: list[Run]) -> Iterator[Row]:
        """Have a worker call `rows_of(batch)`. Several threads call this at once."""


def rows_of(batch: list[Run]) -> Iterator[Row]:
    """What every worker does, here or on another machine. It stops when its time is up, so slow runs get shared out."""
    deadline = time.monotonic() + BATCH_SECONDS
    for run in batch:
        adopt(run.case.loaded)
        yield measure(run)
        if time.monotonic() > deadline:
            return


def share_out(workers: Workers, runs: Iterator[Run], cancel: threading.Event) -> Iterator[Row]:
    """A `Runner`, once it has its workers. It draws on `runs` only as they have room, so memory stays flat."""
    backlog, inbox, out = _Backlog(runs), SimpleQueue[Row | _Returned](), 0
    while not cancel.is_set():
        room = workers.room()
        while out < (1 if backlog.has_suspects else room) and (batch := backlog.take()):
            threading.Thread(target=_carry, args=(workers, batch, inbox), daemon=True).start()
            out += 1
        if not out:
            return
        try:
            news = inbox.get(timeout=POLL_SECONDS)
        except Empty:
            continue
        if isinstance(news, _Returned):
            out -= 1
            yield from backlog.take_back(news)
        else:
            yield news


@dataclass(frozen=True)
class _Returned:
    batch: list[Run]
    made: int  # its first runs have given their rows
    error: Exception | None


def _carry(workers: Workers, batch: list[Run], inbox: SimpleQueue[Row | _Returned]) -> None:
    made, failure = 0, None
    try:
        for row in workers.make(batch):
            inbox.put(row)
            made += 1
    except Exception as error:
        failure = error
    inbox.put(_Returned(batch, made, failure))


class _Backlog:
    """The runs that no worker has. Workers also die of other causes, so a suspect is tried once more, all alone."""

    def __init__(self, runs: Iterator[Run]) -> None:
        self._fresh, self._returned, self._size = runs, deque[Run](), 1
        self._suspects = deque[Run]()
        self._on_trial: list[Run] | None = None

    @property
    def has_suspects(self) -> bool:
        return bool(self._suspects or self._on_trial)

    def take(self) -> list[Run]:
        if self._suspects:
            self._on_trial = [self._suspects.popleft()]
            return self._on_trial
        batch = [self._returned.popleft() for _ in range(min(self._size, len(self._returned)))]
        return [*batch, *islice(self._fresh, self._size - len(batch))]

    def take_back(self, returned: _Returned) -> Iterator[Row]:
        left, error, was_tried = returned.batch[returned.made :], returned.error, returned.batch is self._on_trial
        self._on_trial = None if was_tried else self._on_trial
        if error is None:
            self._size = min(2 * returned.made, LARGEST_BATCH)  # enough that the worker's clock ends the next one
            self._returned.extendleft(reversed(left))
        elif not isinstance(error, WorkerLost):
            raise error
        elif was_tried:
            yield from (without_result(run, FAILED, str(error)) for run in left)
        else:
            self._suspects.extend(left[: error.suspects])
            self._returned.extendleft(reversed(left[error.suspects :]))
