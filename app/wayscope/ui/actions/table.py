"""The table of actions, from which the menus, the shortcuts and the command palette are all made."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pygame import Rect

from wayscope.base.version import __version__
from wayscope.editor.tools.tools import GRAPH_TOOLS, TOOLS, Tool
from wayscope.formats.symbol_traps import with_symbol_traps
from wayscope.ui.actions import importing
from wayscope.ui.actions.commands import PaletteCommand, choices_of
from wayscope.ui.actions.file import ask_for_new_map, ask_what_to_open, quit_safely, save, save_as
from wayscope.ui.actions.manual import open_manual
from wayscope.ui.actions.map import HIDE_ARTWORK, MAP_ACTIONS
from wayscope.ui.actions.plugins import ask_for_plugin
from wayscope.ui.actions.selection import SELECTION_ACTIONS, back_out
from wayscope.ui.actions.view import toggle_presenting
from wayscope.ui.dialogs.command_palette import CommandPalette
from wayscope.ui.dialogs.exporting.dialog import ask_how_to_export
from wayscope.ui.dialogs.frame import tell
from wayscope.ui.dialogs.gallery import Gallery
from wayscope.ui.dialogs.keys import KeySheet
from wayscope.ui.dialogs.resources import ask_for_random_resources, draw_new_rates
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.look import SCALES
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.workspaces.workspace import Workspace

TREE = "T"  # in a Moving AI map
ABOUT = "Paint a map, and watch a search on it step by step.\nThe font is Inter, and the icons are Lucide's."


def _has_trees(state: AppState) -> bool:
    terrains, counts = state.world.legend.terrains, state.world.kind_counts
    return any(terrain.symbol == TREE and counts[kind] for kind, terrain in enumerate(terrains))


def _trees_to_traps(state: AppState) -> None:
    state.document.amend("turning trees into traps", with_symbol_traps(state.world, {TREE: state.tools.trap}))


def _choose_tool(tool: Tool, state: AppState) -> None:
    state.tools.choose(tool)


def _resize_brush(change: int, state: AppState) -> None:
    state.tools.set_brush_size(state.tools.brush.size + change)


def _escape(state: AppState) -> None:
    if state.workspace.shows_map and back_out(state):
        return
    if state.document.is_editing or state.pointer.gesture:
        state.document.abandon()
        state.pointer.gesture = None
    elif state.presenting:
        toggle_presenting(state)
    elif state.workspace.busy:
        state.workspace.cancel()
    else:
        state.selection.select_cell(None)
        state.notices.clear()
        state.workspace.dismiss()


def _all_groups(state: AppState, workspaces: Sequence[Workspace]) -> list[tuple[str, Sequence[Action]]]:
    return [
        *GROUPS.items(),
        ("Workspaces", workspace_actions(state)),
        *((one.title, one.actions) for one in workspaces),
    ]


def _show_keys(state: AppState) -> None:
    state.dialog = KeySheet(_all_groups(state, state.workspaces))


def _show_commands(state: AppState) -> None:
    actions = [
        PaletteCommand(title, action_item(state, action))
        for title, group in _all_groups(state, [state.workspace])
        for action in group
        if action.name not in ("commands", "escape")  # in the palette they would only reopen the palette, or close it
    ]
    state.dialog = CommandPalette([*actions, *choices_of(state)])


def _show_examples(state: AppState) -> None:
    state.dialog = Gallery()


def _go_to(share: int, state: AppState) -> None:
    playhead = state.workspace.playhead
    playhead.seek(share * playhead.end)
    if share and _awaits_first_result(state):
        playhead.step_when_ready(math.inf)


def _step(direction: int, state: AppState) -> None:
    if _awaits_first_result(state):
        state.workspace.playhead.step_when_ready(direction)
    else:
        state.workspace.playhead.step(direction)


def _awaits_first_result(state: AppState) -> bool:
    return state.workspace.busy and not state.workspace.playhead.end


def _scale_action(scale: float) -> Action:
    return Action(
        f"scale-{100 * scale:.0f}",
        f"Interface scale {scale:.0%}",
        lambda state: state.look.choose_scale(scale),
        checked=lambda state: state.look.ui_scale == scale,
    )


def _on_a_grid(*actions: Action) -> tuple[Action, ...]:
    def guarded(action: Action) -> Action:
        return replace(action, enabled=lambda state: not state.world.network and action.enabled(state))

    return _on_the_map(*map(guarded, actions))


def _tool_action(tool: Tool) -> Action:
    action = Action(f"tool.{tool.name}", tool.title, partial(_choose_tool, tool), (tool.key,))
    return action if tool in GRAPH_TOOLS else _on_a_grid(action)[0]


def _on_the_map(*actions: Action) -> tuple[Action, ...]:
    """Enable these actions only in a workspace that shows the map, so that it never changes out of sight."""

    def guarded(action: Action) -> Action:
        return replace(action, enabled=lambda state: state.workspace.shows_map and action.enabled(state))

    return tuple(map(guarded, actions))


GROUPS: dict[str, tuple[Action, ...]] = {
    "File": (
        Action("new", "New map…", ask_for_new_map, ("Ctrl+N",)),
        Action("open", "Open…", ask_what_to_open, ("Ctrl+O",)),
        Action("examples", "Examples…", _show_examples),
        Action("save", "Save", save, ("Ctrl+S",)),
        Action("save-as", "Save as…", save_as, ("Ctrl+Shift+S",)),
        *_on_the_map(
            Action("import-again", "Import again", importing.import_again, enabled=importing.has_origin),
            Action("import-settings", "Import settings…", importing.ask_for_settings, enabled=importing.has_origin),
            Action("export", "Export…", ask_how_to_export, ("Ctrl+E",)),
        ),
        Action("plugin", "Load a plug-in…", ask_for_plugin),
        Action("quit", "Quit", quit_safely, ("Ctrl+Q",)),
    ),
    "Edit": (
        *_on_the_map(
            Action(
                "undo",
                "Undo",
                lambda state: state.document.undo(),
                ("Ctrl+Z",),
                lambda state: bool(state.document.undo_label),
                repeats=True,
            ),
            Action(
                "redo",
                "Redo",
                lambda state: state.document.redo(),
                ("Ctrl+Y", "Ctrl+Shift+Z"),
                lambda state: bool(state.document.redo_label),
                repeats=True,
            ),
            Action("trees-to-traps", "Turn trees into traps", _trees_to_traps, enabled=_has_trees),
            *_on_a_grid(Action("generate-resources", "Generate resources…", ask_for_random_resources)),
            Action("new-rates", "Draw new rates", draw_new_rates, enabled=lambda state: bool(state.world.resources)),
        ),
        Action("escape", "Cancel", _escape, ("Esc",)),
    ),
    "Selection": _on_a_grid(*SELECTION_ACTIONS),
    "Map": _on_a_grid(*MAP_ACTIONS),
    "Tools": _on_the_map(
        *map(_tool_action, TOOLS),
        Action("smaller", "Smaller brush", partial(_resize_brush, -1), ("[",), repeats=True),
        Action("larger", "Larger brush", partial(_resize_brush, 1), ("]",), repeats=True),
    ),
    "Timeline": _on_the_map(
        Action("play", "Play or pause", lambda state: state.workspace.playhead.toggle(), ("Space",)),
        Action("forward", "Step forward", partial(_step, 1), ("Right", "PageDown"), repeats=True),
        Action("back", "Step back", partial(_step, -1), ("Left", "PageUp"), repeats=True),
        Action("to-start", "To the start", partial(_go_to, 0), ("Home",)),
        Action("to-end", "To the end", partial(_go_to, 1), ("End",)),
        Action("faster", "Faster", lambda state: state.workspace.playhead.change_speed(1), ("+", "=")),
        Action("slower", "Slower", lambda state: state.workspace.playhead.change_speed(-1), ("-",)),
    ),
    "View": (
        *_on_the_map(
            Action("zoom-in", "Zoom in", lambda state: state.viewport.zoom_by(4), ("Ctrl+=", "Ctrl++"), repeats=True),
            Action("zoom-out", "Zoom out", lambda state: state.viewport.zoom_by(-4), ("Ctrl+-",), repeats=True),
            Action("fit", "Fit the map", lambda state: state.viewport.fit(), ("Ctrl+0",)),
            HIDE_ARTWORK,
        ),
        Action(
            "theme",
            "Light theme",
            lambda state: state.look.switch_theme(),
            checked=lambda state: state.look.theme == "light",
        ),
        Action("present", "Presentation", toggle_presenting, ("F5",), checked=lambda state: state.presenting),
    ),
    "Scale": tuple(map(_scale_action, SCALES)),
    "Help": (
        Action("manual", "Manual", open_manual),
        Action("commands", "Command palette…", _show_commands, ("Ctrl+Shift+P",)),
        Action("keys", "Keys and gestures", _show_keys, ("?", "F1")),
        Action("about", "About Wayscope", lambda state: tell(state, f"Wayscope {__version__}", ABOUT)),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}


def workspace_actions(state: AppState) -> list[Action]:
    def action(number: int, one: Workspace) -> Action:
        return Action(
            one.name,
            one.title,
            lambda state: state.switch_to(one),
            (f"Ctrl+{number}",),
            checked=lambda state: state.workspace is one,
        )

    return [action(number, one) for number, one in enumerate(state.workspaces, 1)]


def actions_of(state: AppState) -> Iterator[Action]:
    yield from ACTIONS.values()
    yield from workspace_actions(state)
    yield from state.workspace.actions


def run_key(gui: Gui, state: AppState) -> None:
    """Run the action for the key that was pressed. During a drag only Esc works, as the edit is not finished."""
    frame = gui.input
    if frame.chord and (frame.chord == "Esc" or not frame.held):
        action = next(
            (action for action in actions_of(state) if frame.chord in action.keys and action.enabled(state)), None
        )
        if action and (action.repeats or not frame.repeat):
            action.run(state)


def action_item(state: AppState, action: Action, label: str = "") -> Item:
    run = partial(action.run, state)
    return Item(label or action.title, run, action.name, "", action.key, action.checked(state), action.enabled(state))


def action_button(
    gui: Gui, state: AppState, name: str, rect: Rect, icon: str, size: int = 16, chosen: bool = False
) -> None:
    action = ACTIONS[name]
    if icon_button(gui, name, rect, icon, action.title, action.key, chosen, action.enabled(state), size):
        action.run(state)
