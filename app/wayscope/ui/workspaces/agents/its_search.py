"""The search that made the selected agent's route in the plan on screen."""

import math
from collections.abc import Set
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import Rect

from wayscope.agents.context import own_method
from wayscope.agents.imported_plan import ImportedPlan
from wayscope.agents.plan import Plan
from wayscope.agents.planners import PLANNERS
from wayscope.agents.planning_trace import Picture, Timetable
from wayscope.agents.schemes import COOPERATIVE
from wayscope.base.prose import prose
from wayscope.draw.charts.planning import draw_diagram, draw_sentence
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import View
from wayscope.draw.scenes.agents import PlanMoment
from wayscope.draw.scenes.planning import PlanningMoment, WatchedSearch, route_search_scene
from wayscope.draw.scenes.search import USUAL_LAYERS
from wayscope.editor.background import BackgroundValue, Progress
from wayscope.search.driver import Budget
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.ui.canvas import draw_canvas
from wayscope.ui.panels.counters import Counter, brief, counters
from wayscope.ui.panels.stage import Key, set_keys
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.column import scrolling
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.cell_card import Searcher
from wayscope.ui.workspaces.search.code_card import CODE_PITCH, draw_code
from wayscope.ui.workspaces.search.recording import record
from wayscope.ui.workspaces.search.session import SEARCH_SPEEDS
from wayscope.world.grid import Ints

MOST_CONSTRAINTS_LISTED = 6


class Place(NamedTuple):
    """In a plan: after a step of its planning, or else at a tick of its walk."""

    step: int | None
    tick: int


class RouteEnding(NamedTuple):
    status: str
    path: Ints
    waypoints: Ints


class AgentSearch(NamedTuple):
    plan: Plan
    watched: WatchedSearch


def why_no_search(plan: Plan, agent: int, place: Place) -> str:
    """A sentence, if there is no search to show."""
    if isinstance(plan, ImportedPlan):
        return "Its route was imported."
    if plan.log.world.is_live:
        return "With patrols or chases, its route is made a tick at a time."
    planner = PLANNERS[plan.planner]
    if planner.uses_own_routes:
        return ""
    if plan.log.trace is not None:
        return plan.log.trace.why_no_search(agent, *place)
    return (
        "They planned again on the way. Go back to tick 0 to see its search."
        if planner.is_recorded
        else f"{planner.title} records no searches."
    )


def searches_as_if_alone(plan: Plan, agent: int) -> bool:
    """Whether the search that made its route is the one that the Search workspace shows."""
    world = plan.log.world
    method = own_method(world, agent, plan.scheme == COOPERATIVE.name)
    return PLANNERS[plan.planner].uses_own_routes and method is world.agents[agent].method


def _repeat_search(plan: Plan, agent: int, place: Place, budget: Budget, seed: int, progress: Progress) -> AgentSearch:
    world, trace = plan.log.world, plan.log.trace
    if trace is None or PLANNERS[plan.planner].uses_own_routes:
        searcher = replace(world.agents[agent], method=own_method(world, agent, plan.scheme == COOPERATIVE.name))
        own = record(world, searcher, math.inf, budget, seed, progress)
        return AgentSearch(plan, WatchedSearch(agent, own.replay, own.result, {}, ()))
    search = trace.search_of(agent, progress.watching(budget), *place)
    replay = Replay(search.trace)
    replay.go_to_step(search.trace.steps)
    path = world.cells(np.empty(0, np.int64) if search.route is None else search.route)
    ending = RouteEnding("found" if len(path) else "no_path", path, path)
    return AgentSearch(plan, WatchedSearch(agent, replay, ending, search.others, search.marks))


