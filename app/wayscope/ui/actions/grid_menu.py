"""The choice of grid and its settings, for the Grid menu and the command palette."""

from functools import partial
from typing import Any

from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Item
from wayscope.world.grid import CORNER_WORDS

LAYOUT_WORDS = {
    "odd-r": "Odd rows shifted",
    "even-r": "Even rows shifted",
    "odd-q": "Odd columns shifted",
    "even-q": "Even columns shifted",
}


def change_grid(state: AppState, **settings: Any) -> None:
    geometry = state.world.geometry.changed(**settings)
    if geometry != state.world.geometry:
        state.document.amend("the change of grid", state.world.changed(geometry=geometry))
        if "grid" in settings or "layout" in settings:
            state.viewport.fit()


def grid_menu(state: AppState) -> list[Item]:
    grid = state.world.geometry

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
