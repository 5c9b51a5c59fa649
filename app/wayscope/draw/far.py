"""The map from far away, drawn by pixel: find the cell that each pixel shows, and look its colour up."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame

from wayscope.draw.ground import JUST_OPENED, OPENED, WALL, floor_colour, styles_of
from wayscope.draw.scene import Scene
from wayscope.draw.theme import Colour, Theme, mix
from wayscope.draw.view import View
from wayscope.world.grid import Ints
from wayscope.world.map import Map

# Beyond the styles of ground: a block of cells that is partly wall, and traps.
WALL_SHARES = 4
PART_WALL = WALL + 1
TRAP = PART_WALL + WALL_SHARES
ARMED_TRAP = TRAP + 1
OFF_MAP = ARMED_TRAP + 1
TOUCHES = JUST_OPENED + 1


def draw_far(surface: pygame.Surface, view: View, scene: Scene, theme: Theme, background: Colour) -> None:
    left, top, right, bottom = view.window()
    if left == right or top == bottom:
        return
    # When cells are smaller than pixels, blocks of 2^level a side stand in for them.
    level = max(0, math.ceil(-math.log2(view.projection.size * (0.8 if view.grid.kind == "iso" else 1))))
    blocks = np.s_[top >> level : ((bottom - 1) >> level) + 1, left >> level : ((right - 1) >> level) + 1]
    codes = np.pad(_block_styles(scene.world, level)[blocks].astype(np.uint16), 1, constant_values=OFF_MAP)
    inner = codes[1:-1, 1:-1]
    _mark_traps(inner, scene, level, left >> level, top >> level)
    codes *= TOUCHES
    if scene.marks:
        inner += scene.marks.touches().take(scene.marks.shades[:: 1 << level, :: 1 << level][blocks])
    colours = _colours(theme, background).take(codes)
    pixels = colours.take(_block_at_each_pixel(view, level, (left >> level, top >> level), codes.shape))
    image = pygame.image.frombuffer(pixels.data, view.rect.size, "BGRA")
    image.set_alpha(None)  # it is opaque, and a plain copy is quicker than blending
    surface.blit(image, view.rect)


@lru_cache(maxsize=4)
def _block_at_each_pixel(view: View, level: int, corner: tuple[int, int], shape: tuple[int, int]) -> Ints:
    """Places in the padded window of blocks. It is rebuilt only when the camera moves."""
    rect, (by_q, by_r) = view.rect, view.projection.inverse
    xs = np.arange(rect.left, rect.right)[None, :] + 0.5 - view.origin[0]
    ys = np.arange(rect.top, rect.bottom)[:, None] + 0.5 - view.origin[1]
    if view.grid.kind != "hex":
        q, r = _rounded_sum(by_q[0] * xs, by_q[1] * ys), _rounded_sum(by_r[0] * xs, by_r[1] * ys)
    elif view.grid.shifts_rows:  # a hexagon of a few pixels looks like a brick
        r = _rounded_sum(0 * xs, by_r[1] * ys)
        q = _rounded_sum(by_q[0] * xs, -r / 2)
    else:
        q = _rounded_sum(by_q[0] * xs, 0 * ys)
        r = _rounded_sum(-q / 2, by_r[1] * ys)
    x, y = view.grid.from_axial(q, r)
    for values, first, count in ((x, corner[0], shape[1]), (y, corner[1], shape[0])):
        values >>= level
        values -= first - 1
        np.clip(values, 0, count - 1, out=values)
    y *= shape[1]
    return np.broadcast_to(np.add(x, y, dtype=np.intp), (rect.height, rect.width))


def _rounded_sum(by_column: Ints, by_row: Ints) -> Ints:
    """`round(by_column + by_row)`, in fixed point for speed. It stays one row or column if the other is all 0."""
    bits = 29 - int(np.abs(by_column).max() + np.abs(by_row).max() + 1).bit_length()
    terms = [(term * (1 << bits)).astype(np.int32) for term in (by_column, by_row) if term.any()]
    first, *others = terms or [np.zeros((1, 1), np.int32)]
    total: Ints = sum(others, first + (1 << (bits - 1)))
    total >>= bits
    return total


def _block_styles(world: Map, level: int) -> Ints:
    """A block shows its share of wall, rounded up, so that a thin wall never vanishes."""

    def build() -> Ints:
        styles, side = styles_of(world), 1 << level
        walls: Ints = (styles == WALL).view(np.uint8)
        for halving in range(level):
            walls = _halved(_halved(walls if halving < 3 else walls.astype(np.uint32)).T).T
        cells = min(side, world.width) * min(side, world.height)
        shares = np.ceil(np.sqrt(np.arange(int(walls.max()) + 1) / cells) * WALL_SHARES).astype(np.uint8)
        blocks: Ints = np.where(walls, (PART_WALL - 1 + shares).take(walls), styles[::side, ::side])
        return blocks

    return world.derived.get(("block styles", level), build) if level else styles_of(world)


def _halved(counts: Ints) -> Ints:
    total = counts[::2].copy(order="K")
    total[: len(counts) // 2] += counts[1::2]
    return total


def _mark_traps(codes: Ints, scene: Scene, level: int, left: int, top: int) -> None:
    traps, width = scene.world.traps, scene.world.width
    if len(traps):
        y, x = (traps.cells // width >> level) - top, (traps.cells % width >> level) - left
        shown = (x >= 0) & (x < codes.shape[1]) & (y >= 0) & (y < codes.shape[0])
        period, phase, active = traps.timings[shown].T
        codes[y[shown], x[shown]] = TRAP if scene.tick is None else TRAP + ((scene.tick - phase) % period < active)


@cache
def _colours(theme: Theme, background: Colour) -> Ints:
    def colour(code: int, touch: int) -> Colour:
        if code == OFF_MAP:
            return background
        if code >= TRAP:
            return theme.trap if code == ARMED_TRAP else mix(theme.trap_idle, theme.trap, 0.35)
        if touch >= OPENED:
            return theme.open
        if code >= PART_WALL:
            ground = theme.grass if not touch else mix(theme.closed_early, theme.closed_late, 0.6)
            return mix(ground, theme.wall, (code - PART_WALL + 1) / WALL_SHARES)
        return floor_colour(code, touch if code != WALL else 0, theme)

    rgb = np.array([colour(code, touch) for code in range(OFF_MAP + 1) for touch in range(TOUCHES)], np.uint8)
    return np.ascontiguousarray(np.column_stack([rgb[:, ::-1], np.full(len(rgb), 255, np.uint8)])).view(np.uint32)[:, 0]
