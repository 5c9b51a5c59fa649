"""Entering and leaving the presentation, in which each workspace draws only what an audience needs."""

from wayscope.base.prose import prose
from wayscope.ui.input import shown_chord
from wayscope.ui.state.app_state import AppState


def toggle_presenting(state: AppState) -> None:
    """Enter or leave the presentation, in which each workspace draws only what an audience needs."""
    state.presenting = not state.presenting
    state.viewport.fit()
    state.selection.clear()  # it would tint the map, and take the Esc that is meant to leave
    state.notices.clear()
    if state.presenting:
        words = "<b>Esc</b> leaves."
        if state.workspace.shows_map:
            words += " <b>{fit}</b> shows the whole map."
        state.notices.show(prose(words, fit=shown_chord("Ctrl+0")), icon="presentation")
