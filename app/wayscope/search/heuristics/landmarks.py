"""ALT (Goldberg and Harrelson 2005): estimates from the true costs to and from a few cells, the landmarks."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from wayscope.base.compiled.clock import work_clock
from wayscope.base.parameters import Number, Value
from wayscope.search.driver import GAVE_UP, Budget, Ending, Unfinished
from wayscope.search.fog import SIGHT
from wayscope.search.heuristics.entry import Estimator, Heuristic
from wayscope.search.heuristics.landmark_bound import best_landmark, bound_for
from wayscope.search.heuristics.landmark_lens import KEYS, LandmarkLens
from wayscope.search.heuristics.survey import Survey, survey_of
from wayscope.search.heuristics.survey_loops import NO_REGION
from wayscope.search.lens import Lens
from wayscope.world.grid import Cell
from wayscope.world.map import Map

if TYPE_CHECKING:
    from wayscope.search.query import Algorithm, Outcome, Query

USUAL_COUNT = 8
LANDMARKS = Number("landmarks", "How many landmarks are placed", USUAL_COUNT, 1, 64, slider_most=32, whole=True)


def run_with_landmarks(algorithm: "Algorithm", query: "Query", only_best: bool) -> "Outcome":
    """Placing them counts against the budget, but is no part of the search's time or counts."""
    from wayscope.search.query import Outcome  # a query holds a heuristic, so its module imports this one

    world, count = query.world, int(query.params[LANDMARKS.name])
    began = work_clock()
    try:
        survey = survey_of(world, count, query.budget, began)
    except Unfinished as error:
        return Outcome(Ending(GAVE_UP, str(error), 0.0), np.empty(0, np.int64), 0, 0, 0, None)
    budget = query.budget.after(work_clock() - began)

    asked = _worth_asking(survey, count, only_best, query)
    toward, away_from = (partial(bound_for, survey, asked, backward) for backward in (False, True))
    heuristic = replace(query.heuristic, toward=toward, away_from=away_from)
    outcome = algorithm.run(replace(query, heuristic=heuristic, budget=budget))
    if outcome.trace:
        lens = LandmarkLens(outcome.trace.lens, world, survey, asked, world.number(query.goal))
        outcome.trace = replace(outcome.trace, lens=cast(Lens, lens))
    return outcome


def _worth_asking(survey: Survey, count: int, only_best: bool, query: "Query") -> range:
    start, goal = query.world.number(query.start), query.world.number(query.goal)
    if survey.regions[start] != survey.regions[goal] or survey.regions[goal] == NO_REGION:
        return range(0)  # no landmark reaches both
    if not only_best:
        return range(count)
    best = best_landmark(bound_for(survey, range(count), False, query.world, query.goal), start)
    return range(best, best + 1)


def _outside_a_search(backward: bool, world: Map, end: Cell) -> Estimator:
    """With no parameters and no start to go by, it asks all the usual landmarks."""
    survey = survey_of(world, USUAL_COUNT, Budget(), work_clock())
    return bound_for(survey, range(USUAL_COUNT), backward, world, end)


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
        refusal=_refusal,
        keys=KEYS,
    )


ALT = _entry("alt", "ALT", "Landmarks: the best bound that any of them gives", only_best=False)
ALT_BEST = _entry("alt-best", "ALT, best only", "Only the landmark that is best at the start", only_best=True)
