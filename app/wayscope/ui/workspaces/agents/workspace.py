"""The Agents workspace: its map, its legend, and its response to the tools."""

import math
from functools import partial

import numpy as np
from pygame import Rect

from wayscope.agents.heat import RUN_HEATS
from wayscope.agents.imported_plan import GivenPlan
from wayscope.agents.schemes import planner_of
from wayscope.base.errors import some_names
from wayscope.base.prose import counted
from wayscope.draw.charts.planning import SENTENCE_HEIGHT
from wayscope.draw.export.agents import PlanAnimation
from wayscope.draw.export.animation import Staging, describe_map
from wayscope.draw.export.planning import PlanningAnimation, RouteSearchAnimation
from wayscope.draw.map.heatmap import LEVELS, heat_colour
from wayscope.draw.map.scene import Marks
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import Theme, theme_named
from wayscope.draw.scenes.agent_styles import AgentStyles, agent_styles_of
from wayscope.draw.scenes.agents import (
    LAYERS,
    MOST_ROUTES,
    PlanMoment,
    TickEvents,
    agents_scene,
    draw_captions,
    tick_of,
)
from wayscope.draw.scenes.search import marks_of
from wayscope.editor.edits.agents import EndDrag, Role, can_start_on, opposite_goal, with_new_agent, with_orders
from wayscope.editor.tools.tools import AGENT, Gesture
from wayscope.explain.planning_table import write_planning
from wayscope.ui.canvas import draw_canvas, map_canvas
from wayscope.ui.panels.stage import Key, map_area, stage_foot, stage_heading
from wayscope.ui.panels.timeline import TIMELINE_HEIGHT, split_off_timeline, timeline
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.agents.comparison import SchemeComparison
from wayscope.ui.workspaces.agents.inspector import caption, caption_height, inspector
from wayscope.ui.workspaces.agents.its_search import ItsSearch, Place, searches_as_if_alone, why_no_search
from wayscope.ui.workspaces.agents.lanes import lanes, lanes_height
from wayscope.ui.workspaces.agents.legend import walk_keys, walk_markers
from wayscope.ui.workspaces.agents.orders import HINTS
from wayscope.ui.workspaces.agents.planning import PLANNING_STEPS, PlanningTimeline, diagram_height
from wayscope.ui.workspaces.agents.roster_panel import AgentSelection, Roster
from wayscope.ui.workspaces.agents.session import AgentsSession, RunHeat, ask_for_plan, play_plan
from wayscope.ui.workspaces.search.cell_card import cell_card
from wayscope.ui.workspaces.search.recording import write_handout
from wayscope.ui.workspaces.workspace import ExportSubject, Handout, Workspace
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map

TIMELINES = (
    Segment("planning", "Planning", "list-tree", "Step through how the plan was made", "T"),
    Segment("walk", "Walk", "footprints", "Watch the agents follow the plan", "T"),
)


