"""Every action, in one table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pygame import Rect

from wayscope.base.version import __version__
from wayscope.editor.tools.tools import LARGEST_NIB, TOOLS, Tool
from wayscope.formats.symbol_traps import with_symbol_traps
from wayscope.ui.actions import file as filing
from wayscope.ui.actions import importing
from wayscope.ui.actions import map as making
from wayscope.ui.actions import selection as selecting
from wayscope.ui.actions.commands import PaletteCommand, choices_of
from wayscope.ui.actions.presenting import toggle_presenting
from wayscope.ui.canvas import zoom_by
from wayscope.ui.dialogs.command_palette import CommandPalette
from wayscope.ui.dialogs.exporting.dialog import ask_how_to_export
from wayscope.ui.dialogs.gallery import Gallery
from wayscope.ui.dialogs.keys import KeySheet
from wayscope.ui.dialogs.question import tell
from wayscope.ui.dialogs.refining import ask_how_to_refine, draw_new_rates
from wayscope.ui.state import look
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.workspaces.workspace import Workspace

TREE = "T"  # in a Moving AI map
ABOUT = "Paint a map, and watch a search on it step by step.\nThe font is Inter, and the icons are Lucide's."


def _has_trees(desk: AppState) -> bool:
    terrains, counts = desk.world.legend.terrains, desk.world.kind_counts
    return any(terrain.symbol == TREE and counts[kind] for kind, terrain in enumerate(terrains))


def _trees_to_traps(desk: AppState) -> None:
    desk.document.amend("turning trees into traps", with_symbol_traps(desk.world, {TREE: desk.trap}))


def _fit(desk: AppState) -> None:
    desk.camera.fitted = True


def _take_tool(tool: Tool, desk: AppState) -> None:
    desk.tool = tool


def _resize_nib(change: int, desk: AppState) -> None:
    desk.nib.size = min(max(desk.nib.size + change, 1), LARGEST_NIB)


def _escape(desk: AppState) -> None:
    if desk.workspace.shows_map and selecting.back_out(desk):
        return
    if desk.document.is_editing or desk.pointer.gesture:
        desk.document.abandon()
        desk.pointer.gesture = None
    elif desk.presenting:
        toggle_presenting(desk)
    elif desk.workspace.busy:
        desk.workspace.cancel()
    else:
        desk.selected_cell = desk.notice = None
        desk.workspace.dismiss()


def _all_groups(desk: AppState, workspaces: Sequence[Workspace]) -> list[tuple[str, Sequence[Action]]]:
    return [*GROUPS.items(), ("Workspaces", workspace_actions(desk)), *((one.title, one.actions) for one in workspaces)]


def _show_keys(desk: AppState) -> None:
    desk.dialog = KeySheet(_all_groups(desk, desk.workspaces))


def _show_commands(desk: AppState) -> None:
    actions = [
        PaletteCommand(title, action_item(desk, action))
        for title, group in _all_groups(desk, [desk.workspace])
        for action in group
        if action.name not in ("commands", "escape")  # here they would only reopen the palette, or close it
    ]
    desk.dialog = CommandPalette([*actions, *choices_of(desk)])


def _show_examples(desk: AppState) -> None:
    desk.dialog = Gallery()


def _go_to(share: int, desk: AppState) -> None:
    playhead = desk.workspace.playhead
    playhead.seek(share * playhead.end)
    if share and _awaits_first_result(desk):
        playhead.step_when_ready(math.inf)


def _step(direction: int, desk: AppState) -> None:
    if _awaits_first_result(desk):
        desk.workspace.playhead.step_when_ready(direction)
    else:
        desk.workspace.playhead.step(direction)


def _awaits_first_result(desk: AppState) -> bool:
    return desk.workspace.busy and not desk.workspace.playhead.end


def _on_the_map(*actions: Action) -> tuple[Action, ...]:
    """These wait for a workspace that shows the map, so that it never changes unseen."""

    def guarded(action: Action) -> Action:
        return replace(action, enabled=lambda d: d.workspace.shows_map and action.enabled(d))

    return tuple(map(guarded, actions))


GROUPS: dict[str, tuple[Action, ...]] = {
    "File": (
        Action("new", "New map…", filing.ask_for_new_map, ("Ctrl+N",)),
        Action("open", "Open…", filing.ask_what_to_open, ("Ctrl+O",)),
        Action("examples", "Examples…", _show_examples),
        Action("save", "Save", filing.save, ("Ctrl+S",)),
        Action("save-as", "Save as…", filing.save_as, ("Ctrl+Shift+S",)),
        *_on_the_map(
            Action("import-again", "Import again", importing.import_again, enabled=importing.has_origin),
            Action("import-settings", "Import settings…", importing.ask_for_settings, enabled=importing.has_origin),
            Action("export", "Export…", ask_how_to_export, ("Ctrl+E",)),
        ),
        Action("quit", "Quit", filing.quit_safely, ("Ctrl+Q",)),
    ),
    "Edit": (
        *_on_the_map(
            Action(
                "undo",
                "Undo",
                lambda d: d.document.undo(),
                ("Ctrl+Z",),
                lambda d: bool(d.document.undo_label),
                repeats=True,
            ),
            Action(
                "redo",
                "Redo",
                lambda d: d.document.redo(),
                ("Ctrl+Y", "Ctrl+Shift+Z"),
                lambda d: bool(d.document.redo_label),
                repeats=True,
            ),
            Action("trees-to-traps", "Turn trees into traps", _trees_to_traps, enabled=_has_trees),
            Action("generate-resources", "Generate resources…", ask_how_to_refine),
            Action("new-rates", "Draw new rates", draw_new_rates, enabled=lambda d: bool(d.world.resources)),
        ),
        Action("escape", "Cancel", _escape, ("Esc",)),
    ),
    "Selection": _on_the_map(*selecting.ACTIONS),
    "Map": _on_the_map(*making.ACTIONS),
    "Tools": _on_the_map(
        *(Action(f"tool.{tool.name}", tool.title, partial(_take_tool, tool), (tool.key,)) for tool in TOOLS),
        Action("smaller", "Smaller brush", partial(_resize_nib, -1), ("[",), repeats=True),
        Action("larger", "Larger brush", partial(_resize_nib, 1), ("]",), repeats=True),
    ),
    "Timeline": _on_the_map(
        Action("play", "Play or pause", lambda d: d.workspace.playhead.toggle(), ("Space",)),
        Action("forward", "Step forward", partial(_step, 1), ("Right", "PageDown"), repeats=True),
        Action("back", "Step back", partial(_step, -1), ("Left", "PageUp"), repeats=True),
        Action("to-start", "To the start", partial(_go_to, 0), ("Home",)),
        Action("to-end", "To the end", partial(_go_to, 1), ("End",)),
        Action("faster", "Faster", lambda d: d.workspace.playhead.change_speed(1), ("+", "=")),
        Action("slower", "Slower", lambda d: d.workspace.playhead.change_speed(-1), ("-",)),
    ),
    "View": (
        *_on_the_map(
            Action("zoom-in", "Zoom in", lambda d: zoom_by(d, 4), ("Ctrl+=", "Ctrl++"), repeats=True),
            Action("zoom-out", "Zoom out", lambda d: zoom_by(d, -4), ("Ctrl+-",), repeats=True),
            Action("fit", "Fit the map", _fit, ("Ctrl+0",)),
            making.HIDE_ARTWORK,
        ),
        Action("theme", "Light theme", look.switch_theme, checked=lambda d: d.theme == "light"),
        Action("present", "Presentation", toggle_presenting, ("F5",), checked=lambda d: d.presenting),
    ),
    "Scale": look.SCALE_ACTIONS,
    "Help": (
        Action("commands", "Command palette…", _show_commands, ("Ctrl+Shift+P",)),
        Action("keys", "Keys and gestures", _show_keys, ("?", "F1")),
        Action("about", "About Wayscope", lambda d: tell(d, f"Wayscope {__version__}", ABOUT)),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}


def workspace_actions(desk: AppState) -> list[Action]:
    def action(number: int, one: Workspace) -> Action:
        return Action(
            one.name, one.title, lambda d: d.switch_to(one), (f"Ctrl+{number}",), checked=lambda d: d.workspace is one
        )

    return [action(number, one) for number, one in enumerate(desk.workspaces, 1)]


def actions_of(desk: AppState) -> Iterator[Action]:
    yield from ACTIONS.values()
    yield from workspace_actions(desk)
    yield from desk.workspace.actions


def run_key(gui: Gui, desk: AppState) -> None:
    """In the middle of a drag only Esc counts, so that no action meets half an edit."""
    frame = gui.input
    if frame.chord and (frame.chord == "Esc" or not frame.held):
        action = next(
            (action for action in actions_of(desk) if frame.chord in action.keys and action.enabled(desk)), None
        )
        if action and (action.repeats or not frame.repeat):
            action.run(desk)


def action_item(desk: AppState, action: Action, label: str = "") -> Item:
    run = partial(action.run, desk)
    return Item(label or action.title, run, action.name, "", action.key, action.checked(desk), action.enabled(desk))


def action_button(
    gui: Gui, desk: AppState, name: str, rect: Rect, icon: str, size: int = 16, chosen: bool = False
) -> None:
    action = ACTIONS[name]
    if icon_button(gui, name, rect, icon, action.title, action.key, chosen, action.enabled(desk), size):
        action.run(desk)
