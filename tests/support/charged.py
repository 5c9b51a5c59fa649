"""Random resources as plain data, and plain, slow searches over them that share nothing with the engine."""

import heapq
import math
import random
from dataclasses import dataclass

import numpy as np

from tests.support.boards import Problem, map_of
from wayscope.world.resources.charges import Charges, Outcome
from wayscope.world.resources.resource import Resource

CYCLE = 6  # every list below has a length that divides it


@dataclass(frozen=True)
class Layer:
    rate: tuple
    dependent: bool
    charge_at: dict  # a cell's outcomes, each a list of amounts and a list of chances


@dataclass(frozen=True)
class Charged:
    problem: Problem
    layers: list
    distance_rate: float

    def world(self):
        plain, resources = map_of(self.problem.board), []
        for place, layer in enumerate(self.layers):
            cells = np.zeros(plain.kinds.shape, np.uint8)
            for number, (x, y) in enumerate(layer.charge_at, 1):
                cells[y, x] = number
            charges = Charges.of([tuple(Outcome(*one) for one in charge) for charge in layer.charge_at.values()])
            resources.append(Resource(f"r{place}", cells, charges, ".", layer.rate, layer.dependent))
        return plain.changed(resources=tuple(resources), distance_rate=self.distance_rate)

    def moves(self, cell, waits):
        return [*self.problem.board.neighbours[cell].items(), *[(cell, 1)] * waits]

    def step_weight(self, cell, tick, cost, spared):
        """The weight of arriving, and afterwards the chance that each dependent outcome has not happened."""
        weight, after = self.distance_rate * cost, dict(spared)
        for place, layer in enumerate(self.layers):
            for k, (amounts, chances) in enumerate(layer.charge_at.get(cell, ())):
                weight += at(layer.rate, tick) * at(amounts, tick) * at(chances, tick) * spared.get((place, k), 1)
                if layer.dependent:
                    after[place, k] = spared.get((place, k), 1) * (1 - at(chances, tick))
        return weight, after

    def risk(self, cell, tick):
        outcomes = [one for layer in self.layers for one in layer.charge_at.get(cell, ())]
        return max((at(c, tick) for a, c in outcomes if at(a, tick) > 0 and at(c, tick) < 1), default=0)

    def weight_of(self, path):
        cells, total, spared = [tuple(cell) for cell in path.tolist()], 0, {}
        for tick in range(1, len(cells)):
            cost = self.problem.board.route_cost(cells[tick - 1 : tick + 1])
            weight, spared = self.step_weight(cells[tick], tick, cost, spared)
            total += weight
        return total

    def least(self, price, waits):
        """Dijkstra over (cell, tick). `price(cell, tick, cost)` is a pair, which adds up part by part."""
        frontier, settled = [((0, 0), (0, 0), self.problem.start, 0)], set()
        while frontier:
            _, total, cell, tick = heapq.heappop(frontier)
            if cell == self.problem.goal:
                return total
            if (cell, tick) not in settled:
                settled.add((cell, tick))
                for other, cost in self.moves(cell, waits):
                    more = tuple(a + b for a, b in zip(total, price(other, tick + 1, cost), strict=True))
                    heapq.heappush(frontier, ((round(more[0], 9), more[1]), more, other, (tick + 1) % CYCLE))
        return None

    def least_weight_by_any_walk(self, most_steps, bound):
        """Tries every walk of up to so many steps, waits included, that could weigh less than `bound`."""

        def walk(cell, tick, total, spared):
            nonlocal bound
            if cell == self.problem.goal:
                bound = min(bound, total)
            elif tick < most_steps and total < bound:
                for other, cost in self.moves(cell, waits=True):
                    weight, after = self.step_weight(other, tick + 1, cost, spared)
                    walk(other, tick + 1, total + weight, after)

        walk(self.problem.start, 0, 0, {})
        return bound


def at(values, tick):
    return values[tick % len(values)]


def charged(problem, seed, timed, dependent=False):
    dice = random.Random(seed)

    def values(*choices):
        return tuple(dice.choice(choices) for _ in range(dice.choice((1, 2, 3)) if timed else 1))

    def charge():
        return [(values(0.0, 1.0, 3.0, 10.0), values(0.0, 0.1, 0.5, 0.9, 1.0)) for _ in range(dice.randint(1, 3))]

    layers = []
    for _ in range(dice.randint(1, 3)):
        share = dice.choice((0.3, 0.7, math.inf))
        charges = {cell: charge() for cell in problem.board.free_cells if dice.random() < share}
        layers.append(Layer(values(0.0, 0.1, 1.0, 1.0), dependent, charges))
    return Charged(problem, layers, dice.choice((0.0, 0.2, 1.0, 1.0)))
