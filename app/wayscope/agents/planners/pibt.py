"""Priority inheritance with backtracking: everyone moves one tick at a time, and nothing is ever taken back."""

import numpy as np

from wayscope.agents.job import Attempt, GaveUp, Job, Planner
from wayscope.agents.planners.pibt_state import Step, first_order, step_of
from wayscope.agents.planners.pibt_step import begin_step, choose_moves, end_step, reorder
from wayscope.base.compiled import kernel
from wayscope.world.grid import Ints

IDLE_TICKS_PER_SIDE = 10  # times the map's width and height: long enough to back out of a corridor several times


def plan(job: Job) -> Attempt:
    step, world = step_of(job), job.crew.world
    order, new_order = first_order(job), np.empty(len(job.crew), np.int32)
    history, least_left, best_tick = [step.here.copy()], np.inf, 0
    patience = IDLE_TICKS_PER_SIDE * (world.width + world.height)
    try:
        while (step.here != step.goals).any():
            if len(history) > best_tick + patience:
                raise GaveUp(f"the agents got no nearer to their goals in {patience:,} ticks: try lacam")
            job.checkpoint(3 * step.here.nbytes * len(history), work=len(order))
            if (left := _tick(step, order, new_order)) < least_left:
                least_left, best_tick = left, len(history)
            order, new_order = new_order, order
            history.append(step.here.copy())
    except GaveUp as error:
        return Attempt(list(np.array(history[: best_tick + 1], np.int64).T), "gave_up", str(error))
    return Attempt(list(np.array(history, np.int64).T))


@kernel
def _tick(step: Step, order: Ints, new_order: Ints) -> float:
    """Move everyone, and give the sum of their distances from their goals."""
    begin_step(step)
    choose_moves(step, order)
    end_step(step)
    reorder(step, order, new_order)
    left = 0.0
    for agent in range(len(order)):
        step.here[agent] = step.there[agent]
        left += step.distances.to_goal(agent, step.here[agent])
    return left


PIBT = Planner(
    name="pibt",
    title="PIBT",
    summary="One tick at a time: each takes its best step, and pushes aside whoever is there",
    scheme="cooperative",
    guarantee="no conflicts; quick for thousands of agents; may give up where a plan exists",
    source="Okumura et al. 2022",
    plan=plan,
)
