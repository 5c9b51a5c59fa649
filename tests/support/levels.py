"""Random levels, and their rules read plainly, move by move. It shares no code with the engine."""

import math
import random
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations, product

from tests.support.boards import SHAPES, map_of
from tests.support.reference import ROOT_2, Board

FEATURES = ("heights", "fences", "one-way", "portals", "size")


@dataclass(frozen=True)
class LevelBoard(Board):
    heights: tuple = ()
    climb: int = 1
    drop: int = 1
    climb_cost: float = 0
    fences: tuple = ()
    one_way: tuple = ()
    portals: tuple = ()  # (from, to, cost, one way)
    size: int = 1
    rings: dict = field(default_factory=dict, compare=False)

    def ring(self, cell, radius, first_angle=0):
        if (cell, radius) not in self.rings:
            self.rings[cell, radius] = super().ring(cell, radius)
        return self.rings[cell, radius]

    def rise(self, a, b):
        return self.heights[b[1]][b[0]] - self.heights[a[1]][a[0]] if self.heights else 0

    def is_barred(self, a, b):
        return (a, b) in self.fences or (b, a) in self.fences or (b, a) in self.one_way

    def is_legal(self, a, b):
        if not (self.is_free(a) and self.is_free(b) and -self.drop <= self.rise(a, b) <= self.climb):
            return False
        if b in self.ring(a, 1):
            return not self.is_barred(a, b)
        sides = set(self.ring(a, 1)) & set(self.ring(b, 1))
        if self.corners == "always":
            return any(not self.is_barred(a, side) and not self.is_barred(side, b) for side in sides)
        return (all if self.corners == "never" else any)(self.is_legal(a, c) and self.is_legal(c, b) for c in sides)

    def covered(self, cell):
        """In the same order from any cell."""
        if self.size == 1:
            return [cell]
        near = [(cell[0] + dx, cell[1] + dy) for dx, dy in product(range(-2, 3), repeat=2)]
        if self.grid == "hex":
            offsets = [0, *(complex(math.cos(turn), math.sin(turn)) for turn in self._hex_turns())]
        else:
            x, y = (1, 1j) if self.layout is None else ((1 + 1j) / ROOT_2, (-1 + 1j) / ROOT_2)
            offsets = [0, x, y, x + y]
        return [next(one for one in near if abs(self.centre(one) - self.centre(cell) - by) < 1e-6) for by in offsets]

    def _hex_turns(self):
        return [math.pi * (side / 3 + self.layout.endswith("q") / 6) for side in range(6)]

    def fits(self, cell):
        cells = self.covered(cell)
        inner = [(a, b) for a, b in permutations(cells, 2) if b in self.ring(a, 1)]
        return all(map(self.is_free, cells)) and all(self.is_legal(a, b) for a, b in inner)

    @cached_property
    def neighbours(self):
        bodies = {cell: self.covered(cell) for cell in self.free_cells if self.fits(cell)}
        moves = {cell: {} for cell in bodies}
        for cell, body in bodies.items():
            for radius, length in ((1, 1), (ROOT_2, self.diagonal))[: 1 + (self.moves == 8)]:
                for other in self.ring(cell, radius):
                    if other in bodies and all(map(self.is_legal, body, bodies[other])):
                        terrain = max(self.costs[y][x] for x, y in bodies[other])
                        moves[cell][other] = length * terrain + self.climb_cost * max(self.rise(cell, other), 0)
        for source, target, cost, is_one_way in self.portals:
            for a, b in [(source, target), (target, source)][: 2 - is_one_way]:
                if a in bodies and b in bodies:
                    moves[a][b] = min(cost, moves[a].get(b, cost))
        return moves


def random_level(seed, features, side=7):
    """The board, on which at least four cells can be stood on, and the same as a map with no agents."""
    dice = random.Random(f"{seed} {features}")
    side += 2 * ("size" in features)
    while True:
        rough = 0.03 if "size" in features else 0.12
        terrains = dice.choice(((1.0,), (1.0, 1.0, 3.0), (0.25, 1.0, 9.0)))
        costs = [
            [math.inf if dice.random() < rough else dice.choice(terrains) for _ in range(side)] for _ in range(side - 1)
        ]
        rules = dice.choice(("never", "one", "always")), dice.choice((ROOT_2, ROOT_2, 1.0, 2.0))
        board = LevelBoard(tuple(map(tuple, costs)), *SHAPES[seed % len(SHAPES)], *rules, size=1 + ("size" in features))
        cells = board.free_cells
        if len(edges := [(a, b) for a in cells for b in board.ring(a, 1) if a < b and board.is_free(b)]) < 12:
            continue
        edges = dice.sample(edges, 12)
        if "heights" in features:
            heights = [[(x + y) // 4 + 2 * (dice.random() < 2 * rough) for x in range(side)] for y in range(side - 1)]
            climbing = {
                "climb": dice.choice((1, 1, 2)),
                "drop": dice.choice((1, 9)),
                "climb_cost": dice.choice((0, 0.5, 3)),
            }
            board = replace(board, heights=tuple(map(tuple, heights)), **climbing)
        if "fences" in features:
            board = replace(board, fences=tuple(edges[:6]))
        if "one-way" in features:
            board = replace(board, one_way=tuple(edge[:: dice.choice((1, -1))] for edge in edges[6:]))
        if "portals" in features:
            ends = [*(dice.sample(cells, 2) for _ in range(3)), edges[0]]
            board = replace(
                board, portals=tuple((*pair, dice.choice((0.1, 1, 4)), dice.random() < 0.5) for pair in ends)
            )
        if len(board.neighbours) >= 4:
            return board, level_map_of(board)


def level_map_of(board):
    world = map_of(board).with_fences(board.fences).with_one_way(board.one_way)
    if board.heights:
        world = world.with_heights(board.heights, climb=board.climb, drop=board.drop, climb_cost=board.climb_cost)
    for source, target, cost, one_way in board.portals:
        world = world.with_portal(source, target, cost=cost, one_way=one_way)
    return world
