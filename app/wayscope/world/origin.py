"""Where an imported map came from, so that it can be imported again, shown beneath the grid, and written back."""

from dataclasses import dataclass
from pathlib import Path

from wayscope.world.grid import Cell


@dataclass(frozen=True)
class Origin:
    file: Path  # absolute. A map file has it relative to its own folder
    walls: tuple[str, ...] = ()
    costs: tuple[str, ...] = ()
    corner: Cell = (0, 0)  # the source's own coordinates of our cell (0, 0)
