"""The three pictures of a heuristic, made off the frame loop: h, the true cost, and their difference."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.draw.gradient import APART, BLANK, LOWEST_EXCESS, Gradient, steps_of
from wayscope.explain.estimates import Estimates, estimates_for
from wayscope.explain.tightness import Tightness, differences, tightness_of
from wayscope.search.driver import Budget, Unfinished
from wayscope.ui.worker import Progress
from wayscope.world.agent import Agent
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

H, TRUE, DIFFERENCE = "h", "true", "difference"


@dataclass(frozen=True, eq=False)
class Overlays:
    estimates: Estimates
    tightness: Tightness
    most: float  # the top of the scale that h and the true cost share
    gradients: dict[str, Gradient]

    def fits(self, world: Map) -> bool:
        """Whether they can stand in, for the moment, for those of `world`."""
        own = self.estimates.world
        return own.kinds.shape == world.kinds.shape and own.geometry == world.geometry


def make_overlays(world: Map, agent: Agent, budget: Budget, earlier: Estimates | None, progress: Progress) -> Overlays:
    try:
        estimates = estimates_for(world, agent, progress.watching(budget), earlier)
    except Unfinished as error:
        raise WayscopeError(str(error)) from None
    h, true, tightness = estimates.h, estimates.true, tightness_of(estimates)
    joined, over = np.isfinite(true), tightness.over if tightness.count else None
    unjoined = np.where(np.isfinite(estimates.world.costs), np.uint8(APART), np.uint8(BLANK))
    most = max(float(table.max(where=joined & np.isfinite(table), initial=0)) for table in (h, true))
    gaps = differences(h, true)
    by_gap = np.where(tightness.over, steps_of(gaps, tightness.most_over, LOWEST_EXCESS), 0)
    by_gap = np.maximum(by_gap, steps_of(np.negative(gaps, out=gaps), tightness.most_under))
    pictures: dict[str, tuple[Ints, Callable[[Ints], Floats]]] = {
        H: (steps_of(h, most), h.take),
        TRUE: (steps_of(true, most), true.take),
        DIFFERENCE: (by_gap, partial(_differences_at, estimates)),
    }
    gradients = {
        name: Gradient(np.where(joined, levels, unjoined), values_of, over)
        for name, (levels, values_of) in pictures.items()
    }
    return Overlays(estimates, tightness, most, gradients)


def _differences_at(estimates: Estimates, cells: Ints) -> Floats:
    return differences(estimates.h.take(cells), estimates.true.take(cells))
