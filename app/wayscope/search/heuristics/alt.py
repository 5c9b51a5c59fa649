"""ALT (Goldberg and Harrelson 2005): estimates from the true costs to and from a few cells, the landmarks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.base.compiled.clock import work_clock
from wayscope.base.parameters import Number, Value
from wayscope.base.prose import figure
from wayscope.search.driver import Budget, Unfinished
from wayscope.search.estimator import Estimator
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.heuristics.geometric import Distance, distance_to, tightest
from wayscope.search.heuristics.landmark_tables import NO_REGION, LandmarkTables, landmark_tables_of
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER
from wayscope.search.space.fog import SIGHT
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT
from wayscope.search.trace.view import Figures, Lines, TraceView
from wayscope.world.grid import Cell, Floats
from wayscope.world.map import Map

# The estimate that landmarks give. By the triangle inequality, for any landmark L,
#
# cost(n, goal) ≥ cost(L, goal) - cost(L, n)        cost(n, goal) ≥ cost(n, L) - cost(goal, L)

JUST_UNDER = 1 - 1e-12  # the difference of two long sums holds their rounding errors, which must not raise it


@part
class LandmarkBound(NamedTuple):
    geometric: Distance
    outward: Floats
    inward: Floats
    first: int  # it asks the landmarks from this one
    end: int  # to the one before this
    goal: int

    def estimate(self, state: int) -> float:
        best = self.geometric.estimate(state)
        for landmark in range(self.first, self.end):
            best = max(best, self.bound_by(landmark, state))
        return best

    def bound_by(self, landmark: int, cell: int) -> float:
        here, goal = (u(cell), u(landmark)), (u(self.goal), u(landmark))
        behind: float = self.outward[goal] * JUST_UNDER - self.outward[here]
        beyond: float = self.inward[here] * JUST_UNDER - self.inward[goal]
        return max(behind, beyond)

    def aimed_at(self, goal: int) -> "LandmarkBound":
        return LandmarkBound(self.geometric.aimed_at(goal), self.outward, self.inward, self.first, self.end, goal)


def bound_for(tables: LandmarkTables, asked: range, backward: bool, world: Map, end: Cell) -> LandmarkBound:
    """Of the cost to `end`; or, `backward`, of the cost from it, which is the same with every move turned round."""
    geometric = distance_to(world, end, tightest(world), world.cost_range[0])
    both_ways = (tables.inward, tables.outward) if backward else (tables.outward, tables.inward)
    return LandmarkBound(geometric, *both_ways, asked.start, asked.stop, world.number(end))


def best_landmark(bound: LandmarkBound, cell: int) -> int:
    return max(range(bound.first, bound.end), key=lambda landmark: bound.bound_by(landmark, cell))


# Adds the landmarks to what any algorithm's own view shows.

ICON, TONE, GIVING_ICON, GIVING_TONE = "map-pin", "text", "star", "path"
KEYS = ((ICON, TONE, "Landmark"), (GIVING_ICON, GIVING_TONE, "Gives h"))


@dataclass
class LandmarkView:
    """It answers for `figures` and `facts`, and hands every other question to the algorithm's view."""

    inner: TraceView
    world: Map
    tables: LandmarkTables
    asked: range
    goal: int

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "inner"), name)

    def figures(self, replay: Replay) -> Figures:
        figures, (cell, giver, _, _) = self.inner.figures(replay), self._source_of_h(replay)
        others = sorted({self._cell_of(landmark) for landmark in self.asked} - {giver})
        figures = replace(figures, badges=[*figures.badges, *((one, ICON, TONE) for one in others)])
        if giver is not None:
            figures.badges.append((giver, GIVING_ICON, GIVING_TONE))
            figures.outlines = [*figures.outlines, (np.array([giver]), GIVING_TONE)]
            figures.lines = [*figures.lines, Lines(np.array([[cell, giver]]), TONE, dotted=True)]
        return figures

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        cell, giver, h, geometric = self._source_of_h(replay)
        if cell is None:
            fact = "Landmarks", str(len({self._cell_of(landmark) for landmark in self.asked}))
        elif giver is None:
            fact = "No landmark beats the distance", figure(geometric)
        else:
            fact = f"h by landmark {self.world.cell(giver)}", f"{figure(h)}, not {figure(geometric)}"
        return [*self.inner.facts(replay), fact]

    def _source_of_h(self, replay: Replay) -> tuple[int | None, int | None, float, float]:
        """The current cell, the landmark that gives its h, that h, and the h that it would have with no landmarks."""
        if replay.current_event == NO_EVENT or replay.at_end or not self.asked:
            return None, None, 0.0, 0.0
        cell, (end, backward) = int(replay.trace.states[replay.current_event]), self.inner.aim(replay, self.goal)
        bound = bound_for(self.tables, self.asked, backward, self.world, self.world.cell(end))
        landmark, geometric = best_landmark(bound, cell), bound.geometric.estimate(cell)
        h = bound.bound_by(landmark, cell)
        return cell, self._cell_of(landmark) if geometric < h * CHEAPER else None, h, geometric

    def _cell_of(self, landmark: int) -> int:
        return int(self.tables.landmarks[landmark, self.tables.regions[self.goal]])


