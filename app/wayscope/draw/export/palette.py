"""Choosing the few colours that a frame of a GIF may have. A colour is one integer, 0xRRGGBB."""

import numpy as np

from wayscope.world.grid import Ints

MOST_CANDIDATES = 4096
AT_A_TIME = 4096


def channels(colours: Ints) -> Ints:
    """Red, green and blue, along a new last axis."""
    return np.stack([(colours >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=-1)


def palette_for(colours: Ints, counts: Ints, most: int) -> tuple[Ints, Ints]:
    """Some of `colours`, and for each of those the place of the nearest that was chosen.

    Each pick is the colour whose pixels are, all told, worst served so far. None is an average, so flat areas keep
    their exact colour from frame to frame, and only the soft edges of letters and lines are approximate.
    """
    if len(colours) <= most:
        return colours, np.arange(len(colours))
    by_use = np.argsort(-counts, kind="stable")
    common, rare = by_use[:MOST_CANDIDATES], by_use[MOST_CANDIDATES:]
    candidates = np.append(common, rare[:: len(rare) // MOST_CANDIDATES + 1])
    points = channels(colours).astype(np.float32)
    chosen = candidates[_worst_served(points[candidates], counts[candidates].astype(np.float32), most)]
    targets = points[chosen]
    halves = (targets**2).sum(axis=1) / 2  # the nearest target has the largest dot product, less this
    parts = (points[first : first + AT_A_TIME] for first in range(0, len(points), AT_A_TIME))
    return colours[chosen], np.concatenate([(part @ targets.T - halves).argmax(axis=1) for part in parts])


def _worst_served(points: Ints, counts: Ints, most: int) -> list[int]:
    (red, green, blue), errors, picks = points.T.copy(), np.full(len(points), np.inf, np.float32), [0]
    while len(picks) < most:
        r, g, b = points[picks[-1]]
        np.minimum(errors, counts * ((red - r) ** 2 + (green - g) ** 2 + (blue - b) ** 2), out=errors)
        picks.append(int(errors.argmax()))
    return picks
