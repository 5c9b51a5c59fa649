"""LaCAM: a depth-first search of configurations, in which PIBT makes each successor only when it is needed.

Each time that the search is back at a node, it dictates other moves to the first few agents, and PIBT moves the rest.
In the end it has dictated every combination to all of them, which is why no plan is missed.
"""

from wayscope.agents.job import Attempt, Job, Planner
from wayscope.agents.planners.lacam_nodes import (
    NO_NODE,
    ROOT,
    Nodes,
    add_node,
    bytes_of,
    cells_on_way_to,
    drop_top,
    find_node,
    grown,
    move_to_top,
    root_nodes,
)
from wayscope.agents.planners.lehmer import roll
from wayscope.agents.planners.pibt_state import Step, claim, first_order, has_left, options_of, step_of
from wayscope.agents.planners.pibt_step import begin_step, choose_moves, end_step, reorder
from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide

MOVES_PER_SLICE = 20_000
REPEATS_PER_RESTART = 1000  # on average. Going back to the root gets the search out of a hopeless corner


def plan(job: Job) -> Attempt:
    """Every route is as long as the whole plan: an agent that has arrived, or left, is listed on its goal."""
    step, nodes = step_of(job), root_nodes(job.crew.starts, first_order(job))
    tries = max(MOVES_PER_SLICE // len(job.crew), 1)
    last = ROOT if (step.here == step.goals).all() else NO_NODE
    while last == NO_NODE:
        if nodes.top[0] == NO_NODE:
            reason = f"the agents cannot get past each other: all {nodes.size[0]:,} ways to place them were tried"
            return Attempt(status="no_path", reason=reason)
        if nodes.size[0] == len(nodes.parent):
            job.checkpoint(3 * bytes_of(nodes))
            nodes = grown(nodes)
        last, tried = _search(step, nodes, tries)
        job.checkpoint(bytes_of(nodes), work=tried * len(job.crew))
    return Attempt(list(cells_on_way_to(nodes, last)))


@kernel(sliced=True)
def _search(step: Step, nodes: Nodes, tries: int) -> tuple[int, int]:
    """Gives the node with everyone on their goals, or NO_NODE if it has not been met yet, and the tries made."""
    tried = 0
    while tried < tries and nodes.top[0] != NO_NODE and nodes.size[0] < len(nodes.parent):
        tried += 1
        node = nodes.top[0]
        if nodes.depth[node] > len(step.here):
            drop_top(nodes)
            continue
        for agent in range(len(step.here)):
            step.here[agent] = nodes.cells[u(node), agent]
        begin_step(step)
        has_successor = _dictate_moves(step, nodes, node) and choose_moves(step, nodes.orders[node])
        end_step(step)
        if has_successor:
            successor = find_node(nodes, step.there)
            if successor == NO_NODE:
                successor = add_node(nodes, step.there, node)
                if reorder(step, nodes.orders[node], nodes.orders[successor]) == 0:
                    return successor, tried
            elif roll(step.dice, REPEATS_PER_RESTART) == 0:
                successor = ROOT
            move_to_top(nodes, successor)
    return NO_NODE, tried


@helper
def _dictate_moves(step: Step, nodes: Nodes, node: int) -> bool:
    """Claim the node's next combination of moves, and say whether they fit together.

    The paper keeps a tree of constraints, and takes it breadth-first. Here a combination is a number with a digit for
    each agent, so counting walks the same tree without storing it.
    """
    order, depth, combination = nodes.orders[node], nodes.depth[node], nodes.combination[node]
    combinations = 1
    for place in range(depth):
        combinations *= _count_options(step, wide(order[place]))
    span, place, fits = combinations, 0, True
    while fits and place < depth:
        agent = wide(order[place])
        place += 1
        if not has_left(step, agent):
            count, options = _count_options(step, agent), options_of(step, agent)
            span //= count
            for _ in range((combination // span + node) % count):  # each node begins with another move
                options &= options - 1
            fits = claim(step, agent, lowest_bit(options))
    following = (combination // span + 1) * span  # after a conflict, past all that begin with the same moves
    nodes.depth[node], nodes.combination[node] = depth + following // combinations, following % combinations
    return fits


@helper
def _count_options(step: Step, agent: int) -> int:
    count, options = 0, 1 if has_left(step, agent) else options_of(step, agent)
    while options:
        count, options = count + 1, options & (options - 1)
    return count


LACAM = Planner(
    name="lacam",
    title="LaCAM",
    summary="PIBT inside a search, which goes back and tries other moves where the agents get stuck",
    scheme="cooperative",
    guarantee="finds a plan whenever one exists, given time and memory; it may not be the shortest",
    source="Okumura 2023",
    plan=plan,
)
