"""Choosing a conflict, and splitting it into two branches of which every conflict-free plan obeys at least one."""

from collections.abc import Sequence
from typing import NamedTuple

from wayscope.agents.conflict_search.constraints import ANYWHERE, NEVER, Ban, Constraints
from wayscope.agents.conflict_search.corridors import delays
from wayscope.agents.conflict_search.rectangles import barriers
from wayscope.agents.conflict_search.router import Conflict, Leg, Router


class Branch(NamedTuple):
    place: int  # of the leg that breaks the new constraints, and needs another route
    constraints: Constraints
    deadline: tuple[int, int] | None = None  # the place of another leg, and the tick by which it must have arrived


def most_pressing(router: Router, legs: Sequence[Leg], conflicts: Sequence[Conflict]) -> Conflict:
    """Cardinal conflicts first: those that neither agent can avoid at no cost. Then those on a goal, then the early."""

    def rank(conflict: Conflict) -> tuple[int, bool, Conflict]:
        parked = _parked(router, legs, conflict)
        return -_dearer_sides(router, legs, conflict, parked), parked is None, conflict

    return min(conflicts, key=rank)


def split(router: Router, legs: Sequence[Leg], conflict: Conflict) -> list[Branch]:
    tick, *places = conflict
    parked = _parked(router, legs, conflict)
    if parked is not None:
        return _split_on_goal(legs, tick, parked, sum(places) - parked)
    pair = [legs[place] for place in places]
    swaps_or_crosses = pair[0].route[tick] != pair[1].route[tick]
    bans: Sequence[list[Ban]] | None = delays(router, pair, tick)
    if not bans and not swaps_or_crosses and _dearer_sides(router, legs, conflict, parked) < 2:
        bans = barriers(router.job.crew.world, pair[0].route, pair[1].route, tick)
    if not bans:
        bans = [[Ban(_at(leg, tick), tick, tick, _at(leg, tick - 1) if swaps_or_crosses else ANYWHERE)] for leg in pair]
    return [Branch(place, legs[place].constraints.banning(own)) for place, own in zip(places, bans, strict=True)]


def _split_on_goal(legs: Sequence[Leg], tick: int, parked: int, passer: int) -> list[Branch]:
    """Target reasoning: either the one arrives for good after this tick, or the other keeps off its goal from now."""
    keep_off = Ban(int(legs[parked].route[-1]), tick, NEVER)
    return [
        Branch(parked, legs[parked].constraints._replace(earliest=tick + 1)),
        Branch(passer, legs[passer].constraints.banning([keep_off]), (parked, tick)),
    ]


def _parked(router: Router, legs: Sequence[Leg], conflict: Conflict) -> int | None:
    """The one of the two that has arrived for good, if the other is on its goal."""
    tick, first, second = conflict
    for place, other in ((first, second), (second, first)):
        constraints, route, _ = legs[place]
        if tick >= len(route) - 1 and not router.leaves[constraints.agent] and _at(legs[other], tick) == route[-1]:
            return place
    return None


def _at(leg: Leg, tick: int) -> int:
    return int(leg.route[min(tick, len(leg.route) - 1)])


def _dearer_sides(router: Router, legs: Sequence[Leg], conflict: Conflict, parked: int | None) -> int:
    """For how many of the two it is certain that giving way costs more."""
    tick, first, second = conflict
    if parked is not None:
        own, passers = router.bottlenecks(legs[parked]), router.bottlenecks(legs[first + second - parked])
        return (len(own) - 1 <= tick) + (_at(legs[parked], tick) in passers[tick:])
    since = tick if legs[first].route[tick] == legs[second].route[tick] else tick - 1
    return sum(min(router.bottlenecks(legs[place])[since : tick + 1]) >= 0 for place in (first, second))
