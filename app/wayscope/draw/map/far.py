"""The map from far away, drawn by pixel: find the cell that each pixel shows, and look its colour up."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame

from wayscope.base.limits import MAX_HEIGHT
from wayscope.draw.artwork.tile_tints import packed
from wayscope.draw.artwork.tints import WALL_TINT, is_vivid, opacity_of
from wayscope.draw.map.area_outline import widened
from wayscope.draw.map.gradient import (
    BLANK,
    GRADIENT_LEVELS,
    STRIPE_PITCH,
    Gradient,
    hatch_colour,
    level_colour,
    stripe,
)
from wayscope.draw.map.ground import (
    FOG,
    JUST_OPENED,
    OPENED,
    PLAIN,
    WALL,
    Styles,
    floor_colour,
    shade_of,
    styles_of,
    vivid_colour,
)
from wayscope.draw.map.heatmap import HUES, LEVELS, heat_strength
from wayscope.draw.map.relief import HEIGHTS
from wayscope.draw.map.sampling import ColourBlocks, levels_for, pixels_of
from wayscope.draw.map.scene import Marks, Scene
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import BLACK, Colour, Theme, mix, outdoors
from wayscope.world.grid import Cell, Ints
from wayscope.world.level import Level
from wayscope.world.map import Map

# Beyond the styles of ground: a block of cells that is partly wall, and traps.
WALL_SHARES = 4
PART_WALL = WALL + 1
TRAP = PART_WALL + WALL_SHARES
ARMED_TRAP = TRAP + 1
HOT = ARMED_TRAP  # plus a code of heat
OFF_MAP = HOT + LEVELS * HUES + 1
TOUCHES = JUST_OPENED + 1
FAR_WALL = 200  # of 255, over artwork: stronger than close up, as there is no outline
FAINTEST = 40  # of 255: plain ground still shows where the artwork has nothing
THIN = 3  # in pixels: walls of smaller cells need more contrast


def draw_far(surface: pygame.Surface, view: View, scene: Scene, theme: Theme, background: Colour) -> None:
    left, top, right, bottom = view.window()
    if left == right or top == bottom:
        return
    across, down = levels = levels_for(view)
    corner, end = (left >> across, top >> down), (((right - 1) >> across) + 1, ((bottom - 1) >> down) + 1)
    codes = np.full((end[1] - corner[1] + 2, end[0] - corner[0] + 2), OFF_MAP, np.uint16)
    inner = codes[1:-1, 1:-1]
    inner[:] = _block_styles(scene.world, levels, scene.hidden & {"walls", "terrain"})[
        corner[1] : end[1], corner[0] : end[0]
    ]
    if scene.heat and not scene.gradient:
        window = np.s_[corner[1] << down : end[1] << down, corner[0] << across : end[0] << across]
        heat = _pooled(scene.heat.codes[window], levels, np.maximum)
        np.copyto(inner, heat + HOT, where=(heat > 0) & (inner < WALL))
    _mark_traps(inner, scene, levels, corner)
    if scene.fog_mask:
        seen_at = scene.fog_mask.seen_at[corner[1] << down : end[1] << down, corner[0] << across : end[0] << across]
        inner[_pooled(seen_at, levels, np.minimum) > scene.fog_mask.tick] = FOG
    codes *= TOUCHES
    if scene.marks:
        _add_touches(inner, scene.marks, levels, corner, end)
    ground = outdoors(theme) if view.grid.kind == "iso" and not scene.underlay else theme
    table = _colours(ground, background, view.projection.size < THIN, bool(scene.underlay))
    if scene.world.level.has_heights and HEIGHTS not in scene.hidden:
        shaded = codes.copy()
        shaded[1:-1, 1:-1] += _relief(scene.world.level, levels, corner, end) * np.uint16(len(table))
        colours = _shaded(table.tobytes(), ground).take(shaded, mode="clip")
    else:
        colours = table.take(codes, mode="clip")
    hatched = None
    area = np.s_[corner[1] : end[1], corner[0] : end[0]]
    if scene.gradient:
        steps, hatched = _gradient_blocks(scene.gradient, levels)
        over_ground = _gradient_colours(theme).take(_gradient_rows().take(inner) + steps[area])
        np.copyto(colours[1:-1, 1:-1], over_ground, where=over_ground != 0)
    pixels = pixels_of(view, ColourBlocks(colours, corner, levels))
    if hatched is not None:
        _hatch(pixels, view, ColourBlocks(np.pad(hatched[area], 1), corner, levels), theme)
    image = pygame.image.frombuffer(pixels.data, view.rect.size, "BGRA")
    if not scene.underlay:
        image.set_alpha(None)  # a plain copy, which is quicker than blending and ignores the opacities
    surface.blit(image, view.rect)


def _relief(level: Level, levels: tuple[int, int], corner: Cell, end: Cell) -> Ints:
    """For each block, twice its height; and 1 more at the foot of a cliff."""
    across, down = levels
    heights = level.heights[
        corner[1] << down : end[1] << down : 1 << down, corner[0] << across : end[0] << across : 1 << across
    ]
    tones, reach = 2 * heights, heights + np.uint8(level.climbing.climb)
    tones[1:] |= heights[:-1] > reach[1:]
    tones[:-1] |= heights[1:] > reach[:-1]
    tones[:, 1:] |= heights[:, :-1] > reach[:, 1:]
    tones[:, :-1] |= heights[:, 1:] > reach[:, :-1]
    return tones


@lru_cache(maxsize=8)
def _shaded(table: bytes, theme: Theme) -> Ints:
    """A copy of a table of colours for each tone of `_relief`."""
    plain = np.frombuffer(table, np.uint8).reshape(-1, 4)
    tables = np.tile(plain, (MAX_HEIGHT + 1, 2, 1, 1))
    for height, is_foot in np.ndindex(MAX_HEIGHT + 1, 2):
        tint, share = (mix(theme.rock, BLACK, 0.4), 0.7) if is_foot else (theme.upland, shade_of(height))
        tables[height, is_foot, :, :3] = plain[:, :3] * (1 - share) + np.multiply(tint[::-1], share)
    return tables.view(np.uint32).ravel()


def _gradient_blocks(gradient: Gradient, levels: tuple[int, int]) -> tuple[Ints, Ints | None]:
    if levels not in gradient.pooled:
        hatched = None if gradient.hatched is None else _pooled(gradient.hatched, levels, np.maximum)
        gradient.pooled[levels] = _pooled(gradient.levels, levels, np.maximum), hatched
    return gradient.pooled[levels]


def _hatch(pixels: Ints, view: View, hatched: ColourBlocks, theme: Theme) -> None:
    """Small cells are widened until a stripe must cross them, so that not even a lone one is lost."""
    where = pixels_of(view, hatched)
    for _ in range(max(0, math.ceil((STRIPE_PITCH - 2 - view.projection.size) / 2))):
        where = widened(where)
    stripe(pixels, where, _packed(hatch_colour(theme)))


def _packed(colour: Colour) -> int:
    return packed((colour[2], colour[1], colour[0]), 255)


@cache
def _gradient_rows() -> Ints:
    """For each code and touch, where its row of `_gradient_colours` begins. The last row leaves a block as it is."""

    def row(code: int, touch: int) -> int:
        if code == WALL or code >= TRAP or touch >= OPENED:
            return 2 * (WALL_SHARES + 1)
        return 2 * max(code - WALL, 0) + bool(touch)

    return np.array([row(*pair) * GRADIENT_LEVELS for pair in np.ndindex(OFF_MAP + 1, TOUCHES)], np.uint16)


@cache
def _gradient_colours(theme: Theme) -> Ints:
    """By a block's share of wall, whether it is closed, and its level. 0 where the gradient does not show."""
    colours = np.zeros((WALL_SHARES + 2, 2, GRADIENT_LEVELS), np.uint32)
    for walls, closed, level in np.ndindex(WALL_SHARES + 1, 2, GRADIENT_LEVELS):
        colour = mix(mix(level_colour(level, theme), theme.wall, 0.1 * walls), theme.text, 0.22 * closed)
        colours[walls, closed, level] = _packed(colour) * (level != BLANK)
    return colours.ravel()


