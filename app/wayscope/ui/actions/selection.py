"""Selecting, cutting, copying, pasting and picking, and the actions that resize and clear the map."""

import numpy as np

from wayscope.base.prose import counted, prose
from wayscope.editor.tools.area import Area, Combining
from wayscope.editor.tools.clipboard import Clip
from wayscope.editor.tools.paints import painted, paints_at
from wayscope.editor.tools.selector import AreaDrag, Marquee, Move, Paste
from wayscope.editor.tools.tools import PICKER, SELECT
from wayscope.ui.dialogs.clearing import ClearDialog
from wayscope.ui.dialogs.resizing import ResizeDialog, resize_to
from wayscope.ui.input import Input
from wayscope.ui.state.app_state import Action, AppState, Notice
from wayscope.world.grid import Cell
from wayscope.world.traps import Trap


def combining(frame: Input) -> Combining:
    return "subtract" if frame.ctrl or frame.alt else "add" if frame.shift else "replace"


def begin_drag(frame: Input, desk: AppState, cell: Cell) -> AreaDrag:
    selector, how, desk.selected_cell = desk.selector, combining(frame), None
    if how == "replace" and selector.area and selector.area.contains(cell):
        return Move(desk.document, selector, cell, selector.area, desk.workspace.occupied(desk))
    marquee = Marquee(desk.document, selector, cell, how)
    marquee.reach(cell)
    return marquee


def end_paste(desk: AppState, cell: Cell | None) -> None:
    """Place it at `cell`, or give it up."""
    selector = desk.selector
    paste, selector.paste = selector.paste, None
    if paste and cell:
        paste.hover(cell, desk.workspace.occupied(desk))
        desk.document.amend("pasting", paste.world)
        selector.area = paste.area


def back_out(desk: AppState) -> bool:
    """Do the selection's share of Esc, and say whether that is all that Esc should do."""
    selector, gesture = desk.selector, desk.pointer.gesture
    if isinstance(gesture, AreaDrag):
        gesture.abandon()
    elif selector.paste:
        selector.paste = None
        return True
    elif selector.area and not (gesture or desk.document.is_editing):
        selector.area = desk.selected_cell = None
        return True
    return False


def pick(desk: AppState, cell: Cell) -> None:
    """Picking the same cell again takes the next paint down."""
    if not desk.world.contains(cell):
        return
    paints, tool = paints_at(desk.world, cell, desk.hidden), desk.tool
    is_again = cell == desk.pointer.picked and desk.paint in paints
    paint = paints[(paints.index(desk.paint) + 1) % len(paints) if is_again else 0]
    desk.pointer.picked = cell
    desk.take_paint(paint)
    desk.trap = paint if isinstance(paint, Trap) else desk.trap
    desk.tool = desk.tool_before_picker if tool is PICKER else tool


def _select_all(desk: AppState) -> None:
    desk.tool, desk.selected_cell, desk.selector.paste = SELECT, None, None
    desk.selector.area = Area(np.ones(desk.world.kinds.shape, bool))


def _copy(desk: AppState) -> None:
    if area := desk.selector.area:
        desk.selector.clip = Clip.of(desk.world, area)
        desk.notice = Notice(prose("Copied <b>{cells}</b>.", cells=counted(area.count, "cell")), 2.0)


def _erase(desk: AppState, label: str = "erasing the selection") -> None:
    if area := desk.selector.area:
        desk.document.amend(label, painted(desk.world, area.cells, None))


def _cut(desk: AppState) -> None:
    _copy(desk)
    _erase(desk, "cutting")


def _paste(desk: AppState) -> None:
    if clip := desk.selector.clip:
        paste = desk.selector.paste = Paste(desk.world, clip)
        desk.tool, desk.selected_cell = SELECT, None
        if view := desk.view:  # chosen from the menu, it waits in the middle for the pointer
            paste.hover(desk.pointer.cell or view.cell_at(*view.rect.center), desk.workspace.occupied(desk))


def _crop(desk: AppState) -> None:
    if area := desk.selector.area:
        resize_to(desk, area.box, "cropping")
        if (kept := desk.selector.area) and kept.mask.all():  # it would only tint the whole map
            desk.selector.drop()


def _ask_for_size(desk: AppState) -> None:
    desk.dialog = ResizeDialog(desk.world)


def _ask_what_to_clear(desk: AppState) -> None:
    desk.dialog = ClearDialog(desk.world)


def _has_area(desk: AppState) -> bool:
    return desk.selector.area is not None and desk.selector.paste is None


ACTIONS: tuple[Action, ...] = (
    Action("cut", "Cut", _cut, ("Ctrl+X",), _has_area),
    Action("copy", "Copy", _copy, ("Ctrl+C",), _has_area),
    Action("paste", "Paste", _paste, ("Ctrl+V",), lambda desk: desk.selector.clip is not None),
    Action("erase-selection", "Erase the selection", _erase, ("Delete", "Backspace"), _has_area),
    Action("select-all", "Select all", _select_all, ("Ctrl+A",)),
    Action("crop", "Crop to selection", _crop, enabled=_has_area),
    Action("resize", "Resize…", _ask_for_size),
    Action("clear", "Clear…", _ask_what_to_clear),
)
