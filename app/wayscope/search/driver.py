"""Runs a kernel in short slices, and between them sees to buffers, limits, cancel, Ctrl+C and progress."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from numbers import Integral
from typing import Protocol

from wayscope.base.compiled.clock import EXCUSED, work_clock
from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MEGABYTE, MEMORY_BYTES, TIME_LIMIT_SECONDS
from wayscope.base.parameters import as_number
from wayscope.base.settings import SearchSettings

# Why a kernel returned.
PAUSED, NEEDS_ROOM, FOUND, EXHAUSTED = range(4)
GAVE_UP = 4  # only the driver says this

SLICE = 20_000  # expansions: a few milliseconds
SHORTEST_SLICE, LONGEST_SLICE_SECONDS = 500, 0.05


@dataclass(frozen=True)
class Budget:
    seconds: float = TIME_LIMIT_SECONDS
    memory: int = MEMORY_BYTES
    trace_memory: int = 512 * MEGABYTE
    cancel: threading.Event | None = None
    on_progress: Callable[[int], None] | None = None  # given the work done so far
    spent: float = 0.0  # the seconds that earlier work has used

    @classmethod
    def from_settings(cls, settings: SearchSettings) -> "Budget":
        return cls(settings.time_limit, settings.memory_mb * MEGABYTE, settings.trace_mb * MEGABYTE)

    def after(self, seconds: float) -> "Budget":
        return replace(self, spent=self.spent + seconds)


class StopReason(Enum):
    """The part of its budget that stopped some work early."""

    TIME_LIMIT = auto()
    MEMORY = auto()
    CANCELLED = auto()


class Unfinished(Exception):
    """Building ran out of its budget, or was cancelled. The message says which."""

    def __init__(self, message: str, stop_reason: StopReason | None = None) -> None:
        super().__init__(message)
        self.stop_reason = stop_reason

    def termination(self, seconds: float = 0.0, interpreting: float = 0.0) -> "Termination":
        return Termination(GAVE_UP, str(self), seconds, interpreting, self.stop_reason)


def read_time_limit(given: object) -> float:
    seconds = as_number(given)
    if not seconds > 0:
        raise WayscopeError(f"the time limit must be a number of seconds above 0, not {quoted(given)}")
    return seconds


def read_seed(given: object) -> int:
    if isinstance(given, bool) or not isinstance(given, int | Integral) or int(given) < 0:
        raise WayscopeError(f"the seed must be a whole number from 0, not {quoted(given)}")
    return int(given)


class Task(Protocol):
    """Work whose whole state is in arrays, so that it can stop after any expansion and go on."""

    def advance(self, max_expansions: int) -> int: ...
    def make_room(self) -> None: ...
    def bytes_held(self) -> int: ...
    def work_done(self) -> int: ...


@dataclass(slots=True)
class Termination:
    stop: int  # FOUND, EXHAUSTED or GAVE_UP
    reason: str
    seconds: float  # by `work_clock`, which is what counts against the time limit
    interpreting: float = 0.0  # the seconds besides
    stop_reason: StopReason | None = None

    def after(self, earlier: "Termination") -> "Termination":
        """This ending, with the time of both."""
        return replace(
            self, seconds=earlier.seconds + self.seconds, interpreting=earlier.interpreting + self.interpreting
        )


def drive(task: Task, budget: Budget) -> Termination:
    interpreted_before = EXCUSED.interpreting
    began = last = work_clock()
    max_expansions = SLICE
    reason = over_memory(task.bytes_held(), budget)
    while not reason:
        stop, now = task.advance(max_expansions), work_clock()
        if stop in (FOUND, EXHAUSTED):
            return Termination(stop, "", now - began, EXCUSED.interpreting - interpreted_before)
        if now - last > LONGEST_SLICE_SECONDS:  # as when each pop scans a long list
            max_expansions = max(max_expansions // 2, SHORTEST_SLICE)
        last = now
        if stop == NEEDS_ROOM:
            task.make_room()
        if budget.on_progress:
            budget.on_progress(task.work_done())
        reason = over_memory(task.bytes_held(), budget) or interruption(budget, began)
    return reason.termination(work_clock() - began, EXCUSED.interpreting - interpreted_before)


def interruption(budget: Budget, began: float) -> Unfinished | None:
    """Why work that `began` must stop now, or None if it may go on."""
    if budget.cancel and budget.cancel.is_set():
        return Unfinished("cancelled", StopReason.CANCELLED)
    if work_clock() - began + budget.spent > budget.seconds:
        return Unfinished(f"the time limit of {budget.seconds:g} s ran out", StopReason.TIME_LIMIT)
    return None


def over_memory(held: int, budget: Budget) -> Unfinished | None:
    if held > budget.memory:
        return Unfinished(f"the memory budget of {budget.memory / MEGABYTE:g} MB ran out", StopReason.MEMORY)
    return None
