"""Changing places in a corridor (Okumura 2023): one agent backs away to a junction, and draws the other after it.

Pushing alone would drive the two up and down the corridor for ever.
"""

from wayscope.agents.graph import NOBODY, NOWHERE
from wayscope.agents.planners.pibt_state import Step
from wayscope.base.compiled import helper, lowest_bit, u, wide

JUNCTION = -2


@helper
def swap_partner(step: Step, agent: int, wanted: int) -> int:
    """The neighbour for whom `agent` should back away instead of going to `wanted`, or NOBODY."""
    cell, view = wide(step.here[u(agent)]), step.view_of[u(agent)]
    if wanted == cell:
        return NOBODY
    moves = step.graph.moves_of(view, cell)
    partner = NOBODY
    while moves:
        beside = step.graph.neighbour(cell, lowest_bit(moves))
        moves &= moves - 1
        other = wide(step.standing[u(beside)])
        is_ahead = beside == wanted
        if other == NOBODY or (is_ahead and step.there[u(other)] != NOWHERE):
            continue
        # One that is not ahead would follow this agent into the corridor, and then have to get past it.
        pusher, pushed = (agent, other) if is_ahead else (other, agent)
        if (is_ahead or partner == NOBODY) and _pushing_fails(step, pusher, pushed, cell, wanted):
            partner = other
    return partner if partner != NOBODY and _leads_to_junction(step, view, wanted, cell) else NOBODY


@helper
def _pushing_fails(step: Step, pusher: int, pushed: int, behind: int, ahead: int) -> bool:
    """Play the push out: does it end with no room to step aside, and the pushed agent wanting to come back?"""
    distances = step.distances
    while distances.to_goal(pusher, ahead) < distances.to_goal(pusher, behind):
        onward = _way_on(step, step.view_of[u(pushed)], behind, ahead)
        if onward == JUNCTION:
            return False
        if onward == NOWHERE:
            break
        behind, ahead = ahead, onward
    presses_on = distances.to_goal(pusher, ahead) < distances.to_goal(pusher, behind)
    wants_back = distances.to_goal(pushed, behind) < distances.to_goal(pushed, ahead)
    return bool(wants_back and (presses_on or behind == step.goals[u(pusher)]))


@helper
def _leads_to_junction(step: Step, view: int, behind: int, ahead: int) -> bool:
    first = behind
    while ahead >= 0 and ahead != first:
        behind, ahead = ahead, _way_on(step, view, behind, ahead)
    return ahead == JUNCTION


@helper
def _way_on(step: Step, view: int, behind: int, cell: int) -> int:
    """The next cell of a corridor, JUNCTION if there are several, or NOWHERE. A dead end with its owner in is none."""
    onward, moves = NOWHERE, step.graph.moves_of(view, cell)
    while moves:
        beside = step.graph.neighbour(cell, lowest_bit(moves))
        moves &= moves - 1
        exits, occupant = step.graph.moves_of(view, beside), step.standing[u(beside)]
        is_taken = exits & (exits - 1) == 0 and occupant != NOBODY and step.goals[u(occupant)] == beside
        if beside != behind and not is_taken:
            if onward != NOWHERE:
                return JUNCTION
            onward = beside
    return onward
