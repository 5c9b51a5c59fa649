"""The status line: what is under the pointer, and hints on what to do next."""

from pygame import Rect

from wayscope.base.errors import some_names
from wayscope.base.prose import counted, figure
from wayscope.editor.tools.paints import title_of
from wayscope.editor.tools.tools import GRAPH_TOOLS, SELECT
from wayscope.ui.input import shown_chord
from wayscope.ui.panels.resource_forms import charges_on
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.space import edges_from


def terrain_words(world: Map, cell: Cell) -> str:
    terrain = world.legend.terrain(int(world.kinds[cell[1], cell[0]]))
    title = title_of(terrain)
    if terrain.is_wall:
        return title if title == "Wall" else f"{title} · a wall"
    return title if title.startswith("Cost ") else f"{title} · cost {figure(terrain.cost)}"


def level_words(world: Map, cell: Cell) -> list[str]:
    level = world.level
    jumps = [f"Portal to {to}, cost {figure(cost)}" for (source, to), cost in level.jumps.items() if source == cell]
    return [f"Height {level.height_at(cell)}"] * level.has_heights + jumps[:3]


def trap_words(world: Map, cell: Cell) -> str:
    trap = world.traps.at(world.number(cell))
    if trap is None:
        return ""
    return f"Trap: armed {trap.active} in {trap.period} ticks, from tick {trap.phase % trap.period}"


def ground_words(world: Map, cell: Cell) -> list[str]:
    """What the map itself has on a cell, or the edges that leave a node."""
    if world.network:
        edges = [f"{world.cell(node)} ({figure(cost)})" for node, cost in edges_from(world.network.space, cell[0])]
        return [f"Leads to {some_names(edges, in_quotes=False)}" if edges else "No edge leaves it"]
    facts = terrain_words(world, cell), *level_words(world, cell), trap_words(world, cell), *charges_on(world, cell)
    return list(filter(None, facts))


def selection_words(state: AppState) -> list[str]:
    area = state.selection.outlined
    if area is None:
        return []
    size = f"{area.box.width} × {area.box.height}, {counted(area.count, 'cell')}"
    return [f"Pasting {size}" if state.selection.paste else f"Selected {size}"]


def cell_words(state: AppState) -> list[str]:
    cell, world = state.pointer.cell, state.world
    if not state.workspace.shows_map:
        return []
    if not (cell and world.contains(cell)):
        return selection_words(state)
    facts = *ground_words(world, cell)[:6], state.workspace.describe(state, cell)
    return [str(world.geometry.cell_at(*cell)), *selection_words(state), *filter(None, facts)]


def news_of(gui: Gui, state: AppState) -> list[tuple[str, str]]:
    """An icon and a message for each workspace that has work running in the background."""
    return [(one.icon, words) for one in state.workspaces if (words := one.news(gui))]


def _hints(state: AppState) -> tuple[str, ...]:
    if state.workspace.shows_map and state.selection.paste:
        return "Click to place it", "Esc to cancel"
    if state.workspace.shows_map and state.selection.area and state.tools.current is SELECT:
        return "Drag it to move it", "Shift+drag adds", shown_chord("Ctrl+drag takes away"), "Esc to deselect"
    if state.workspace.shows_map and state.world.network and not state.workspace.takes_presses:
        return GRAPH_TOOLS.get(state.tools.current, ""), *state.workspace.hints(state)[2:], "? for keys"
    return *state.workspace.hints(state), "? for keys"


def status_line(gui: Gui, state: AppState, rect: Rect, words: list[str]) -> None:
    painter, theme = gui.painter, gui.theme
    painter.fill(rect, theme.panel)
    painter.rule(rect.x, rect.y, rect.width)
    x, middle = rect.x + 34, rect.centery + 1
    if words:
        painter.icon("crosshair", (x - 14, middle), 12, theme.faint)
        x += painter.number(words[0], (x, middle), theme.muted, 11, align="left") + 20
    for fact in words[1:]:
        x += painter.text(fact, (x, middle), theme.muted, 11) + 20
    for icon, news in news_of(gui, state):
        x += 14 * bool(words)
        painter.icon(icon, (x - 14, middle), 12, theme.accent_text)
        x += painter.text(news, (x, middle), theme.muted, 11, room=rect.width / 2) + 20
    right = rect.right - 14
    for hint in _hints(state)[::-1]:
        if right - painter.width_of(hint, 11) > x:
            right -= painter.text(hint, (right, middle), theme.faint, 11, align="right") + 22
