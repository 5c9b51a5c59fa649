"""Generating a map, editing terrains and hiding layers, in the real app."""

import time

import numpy as np
import pygame
import pytest

from tests.support.window import START, blank_map
from wayscope.editor.edits.resource_edits import ChargePaint, with_new_resource
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.ui.actions.table import ACTIONS
from wayscope.ui.state.viewport import MAP_LAYERS
from wayscope.world.generators import GENERATORS
from wayscope.world.generators.terrain import STOCK
from wayscope.world.traps import Trap

PAINTS = {"walls": WALL_PAINT, "terrain": STOCK[2], "traps": Trap(3), "resources": ChargePaint("fuel", 1)}


def fill_in(window, form, **texts):
    for name, text in texts.items():
        window.click(f"{form}.{name}")
        window.press("Ctrl+A")
        window.type(text)


def edit(window, name):
    window.move(f"paint.{name}")
    window.click(f"paint.{name}.edit")


@pytest.mark.sampled
def test_generating_is_previewed_keeps_the_grid_and_is_one_undo(window):
    before = window.world
    window.press("Ctrl+G")
    window.click("generator.kind.caves")
    preview = window.pixels("generator.preview")
    fill_in(window, "generator", width=9, height=31, seed=5, density=0.4)
    assert window.pixels("generator.preview") != preview
    assert window.world is before
    window.press("Enter")
    window.settle()
    assert window.world == GENERATORS["caves"].generate(9, 31, before.geometry, 0.4, 5).changed(name="Field")
    window.press("Ctrl+Z")
    window.settle()
    assert window.world == before


def test_a_large_map_is_waited_for_and_a_bad_size_makes_none(square):
    square.press("Ctrl+G")
    square.click("generator.another")
    fill_in(square, "generator", width="wide")
    square.press("Enter")
    assert square.state.dialog
    assert not square.state.document.modified
    fill_in(square, "generator", width=900)
    square.press("Enter")
    deadline = time.monotonic() + 60
    while square.state.dialog and time.monotonic() < deadline:
        square.frame()
    assert square.world.width == 900


def test_a_terrain_is_added_painted_changed_and_deleted_one_undo_each(square):
    square.click("terrain.add")
    fill_in(square, "terrain", name="lava", cost=12, symbol="!")
    square.press("Enter")
    square.click((5, 2))
    edit(square, "lava")
    square.click("terrain.wall", "dialog.done")
    assert square.walls == {(5, 2)}
    edit(square, "lava")
    square.click("dialog.delete")
    assert (square.world.cost_at((5, 2)), square.state.tools.paint) == (1, WALL_PAINT)
    for cost in (np.inf, 12, 1):
        square.press("Ctrl+Z")
        assert square.world.cost_at((5, 2)) == cost
    square.press("Ctrl+Z")
    assert not square.state.document.modified


def test_no_terrain_becomes_a_wall_under_an_agent(show):
    world = blank_map()
    window = show(painted(world, np.array([world.number(START)]), STOCK[0]))
    edit(window, "sand")
    window.click("terrain.wall", "dialog.done")
    assert "(1, 4), would be in a wall" in window.state.dialog.error
    assert not window.state.document.modified


def map_pixels(window):
    window.send(pygame.Event(pygame.MOUSEMOTION, pos=(0, 0)))
    return pygame.image.tobytes(window.surface.subsurface(window.state.viewport.view.rect), "RGB")


@pytest.mark.parametrize(("grid", "side"), [("square", 14), ("iso", 14), ("hex", 14), ("square", 900)])
def test_a_hidden_layer_looks_as_if_it_were_not_there(show, grid, side):
    bare = with_new_resource(blank_map(grid, side, side)).changed(agents=())
    window = show(bare)
    window.state.document.amend("removing the agent that opening adds", bare)
    empty = map_pixels(window)
    for layer, paint in PAINTS.items():
        world = painted(bare, np.arange(3 * side, 6 * side), paint)
        window.state.document.amend("painting", world)
        assert map_pixels(window) != empty
        ACTIONS[f"hide.{layer}"].run(window.state)
        assert map_pixels(window) == empty
        assert window.world is world
        ACTIONS[f"hide.{layer}"].run(window.state)


def test_painting_shows_its_own_layer_again_and_no_other(square):
    for layer in MAP_LAYERS:
        ACTIONS[f"hide.{layer}"].run(square.state)
    square.click((5, 2))
    assert square.state.layers.hidden == set(MAP_LAYERS) - {"walls"}
    assert "walls" in [span.text for span in square.state.notices.current.sentence]
    square.drag(START, (2, 2))
    assert square.state.layers.hidden == set(MAP_LAYERS) - {"walls", "agents"}
    square.click("eye.terrain")
    assert "terrain" not in square.state.layers.hidden


def test_the_moves_stay_between_squares_and_diamonds(square):
    for grid in ("iso", "square"):
        square.click(f"grid.{grid}")
        assert (square.world.grid, square.world.moves) == (grid, 8)
