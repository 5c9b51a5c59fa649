"""Adds the landmarks to what any algorithm's own lens shows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wayscope.base.prose import figure
from wayscope.search.heuristics.landmark_bound import best_landmark, bound_for
from wayscope.search.heuristics.survey import Survey
from wayscope.search.lens import Figures, Lens, Lines
from wayscope.search.ranking import CHEAPER
from wayscope.search.replay import Replay
from wayscope.search.trace import NO_EVENT
from wayscope.world.map import Map

ICON, TONE, GIVING_ICON, GIVING_TONE = "map-pin", "text", "star", "path"
KEYS = ((ICON, TONE, "Landmark"), (GIVING_ICON, GIVING_TONE, "Gives h"))


@dataclass
class LandmarkLens:
    """It answers for `figures` and `facts`, and hands every other question to the algorithm's lens."""

    inner: Lens
    world: Map
    survey: Survey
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
        bound = bound_for(self.survey, self.asked, backward, self.world, self.world.cell(end))
        landmark, geometric = best_landmark(bound, cell), bound.geometric.estimate(*self.world.cell(cell))
        h = bound.bound_by(landmark, cell)
        return cell, self._cell_of(landmark) if geometric < h * CHEAPER else None, h, geometric

    def _cell_of(self, landmark: int) -> int:
        return int(self.survey.landmarks[landmark, self.survey.regions[self.goal]])
