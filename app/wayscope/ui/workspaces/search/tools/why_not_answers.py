"""The answers of "Why not this way?", worked out off the frame loop."""

from dataclasses import dataclass

import numpy as np

from wayscope.base.prose import Prose
from wayscope.draw.map.scene import Marks
from wayscope.editor.background import Progress
from wayscope.explain.why_not.breach import Breach, find_breach
from wayscope.explain.why_not.comparison import Comparison, compare
from wayscope.explain.why_not.expected import Expected, Filler
from wayscope.explain.why_not.measures import aim_of
from wayscope.explain.why_not.sketch import Stroke
from wayscope.explain.why_not.verdict import obstacles, overlooked, verdict
from wayscope.search.driver import Budget
from wayscope.ui.workspaces.search.recording import Recording
from wayscope.world.scorer import Score, score


@dataclass(frozen=True)
class Judgement:
    recording: Recording
    expected: Expected
    score: Score
    comparison: Comparison
    sentences: list[Prose]


@dataclass(frozen=True)
class Enclosure:
    recording: Recording
    breach: Breach
    shading: Marks


def judge(
    recording: Recording, filler: Filler, strokes: tuple[Stroke, ...], budget: Budget, progress: Progress
) -> Judgement:
    world, method, result = recording.world, recording.agent.method, recording.result
    aim = aim_of(method)
    expected = filler.complete(strokes, progress.watching(budget))
    figures = score(world, expected.path)
    comparison = compare(world, aim, expected.path, result)
    sentences = obstacles(world, expected)
    if expected.drawn:
        sentences += [verdict(world, method, aim, comparison, result), *overlooked(aim, figures, result)]
    return Judgement(recording, expected, figures, comparison, sentences)


def enclose(recording: Recording, budget: Budget, progress: Progress) -> Enclosure:
    breach = find_breach(recording.world, recording.agent.start, recording.agent.goal, progress.watching(budget))
    return Enclosure(recording, breach, Marks(breach.reached.view(np.uint8), 1, np.empty(0, np.int64)))
