"""Smooth random heights, and cutting them at a level."""

import numpy as np

from wayscope.world.generators.generator import Mask, Site
from wayscope.world.grid import Ints

OCTAVES = 3
PLACE_BITS = 24  # enough to number the cells of the largest map
ONE = 256  # heights are blended in whole numbers, which every machine rounds alike


def hills(site: Site, across: int) -> Ints:
    """Value noise: hills about `across` cells wide, with smaller and lower ones on them."""
    grid = site.grid  # the shifted lines of a staggered grid are half as far apart as the cells in them
    wide, high = 1 + (grid.staggered and grid.shifts_columns), 1 + (grid.staggered and grid.shifts_rows)
    heights = np.zeros((site.height, site.width), np.int32)
    for octave in range(OCTAVES):
        span = max(across >> octave, 2)
        knots = site.dice.below(4096 >> octave, site.height // (span * high) + 3, site.width // (span * wide) + 3)
        rows = _stretched(site, knots.astype(np.int32).T, site.width, span * wide).T
        heights += _stretched(site, np.ascontiguousarray(rows), site.height, span * high)
    return heights


def lowest(heights: Ints, count: int) -> Mask:
    """Exactly `count` cells. Of two at one height, the earlier counts as lower."""
    keys = heights.astype(np.int64) << PLACE_BITS
    keys += np.arange(keys.size, dtype=np.int32).reshape(keys.shape)
    chosen: Mask = keys <= (np.partition(keys, count - 1, axis=None)[count - 1] if count else -1)
    return chosen


def _stretched(site: Site, knots: Ints, length: int, span: int) -> Ints:
    """`length` rows that ease from each row of `knots` to the next in `span` steps."""
    before, step = np.divmod(np.arange(length) + site.dice.below(span, 1), span)
    ease = (ONE * step * step * (3 * span - 2 * step) // span**3).astype(np.int32)[:, None]
    blended: Ints = knots[before] * (ONE - ease) + knots[before + 1] * ease
    return blended
