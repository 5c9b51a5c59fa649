"""Small maps drawn without a window, for the tests of the drawing layer."""

import numpy as np
import pygame

import wayscope as ws
from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import Camera, View
from wayscope.draw.primitives.theme import Colour, Theme, theme_named
from wayscope.world.grid_names import LAYOUTS

GRIDS = [("square", None), ("iso", None), *((grid, layout) for grid in ("iso", "hex") for layout in LAYOUTS)]
AREA = pygame.Rect(13, 7, 400, 300)
DARK = theme_named("dark")


def field(grid: str, layout: str | None, width: int = 9, height: int = 7) -> ws.Map:
    return ws.Map.from_array(np.ones((height, width)), grid, layout=layout)


def view_of(world: ws.Map, size: float, scale: float = 1) -> View:
    """The middle of the map, at a chosen zoom."""
    camera, area = Camera(), pygame.Rect([side * scale for side in AREA])
    camera.view(world, area, scale)
    camera.fitted, camera.size = False, size
    return camera.view(world, area, scale)


def drawn(view: View, scene: Scene, theme: Theme = DARK) -> np.ndarray:
    """The picture, as `[x, y, channel]`, with a margin round the view."""
    surface = pygame.Surface((view.rect.right + 9, view.rect.bottom + 9), depth=32)
    surface.fill(theme.canvas)
    draw_scene(surface, view, scene, theme)
    return pygame.surfarray.array3d(surface).astype(int)


def is_like(pixels: np.ndarray, colour: Colour) -> np.ndarray:
    """Scaling a sprite down shifts its colour a little."""
    return (np.abs(pixels - colour) <= 6).all(axis=-1)
