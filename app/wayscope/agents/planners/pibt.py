"""PIBT, priority inheritance with backtracking: everyone moves one tick at a time, and no tick is ever taken back.

Read `choose_moves` first: it is the paper's procedure.
"""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Solution
from wayscope.agents.distance_table import Distances, DistanceTables
from wayscope.agents.graph import NO_EDGE, NOBODY, NOWHERE, AgentGraph
from wayscope.agents.instance import Flags
from wayscope.agents.live.situation import Moves, Situation
from wayscope.agents.planners.guides import NO_GUIDES, Guides
from wayscope.agents.planners.lehmer import roll, seeded_dice
from wayscope.agents.planners.pibt_narration import (
    BEGINS,
    FOLLOWS,
    PIBT_PSEUDOCODE,
    PUSHES,
    STUCK,
    TAKES,
    ChoiceStage,
)
from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.base.compiled.signature import signature_of
from wayscope.search.space.grid import NO_SUCH_MOVE
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import edge_arrays

# What PIBT knows while it chooses everyone's next cell, and the test of whether a move is still free.


class PibtState(NamedTuple):
    """An agent that has left the map is kept on its goal in `here` and `there`, but stands on and claims no cell."""

    graph: AgentGraph
    distances: Distances
    guides: Guides
    recorder: Recorder
    view_of: Ints
    goals: Ints
    leaves: Flags
    here: Ints
    there: Ints  # NOWHERE until the agent has chosen
    standing: Ints  # for each cell, the agent on it, or NOBODY
    claimant: Ints  # for each cell, the agent that will be on it, or NOBODY
    choices: Ints  # [agent, place]: the cells that it can go to, the best first, and then NOWHERE
    ranks: Ints  # [place]: (cost to the goal, tie-break) for the agent whose choices are being sorted
    tried: Ints  # for each agent, how many of its choices
    partner: Ints  # for each agent, the one that it is changing places with, or NOBODY
    chain: Ints  # each of these agents is pushing the next
    dice: Ints  # one element
    options: tuple[Ints, Floats]  # where one agent's options are listed,
    onward: tuple[Ints, Floats]  # and the ways on along a corridor


def pibt_state_of(context: PlanningContext, tables: DistanceTables, guides: Guides = NO_GUIDES) -> PibtState:
    instance, graph = context.instance, context.graph
    tables.cover_all(instance.starts)
    agents, cells = len(instance), graph.cell_count
    context.checkpoint(8 * cells)
    return PibtState(
        graph,
        tables.distances,
        guides,
        NOT_RECORDING,
        instance.view_of,
        instance.goals,
        instance.leaves,
        here=instance.starts.astype(np.int32),
        there=np.empty(agents, np.int32),
        standing=np.full(cells, NOBODY, np.int32),
        claimant=np.full(cells, NOBODY, np.int32),
        choices=np.empty((agents, graph.most_edges + 2), np.int32),
        ranks=np.empty((graph.most_edges + 1, 2), np.int64),
        tried=np.zeros(agents, np.int64),
        partner=np.zeros(agents, np.int64),
        chain=np.empty(agents, np.int64),
        dice=seeded_dice(context.seed),
        options=edge_arrays(graph.most_edges + 1),
        onward=edge_arrays(graph.most_edges),
    )


def first_order(context: PlanningContext, distances: Distances) -> Ints:
    """An agent with a `priority` keeps its place. Of the rest the farthest from its goal leads, as in the papers."""
    instance, order = context.instance, context.instance.order.astype(np.int32)
    is_free = np.array([not instance.world.agents[agent].priority for agent in order])
    to_go = np.array([distances.to_goal(agent, instance.starts.item(agent)) for agent in order[is_free].tolist()])
    order[is_free] = order[is_free][np.argsort(-to_go, kind="stable")]
    return order


