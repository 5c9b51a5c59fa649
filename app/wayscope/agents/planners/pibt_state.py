"""What PIBT knows while it chooses everyone's next cell, and the test of whether a move is still free."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.crew import Flags
from wayscope.agents.distances import Distances
from wayscope.agents.graph import NOBODY, NOWHERE, Graph
from wayscope.agents.job import Job
from wayscope.agents.planners.lehmer import seeded_dice
from wayscope.base.compiled import helper, u, wide
from wayscope.search.lattice import MOST_MOVES
from wayscope.world.grid import Ints

STAY = MOST_MOVES  # a move like any other, which is always legal


class Step(NamedTuple):
    """An agent that has left the map is kept on its goal in `here` and `there`, but stands on and claims no cell."""

    graph: Graph
    distances: Distances
    view_of: Ints
    goals: Ints
    leaves: Flags
    here: Ints
    there: Ints  # NOWHERE until the agent has chosen
    standing: Ints  # for each cell, the agent on it, or NOBODY
    claimant: Ints  # for each cell, the agent that will be on it, or NOBODY
    choices: Ints  # [agent, place]: its moves, the best first, and then NOWHERE
    ranks: Ints  # [place]: (cost to the goal, tie-break) for the agent whose choices are being sorted
    tried: Ints  # for each agent, how many of its choices
    partner: Ints  # for each agent, the one that it is changing places with, or NOBODY
    chain: Ints  # each of these agents is pushing the next
    dice: Ints  # one element


def step_of(job: Job) -> Step:
    crew, graph, distances = job.crew, job.graph, job.distances
    agents, cells = len(crew), len(graph.kinds)
    job.checkpoint(8 * cells)
    return Step(
        graph,
        distances,
        crew.view_of,
        crew.goals,
        crew.leaves,
        here=crew.starts.astype(np.int32),
        there=np.empty(agents, np.int32),
        standing=np.full(cells, NOBODY, np.int32),
        claimant=np.full(cells, NOBODY, np.int32),
        choices=np.empty((agents, STAY + 2), np.int8),
        ranks=np.empty((STAY + 1, 2), np.int64),
        tried=np.empty(agents, np.int64),
        partner=np.empty(agents, np.int64),
        chain=np.empty(agents, np.int64),
        dice=seeded_dice(job.seed),
    )


def first_order(job: Job) -> Ints:
    """An agent with a `priority` keeps its place. Of the rest the farthest from its goal leads, as in the papers."""
    crew, order = job.crew, job.crew.order.astype(np.int32)
    is_free = np.array([not crew.world.agents[agent].priority for agent in order])
    to_go = np.array([job.distances.to_goal(agent, crew.starts[agent]) for agent in order[is_free].tolist()])
    order[is_free] = order[is_free][np.argsort(-to_go, kind="stable")]
    return order


@helper
def has_left(step: Step, agent: int) -> bool:
    return bool(step.leaves[u(agent)] and step.here[u(agent)] == step.goals[u(agent)])


@helper
def options_of(step: Step, agent: int) -> int:
    """A bit for each legal move, STAY among them."""
    return step.graph.moves_of(step.view_of[u(agent)], step.here[u(agent)]) | 1 << STAY


@helper
def cell_after(step: Step, agent: int, move: int) -> int:
    cell = wide(step.here[u(agent)])
    return cell if move == STAY else step.graph.neighbour(cell, move)


@helper
def claim(step: Step, agent: int, move: int) -> bool:
    """Take the move, unless it conflicts with one that is taken already."""
    cell, target = wide(step.here[u(agent)]), cell_after(step, agent, move)
    if step.claimant[u(target)] != NOBODY:
        return False
    if move != STAY:
        left, right = step.graph.crossed_by(cell, move)
        crosses = left != NOWHERE and (_is_going(step, left, right) or _is_going(step, right, left))
        if crosses or _is_going(step, target, cell):
            return False
    step.there[u(agent)], step.claimant[u(target)] = target, agent
    return True


@helper
def _is_going(step: Step, cell: int, target: int) -> bool:
    agent = step.standing[u(cell)]
    return bool(agent != NOBODY and step.there[u(agent)] == target)
