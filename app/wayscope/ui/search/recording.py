"""One recorded search, made off the frame loop."""

from dataclasses import dataclass

from wayscope.base.errors import WayscopeError
from wayscope.search.algorithms import DEFAULT_ALGORITHM
from wayscope.search.driver import Budget
from wayscope.search.method import algorithm_of
from wayscope.search.replay import Replay
from wayscope.search.result import Result
from wayscope.search.solver import find_route
from wayscope.search.warm import warm_algorithm
from wayscope.ui.method_form import as_watched
from wayscope.ui.worker import Progress
from wayscope.world.agent import Agent, Method
from wayscope.world.map import Map


@dataclass(frozen=True)
class Recording:
    world: Map  # as the agent sees it
    agent: Agent
    result: Result
    replay: Replay
    optimum: float | None  # the least cost of any route, if that is known

    def fits(self, world: Map) -> bool:
        """Whether it can stand in, for the moment, for a recording made on `world`."""
        return self.world.kinds.shape == world.kinds.shape and self.world.geometry == world.geometry


def record(world: Map, agent: Agent, step: float, budget: Budget, seed: int, progress: Progress) -> Recording:
    """The replay is already at `step`: seeking far on a large map would cost the window a frame."""
    progress.load(warm_algorithm, algorithm_of(agent.method).name)
    world, budget = world.as_seen_by(agent), progress.watching(budget)
    result = find_route(world, agent.start, agent.goal, as_watched(agent.method), budget, True, seed)
    if result.trace is None:
        raise WayscopeError(f"{result.algorithm} recorded nothing to show")
    optimum = result.cost
    if result.status == "found" and not result.optimal:
        progress.load(warm_algorithm, DEFAULT_ALGORITHM)
        optimum = find_route(world, agent.start, agent.goal, Method(), budget).cost
    replay = Replay(result.trace)
    replay.go_to_step(int(min(step, result.trace.steps)))
    return Recording(world, agent, result, replay, optimum)