@helper
def note(pibt: PibtState, kind: int, agent: int, cell: int, other: int) -> None:
    """Record a choice, with how many moves the agent has tried and whom it is changing places with."""
    if pibt.recorder.on:
        pibt.recorder.note(kind, cell, agent, float(pibt.tried[u(agent)]), float(pibt.partner[u(agent)]))
        pibt.recorder.annotate(other)


@helper
def most_events(pibt: PibtState) -> int:
    """That one tick records."""
    return 1 + len(pibt.here) * (pibt.graph.most_edges + 3)


@helper
def has_left(pibt: PibtState, agent: int) -> bool:
    return bool(pibt.leaves[u(agent)] and pibt.here[u(agent)] == pibt.goals[u(agent)])


@helper
def list_options(pibt: PibtState, agent: int) -> int:
    """Put the cells that it can be on at the next tick into `options`, its own last, and count them."""
    states, costs = pibt.options
    cell = wide(pibt.here[u(agent)])
    count = pibt.graph.space_for(pibt.view_of[u(agent)]).successors(cell, states, costs)
    states[u(count)] = cell
    return count + 1


@helper
def claim(pibt: PibtState, agent: int, target: int) -> bool:
    """Take the move, unless it conflicts with one that is taken already."""
    cell = wide(pibt.here[u(agent)])
    if pibt.claimant[u(target)] != NOBODY:
        return False
    if target != cell:
        left, right = pibt.graph.crossed_by(cell, target)
        crosses = left != NOWHERE and (_is_going(pibt, left, right) or _is_going(pibt, right, left))
        if crosses or _is_going(pibt, target, cell):
            return False
    pibt.there[u(agent)] = target
    pibt.claimant[u(target)] = agent
    return True


@helper
def _is_going(pibt: PibtState, cell: int, target: int) -> bool:
    agent = pibt.standing[u(cell)]
    return bool(agent != NOBODY and pibt.there[u(agent)] == target)


# Which of its moves an agent likes best in PIBT. Many tie for cost, and choosing well among those shortens plans.

LOTS = 1024
SIGHT = 12  # in cells


@helper
def rank_of(pibt: PibtState, agent: int, option: int, count: int) -> tuple[int, int]:
    """The cheapest way to the goal first. Of equals, the one with the least trouble, and then by lot."""
    states, costs = pibt.options
    target = states[option]
    to_goal = pibt.distances.to_goal(agent, target) + pibt.distances.hit_on(target)
    if option == count - 1:  # it stays
        is_home = target == pibt.goals[u(agent)]
        return 0 if is_home else to_goal + pibt.graph.wait_cost_on(pibt.view_of[u(agent)], target), LOTS
    is_occupied = pibt.standing[u(target)] != NOBODY
    trouble = 4 * _obstacles(pibt, agent, target) + 2 * _hindrance(pibt, agent, target, count) + is_occupied
    return wide(costs[option]) + to_goal, trouble * LOTS + roll(pibt.dice, LOTS)


@helper
def _obstacles(pibt: PibtState, agent: int, target: int) -> int:
    """On a grid, how many are parked or oncoming straight ahead, as far as that way leads toward the goal."""
    graph, distances = pibt.graph, pibt.distances
    cell = wide(pibt.here[u(agent)])
    if distances.to_goal(agent, target) >= distances.to_goal(agent, cell):
        return 0
    move = graph.empty_grid.move_between(cell, target)
    count = 0
    for _ in range(0 if move == NO_SUCH_MOVE else SIGHT):
        behind = cell
        cell = graph.straight_on(pibt.view_of[u(agent)], behind, move)
        if cell == NOWHERE or distances.to_goal(agent, cell) >= distances.to_goal(agent, behind):
            break
        other = pibt.standing[u(cell)]
        if other != NOBODY:
            count += pibt.goals[u(other)] == cell or distances.to_goal(other, behind) < distances.to_goal(other, cell)
    return count


@helper
def _hindrance(pibt: PibtState, agent: int, target: int, options: int) -> int:
    """How many neighbours would find the agent still in their way after this move (Okumura and Nagai 2025)."""
    cell = wide(pibt.here[u(agent)])
    count = 0
    for option in range(options - 1):
        beside = pibt.options[0][option]
        other = pibt.standing[u(beside)]
        if other != NOBODY and beside != target:
            count += pibt.distances.to_goal(other, target) < pibt.distances.to_goal(other, cell)
    return count


