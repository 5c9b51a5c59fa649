"""The list of agents, and the selected agent's card."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from pygame import Rect

from wayscope.agents.planners import PLANNERS
from wayscope.agents.schemes import planner_of
from wayscope.agents.unused_settings import why_no_own_search, why_no_priority
from wayscope.base.limits import MAX_AGENTS
from wayscope.base.parameters import Number
from wayscope.base.prose import Span, figure, prose
from wayscope.draw.scenes.agent_styles import draw_chip
from wayscope.draw.scenes.agents import PlanMoment
from wayscope.editor.edits.agents import renamed, scattered, with_agent_changed, without_agents
from wayscope.editor.edits.terrains import cost_for, cost_text, with_own_costs
from wayscope.editor.tools.area import Area
from wayscope.editor.tools.paints import terrains_on_offer, title_of
from wayscope.search.config import algorithm_of
from wayscope.ui.panels.level_palette import body_form
from wayscope.ui.panels.resource_forms import rates_form
from wayscope.ui.panels.solver_form import solver_form
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button, icon_button
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.widgets.popups import dropdown
from wayscope.ui.workspaces.agents.orders import Orders, order_of
from wayscope.ui.workspaces.agents.spending import has_spending, spending_words
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Ints
from wayscope.world.terrain import read_cost


class AgentSelection:
    """Whether an agent is selected.

    Which agent it is lives in `state.selection`, so that the Search workspace shows the same one.
    """

    def __init__(self) -> None:
        self.active = False
        self.inspected = False  # the user clicked it, and did not just place it
        self.to_reveal = False  # the inspector should scroll to it
        self.group: list[int] = []  # if there are several. None of them is then `index`
        self.orders = Orders()
        self._area: Area | None = None  # that the group was last taken from

    def all(self, state: AppState) -> list[int]:
        index = self.index(state)
        return self.group if index is None else [index]

    def select_many(self, state: AppState, agents: Iterable[int], reveal: bool = True) -> None:
        chosen = sorted(agents)
        self.clear()
        if len(chosen) == 1:
            state.selection.select_agent(chosen[0])
        self.active, self.group, self.to_reveal = len(chosen) == 1, chosen if len(chosen) > 1 else [], reveal

    def follow_area(self, state: AppState, cells: Ints, is_present: Ints) -> None:
        """Selecting cells selects the agents that stand on them."""
        area = state.selection.area
        if area is not self._area and area:
            self.select_many(state, np.flatnonzero(area.mask[cells[:, 1], cells[:, 0]] & is_present).tolist())
        self._area = area

    def index(self, state: AppState) -> int | None:
        return state.agent_index if self.active and state.agent else None

    def select(self, state: AppState, index: int, inspect: bool = False) -> None:
        state.selection.select_agent(index)
        self.active, self.group, self.orders.asked = True, [], ""
        state.selection.clear_area()  # so that Delete means the agent
        self.inspected = self.to_reveal = inspect

    def clear(self) -> None:
        self.active, self.group, self.orders.asked = False, [], ""

    def delete(self, state: AppState) -> None:
        if agents := self.all(state):
            label = "deleting an agent" if len(agents) == 1 else "deleting agents"
            state.document.amend(label, without_agents(state.world, agents))
            self.clear()

    def follow(self, state: AppState) -> None:
        if (self.group and self.group[-1] >= len(state.world.agents)) or not self.all(state):  # as after an undo
            self.clear()
        if state.pointer.gesture and state.document.is_editing and self.to_reveal:  # the click has become a drag
            self.inspected = self.to_reveal = False


FIELD_WIDTH = 72
TIP = "A cost for this agent alone, or wall. Empty it for the map's cost"


def own_costs_form(gui: Gui, state: AppState, column: Column, agents: Sequence[int]) -> None:
    """Draw a field for what each terrain costs some agents. It shows the first one's."""
    world, theme = state.world, gui.theme
    agent = world.agents[agents[0]]
    if world.network:
        return
    terrains = [one for one in terrains_on_offer(world) if one in world.legend.terrains]
    if len(terrains) < 2 and not agent.costs:
        column.prose(prose("Paint a terrain, and {name} can have its own cost for it.", name=agent.name), 11)
        return
    column.heading("What terrain costs " + ("it" if len(agents) == 1 else "them"), "a number, or wall")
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
            state.document.amend("the agent's costs", with_own_costs(state.world, agents, terrain, cost))


