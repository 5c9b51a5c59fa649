"""The fields for what each terrain costs one agent."""

from pygame import Rect

from wayscope.base.prose import prose
from wayscope.editor.paints import terrains_on_offer, title_of
from wayscope.editor.terrains import cost_for, cost_text, with_own_cost
from wayscope.ui.desk import Desk
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui
from wayscope.world.terrain import read_cost

FIELD_WIDTH = 72
TIP = "A cost for this agent alone, or wall. Empty it for the map's cost"


def own_costs_form(gui: Gui, desk: Desk, column: Column, index: int) -> None:
    world, theme = desk.world, gui.theme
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
            desk.document.amend("the agent's costs", with_own_cost(desk.world, index, terrain, cost))