# Changing places in a corridor (Okumura 2023): one agent backs away to a junction, and draws the other after it.
#
# Pushing alone would drive the two up and down the corridor for ever.

JUNCTION = -2


@helper
def swap_partner(pibt: PibtState, agent: int, wanted: int, options: int) -> int:
    """The neighbour for whom `agent` should back away instead of going to `wanted`, or NOBODY."""
    cell, view = wide(pibt.here[u(agent)]), pibt.view_of[u(agent)]
    if wanted == cell:
        return NOBODY
    partner = NOBODY
    for option in range(options - 1):
        beside = pibt.options[0][option]
        other = wide(pibt.standing[u(beside)])
        is_ahead = beside == wanted
        if other == NOBODY or (is_ahead and pibt.there[u(other)] != NOWHERE):
            continue
        # One that is not ahead would follow this agent into the corridor, and then have to get past it.
        pusher, pushed = (agent, other) if is_ahead else (other, agent)
        if (is_ahead or partner == NOBODY) and _pushing_fails(pibt, pusher, pushed, cell, wanted):
            partner = other
    return partner if partner != NOBODY and _leads_to_junction(pibt, view, wanted, cell) else NOBODY


@helper
def _pushing_fails(pibt: PibtState, pusher: int, pushed: int, behind: int, ahead: int) -> bool:
    """Play the push out: does it end with no room to step aside, and the pushed agent wanting to come back?"""
    distances = pibt.distances
    while distances.to_goal(pusher, ahead) < distances.to_goal(pusher, behind):
        onward = _way_on(pibt, pibt.view_of[u(pushed)], behind, ahead)
        if onward == JUNCTION:
            return False
        if onward == NOWHERE:
            break
        behind, ahead = ahead, onward
    presses_on = distances.to_goal(pusher, ahead) < distances.to_goal(pusher, behind)
    wants_back = distances.to_goal(pushed, behind) < distances.to_goal(pushed, ahead)
    return bool(wants_back and (presses_on or behind == pibt.goals[u(pusher)]))


@helper
def _leads_to_junction(pibt: PibtState, view: int, behind: int, ahead: int) -> bool:
    first = behind
    for _ in range(pibt.graph.cell_count):  # one-way moves can lead into a ring that `first` is no part of
        if ahead < 0 or ahead == first:
            break
        behind, ahead = ahead, _way_on(pibt, view, behind, ahead)
    return ahead == JUNCTION


@helper
def _way_on(pibt: PibtState, view: int, behind: int, cell: int) -> int:
    """The next cell of a corridor, JUNCTION if there are several, or NOWHERE. A dead end with its owner in is none."""
    states, costs = pibt.onward
    onward = NOWHERE
    for edge in range(pibt.graph.space_for(view).successors(cell, states, costs)):
        beside = states[edge]
        occupant = pibt.standing[u(beside)]
        is_taken = occupant != NOBODY and pibt.goals[u(occupant)] == beside and pibt.graph.edge_count(view, beside) <= 1
        if beside != behind and not is_taken:
            if onward != NOWHERE:
                return JUNCTION
            onward = beside
    return onward


# One tick of PIBT: in priority order, each agent takes its best free move, and pushes whoever stands there.
#
# A pushed agent inherits the pusher's turn. If it has nowhere to go it stays, and the pusher tries its next best move.


@helper
def begin_step(pibt: PibtState, node: int) -> None:
    pibt.recorder.note(BEGINS, node, NOBODY, 0.0, 0.0)
    for agent in range(len(pibt.here)):
        if has_left(pibt, agent):
            pibt.there[agent] = pibt.here[agent]
        else:
            pibt.there[agent], pibt.standing[u(pibt.here[agent])] = NOWHERE, agent


