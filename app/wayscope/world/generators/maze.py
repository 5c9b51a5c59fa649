"""A perfect maze, by the growing tree algorithm: the newest cells dig on, and those that cannot are dropped.

With one digger that is depth-first search. A large maze has many at once, so that NumPy does the work.
"""

import numpy as np

from wayscope.world.generators.generator import Generator, Mask, Site, walled
from wayscope.world.grid import Ints

CELLS_FOR_A_DIGGER = 1000
SMALLEST_WITH_BORDER = 5
MARGIN = 4  # of solid rock, so that no step leaves the arrays; it is even, which keeps each cell's parity
UNCLAIMED = np.iinfo(np.int32).max


class _Rock:
    """The map and its margin, by cell number."""

    def __init__(self, site: Site) -> None:
        border = int(min(site.width, site.height) >= SMALLEST_WITH_BORDER)
        inside = np.ones((site.height - 2 * border, site.width - 2 * border), bool)
        diggable = np.pad(inside, MARGIN + border)
        height, width = self.shape = diggable.shape
        self.diggable = diggable.ravel()
        self.dug = np.zeros_like(self.diggable)
        self.beside_dug = np.zeros_like(self.diggable)
        self.claims = np.full(height * width, UNCLAIMED, np.int32)
        # Passages are a cell apart if every other cell is a junction. Hexagons have no such pattern: two passages
        # from one junction would touch. There, any cell may be dug that touches just one dug cell.
        self.by_junctions = bool(border) and site.grid.kind != "hex"
        offsets = site.grid.offsets[:, : 6 if site.grid.kind == "hex" else 4]
        self._steps = offsets[..., 1] * width + offsets[..., 0]
        parities = site.grid.parity(np.arange(width)[None], np.arange(height)[:, None]).astype(np.uint8)
        self._parities = np.broadcast_to(parities, self.shape).ravel()
        self._leaps = self._steps.sum(axis=0)  # two steps one way: one from a cell of each parity

    def around(self, cells: Ints) -> Ints:
        neighbours: Ints = cells[:, None] + self._steps.take(self._parities.take(cells), axis=0)
        return neighbours

    def targets(self, cells: Ints) -> Ints:
        return cells[:, None] + self._leaps if self.by_junctions else self.around(cells)

    def winners(self, cells: Ints) -> Mask:
        """Of diggers that chose the same cell, or cells that touch, only the first may dig."""
        turns = np.arange(len(cells), dtype=np.int32)
        np.minimum.at(self.claims, cells, turns)
        won: Mask = self.claims.take(cells) == turns
        if not self.by_junctions:
            won &= (self.claims.take(self.around(cells)) > turns[:, None]).all(axis=1)
        self.claims[cells] = UNCLAIMED
        return won

    def dig(self, cells: Ints) -> None:
        self.dug[cells], self.diggable[cells] = True, False
        for side in () if self.by_junctions else self.around(cells).T:
            self.diggable[side] &= ~self.beside_dug.take(side)
            self.beside_dug[side] = True


def passages(site: Site) -> Mask:
    """The free cells. Joined across their edges, they form a tree."""
    rock, diggers = _Rock(site), 1 + site.width * site.height // CELLS_FOR_A_DIGGER
    stack, top = np.empty(site.width * site.height, np.int32), 1
    stack[0] = rock.diggable.argmax()
    rock.dig(stack[:1])
    while top:
        bottom = max(top - diggers, 0)
        cells = stack[bottom:top]
        targets = rock.targets(cells)
        lots = (site.dice.bits(*targets.shape) | np.uint64(1)) * rock.diggable.take(targets)
        alive = np.flatnonzero(lots.any(axis=1))
        cells, ways = cells[alive], lots[alive].argmax(axis=1)
        chosen = targets[alive, ways]
        won = rock.winners(chosen)
        rock.dug[rock.around(cells)[won, ways[won]]] = True  # between two junctions, the cell that joins them
        rock.dig(chosen[won])
        top = bottom + len(cells) + int(won.sum())
        stack[bottom:top] = np.concatenate([cells, chosen[won]])
    return rock.dug.reshape(rock.shape)[MARGIN:-MARGIN, MARGIN:-MARGIN]


def _maze(site: Site) -> Ints:
    return walled(passages(site))


MAZE = Generator(
    name="maze", title="Maze", summary="Winding passages, with one way between any two cells", lay_out=_maze
)
