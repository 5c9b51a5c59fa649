"""One tick of PIBT: in priority order, each agent takes its best free move, and pushes whoever stands there.

A pushed agent inherits the pusher's turn. If it has nowhere to go it stays, and the pusher tries its next best move.
"""

from wayscope.agents.graph import NOBODY, NOWHERE
from wayscope.agents.planners.pibt_state import STAY, Step, cell_after, claim, has_left, options_of, roll
from wayscope.agents.planners.pibt_swap import swap_partner
from wayscope.base.compiled import helper, lowest_bit, u, wide
from wayscope.world.grid import Ints

LOTS = 1024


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
    """Fill in `there`. It can fail only if some moves were claimed beforehand."""
    place = 0
    while place < len(order) and (step.there[u(order[place])] != NOWHERE or _push(step, wide(order[place]))):
        place += 1
    return place == len(order)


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
def _push(step: Step, first: int) -> bool:
    """The paper's recursion, with `chain` for its stack."""
    depth, step.chain[0] = 0, first
    while depth >= 0:
        agent = step.chain[u(depth)]
        if step.there[u(agent)] == NOWHERE:
            _list_choices(step, agent)
        if not _claim_next_choice(step, agent):
            cell = step.here[u(agent)]
            step.there[u(agent)], step.claimant[u(cell)] = cell, agent
            depth -= 1
            continue
        occupant = step.standing[u(step.there[u(agent)])]
        if occupant == NOBODY or step.there[u(occupant)] != NOWHERE:
            for link in range(depth, -1, -1):
                _draw_partner(step, step.chain[u(link)])
            return True
        depth += 1
        step.chain[u(depth)] = occupant
    return False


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
        rank, place = _rank(step, agent, move), count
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


@helper
def _rank(step: Step, agent: int, move: int) -> tuple[int, int]:
    """The cheapest way to the goal first. Of equals, the one least in others' way, then a vacant cell, then by lot."""
    graph, target = step.graph, cell_after(step, agent, move)
    if move == STAY:
        return step.distances.to_goal(agent, target) + graph.wait_cost * (target != step.goals[u(agent)]), LOTS
    cost = graph.move_cost(step.view_of[u(agent)], move, target) + step.distances.to_goal(agent, target)
    is_occupied = step.standing[u(target)] != NOBODY
    return cost, (2 * _hindrance(step, agent, target) + is_occupied) * LOTS + roll(step.dice, LOTS)


@helper
def _hindrance(step: Step, agent: int, target: int) -> int:
    """How many neighbours would find the agent still in their way after this move (Okumura and Nagai 2025)."""
    cell = wide(step.here[u(agent)])
    count, moves = 0, step.graph.moves_of(step.view_of[u(agent)], cell)
    while moves:
        beside = step.graph.neighbour(cell, lowest_bit(moves))
        moves &= moves - 1
        other = step.standing[u(beside)]
        if other != NOBODY and beside != target:
            count += step.distances.to_goal(other, target) < step.distances.to_goal(other, cell)
    return count