@helper
def end_step(pibt: PibtState) -> None:
    for agent in range(len(pibt.here)):
        pibt.standing[u(pibt.here[agent])] = NOBODY
        if pibt.there[agent] != NOWHERE:
            pibt.claimant[u(pibt.there[agent])] = NOBODY


@helper
def choose_moves(pibt: PibtState, order: Ints) -> bool:
    """Fill in `there`, with `chain` for the paper's recursion. It fails only if some moves were claimed beforehand."""
    for first in order:
        pibt.chain[0] = first
        length = 1 if pibt.there[u(first)] == NOWHERE else 0
        while length:
            agent = pibt.chain[u(length - 1)]
            if pibt.there[u(agent)] == NOWHERE:
                _list_choices(pibt, agent)
            if _claim_next_choice(pibt, agent):
                target = wide(pibt.there[u(agent)])
                occupant = wide(pibt.standing[u(target)])
                if occupant != NOBODY and pibt.there[u(occupant)] == NOWHERE:
                    note(pibt, PUSHES, agent, target, occupant)
                    pibt.chain[u(length)] = occupant
                    length += 1
                else:  # there is room at the front, so the whole chain moves
                    note(pibt, TAKES, agent, target, NOBODY)
                    for link in range(length - 1, -1, -1):
                        _draw_partner(pibt, pibt.chain[u(link)])
                    length = 0
            else:
                length -= 1
                note(pibt, STUCK, agent, wide(pibt.here[u(agent)]), pibt.chain[u(length - 1)] if length else NOBODY)
                if not length:
                    return False
                pibt.there[u(agent)], pibt.claimant[u(pibt.here[u(agent)])] = pibt.here[u(agent)], agent
    return True


@helper
def reorder(pibt: PibtState, order: Ints, new_order: Ints) -> int:
    """Those on their goals go to the back, so whoever has been away longest leads. Returns how many are away."""
    count = away = 0
    for on_goal in (False, True):
        away = count
        for agent in order:
            if (pibt.there[u(agent)] == pibt.goals[u(agent)]) == on_goal:
                new_order[u(count)] = agent
                count += 1
    return away


@helper
def _claim_next_choice(pibt: PibtState, agent: int) -> bool:
    choices = pibt.choices[u(agent)]
    while choices[pibt.tried[u(agent)]] != NOWHERE:
        pibt.tried[u(agent)] += 1
        if claim(pibt, agent, wide(choices[pibt.tried[u(agent)] - 1])):
            return True
    return False


@helper
def _draw_partner(pibt: PibtState, agent: int) -> None:
    partner = pibt.partner[u(agent)]
    if partner != NOBODY and pibt.tried[u(agent)] == 1 and pibt.there[u(partner)] == NOWHERE:
        cell = wide(pibt.here[u(agent)])
        can_follow = pibt.graph.edge_cost(pibt.view_of[u(partner)], wide(pibt.here[u(partner)]), cell) != NO_EDGE
        if can_follow and claim(pibt, partner, cell):
            note(pibt, FOLLOWS, partner, cell, agent)


