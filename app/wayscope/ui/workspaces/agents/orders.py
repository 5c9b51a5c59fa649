"""Telling the selected agents what to do, by clicking on the map: go to a goal, patrol some cells, or chase another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wayscope.base.prose import prose
from wayscope.editor.edits.agents import with_orders
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell

GOAL, PATROL, CHASE = "goal", "patrol", "chase"
ORDERS = (
    Segment(GOAL, "Goal", tip="Go to a cell that you click"),
    Segment(PATROL, "Patrol", tip="Visit the cells that you click, in turn, for ever"),
    Segment(CHASE, "Chase", tip="Follow an agent that you click, until it is one move away"),
)
HINTS = {
    GOAL: "Click the goal",
    PATROL: "Click each cell of the patrol, and then press Esc",
    CHASE: "Click the agent to chase",
}


def order_of(agent: Agent) -> str:
    return PATROL if agent.patrols else CHASE if agent.chase else GOAL


@dataclass
class Orders:
    asked: str = ""  # the order that waits for a click
    _cells: list[Cell] = field(default_factory=list)  # of the patrol so far

    def form(self, gui: Gui, column: Column) -> None:
        if chosen := segmented(gui, "orders", column.labelled("Set a"), ORDERS, self.asked):
            self.asked, self._cells = chosen, []
        if self.asked:
            column.prose(prose(f"<path>{HINTS[self.asked]}.</path>"), 12)

    def press(self, state: AppState, agents: Sequence[int], cell: Cell, quarry: int | None) -> None:
        """`quarry` is the agent that is drawn on the cell, if one is."""
        if self.asked == CHASE and quarry is not None and (others := [one for one in agents if one != quarry]):
            state.document.amend("the chase", with_orders(state.world, others, chase=state.world.agents[quarry].name))
            self.asked = ""
        elif self.asked != CHASE and state.world.contains(cell):
            cells = [*self._cells, cell]
            state.document.amend(f"the {self.asked}", with_orders(state.world, agents, cells, self.asked == PATROL))
            self._cells, self.asked = cells, PATROL if self.asked == PATROL else ""
