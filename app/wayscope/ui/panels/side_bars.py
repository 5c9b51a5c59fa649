"""The tool strip, and beside it the palette, the tool's options and the Show boxes."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from wayscope.base.prose import figure, prose
from wayscope.draw.map.ground import UNTOUCHED, style_of
from wayscope.draw.map.projection import projection_of
from wayscope.draw.map.tiles import tiles_for
from wayscope.draw.primitives.theme import mix
from wayscope.editor.edits.graph import network_of, with_table_for
from wayscope.editor.tools.paints import WALL_PAINT, is_same_paint, title_of
from wayscope.editor.tools.tools import GRAPH_TOOLS, LARGEST_BRUSH, TOOLS
from wayscope.ui.actions.table import action_button
from wayscope.ui.actions.view import eye, has_artwork
from wayscope.ui.dialogs.terrain import TerrainDialog
from wayscope.ui.panels.level_palette import level_rows
from wayscope.ui.panels.resource_palette import heat_legend, resource_rows
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.viewport import ARTWORK
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button, checkbox, icon_button, stepper
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Grid
from wayscope.world.terrain import Terrain
from wayscope.world.traps import Trap

LONGEST_PERIOD = 99  # a file may hold longer ones


def trap_form(gui: Gui, id: str, trap: Trap, place_for: Callable[[str], Rect]) -> Trap:
    """Draw the controls of a trap's timing, and return the new timing. `place_for` labels and places each control."""
    old = (trap.period, trap.phase % trap.period, trap.active)
    longest = max(LONGEST_PERIOD, trap.period)
    period = stepper(gui, f"{id}.period", place_for("Period"), old[0], 1, longest, "Ticks from one firing to the next")
    phase = stepper(gui, f"{id}.phase", place_for("Phase"), old[1], 0, period - 1, "The tick of its first firing")
    active = stepper(gui, f"{id}.active", place_for("Active"), old[2], 1, period, "For how many ticks it stays armed")
    return trap if (period, phase, active) == old else Trap(period, min(phase, period - 1), min(active, period))


SWATCH = 20


def tool_strip(gui: Gui, state: AppState, rect: Rect) -> None:
    gui.painter.fill(rect, gui.theme.panel)
    gui.painter.rule(rect.right - 1, rect.y, 1, rect.height)
    y, paints = rect.y + 8, False
    for tool in GRAPH_TOOLS if state.world.network else TOOLS:
        if bool(tool.covers) != paints:
            gui.painter.rule(rect.x + 12, y + 2, 20)
            y, paints = y + 9, not paints
        action_button(
            gui, state, f"tool.{tool.name}", Rect(rect.x + 6, y, 32, 32), tool.icon, 18, tool is state.tools.current
        )
        y += 36


def palette(gui: Gui, state: AppState, rect: Rect) -> None:
    gui.painter.fill(rect, gui.theme.panel)
    gui.painter.rule(rect.right - 1, rect.y, 1, rect.height)
    row_height, layer_pitch = (30, 26) if rect.height > 800 else (26, 20)
    layers_height = 46 + layer_pitch * len(state.workspace.layers)
    with scrolling(gui, "palette", Rect(rect.topleft, (rect.width - 1, rect.height - layers_height)), 12) as column:
        column.heading("Paint")
        row = column.take(row_height)
        _paint_row(gui, state, "wall", row, WALL_PAINT, "Wall", "", "Nothing passes a wall")
        eye(gui, state, "walls", row)
        _terrain_rows(gui, state, column, row_height)
        eye(gui, state, "traps", _caption(gui, column, "Hazard"))
        tip = (
            f"Armed for {state.tools.trap.active} in {state.tools.trap.period} ticks. "
            "It never blocks, but being on it then is a trap hit"
        )
        _paint_row(
            gui, state, "trap", column.take(row_height), state.tools.trap, "Trap", str(state.tools.trap.period), tip
        )
        _trap_options(gui, state, column)
        _tool_options(gui, state, column)
        eye(gui, state, "resources", _caption(gui, column, "Resources"))
        resource_rows(gui, state, column)
        if state.world.resources:
            _caption(gui, column, "Heat map")
            heat_legend(gui, state, column)
        level_rows(gui, state, column, partial(_caption, gui, column))
        eye(gui, state, "agents", _caption(gui, column, "Agents"))
        if has_artwork(state):
            eye(gui, state, ARTWORK, _caption(gui, column, "Artwork"))
        column.y += 10
    _layers(
        gui, state, Column(gui, Rect(rect.x, rect.bottom - layers_height, rect.width, layers_height), 12), layer_pitch
    )


GRAPH_HELP = (
    "<b>Click</b> for a node.",
    "<b>Drag</b> from one to another for an edge.",
    "<b>Click either</b> to type its name, h or cost.",
    "<b>Shift+drag</b> moves a node.",
    "<b>Right-click</b> deletes.",
    "Drag the <b>pawn</b> and the <b>flag</b> to set the ends.",
)


