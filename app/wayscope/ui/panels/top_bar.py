"""The top bar: menus, undo, the workspaces, the map's name, its grid and the theme."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from wayscope.draw.primitives.theme import WHITE
from wayscope.ui.actions.file import recent_items
from wayscope.ui.actions.map import change_grid, grid_menu
from wayscope.ui.actions.table import ACTIONS, GROUPS, action_button, action_item, workspace_actions
from wayscope.ui.dialogs.new_map import GRID_SEGMENTS
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import DIVIDER, open_menu

LOGO = "route"
Show = Callable[[list[Item]], None]  # opens other items in the menu's place


def _file_menu(state: AppState, _: Show) -> list[Item]:
    *most, last = (action_item(state, action) for action in GROUPS["File"])
    return [*most, *recent_items(state), DIVIDER, last]


def _edit_menu(state: AppState, _: Show) -> list[Item]:
    document = state.document
    return [
        action_item(state, ACTIONS["undo"], f"Undo {document.undo_label}"),
        action_item(state, ACTIONS["redo"], f"Redo {document.redo_label}"),
        DIVIDER,
        *(action_item(state, action) for action in GROUPS["Selection"]),
    ]


def _map_menu(state: AppState, _: Show) -> list[Item]:
    return [
        *(action_item(state, action) for action in GROUPS["Map"]),
        DIVIDER,
        action_item(state, ACTIONS["trees-to-traps"], f"Turn trees into traps of period {state.tools.trap.period}"),
        action_item(state, ACTIONS["generate-resources"]),
        action_item(state, ACTIONS["new-rates"]),
    ]


def _view_menu(state: AppState, show: Show) -> list[Item]:
    own = [action_item(state, action) for action in state.workspace.actions if action.in_menu]
    common, scales = ([action_item(state, action) for action in GROUPS[group]] for group in ("View", "Scale"))
    return [*common, Item("Interface scale…", partial(show, scales), "scale"), *([DIVIDER] if own else []), *own]


MENUS: dict[str, Callable[[AppState, Show], list[Item]] | Action] = {
    "File": _file_menu,
    "Edit": _edit_menu,
    "Map": _map_menu,
    "Grid": lambda state, _: grid_menu(state),
    "View": _view_menu,
    "Examples": ACTIONS["examples"],
    "Help": lambda state, _: [action_item(state, action) for action in GROUPS["Help"]],
}


def top_bar(gui: Gui, state: AppState, rect: Rect) -> None:
    painter, theme, middle = gui.painter, gui.theme, rect.centery
    painter.fill(rect, theme.panel)
    painter.rule(rect.x, rect.bottom - 1, rect.width)
    logo = Rect(rect.x + 10, middle - 12, 24, 24)
    painter.box(logo, theme.accent, radius=7)
    painter.icon(LOGO, logo.center, 15, WHITE)
    x = logo.right + 10
    if rect.width >= 1280:
        x += painter.text("Wayscope", (x, middle), size=14, bold=True) + 12
    x = _menus(gui, state, x, middle)
    painter.rule(x + 8, middle - 9, 1, 18)
    action_button(gui, state, "undo", Rect(x + 16, middle - 14, 28, 28), "undo-2")
    action_button(gui, state, "redo", Rect(x + 46, middle - 14, 28, 28), "redo-2")
    left = x + 86

    action_button(gui, state, "theme", Rect(rect.right - 42, middle - 14, 28, 28), "sun")
    roomy, has_icons = rect.width >= 1400, rect.width >= 1160  # the map's name needs room too
    grids = Rect(0, 0, 236 if roomy else 108, 28).move_to(midright=(rect.right - 52, middle))
    segments = GRID_SEGMENTS if roomy else [segment._replace(label="") for segment in GRID_SEGMENTS]
    if state.world.network or not state.workspace.shows_map:
        grids.left = grids.right
    elif grid := segmented(gui, "grid", grids, segments, state.world.grid):
        change_grid(state, grid=grid)
    tabs = Rect(0, 0, len(state.workspaces) * (92 if roomy else 80 if has_icons else 58), 32).move_to(
        center=rect.center
    )
    tabs.left = max(tabs.left, left)
    _tabs(gui, state, tabs, has_icons)
    _document_name(gui, state, Rect(tabs.right + 12, rect.y, grids.x - tabs.right - 28, rect.height))


def _tabs(gui: Gui, state: AppState, rect: Rect, has_icons: bool) -> None:
    actions = {one.name: action for one, action in zip(state.workspaces, workspace_actions(state), strict=True)}
    tabs = [
        Segment(one.name, one.title, one.icon if has_icons else "", one.summary, actions[one.name].key)
        for one in state.workspaces
    ]
    if name := segmented(gui, "workspace", rect, tabs, state.workspace.name):
        actions[name].run(state)


def _menus(gui: Gui, state: AppState, x: int, middle: int) -> int:
    for title, items in MENUS.items():
        id = f"menu.{title.lower()}"
        rect = Rect(x, middle - 14, gui.painter.width_of(title, 13) + 18, 28)
        touch, owner = gui.touch(id, rect), gui.menu.owner if gui.menu else ""
        slid_here = owner.startswith("menu.") and owner != id and rect.collidepoint(gui.input.mouse)
        if isinstance(items, Action):
            if touch.clicked:
                items.run(state)
        elif touch.pressed or (slid_here and not gui.input.pressed):
            show = partial(open_menu, gui, id, rect)
            show(items(state, show))
        lit = touch.hovered or owner == id
        gui.painter.box(rect, gui.theme.hover if lit else None)
        gui.painter.text(title, rect.center, gui.theme.text if lit else gui.theme.muted, 13, align="centre")
        x = rect.right
    return x


def _document_name(gui: Gui, state: AppState, rect: Rect) -> None:
    painter, document = gui.painter, state.document
    if rect.width < 80:
        return
    width = painter.text(document.name, (rect.right - 14, rect.centery), size=13, align="right", room=rect.width - 40)
    painter.icon("file-text", (rect.right - width - 28, rect.centery), 14, gui.theme.faint)
    if document.modified:
        painter.disc((rect.right - 3, rect.centery), 6, gui.theme.accent_text)
    tip = str(document.source or "Not saved yet") + (
        " (changed since)" if document.source and document.modified else ""
    )
    gui.touch("document", Rect(rect.right - width - 36, rect.y + 8, width + 36, 28), tip)
