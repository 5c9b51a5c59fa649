"""The heuristic tool, and what a presentation shows, as they are drawn."""

import numpy as np
import pygame
import pytest

from tests.support.window import GOAL, blank_map
from wayscope.draw.map import labels
from wayscope.draw.map.gradient import LOWEST, Gradient, hatch_colour
from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import Camera
from wayscope.draw.primitives import painter
from wayscope.draw.primitives.theme import theme_named
from wayscope.editor.edits.agents import with_agent_changed
from wayscope.world.agent import SolverConfig
from wayscope.world.grid_names import GRIDS
from wayscope.world.map import Map


def with_method(world, **settings):
    return with_agent_changed(world, 0, method=SolverConfig(**settings))


def turned_on(window):
    window.press("H")
    window.settle()
    return window.state.workspace.search_tools.current


def reddest(window, cell):
    """How far red leads green, at most, in the middle of a cell."""
    size = window.state.viewport.view.projection.size
    middle = pygame.Rect(0, 0, 0.6 * size, 0.6 * size).move_to(center=window.state.viewport.view.centre(cell))
    pixels = pygame.surfarray.array3d(window.surface.subsurface(middle)).astype(int)
    return (pixels[..., 0] - pixels[..., 1]).max()


def test_overestimates_are_hatched_in_every_overlay_and_a_click_goes_to_the_worst(show):
    window = show(with_method(blank_map(), heuristic="manhattan"))
    tool, colours = turned_on(window), set()
    for name in ("h", "true", "difference"):
        window.click(f"heuristic.{name}")
        assert reddest(window, (8, 8)) > 50 > reddest(window, (8, 4))
        colours.add(window.colour_at((3, 8), (0.38, 0)))
    assert len(colours) == 3
    assert window.state.workspace.describe(window.state, (11, 3)) == "h 2 · true 1.41 · 0.59 too high"
    window.click("heuristic.worst")
    assert window.state.selection.cell == tool.overlays.tightness.worst
    assert window.state.viewport.view.centre(window.state.selection.cell) == pytest.approx(
        window.state.viewport.view.rect.center, abs=2
    )


def test_it_follows_a_dragged_goal_and_new_walls(show):
    window = show(blank_map())
    tool = turned_on(window)
    window.drag(GOAL, (10, 4))
    window.settle()
    assert tool.describe((7, 4)) == "h 3 · true 3 · exact"
    window.drag((5, 0), (5, 9))
    window.settle()
    assert tool.describe((2, 4)) == "h 8 · true ∞ · cut off"


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("side", [60, 150, 1500])
def test_a_lone_hatched_cell_shows_from_far_out(grid, side):
    world, theme = Map.from_array(np.ones((side, side)), grid), theme_named("dark")
    surface = pygame.Surface((400, 300), depth=32)
    for place in range(side // 2, side // 2 + 4):
        hatched = np.zeros((side, side), bool)
        hatched[side // 3, place] = True
        scene = Scene(world, gradient=Gradient(np.full((side, side), LOWEST, np.uint8), np.zeros_like, hatched))
        draw_scene(surface, Camera().view(world, surface.get_rect(), 1), scene, theme)
        assert (pygame.surfarray.array3d(surface) == hatch_colour(theme)).all(axis=2).any()


@pytest.mark.parametrize(("grid", "size"), [("square", (1024, 768)), ("iso", (1280, 720)), ("hex", (1920, 1080))])
def test_a_presentation_draws_its_figures_large_and_keeps_the_open_list_in_sight(show, monkeypatch, grid, size):
    window = show(blank_map(grid), size=size)
    window.press("F5", *["PageDown"] * 4)
    window.settle()
    in_cells, in_table = [], []
    for module, name, sizes in ((labels, "_value_sprite", in_cells), (painter, "number_sprite", in_table)):
        make = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, to=sizes, make=make: to.append(given[1]) or make(*given))
    window.press("PageUp")
    assert window.session.steps.position == 3
    assert min(in_cells) >= 16 and min(in_table) >= 16
    turned_on(window)
    window.wait(0.1)
    rects, screen = window.gui.rects, window.gui.painter.bounds
    assert all(screen.contains(rects[id]) for id in ("heuristic.true", "pseudocode", "open.2"))
    assert rects["open.2"].height == rects["open.0"].height and not rects["map"].colliderect(rects["heuristic.true"])
