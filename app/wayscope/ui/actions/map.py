"""The Map and Grid menus: generating a map, editing terrains, hiding layers and changing the grid."""

from dataclasses import replace
from functools import partial
from typing import Any

from wayscope.editor.tools.paints import is_same_paint
from wayscope.ui.actions.view import has_artwork, toggle_layer
from wayscope.ui.dialogs.generate import GenerateMapDialog
from wayscope.ui.dialogs.terrain import TerrainDialog
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.viewport import ARTWORK, MAP_LAYERS
from wayscope.ui.widgets.gui import Item
from wayscope.world.grid import CORNER_WORDS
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
        "edit-terrain", "Edit the current terrain…", _edit_terrain, enabled=lambda state: bool(_current_terrain(state))
    ),
    *map(_hiding, MAP_LAYERS),
)
HIDE_ARTWORK = replace(_hiding(ARTWORK), name="hide.artwork", enabled=has_artwork)


LAYOUT_WORDS = {
    "odd-r": "Odd rows shifted",
    "even-r": "Even rows shifted",
    "odd-q": "Odd columns shifted",
    "even-q": "Even columns shifted",
}


def change_grid(state: AppState, **settings: Any) -> None:
    old = state.world.geometry
    geometry = old.changed(**settings)
    if {old.kind, geometry.kind} == {"square", "iso"} and geometry.moves != old.moves:  # only the look is to change
        geometry = geometry.changed(moves=old.moves)
    if geometry != old:
        state.document.amend("the change of grid", state.world.on_grid(geometry))
        if "grid" in settings or "layout" in settings:
            state.viewport.fit()


def grid_menu(state: AppState) -> list[Item]:
    grid = state.world.geometry
    if state.world.network:
        return [Item("This map is a graph, and has no grid")]

    def section(title: str, setting: str, options: dict[str, str], chosen: object) -> list[Item]:
        choices = (
            Item(
                label,
                partial(change_grid, state, **{setting: name}),
                name,
                checked=name == str(chosen),
                enabled=state.workspace.shows_map,
            )
            for name, label in options.items()
        )
        return [Item(title), *choices]

    items = section("Grid", "grid", {"square": "Square", "iso": "Isometric", "hex": "Hexagonal"}, grid.kind)
    if grid.kind != "square":
        plain = {"none": "Plain diamond"} if grid.kind == "iso" else {}
        items += section("Layout", "layout", plain | LAYOUT_WORDS, grid.layout or "none")
    if grid.kind != "hex":
        items += section("Moves", "moves", {"4": "4 neighbours", "8": "8 neighbours"}, grid.moves)
    if grid.moves == 8:
        rules = {name: words.capitalize() for name, words in CORNER_WORDS.items()}
        items += section("Diagonals", "corners", rules, grid.corners)
    return items
