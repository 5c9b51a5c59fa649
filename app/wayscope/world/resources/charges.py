"""Charges: what arriving on a cell takes of a resource, surely or by chance, always or by tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_COST, MAX_OUTCOMES
from wayscope.base.parameters import as_number
from wayscope.world.grid import Floats, Ints

Timed = tuple[float, ...]  # entry t mod length holds at tick t


class Outcome(NamedTuple):
    amount: Timed
    chance: Timed = (1.0,)


Charge = tuple[Outcome, ...]


def read_timed(what: str, given: object) -> Timed:
    """An "amount", a "rate" or a "chance": one number, or a list of them by tick."""
    given = given.tolist() if isinstance(given, np.ndarray) else given
    items = list(given) if isinstance(given, list | tuple) else [given]
    if not items:
        raise WayscopeError(f"{what} must be a number, or a list of at least one", (what,))
    most = 1 if what == "chance" else MAX_COST
    for item in items:
        if not 0 <= as_number(item) <= most:
            span = (
                "from 0 to 1"
                if what == "chance"
                else f"from 0 to {MAX_COST:g}"
                if as_number(item) > 0
                else "of 0 or more"
            )
            raise WayscopeError(f"{what} must be a number {span}, not {quoted(item)}", (what,))
    return tuple(as_number(item) + 0.0 for item in items)


class Series(NamedTuple):
    """Many lists of numbers in one array: list i is `values[starts[i] : starts[i + 1]]`."""

    starts: Ints
    values: Floats

    @classmethod
    def of(cls, lists: Sequence[Timed]) -> "Series":
        starts = np.cumsum([0, *map(len, lists)], dtype=np.int64)
        return cls(starts, np.array([value for values in lists for value in values], np.float64))

    def entry(self, place: int) -> Timed:
        return tuple(self.values[self.starts[place] : self.starts[place + 1]].tolist())

    def at_ticks(self, places: Ints, ticks: Ints | int) -> Floats:
        first = self.starts[places]
        values: Floats = self.values.take(first + ticks % (self.starts[places + 1] - first))
        return values

    def later_by(self, ticks: int) -> "Series":
        """The same lists, for a clock that starts at this tick."""
        owners = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        return Series(self.starts, self.at_ticks(owners, np.arange(len(owners)) - self.starts[owners] + ticks))

    def joined(self, other: "Series") -> "Series":
        return Series(np.append(self.starts, other.starts[1:] + len(self.values)), np.append(self.values, other.values))


@dataclass(frozen=True, eq=False)
class Charges:
    """A table of charges, as flat arrays, since a layer made from an array may have one for every cell.

    Charge c has the outcomes from `firsts[c]` up to `firsts[c + 1]`. Charge 0 has none: it is no charge.
    """

    firsts: Ints
    amounts: Series  # by outcome
    chances: Series

    @classmethod
    def of(cls, charges: Sequence[Charge] = ()) -> "Charges":
        """No charge, and then these."""
        if any(len(charge) > MAX_OUTCOMES for charge in charges):
            raise WayscopeError(f"a charge is limited to {MAX_OUTCOMES} outcomes")
        outcomes = [outcome for charge in charges for outcome in charge]
        firsts = np.cumsum([0, 0, *map(len, charges)], dtype=np.int64)
        return cls(firsts, Series.of([one.amount for one in outcomes]), Series.of([one.chance for one in outcomes]))

    def __len__(self) -> int:
        return len(self.firsts) - 1

    def __getitem__(self, number: int) -> Charge:
        places = range(self.firsts[number], self.firsts[number + 1])
        return tuple(Outcome(self.amounts.entry(place), self.chances.entry(place)) for place in places)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Charges) and (self is other or all(map(np.array_equal, self._arrays, other._arrays)))

    @property
    def _arrays(self) -> tuple[Ints, ...]:
        return self.firsts, *self.amounts, *self.chances

    @cached_property
    def most_outcomes(self) -> int:
        return int(np.diff(self.firsts).max())

    @cached_property
    def periods(self) -> frozenset[int]:
        """The lengths of its lists."""
        return frozenset(np.union1d(np.diff(self.amounts.starts), np.diff(self.chances.starts)).tolist())

    def outcomes_at(self, numbers: Ints, ticks: Ints | int) -> tuple[Floats, Floats]:
        """The amounts and the chances, as [place in `numbers`, outcome]. A missing outcome has 0 for both."""
        places = self.firsts[numbers][:, None] + np.arange(self.most_outcomes)
        exists = places < self.firsts[numbers.astype(np.int64) + 1][:, None]
        places, column = places * exists, np.reshape(ticks, (-1, 1))
        return self.amounts.at_ticks(places, column) * exists, self.chances.at_ticks(places, column) * exists

    def spliced(self, first: int, end: int, charges: Sequence[Charge]) -> "Charges":
        """With `charges` in place of those from `first` (at least 1) up to `end`."""
        new, low, high = Charges.of(charges), int(self.firsts[first]), int(self.firsts[end])

        def splice(old: Series, middle: Series) -> Series:
            head = Series(old.starts[: low + 1], old.values[: old.starts[low]])
            return head.joined(middle).joined(
                Series(old.starts[high:] - old.starts[high], old.values[old.starts[high] :])
            )

        tail = self.firsts[end + 1 :] - high + low + new.firsts[-1]
        firsts = np.concatenate([self.firsts[: first + 1], new.firsts[2:] + low, tail])
        return Charges(firsts, splice(self.amounts, new.amounts), splice(self.chances, new.chances))


def risks_of(amounts: Floats, chances: Floats) -> Floats:
    """Of each row of outcomes, the largest chance below 1 of losing something. A sure loss is a toll, not a risk."""
    risks: Floats = np.where((amounts > 0) & (chances < 1), chances, 0).max(axis=1, initial=0)
    return risks