def _add_touches(codes: Ints, marks: Marks, levels: tuple[int, int], corner: Cell, end: Cell) -> None:
    """A block takes its highest shade, so that the thin rim of open cells stays whole."""
    across, down = levels
    rows, columns = marks.box
    left, right = max(corner[0], columns.start >> across), min(end[0], ((columns.stop - 1) >> across) + 1)
    top, bottom = max(corner[1], rows.start >> down), min(end[1], ((rows.stop - 1) >> down) + 1)
    if left < right and top < bottom:
        shades = marks.shades[top << down : bottom << down, left << across : right << across]
        shades = _pooled(shades, levels, np.maximum)
        touches = shades.tobytes().translate(marks.touches().tobytes())  # quicker than NumPy's look-up
        touched = codes[top - corner[1] : bottom - corner[1], left - corner[0] : right - corner[0]]
        touched += np.frombuffer(touches, np.uint8).reshape(shades.shape)


def _block_styles(world: Map, levels: tuple[int, int], hidden: frozenset[str]) -> Ints | Styles:
    """A block shows its share of wall, rounded up, so that a thin wall never vanishes."""
    across, down = levels
    styles = styles_of(world, hidden)
    cells = min(1 << across, world.width) * min(1 << down, world.height)

    def summarise(part: Ints) -> Ints:
        walls = _pooled((part == WALL).astype(np.min_scalar_type(cells)), levels, np.add)
        shares = np.ceil(np.sqrt(np.arange(int(walls.max()) + 1) / cells) * WALL_SHARES).astype(np.uint8)
        return np.where(walls, (PART_WALL - 1 + shares).take(walls), part[:: 1 << down, :: 1 << across])

    def update(old: Ints, changed: Ints) -> Ints:
        blocks = old.copy()
        if len(changed):
            x, y = changed % world.width >> across, changed // world.width >> down
            left, top, right, bottom = x.min(), y.min(), x.max() + 1, y.max() + 1
            part = styles[top << down : bottom << down, left << across : right << across]
            blocks[top:bottom, left:right] = summarise(part)
        return blocks

    key = "block styles", levels, hidden
    return world.cache.get(key, lambda: summarise(styles[:]), update) if any(levels) else styles