class ItsSearch:
    def __init__(self) -> None:
        self.background: BackgroundValue[AgentSearch] = BackgroundValue()
        self.steps = Playhead("step", SEARCH_SPEEDS, 5)
        self.why_not = ""

    @property
    def search(self) -> WatchedSearch | None:
        return self.background.value.watched if self.background.value else None

    @property
    def searcher(self) -> Searcher | None:
        if self.background.value is None:
            return None
        plan, search = self.background.value
        agent = plan.log.world.agents[search.agent]
        return Searcher(agent.name, plan.log.world.as_seen_by(agent), search.replay)

    def follow(self, state: AppState, plan: Plan | None, agent: int | None, place: Place, is_stepped: bool) -> None:
        """`agent` is None if no search is wanted. Unless it `is_stepped`, the search is at its end."""
        background = self.background
        self.why_not = "" if plan is None or agent is None else why_no_search(plan, agent, place)
        if plan is None or agent is None or self.why_not:
            background.clear()
        else:
            step = plan.log.trace.step_for(agent, *place) if plan.log.trace else None
            background.request(
                partial(_repeat_search, plan, agent, place, state.budget, state.seed), plan, agent, step or 0
            )
        background.poll()  # an error is not shown: the plan already says what is wrong with the agent
        background.keep_if(lambda old: old.watched.agent == agent and old.plan is plan)
        self.steps.set_end(self.search.replay.trace.steps if self.search else 0, keep_finished=False)
        if search := self.search:
            step = int(self.steps.position) if is_stepped else search.replay.trace.steps
            if step != search.replay.step:
                search.replay.go_to_step(step)

    def draw(self, gui: Gui, state: AppState, view: View, lower: Rect, walk: PlanMoment, layers: Set[str]) -> list[Key]:
        """Draw the search, with the others where they are at the tick that it is expanding. Returns the legend."""
        search, world, styles = self.search, walk.world, walk.styles
        gui.painter.rule(lower.x, lower.y, lower.width)
        if search is None:
            draw_canvas(gui, state, view, Scene(world))
            return []
        scene = route_search_scene(world, styles, search, gui.theme, layers)
        draw_canvas(gui, state, view, scene)
        if state.presenting:
            lower = draw_sentence(gui.painter, lower, narrate(search.replay))
        if search.others and lower.height > 80:
            table = Picture(search.others, Timetable(0, "The others' routes"))
            draw_diagram(gui.painter, lower, PlanningMoment(world, styles, None, table, scene.tick or 0, None))
        return set_keys(gui.theme, view.projection, USUAL_LAYERS, search.replay.trace.narration)

    def inspector(self, gui: Gui, state: AppState, rect: Rect) -> bool:
        """Returns whether the user asked to go back."""
        search = self.search
        shows = search, self.steps.position
        rect = counters(gui, rect, shows, self._figures)
        with scrolling(gui, "its-search", rect) as column:
            column.heading(f"The search for {state.agent.name}" if state.agent else "Its search")
            if search is None:
                column.prose(prose(self.why_not or "Getting ready…"), 12)
            else:
                column.prose(prose(_setting_of(search)), 12)
                for mark in search.marks[:MOST_CONSTRAINTS_LISTED]:
                    column.fact(f"{state.world.cell(mark.cell)}", mark.label)
                column.divider(4)
                column.heading(f"Step {search.replay.step:,}")
                column.prose(narrate(search.replay), least_lines=4)
                code = search.replay.trace.narration.pseudocode
                draw_code(gui, column, code, range(1, len(code) + 1), search.replay.line, CODE_PITCH)
            column.y += 8
            return button(gui, "search.back", column.take(28, 12), "Back to the plan", "arrow-left", keys="Esc")

    def _figures(self) -> list[Counter]:
        replay = self.search.replay if self.search else None
        counts = [brief(count) for count in replay.trace.view.counts(replay)] if replay else ["–", "–"]
        tips = {"Expanded": "States taken from the open list", "Generated": "States that have been opened"}
        return [Counter(label, count, tip=tip) for (label, tip), count in zip(tips.items(), counts, strict=True)]


def _setting_of(search: WatchedSearch) -> str:
    if search.marks:
        return "This search made its route, under these <b>constraints</b>, which are marked on the map."
    if search.others:
        return "This search made its route, among <b>the others' routes</b>. They are shown at the tick being expanded."
    return "This search made its route, with the map to itself."
