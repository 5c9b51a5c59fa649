"""The actions for generating maps, editing terrains, and hiding layers."""

from dataclasses import replace
from functools import partial

from wayscope.editor.tools.paints import is_same_paint
from wayscope.ui.actions.hiding import ARTWORK, MAP_LAYERS, has_artwork, toggle_layer
from wayscope.ui.dialogs.generating import GeneratingDialog
from wayscope.ui.dialogs.terrain import TerrainDialog
from wayscope.ui.state.app_state import Action, AppState
from wayscope.world.terrain import Terrain


def _ask_what_to_generate(desk: AppState) -> None:
    desk.dialog = GeneratingDialog(desk)


def _add_terrain(desk: AppState) -> None:
    desk.dialog = TerrainDialog(desk)


def _terrain_in_hand(desk: AppState) -> Terrain | None:
    offered = [one for one in desk.terrains if is_same_paint(one, desk.paint)]
    return next((one for one in offered if one == desk.paint), offered[0] if offered else None)


def _edit_terrain(desk: AppState) -> None:
    desk.dialog = TerrainDialog(desk, _terrain_in_hand(desk))


def _hiding(layer: str) -> Action:
    return Action(f"hide.{layer}", f"Hide {layer}", partial(toggle_layer, layer), checked=lambda d: layer in d.hidden)


ACTIONS = (
    Action("generate-map", "Generate a map…", _ask_what_to_generate, ("Ctrl+G",)),
    Action("add-terrain", "Add a terrain…", _add_terrain),
    Action("edit-terrain", "Edit the terrain in hand…", _edit_terrain, enabled=lambda d: bool(_terrain_in_hand(d))),
    *map(_hiding, MAP_LAYERS),
)
HIDE_ARTWORK = replace(_hiding(ARTWORK), name="hide.artwork", enabled=has_artwork)
