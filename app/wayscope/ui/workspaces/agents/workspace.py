"""The Agents workspace: its map, its legend, and its response to the tools."""

import math
from functools import partial

import numpy as np
from pygame import Rect

from wayscope.agents.imported_plan import GivenPlan, ImportedPlan
from wayscope.agents.incidents import Kind
from wayscope.base.errors import some_names
from wayscope.base.prose import counted
from wayscope.draw.export.agents import PlanAnimation
from wayscope.draw.export.animation import Staging, describe_map
from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.theme import Colour, Theme, theme_named
from wayscope.draw.scenes.agent_styles import AgentStyles, agent_styles_of
from wayscope.draw.scenes.agents import (
    ICONS,
    LAYERS,
    MOST_GOALS,
    MOST_ROUTES,
    PlanMoment,
    TickEvents,
    agents_scene,
    colour_of,
    draw_captions,
    marks_incidents,
    tick_of,
)
from wayscope.draw.scenes.search import marks_of
from wayscope.editor.edits.agents import EndDrag, Role, can_start_on, opposite_goal, with_new_agent
from wayscope.editor.tools.tools import AGENT, Gesture
from wayscope.ui.canvas import draw_canvas, map_canvas
from wayscope.ui.panels.stage import Key, map_area, stage_foot, stage_heading
from wayscope.ui.panels.timeline import TIMELINE_HEIGHT, split_off_timeline, timeline
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.agents.comparison import SchemeComparison
from wayscope.ui.workspaces.agents.inspector import CAPTION_HEIGHT, caption, inspector
from wayscope.ui.workspaces.agents.lanes import lanes, lanes_height
from wayscope.ui.workspaces.agents.roster_panel import AgentSelection, Roster
from wayscope.ui.workspaces.agents.session import AgentsSession, ask_for_plan, play_plan
from wayscope.ui.workspaces.search.cell_card import cell_card, searcher_in
from wayscope.ui.workspaces.workspace import ExportSubject, Workspace
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.scorer import trap_hit_ticks

INCIDENT_KEYS: dict[Kind, str] = {"wait": "Wait", "hit": "Blocked move", "conflict": "Conflict", "stuck": "Deadlock"}


