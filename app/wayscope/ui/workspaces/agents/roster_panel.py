"""The list of agents, and the selected agent's card and search."""

import math
from contextlib import nullcontext
from functools import partial
from typing import Any

from pygame import Rect

from wayscope.agents.schemes import planner_of
from wayscope.base.limits import MAX_AGENTS
from wayscope.base.parameters import Number
from wayscope.base.prose import figure, prose
from wayscope.draw.primitives.theme import legible_on
from wayscope.draw.scenes.agent_styles import AgentStyles
from wayscope.draw.scenes.agents import PlanMoment
from wayscope.editor.background import BackgroundValue
from wayscope.editor.edits.agents import renamed, scattered, with_agent_changed, without_agent
from wayscope.editor.edits.terrains import cost_for, cost_text, with_own_cost
from wayscope.editor.tools.paints import terrains_on_offer, title_of
from wayscope.ui.panels.resource_forms import rates_form
from wayscope.ui.panels.solver_form import solver_form
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button, icon_button
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.recording import Recording, record
from wayscope.ui.workspaces.workspace import is_same_search
from wayscope.world.terrain import read_cost


class AgentSelection:
    """Whether an agent is selected, and the search that it would make alone.

    Which agent it is lives in `state.selection`, so that the Search workspace shows the same one.
    """

    def __init__(self) -> None:
        self.background: BackgroundValue[Recording] = BackgroundValue()
        self.active = False
        self.inspected = False  # the user clicked it, and did not just place it
        self.to_reveal = False  # the inspector should scroll to it

    @property
    def recording(self) -> Recording | None:
        return self.background.value

    def index(self, state: AppState) -> int | None:
        return state.agent_index if self.active and state.agent else None

    def select(self, state: AppState, index: int, inspect: bool = False) -> None:
        state.selection.select_agent(index)
        self.active = True
        state.selection.clear_area()  # so that Delete means the agent
        self.inspected = self.to_reveal = inspect

    def clear(self) -> None:
        self.active = False
        self.background.clear()

    def delete(self, state: AppState) -> None:
        if (index := self.index(state)) is not None:
            state.document.amend("deleting an agent", without_agent(state.world, index))
            self.clear()

    def follow(self, state: AppState, wants_search: bool) -> None:
        world, agent = state.world, state.agent
        if state.pointer.gesture and state.document.is_editing and self.to_reveal:  # the click has become a drag
            self.inspected = self.to_reveal = False
        if self.active and agent and wants_search:
            work = partial(record, world, agent, math.inf, state.budget, state.seed)
            self.background.request(work, world, state.agent_index)
        else:
            self.background.clear()
        self.background.poll()  # an error is not shown: the plan already says what is wrong with the agent
        self.background.keep_if(lambda old: old.fits(world) and is_same_search(old.agent, agent))


FIELD_WIDTH = 72
TIP = "A cost for this agent alone, or wall. Empty it for the map's cost"


def own_costs_form(gui: Gui, state: AppState, column: Column, index: int) -> None:
    """Draw a field for what each terrain costs one agent."""
    world, theme = state.world, gui.theme
    agent = world.agents[index]
    terrains = [one for one in terrains_on_offer(world) if one in world.legend.terrains]
    if len(terrains) < 2 and not agent.costs:
        column.prose(prose("Paint a terrain, and {name} can have its own cost for it.", name=agent.name), 11)
        return
    column.heading("What terrain costs it", "a number, or wall")
    for terrain in terrains:
        row, cost = column.labelled(title_of(terrain)), cost_for(world, agent, terrain)
        field = Rect(row.topleft, (FIELD_WIDTH, row.height))
        is_own = cost != terrain.cost
        note = f"the map's is {cost_text(terrain.cost)}" if is_own else "as on the map"
        ink = theme.accent_text if is_own else theme.faint
        gui.painter.text(note, (field.right + 8, row.centery), ink, 11, room=row.width - FIELD_WIDTH - 8)
        typed = text_field(gui, f"agent.cost.{terrain.symbol}", field, cost_text(cost), tip=TIP)
        if typed is not None:
            cost = read_cost(typed) if typed.strip() else terrain.cost
            state.document.amend("the agent's costs", with_own_cost(state.world, index, terrain, cost))


ROW, MOST_ROWS = 26, 6
# Each column's heading, and how far its right edge is from the list's.
COLUMNS = {"Priority": 128, "Arrival": 86, "Waits": 50, "Blocked": 0}
FIGURES_WIDTH = 157
COUNT = Number("the number to scatter", "", 10, 1, MAX_AGENTS, MAX_AGENTS, whole=True)
PRIORITY = Number("priority", "", 1, 1, MAX_AGENTS, MAX_AGENTS, whole=True)
PRIORITY_TIP = "1 goes first. Leave it empty, and the nearest to its goal goes first"


def agent_chip(gui: Gui, cast: AgentStyles, agent: int, centre: tuple[int, int]) -> None:
    colour, letter = cast.look(agent)
    gui.painter.disc(centre, 17, colour)
    gui.painter.text(letter, centre, legible_on(colour), 10 if len(letter) < 2 else 9, True, "centre")


