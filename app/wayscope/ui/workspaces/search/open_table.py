"""The open list as a table, best first."""

import weakref
from functools import lru_cache

from pygame import Rect

from wayscope.base.prose import prose
from wayscope.draw.primitives.theme import mix
from wayscope.explain.keys import is_by_chance
from wayscope.explain.open_rows import OpenRows, open_rows
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui

ROW, COLUMN = 26, 56
PANEL_TITLE, PANEL_KEY = "Draw the open list", "O"
INEXACT = prose("Sorted here for reading: this open list may give its entries in another order.")
LOSSY = prose("Sorted here for reading: this open list may throw an entry away before its turn.")


def open_table(gui: Gui, state: AppState, column: Column, replay: Replay) -> int | None:
    """Draw the table, and return the number of the cell whose row is under the pointer."""
    painter, theme, trace = gui.painter, gui.theme, replay.trace
    count, events, headings, rows = _head_of_open_list(weakref.ref(replay), replay.step, replay.line_step)
    column.divider()
    heading = column.heading("Open list")
    toggle = Rect(heading.x + painter.width_of("Open list", 13, True) + 6, heading.y + 3, 24, 24)
    action = next(one for one in state.workspace.actions if one.name == "open-list")
    if icon_button(gui, "open.draw", toggle, "rows-3", action.title, action.key, action.checked(state), size=14):
        action.run(state)
    inexact = trace.lists.open_list if trace.lists and trace.lists.uses and not trace.lists.open_list.exact else None
    note = f"{count:,} in it" + (f", {trace.narration.order}" if not inexact else "")
    painter.text(note, heading.midright, theme.faint, 11, align="right", room=heading.right - toggle.right - 4)
    if inexact:
        column.prose(LOSSY if inexact.loses_entries else INEXACT, 11, gap=2)
    header, pointed_at = column.take(22), None
    rights = [header.right - COLUMN * place for place in range(len(headings) - 1)][::-1]
    painter.text(headings[0], header.midleft, theme.faint, 11)
    for name, right in zip(headings[1:], rights, strict=True):
        painter.text(name, (right, header.centery), theme.faint, 11, align="right")
    for index, row in column.rows(len(events), ROW):
        cell, band = int(trace.states[events[index]]), row.inflate(16, -2)
        is_next = index == 0 and next_out(replay) != NO_EVENT
        if gui.touch(f"open.{index}", band).hovered:
            pointed_at = cell
        painter.box(
            band, theme.hover if pointed_at == cell else mix(theme.panel, theme.open, 0.12) if is_next else None
        )
        width = painter.number(rows[index][0], row.midleft, align="left")
        if is_next and row.x + width + 80 < rights[0]:
            painter.text("next", (row.x + width + 10, row.centery), theme.open, 11)
        for place, (text, right) in enumerate(zip(rows[index][1:], rights, strict=True)):
            painter.number(text, (right, row.centery), theme.muted if place else theme.text, bold=not place)
    if count > len(events):
        painter.text(f"and {count - len(events):,} more", column.take(ROW).midleft, theme.faint, 11)
    column.y += 8
    return pointed_at


def next_out(replay: Replay) -> int:
    """The event of the entry that the open list would give next. NO_EVENT if the search is over or that is unknown."""
    events = _head_of_open_list(weakref.ref(replay), replay.step, replay.line_step)[1]
    is_unknown = is_by_chance(replay.trace) or not replay.trace.narration.knows_order
    return NO_EVENT if is_unknown or replay.at_end or not len(events) else int(events[0])


@lru_cache(maxsize=1)
def _head_of_open_list(held: weakref.ref[Replay], _step: int, _line: tuple[int, int] | None) -> OpenRows:
    replay = held()
    assert replay
    return open_rows(replay)
