"""Entering and leaving the presentation, in which each workspace draws only what an audience needs."""

from wayscope.base.prose import prose
from wayscope.ui.input import shown_chord
from wayscope.ui.state.app_state import AppState, Notice


def toggle_presenting(desk: AppState) -> None:
    desk.presenting, desk.camera.fitted, desk.selected_cell = not desk.presenting, True, None
    desk.selector.drop()  # it would tint the map, and take the Esc that is meant to leave
    words = "<b>Esc</b> leaves." + " <b>{fit}</b> shows the whole map." * desk.workspace.shows_map
    hint = prose(words, fit=shown_chord("Ctrl+0"))
    desk.notice = Notice(hint, icon="presentation") if desk.presenting else None
