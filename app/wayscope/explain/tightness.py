"""How h compares with the true cost over a whole map, and what that means for the search."""

from dataclasses import dataclass

import numpy as np

from wayscope.base.prose import Prose, counted, figure, prose
from wayscope.explain.estimates import Estimates
from wayscope.search.config import can_overestimate
from wayscope.world.grid import Cell, Floats, Ints

NOISE = 1e-9  # sums of the same moves in another order differ by less than this share
EXACT = 0.9995

IN_LEGS = (
    "This is the h of the search over entrances. In each leg after it, h estimates the cost to the end of that leg."
)
NEEDS_REOPENING = "A cell may be closed too soon, so the search needs to reopen cells to find the cheapest route."
BY_LINES = "The true cost is by the grid's moves. Straight lines can cost less"


@dataclass(frozen=True, eq=False)
class Tightness:
    over: Ints  # [y, x]: where h overestimates
    count: int
    count_unweighted: int  # where it would with a weight of 1
    joined: int  # the number of cells from which there is a route
    cut_off: int  # the number of free cells from which there is none
    worst: Cell  # where h is furthest above the true cost, if it is anywhere
    most_over: float
    most_under: float
    mean_share: float  # the mean of h divided by the true cost


def differences(h: Floats, true: Floats) -> Floats:
    """h minus the true cost: 0 where they differ only by rounding, and -inf where there is no route."""
    with np.errstate(invalid="ignore"):
        gaps: Floats = h - true
    gaps[np.abs(gaps) <= NOISE * true] = 0
    gaps[np.isinf(true)] = -np.inf
    return gaps


def tightness_of(estimates: Estimates) -> Tightness:
    h, true, world = estimates.h, estimates.true, estimates.world
    gaps = differences(h, true)
    joined = np.isfinite(true)
    over = gaps > 0
    worst = int(gaps.argmax())
    most_under = -float(gaps.min(where=joined, initial=0))
    most_over = max(float(gaps.flat[worst]), 0.0)
    away = joined & (true > 0)
    count = unweighted = int(np.count_nonzero(over))
    if estimates.weight > 1:
        unweighted = int(np.count_nonzero(h > np.multiply(true, estimates.weight * (1 + NOISE), out=gaps)))
    share = float(np.divide(h, true, out=gaps, where=away).mean(where=away)) if away.any() else 1.0
    reached, free = int(np.count_nonzero(joined)), int(np.count_nonzero(np.isfinite(world.costs)))
    return Tightness(over, count, unweighted, reached, free - reached, world.cell(worst), most_over, most_under, share)


def finding(estimates: Estimates, tightness: Tightness) -> Prose:
    """The headline: whether h overestimates, and how close it is on average."""
    algorithm = estimates.algorithm
    share = figure(100 * tightness.mean_share, 1)
    if not algorithm.uses_heuristic:
        how = "takes no heuristic, so h is 0"
        if algorithm.reads_resources:
            how = "takes no heuristic: it measures its own exact bound for each objective. Here h is 0"
        return prose("<b>{title}</b> {how} in every cell.", title=algorithm.title, how=how)
    verdict = "<open>h is admissible:</open> it never overestimates here."
    if algorithm.any_angle:
        verdict = "<b>h never exceeds the cost by the grid's moves.</b>"
    if tightness.count:
        places = counted(tightness.joined, "node" if estimates.world.network else "cell")
        verdict = f"<trap>h is not admissible:</trap> it overestimates in {tightness.count:,} of {places}."
    along = "<open>It is consistent:</open> along no edge does it fall by more than that costs."
    if estimates.inconsistent_count:
        edges = counted(estimates.inconsistent_count, "edge")
        along = f"<path>It is not consistent:</path> along {edges} it falls by more than the edge costs."
    return prose(f"{verdict} On average it is <b>{share}%</b> of the true cost. {along}")


def meaning(estimates: Estimates, tightness: Tightness) -> str:
    """What the finding means for this search, in plain sentences."""
    algorithm = estimates.algorithm
    if not algorithm.uses_heuristic:
        return "The true cost, by terrain alone, is what a perfect h would be. Choose A* to compare one with it."
    sentences = [
        _effect_of_weight(estimates, tightness),
        _consequence(estimates, tightness),
        algorithm.heuristic_caveat,
    ]
    if algorithm.hierarchical:
        sentences.append(IN_LEGS)
    elif algorithm.any_angle:
        unsafe = can_overestimate(algorithm, estimates.heuristic, estimates.world.geometry)
        sentences.append(BY_LINES + (", so h may overestimate those in unmarked cells too." if unsafe else "."))
    return " ".join(filter(None, sentences))


def _effect_of_weight(estimates: Estimates, tightness: Tightness) -> str:
    """How much of any overestimate is due to the weight of weighted A*."""
    weight = figure(estimates.weight)
    alone = tightness.count_unweighted
    if estimates.weight == 1:
        return ""
    if estimates.weight < 1 or not tightness.count:
        return f"h includes the weight, {weight}."
    if alone:
        return f"h includes the weight, {weight}. Without it, h would still overestimate in {counted(alone, 'cell')}."
    return f"The weight, {weight}, is what overestimates: without it, h never does."


def _consequence(estimates: Estimates, tightness: Tightness) -> str:
    if estimates.algorithm.why_suboptimal or estimates.algorithm.plugin:
        return f"{estimates.algorithm.title} does not promise the cheapest route, whatever h is."
    if tightness.count:
        return "The search may skip a marked cell on the best route, and return a more expensive one."
    if tightness.mean_share > EXACT:
        return "No estimate could be tighter without overestimating."
    if estimates.inconsistent_count:
        return NEEDS_REOPENING
    return "So h hides no better route. The further it falls short, the more cells the search expands."
