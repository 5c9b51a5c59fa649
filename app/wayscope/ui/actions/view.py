"""What the View menu changes: hidden layers, the Tiled artwork, and the presentation."""

from pygame import Rect

from wayscope.base.errors import listed
from wayscope.base.prose import prose
from wayscope.draw.artwork.underlay import Underlay
from wayscope.draw.map.scene import Scene
from wayscope.ui.input import shown_chord
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.viewport import ARTWORK
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui


def toggle_layer(layer: str, state: AppState) -> None:
    state.layers.toggle(layer, state.world)


def eye(gui: Gui, state: AppState, layer: str, row: Rect) -> None:
    """Draw the button that hides or shows a layer, at the right end of `row`."""
    is_hidden = layer in state.layers.hidden
    spot = Rect(row.right - 16, row.centery - 10, 20, 20)
    tip = f"Show the {layer}" if is_hidden else f"Hide the {layer}. Only the picture changes, not the search"
    if icon_button(gui, f"eye.{layer}", spot, "eye-off" if is_hidden else "eye", tip, chosen=is_hidden, size=12):
        toggle_layer(layer, state)
        gui.wake_in(0)


def has_artwork(state: AppState) -> bool:
    return state.artwork.under(state.world) is not None


def shown_artwork(state: AppState) -> Underlay | None:
    return None if ARTWORK in state.layers.hidden else state.artwork.under(state.world)


def follow_artwork(gui: Gui, state: AppState) -> None:
    loader = state.artwork
    loader.follow(state.world, None if ARTWORK in state.layers.hidden else state.viewport.view, gui.now)
    if not state.notices.current and (fault := loader.news()):
        state.notices.show(prose("Tiled artwork is left out, which changes only the picture: {why}.", why=fault), 8)
    if loader.busy:
        gui.wake_in(0.03)


def hide_layers(gui: Gui, state: AppState, scene: Scene) -> None:
    """Take the hidden layers out of the scene, and add the artwork. A hidden layer that is edited is shown again."""
    if names := state.layers.reveal_changes(state.world):
        words = listed(names, "and")
        state.notices.show(prose("Showing the <b>{words}</b> again, so that you see the change.", words=words))
        gui.wake_in(0)
    if underlay := shown_artwork(state):
        scene.underlay = underlay
        if state.viewport.view and not state.artwork.busy and not underlay.is_sharp_in(state.viewport.view):
            gui.wake_in(0)  # the next frame asks for the detail
    if state.layers.hidden:
        scene.hide(frozenset(state.layers.hidden))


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