def _pooled(values: Ints, levels: tuple[int, int], join: np.ufunc) -> Ints:
    """One value for each block. Rows are joined first, as they are whole runs of memory."""
    for level in reversed(levels):
        for _ in range(level):
            halved = values[::2].copy(order="K")
            pairs = len(values) // 2
            join(halved[:pairs], values[1::2], out=halved[:pairs])
            values = halved
        values = values.T
    return values


def _mark_traps(codes: Ints, scene: Scene, levels: tuple[int, int], corner: Cell) -> None:
    traps = scene.world.traps
    width = scene.world.width
    if len(traps):
        x, y = (traps.cells % width >> levels[0]) - corner[0], (traps.cells // width >> levels[1]) - corner[1]
        shown = (x >= 0) & (x < codes.shape[1]) & (y >= 0) & (y < codes.shape[0])
        period, phase, active = traps.timings[shown].T
        codes[y[shown], x[shown]] = TRAP if scene.tick is None else TRAP + ((scene.tick - phase) % period < active)


@cache
def _colours(theme: Theme, background: Colour, thin: bool, over_artwork: bool) -> Ints:
    wall = WALL_TINT if over_artwork else mix(theme.wall, theme.text, 0.22 * thin)

    def colour(code: int, touch: int) -> Colour:
        if code == OFF_MAP:
            return background
        if code > HOT:
            level, hue = divmod(code - HOT - 1, HUES)
            strength = heat_strength(level + 1) * (0.7 if touch else 1)
            return mix(floor_colour(PLAIN, touch, theme), theme.resources[hue], strength)
        if code >= TRAP:
            return theme.trap if code == ARMED_TRAP else mix(theme.trap_idle, theme.trap, 0.35)
        if touch >= OPENED:
            return theme.open_far
        if code >= PART_WALL:
            ground = theme.grass if not touch else mix(theme.closed_early, theme.closed_late, 0.6)
            return wall if over_artwork and not touch else mix(ground, wall, (code - PART_WALL + 1) / WALL_SHARES)
        if over_artwork and is_vivid(code, touch):
            return vivid_colour(code)
        return wall if code == WALL else floor_colour(code, touch, theme)

    def opacity(code: int, touch: int) -> int:
        """Over artwork."""
        if code == OFF_MAP:
            return 0
        if code > HOT:
            return max(round(255 * heat_strength((code - HOT - 1) // HUES + 1)), opacity_of(PLAIN, touch))
        if code >= TRAP or touch >= OPENED:
            return 255
        if code >= WALL and not touch:
            return FAR_WALL if code == WALL else FAR_WALL * (code - PART_WALL + 1) // WALL_SHARES
        return max(opacity_of(code, touch), FAINTEST)

    bgra = [(*colour(*pair)[::-1], opacity(*pair)) for pair in np.ndindex(OFF_MAP + 1, TOUCHES)]
    return np.array(bgra, np.uint8).view(np.uint32).ravel()
