"""Strategic search: A* in which a risky cell seems more expensive than it is, by a share that the user sets."""

from wayscope.base.parameters import Number
from wayscope.search.algorithms.resources.priced import (
    LOWEST_F,
    RISK_SCALED,
    Pricing,
    constant_narration,
    run_priced,
)
from wayscope.search.best_first_task import run_best_first
from wayscope.search.problem import Algorithm, Objective, SearchOutcome, SearchProblem
from wayscope.search.ranking import REOPEN, TIE
from wayscope.search.space.tolls import constant_risks, estimate_for, has_timed_risk, kept_for_resources
from wayscope.search.space.wrappers import repriced_space
from wayscope.search.trace.timed_narration import ticking_narration

CAUTION = Number(
    "p", "How much risk counts: a move seems to cost 1 + p × risk times as much", 0.8, 0, 1e6, slider_most=10
)

NARRATION = constant_narration("cost × (1 + p × risk)")
TICKING_NARRATION = ticking_narration(
    "lowest f", "new = g(n) + cost × (1 + p × risk)", LOWEST_F, "lowest f first", waits=False
)


def run(problem: SearchProblem) -> SearchOutcome:
    world, caution = problem.world, float(problem.params[CAUTION.name])
    if has_timed_risk(world):
        return run_priced(
            problem, TICKING_NARRATION, Pricing(RISK_SCALED, caution, False), estimate_for(problem, 1.0, 0.0)
        )
    rates = kept_for_resources(world, "risks", lambda: constant_risks(world, problem.budget)) * caution + 1
    space = repriced_space(problem.in_tie_order(problem.space), rates, tolls=0.0)
    return run_best_first(problem, NARRATION, problem.ranking(), space)


def is_optimal(problem: SearchProblem) -> bool:
    admissible = problem.heuristic.is_admissible(problem.world.geometry)
    return admissible and not has_timed_risk(problem.world)


STRATEGIC = Algorithm(
    name="strategic",
    title="Strategic",
    summary="A* that shies from risk, as much as p says",
    group="Resources",
    guarantee="least sum of cost × (1 + p × risk) with an admissible heuristic, unless risk is timed",
    source="Singh and Holder, as given by Whiston 2018",
    narration=NARRATION,
    run=run,
    is_optimal=is_optimal,
    parameters=(CAUTION, TIE, REOPEN),
    uses_heuristic=True,
    reads_resources=True,
    minimises_cost=False,
    objective=Objective.RISK_SCALED_COST,
    heuristic_caveat="The true cost is of terrain alone. Risk adds to the costs that it searches by, and not to h.",
)
