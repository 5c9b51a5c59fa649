"""How each terrain looks: a colour and, since hue never stands alone, a pattern."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from wayscope.draw.theme import BLACK, Colour, Theme, mix
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import SYMBOL_SLOTS, WALL_COST, Terrain

# A style is a number: those of terrains with a known name, then a ramp by cost, then the wall.
NAMED = (("sand", "dots"), ("mud", "dashes"), ("water", "waves"), ("road", "lanes"), ("forest", "trees"), ("fog", ""))
FOG = len(NAMED) - 1
SYNONYMS = {"swamp": "mud", "marsh": "mud", "river": "water", "sea": "water", "bridge": "road", "trees": "forest"}
CHEAPEST_RUNG, DEAREST_RUNG = -4, 10  # a rung is half a doubling of cost
PLAIN = len(NAMED) - CHEAPEST_RUNG
WALL = PLAIN + DEAREST_RUNG + 1

# What a search has done to a cell. Between UNTOUCHED and OPENED are the closed ones, the higher the later.
UNTOUCHED, LATEST, OPENED, JUST_OPENED = 0, 8, 9, 10


@dataclass(frozen=True)
class Look:
    colour: Colour
    pattern: str = ""


def style_of(terrain: Terrain) -> int:
    words = [SYNONYMS.get(word, word) for word in terrain.name.lower().split()]
    named = [style for style, (name, _) in enumerate(NAMED) if name in words]
    return named[0] if named and not terrain.is_wall else int(_styles_by_cost(np.array([terrain.cost]))[0])


class Styles:
    """The style of every cell, worked out only where it is read: a whole array would be copied at every edit."""

    def __init__(self, kinds: Ints, table: Ints) -> None:
        self._kinds, self._table = kinds, table

    def __getitem__(self, where: Any) -> Ints:
        styles: Ints = self._table.take(self._kinds[where])
        return styles

    def take(self, cells: Ints, mode: Literal["raise", "clip"] = "raise") -> Ints:
        return self._table.take(self._kinds.take(cells, mode=mode))


def styles_of(world: Map, hidden: Set[str] = frozenset()) -> Styles:
    """A cell is plain where its layer, "walls" or "terrain", is hidden."""
    no_walls, no_terrain = "walls" in hidden, "terrain" in hidden

    def table() -> Ints:
        styles = np.concatenate([_symbol_styles(world.legend.terrains), _styles_by_cost(world.legend.bare_costs)])
        styles[np.where(styles == WALL, no_walls, no_terrain)] = PLAIN
        return styles

    return Styles(world.kinds, world.derived.get(("styles of kinds", no_walls, no_terrain), table, lambda old, _: old))


@lru_cache(maxsize=8)
def _symbol_styles(terrains: tuple[Terrain, ...]) -> Ints:
    return np.array([*map(style_of, terrains), *[WALL] * (SYMBOL_SLOTS - len(terrains))], np.uint8)


def _styles_by_cost(costs: Floats) -> Ints:
    rungs = 2 * np.log2(costs)
    rungs = np.clip(np.sign(rungs) * np.ceil(np.abs(rungs) - 1e-9), CHEAPEST_RUNG, DEAREST_RUNG)
    return np.where(costs == WALL_COST, WALL, PLAIN + rungs).astype(np.uint8)


@cache
def look_of(style: int, theme: Theme) -> Look:
    rung = style - PLAIN
    if style < len(NAMED):
        return Look(theme.tone(NAMED[style][0]), NAMED[style][1])
    if style == WALL:
        return Look(theme.wall)
    if rung <= 0:
        return Look(mix(theme.grass, theme.road, rung / CHEAPEST_RUNG), "lanes" if rung else "")
    if rung <= 2:
        return Look(mix(theme.grass, theme.sand, rung / 2), "dots")
    if rung <= 5:
        return Look(mix(theme.sand, theme.mud, (rung - 2) / 3), "dots" if rung < 5 else "dashes")
    return Look(mix(theme.mud, mix(theme.trap, BLACK, 0.45), (rung - 5) / 8), "dashes")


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
