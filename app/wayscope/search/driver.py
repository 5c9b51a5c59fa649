"""Runs a kernel in short slices, and between them sees to buffers, limits, cancel, Ctrl+C and progress."""

import math
import threading
from collections.abc import Callable, Iterator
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
BLOCK = 1 << 16
SHORTEST_SLICE, LONGEST_SLICE_SECONDS = 500, 0.05


@dataclass(frozen=True)
class Budget:
    seconds: float = TIME_LIMIT_SECONDS
    memory: int = MEMORY_BYTES
    trace_memory: int = 256 * MEGABYTE
    cancel: threading.Event | None = None
    on_progress: Callable[[int], None] | None = None  # given the work done so far
    spent: float = 0.0  # the seconds that earlier work has used
    deadline: float = math.inf  # by `work_clock`. It covers whatever comes before the work too

    @classmethod
    def from_settings(cls, settings: SearchSettings) -> "Budget":
        return cls(settings.time_limit, settings.memory_mb * MEGABYTE, settings.trace_mb * MEGABYTE)

    def from_now(self) -> "Budget":
        deadline = min(self.deadline, work_clock() + self.seconds - self.spent)
        return Budget(self.seconds, self.memory, self.trace_memory, self.cancel, self.on_progress, self.spent, deadline)

    def check(self) -> None:
        """For long preparations: raises `Unfinished` past the deadline, or on cancel."""
        if reason := interruption(self, work_clock()):
            raise reason

    def after(self, seconds: float) -> "Budget":
        return replace(self, spent=self.spent + seconds)


NO_LIMIT = Budget(math.inf)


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


def drive(task: Task, budget: Budget, stop: int | None = None) -> Termination:
    """`stop` is why the task returned, if it has had a slice already."""
    interpreted_before = EXCUSED.interpreting
    began = last = work_clock()
    max_expansions = SLICE
    reason = over_memory(task.bytes_held(), budget)
    while not reason:
        stop, now = task.advance(max_expansions) if stop is None else stop, work_clock()
        if stop in (FOUND, EXHAUSTED):
            return Termination(stop, "", now - began, EXCUSED.interpreting - interpreted_before)
        if now - last > LONGEST_SLICE_SECONDS:  # as when each pop scans a long list
            max_expansions = max(max_expansions // 2, SHORTEST_SLICE)
        if stop == NEEDS_ROOM:
            task.make_room()
        if budget.on_progress:
            budget.on_progress(task.work_done())
        last, stop = now, None
        reason = over_memory(task.bytes_held(), budget) or interruption(budget, began)
    return reason.termination(work_clock() - began, EXCUSED.interpreting - interpreted_before)


def blocks_of(count: int, budget: Budget) -> Iterator[slice]:
    """Cuts work on a long array into blocks that fit the processor's cache, and checks the budget between them."""
    for first in range(0, count, BLOCK):
        if first:
            budget.check()
        yield slice(first, first + BLOCK)


def interruption(budget: Budget, began: float) -> Unfinished | None:
    """Why work that `began` must stop now, or None if it may go on."""
    if budget.cancel and budget.cancel.is_set():
        return Unfinished("cancelled", StopReason.CANCELLED)
    if (now := work_clock()) - began + budget.spent > budget.seconds or now > budget.deadline:
        return Unfinished(f"the time limit of {budget.seconds:g} s ran out", StopReason.TIME_LIMIT)
    return None


def over_memory(held: int, budget: Budget) -> Unfinished | None:
    if held > budget.memory:
        return Unfinished(f"the memory budget of {budget.memory / MEGABYTE:g} MB ran out", StopReason.MEMORY)
    return None
