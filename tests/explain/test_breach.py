"""The fewest walls to remove, against trying every smaller set of walls."""

import math
import random
import threading
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, shape_name
from tests.support.reference import Board, least_costs
from wayscope.base.errors import WayscopeError
from wayscope.explain.why_not.breach import find_breach
from wayscope.search.driver import Budget


class QuickBoard(Board):
    """Many sets of walls are tried on one shape, so its geometry is measured once."""

    rings = {}  # noqa: RUF012

    def ring(self, *place):
        key = self.grid, self.layout, place
        if key not in self.rings:
            self.rings[key] = super().ring(*place)
        return self.rings[key]


def without(board, walls):
    rows = [[1 if (x, y) in walls else cost for x, cost in enumerate(row)] for y, row in enumerate(board.costs)]
    return replace(board, costs=tuple(map(tuple, rows)))


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_the_walls_open_a_route_and_no_fewer_do(shape):
    dice, counts = random.Random(str(shape)), set()
    for corners in ("never", "one", "always") * 6:
        width, height = dice.choice(((4, 4), (3, 5), (5, 3)))
        cells = [(x, y) for y in range(height) for x in range(width)]
        start, goal = dice.sample([dice.choice(cells[:3]), dice.choice(cells[-3:])], 2)
        walls = dice.sample([cell for cell in cells if cell not in (start, goal)], dice.randint(7, 12))
        costs = tuple(tuple(math.inf if (x, y) in walls else 1 for x in range(width)) for y in range(height))
        board = QuickBoard(costs, *shape, corners)

        breach = find_breach(map_of(board), start, goal, Budget())

        chosen = [cells[number] for number in breach.walls]
        assert {(x, y) for y, x in np.argwhere(breach.reached).tolist()} == set(least_costs(board, start))
        assert set(chosen) <= set(walls)
        assert goal in least_costs(without(board, chosen), start)
        for fewer in combinations(walls, len(chosen) - 1) if chosen else ():
            assert goal not in least_costs(without(board, fewer), start)
        counts.add(len(chosen))
    assert max(counts) > 1


def test_a_staggered_map_of_one_row_cannot_be_opened():
    world = ws.Map.from_array([[1, 0, 1]], "iso", layout="odd-r")
    assert find_breach(world, (0, 0), (2, 0), Budget()).walls is None


def test_a_flood_of_several_slices_is_exact_and_can_be_cancelled():
    costs, cancel = np.ones((600, 1000)), threading.Event()
    costs[:, [700, 701, 900]] = 0
    world = ws.Map.from_array(costs)
    breach = find_breach(world, (0, 0), (999, 599), Budget())
    assert (breach.reached_count, len(breach.walls)) == (600 * 700, 3)
    with pytest.raises(WayscopeError, match="cancelled"):
        find_breach(world, (0, 0), (999, 599), Budget(cancel=cancel, on_progress=lambda _: cancel.set()))
