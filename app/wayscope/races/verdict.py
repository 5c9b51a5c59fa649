"""A sentence on why a race ends as it does."""

import math

from wayscope.base.errors import listed
from wayscope.base.prose import Prose, figure, prose
from wayscope.races.race import TIED, Race, Racer

# For thinking, travel and penalty: how the winner gains on the runner-up, and what the runner-up does better.
GAINS = (
    "it thinks for {0} less, with {expanded} expanded against {rival_expanded}",
    "its route costs {1} less",
    "it loses <trap>{2} less to traps</trap>",
)
CONSOLATIONS = ("thinks for {0} less", "finds a route that costs {1} less", "loses {2} less to traps")


def verdict(race: Race) -> Prose:
    winner, placed = race.racers[0], [racer for racer in race.racers if racer.place]
    if not placed:
        return prose("Nobody arrives. For <b>{name}</b>, {reason}.", name=winner.name, reason=_reason(winner))
    if len(race.racers) == 1:
        return prose("<b>{name}</b> races alone.", name=winner.name)
    if len(firsts := [racer.name for racer in placed if racer.place == 1]) > 2:
        names = listed((f"<b>{{names[{index}]}}</b>" for index in range(len(firsts))), "and")
        return prose(names + " tie: each finishes after {time}.", names=firsts, time=_ticks(winner.finish or 0.0))
    second = race.racers[1]
    if second.place is None:
        words = "Only <b>{name}</b> arrives. For <b>{rival}</b>, {reason}."
        return prose(words, name=winner.name, rival=second.name, reason=_reason(second))
    return prose(_comparison(winner, second), name=winner.name, rival=second.name)


def _comparison(winner: Racer, second: Racer) -> str:
    """A template with the two names left to fill in."""
    pairs = zip(_times(winner), _times(second), strict=True)
    leads = [0.0 if math.isclose(own, other, rel_tol=TIED) else other - own for own, other in pairs]
    if not any(leads):
        return "<b>{name}</b> and <b>{rival}</b> tie: they think as long, travel as far and lose as much to traps."
    sizes = [_ticks(abs(leads[0])), figure(abs(leads[1])), _ticks(abs(leads[2]))]
    gain = GAINS[leads.index(max(leads))].format(
        *sizes, expanded=f"{winner.expanded:,}", rival_expanded=f"{second.expanded:,}"
    )
    tied = second.place == winner.place
    outcome = "ties with <b>{rival}</b>" if tied else f"beats <b>{{rival}}</b> by {_ticks(sum(leads))}"
    words = f"<b>{{name}}</b> {outcome}: {gain}."
    if min(leads) < 0:
        consolation = CONSOLATIONS[leads.index(min(leads))].format(*sizes)
        words += f" <b>{{rival}}</b> {consolation}, which {'makes up for it' if tied else 'is not enough'}."
    return words


def _times(racer: Racer) -> tuple[float, float, float]:
    return racer.thinking, racer.travel or 0.0, racer.penalty or 0.0


def _ticks(time: float) -> str:
    return f"{figure(time)} tick{'' if figure(time) == '1' else 's'}"


def _reason(racer: Racer) -> str:
    return f"the search stopped: {racer.reason}" if racer.status == "gave_up" else str(racer.reason)