class AgentsWorkspace(Workspace):
    name, title, icon, layers = "agents", "Agents", "users", LAYERS
    summary = "Many agents, under three schemes"
    starts_empty = True
    presents_inspector = False

    def __init__(self) -> None:
        self.session = AgentsSession()
        self.comparison = SchemeComparison()
        self.selection = AgentSelection()
        self.roster = Roster(self.selection, self._step_through_search)
        self.heat = RunHeat()
        self.planning = PlanningTimeline()
        self.its_search = ItsSearch()
        self.shows_planning = False  # and not the walk
        self.shows_search = False  # the selected agent's, over either of those
        self.shown = set(LAYERS)
        self.actions = (
            Action("open-plan", "Open a plan…", partial(ask_for_plan, self.session)),
            Action(
                "planning",
                "Step through the planning",
                self._toggle_planning,
                ("T",),
                checked=lambda _: self.shows_planning,
            ),
            Action("delete", "Delete the agent", self.selection.delete, ("Delete", "Backspace"), self._has_selection),
        )
        self._cast: tuple[Map, Theme, AgentStyles] | None = None
        self._tick: tuple[object, TickEvents] | None = None

    @property
    def playhead(self) -> Playhead:
        if self.shows_search:
            return self.its_search.steps
        return self.planning.steps if self.shows_planning else self.session.ticks

    @property
    def busy(self) -> bool:
        return self.session.background.busy or self.comparison.background.busy or self.its_search.background.busy

    def draw(self, gui: Gui, state: AppState, stage: Rect, panel: Rect) -> None:
        session = self.session
        if self.shows_planning:
            beneath = diagram_height(stage) + SENTENCE_HEIGHT * state.presenting
        else:
            beneath = caption_height(state.world) if state.presenting else lanes_height(stage)
        stage, strip = split_off_timeline(gui, stage, TIMELINE_HEIGHT + beneath)
        lower = Rect(strip.x, strip.y + TIMELINE_HEIGHT, strip.width, beneath)
        view = map_canvas(gui, state, "map", map_area(state, stage))
        self._follow(state)
        moment = self._moment(state)
        if self.shows_search:
            keys = self.its_search.draw(gui, state, view, lower, moment, self.shown)
        elif self.shows_planning:
            keys = self.planning.draw(gui, state, view, lower, moment, self.shown, session.background.busy)
        else:
            keys = self._draw_walk(gui, state, view, lower, moment)
        details = f"{counted(len(moment.styles), 'agent')} · {describe_map(state.world)}"
        planner = planner_of(state.world)
        title = f"{planner.scheme.capitalize()} · {planner.title}" if state.presenting else "Agents"
        stage_heading(gui, state, stage, title, details, partial(self._timeline_switch, gui, state))
        stage_foot(gui, state, stage, keys, session.background, "Planning: {done:,} nodes so far")
        if not state.presenting:
            self._draw_inspector(gui, state, panel, moment)
        is_walk = self.playhead is session.ticks
        has_result = session.plan is not None and (is_walk or self.playhead.end > 0)
        timeline(gui, state, strip, walk_markers(session.run, gui.theme) if is_walk else (), has_result)
        if state.selection.cell:
            cell_card(gui, state, view, state.selection.cell, self.its_search.searcher)

    def suits(self, world: Map) -> bool:
        return len(world.agents) > 1 or world.is_live

    def enter(self, state: AppState) -> None:
        if len(state.world.agents) < 2 and state.world.width > 1:
            state.tools.choose(AGENT)

    def describe(self, state: AppState, cell: Cell) -> str:
        moment = self._moment(state)
        points, present = moment.places()
        present = present & (self.playhead is self.session.ticks)  # elsewhere, they are not drawn where they walk
        here = np.array(state.world.geometry.to_axial(*cell))
        standing = present & (abs(points - here) < 0.5).all(axis=1)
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
        if self.shows_search and (search := self.its_search.search):
            return ExportSubject(RouteSearchAnimation(moment.world, search, staging), search.replay.step)
        handouts = [Handout(PLANNING_STEPS, partial(write_handout, partial(write_planning, moment.plan)))]
        if self.shows_planning and moment.plan.log.trace:
            planning = PlanningAnimation(moment.plan, staging, moment.selected)
            return ExportSubject(planning, int(self.planning.steps.position), handouts)
        animation = PlanAnimation(moment.plan, staging, moment.selected, self.heat.name)
        animation.marks = self._search_marks()
        return ExportSubject(animation, moment.time, handouts if moment.plan.log.trace else ())

    def hint(self, state: AppState) -> str:
        if self.selection.orders.asked:
            return HINTS[self.selection.orders.asked]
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
        flags = moment.flags_shown() if "goals" in self.shown else np.empty(0, np.int64)
        trails = np.array(moment.chosen(MOST_ROUTES) if "trails" in self.shown else [], int)
        pieces: tuple[tuple[Role, Ints, Floats], ...] = (
            ("start", np.flatnonzero(present), points[present]),
            ("goal", cast.flags.owners[flags], cast.flags.points[flags]),
            ("start", trails, cast.starts[trails]),
        )
        for role, agents, places in pieces:
            if found := agents[(abs(places - here) < 0.5).all(axis=1)].tolist():
                is_own = state.agent and (cell in state.agent.goals if role == "goal" else state.agent_index in found)
                return state.agent_index if is_own else found[-1], role
        return None

    def pick_up(self, state: AppState, cell: Cell, index: int, role: Role) -> Gesture | None:
        if role == "goal" and state.tools.current.places != "goal":  # with the Goal tool, only its own moves
            if index not in self.selection.group:
                self.selection.select(state, index)
            return EndDrag(state.document, index, role, grabbed=cell)
        self.selection.select(state, index, inspect=role == "start")
        is_under_way = role == "start" and self.session.ticks.position > 0 and cell != state.world.agents[index].start
        return None if is_under_way else EndDrag(state.document, index, role)

    def place(self, state: AppState, role: Role, cell: Cell) -> Gesture | None:
        if role == "goal" and self.selection.group:
            state.document.amend("the goal", with_orders(state.world, self.selection.group, [cell]))
            return None
        if role == "goal" and state.agent:
            self.selection.select(state, state.agent_index)
            return EndDrag(state.document, state.agent_index, role)
        if not can_start_on(state.world, cell):
            return None
        self.session.ticks.seek(0)
        state.document.amend("adding an agent", with_new_agent(state.world, cell, opposite_goal(state.world, cell)))
        self.selection.select(state, len(state.world.agents) - 1)
        return EndDrag(state.document, state.agent_index, "goal", "adding an agent", ignored=cell)

    @property
    def takes_presses(self) -> bool:
        return bool(self.selection.orders.asked)

    @property
    def has_group(self) -> bool:
        return bool(self.selection.group)

    def press(self, state: AppState, cell: Cell) -> None:
        piece = self.piece_at(state, cell) if state.world.contains(cell) else None
        quarry = piece[0] if piece and piece[1] == "start" else None
        state.selection.clear_area()
        self.selection.orders.press(state, self.selection.all(state), cell, quarry)

    def occupied(self, state: AppState) -> Ints:
        plan, position = self.session.plan, self.session.ticks.position
        if plan is None or self.session.ticks.at_end:
            return super().occupied(state)
        ticks = np.array([[math.floor(position)], [math.ceil(position)]])
        cells: Ints = plan.log.tracks.cells_at(ticks)[plan.log.tracks.present_at(ticks)] @ np.array(
            [1, state.world.width]
        )
        return cells

    def cancel(self) -> None:
        if self.selection.orders.asked:
            self.dismiss()
            return
        self.session.background.cancel()
        self.comparison.cancel()

    def dismiss(self) -> None:
        if self.selection.orders.asked:
            self.selection.orders.asked = ""
        elif not self.shows_search:
            self.selection.clear()
        self.shows_search = False

    def reset(self) -> None:
        self.session.reset()
        self.comparison.reset()
        self.planning.reset()
        self.heat = RunHeat()
        self.shows_planning = self.shows_search = False
        self.selection.clear()

    def map_resized(self) -> None:
        self.reset()

    def close(self) -> None:
        for background in (self.session.background, self.comparison.background, self.its_search.background):
            background.close()

    def _follow(self, state: AppState) -> None:
        session, selection = self.session, self.selection
        session.follow(state)
        self.comparison.follow(state, session)
        selection.follow(state)
        selection.follow_area(state, *self._standing(state))
        plan, agent = self._moment(state).plan, selection.index(state)
        self.planning.follow(plan, not session.background.busy)
        self.shows_search = self.shows_search and agent is not None
        is_wanted = self.shows_search or ("search" in self.shown and selection.inspected and not self.shows_planning)
        self.its_search.follow(state, plan, agent if is_wanted else None, self._place(), self.shows_search)

    def _standing(self, state: AppState) -> tuple[Ints, Ints]:
        """Each agent's cell, and whether it is on the map."""
        moment = self._moment(state)
        if moment.plan is None:
            return moment.styles.start_cells, np.ones(len(moment.styles), bool)
        return moment.plan.log.tracks.cells_at(round(moment.time)), moment.plan.log.tracks.present_at(
            round(moment.time)
        )

    def _place(self) -> Place:
        return Place(self.planning.index, 0) if self.shows_planning else Place(None, int(self.session.ticks.position))

    def _toggle_planning(self, state: AppState) -> None:
        """The walk goes back to its start, since that is the plan which was recorded."""
        for playhead in (self.planning.steps, self.its_search.steps):
            playhead.seek(playhead.position)
        self.session.ticks.seek(0)
        self.shows_planning = not self.shows_planning
        self.shows_search = False

    def _step_through_search(self, state: AppState) -> None:
        if self.session.plan and searches_as_if_alone(self.session.plan, state.agent_index):
            state.switch_to(state.workspaces[0])
        else:
            self.playhead.seek(round(self.playhead.position))
            self.shows_search = True
            self.its_search.steps.seek(0)

    def _timeline_switch(self, gui: Gui, state: AppState, room: Rect) -> int:
        rect = Rect(room.right - 190, room.y, 190, room.height)
        if segmented(gui, "timelines", rect, TIMELINES, "planning" if self.shows_planning else "walk"):
            self._toggle_planning(state)
        return rect.width + 8

    def _draw_walk(self, gui: Gui, state: AppState, view: View, lower: Rect, moment: PlanMoment) -> list[Key]:
        scene = agents_scene(moment, gui.theme, self.shown, view.projection.close_up)
        scene.marks, scene.heat = self._search_marks(), self.heat.of(moment.plan)
        heat = scene.heat
        if (group := self.selection.group) and group[-1] < len(moment.styles):
            cells, is_present = (column[group] for column in self._standing(state))
            scene.outlines.append((cells[is_present] @ np.array([1, state.world.width]), gui.theme.ring))
        draw_canvas(gui, state, view, scene)
        if "agents" not in scene.hidden:
            draw_captions(gui.painter, view, moment, self.shown)
        if state.presenting:
            caption(gui, state, lower, self.session, self.comparison, moment)
        else:
            lanes(gui, state, lower, moment, self.selection, self.session.plans_made)
        keys = walk_keys(state, moment, gui.theme, view.projection, self.shown, scene.marks is not None)
        label = f"{RUN_HEATS[self.heat.name][0]}: up to {heat.most:,.0f}" if heat else ""
        return [Key("cell", heat_colour(LEVELS, gui.theme), label), *keys] if heat else keys

    def _draw_inspector(self, gui: Gui, state: AppState, panel: Rect, moment: PlanMoment) -> None:
        if self.shows_search:
            self.shows_search = not self.its_search.inspector(gui, state, panel)
            return
        plan, agent, planning = moment.plan, moment.selected, self.planning if self.shows_planning else None
        why_not = "" if plan is None or agent is None else why_no_search(plan, agent, self._place())
        inspector(gui, state, panel, self.session, self.comparison, self.roster, self.heat, moment, planning, why_not)

    def _search_marks(self) -> Marks | None:
        search = self.its_search.search
        return marks_of(search.replay, search.result, {"open", "closed"}) if search else None

    def _has_selection(self, state: AppState) -> bool:
        """Whether Delete would delete an agent. It does not while a paste is waiting."""
        return bool(self.selection.all(state)) and not state.selection.paste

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


def begin_with_plan(world: Map, given: GivenPlan, state: AppState) -> None:
    """What `wayscope FILE --plan PLAN` does once the map is open."""
    workspace = next(one for one in state.workspaces if isinstance(one, AgentsWorkspace))
    play_plan(workspace.session, state, world, given)
    state.switch_to(workspace)
