"""The actions for generating maps, editing terrains, and hiding layers."""

from dataclasses import replace
from functools import partial

from wayscope.editor.tools.paints import is_same_paint
from wayscope.ui.actions.hiding import has_artwork, toggle_layer
from wayscope.ui.dialogs.generating import GenerateMapDialog
from wayscope.ui.dialogs.terrain import TerrainDialog
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.viewport import ARTWORK, MAP_LAYERS
from wayscope.world.terrain import Terrain


def _ask_what_to_generate(state: AppState) -> None:
    state.dialog = GenerateMapDialog(state)


def _add_terrain(state: AppState) -> None:
    state.dialog = TerrainDialog(state)


def _current_terrain(state: AppState) -> Terrain | None:
    offered = [one for one in state.terrains if is_same_paint(one, state.tools.paint)]
    return next((one for one in offered if one == state.tools.paint), offered[0] if offered else None)


def _edit_terrain(state: AppState) -> None:
    state.dialog = TerrainDialog(state, _current_terrain(state))


def _hiding(layer: str) -> Action:
    return Action(
        f"hide.{layer}",
        f"Hide {layer}",
        partial(toggle_layer, layer),
        checked=lambda state: layer in state.layers.hidden,
    )


MAP_ACTIONS = (
    Action("generate-map", "Generate a map…", _ask_what_to_generate, ("Ctrl+G",)),
    Action("add-terrain", "Add a terrain…", _add_terrain),
    Action(
        "edit-terrain", "Edit the terrain in hand…", _edit_terrain, enabled=lambda state: bool(_current_terrain(state))
    ),
    *map(_hiding, MAP_LAYERS),
)
HIDE_ARTWORK = replace(_hiding(ARTWORK), name="hide.artwork", enabled=has_artwork)
