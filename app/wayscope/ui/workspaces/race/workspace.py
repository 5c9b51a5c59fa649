"""The Race workspace: its panes, its legend, and its response to the tools."""

from functools import partial

from pygame import Rect

from wayscope.base.prose import counted
from wayscope.draw.export.animation import Staging, describe_map
from wayscope.draw.export.race import RaceAnimation
from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.text import shortened
from wayscope.draw.primitives.theme import Colour, Theme
from wayscope.draw.scenes.race import LAYERS, USUAL_LAYERS
from wayscope.editor.edits.agents import Role
from wayscope.search.trace.replay import OPEN, UNSEEN
from wayscope.ui.panels.stage import Key, discard_keys, map_area, open_key, shows_traps, stage_foot, stage_heading
from wayscope.ui.panels.timeline import split_off_timeline, timeline
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.race.comparing import FORK_ICON, toggle_comparing
from wayscope.ui.workspaces.race.inspector import inspector
from wayscope.ui.workspaces.race.panes import Panes
from wayscope.ui.workspaces.race.session import RaceSession
from wayscope.ui.workspaces.race.setup import entered
from wayscope.ui.workspaces.search.cell_card import Searcher, cell_card
from wayscope.ui.workspaces.search.close_up import CloseUp
from wayscope.ui.workspaces.workspace import ExportSubject, Workspace
from wayscope.world.grid import Cell
from wayscope.world.map import Map

LAYOUTS = (
    Segment("panes", "Panes", tip="A pane for each racer. They pan and zoom together", keys="M"),
    Segment("one", "One map", tip="All the racers on one map", keys="M"),
)
MOST_MARKERS = 200


