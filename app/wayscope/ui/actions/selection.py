"""Selecting, cutting, copying, pasting and picking, and the actions that resize and clear the map."""

from wayscope.base.prose import counted, prose
from wayscope.editor.tools.area import Combining
from wayscope.editor.tools.paints import emptied
from wayscope.editor.tools.selection import AreaDrag, Marquee, Move
from wayscope.editor.tools.tools import SELECT
from wayscope.ui.dialogs.map_edits import ClearDialog, ResizeDialog, resize_to
from wayscope.ui.input import Input
from wayscope.ui.state.app_state import Action, AppState
from wayscope.world.grid import Cell


def combining(frame: Input) -> Combining:
    return "subtract" if frame.ctrl or frame.alt else "add" if frame.shift else "replace"


def begin_drag(frame: Input, state: AppState, cell: Cell) -> AreaDrag:
    selection = state.selection
    how = combining(frame)
    state.selection.select_cell(None)
    if how == "replace" and selection.area and selection.area.contains(cell):
        return Move(state.document, selection, cell, selection.area, state.workspace.occupied(state))
    marquee = Marquee(state.document, selection, cell, how)
    marquee.reach(cell)
    return marquee


def back_out(state: AppState) -> bool:
    """Handle Esc for the selection. Returns whether that used up the key."""
    selection, gesture = state.selection, state.pointer.gesture
    if isinstance(gesture, AreaDrag):
        gesture.abandon()
    elif selection.paste or state.tools.portal_source:
        selection.cancel_paste()
        state.tools.portal_source = None
        return True
    elif selection.area and not (gesture or state.document.is_editing):
        selection.clear()
        return True
    return False


def pick(state: AppState, cell: Cell) -> None:
    if state.world.contains(cell):
        state.tools.pick(state.world, cell, state.layers.hidden)
        state.layers.show_heat_of(state.tools.paint)


def _select_all(state: AppState) -> None:
    state.tools.choose(SELECT)
    state.selection.select_all(state.world)


def _copy(state: AppState) -> None:
    if area := state.selection.area:
        state.selection.copy(state.world)
        state.notices.show(prose("Copied <b>{cells}</b>.", cells=counted(area.count, "cell")), 2.0)


def _erase(state: AppState, label: str = "erasing the selection") -> None:
    if area := state.selection.area:
        state.document.amend(label, emptied(state.world, area.cells))


def _cut(state: AppState) -> None:
    _copy(state)
    _erase(state, "cutting")


def _paste(state: AppState) -> None:
    state.tools.choose(SELECT)
    state.selection.begin_paste(state.world)
    paste, view = state.selection.paste, state.viewport.view
    if paste and view:  # chosen from the menu, it waits in the middle for the pointer
        paste.hover(state.pointer.cell or view.cell_at(*view.rect.center), state.workspace.occupied(state))


def _crop(state: AppState) -> None:
    if area := state.selection.area:
        resize_to(state, area.box, "cropping")
        if (kept := state.selection.area) and kept.mask.all():  # it would only tint the whole map
            state.selection.clear_area()


def _ask_for_size(state: AppState) -> None:
    state.dialog = ResizeDialog(state.world)


def _ask_what_to_clear(state: AppState) -> None:
    state.dialog = ClearDialog(state.world)


def _has_area(state: AppState) -> bool:
    return state.selection.area is not None and state.selection.paste is None


SELECTION_ACTIONS: tuple[Action, ...] = (
    Action("cut", "Cut", _cut, ("Ctrl+X",), _has_area),
    Action("copy", "Copy", _copy, ("Ctrl+C",), _has_area),
    Action("paste", "Paste", _paste, ("Ctrl+V",), lambda state: state.selection.clip is not None),
    Action("erase-selection", "Erase the selection", _erase, ("Delete", "Backspace"), _has_area),
    Action("select-all", "Select all", _select_all, ("Ctrl+A",)),
    Action("crop", "Crop to selection", _crop, enabled=_has_area),
    Action("resize", "Resize…", _ask_for_size),
    Action("clear", "Clear…", _ask_what_to_clear),
)
