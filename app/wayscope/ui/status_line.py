"""The status line: what is under the pointer, and what the hand can do."""

from pygame import Rect

from wayscope.base.prose import figure
from wayscope.editor.paints import title_of
from wayscope.ui.charge_words import charges_on
from wayscope.ui.desk import Desk
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Cell
from wayscope.world.map import Map


def terrain_words(world: Map, cell: Cell) -> str:
    terrain = world.legend.terrain(int(world.kinds[cell[1], cell[0]]))
    title = title_of(terrain)
    if terrain.is_wall:
        return title if title == "Wall" else f"{title} · a wall"
    return title if title.startswith("Cost ") else f"{title} · cost {figure(terrain.cost)}"


def trap_words(world: Map, cell: Cell) -> str:
    trap = world.traps.at(world.number(cell))
    if trap is None:
        return ""
    return f"Trap: armed {trap.active} in {trap.period} ticks, from tick {trap.phase % trap.period}"


def cell_words(desk: Desk) -> list[str]:
    cell, world = desk.pointer.cell, desk.world
    if not (cell and world.contains(cell)):
        return []
    facts = (
        terrain_words(world, cell),
        trap_words(world, cell),
        *charges_on(world, cell)[:2],
        desk.workspace.describe(desk, cell),
    )
    return [f"({cell[0]}, {cell[1]})", *filter(None, facts)]


def status_line(gui: Gui, desk: Desk, rect: Rect, words: list[str]) -> None:
    painter, theme = gui.painter, gui.theme
    painter.fill(rect, theme.panel)
    painter.rule(rect.x, rect.y, rect.width)
    x, middle = rect.x + 34, rect.centery + 1
    if words:
        painter.icon("crosshair", (x - 14, middle), 12, theme.faint)
        x += painter.number(words[0], (x, middle), theme.muted, 11, align="left") + 20
    for fact in words[1:]:
        x += painter.text(fact, (x, middle), theme.muted, 11) + 20
    right = rect.right - 14
    for hint in (desk.workspace.hint(desk), "Right-drag to erase", "Space to play", "← → to step", "? for keys")[::-1]:
        if right - painter.width_of(hint, 11) > x:
            right -= painter.text(hint, (right, middle), theme.faint, 11, align="right") + 22