class RaceWorkspace(Workspace):
    name, title, icon, layers = "race", "Race", "trophy", LAYERS
    summary = "Race algorithms against each other"
    least_presenting_scale = 1.25

    def __init__(self) -> None:
        session = self.session = RaceSession()
        self.panes = Panes(session)
        self._close_up = CloseUp()
        self.shown = set(USUAL_LAYERS)
        step = session.step_by_expansion
        self.actions = (
            Action("difference", "First difference, and back", partial(toggle_comparing, session), ("D",)),
            Action("next-expansion", "Next expansion", lambda _: step(1), ("Shift+Right",), repeats=True),
            Action("last-expansion", "Previous expansion", lambda _: step(-1), ("Shift+Left",), repeats=True),
            Action("one-map", "All on one map", lambda _: self._switch(), ("M",), checked=lambda _: session.one_map),
        )

    @property
    def playhead(self) -> Playhead:
        return self.session.playhead

    @property
    def busy(self) -> bool:
        return self.session.background.busy

    def suits(self, world: Map) -> bool:
        """Whether the map lists racers, or has agents with different solvers and no scheme."""
        differ = len({repr(agent.method) for agent in world.agents}) > 1
        return bool(world.settings.racers) or (differ and not (world.settings.scheme or world.settings.planner))

    def draw(self, gui: Gui, state: AppState, stage: Rect, panel: Rect) -> None:
        session = self.session
        stage, strip = split_off_timeline(gui, stage)
        self.panes.take_input(gui, state, map_area(state, stage))
        session.follow(state)
        self._frame_difference(gui, state)
        self.panes.draw(gui, state, self.shown)
        inspector(gui, state, panel, session)
        self._heading(gui, state, stage)
        keys = self._keys(state, gui.theme, view.projection) if (view := self.panes.first_view) else []
        stage_foot(gui, state, stage, keys, session.background, "Searching: {done:,} expanded")
        is_secret = state.presenting and not session.compared
        markers = [one for one in self._markers(gui.theme) if not is_secret or one[0] <= session.time]
        timeline(gui, state, strip, markers, session.recording is not None)
        if state.selection.cell and (view := self.panes.chosen_view):
            cell_card(gui, state, view, state.selection.cell, self._searcher())

    def describe(self, state: AppState, cell: Cell) -> str:
        session, index = self.session, self.panes.pointed_at
        runner = session.runner(session.chosen if index is None else index)
        if runner is None or runner.replay is None or not runner.racer.entrant.world.is_free(cell):
            return ""
        status = {UNSEEN: "Not reached by", OPEN: "Open for"}.get(runner.replay.shades[cell[1], cell[0]], "Closed by")
        return f"{status} {runner.racer.name}"

    def export_subject(self, state: AppState, staging: Staging) -> ExportSubject:
        session = self.session
        if session.recording is None:
            return super().export_subject(state, staging)
        animation = RaceAnimation(
            state.world, session.recording.race, staging, session.chosen if session.one_map else None
        )
        return ExportSubject(animation, min(session.time, animation.length))

    def piece_at(self, state: AppState, cell: Cell) -> tuple[int, Role] | None:
        session, pointed_at = self.session, self.panes.pointed_at
        for racer in [session.chosen, *session.on_stage] if pointed_at is None else [pointed_at]:
            index = session.agent_of(state.world, racer)
            for agent in state.world.agents[index : index + 1]:
                if cell in (agent.start, agent.goal):
                    return index, "start" if cell == agent.start else "goal"
        return None

    def cancel(self) -> None:
        self.session.background.cancel()

    def leave(self, state: AppState) -> None:
        self.session.drop_if_large(state)

    def reset(self) -> None:
        self.session.reset()

    def close(self) -> None:
        self.session.background.close()

    def _frame_difference(self, gui: Gui, state: AppState) -> None:
        difference, view = self.session.difference, self.panes.first_view
        if difference and view:
            cells = [state.world.cell(cell) for cell in difference.cells if cell is not None]
            self._close_up.hold(gui, state, view, cells)
        else:
            self._close_up.show_whole_map(gui, state)

    def _searcher(self) -> Searcher | None:
        runner = self.session.runner(self.session.chosen)
        if runner is None or runner.replay is None:
            return None
        return Searcher(runner.racer.name, runner.racer.entrant.world, runner.replay)

    def _switch(self) -> None:
        self.session.one_map = not self.session.one_map

    def _heading(self, gui: Gui, state: AppState, stage: Rect) -> None:
        session = self.session
        count = len(self.session.entrants)
        listed = entered(state.world)
        who = f"the first {count} of {listed:,} racers" if 0 < count < listed else counted(count, "racer")
        if session.one_map and count:
            who += f" · search and traps of {session.entrants[session.chosen].name}"
        switch = Rect(stage.right - 300, stage.y + 8, 136, 28)
        details = shortened(f"{who} · {describe_map(state.world)}", 12, False, switch.x - stage.x - 84)
        stage_heading(gui, state, stage, "Race", details)
        if not state.presenting and segmented(
            gui, "race.layout", switch, LAYOUTS, "one" if session.one_map else "panes"
        ):
            self._switch()

    def _markers(self, theme: Theme) -> list[tuple[float, Colour]]:
        session = self.session
        if session.compared:
            return [(session.difference.step, theme.accent_text)] if session.difference else []
        markers = []
        for runner in session.recording.runners if session.recording else []:
            hits = runner.course.arrivals[runner.course.hit_moves[:MOST_MARKERS]]
            markers += [(time, theme.trap) for time in hits.tolist()]
            markers += [(runner.racer.finish, runner.colour(theme))] if runner.racer.finish else []
        return markers

    def _keys(self, state: AppState, theme: Theme, projection: Projection) -> list[Key]:
        session, layers = self.session, self.shown
        if session.recording is None:
            return []
        sets = {"open": open_key(theme, projection), "closed": Key("cell", theme.closed_late, "Closed")}
        keys = [key for layer, key in sets.items() if layer in layers]
        keys += discard_keys(theme, projection, layers, (runner.replay for runner in session.recording.runners))
        if session.compared:
            return [*keys, Key("ring", theme.ring, "Current"), Key(FORK_ICON, theme.text, "Where they first differ")]
        if "path" in layers:
            ink = theme.muted if session.one_map else theme.path
            keys += [Key("line", ink, "Travelled"), Key("dots", ink, "Planned")]
        if shows_traps(state):
            keys += [Key("cell", theme.trap, "Armed trap"), Key("circle-x", theme.trap, "Trap hit")]
        return keys