def graph_palette(gui: Gui, state: AppState, rect: Rect) -> None:
    """In place of the palette: how a graph is drawn."""
    gui.painter.fill(rect, gui.theme.panel)
    gui.painter.rule(rect.right - 1, rect.y, 1, rect.height)
    network, layers_height = network_of(state.world), 46 + 20 * len(_layers_of(state))
    with scrolling(gui, "palette", Rect(rect.topleft, (rect.width - 1, rect.height - layers_height)), 12) as column:
        column.heading("Graph")
        for line in GRAPH_HELP:
            column.prose(prose(line), 11, gap=8)
        _caption(gui, column, "New edges")
        tip = "A drag makes an edge that leads only the way that you dragged"
        state.tools.edges_are_one_way ^= checkbox(
            gui, "one-way", column.take(24), "One-way", state.tools.edges_are_one_way, tip
        )
        if network.has_table:
            _caption(gui, column, "Table of h")
            column.prose(prose("It is for <b>{goal}</b>.", goal=network.names[network.table_goal]), 11)
            if state.agent and (goal := state.agent.goal)[0] != network.table_goal:
                tip = f"Until then, a search for {goal} does not use it"
                if button(gui, "table.goal", column.take(26), f"Use for {goal}", tip=tip):
                    state.document.amend("the table's goal", with_table_for(state.world, goal[0]))
    _layers(gui, state, Column(gui, Rect(rect.x, rect.bottom - layers_height, rect.width, layers_height), 12), 20)


def _layers_of(state: AppState) -> dict[str, str]:
    """A graph's edges are always drawn."""
    return {name: label for name, label in state.workspace.layers.items() if name != "edges" or not state.world.network}


def _caption(gui: Gui, column: Column, text: str) -> Rect:
    column.y += 8
    row = column.take(22)
    gui.painter.text(text.upper(), row.midleft, gui.theme.faint, 10, True)
    return row


def _terrain_rows(gui: Gui, state: AppState, column: Column, height: int) -> None:
    caption, terrains = _caption(gui, column, "Terrain"), state.terrains
    eye(gui, state, "terrain", caption)
    if icon_button(
        gui, "terrain.add", Rect(caption.right - 37, caption.y + 1, 20, 20), "plus", "Add a terrain", size=12
    ):
        state.dialog = TerrainDialog(state)
    names = ["wall", "trap", *(title_of(one).lower() for one in terrains)]
    for index, row in column.rows(len(terrains), height):
        terrain, title = terrains[index], title_of(terrains[index])
        name = title.lower() + (f".{terrain.symbol}" if title.lower() in names[: index + 2] else "")
        cost = "" if terrain.is_wall else figure(terrain.cost)
        tip = f"{title}: a move onto it costs {cost}" if cost else f"{title} ({terrain.symbol}): nothing passes it"
        is_pointed_at = row.inflate(14, 0).collidepoint(gui.input.mouse) and not (state.dialog or gui.menu)
        # The pencil takes the cost's place: the row has no room for both.
        _paint_row(gui, state, name, row, terrain, title, "    " if is_pointed_at else cost, tip)
        spot = Rect(row.right - 14, row.centery - 10, 20, 20)
        if is_pointed_at and icon_button(gui, f"paint.{name}.edit", spot, "pencil", "Edit it", size=12):
            state.dialog = TerrainDialog(state, terrain)


def _paint_row(
    gui: Gui, state: AppState, name: str, rect: Rect, paint: Terrain | Trap, title: str, value: str, tip: str
) -> None:
    painter, theme, row = gui.painter, gui.theme, rect.inflate(14, 0)
    touch = gui.touch(f"paint.{name}", row, tip)
    if touch.clicked:
        state.choose_paint(paint)
    chosen = is_same_paint(paint, state.tools.paint)
    if chosen:
        painter.box(row, mix(theme.panel, theme.accent, 0.2), mix(theme.panel, theme.accent, 0.7))
    elif touch.hovered:
        painter.box(row, theme.hover)
    swatch = Rect(rect.x, rect.centery - SWATCH // 2, SWATCH, SWATCH)
    if isinstance(paint, Trap):
        painter.box(swatch, theme.trap_idle, radius=4)
        painter.icon("zap", swatch.center, 12, theme.trap)
    elif paint.is_wall:
        painter.box(swatch, theme.wall, radius=4)
    else:
        tiles = tiles_for(projection_of(Grid(), painter.px(SWATCH + 1), painter.scale), theme)
        painter.surface.blit(tiles.floor(style_of(paint, state.world.legend), UNTOUCHED), painter.pixels(swatch))
        painter.box(swatch, None, theme.hover, 3)
    width = painter.text(value, rect.midright, theme.faint, 11, align="right")
    ink = theme.text if chosen else theme.muted
    painter.text(title, (swatch.right + 8, rect.centery), ink, room=rect.width - SWATCH - width - 11)


def _trap_options(gui: Gui, state: AppState, column: Column) -> None:
    def place_for(label: str) -> Rect:
        _caption(gui, column, label)
        return column.take(26)

    if isinstance(state.tools.paint, Trap):
        state.tools.set_trap(trap_form(gui, "trap", state.tools.trap, place_for))


def _tool_options(gui: Gui, state: AppState, column: Column) -> None:
    if state.tools.has_size:
        _caption(gui, column, f"{state.tools.current.title} size")
        state.tools.set_brush_size(
            stepper(gui, "size", column.take(26), state.tools.brush.size, 1, LARGEST_BRUSH, "Size: [ and ] change it")
        )
    if "hollow" in state.tools.current.options:
        _caption(gui, column, state.tools.current.title)
        state.tools.brush.hollow ^= checkbox(
            gui, "hollow", column.take(26), "Hollow", state.tools.brush.hollow, "Paint only its edge"
        )


def _layers(gui: Gui, state: AppState, column: Column, pitch: int) -> None:
    workspace = state.workspace
    column.divider(0)
    column.heading("Show")
    for name, label in _layers_of(state).items():
        row = column.take(pitch)
        if checkbox(
            gui, f"show.{name}", Rect(row.topleft, (row.width + 10, row.height)), label, name in workspace.shown
        ):
            workspace.shown ^= {name}
