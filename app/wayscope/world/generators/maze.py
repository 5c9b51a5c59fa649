"""A perfect maze, by depth-first search: dig on at random, and back out of each dead end.

So that NumPy does the work, a large map has many diggers at once. Doors then join their mazes into one.
"""

import numpy as np

from wayscope.world.generators.dice import Dice
from wayscope.world.generators.generator import Generator, Mask, Site, walled
from wayscope.world.grid import Ints

DIGGERS_APART = 32  # in cells; a multiple of 4, so that their junctions line up on a staggered grid too
DOORS_TRIED = 4  # between two mazes
BATCH = 1 << 18  # cells looked at together, to bound the memory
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
        self.inside, self.diggable = diggable.ravel(), diggable.flatten()
        self.owners = np.zeros(height * width, np.int32)  # who dug a cell, from 1; nobody between two junctions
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

    def dig(self, cells: Ints, owners: Ints) -> None:
        self.dug[cells], self.diggable[cells], self.owners[cells] = True, False, owners
        for side in () if self.by_junctions else self.around(cells).T:
            self.diggable[side] &= ~self.beside_dug.take(side)
            self.beside_dug[side] = True


def passages(site: Site) -> Mask:
    """The free cells. Joined across their edges, they form a tree."""
    rock = _Rock(site)
    height, width = rock.shape
    rows, columns = (np.arange(rock.inside.argmax() % width, side, DIGGERS_APART) for side in (height, width))
    starts = (rows[:, None] * width + columns).ravel()
    is_narrow = min(site.width, site.height) < DIGGERS_APART // 2  # two mazes might meet with no place for a door
    starts = starts[:1] if is_narrow else starts[rock.inside[starts]]
    _dig_from(rock, starts, site.dice)
    if len(starts) > 1:
        _join(rock, len(starts), site.dice)
    return rock.dug.reshape(rock.shape)[MARGIN:-MARGIN, MARGIN:-MARGIN]


def _dig_from(rock: _Rock, cells: Ints, dice: Dice) -> None:
    came_from = np.zeros(rock.dug.size, np.int32)  # 0 at a start, where its digger ends
    rock.dig(cells, np.arange(len(cells)) + 1)
    while len(cells):
        targets = rock.targets(cells)
        lots = (dice.bits(*targets.shape) | np.uint64(1)) * rock.diggable.take(targets)
        can_dig = lots.any(axis=1)
        backed, cells, ways = came_from.take(cells[~can_dig]), cells[can_dig], lots[can_dig].argmax(axis=1)
        chosen = targets[can_dig, ways]
        won = rock.winners(chosen)
        left, reached = cells[won], chosen[won]
        rock.dug[rock.around(cells)[won, ways[won]]] = True  # between two junctions, the cell that joins them
        rock.dig(reached, rock.owners.take(left))
        came_from[reached] = left
        cells = np.concatenate([reached, cells[~won], backed[backed > 0]])


def _join(rock: _Rock, mazes: int, dice: Dice) -> None:
    """Kruskal's algorithm: in random order, open each door between two mazes that are not yet joined."""
    leaders = list(range(mazes + 1))

    def leader(maze: int) -> int:
        while leaders[maze] != maze:
            leaders[maze] = leaders[leaders[maze]]
            maze = leaders[maze]
        return maze

    doors = _doors(rock)
    doors = doors[np.argsort(dice.bits(len(doors)), kind="stable")]
    pairs = (doors[:, 1] * (mazes + 1) + doors[:, 2]) * DOORS_TRIED + np.arange(len(doors)) % DOORS_TRIED
    for door, one, other in doors[np.sort(np.unique(pairs, return_index=True)[1])].tolist():
        if leader(one) != leader(other) and rock.dug.take(rock.around(np.array([door]))).sum() == 2:
            leaders[leader(one)] = leader(other)
            rock.dug[door] = True


def _doors(rock: _Rock) -> Ints:
    """A row for each wall that touches just two dug cells, of different mazes: its number, and those mazes."""
    walls, found = np.flatnonzero(rock.inside & ~rock.dug), []
    for first in range(0, len(walls), BATCH):
        cells = walls[first : first + BATCH]
        owners = rock.owners.take(rock.around(cells).T.copy())
        one = owners.max(axis=0)
        other = owners.sum(axis=0) - one
        is_door = (np.count_nonzero(owners, axis=0) == 2) & (one != other)
        found.append(np.column_stack([cells[is_door], one[is_door], other[is_door]]))
    return np.concatenate(found)


def _maze(site: Site) -> Ints:
    return walled(passages(site))


MAZE = Generator(
    name="maze", title="Maze", summary="Winding passages, with one way between any two cells", lay_out=_maze
)