class AgentsWorkspace(Workspace):
    name, title, icon, layers = "agents", "Agents", "users", LAYERS
    summary = "Many agents, under three schemes"
    starts_empty = True
    presents_inspector = False

    def __init__(self) -> None:
        self.session = AgentsSession()
        self.comparison = SchemeComparison()
        self.selection = AgentSelection()
        self.roster = Roster(self.selection)
        self.shown = set(LAYERS)
        self.actions = (
            Action("open-plan", "Open a plan…", partial(ask_for_plan, self.session)),
            Action("delete", "Delete the agent", self.selection.delete, ("Delete", "Backspace"), self._has_selection),
        )
        self._cast: tuple[Map, Theme, AgentStyles] | None = None
        self._tick: tuple[object, TickEvents] | None = None

    @property
    def playhead(self) -> Playhead:
        return self.session.ticks

    @property
    def busy(self) -> bool:
        return self.session.background.busy or self.comparison.background.busy or self.selection.background.busy

    def draw(self, gui: Gui, state: AppState, stage: Rect, panel: Rect) -> None:
        session = self.session
        beneath = CAPTION_HEIGHT if state.presenting else lanes_height(stage)
        stage, strip = split_off_timeline(gui, stage, TIMELINE_HEIGHT + beneath)
        view = map_canvas(gui, state, "map", map_area(state, stage))
        session.follow(state)
        self.comparison.follow(state, session)
        self.selection.follow(state, "search" in self.shown and self.selection.inspected)
        moment = self._moment(state)
        scene = agents_scene(moment, gui.theme, self.shown, view.projection.close_up)
        if recording := self.selection.recording:
            scene.marks = marks_of(recording.replay, recording.result, {"open", "closed"})
        draw_canvas(gui, state, view, scene)
        if "agents" not in scene.hidden:
            draw_captions(gui.painter, view, moment, self.shown)
        stage_heading(
            gui, state, stage, "Agents", f"{counted(len(moment.styles), 'agent')} · {describe_map(state.world)}"
        )
        keys = self._keys(state, moment, gui.theme, view.projection)
        stage_foot(gui, state, stage, keys, session.background, "Planning: {done:,} nodes so far")
        lane_area = Rect(strip.x, strip.y + TIMELINE_HEIGHT, strip.width, strip.height - TIMELINE_HEIGHT)
        if state.presenting:
            caption(gui, lane_area, session, moment)
        else:
            lanes(gui, state, lane_area, moment, self.selection, session.plans_made)
            inspector(gui, state, panel, session, self.comparison, self.roster, moment)
        timeline(gui, state, strip, self._markers(gui.theme), session.plan is not None)
        if state.selection.cell:
            cell_card(gui, state, view, state.selection.cell, searcher_in(recording))

    def suits(self, world: Map) -> bool:
        return len(world.agents) > 1

    def enter(self, state: AppState) -> None:
        if len(state.world.agents) < 2:
            state.tools.choose(AGENT)

    def describe(self, state: AppState, cell: Cell) -> str:
        moment = self._moment(state)
        points, present = moment.places()
        here = np.array(state.world.geometry.to_axial(*cell))
        standing = present & (points.round() == here).all(axis=1)
        heading = (moment.styles.goals == here).all(axis=1)
        facts = []
        for words, matches in (("Here:", standing), ("Goal of", heading)):
            if matches.any():
                names = [state.world.agents[agent].name for agent in np.flatnonzero(matches).tolist()]
                facts.append(f"{words} {some_names(names, 3)}")
        return " · ".join(facts)

    def export_subject(self, state: AppState, staging: Staging) -> ExportSubject:
        moment = self._moment(state)
        if moment.plan is None:
            return super().export_subject(state, staging)
        animation = PlanAnimation(moment.plan, staging, moment.selected)
        if recording := self.selection.recording:
            animation.marks = marks_of(recording.replay, recording.result, {"open", "closed"})
        return ExportSubject(animation, moment.time)

    def hint(self, state: AppState) -> str:
        hints = {
            "start": "Click to add an agent, or drag from start to goal",
            "goal": "Click to move the selected agent's goal",
        }
        return hints.get(state.tools.current.places or "", state.tools.current.summary)

    def piece_at(self, state: AppState, cell: Cell) -> tuple[int, Role] | None:
        """Only what is drawn can be picked up."""
        moment = self._moment(state)
        cast = moment.styles
        (points, present) = moment.places()
        here = state.world.geometry.to_axial(*cell)
        pieces: tuple[tuple[Role, Ints, Floats], ...] = (
            ("start", np.flatnonzero(present), points.round()),
            ("goal", np.array(moment.chosen(MOST_GOALS) if "goals" in self.shown else [], int), cast.goals),
            ("start", np.array(moment.chosen(MOST_ROUTES) if "trails" in self.shown else [], int), cast.starts),
        )
        for role, agents, places in pieces:
            if found := agents[(places[agents] == here).all(axis=1)].tolist():
                return state.agent_index if state.agent_index in found else found[-1], role
        return None

    def pick_up(self, state: AppState, cell: Cell, index: int, role: Role) -> Gesture | None:
        self.selection.select(state, index, inspect=role == "start")
        is_under_way = role == "start" and self.playhead.position > 0 and cell != state.world.agents[index].start
        return None if is_under_way else EndDrag(state.document, index, role)

    def place(self, state: AppState, role: Role, cell: Cell) -> Gesture | None:
        if role == "goal" and state.agent:
            self.selection.select(state, state.agent_index)
            return EndDrag(state.document, state.agent_index, role)
        if not can_start_on(state.world, cell):
            return None
        self.playhead.seek(0)
        state.document.amend("adding an agent", with_new_agent(state.world, cell, opposite_goal(state.world, cell)))
        self.selection.select(state, len(state.world.agents) - 1)
        return EndDrag(state.document, state.agent_index, "goal", "adding an agent", ignored=cell)

    def occupied(self, state: AppState) -> Ints:
        plan, position = self.session.plan, self.playhead.position
        if plan is None or self.playhead.at_end:
            return super().occupied(state)
        ticks = np.array([[math.floor(position)], [math.ceil(position)]])
        cells: Ints = plan.log.tracks.cells_at(ticks)[plan.log.tracks.present_at(ticks)] @ np.array(
            [1, state.world.width]
        )
        return cells

    def cancel(self) -> None:
        self.session.background.cancel()
        self.comparison.cancel()

    def dismiss(self) -> None:
        self.selection.clear()

    def reset(self) -> None:
        self.session.reset()
        self.comparison.reset()
        self.selection.clear()

    def map_resized(self) -> None:
        self.reset()

    def close(self) -> None:
        for background in (self.session.background, self.comparison.background, self.selection.background):
            background.close()

    def _has_selection(self, state: AppState) -> bool:
        """Whether Delete would delete an agent. It does not while a paste is waiting."""
        return self.selection.index(state) is not None and not state.selection.paste

    def _moment(self, state: AppState) -> PlanMoment:
        world = state.world
        theme = theme_named(state.look.theme)
        session = self.session
        selected = self.selection.index(state)
        old = self._cast
        if not (old and old[0].agents is world.agents and old[0].geometry == world.geometry and old[1] is theme):
            old = self._cast = world, theme, agent_styles_of(world, theme)
        plan, time = session.plan, session.ticks.position
        if plan is None or len(plan.agents) != len(world.agents):
            return PlanMoment(world, old[2], None, 0, None, selected)
        key = session.plans_made, round(time), selected
        if self._tick is None or self._tick[0] != key:
            self._tick = key, tick_of(plan, round(time), selected)
        return PlanMoment(world, old[2], plan, time, self._tick[1], selected)

    def _markers(self, theme: Theme) -> list[tuple[float, Colour]]:
        run = self.session.run
        if run is None:
            return []
        log, markers = run.plan.log, []
        if len(log.tracks) <= MOST_ROUTES:
            for agent in run.plan.agents if len(log.world.traps) else ():
                markers += [(float(tick), theme.trap) for tick in trap_hit_ticks(log.world, agent.path)[:60].tolist()]
            for rows, colour in ((log.hits, theme.path), (log.conflicts, theme.trap)):
                markers += [(float(tick), colour) for tick in np.unique(rows[:, 0])[:60].tolist()]
        if isinstance(run.plan, ImportedPlan):
            markers += [(float(fault.tick), theme.trap) for fault in run.plan.faults if fault.tick]
        return markers + ([(run.replanned_at, theme.accent_text)] if run.replanned_at else [])

    def _keys(self, state: AppState, moment: PlanMoment, theme: Theme, projection: Projection) -> list[Key]:
        if len(moment.styles) < 2:
            return [Key("chess-pawn", theme.accent_text, "With the Agent tool (A), click the map to add an agent")]
        layers, shows_pieces = self.shown, "agents" not in state.layers.hidden
        keys = [Key("cell", theme.closed_late, "Its search")] if self.selection.recording else []
        if shows_pieces and "goals" in layers and moment.chosen(MOST_GOALS):
            keys.append(
                Key("flag" if projection.kind == "iso" and projection.close_up else "ring", theme.muted, "Goal")
            )
        if shows_pieces and marks_incidents(moment, layers, projection.close_up):
            keys += [Key(ICONS[kind], colour_of(kind, theme), label) for kind, label in INCIDENT_KEYS.items()]
        if moment.plan and moment.chosen(MOST_ROUTES):
            lines = {"routes": Key("line", theme.muted, "Route ahead"), "trails": Key("dots", theme.muted, "Trail")}
            keys += [key for layer, key in lines.items() if layer in layers]
        return keys


def begin_with_plan(world: Map, given: GivenPlan, state: AppState) -> None:
    """What `wayscope FILE --plan PLAN` does once the map is open."""
    workspace = next(one for one in state.workspaces if isinstance(one, AgentsWorkspace))
    play_plan(workspace.session, state, world, given)
    state.switch_to(workspace)
