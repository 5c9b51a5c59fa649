"""Compiling a planner's kernels, or loading them, by running it on tiny maps."""

from contextlib import suppress
from functools import cache

import numpy as np

from wayscope.agents.crew import crew_of
from wayscope.agents.execution import execute
from wayscope.agents.job import GaveUp, Job, Planner
from wayscope.agents.planners import PLANNERS
from wayscope.agents.planners.wait import WAIT
from wayscope.search.driver import Budget
from wayscope.search.warm import mark_warm
from wayscope.world.agent import Agent
from wayscope.world.map import Map
from wayscope.world.traps import Traps

PATIENT = Budget(seconds=3600)


def planner_to_warm(planner: Planner) -> str:
    """A plug-in needs only the kernels that execute and check a plan."""
    return (WAIT if planner.plugin else planner).name


@cache
def load_planner(name: str) -> None:
    planner = PLANNERS[name]
    agents = Agent("A", (0, 0), (4, 0)), Agent("B", (4, 0), (0, 0))
    plain = Map.from_array(np.ones((2, 5)), moves=4)
    traps = Traps(np.array([2, 7]), np.array([[1, 0, 1], [2, 0, 1]]))
    for world in (plain, Map.from_array([[1, 1, 1, 1, 1], [1, 2, 1, 1, 1]]).changed(traps=traps)):
        crew = crew_of(world.changed(agents=agents), "auto", PATIENT)
        job = Job(crew, {one.name: one.default for one in planner.parameters}, PATIENT, 0)
        with suppress(GaveUp):
            planner.plan(job)
            if planner.warm_up:
                planner.warm_up(job)
        execute(job, [job.own_route(0), job.own_route(1)])


def warm_planner(name: str) -> None:
    load_planner(PLANNERS[name].name)
    mark_warm(warm_planner, PLANNERS[name].name)
