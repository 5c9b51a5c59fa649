"""Makes a sketch into a legal route from the start to the goal, filling each gap with the best route across it."""

from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError
from wayscope.explain.why_not.barriers import Barrier, barriers_along
from wayscope.explain.why_not.breach import reach_of
from wayscope.explain.why_not.sketch import Stroke, legal_runs
from wayscope.search.driver import Budget
from wayscope.search.fields import flow_field_to
from wayscope.search.result import Result
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map

Runs = list[list[Cell]]  # the parts of one stroke that can be walked
MOST_LEGS_KEPT = 2000


@dataclass(frozen=True)
class Expected:
    """The legal route that was made from a sketch, and where the sketch could not be followed."""

    path: Ints  # (n, 2)
    drawn: list[Ints]
    filled: list[Ints]
    walls: list[Cell]  # that the sketch enters
    corners: list[Cell]  # walls whose corners it may not cut
    cut_off: list[Cell]  # the first cell of each part that the start cannot reach
    barriers: list[Barrier] = field(default_factory=list)  # the cliffs, fences and narrow gaps that it meets


class Filler:
    """Fills the gaps of sketches on one map, whose goal is reachable. It caches legs, as a drag changes only one."""

    def __init__(self, world: Map, start: Cell, goal: Cell, best_by: SolverConfig) -> None:
        self.world, self.start, self.goal, self.best_by = world, start, goal, best_by
        self._reached: NDArray[np.bool_] | None = None
        self._legs: dict[tuple[Cell, Cell, int | None], Result] = {}

    def complete(self, strokes: tuple[Stroke, ...], budget: Budget) -> Expected:
        if self._reached is None:
            self._reached = reach_of(self.world, self.start, budget)
            if self.world.level.has_one_way_moves:
                self._reached &= np.isfinite(flow_field_to(self.world, [self.goal], budget).cost)
        reached = self._reached
        walkable = []
        walls = []
        corners = []
        cut_off = []
        for runs, entered, clipped in (legal_runs(self.world, stroke) for stroke in strokes):
            walls += entered
            corners += clipped
            cut_off += [run[0] for run in runs if not reached[run[0][::-1]]]
            kept = ([cell for cell in run if reached[cell[::-1]]] for run in runs if reached[run[0][::-1]])
            if runs := list(kept):
                walkable.append(runs)
        orders = [walkable, walkable[::-1]] if len(walkable) > 1 and self._can_turn else [walkable]
        _, runs = min((self._turned(order, budget) for order in orders), key=lambda option: round(option[0], 6))
        cells = [self.start]
        filled = []
        timed = self.best_by.algorithm is not None
        for run in (*runs, [self.goal]):
            if cells[-1] != run[0] and self._is_out_of_reach(cells[-1], run[0], budget):
                cut_off.append(run[0])
                runs.remove(run)
                continue
            if cells[-1] != run[0]:
                filled.append(self._leg(cells[-1], run[0], len(cells) - 1 if timed else None, budget).path)
                cells += [(x, y) for x, y in filled[-1][1:].tolist()]
            cells += run[1:]
        return Expected(
            np.array(cells), list(map(np.array, runs)), filled, walls, corners, cut_off, self._barriers(strokes)
        )

    @property
    def _can_turn(self) -> bool:
        """Whether a stroke may be walked the other way. With one-way moves it is taken as it was drawn."""
        return not self.world.level.has_one_way_moves

    def _is_out_of_reach(self, first: Cell, last: Cell, budget: Budget) -> bool:
        """After a one-way move, part of the sketch may be."""
        return not self._can_turn and find_route(self.world, first, last, SolverConfig(), budget).status == "no_path"

    def _barriers(self, strokes: tuple[Stroke, ...]) -> list[Barrier]:
        world = self.world
        if world.ground.is_plain:
            return []
        parts = (np.array(list(part)) for one in strokes for is_on, part in groupby(one, world.contains) if is_on)
        return [one for part in parts for one in barriers_along(world, part) if world.unsized.is_free(one.at)]

    def _turned(self, strokes: list[Runs], budget: Budget) -> tuple[float, Runs]:
        """Reverse any stroke that was drawn backward, choosing the directions that leave the least to fill in."""
        if not self._can_turn:
            return 0.0, [run for runs in strokes for run in runs]
        options: list[tuple[float, Runs]] = [(0.0, [[self.start]])]
        for runs in (*strokes, [[self.goal]]):
            ways = runs, [run[::-1] for run in reversed(runs)]
            options = [self._best_before(way, options, budget) for way in ways]
        cost, runs = options[0]
        return cost, runs[1:-1]

    def _best_before(self, way: Runs, options: list[tuple[float, Runs]], budget: Budget) -> tuple[float, Runs]:
        costs = [cost + (self._leg(runs[-1][-1], way[0][0], None, budget).cost or 0) for cost, runs in options]
        best = int(np.argmin(np.round(costs, 6)))
        return costs[best], options[best][1] + way

    def _leg(self, first: Cell, last: Cell, tick: int | None, budget: Budget) -> Result:
        """The best route between two cells when leaving at `tick`; or, with no tick, the cheapest."""
        if (first, last, tick) not in self._legs:
            world, method = (self.world, SolverConfig()) if tick is None else (self.world.later_by(tick), self.best_by)
            leg = find_route(world, first, last, method, replace(budget, on_progress=None))
            if leg.status != "found":
                raise WayscopeError(f"the gap from {first} to {last} was not filled in: {leg.reason}")
            if len(self._legs) >= MOST_LEGS_KEPT:
                self._legs.clear()
            self._legs[first, last, tick] = leg
        return self._legs[first, last, tick]