ROW, SPENDING_ROW, MOST_ROWS = 26, 14, 6
# Each column's heading, and how far its right edge is from the list's.
COLUMNS = {"Priority": 128, "Arrival": 86, "Waits": 50, "Blocked": 0}
FIGURES_WIDTH = 157
COUNT = Number("the number to scatter", "", 10, 1, MAX_AGENTS, MAX_AGENTS, whole=True)
PRIORITY = Number("priority", "", 1, 1, MAX_AGENTS, MAX_AGENTS, whole=True)
PRIORITY_TIP = "1 goes first. Leave it empty, and the nearest to its goal goes first"


class Roster:
    def __init__(self, selection: AgentSelection, step_through_search: Callable[[AppState], None]) -> None:
        self.selection = selection
        self.step_through_search = step_through_search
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
        height = ROW + SPENDING_ROW * has_spending(moment.world)
        area = column.take(min(count, MOST_ROWS) * height).inflate(24, 0)
        with scrolling(gui, "roster", area, 12) if count > MOST_ROWS else nullcontext(Column(gui, area, 12)) as rows:
            for agent, row in rows.rows(count, height):
                self._row(gui, state, row, moment, agent)

    def draw_card(self, gui: Gui, state: AppState, column: Column, moment: PlanMoment, why_no_search: str) -> None:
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
        draw_chip(gui.painter, moment.styles, index, (row.x + 9, row.centery))
        if name := text_field(
            gui, "agent.name", Rect(row.x + 26, row.y, row.width - 90, 28), agent.name, tip="Its name"
        ):
            state.document.amend("renaming an agent", renamed(state.world, index, name))
        self.selection.orders.form(gui, column)
        plan = moment.plan
        planner = planner_of(world)
        if why := why_no_priority((plan and PLANNERS.get(plan.planner)) or planner):
            _unused(gui, column, "agent.priority", {"Priority": str(agent.priority or "")}, why)
        else:
            field = column.labelled("Priority")
            if (
                typed := text_field(gui, "agent.priority", field, str(agent.priority or ""), tip=PRIORITY_TIP)
            ) is not None:
                change("the change of priority", priority=PRIORITY.read(typed) if typed.strip() else None)
        if why := why_no_own_search(planner):
            _unused(gui, column, "agent.method", _settings_of(agent.method), why)
        else:
            set_method = partial(change, "the agent's settings")
            solver_form(gui, column, "agent", world.as_seen_by(agent), agent.method, lambda new: set_method(method=new))
        if world.resources:
            rates_form(gui, state, column, own_only=True)
        own_costs_form(gui, state, column, [index])
        body_form(gui, state, column, [index])
        aim = agent.chase or (", " if agent.patrols else " or ").join(map(str, agent.goals))
        column.fact(f"Start and {order_of(agent)}", f"{agent.start} → {aim}")
        if moment.plan:
            own = moment.plan.agents[index]
            arrival = f"tick {own.steps:,}, at cost {figure(own.cost or 0)}" if own.arrived else "never"
            column.fact(*(("Goals reached", f"{own.goals_reached:,}") if agent.patrols else ("Arrives", arrival)))
            column.fact("Trap hits", f"{own.trap_hits:,}")
            if own.weighted_cost is not None and own.weighted_cost != own.cost:
                column.fact("Weighted cost", figure(own.weighted_cost))
            for resource, amount in own.resources.items():
                column.fact(f"Spent: {resource}", figure(amount))
        column.y += 6
        if why_no_search:
            column.prose((Span(why_no_search),), 11, gap=12)
        elif plan and button(gui, "agent.search", column.take(28, 12), "Step through its search", "search"):
            self.step_through_search(state)
        if icon_button(gui, "agent.close", Rect(row.right - 26, row.y, 28, 28), "x", "Deselect", "Esc", size=14):
            self.selection.clear()
        if icon_button(
            gui, "agent.delete", Rect(row.right - 56, row.y, 28, 28), "trash-2", "Delete it", "Delete", size=14
        ):
            self.selection.delete(state)

    def draw_group_card(self, gui: Gui, state: AppState, column: Column) -> None:
        group = self.selection.group
        if not group or group[-1] >= len(state.world.agents):
            return
        row = column.heading(f"{len(group):,} agents selected")
        self.selection.orders.form(gui, column)
        own_costs_form(gui, state, column, group)
        body_form(gui, state, column, group)
        column.y += 8
        column.divider()
        if icon_button(gui, "agent.close", Rect(row.right - 26, row.y, 28, 28), "x", "Deselect", "Esc", size=14):
            self.selection.clear()
        if icon_button(gui, "agent.delete", Rect(row.right - 56, row.y, 28, 28), "trash-2", "Delete them", size=14):
            self.selection.delete(state)

    def _tools(self, gui: Gui, state: AppState, heading: Rect) -> None:
        clear = Rect(heading.right - 24, heading.y + 2, 26, 26)
        scatter = Rect(clear.x - 88, clear.y, 82, 26)
        field = Rect(scatter.x - 58, clear.y, 54, 26)
        if typed := text_field(gui, "scatter.count", field, str(self.to_scatter), tip="How many to scatter"):
            self.to_scatter = int(COUNT.read(typed))
        tip = "Add that many, with random goals. They start in the selected cells, or else anywhere"
        if button(gui, "scatter", scatter, "Scatter", "dices", tip=tip):
            area, first = state.selection.area, len(state.world.agents)
            world = scattered(state.world, self.to_scatter, state.settings.search.seed, area.cells if area else None)
            state.document.amend("scattering agents", world)
            if area:
                state.selection.clear_area()
                self.selection.select_many(state, range(first, len(world.agents)))
        if icon_button(gui, "agents.clear", clear, "trash-2", "Delete every agent", enabled=bool(state.agent), size=14):
            state.document.amend("deleting the agents", state.world.changed(agents=()))
            self.selection.clear()

    def _row(self, gui: Gui, state: AppState, row: Rect, moment: PlanMoment, agent: int) -> None:
        painter, theme, band = gui.painter, gui.theme, row.inflate(16, -1)
        row = Rect(row.topleft, (row.width, ROW))
        touch = gui.touch(f"roster.{agent}", band)
        chosen = set(self.selection.all(state))
        if touch.clicked and gui.input.ctrl:
            self.selection.select_many(state, chosen ^ {agent}, reveal=False)
        elif touch.clicked and gui.input.shift and chosen:
            self.selection.select_many(state, range(min(*chosen, agent), max(*chosen, agent) + 1), reveal=False)
        elif touch.clicked:
            self.selection.select(state, agent, inspect=True)
        self.selection.to_reveal &= not (touch.clicked and (gui.input.ctrl or gui.input.shift))
        painter.box(band, theme.hover if agent in chosen else theme.control if touch.hovered else None)
        draw_chip(gui.painter, moment.styles, agent, (row.x + 9, row.centery))
        painter.text(moment.world.agents[agent].name, (row.x + 25, row.centery), room=row.width - 25 - FIGURES_WIDTH)
        if moment.plan:
            own = moment.plan.agents[agent]
            for offset, value in zip(COLUMNS.values(), (own.priority, own.steps, own.waits, own.hits), strict=True):
                never = ("–", theme.faint) if moment.world.agents[agent].patrols else ("never", theme.trap)
                text, ink = never if value is None else (f"{value:,}", theme.text if value else theme.faint)
                painter.number(text, (row.right - offset, row.centery), ink)
            if spent := spending_words(moment.world, own):
                painter.text(spent, (row.x + 25, row.bottom + 3), theme.faint, 10, room=row.width - 25)


def _unused(gui: Gui, column: Column, id: str, settings: dict[str, str], why: str) -> None:
    """Settings that the planner does not use: greyed, with the reason."""
    for label, value in settings.items():
        dropdown(gui, f"{id}.unused.{label}", column.labelled(label), value, list, f"Not used: {why}", enabled=False)
    column.prose((Span(f"Not used: {why}."),), 11)


def _settings_of(method: SolverConfig) -> dict[str, str]:
    named = {"Algorithm": algorithm_of(method).title, "Heuristic": method.heuristic, "Open list": method.open_list}
    named |= {name.replace("_", " ").capitalize(): str(value) for name, value in method.params.items()}
    return {label: value for label, value in named.items() if value}
