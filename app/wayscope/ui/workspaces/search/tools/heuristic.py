"""The search tool that colours the map by h, by the true cost, or by their difference."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted, figure, prose
from wayscope.draw.map.gradient import (
    APART,
    BLANK,
    LOWEST,
    LOWEST_EXCESS,
    STEPS,
    Gradient,
    hatch_colour,
    level_colour,
    steps_of,
)
from wayscope.draw.map.projection import FULL_SIZE
from wayscope.draw.map.scene import Scene, Segments, Values
from wayscope.draw.map.view import View, within
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.search import route_points
from wayscope.editor.background import BackgroundValue, Progress
from wayscope.explain.estimates import Estimates, estimates_for
from wayscope.explain.tightness import Tightness, differences, finding, meaning, tightness_of
from wayscope.search.driver import Budget, Unfinished
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.caching import cached_section
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, button, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.ui.workspaces.search.tools.tool import SearchTool
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map

H, TRUE, DIFFERENCE = "h", "true", "difference"
MOST_MARKED = 4000


@dataclass(frozen=True, eq=False)
class Overlays:
    estimates: Estimates
    tightness: Tightness
    most: float  # the top of the scale that h and the true cost share
    gradients: dict[str, Gradient]
    inconsistent: Ints | None  # all those edges, unless they are too many to mark at once

    def fits(self, world: Map) -> bool:
        """Whether these outdated overlays can stay on screen until those for `world` are ready."""
        own = self.estimates.world
        return own.kinds.shape == world.kinds.shape and own.geometry == world.geometry


def make_overlays(world: Map, agent: Agent, budget: Budget, earlier: Estimates | None, progress: Progress) -> Overlays:
    try:
        estimates = estimates_for(world, agent, progress.watching(budget), earlier)
    except Unfinished as error:
        raise WayscopeError(str(error)) from None
    h, true, tightness = estimates.h, estimates.true, tightness_of(estimates)
    joined, over = np.isfinite(true), tightness.over if tightness.count else None
    unjoined = np.where(np.isfinite(estimates.world.costs), np.uint8(APART), np.uint8(BLANK))
    most = max(float(table.max(where=joined & np.isfinite(table), initial=0)) for table in (h, true))
    gaps = differences(h, true)
    by_gap = np.where(tightness.over, steps_of(gaps, tightness.most_over, LOWEST_EXCESS), 0)
    by_gap = np.maximum(by_gap, steps_of(np.negative(gaps, out=gaps), tightness.most_under))
    pictures: dict[str, tuple[Ints, Callable[[Ints], Floats]]] = {
        H: (steps_of(h, most), h.take),
        TRUE: (steps_of(true, most), true.take),
        DIFFERENCE: (by_gap, partial(_differences_at, estimates)),
    }
    gradients = {
        name: Gradient(np.where(joined, levels, unjoined), values_of, over)
        for name, (levels, values_of) in pictures.items()
    }
    are_few = estimates.inconsistent_count <= MOST_MARKED
    cells = np.arange(h.size if are_few and estimates.inconsistent_count else 0)
    edges = estimates.inconsistent_edges(cells, MOST_MARKED) if are_few else None
    return Overlays(estimates, tightness, most, gradients, edges)


def _differences_at(estimates: Estimates, cells: Ints) -> Floats:
    return differences(estimates.h.take(cells), estimates.true.take(cells))


CHOICES = (
    Segment(H, "h", tip="What the search estimates for each cell"),
    Segment(TRUE, "True cost", tip="What the cheapest route really costs"),
    Segment(DIFFERENCE, "h − true", tip="Below 0, h falls short. Above 0, it overestimates"),
)


class HeuristicTool(SearchTool):
    name, title, icon, key = "heuristic", "Heuristic", "radar", "H"
    summary = "See h, the true cost, and where h overestimates"
    doing = "Measuring true costs: about {done:,} cells"
    background: BackgroundValue[Overlays]

    def __init__(self, session: SearchSession) -> None:
        super().__init__(session)
        self.background = BackgroundValue()
        self.shown = H
        self._numbered = True
        self._view: View | None = None

    @property
    def overlays(self) -> Overlays | None:
        return self.background.value

    @property
    def refusal(self) -> str:
        return str(self.background.error or "")

    def begin(self, state: AppState) -> None:
        self.background.clear()

    def follow(self, state: AppState) -> None:
        self._numbered, self._view = "numbers" in state.workspace.shown, state.viewport.view
        if state.agent:
            earlier = self.overlays.estimates if self.overlays else None
            work = partial(make_overlays, state.world, state.agent, state.budget, earlier)
            self.background.request(work, state.world, state.agent_index)
        self.background.poll()
        self.background.keep_if(lambda old: old.fits(state.world))

    def add_to_scene(self, scene: Scene, theme: Theme) -> None:
        if self.overlays is None or not self.overlays.fits(scene.world):
            return
        gradient = scene.gradient = self.overlays.gradients[self.shown]
        scene.values_of = (
            (lambda cells: Values(gradient.values_of(cells), None, None, None)) if self._numbered else None
        )

        edges, world, view = self.overlays.inconsistent, scene.world, self._view
        if edges is None and view and view.projection.close_up:
            cells = np.arange(world.width) if world.network else view.visible_cells()[0]
            cells = cells[within(view.centres(cells), view.rect)]
            edges = self.overlays.estimates.inconsistent_edges(cells, 8 * MOST_MARKED)
        if edges is not None and len(edges):
            starts, ends = (route_points(world, world.cells(column)) for column in edges.T)
            inset = 0 if world.network else 0.36 * (ends - starts)  # which leaves the cells' numbers clear
            scene.segments.append(
                Segments(starts + inset, ends - inset, theme.agents["Pink"], 11 if world.network else 2)
            )

    def section(self, gui: Gui, state: AppState, column: Column) -> None:
        shows = self.overlays, self.refusal, self.shown, self.background.is_slow
        cached_section(column, "heuristic", shows, partial(self._section, gui, state, column))

    def keys(self, theme: Theme, usual: list[Key]) -> list[Key]:
        if self.overlays is None:
            return usual
        tightness = self.overlays.tightness
        is_marked = self.overlays.inconsistent is not None or (self._view and self._view.projection.close_up)
        inconsistent = "Not consistent" if is_marked else "Not consistent: zoom in"
        return [
            *([Key("hatch", hatch_colour(theme), "h overestimates")] if tightness.count else []),
            *([Key("line", theme.agents["Pink"], inconsistent)] if self.overlays.estimates.inconsistent_count else []),
            *([Key("square", theme.faint, "Cut off")] if tightness.cut_off else []),
            Key("outline", theme.open, "Open"),
            Key("dot", theme.text, "Closed"),
            *(key for key in usual if key.sample not in ("outline", "cell", "arrow-left")),
        ]

    def describe(self, cell: Cell) -> str:
        overlays = self.overlays
        if overlays is None or not overlays.estimates.world.is_free(cell):
            return ""
        estimates = overlays.estimates
        number = np.array([overlays.estimates.world.number(cell)])
        h, true, gap = (float(overlays.gradients[name].values_of(number)[0]) for name in (H, TRUE, DIFFERENCE))
        weighted = (
            "" if estimates.weight in (0, 1) else f" ({figure(estimates.weight)} × {figure(h / estimates.weight)})"
        )
        verdict = f"{figure(abs(gap))} too {'high' if gap > 0 else 'low'}" if gap else "exact"
        return f"h {figure(h)}{weighted} · true {figure(true)} · {'cut off' if math.isinf(true) else verdict}"

    def _section(self, gui: Gui, state: AppState, column: Column) -> None:
        overlays = self.overlays
        if state.presenting:
            column.y += 8
        else:
            note = overlays.estimates.heuristic.title if overlays else ""
            column.heading("Heuristic", "Measuring…" if self.background.is_slow else note)
        self.shown = segmented(gui, "heuristic", column.take(28, 8), CHOICES, self.shown) or self.shown
        if overlays is None:
            column.prose(as_sentence(f"Not measured: {self.refusal}" if self.refusal else "Measuring every cell"))
            if self.refusal and button(gui, "heuristic.again", column.take(28, 6), "Try again", "rotate-ccw"):
                self.begin(state)
            return
        estimates, tightness = overlays.estimates, overlays.tightness
        _scale(gui, column, overlays, self.shown)
        column.prose(finding(estimates, tightness))
        if state.presenting:
            return
        if tightness.count:
            label = f"Worst: {figure(tightness.most_over)} too high at {tightness.worst}"
            if button(gui, "heuristic.worst", column.take(28, 8), label, "locate-fixed", tip="Go to that cell"):
                _go_to(state, tightness.worst)
        cut_off = (
            f" No route leads from {counted(tightness.cut_off, 'node' if state.world.network else 'cell')}."
            if tightness.cut_off
            else ""
        )
        column.prose(prose("{words}", words=meaning(estimates, tightness) + cut_off), 11)


def _scale(gui: Gui, column: Column, overlays: Overlays, shown: str) -> None:
    """The colours in order, and the figures at their ends."""
    painter, theme, tightness = gui.painter, gui.theme, overlays.tightness
    bar, words = column.take(10), column.take(20, 2)
    levels, low, high = [*range(LOWEST, LOWEST + STEPS)], "0", figure(overlays.most)
    middle = "from the start" if overlays.estimates.backward else "to the goal"
    if shown == DIFFERENCE:
        under, over = tightness.most_under, tightness.most_over
        levels = levels[::-1] * bool(under) + ([*range(LOWEST_EXCESS, LOWEST_EXCESS + STEPS)] if over else []) or [
            LOWEST
        ]
        low, high = f"−{figure(under)}" if under else "0", f"+{figure(over)}" if over else "0"
        middle = "0" if under and over else ""
    for x in range(bar.width):
        painter.fill(Rect(bar.x + x, bar.y, 1, bar.height), level_colour(levels[x * len(levels) // bar.width], theme))
    painter.text(low, words.midleft, theme.muted, 11)
    painter.text(middle, words.center, theme.muted, 11, align="centre")
    painter.text(high, words.midright, theme.muted, 11, align="right")


def _go_to(state: AppState, cell: Cell) -> None:
    state.selection.select_cell(cell)
    state.viewport.look_at(state.world.geometry.to_axial(*cell), max(state.viewport.camera.size, FULL_SIZE))
