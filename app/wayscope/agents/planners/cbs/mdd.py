"""The cells that all of an agent's cheapest routes share: the levels of its MDD that are one cell wide.

An MDD (multi-valued decision diagram) holds every state that is on a cheapest route. As moves differ in cost, those
routes may differ in length.
"""

from wayscope.agents.planners.cbs.low_level import (
    FOR_GOOD,
    UnderConstraints,
    WithArrival,
    is_forbidden,
)
from wayscope.base.compiled import helper, kernel, wide
from wayscope.search.timed_nodes import NO_NODE, TimedNodes
from wayscope.world.grid import Ints

UNSEEN, SEVERAL = -1, -2


@kernel
def find_bottlenecks(rules: UnderConstraints, space: WithArrival, pool: TimedNodes, queue: Ints, levels: Ints) -> int:
    """After a search with a ceiling, write each tick's only cell or SEVERAL. Returns the longest route's length.

    It walks back from the arrivals. The search left every node's g at 0, so a g of 1 marks those in the MDD.
    """
    nodes = pool.nodes
    head = tail = longest = 0
    shortest = len(levels)
    for number in range(pool.size[0]):
        if nodes[number]["cell"] >= FOR_GOOD:
            queue[tail] = number
            tail += 1
            shortest = min(shortest, wide(nodes[number]["tick"]) + 1)
            longest = max(longest, wide(nodes[number]["tick"]) + 1)
    for tick in range(longest):
        levels[tick] = UNSEEN if tick < shortest else SEVERAL if space.leaves else space.goal

    while head < tail:
        number = queue[head]
        head += 1
        cell, tick = wide(nodes[number]["cell"]) % FOR_GOOD, wide(nodes[number]["tick"])
        levels[tick] = cell if levels[tick] == UNSEEN or levels[tick] == cell else SEVERAL
        if tick > 0:
            tail = _queue_parents(rules, space, pool, number, queue, tail)
    return longest


@helper
def _queue_parents(
    rules: UnderConstraints, space: WithArrival, pool: TimedNodes, number: int, queue: Ints, tail: int
) -> int:
    graph, node = rules.graph, pool.nodes[number]
    cell, tick = wide(node["cell"]) % FOR_GOOD, wide(node["tick"])
    count = space.inner.predecessors(cell, graph.states, graph.costs)
    for edge in range(count + (node["cell"] < FOR_GOOD)):  # the last is a wait, by which nobody arrives
        origin = graph.states[edge] if edge < count else cell
        cost = graph.costs[edge] if edge < count else graph.wait_cost
        cost += rules.extra_cost(origin, cell, tick)
        parent = wide(pool.slots[pool.slot_of(origin, tick - 1)])
        if parent == NO_NODE or pool.nodes[parent]["g"] or pool.nodes[parent]["first"] + cost != node["first"]:
            continue
        if not is_forbidden(rules.constraints, origin, cell, tick):
            pool.nodes[parent]["g"] = 1
            queue[tail] = parent
            tail += 1
    return tail
