"""A map or a search as a PNG, made without a window."""

import io

import pygame
from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted, figure
from wayscope.draw.heat import WEIGHT, Heater
from wayscope.draw.map_layers import draw_scene
from wayscope.draw.painter import Painter
from wayscope.draw.rulers import RULER, draw_rulers
from wayscope.draw.scene import Scene
from wayscope.draw.search_scene import USUAL_LAYERS, add_ends, search_scene
from wayscope.draw.theme import theme_named
from wayscope.draw.underlay import underlay_for_picture
from wayscope.draw.view import Camera, View
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.replay import Replay
from wayscope.search.result import Result
from wayscope.world.grid import Cell
from wayscope.world.map import Map

CAPTION_HEIGHT = 40
SMALLEST_WITH_CAPTION = 320, 240


def render_png(
    world: Map,
    result: Result | None,
    *,
    ends: tuple[Cell, Cell] | None,
    step: int | None,
    size: tuple[int, int],
    theme: str,
) -> bytes:
    """Without a result it is the bare map. Without a step it is the search's end."""
    painter = new_picture(size, theme)
    replay = Replay(result.trace) if result and result.trace else None
    title, details = world.name or "Map", describe_map(world)
    if result and replay:
        if step is not None and not 0 <= step <= replay.trace.steps:
            raise WayscopeError(f"there is no step {step}: this search has steps 0 to {replay.trace.steps}")
        replay.go_to_step(replay.trace.steps if step is None else step)
        details = f"{ALGORITHMS[result.algorithm].title} · {_progress(result, replay)} · {details}"
    scene = search_scene(world, result, replay, painter.theme, USUAL_LAYERS)
    if ends:
        add_ends(scene, *ends, painter.theme)
    draw_captioned(painter, scene, title, details)
    return png_of(painter)


def new_picture(size: tuple[int, int], theme: str) -> Painter:
    """A large picture is drawn at a larger scale, like a dense screen."""
    painter = Painter(pygame.Surface(size, depth=32), max(1, min(size[0] // 1440, size[1] // 900)), theme_named(theme))
    painter.surface.fill(painter.theme.canvas)
    return painter


def draw_captioned(painter: Painter, scene: Scene, title: str, details: str) -> View:
    area, scene.heat = painter.bounds, Heater().heat(scene.world.resources, WEIGHT, scene.tick or 0)
    roomy = area.width >= SMALLEST_WITH_CAPTION[0] and area.height >= SMALLEST_WITH_CAPTION[1]
    if roomy:
        draw_caption(painter, Rect(RULER, 0, area.width - 2 * RULER, CAPTION_HEIGHT + 4), title, details)
        area = Rect(0, CAPTION_HEIGHT, area.width, area.height - CAPTION_HEIGHT)
    view = Camera().view(scene.world, painter.pixels(area), painter.scale, painter.px(RULER + 4) if roomy else 0)
    scene.underlay = underlay_for_picture(scene.world, view)
    draw_scene(painter.surface, view, scene, painter.theme)
    if roomy:
        draw_rulers(painter.surface, view, painter.theme)
    return view


def draw_caption(painter: Painter, rect: Rect, title: str, details: str) -> None:
    width = painter.text(title, rect.midleft, size=13, bold=True, room=rect.width / 2)
    painter.text(details, (rect.x + width + 12, rect.centery), painter.theme.faint, room=rect.width - width - 12)


def png_of(painter: Painter) -> bytes:
    file = io.BytesIO()
    pygame.image.save(painter.surface, file, "png")
    return file.getvalue()


def describe_map(world: Map) -> str:
    return f"{world.width} × {world.height} · {world.geometry.describe()}"


def _progress(result: Result, replay: Replay) -> str:
    if not replay.at_end:
        return f"step {replay.step:,} of {replay.trace.steps:,}"
    outcome = f"cost {figure(result.cost)}" if result.cost is not None else result.status.replace("_", " ")
    return f"{outcome} after {counted(result.expanded, 'expansion')}"
