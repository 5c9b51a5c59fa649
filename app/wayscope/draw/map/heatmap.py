"""Heat maps: what each cell takes of a resource, its risk, or the weight of all its charges, at one tick."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wayscope.base.compiled import lowest_bit
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.world.grid import Floats, Ints
from wayscope.world.resources.resource import Resource, periods_in

# Any other layer is a resource's name, which cannot begin with a space.
WEIGHT, RISK, NO_HEAT = " weight", " risk", " none"
LEVELS = 6
HUES = 6  # the colours of resources, which then repeat
TICKS_FOR_SCALE = 24
MOST_CELLS_FOR_EXACT_SCALE = 1 << 16


@dataclass(frozen=True, eq=False)
class Heat:
    values: Floats  # [y, x]
    most: float  # the top of the scale, which is the same at every tick
    charged: Ints | int = 1  # for each cell or for all: a bit for the colour of each resource that it takes

    @cached_property
    def hues(self) -> Ints:
        return np.broadcast_to(np.asarray(self.charged, np.uint8), self.values.shape)

    @cached_property
    def codes(self) -> Ints:
        """For the view from afar: 0 for nothing, and otherwise higher with the level, in the first of its colours."""
        first_hue = np.array([max(lowest_bit(mask), 0) for mask in range(1 << HUES)], np.uint8)[self.charged]
        return np.where(self.levels, (self.levels - 1) * HUES + first_hue + 1, 0).astype(np.uint8)

    @cached_property
    def levels(self) -> Ints:
        """0 only where there is nothing at all."""
        levels: Ints = np.ceil(np.minimum(self.values * (LEVELS / (self.most or 1)), LEVELS)).astype(np.uint8)
        return levels


def heat_of(counts: Floats) -> Heat:
    return Heat(counts, float(counts.max(initial=0)))


class HeatmapCache:
    """Keeps the last few heat maps, since a timeline returns to the same ticks."""

    def __init__(self) -> None:
        self._made_for: tuple[tuple[Resource, ...], object] = (), None
        self._most = 0.0
        self._cycle = 1
        self._maps: dict[int, Heat] = {}

    def heat(self, resources: tuple[Resource, ...], layer: str, tick: int) -> Heat | None:
        shown = tuple(one for one in resources if layer in (WEIGHT, RISK, one.name))
        if not shown:
            return None
        hues = [place % HUES for place, one in enumerate(resources) if layer in (WEIGHT, one.name)]
        old, old_look = self._made_for
        if (layer, hues) != old_look or len(old) != len(shown) or not all(map(_looks_the_same, old, shown)):
            self._made_for = shown, (layer, hues)
            self._cycle = math.lcm(*periods_in(shown))
            self._maps = {}
            self._most = _top_of_scale(shown, layer, min(self._cycle, TICKS_FOR_SCALE))
        tick %= self._cycle
        if tick not in self._maps:
            if len(self._maps) >= 4:
                self._maps.clear()
            self._maps[tick] = Heat(_values(shown, layer, tick), self._most, _charged(shown, hues, layer, tick))
        return self._maps[tick]


def heat_colour(level: int, theme: Theme, hue: Colour | None = None) -> Colour:
    return mix(theme.grass, hue or theme.heat, heat_strength(level))


def resource_colour(place: int, theme: Theme) -> Colour:
    return theme.resources[place % HUES]


def hues_in(mask: int, theme: Theme) -> list[Colour]:
    return [colour for place, colour in enumerate(theme.resources) if mask >> place & 1] or [theme.heat]


def _charged(resources: tuple[Resource, ...], hues: list[int], layer: str, tick: int) -> Ints | int:
    if len(hues) < 2:
        return 1 << sum(hues)
    charged = np.zeros(resources[0].cells.shape, np.uint8)
    for resource, hue in zip(resources, hues, strict=True):
        charged |= ((_table(resource, layer, tick) > 0) << hue).astype(np.uint8)[resource.cells]
    return charged


def heat_strength(level: int) -> float:
    return 0.12 + 0.68 * level / LEVELS


def _looks_the_same(a: Resource, b: Resource) -> bool:
    return a.cells is b.cells and a.charges is b.charges and a.rate == b.rate


def _table(resource: Resource, layer: str, tick: int) -> Floats:
    if layer == RISK:
        return resource.risks(tick)
    return resource.expected(tick) * (resource.rate_at(tick) if layer == WEIGHT else 1)


def _values(resources: tuple[Resource, ...], layer: str, tick: int) -> Floats:
    first, *others = (_table(one, layer, tick).take(one.cells) for one in resources)
    for other in others:
        (np.maximum if layer == RISK else np.add)(first, other, out=first)
    return first


def _top_of_scale(resources: tuple[Resource, ...], layer: str, ticks: int) -> float:
    if layer == RISK:
        return 1.0
    if resources[0].cells.size <= MOST_CELLS_FOR_EXACT_SCALE:
        return max(float(_values(resources, layer, tick).max()) for tick in range(ticks))
    return max(sum(float(_table(one, layer, tick).max()) for one in resources) for tick in range(ticks))
