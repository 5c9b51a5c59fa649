"""A number for every free cell, drawn on a smooth scale in place of the ground, with some cells hatched."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.world.grid import Floats, Ints

# A cell's level: nothing, set apart, a step of the scale, or a step of the scale for excess.
STEPS = 48
BLANK, APART, LOWEST = 0, 1, 2
LOWEST_EXCESS = LOWEST + STEPS
GRADIENT_LEVELS = LOWEST_EXCESS + STEPS

# Lightness runs one way along each, and the theme's text can be read on all of it.
SCALES = {
    "dark": ((34, 26, 84), (44, 62, 140), (20, 104, 146), (18, 134, 104)),
    "light": ((253, 249, 208), (186, 230, 184), (120, 200, 212), (128, 152, 232)),
}
STRIPE_PITCH, STRIPE_WIDTH = 7, 2  # in pixels, far out


@dataclass(frozen=True, eq=False)
class Gradient:
    levels: Ints  # [y, x]
    values_of: Callable[[Ints], Floats]  # what is written in the cells of these numbers
    hatched: Ints | None  # [y, x]
    pooled: dict[tuple[int, int], tuple[Ints, Ints | None]] = field(default_factory=dict)  # both, by size of block


def steps_of(values: Floats, most: float, lowest: int = LOWEST) -> Ints:
    """The levels of values on a scale from 0 to `most`."""
    shares = np.multiply(values, (STEPS - 1) / (most or 1), dtype=np.float32)
    np.fmin(np.fmax(shares, 0, out=shares), STEPS - 1, out=shares)
    return np.ceil(shares, out=shares).astype(np.uint8) + np.uint8(lowest)


@cache
def level_colour(level: int, theme: Theme) -> Colour:
    stops = SCALES[theme.name]
    if level < LOWEST:
        return mix(theme.canvas, theme.wall, 0.15)
    if level >= LOWEST_EXCESS:
        return mix(stops[0], theme.trap, 0.15 + 0.5 * (level - LOWEST_EXCESS) / (STEPS - 1))
    stop, share = divmod((level - LOWEST) * (len(stops) - 1) / (STEPS - 1), 1)
    return mix(stops[int(stop)], stops[min(int(stop) + 1, len(stops) - 1)], share)


def hatch_colour(theme: Theme) -> Colour:
    return mix(theme.trap, theme.text, 0.25)


def stripe(pixels: Ints, where: Ints, ink: int) -> None:
    """Slanting stripes. Only their own pixels are looked at, which is a fraction of the view."""
    for row, across in np.ndindex(STRIPE_PITCH, STRIPE_WIDTH):
        lattice = np.s_[row::STRIPE_PITCH, (across - row) % STRIPE_PITCH :: STRIPE_PITCH]
        np.copyto(pixels[lattice], ink, where=where[lattice])
