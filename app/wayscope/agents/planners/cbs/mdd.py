"""The cells that all of an agent's cheapest routes share: the levels of its MDD that are one cell wide.

An MDD (multi-valued decision diagram) holds every state that is on a cheapest route. As moves differ in cost, those
routes may differ in length.
"""

from wayscope.agents.graph import Graph
from wayscope.agents.planners.cbs.low_level import (
    ARRIVED,
    CELL,
    COST,
    NO_STATE,
    PENALTY,
    TICK,
    WAIT,
    ConstraintTable,
    LowLevelProblem,
    States,
    is_banned,
    slot_of,
    state_key,
)
from wayscope.base.compiled import helper, kernel, lowest_bit, wide
from wayscope.world.grid import Ints

UNSEEN, SEVERAL = -1, -2
IN_MDD = PENALTY  # a search with a ceiling leaves this column at 0


@kernel
def find_bottlenecks(
    graph: Graph, errand: LowLevelProblem, bans: ConstraintTable, states: States, queue: Ints, levels: Ints
) -> int:
    """After a search with a ceiling, write each tick's only cell or SEVERAL. Gives the length of the longest route."""
    rows, end, shortest, longest = states.rows, 0, len(levels), 0
    for state in range(states.used[0]):
        if rows[state, ARRIVED]:
            queue[end], end = state, end + 1
            shortest, longest = min(shortest, rows[state, TICK] + 1), max(longest, rows[state, TICK] + 1)
    for tick in range(longest):
        levels[tick] = UNSEEN if tick < shortest else SEVERAL if errand.leaves else errand.goal
    first = 0
    while first < end:
        state, first = queue[first], first + 1
        cell, tick = rows[state, CELL], rows[state, TICK]
        levels[tick] = cell if levels[tick] == UNSEEN or levels[tick] == cell else SEVERAL
        if tick > 0:
            end = _queue_parents(graph, errand, bans, states, state, queue, end)
    return longest


@helper
def _queue_parents(
    graph: Graph, errand: LowLevelProblem, bans: ConstraintTable, states: States, state: int, queue: Ints, end: int
) -> int:
    rows = states.rows
    cell, tick = rows[state, CELL], rows[state, TICK]
    moves = graph.moves_of(errand.crew_view, cell) | (0 if rows[state, ARRIVED] else 1 << WAIT)
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        origin = cell if move == WAIT else graph.neighbour(cell, move)
        step = graph.wait_cost if move == WAIT else graph.move_cost(errand.crew_view, move, cell)
        parent = wide(states.slots[slot_of(states, state_key(origin, tick - 1, False))])
        is_new = parent != NO_STATE and not rows[parent, IN_MDD]
        if is_new and rows[parent, COST] + step == rows[state, COST] and not is_banned(bans, origin, cell, tick):
            rows[parent, IN_MDD], queue[end] = True, parent
            end += 1
    return end
