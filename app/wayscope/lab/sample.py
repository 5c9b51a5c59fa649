"""The values that one group of rows gave for one measure, in bounded memory."""

import random
from array import array
from dataclasses import dataclass

import numpy as np

KEPT = 4096  # past so many values, quantiles come from a fair sample of this size


@dataclass(frozen=True)
class Spread:
    """With a median, the middle half. With a mean, one standard error either side. A sum has none."""

    value: float
    low: float
    high: float
    count: int


class Sample:
    __slots__ = ("_count", "_dice", "_kept", "_squares", "_total")

    def __init__(self) -> None:
        self._kept, self._count, self._total, self._squares = array("d"), 0, 0.0, 0.0
        self._dice: random.Random | None = None

    def add(self, value: float) -> None:
        self._count, self._total, self._squares = self._count + 1, self._total + value, self._squares + value * value
        if self._count <= KEPT:
            self._kept.append(value)
            return
        self._dice = self._dice or random.Random(0)
        if (place := self._dice.randrange(self._count)) < KEPT:
            self._kept[place] = value

    def spread(self, average: str) -> Spread:
        count, mean = self._count, self._total / self._count
        if average == "sum":
            return Spread(self._total, self._total, self._total, count)
        if average == "mean":
            error = (max(self._squares / count - mean * mean, 0) / max(count - 1, 1)) ** 0.5
            return Spread(mean, mean - error, mean + error, count)
        low, median, high = np.percentile(self._kept, (25, 50, 75)).tolist()
        return Spread(median, low, high, count)
