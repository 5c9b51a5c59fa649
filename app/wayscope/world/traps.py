"""Traps: cells that are armed at some ticks. They never block."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_TICKS
from wayscope.world.grid import Ints


@dataclass(frozen=True)
class Trap:
    period: int
    phase: int = 0
    active: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.period <= MAX_TICKS:
            raise WayscopeError(f"a trap's period must be from 1 to {MAX_TICKS:,}, not {self.period}", ("period",))
        if not 1 <= self.active <= self.period:
            message = f"a trap's active ticks must be from 1 to its period ({self.period}), not {self.active}"
            raise WayscopeError(message, ("active",))
        if abs(self.phase) > MAX_TICKS:
            raise WayscopeError(f"a trap's phase must be within {MAX_TICKS:,} of 0, not {self.phase}", ("phase",))

    def is_armed(self, tick: int) -> bool:
        return (tick - self.phase) % self.period < self.active


@dataclass(frozen=True, eq=False)
class Traps:
    """All of a map's traps: sorted cell numbers (`y * width + x`), and a row of (period, phase, active) for each."""

    cells: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    timings: Ints = field(default_factory=lambda: np.empty((0, 3), np.int64))

    def __len__(self) -> int:
        return len(self.cells)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Traps):
            return NotImplemented
        return np.array_equal(self.cells, other.cells) and np.array_equal(self.timings, other.timings)

    @cached_property
    def by_cell(self) -> Ints:
        """For each cell up to the last trap: one more than its trap's place in the columns, or 0."""
        places = np.zeros(self.cells.max(initial=-1) + 1, np.int32)
        places[self.cells] = np.arange(1, len(self) + 1)
        return places

    @cached_property
    def lasting_cells(self) -> Ints:
        """Those whose traps are armed at every tick."""
        cells: Ints = self.cells[self.timings[:, 0] == self.timings[:, 2]]
        return cells

    @cached_property
    def periods(self) -> list[int]:
        """The different periods of the traps that switch on and off."""
        periods: list[int] = np.unique(self.timings[self.timings[:, 0] > self.timings[:, 2], 0]).tolist()
        return periods

    def find(self, cells: Ints) -> Ints:
        """For each cell number, the place of its trap in the columns, or -1."""
        if not len(self):
            return np.full(np.shape(cells), -1)
        places = np.minimum(np.searchsorted(self.cells, cells), len(self) - 1)
        return np.where(self.cells[places] == cells, places, -1)

    def at(self, cell: int) -> Trap | None:
        place = int(self.find(np.array(cell)))
        return Trap(*self.timings[place].tolist()) if place >= 0 else None

    def timings_at(self, cells: Ints) -> Ints:
        """A row for each cell: its trap's timing, or zeros."""
        rows, places = np.zeros((len(cells), 3), np.int64), self.find(cells)
        rows[places >= 0] = self.timings[places[places >= 0]]
        return rows

    def armed(self, cells: Ints, ticks: Ints | int) -> NDArray[np.bool_]:
        """Whether each cell holds a trap that is armed at its tick."""
        period, phase, active = self.timings_at(cells).T
        armed: NDArray[np.bool_] = (ticks - phase) % np.maximum(period, 1) < active
        return armed

    def shown_numbers(self, cells: Ints, tick: int | None) -> Ints:
        """For each of these traps, its period; or, at a tick, the ticks until it is armed, which is 0 while it is."""
        period, phase, active = self.timings_at(cells).T
        since = ((tick or 0) - phase) % period
        numbers: Ints = period if tick is None else np.where(since < active, 0, period - since)
        return numbers

    def with_timings(self, cells: Ints, timings: Ints) -> "Traps":
        """Set the traps of different `cells`, from one row or a row each. A period of 0 removes a trap."""
        timings = np.broadcast_to(timings, (len(cells), 3))
        kept, added = np.ones(len(self), bool), timings[:, 0] > 0
        places = self.find(cells)
        kept[places[places >= 0]] = False
        if kept.all() and not added.any():
            return self
        numbers = np.concatenate([self.cells[kept], cells[added]])
        order = np.argsort(numbers, kind="stable")
        return Traps(numbers[order], np.concatenate([self.timings[kept], timings[added]])[order])
