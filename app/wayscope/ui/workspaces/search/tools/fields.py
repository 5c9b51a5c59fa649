"""The search tool that shows a flow field, a range of movement, or where the agent fits."""

import math
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

import numpy as np

from wayscope.base.prose import counted, figure, prose
from wayscope.draw.map.scene import Marks, Route, Scene, Values
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.search import route_points, search_scene
from wayscope.editor.background import BackgroundValue, Progress
from wayscope.explain.ties import step_sentence
from wayscope.search.driver import Budget
from wayscope.search.fields import FlowField, costs_from, flow_field_to, recorded_sweep
from wayscope.search.trace.replay import OPEN, Replay
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.level_palette import body_form
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, button, segmented, slider
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.code_card import CODE_PITCH, code_card
from wayscope.ui.workspaces.search.session import SEARCH_SPEEDS, SearchSession
from wayscope.ui.workspaces.search.tools.tool import SearchTool
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

FLOW, RANGE, CLEARANCE = "flow", "range", "clearance"
CHOICES = (
    Segment(FLOW, "Flow", tip="From every cell, the first move of the cheapest route to the nearest goal"),
    Segment(RANGE, "Range", tip="The cells that the agent can reach within a cost"),
    Segment(CLEARANCE, "Clearance", tip="The cells on which the agent fits"),
)
LONGEST_RANGE, USUAL_RANGE, SHADES = 40, 6, 200
NO_CELLS = np.empty(0, np.int64)
NO_ROUTE = SimpleNamespace(status="no_path", path=NO_CELLS.reshape(0, 2), waypoints=NO_CELLS.reshape(0, 2))


@dataclass(frozen=True, eq=False)
class Field:
    kind: str
    world: Map  # that it was asked for
    costs: Floats  # [y, x]; inf outside the field
    count: int  # of the cells inside
    marks: Marks
    flow: FlowField | None
    route: Ints  # the agent's, along the flow
    replay: Replay | None  # of the sweep, once the user steps through it

    def fits(self, world: Map) -> bool:
        return self.world.kinds.shape == world.kinds.shape and self.world.geometry == world.geometry

    def arrows(self, cells: Ints) -> Ints:
        """The number of the cell that each points to, or -1."""
        assert self.flow
        onward = self.flow.next.reshape(-1, 2)[cells] @ np.array([1, self.world.width])
        return np.where(onward == cells, -1, onward)


def make_field(
    kind: str, world: Map, agent: Agent, most: float, stepped: bool, budget: Budget, progress: Progress
) -> Field:
    seen, budget, flow = world.as_seen_by(agent), progress.watching(budget), None
    if kind == FLOW:
        flow = flow_field_to(seen, list(agent.goals), budget)
        costs = flow.cost
    elif kind == RANGE:
        costs = costs_from(seen, agent.start, most, budget)
    else:
        costs = np.where(seen.costs < WALL_COST, 0.0, math.inf)
    is_inside, replay = costs < math.inf, None
    highest, count = costs.max(where=is_inside, initial=0), int(is_inside.sum())
    shades = np.where(is_inside, 1 + (SHADES - 1) * (costs / highest if highest else 1), 0).astype(np.uint8)
    if stepped and kind != CLEARANCE:
        replay = Replay(recorded_sweep(seen, list(agent.goals) if flow else [agent.start], bool(flow), count, budget))
    route = flow.route(agent.start) if flow else NO_ROUTE.path
    return Field(kind, world, costs, count, Marks(shades, SHADES, NO_CELLS), flow, route, replay)