USUAL_COUNT = 8
LANDMARKS = Number("landmarks", "How many landmarks are placed", USUAL_COUNT, 1, 64, slider_most=32, whole=True)


def run_with_landmarks(algorithm: Algorithm, problem: SearchProblem, only_best: bool) -> SearchOutcome:
    """Placing them counts against the budget, but is no part of the search's time or counts."""
    world, count = problem.world, int(problem.params[LANDMARKS.name])
    began = work_clock()
    try:
        tables = landmark_tables_of(world, count, problem.budget, began)
    except Unfinished as error:
        return SearchOutcome(error.termination(), np.empty(0, np.int64), 0, 0, 0, None)
    budget = problem.budget.after(work_clock() - began)

    asked = _worth_asking(tables, count, only_best, problem)
    toward, away_from = (partial(bound_for, tables, asked, backward) for backward in (False, True))
    heuristic = replace(problem.heuristic, toward=toward, away_from=away_from)
    outcome = algorithm.run(replace(problem, heuristic=heuristic, budget=budget))
    if outcome.trace:
        view = LandmarkView(outcome.trace.view, world, tables, asked, world.number(problem.goal))
        outcome.trace = replace(outcome.trace, view=cast(TraceView, view))
    return outcome


def _worth_asking(tables: LandmarkTables, count: int, only_best: bool, problem: SearchProblem) -> range:
    start, goal = problem.world.number(problem.start), problem.world.number(problem.goal)
    if tables.regions[start] != tables.regions[goal] or tables.regions[goal] == NO_REGION:
        return range(0)  # no landmark reaches both
    if not only_best:
        return range(count)
    best = best_landmark(bound_for(tables, range(count), False, problem.world, problem.goal), start)
    return range(best, best + 1)


def _outside_a_search(backward: bool, world: Map, end: Cell) -> Estimator:
    """With no parameters and no start to go by, it asks all the usual landmarks."""
    tables = landmark_tables_of(world, USUAL_COUNT, Budget(), work_clock())
    return bound_for(tables, range(USUAL_COUNT), backward, world, end)


def _refusal(params: Mapping[str, Value]) -> str:
    if not params.get(SIGHT.name):
        return ""
    return "landmarks need the whole map, which fog hides: use the heuristic auto, or set sight to 0"


def _entry(name: str, title: str, summary: str, only_best: bool) -> Heuristic:
    return Heuristic(
        name=name,
        title=title,
        summary=summary,
        toward=partial(_outside_a_search, False),
        away_from=partial(_outside_a_search, True),
        is_admissible=lambda _: True,
        parameters=(LANDMARKS,),
        knows_map=True,
        run=partial(run_with_landmarks, only_best=only_best),
        refusal_of_params=_refusal,
        keys=KEYS,
    )


ALT = _entry("alt", "ALT", "Landmarks: the best bound that any of them gives", only_best=False)
ALT_BEST = _entry("alt-best", "ALT, best only", "Only the landmark that is best at the start", only_best=True)
