"""How a map is cut into square clusters of its own coordinates, numbered row by row."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, part, wide
from wayscope.world.grid import Ints
from wayscope.world.moves import REACH

Box = tuple[int, int, int, int]  # left, top, right and bottom. The last two are just outside it


@helper
def in_box(box: Box, x: int, y: int) -> bool:
    return (box[0] <= x) & (x < box[2]) & (box[1] <= y) & (y < box[3])


@part
class Clusters(NamedTuple):
    size: int
    width: int  # of the map
    height: int
    columns: int
    rows: int

    def cluster_at(self, x: int, y: int) -> int:
        size = np.uint32(self.size)
        return wide(np.uint32(y) // size) * self.columns + wide(np.uint32(x) // size)

    def box_of(self, cluster: int) -> Box:
        left, top = cluster % self.columns * self.size, cluster // self.columns * self.size
        return left, top, min(left + self.size, self.width), min(top + self.size, self.height)


def cut_into(size: int, width: int, height: int) -> Clusters:
    return Clusters(size, width, height, -(-width // size), -(-height // size))


def clusters_of(clusters: Clusters, cells: Ints) -> Ints:
    y, x = np.divmod(cells, clusters.width)
    numbers: Ints = y // clusters.size * clusters.columns + x // clusters.size
    return numbers


def touched_by(clusters: Clusters, cells: Ints) -> Ints:
    """The clusters in which a change to `cells` can alter a move."""
    touched = np.zeros((clusters.rows, clusters.columns), bool)
    y, x = np.divmod(cells, clusters.width)
    for dx in (-REACH, 0, REACH):
        for dy in (-REACH, 0, REACH):
            near_x, near_y = (x + dx).clip(0, clusters.width - 1), (y + dy).clip(0, clusters.height - 1)
            touched[near_y // clusters.size, near_x // clusters.size] = True
    return np.flatnonzero(touched)


def with_neighbours(clusters: Clusters, numbers: Ints) -> Ints:
    near = np.zeros((clusters.rows + 2, clusters.columns + 2), bool)
    row, column = np.divmod(numbers, clusters.columns)
    for dy, dx in np.ndindex(3, 3):
        near[row + dy, column + dx] = True
    return np.flatnonzero(near[1:-1, 1:-1])
