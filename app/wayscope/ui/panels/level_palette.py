"""The palette's paints for a level, and the form for an agent's size and climbing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pygame import Rect

from wayscope.base.limits import MAX_HEIGHT, MAX_SIZE
from wayscope.base.prose import figure
from wayscope.draw.map import relief
from wayscope.draw.primitives.theme import mix
from wayscope.editor.edits.agents import with_agents_changed
from wayscope.editor.edits.level_edits import FENCE, LEVEL, LOWER, ONE_WAY, PORTAL, RAISE, LevelPaint
from wayscope.ui.actions.view import eye
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import button, checkbox, icon_button, stepper
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui
from wayscope.world.level import Climbing
from wayscope.world.terrain import read_cost

HEIGHT_PAINTS = {
    RAISE: ("arrow-up-from-line", "Raise the ground by one level with each stroke"),
    LOWER: ("arrow-down-to-line", "Lower the ground by one level with each stroke"),
    LEVEL: ("equal", "Level the ground to the height at which the stroke begins"),
}
OTHER_PAINTS = {
    FENCE: ("Fence", "fence", relief.FENCES, "Drag along the edges of cells. Nothing crosses a fence"),
    ONE_WAY: ("One-way", "arrow-big-right", relief.ONE_WAY, "Drag along the edges of cells, on the side to cross from"),
    PORTAL: ("Portal", "circle-dot", relief.PORTALS, "Click its two ends"),
}
CLIMB_TIP, DROP_TIP = "The most levels that one move may rise", "The most levels that one move may fall"
ROW = 24


def level_rows(gui: Gui, state: AppState, column: Column, caption: Callable[[str], Rect]) -> None:
    """`caption` writes a small heading, and gives its place."""
    painter, theme, paint = gui.painter, gui.theme, state.tools.paint
    chosen = paint.kind if isinstance(paint, LevelPaint) else ""
    if state.world.level.is_plain and not (chosen or state.tools.shows_level_paints):
        column.y += 12
        tip = "Paints for a real level: heights, fences, one-way edges and portals"
        state.tools.shows_level_paints = button(gui, "level.more", column.take(26), "Levels…", tip=tip)
        return
    eye(gui, state, relief.HEIGHTS, caption("Heights"))
    row = column.take(ROW + 2, 4)
    for place, (kind, (icon, tip)) in enumerate(HEIGHT_PAINTS.items()):
        spot = Rect(row.x - 3 + place * (row.width + 6) // 3, row.y, row.width // 3, row.height)
        painter.box(spot, theme.control, theme.border)
        if icon_button(gui, f"paint.{kind}", spot, icon, tip, chosen=kind == chosen, size=14):
            state.choose_paint(LevelPaint(kind))
    if chosen in HEIGHT_PAINTS:
        _climbing_form(gui, state, lambda label: _below(caption(label), column))
    for kind, (title, icon, layer, tip) in OTHER_PAINTS.items():
        row = column.take(ROW)
        touch = gui.touch(f"paint.{kind}", row.inflate(14, 0), tip)
        if touch.clicked:
            state.choose_paint(LevelPaint(kind))
        if kind == chosen:
            painter.box(row.inflate(14, 0), mix(theme.panel, theme.accent, 0.2), mix(theme.panel, theme.accent, 0.7))
        elif touch.hovered:
            painter.box(row.inflate(14, 0), theme.hover)
        painter.icon(icon, (row.x + 10, row.centery), 15, theme.fence if kind == FENCE else theme.accent_text)
        painter.text(title, (row.x + 28, row.centery), theme.text if kind == chosen else theme.muted)
        eye(gui, state, layer, row)
    if chosen == PORTAL:
        tools, field = state.tools, _below(caption("Portal's cost"), column)
        if typed := text_field(gui, "portal.cost", field, figure(tools.portal_cost, 6), tip="Of the next portal"):
            tools.portal_cost = read_cost(typed)
        tip = "The next portal leads only from its first end to its second"
        tools.portal_is_one_way ^= checkbox(
            gui, "portal.one-way", column.take(26), "One way", tools.portal_is_one_way, tip
        )


def _below(_caption: Rect, column: Column) -> Rect:
    return column.take(26, 2)


def _climbing_form(gui: Gui, state: AppState, place_for: Callable[[str], Rect]) -> None:
    level = state.world.level
    old = level.climbing
    climb, drop = _climb_and_drop(gui, "climbing", old, place_for)
    cost = text_field(gui, "climbing.cost", place_for("Climb cost"), figure(old.cost, 6), tip="For each level risen")
    if (new := old.changed(climb, drop, cost or None)) != old:
        state.document.amend("the rules of climbing", state.world.changed(level=replace(level, climbing=new)))


def _climb_and_drop(
    gui: Gui, id: str, now: Climbing, place_for: Callable[[str], Rect]
) -> tuple[int | None, int | None]:
    """Each is None unless the user has just changed it."""
    climb = stepper(gui, f"{id}.climb", place_for("Climb"), now.climb, 0, MAX_HEIGHT, CLIMB_TIP)
    drop = stepper(gui, f"{id}.drop", place_for("Drop"), now.drop, 0, MAX_HEIGHT, DROP_TIP)
    return None if climb == now.climb else climb, None if drop == now.drop else drop


def body_form(gui: Gui, state: AppState, column: Column, agents: Sequence[int]) -> None:
    """The size of some agents; and, on a map with heights, how they climb. It shows the first one's."""
    world, agent = state.world, state.world.agents[agents[0]]
    if world.network:
        return
    tip = "How many cells across it is" if world.grid != "hex" else "Each size adds a ring of cells"
    changes = {"size": stepper(gui, "body.size", column.labelled("Size"), agent.size, 1, MAX_SIZE, tip)}
    if world.level.has_heights:
        own = _climb_and_drop(gui, "body", world.level.climbing.changed(agent.climb, agent.drop), column.labelled)
        changes |= {key: value for key, value in zip(("climb", "drop"), own, strict=True) if value is not None}
    changes = {key: value for key, value in changes.items() if value != getattr(agent, key)}
    if changes and (changed := with_agents_changed(world, agents, **changes)) is not world:
        state.document.amend("the agent's size and climbing", changed)