@helper
def _list_choices(pibt: PibtState, agent: int) -> None:
    """Sort its options by rank, with an insertion sort. One that must swap reverses them, and so backs away."""
    choices, ranks = pibt.choices[u(agent)], pibt.ranks
    count = list_options(pibt, agent)
    guided = pibt.guides.next_cell(agent, wide(pibt.here[u(agent)]))
    for option in range(count):
        rank = rank_of(pibt, agent, option, count)
        if pibt.options[0][option] == guided:
            rank = 0, 0
        place = option
        while place and rank < (ranks[place - 1, 0], ranks[place - 1, 1]):
            choices[place] = choices[place - 1]
            ranks[place, 0], ranks[place, 1] = ranks[place - 1, 0], ranks[place - 1, 1]
            place -= 1
        choices[place] = pibt.options[0][option]
        ranks[place, 0], ranks[place, 1] = rank
    choices[count] = NOWHERE
    pibt.tried[u(agent)] = 0
    pibt.partner[u(agent)] = swap_partner(pibt, agent, wide(choices[0]), count)
    if pibt.partner[u(agent)] != NOBODY:
        for place in range(count // 2):
            choices[place], choices[count - 1 - place] = choices[count - 1 - place], choices[place]


IDLE_TICKS_PER_SIDE = 10  # times the map's width and height: long enough to back out of a corridor several times


def plan(context: PlanningContext) -> Solution:
    world, tables = context.instance.world, context.distance_tables(context.graph)
    pibt = pibt_state_of(context, tables)
    order = first_order(context, pibt.distances)
    history, least_left, best_tick = [pibt.here.copy()], np.inf, 0
    patience = IDLE_TICKS_PER_SIDE * (world.width + world.height)
    stage = ChoiceStage(context, PIBT_PSEUDOCODE)
    try:
        while (pibt.here != pibt.goals).any():
            if len(history) > best_tick + patience:
                raise GaveUp(f"the agents got no nearer to their goals in {patience:,} ticks: try lacam")
            context.checkpoint(3 * pibt.here.nbytes * len(history), work=len(order))
            tables.cover_all(pibt.here)
            pibt = pibt._replace(recorder=stage.recorder_with_room(most_events(pibt)))
            stage.add_tick(history[-1], order)
            new_order = np.empty_like(order)
            if (left := _tick(pibt, len(history) - 1, order, new_order)) < least_left:
                least_left, best_tick = left, len(history)
            order = new_order
            history.append(pibt.here.copy())
    except GaveUp as error:
        return Solution(
            list(np.array(history[: best_tick + 1], np.int64).T), "gave_up", str(error), stop_reason=error.stop_reason
        )
    return Solution(list(np.array(history, np.int64).T))


@kernel
def _tick(pibt: PibtState, tick: int, order: Ints, new_order: Ints) -> float:
    """Move everyone, and give the sum of their distances from their goals; or -1 if earlier claims prevent it."""
    begin_step(pibt, tick)
    is_possible = choose_moves(pibt, order)
    end_step(pibt)
    if not is_possible:
        return -1.0
    reorder(pibt, order, new_order)
    left = 0.0
    for agent in range(len(order)):
        pibt.here[agent] = pibt.there[agent]
        left += pibt.distances.to_goal(agent, wide(pibt.here[agent]))
    return left


class PibtStepper:
    """PIBT is a tick at a time by nature. The order of priority is kept in the instance, and so outlasts a stepper."""

    def __init__(self, situation: Situation) -> None:
        context, self.situation = situation.context, situation
        self.pibt = pibt_state_of(context, situation.tables)._replace(dice=seeded_dice(context.seed + situation.tick))
        self.order = (context.instance.order if situation.tick else first_order(context, self.pibt.distances)).astype(
            np.int32
        )
        self.kind = signature_of((self.pibt,))

    def moves(self, redirected: Ints, kept_clear: Ints) -> Moves:
        pibt, instance, new_order = self.pibt, self.situation.instance, np.empty_like(self.order)
        pibt.here[:] = instance.starts
        pibt.claimant[kept_clear] = len(instance)  # as if by one more agent
        is_possible = _tick.call_as(self.kind, pibt, 0, self.order, new_order) >= 0
        pibt.claimant[kept_clear] = NOBODY
        if not is_possible:
            pibt.claimant[instance.starts] = NOBODY
            _tick.call_as(self.kind, pibt, 0, self.order, new_order)
        self.order = instance.order[:] = new_order
        self.situation.context.work_done += len(instance)
        return Moves(pibt.here.astype(np.int64))


PIBT = Planner(
    name="pibt",
    title="PIBT",
    summary="One tick at a time: each takes its best step, and pushes aside whoever is there",
    scheme="cooperative",
    guarantee="no conflicts; quick for thousands of agents; may give up where a plan exists",
    source="Okumura et al. 2022",
    plan=plan,
    stepper=PibtStepper,
    is_recorded=True,
)
