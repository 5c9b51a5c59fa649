"""How each terrain looks: a colour and, for those who cannot tell colours apart, a pattern."""

import colorsys
from collections.abc import Set
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from wayscope.base.limits import MAX_HEIGHT
from wayscope.draw.primitives.theme import BLACK, Colour, Theme, mix, theme_named
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import GROUND, SYMBOL_SLOTS, WALL_COST, Legend, Terrain

# A style is a number. In order: terrains with a known name, tinted ground, a ramp by cost, and the wall.
NAMED = (("sand", "dots"), ("mud", "dashes"), ("water", "waves"), ("road", "lanes"), ("forest", "trees"), ("fog", ""))
FOG = len(NAMED) - 1
# Ground tinted with a hue. Those with no name are spares, for a terrain that would look like another.
TINTS = (
    ("lava", (255, 90, 20), "waves"),
    ("ice", (130, 190, 255), "lanes"),
    ("", (160, 100, 240), "dots"),
    ("", (160, 200, 40), "dashes"),
    ("", (20, 200, 170), "lanes"),
    ("", (220, 120, 150), "waves"),
)
TINT_STRENGTH = 0.36
NAMES = [look[0] for look in (*NAMED, *TINTS)]
SPARES = [style for style, name in enumerate(NAMES) if not name]
PLAIN_WORDS = {"ground", "grass", "floor"}
SYNONYMS = {"swamp": "mud", "marsh": "mud", "river": "water", "sea": "water", "bridge": "road", "trees": "forest"}
CHEAPEST_RUNG, COSTLIEST_RUNG = -4, 10  # a rung is half a doubling of cost
PLAIN = len(NAMES) - CHEAPEST_RUNG
WALL = PLAIN + COSTLIEST_RUNG + 1

# A "touch" is what a search has done to a cell. Closed ones lie between UNTOUCHED and OPENED, the later the higher.
UNTOUCHED, LATEST, OPENED, JUST_OPENED = 0, 8, 9, 10


@dataclass(frozen=True)
class TerrainStyle:
    colour: Colour
    pattern: str = ""


def style_of(terrain: Terrain, legend: Legend) -> int:
    """The terrain need not be in the legend yet."""
    terrains = legend.terrains
    return int(_symbol_styles(terrains)[terrains.index(terrain)]) if terrain in terrains else _usual_style(terrain)


def _usual_style(terrain: Terrain) -> int:
    words = [SYNONYMS.get(word, word) for word in terrain.name.lower().split()]
    named = [style for style, name in enumerate(NAMES) if name in words]
    return named[0] if named and not terrain.is_wall else int(_styles_by_cost(np.array([terrain.cost]))[0])


class Styles:
    """The style of every cell, worked out only where it is read: a whole array would be copied at every edit."""

    def __init__(self, kinds: Ints, table: Ints) -> None:
        self._kinds = kinds
        self._table = table

    def __getitem__(self, where: Any) -> Ints:
        styles: Ints = self._table.take(self._kinds[where])
        return styles

    def take(self, cells: Ints, mode: Literal["raise", "clip"] = "raise") -> Ints:
        return self._table.take(self._kinds.take(cells, mode=mode))


def styles_of(world: Map, hidden: Set[str] = frozenset()) -> Styles:
    """A cell is plain where its layer, "walls" or "terrain", is hidden."""
    no_walls = "walls" in hidden
    no_terrain = "terrain" in hidden

    def table() -> Ints:
        styles = np.concatenate([_symbol_styles(world.legend.terrains), _styles_by_cost(world.legend.bare_costs)])
        styles[np.where(styles == WALL, no_walls, no_terrain)] = PLAIN
        return styles

    def update(old: Ints, _changed: Ints) -> Ints:
        return old if len(old) == len(world.legend.costs) else table()

    return Styles(world.kinds, world.cache.get(("styles of kinds", no_walls, no_terrain), table, update))


@lru_cache(maxsize=8)
def _symbol_styles(terrains: tuple[Terrain, ...]) -> Ints:
    """A named terrain that would look like ground, or like an earlier one of another name, takes a spare tint."""
    styles = [*map(_usual_style, terrains)]
    spares = iter(SPARES)
    taken = {styles[GROUND]}
    by_name: dict[tuple[str, int], int] = {}
    for kind, terrain in enumerate(terrains):
        name = terrain.name.lower()
        style = styles[kind]
        if name and kind != GROUND and len(NAMES) <= style < WALL and PLAIN_WORDS.isdisjoint(name.split()):
            if (name, style) not in by_name:
                by_name[name, style] = next(spares, style) if style in taken else style
            styles[kind] = by_name[name, style]
            taken.add(style)
    return np.array([*styles, *[WALL] * (SYMBOL_SLOTS - len(terrains))], np.uint8)


def _styles_by_cost(costs: Floats) -> Ints:
    rungs = 2 * np.log2(costs)
    rungs = np.clip(np.sign(rungs) * np.ceil(np.abs(rungs) - 1e-9), CHEAPEST_RUNG, COSTLIEST_RUNG)
    return np.where(costs == WALL_COST, WALL, PLAIN + rungs).astype(np.uint8)


@cache
def look_of(style: int, theme: Theme) -> TerrainStyle:
    rung = style - PLAIN
    if style < len(NAMED):
        return TerrainStyle(theme.tone(NAMED[style][0]), NAMED[style][1])
    if style < len(NAMES):
        _, hue, pattern = TINTS[style - len(NAMED)]
        return TerrainStyle(mix(theme.grass, hue, TINT_STRENGTH), pattern)
    if style == WALL:
        return TerrainStyle(theme.wall)
    if rung <= 0:
        return TerrainStyle(mix(theme.grass, theme.road, rung / CHEAPEST_RUNG), "lanes" if rung else "")
    if rung <= 2:
        return TerrainStyle(mix(theme.grass, theme.sand, rung / 2), "dots")
    if rung <= 5:
        return TerrainStyle(mix(theme.sand, theme.mud, (rung - 2) / 3), "dots" if rung < 5 else "dashes")
    return TerrainStyle(mix(theme.mud, mix(theme.trap, BLACK, 0.45), (rung - 5) / 8), "dashes")


@cache
def vivid_colour(style: int) -> Colour:
    """For a terrain over artwork, where the dark theme's colours pass for shadows and the light one's for glare."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in look_of(style, theme_named("light")).colour))
    red, green, blue = colorsys.hsv_to_rgb(hue, min(2.5 * saturation, 0.85), value**2)
    return round(255 * red), round(255 * green), round(255 * blue)


@cache
def floor_colour(style: int, touch: int, theme: Theme) -> Colour:
    """The search's colours are blended over costly terrain, so that it still shows."""
    ground = look_of(style, theme).colour
    if touch == UNTOUCHED:
        return ground
    if touch >= OPENED:
        return mix(ground, theme.open, 0.17 if style == PLAIN else 0.08)
    closed = mix(theme.closed_early, theme.closed_late, 0.9 * (touch / LATEST) ** 2)
    return closed if style == PLAIN else mix(ground, closed, 0.42)


def shade_of(height: int) -> float:
    """How much of the theme's `upland` a height takes."""
    return float(0.5 * (height / MAX_HEIGHT) ** 0.8)
