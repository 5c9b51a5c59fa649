"""Survivability search: the safest route, and of those the cheapest."""

from wayscope.search.algorithms.resources.priced import RISK_FIRST, Pricing, run_priced
from wayscope.search.problem import Algorithm, Objective, SearchOutcome, SearchProblem
from wayscope.search.space.tolls import estimate_for, has_timed_risk
from wayscope.search.trace.timed_narration import ticking_narration

NARRATION = ticking_narration(
    "least risk, lowest f",
    "add m's risk and cost to n's",
    "it has the least risk so far, <b>{risk}</b>, and then the lowest {f_sum}",
    "least risk, then f",
    waits=False,
)


def run(problem: SearchProblem) -> SearchOutcome:
    return run_priced(problem, NARRATION, Pricing(RISK_FIRST, 0.0, False), estimate_for(problem, 1.0, 0.0))


SURVIVABILITY = Algorithm(
    name="survivability",
    title="Survivability",
    summary="Takes the least risk, however far round that is",
    group="Resources",
    guarantee="least risk, and then least cost with an admissible heuristic, unless risk is timed",
    source="Kim et al., as given by Whiston 2018",
    narration=NARRATION,
    run=run,
    is_optimal=lambda problem: (
        problem.heuristic.is_admissible(problem.world.geometry) and not has_timed_risk(problem.world)
    ),
    uses_heuristic=True,
    uses_open_list=False,
    reads_resources=True,
    minimises_cost=False,
    objective=Objective.RISK,
    heuristic_caveat="The true cost is of terrain alone. It goes by risk first, and by h only between equal risks.",
)
