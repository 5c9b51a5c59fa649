"""Where every agent is at any tick."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wayscope.world.grid import Ints


class Tracks:
    def __init__(self, paths: Sequence[Ints], leaves: NDArray[np.bool_]) -> None:
        """Each path is (n, 2), one cell a tick. After it the agent stays where it is, unless it `leaves`."""
        self.leaves = leaves
        self.last_ticks = np.array([len(path) - 1 for path in paths])
        self.end = int(self.last_ticks.max())
        self.all_cells = np.concatenate(paths)
        self.firsts = np.cumsum(self.last_ticks + 1) - self.last_ticks - 1

    def __len__(self) -> int:
        return len(self.leaves)

    def cells_at(self, ticks: Ints | int) -> Ints:
        """[agent, xy] for one tick, and [tick, agent, xy] for a column of ticks."""
        cells: Ints = self.all_cells.take(self.firsts + np.clip(ticks, 0, self.last_ticks), axis=0)
        return cells

    def present_at(self, ticks: Ints | int) -> NDArray[np.bool_]:
        return ~self.leaves | (ticks <= self.last_ticks)
