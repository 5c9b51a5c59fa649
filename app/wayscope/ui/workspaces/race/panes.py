"""The race's maps: a pane for each racer, all under one camera, or one map for them all."""

from dataclasses import dataclass

from pygame import Rect, Surface

from wayscope.draw.map.layers import draw_above_ground, draw_ground
from wayscope.draw.map.near import Visible
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import Colour, Theme
from wayscope.draw.scenes.race import Runner, pane_scene, shared_scene
from wayscope.draw.scenes.race_panes import GAP, draw_card, draw_foot, draw_head, map_rect, pane_rects, state_of
from wayscope.draw.scenes.search import end_pieces
from wayscope.ui.canvas import add_pointer_marks, draw_canvas, draw_selection, map_canvas
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.race.comparing import mark_difference
from wayscope.ui.workspaces.race.session import RaceSession
from wayscope.world.map import Map

ONE_MAP = "map"
PANE_MARGIN = 2


@dataclass(frozen=True)
class Backdrop:
    """A pane's card and ground, kept while only its racer moves."""

    world: Map
    shows: object
    pixels: Surface
    cells: Visible | None


class Panes:
    def __init__(self, session: RaceSession) -> None:
        self.session = session
        self.pointed_at: int | None = None  # the racer whose pane is under the pointer
        self._cards: dict[int, Rect] = {}  # empty with one map
        self._views: dict[int | None, View] = {}
        self._backdrops: dict[int, Backdrop] = {}

    @property
    def first_view(self) -> View | None:
        return self._views.get(min(self._cards, default=None))

    @property
    def chosen_view(self) -> View | None:
        return self._views.get(self.session.chosen, self.first_view)

    def take_input(self, gui: Gui, state: AppState, area: Rect) -> None:
        session, racers = self.session, self.session.on_stage
        if session.one_map or not racers or gui.active == ONE_MAP:  # a drag ends on the canvas where it began
            self._cards = {}
            self.pointed_at = None
            self._views = {None: map_canvas(gui, state, ONE_MAP, area)}
            return
        cards = pane_rects(state.world, area.inflate(-2 * GAP, 0), len(racers))
        self._cards = dict(zip(racers, cards, strict=True))
        self.pointed_at = next((index for index in racers if f"pane.{index}" == (gui.active or gui.hot)), None)
        if self.pointed_at is not None and gui.input.pressed:
            session.chosen = self.pointed_at
        # The pane in use goes first, so that the others see where it has moved the camera.
        racers.sort(key=lambda index: index != self.pointed_at)
        self._views = {}
        for index in racers:
            state.selection.select_agent(session.agent_of(state.world, index))
            self._views[index] = map_canvas(gui, state, f"pane.{index}", map_rect(self._cards[index]), PANE_MARGIN)
        state.viewport.view = self._views[racers[0]]

    def draw(self, gui: Gui, state: AppState, layers: set[str]) -> None:
        for index, view in self._views.items():
            if index is None:
                draw_canvas(gui, state, view, self._shared_scene(state, gui.theme, layers))
            else:
                self._draw_pane(gui, state, index, view, layers)

    def _draw_pane(self, gui: Gui, state: AppState, index: int, view: View, layers: set[str]) -> None:
        painter, theme, session, card = gui.painter, gui.theme, self.session, self._cards[index]
        runner, world = session.runner(index), state.world
        scene = pane_scene(world, runner, theme, layers) if runner else self._bare_scene(state, theme, [index])
        mark_difference(scene, session, theme)
        add_pointer_marks(gui, state, scene)
        border = theme.accent if session.editing and index == session.chosen else theme.border
        status = self._state(runner, theme) if runner else None
        armed = None if scene.tick is None else scene.tick * bool(len(world.traps))
        shows = (
            view,
            theme,
            border,
            status,
            runner,
            runner and runner.moment.expanded,
            armed,
            scene.heat,
            scene.hidden,
            scene.underlay,
            frozenset(layers),
        )
        kept = self._backdrops.get(index)
        area = painter.pixels(card).clip(painter.surface.get_rect())
        if kept and kept.world is scene.world and kept.shows == shows:
            painter.surface.blit(kept.pixels, area)
        else:
            draw_card(painter, card, border)
            if runner and status:
                draw_head(painter, card, runner, status)
            cells = draw_ground(painter.surface, view, scene, theme, theme.panel)
            kept = self._backdrops[index] = Backdrop(scene.world, shows, painter.surface.subsurface(area).copy(), cells)
        draw_above_ground(painter.surface, view, scene, theme, kept.cells)
        draw_selection(gui, state, view)
        if runner:
            draw_foot(painter, card, runner, None if state.presenting else session.time)

    def _state(self, runner: Runner, theme: Theme) -> tuple[str, Colour]:
        waits = self.session.compared and runner.moment.phase not in ("thinking", "out")
        return ("Route found", theme.open) if waits else state_of(runner, theme)

    def _shared_scene(self, state: AppState, theme: Theme, layers: set[str]) -> Scene:
        session = self.session
        runners = list(filter(None, map(session.runner, session.on_stage)))
        followed = session.runner(session.chosen)
        if followed is None:
            return self._bare_scene(state, theme, session.on_stage)
        scene = shared_scene(state.world, runners, followed, theme, layers)
        mark_difference(scene, session, theme)
        return scene

    def _bare_scene(self, state: AppState, theme: Theme, racers: list[int]) -> Scene:
        entrants = [entrant for index, entrant in enumerate(self.session.entrants) if index in racers]
        pieces = [piece for one in entrants for piece in end_pieces(state.world, one.start, one.goal, theme)]
        return Scene(state.world, pieces=pieces)
