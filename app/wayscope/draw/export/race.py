"""The animation of a race. Its moments are times on the race's clock."""

import math
from functools import cached_property

import numpy as np
from pygame import Rect

from wayscope.base.prose import Prose, counted, figure, plain, prose
from wayscope.draw.export.animation import (
    CAPTION_HEIGHT,
    Act,
    Animation,
    Pane,
    Slide,
    Staging,
    describe_map,
    draw_caption,
    paced,
)
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.race import MOST_SHOWN, USUAL_LAYERS, Runner, pane_scene, runners_of, shared_scene
from wayscope.draw.scenes.race_panes import GAP, draw_card, draw_foot, draw_head, map_rect, pane_rects, state_of
from wayscope.explain.ties import step_sentence
from wayscope.races.race import Race, Racer
from wayscope.races.verdict import verdict
from wayscope.world.map import Map

SMALLEST_WITH_PANES = 480, 360
LEAST_THINKING_SECONDS = 3
MOST_TICKS_A_MOVE = 8  # on a page


class RaceAnimation(Animation):
    """With a racer that is `followed`, all are on one map, over that one's search."""

    subject = "race"
    usual_layers = USUAL_LAYERS

    def __init__(self, world: Map, race: Race, staging: Staging | None = None, followed: int | None = None) -> None:
        super().__init__(world, race.duration, staging)
        self.race = race
        self.followed = followed

    @cached_property
    def _runners(self) -> list[Runner]:
        return runners_of(self.race)

    def acts(self, until: float) -> list[Act]:
        """The clock runs evenly, unless the thinking would then be too short to see."""
        whole = paced(0, until, 4, 12)
        thought = max(racer.thinking for racer in self.race.line_up[:MOST_SHOWN])
        if 0 < thought < until and whole.seconds * thought / until < LEAST_THINKING_SECONDS:
            return [Act(0, thought, LEAST_THINKING_SECONDS), paced(thought, until, 4, 9)]
        return [whole]

    def draw(self, painter: Painter, moment: float) -> None:
        world = self.world
        runners = self._runners
        area = painter.bounds
        theme = painter.theme
        for runner in runners:
            runner.go_to(moment)
        is_small = area.width < SMALLEST_WITH_PANES[0] or area.height < SMALLEST_WITH_PANES[1]
        title = world.name or "Race"
        details = self._details(moment)
        if is_small or self.followed is not None:
            scene = shared_scene(world, runners, runners[self.followed or 0], theme, self.layers)
            if is_small:
                self._draw_map(painter, self._view(painter, area), scene)
            else:
                self._draw_captioned(painter, scene, title, details)
            return
        draw_caption(painter, Rect(2 * GAP, 0, area.width - 4 * GAP, CAPTION_HEIGHT + 4), title, details)
        area = Rect(GAP, CAPTION_HEIGHT, area.width - 2 * GAP, area.height - CAPTION_HEIGHT - GAP)
        for runner, card in zip(runners, pane_rects(world, area, len(runners)), strict=True):
            draw_card(painter, card, theme.border)
            draw_head(painter, card, runner, state_of(runner, theme))
            draw_foot(painter, card, runner, moment)
            scene = pane_scene(world, runner, theme, self.layers)
            self._draw_map(painter, self._view(painter, map_rect(card), 2), scene, theme.panel)

    def stops(self, until: float) -> list[float]:
        """Each expansion while someone thinks; and each tick, or as many as show every move, and each arrival."""
        race, (expansions, ticks) = self.race, self._counts(until)
        moments = {step / race.think_rate for step in range(expansions + 1)} | {until}
        moments |= set(np.linspace(0, math.ceil(until), ticks + 1).tolist())
        return sorted(one for one in moments | {racer.finish or 0 for racer in race.racers} if one <= until)

    def count_stops(self, until: float) -> int:
        return sum(self._counts(until)) + len(self.race.racers)

    def _counts(self, until: float) -> tuple[int, int]:
        racers = self.race.line_up[:MOST_SHOWN]
        expansions = min(max(racer.expanded for racer in racers), int(until * self.race.think_rate))
        return expansions, min(math.ceil(until), MOST_TICKS_A_MOVE * max(len(racer.path) for racer in racers))

    def _slide(self, moment: float, theme: Theme) -> Slide:
        panes = []
        for runner in self._runners:
            runner.go_to(moment)
            racer, replay = runner.racer, runner.replay
            sentence = step_sentence(replay) if replay and runner.moment.phase == "thinking" else _outcome(racer)
            title = f"{racer.name} · {state_of(runner, theme)[0]}"
            panes.append(Pane(pane_scene(self.world, runner, theme, self.layers), title, sentence, replay))
        return Slide(self._details(moment), panes)

    def _details(self, time: float) -> str:
        race = self.race
        shown = len(self._runners)
        clock = f"tick {figure(time)} of {figure(race.duration)} · {describe_map(self.world)}"
        details = plain(verdict(race)) if time == race.duration else clock
        if shown < len(race.racers):
            return f"the first {shown} of {counted(len(race.racers), 'racer')} · {details}"
        return details


def _outcome(racer: Racer) -> Prose:
    found = f"it has a route that costs <b>{figure(racer.travel)}</b>" if racer.travel is not None else "{reason}"
    return prose(f"After {counted(racer.expanded, 'expansion')}, {found}.", reason=racer.reason)
