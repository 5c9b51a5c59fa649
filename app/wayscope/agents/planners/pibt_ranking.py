"""Which of its moves an agent likes best in PIBT. Many tie for cost, and choosing well among those shortens plans."""

from wayscope.agents.graph import NOBODY
from wayscope.agents.planners.lehmer import roll
from wayscope.agents.planners.pibt_state import STAY, Step, cell_after
from wayscope.base.compiled import helper, lowest_bit, u, wide

LOTS = 1024
SIGHT = 12  # in cells


@helper
def rank_of(step: Step, agent: int, move: int) -> tuple[int, int]:
    """The cheapest way to the goal first. Of equals, the one with the least trouble, and then by lot."""
    graph, target = step.graph, cell_after(step, agent, move)
    if move == STAY:
        return step.distances.to_goal(agent, target) + graph.wait_cost * (target != step.goals[u(agent)]), LOTS
    cost = graph.move_cost(step.view_of[u(agent)], move, target) + step.distances.to_goal(agent, target)
    is_occupied = step.standing[u(target)] != NOBODY
    trouble = 4 * _obstacles(step, agent, move) + 2 * _hindrance(step, agent, target) + is_occupied
    return cost, trouble * LOTS + roll(step.dice, LOTS)


@helper
def _obstacles(step: Step, agent: int, move: int) -> int:
    """How many are parked or oncoming straight ahead, as far as that way leads toward the goal."""
    graph, distances, cell, count = step.graph, step.distances, wide(step.here[u(agent)]), 0
    for _ in range(SIGHT):
        if not graph.moves_of(step.view_of[u(agent)], cell) >> move & 1:
            break
        behind, cell = cell, graph.neighbour(cell, move)
        if distances.to_goal(agent, cell) >= distances.to_goal(agent, behind):
            break
        other = step.standing[u(cell)]
        if other != NOBODY:
            count += step.goals[u(other)] == cell or distances.to_goal(other, behind) < distances.to_goal(other, cell)
    return count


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