class FieldsTool(SearchTool):
    name, title, icon, key = "fields", "Fields", "wind", "U"
    needs_grid = True
    summary = "See a flow field, the range of movement, or where the agent fits"
    doing = "Sweeping: {done:,} cells"
    is_about_routes = True
    background: BackgroundValue[Field]
    playhead: Playhead

    def __init__(self, session: SearchSession) -> None:
        super().__init__(session)
        self.background = BackgroundValue()
        self.playhead = Playhead("step", SEARCH_SPEEDS, session.steps.speed)
        self.shown, self.range = FLOW, USUAL_RANGE
        self._layers: set[str] = set()

    @property
    def hides_open_list(self) -> bool:
        return True

    @property
    def field(self) -> Field | None:
        return self.background.value

    @property
    def replay(self) -> Replay | None:
        """While the sweep is being stepped."""
        return self.field.replay if self.field and not self.playhead.at_end else None

    def begin(self, state: AppState) -> None:
        self.background.clear()
        self.playhead.seek(0)
        self.playhead.set_end(0)

    def follow(self, state: AppState) -> None:
        world, field, playhead = state.world, self.field, self.playhead
        self._layers = state.workspace.shown
        if state.agent:
            stepped = not playhead.at_end or bool(field and field.replay and field.world is world)
            asked = self.shown, world, state.agent, self.range * _range_unit(world), stepped
            self.background.request(
                partial(make_field, *asked, state.budget), world, (state.agent_index, self.shown, self.range, stepped)
            )
        if fresh := self.background.poll():
            was_at_end = playhead.at_end
            playhead.set_end(fresh.count * (fresh.kind != CLEARANCE))
            if was_at_end:
                playhead.seek(playhead.end)
        self.background.keep_if(lambda old: old.fits(world))
        if (replay := self.replay) and replay.step != (step := min(int(playhead.position), replay.trace.steps)):
            replay.go_to_step(step)

    def add_to_scene(self, scene: Scene, theme: Theme) -> None:
        field, layers, replay = self.field, self._layers, self.replay
        sweep = search_scene(scene.world, NO_ROUTE, replay, theme, layers - {"path"})
        scene.marks, scene.current = sweep.marks, sweep.current
        if field is None or not field.fits(scene.world):
            return

        def values_of(cells: Ints) -> Values:
            if replay and sweep.values_of:
                values = sweep.values_of(cells)
                if field.flow and values.parents is not None:  # a closed cell's arrow is final
                    return replace(
                        values, parents=np.where(replay.shades.take(cells) == OPEN, values.parents, field.arrows(cells))
                    )
                return values
            costs = field.costs.take(cells) if "numbers" in layers else None
            return Values(costs, None, None, field.arrows(cells) if field.flow and "parents" in layers else None)

        scene.values_of = None if field.kind == CLEARANCE else values_of
        if replay is None:
            scene.marks = field.marks
            if "path" in layers and len(field.route):
                scene.routes.append(Route(route_points(scene.world, field.route), theme.path))
                scene.route_cells = field.route @ np.array([1, scene.world.width])

    def keys(self, theme: Theme, usual: list[Key]) -> list[Key]:
        words = {FLOW: "Cost to the nearest goal", RANGE: "In range, and its cost", CLEARANCE: "The agent fits"}
        keys = [Key("cell", theme.closed_late, words[self.shown])]
        keys += [Key("arrow-right", theme.muted, "Next move")] if self.shown == FLOW else []
        return keys + ([Key("outline", theme.open, "Open"), Key("ring", theme.ring, "Current")] if self.replay else [])

    def describe(self, cell: Cell) -> str:
        field = self.field
        if field is None or not field.world.is_free(cell):
            return ""
        cost = field.costs[cell[1], cell[0]]
        inside = {FLOW: f"{figure(cost)} to the goal", RANGE: f"{figure(cost)} from the start", CLEARANCE: "It fits"}
        outside = {FLOW: "No route to a goal", RANGE: "Out of range", CLEARANCE: "It does not fit"}
        return (inside if cost < math.inf else outside)[field.kind]

    def section(self, gui: Gui, state: AppState, column: Column) -> None:
        column.heading("Fields", state.agent.name if state.agent else "")
        if chosen := segmented(gui, "fields", column.take(28, 8), CHOICES, self.shown):
            self.shown = chosen
            self.playhead.seek(self.playhead.end)
        if self.shown == RANGE:
            column.fact("Range", figure(self.range * _range_unit(state.world)))
            share = slider(
                gui,
                "fields.budget",
                column.take(20, 8).inflate(-14, 0),
                self.range / LONGEST_RANGE,
                "The most that a route may cost",
            )
            self.range = self.range if share is None else round(share * LONGEST_RANGE)
        body_form(gui, state, column, [state.agent_index])
        if self.background.error:
            column.prose(as_sentence(str(self.background.error)))
            if button(gui, "fields.again", column.take(28, 6), "Try again", "rotate-ccw"):
                self.begin(state)
        elif replay := self.replay:
            column.heading(f"Step {replay.step:,}")
            column.prose(step_sentence(replay) if replay.step else prose(OPENINGS[self.shown]), least_lines=4)
            code_card(gui, column, replay, CODE_PITCH)
        elif self.field:
            column.prose(prose(SUMMARIES[self.field.kind], cells=counted(self.field.count, "cell")))
            if self.playhead.end and button(
                gui, "fields.step", column.take(28, 6), "Step through the sweep", "skip-back"
            ):
                self.playhead.seek(0)


OPENINGS = {
    FLOW: "The sweep is Dijkstra's algorithm, run backward. <b>Every goal begins open,</b> at cost 0.",
    RANGE: "The sweep is Dijkstra's algorithm. <b>The start begins open,</b> at cost 0.",
}
SUMMARIES = {
    FLOW: "One sweep gives <b>{cells}</b> a best route, for any number of agents. "
    "Shift+click with the Goal tool adds a goal.",
    RANGE: "<b>{cells}</b> can be reached within the range.",
    CLEARANCE: "The agent fits on <b>{cells}</b>. Each is shaded where its own cell would be.",
}


def _range_unit(world: Map) -> float:
    """What one notch of the slider is worth: 1, unless the map's costs are on another scale."""
    cheapest = world.cost_range[0]
    return 1.0 if 0.25 <= cheapest <= 4 else cheapest
