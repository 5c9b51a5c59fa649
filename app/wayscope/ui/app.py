"""The window's frame: it reads the input, updates the state and draws the panels."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.folders import state_folder
from wayscope.base.settings import Settings
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import theme_named
from wayscope.editor.document import Document
from wayscope.ui.actions.file import open_dropped, quit_safely
from wayscope.ui.actions.table import run_key
from wayscope.ui.actions.view import follow_artwork, has_artwork
from wayscope.ui.canvas import refusals_as_notices
from wayscope.ui.dialogs.frame import tell
from wayscope.ui.graph_canvas import graph_form
from wayscope.ui.input import Input, InputQueue
from wayscope.ui.panels.side_bars import graph_palette, palette, tool_strip
from wayscope.ui.panels.status_line import cell_words, news_of, status_line
from wayscope.ui.panels.top_bar import top_bar
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.file_guard import FileGuard
from wayscope.ui.state.notices import Notice
from wayscope.ui.widgets.caching import cached_panel
from wayscope.ui.widgets.fields import leaves_field
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.widgets.popups import draw_menu, draw_tip, read_menu_keys
from wayscope.ui.workspaces.agents.workspace import AgentsWorkspace
from wayscope.ui.workspaces.lab.workspace import LabWorkspace
from wayscope.ui.workspaces.race.workspace import RaceWorkspace
from wayscope.ui.workspaces.search.workspace import SearchWorkspace
from wayscope.ui.workspaces.workspace import BUSY_FRAME_SECONDS, Workspace

TOP_BAR, TOOL_STRIP, PALETTE, INSPECTOR, STATUS_LINE = 44, 44, 120, 304, 26


class App:
    def __init__(
        self, settings: Settings, document: Document, notice: Notice | None = None, strict: bool = False
    ) -> None:
        """With `strict`, an unexpected error in a frame is raised, for tests. Otherwise it is logged and shown."""
        workspaces: list[Workspace] = [
            SearchWorkspace(settings.window.steps_per_second),
            RaceWorkspace(),
            AgentsWorkspace(),
            LabWorkspace(),
        ]
        self.state = AppState(settings, document, workspaces)
        self.state.notices.post(notice)
        self.state.show_suitable_workspace()
        self.gui = Gui()
        self.guard = FileGuard(self.state)
        self.strict = strict
        self._inputs = InputQueue()
        self._now = self._last_input_at = 0.0
        self._dropped: list[Path] = []
        self._frames = 0
        self._was_typing = False
        self._backdrop: tuple[object, pygame.Surface] | None = None  # the panels, as last drawn behind a dialog
        self._faults: dict[str, int] = {}  # the latest frame in which each place failed

    @property
    def title(self) -> str:
        document = self.state.document
        return f"{document.name[:80]}{'*' * document.modified} - Wayscope".replace("\0", "")

    @property
    def has_input(self) -> bool:
        return self._inputs.waiting

    @property
    def idle_seconds(self) -> float:
        """How long the picture stays as it is if no event comes."""
        workspace = self.state.workspace
        if self.has_input or (workspace.playhead.moving and workspace.playhead.end):
            return 0.0
        pause = max(self.gui.wake_at - self._now, 0.0)
        if workspace.busy:  # long work, such as compiling, needs the processor more than its progress bar does
            return min(pause, workspace.busy_frame_seconds if self._now - self._last_input_at > 0.3 else 0.0)
        return pause

    def frame(
        self, surface: pygame.Surface, events: Iterable[pygame.Event], elapsed: float, density: float = 1
    ) -> None:
        """`density` is the display's own scale: the pixels of `surface` in a unit of the events' coordinates."""
        gui, state, given = self.gui, self.state, Input()
        self._now = self._now + elapsed
        self._frames = self._frames + 1
        with self._catching_errors():
            painter = self._painter(surface, density)
            with self._catching_errors():
                typed_in = gui.rects.get(gui.focus, Rect()) if gui.focus else None
                given = self._inputs.next(events, self._now, painter.scale / density, typed_in)
            gui.begin(painter, given, self._now)
            self._act_and_draw(elapsed)
        with self._catching_errors():
            if not given.held:
                state.pointer.gesture = state.pointer.pan_from = None
                state.document.commit()
        with self._catching_errors():
            self._handle_files(given)
        with self._catching_errors():
            self.guard.update_recovery()

    def close(self) -> None:
        """Unless the user closed the window, unsaved work is left in a recovery file."""
        self.guard.close()
        self.state.artwork.close()
        for workspace in self.state.workspaces:
            workspace.close()

    def _painter(self, surface: pygame.Surface, density: float) -> Painter:
        state = self.state
        unit = state.scale_for((surface.width / density, surface.height / density))
        return Painter(surface, unit * density, theme_named(state.look.theme))

    def _act_and_draw(self, elapsed: float) -> None:
        gui, state = self.gui, self.state
        if gui.input.trail or gui.input.chord:
            self._last_input_at = self._now
        gui.hurried = state.workspace.playhead.playing or bool(gui.input.held)
        has_keys, dialog, workspace = not (gui.focus or gui.menu or state.dialog), state.dialog, state.workspace
        with self._catching_errors():
            read_menu_keys(gui)
            self._pass_time(elapsed)
        with self._catching_errors():
            self._draw_behind_dialog() if dialog and gui.focus else self._draw_panels()
        with self._catching_errors(closing_popups=True):
            if dialog and dialog is state.dialog:
                dialog.draw(gui, state)
            draw_menu(gui)
            if not state.presenting:  # a parked pointer must not cover what the audience reads
                draw_tip(gui)
        with self._catching_errors():
            has_keys |= leaves_field(gui.input.chord) and not (gui.menu or dialog or state.dialog)
            if has_keys or (not dialog and gui.input.chord in ("Ctrl+S", "Ctrl+Q")):
                run_key(gui, state)
            if gui.input.quit:
                gui.menu = None
                quit_safely(state)
        if state.workspace is not workspace:  # finished background work switched it, and no input will cause a redraw
            gui.wake_in(0)

    def _handle_files(self, given: Input) -> None:
        gui, state = self.gui, self.state
        before = state.dialog, state.notices.current
        if given.dropped:
            self._dropped.append(Path(given.dropped))
        if self._dropped and not self._inputs.waiting:  # files dropped together come one a frame
            paths = self._dropped
            self._dropped = []
            gui.menu = None
            self._inputs.settle()
            open_dropped(state, paths)
        elif not (state.dialog or gui.menu or given.held):
            self.guard.check_files(self._now)
            if before != (state.dialog, state.notices.current):
                gui.kept.clear()  # a reloaded plug-in may have other controls
                self._inputs.settle()

    def _pass_time(self, elapsed: float) -> None:
        state, playhead = self.state, self.state.workspace.playhead
        if playhead.end or not state.workspace.busy:  # play pressed before the first result waits for it
            playhead.advance(elapsed)
        state.notices.pass_time(elapsed, playhead.position > 0)
        if (notice := state.notices.current) and notice.seconds is not None:
            self.gui.wake_in(notice.seconds)

    def _draw_behind_dialog(self) -> None:
        """Typing in a dialog does not change the panels, so they are not drawn again for each key."""
        state, given, surface = self.state, self.gui.input, self.gui.painter.surface
        setting = id(state.dialog), id(state.shown_world), surface.size
        is_typing = given.text or given.chord == "Backspace" or (given.settling and self._was_typing)
        if is_typing and self._backdrop and self._backdrop[0] == (self._frames - 1, setting):
            pixels = self._backdrop[1]
            surface.blit(pixels)
        else:
            self._draw_panels()
            pixels = surface.copy()
        self._backdrop = (self._frames, setting), pixels
        self._was_typing = bool(is_typing)

    def _draw_panels(self) -> None:
        gui, state, bounds = self.gui, self.state, self.gui.painter.bounds
        top, height, left = TOP_BAR, bounds.height - TOP_BAR - STATUS_LINE, TOOL_STRIP + PALETTE
        inspector = Rect(bounds.right - INSPECTOR, top, INSPECTOR, height)
        stage = Rect(left, top, inspector.x - left, height)
        shows_map = state.workspace.shows_map
        state.pointer.cell = None
        state.follow_document()
        follow_artwork(gui, state)
        if state.presenting:
            width = INSPECTOR * state.workspace.presents_inspector
            inspector = Rect(bounds.right - width, 0, width, bounds.height)
            self._draw_workspace(Rect(0, 0, inspector.x, bounds.height), inspector)
            return
        with self._catching_errors():
            panels = (
                (
                    top_bar,
                    Rect(0, 0, bounds.width, TOP_BAR),
                    (state.document.modified, state.document.name, state.world.grid),
                ),
                (tool_strip, Rect(0, top, TOOL_STRIP, height), None),
                (
                    graph_palette if state.world.network else palette,
                    Rect(TOOL_STRIP, top, PALETTE, height),
                    (
                        state.terrains,
                        frozenset(state.layers.hidden),
                        has_artwork(state),
                        (heat := state.heat(0)) and heat.most,
                    ),
                ),
            )
            for panel, rect, shows in panels if shows_map else panels[:1]:
                cached_panel(gui, panel.__name__, rect, shows, partial(panel, gui, state, rect))
        if shows_map == state.workspace.shows_map:  # otherwise a tab was just clicked, and the layout is out of date
            self._draw_workspace(stage if shows_map else Rect(0, top, inspector.x, height), inspector)
        with self._catching_errors():
            rect = Rect(0, top + height, bounds.width, STATUS_LINE)
            words, news = cell_words(state), news_of(gui, state)
            cached_panel(
                gui,
                "status",
                rect,
                (words, news, state.workspace.hints(state)),
                partial(status_line, gui, state, rect, words),
            )

    def _draw_workspace(self, stage: Rect, inspector: Rect) -> None:
        gui, state = self.gui, self.state
        gui.painter.fill(stage, gui.theme.canvas)
        gui.painter.fill(inspector, gui.theme.panel)
        with self._catching_errors():
            workspace = state.workspace
            was_busy, playhead = workspace.busy, replace(workspace.playhead)
            workspace.draw(gui, state, stage, inspector)
            if workspace.shows_map:
                graph_form(gui, state, partial(refusals_as_notices, state))
            has_new_result = was_busy and not workspace.busy
            if has_new_result and not gui.input.held:  # after a drag, the release redraws them
                gui.kept.clear()
            if has_new_result or workspace.playhead != playhead:  # what was drawn before the change needs a frame
                gui.wake_in(0)
        gui.painter.rule(inspector.x, inspector.y, 1, inspector.height)

    @contextmanager
    def _catching_errors(self, closing_popups: bool = False) -> Iterator[None]:
        """Catch and report an error in one part of the frame, so that the rest is drawn and the map can be saved."""
        try:
            yield
        except WayscopeError as error:
            tell(self.state, "That did not work", str(error))
            self.gui.wake_in(BUSY_FRAME_SECONDS)
        except Exception as error:
            if self.strict:
                raise
            if hasattr(self.gui, "painter"):
                self.gui.painter.surface.set_clip(None)
            if closing_popups:  # a popup that cannot be drawn would still swallow every key, even Ctrl+S
                self.state.dialog = self.gui.menu = None
            self._report(error)

    def _report(self, error: Exception) -> None:
        where = str(traceback.extract_tb(error.__traceback__)[-1])
        latest, self._faults[where] = self._faults.get(where), self._frames
        # An error in every frame is reported once. One that a click or a key causes is reported each time.
        if latest is None or (latest < self._frames - 1 and self.gui.input.decisive):
            with suppress(Exception):
                self.guard.update_recovery()
                self.guard.recovery.write_now()
            log = state_folder() / "errors.log"
            with suppress(OSError):
                log.parent.mkdir(parents=True, exist_ok=True)
                with log.open("a", encoding="utf-8") as file:
                    traceback.print_exception(error, file=file)
            text = f"{type(error).__name__}: {error}\nYour map is unharmed, and can be saved. The details are in {log}"
            tell(self.state, "Wayscope has a fault", text)
            self._inputs.settle()
