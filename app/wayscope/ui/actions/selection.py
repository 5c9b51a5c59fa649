"""Selecting, cutting, copying, pasting and picking, and the actions that resize and clear the map."""

import numpy as np

from wayscope.base.prose import counted, prose
from wayscope.editor.tools.area import Area, Combining
from wayscope.editor.tools.clipboard import Clip
from wayscope.editor.tools.paints import painted, paints_at
from wayscope.editor.tools.selection import AreaDrag, Marquee, Move, Paste
from wayscope.editor.tools.tools import PICKER, SELECT
from wayscope.ui.dialogs.clearing import ClearDialog
from wayscope.ui.dialogs.resizing import ResizeDialog, resize_to
from wayscope.ui.input import Input
from wayscope.ui.state.app_state import Action, AppState, Notice
from wayscope.world.grid import Cell
from wayscope.world.traps import Trap


def combining(frame: Input) -> Combining:
    return "subtract" if frame.ctrl or frame.alt else "add" if frame.shift else "replace"


def begin_drag(frame: Input, state: AppState, cell: Cell) -> AreaDrag:
    selector, how, state.selected_cell = state.selector, combining(frame), None
    if how == "replace" and selector.area and selector.area.contains(cell):
        return Move(state.document, selector, cell, selector.area, state.workspace.occupied(state))
    marquee = Marquee(state.document, selector, cell, how)
    marquee.reach(cell)
    return marquee


def end_paste(state: AppState, cell: Cell | None) -> None:
    """Place it at `cell`, or give it up."""
    selector = state.selector
    paste, selector.paste = selector.paste, None
    if paste and cell:
        paste.hover(cell, state.workspace.occupied(state))
        state.document.amend("pasting", paste.world)
        selector.area = paste.area


def back_out(state: AppState) -> bool:
    """Do the selection's share of Esc, and say whether that is all that Esc should do."""
    selector, gesture = state.selector, state.pointer.gesture
    if isinstance(gesture, AreaDrag):
        gesture.abandon()
    elif selector.paste:
        selector.paste = None
        return True
    elif selector.area and not (gesture or state.document.is_editing):
        selector.area = state.selected_cell = None
        return True
    return False


def pick(state: AppState, cell: Cell) -> None:
    """Picking the same cell again takes the next paint down."""
    if not state.world.contains(cell):
        return
    paints, tool = paints_at(state.world, cell, state.hidden), state.tool
    is_again = cell == state.pointer.picked and state.paint in paints
    paint = paints[(paints.index(state.paint) + 1) % len(paints) if is_again else 0]
    state.pointer.picked = cell
    state.take_paint(paint)
    state.trap = paint if isinstance(paint, Trap) else state.trap
    state.tool = state.tool_before_picker if tool is PICKER else tool


def _select_all(state: AppState) -> None:
    state.tool, state.selected_cell, state.selector.paste = SELECT, None, None
    state.selector.area = Area(np.ones(state.world.kinds.shape, bool))


def _copy(state: AppState) -> None:
    if area := state.selector.area:
        state.selector.clip = Clip.of(state.world, area)
        state.notice = Notice(prose("Copied <b>{cells}</b>.", cells=counted(area.count, "cell")), 2.0)


def _erase(state: AppState, label: str = "erasing the selection") -> None:
    if area := state.selector.area:
        state.document.amend(label, painted(state.world, area.cells, None))


def _cut(state: AppState) -> None:
    _copy(state)
    _erase(state, "cutting")


def _paste(state: AppState) -> None:
    if clip := state.selector.clip:
        paste = state.selector.paste = Paste(state.world, clip)
        state.tool, state.selected_cell = SELECT, None
        if view := state.view:  # chosen from the menu, it waits in the middle for the pointer
            paste.hover(state.pointer.cell or view.cell_at(*view.rect.center), state.workspace.occupied(state))


def _crop(state: AppState) -> None:
    if area := state.selector.area:
        resize_to(state, area.box, "cropping")
        if (kept := state.selector.area) and kept.mask.all():  # it would only tint the whole map
            state.selector.drop()


def _ask_for_size(state: AppState) -> None:
    state.dialog = ResizeDialog(state.world)


def _ask_what_to_clear(state: AppState) -> None:
    state.dialog = ClearDialog(state.world)


def _has_area(state: AppState) -> bool:
    return state.selector.area is not None and state.selector.paste is None


SELECTION_ACTIONS: tuple[Action, ...] = (
    Action("cut", "Cut", _cut, ("Ctrl+X",), _has_area),
    Action("copy", "Copy", _copy, ("Ctrl+C",), _has_area),
    Action("paste", "Paste", _paste, ("Ctrl+V",), lambda state: state.selector.clip is not None),
    Action("erase-selection", "Erase the selection", _erase, ("Delete", "Backspace"), _has_area),
    Action("select-all", "Select all", _select_all, ("Ctrl+A",)),
    Action("crop", "Crop to selection", _crop, enabled=_has_area),
    Action("resize", "Resize…", _ask_for_size),
    Action("clear", "Clear…", _ask_what_to_clear),
)
