"""One tick of PIBT: in priority order, each agent takes its best free move, and pushes whoever stands there.

A pushed agent inherits the pusher's turn. If it has nowhere to go it stays, and the pusher tries its next best move.
"""

from wayscope.agents.graph import NOBODY, NOWHERE
from wayscope.agents.planners.pibt_ranking import rank_of
from wayscope.agents.planners.pibt_state import Step, cell_after, claim, has_left, options_of
from wayscope.agents.planners.pibt_swap import swap_partner
from wayscope.base.compiled import helper, lowest_bit, u, wide
from wayscope.world.grid import Ints


@helper
def begin_step(step: Step) -> None:
    for agent in range(len(step.here)):
        if has_left(step, agent):
            step.there[agent] = step.here[agent]
        else:
            step.there[agent], step.standing[u(step.here[agent])] = NOWHERE, agent


@helper
def end_step(step: Step) -> None:
    for agent in range(len(step.here)):
        step.standing[u(step.here[agent])] = NOBODY
        if step.there[agent] != NOWHERE:
            step.claimant[u(step.there[agent])] = NOBODY


@helper
def choose_moves(step: Step, order: Ints) -> bool:
    """Fill in `there`, with `chain` for the paper's recursion. It fails only if some moves were claimed beforehand."""
    for first in order:
        step.chain[0] = first
        length = 1 if step.there[u(first)] == NOWHERE else 0
        while length:
            agent = step.chain[u(length - 1)]
            if step.there[u(agent)] == NOWHERE:
                _list_choices(step, agent)
            if _claim_next_choice(step, agent):
                occupant = step.standing[u(step.there[u(agent)])]
                if occupant != NOBODY and step.there[u(occupant)] == NOWHERE:
                    step.chain[u(length)] = occupant
                    length += 1
                else:  # there is room at the front, so the whole chain moves
                    for link in range(length - 1, -1, -1):
                        _draw_partner(step, step.chain[u(link)])
                    length = 0
            elif length == 1:
                return False
            else:
                step.there[u(agent)], step.claimant[u(step.here[u(agent)])] = step.here[u(agent)], agent
                length -= 1
    return True


@helper
def reorder(step: Step, order: Ints, new_order: Ints) -> int:
    """Those on their goals go to the back, so whoever has been away longest leads. Gives how many are away."""
    count = away = 0
    for on_goal in (False, True):
        away = count
        for agent in order:
            if (step.there[u(agent)] == step.goals[u(agent)]) == on_goal:
                new_order[u(count)] = agent
                count += 1
    return away


@helper
def _claim_next_choice(step: Step, agent: int) -> bool:
    choices = step.choices[u(agent)]
    while choices[step.tried[u(agent)]] != NOWHERE:
        step.tried[u(agent)] += 1
        if claim(step, agent, wide(choices[step.tried[u(agent)] - 1])):
            return True
    return False


@helper
def _draw_partner(step: Step, agent: int) -> None:
    partner = step.partner[u(agent)]
    if partner != NOBODY and step.tried[u(agent)] == 1 and step.there[u(partner)] == NOWHERE:
        move = step.graph.move_between(step.view_of[u(partner)], step.here[u(partner)], step.here[u(agent)])
        if move != NOWHERE:
            claim(step, partner, move)


@helper
def _list_choices(step: Step, agent: int) -> None:
    choices, ranks, options, count = step.choices[u(agent)], step.ranks, options_of(step, agent), 0
    while options:
        move = lowest_bit(options)
        options &= options - 1
        rank, place = rank_of(step, agent, move), count
        while place and rank < (ranks[place - 1, 0], ranks[place - 1, 1]):
            choices[place] = choices[place - 1]
            ranks[place, 0], ranks[place, 1] = ranks[place - 1, 0], ranks[place - 1, 1]
            place -= 1
        choices[place] = move
        ranks[place, 0], ranks[place, 1] = rank
        count += 1
    choices[count], step.tried[u(agent)] = NOWHERE, 0
    step.partner[u(agent)] = swap_partner(step, agent, cell_after(step, agent, wide(choices[0])))
    if step.partner[u(agent)] != NOBODY:
        for place in range(count // 2):
            choices[place], choices[count - 1 - place] = choices[count - 1 - place], choices[place]
