"""Hiding the map's own layers, and showing one again when it is changed."""

import numpy as np
from pygame import Rect

from wayscope.base.errors import listed
from wayscope.base.prose import prose
from wayscope.draw.artwork.underlay import Underlay
from wayscope.draw.map.ground import PLAIN, WALL, styles_of
from wayscope.draw.map.scene import Scene
from wayscope.ui.state.app_state import AppState, Notice
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.world.map import Map

MAP_LAYERS = ("walls", "terrain", "traps", "resources", "agents")
ARTWORK = "Tiled artwork"  # a layer too, of a map that came from Tiled


def toggle_layer(layer: str, state: AppState) -> None:
    state.hidden ^= {layer}
    state.last_drawn = state.world if state.hidden else None


def eye(gui: Gui, state: AppState, layer: str, row: Rect) -> None:
    """At the right end of `row`."""
    is_hidden, spot = layer in state.hidden, Rect(row.right - 16, row.centery - 10, 20, 20)
    tip = f"Show the {layer}" if is_hidden else f"Hide the {layer}. Only the picture changes, not the search"
    if icon_button(gui, f"eye.{layer}", spot, "eye-off" if is_hidden else "eye", tip, chosen=is_hidden, size=12):
        toggle_layer(layer, state)
        gui.wake_in(0)


def has_artwork(state: AppState) -> bool:
    return state.artwork.under(state.world) is not None


def shown_artwork(state: AppState) -> Underlay | None:
    return None if ARTWORK in state.hidden else state.artwork.under(state.world)


def follow_artwork(gui: Gui, state: AppState) -> None:
    loader = state.artwork
    loader.follow(state.world, None if ARTWORK in state.hidden else state.view, gui.now)
    if not state.notice and (fault := loader.news()):
        state.notice = Notice(prose("Tiled artwork is left out, which changes only the picture: {why}.", why=fault), 8)
    if loader.busy:
        gui.wake_in(0.03)


def hide_layers(gui: Gui, state: AppState, scene: Scene) -> None:
    """No edit goes unseen: a hidden layer that has changed since the last frame is shown again."""
    if state.hidden and state.last_drawn and state.last_drawn is not state.world:
        changed = _changed_layers(state.last_drawn, state.world) & state.hidden
        if names := [layer for layer in MAP_LAYERS if layer in changed]:
            state.hidden -= changed
            words = listed(names, "and")
            state.notice = Notice(prose("Showing the <b>{words}</b> again, so that you see the change.", words=words))
            gui.wake_in(0)
    state.last_drawn = state.world if state.hidden else None
    if underlay := shown_artwork(state):
        scene.underlay = underlay
        if state.view and not state.artwork.busy and not underlay.is_sharp_in(state.view):
            gui.wake_in(0)  # the next frame asks for the detail
    if state.hidden:
        scene.hide(frozenset(state.hidden))


def _changed_layers(before: Map, after: Map) -> set[str]:
    if before.kinds.shape != after.kinds.shape:
        return set(MAP_LAYERS)
    cells = np.flatnonzero(before.kinds != after.kinds) if before.kinds is not after.kinds else np.empty(0, np.int64)
    if before.legend is not after.legend:  # a cell may then look different and still be of the same kind
        cells = np.flatnonzero(styles_of(before)[:] != styles_of(after)[:])
    styles = {style for world in (before, after) for style in np.unique(styles_of(world).take(cells)).tolist()}
    changes = {
        "walls": WALL in styles,
        "terrain": bool(styles - {WALL, PLAIN}),
        "traps": before.traps is not after.traps and before.traps != after.traps,
        "resources": before.resources != after.resources,
        "agents": [(one.start, one.goal) for one in before.agents] != [(one.start, one.goal) for one in after.agents],
    }
    return {layer for layer, has_changed in changes.items() if has_changed}
