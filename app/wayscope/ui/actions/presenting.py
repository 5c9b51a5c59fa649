"""Entering and leaving the presentation, in which each workspace draws only what an audience needs."""

from wayscope.base.prose import prose
from wayscope.ui.input import shown_chord
from wayscope.ui.state.app_state import AppState, Notice


def toggle_presenting(state: AppState) -> None:
    state.presenting, state.camera.fitted, state.selected_cell = not state.presenting, True, None
    state.selector.drop()  # it would tint the map, and take the Esc that is meant to leave
    words = "<b>Esc</b> leaves." + " <b>{fit}</b> shows the whole map." * state.workspace.shows_map
    hint = prose(words, fit=shown_chord("Ctrl+0"))
    state.notice = Notice(hint, icon="presentation") if state.presenting else None