class Roster:
    def __init__(self, selection: AgentSelection) -> None:
        self.selection = selection
        self.to_scatter = int(COUNT.default)

    def draw_list(self, gui: Gui, state: AppState, column: Column, moment: PlanMoment) -> None:
        count = len(moment.styles)
        column.divider()
        self._tools(gui, state, column.heading("Agents"))
        if not count:
            return
        header = column.take(22)
        gui.painter.text(f"{count:,} in all", header.midleft, gui.theme.faint, 11)
        for heading, offset in COLUMNS.items():
            gui.painter.text(heading, (header.right - offset, header.centery), gui.theme.faint, 11, align="right")
        area = column.take(min(count, MOST_ROWS) * ROW).inflate(24, 0)
        with scrolling(gui, "roster", area, 12) if count > MOST_ROWS else nullcontext(Column(gui, area, 12)) as rows:
            for agent, row in rows.rows(count, ROW):
                self._row(gui, state, row, moment, agent)

    def draw_card(self, gui: Gui, state: AppState, column: Column, moment: PlanMoment) -> None:
        index, world = moment.selected, moment.world
        if index is None or len(world.agents) != len(state.world.agents):  # the list above may just have removed it
            column.y += 8
            return
        agent = world.agents[index]

        def change(label: str, **changes: Any) -> None:
            state.document.amend(label, with_agent_changed(state.world, index, **changes))

        column.divider()
        column.y += 10
        row = column.take(28, 8)
        agent_chip(gui, moment.styles, index, (row.x + 9, row.centery))
        if name := text_field(
            gui, "agent.name", Rect(row.x + 26, row.y, row.width - 90, 28), agent.name, tip="Its name"
        ):
            state.document.amend("renaming an agent", renamed(state.world, index, name))
        typed = text_field(
            gui, "agent.priority", column.labelled("Priority"), str(agent.priority or ""), tip=PRIORITY_TIP
        )
        if typed is not None:
            change("the change of priority", priority=PRIORITY.read(typed) if typed.strip() else None)
        own_view = world.as_seen_by(agent)
        solver_form(
            gui, column, "agent", own_view, agent.method, lambda method: change("the agent's settings", method=method)
        )
        if not (planner := planner_of(world)).uses_own_routes:
            words = "{planner} makes the routes itself. These settings are for the search that it would make alone."
            column.prose(prose(words, planner=planner.title), 11)
        if world.resources:
            rates_form(gui, state, column, own_only=True)
        own_costs_form(gui, state, column, index)
        column.fact("Start and goal", f"{agent.start} → {agent.goal}")
        if moment.plan:
            own = moment.plan.agents[index]
            column.fact("Arrives", f"tick {own.steps:,}, at cost {figure(own.cost or 0)}" if own.arrived else "never")
            column.fact("Trap hits", f"{own.trap_hits:,}")
        column.y += 6
        if button(gui, "agent.search", column.take(28, 12), "Step through its search", "search"):
            state.switch_to(state.workspaces[0])
        if icon_button(gui, "agent.close", Rect(row.right - 26, row.y, 28, 28), "x", "Deselect", "Esc", size=14):
            self.selection.clear()
        if icon_button(
            gui, "agent.delete", Rect(row.right - 56, row.y, 28, 28), "trash-2", "Delete it", "Delete", size=14
        ):
            self.selection.delete(state)

    def _tools(self, gui: Gui, state: AppState, heading: Rect) -> None:
        clear = Rect(heading.right - 24, heading.y + 2, 26, 26)
        scatter = Rect(clear.x - 88, clear.y, 82, 26)
        field = Rect(scatter.x - 58, clear.y, 54, 26)
        if typed := text_field(gui, "scatter.count", field, str(self.to_scatter), tip="How many to scatter"):
            self.to_scatter = int(COUNT.read(typed))
        if button(gui, "scatter", scatter, "Scatter", "dices", tip="Add that many, with random starts and goals"):
            state.document.amend(
                "scattering agents", scattered(state.world, self.to_scatter, state.settings.search.seed)
            )
        if icon_button(gui, "agents.clear", clear, "trash-2", "Delete every agent", enabled=bool(state.agent), size=14):
            state.document.amend("deleting the agents", state.world.changed(agents=()))
            self.selection.clear()

    def _row(self, gui: Gui, state: AppState, row: Rect, moment: PlanMoment, agent: int) -> None:
        painter, theme, band = gui.painter, gui.theme, row.inflate(16, -1)
        touch = gui.touch(f"roster.{agent}", band)
        if touch.clicked:
            self.selection.select(state, agent, inspect=True)
        painter.box(band, theme.hover if agent == moment.selected else theme.control if touch.hovered else None)
        agent_chip(gui, moment.styles, agent, (row.x + 9, row.centery))
        painter.text(moment.world.agents[agent].name, (row.x + 25, row.centery), room=row.width - 25 - FIGURES_WIDTH)
        if moment.plan:
            own = moment.plan.agents[agent]
            for offset, value in zip(COLUMNS.values(), (own.priority, own.steps, own.waits, own.hits), strict=True):
                text, ink = (
                    ("never", theme.trap) if value is None else (f"{value:,}", theme.text if value else theme.faint)
                )
                painter.number(text, (row.right - offset, row.centery), ink)
