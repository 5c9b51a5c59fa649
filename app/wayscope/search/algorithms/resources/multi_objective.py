"""Whiston's method: A* over one weight, which is the distance and every resource, each at its rate."""

from dataclasses import replace

from wayscope.base.prose import figure
from wayscope.search.algorithms.astar import ASTAR
from wayscope.search.algorithms.resources.priced import (
    LOWEST_F,
    WEIGHTED,
    Pricing,
    constant_narration,
    run_priced,
)
from wayscope.search.best_first_task import run_best_first
from wayscope.search.driver import EXHAUSTED, FOUND
from wayscope.search.fast_astar.board import Scaled, scaled
from wayscope.search.fast_astar.task import can_use_fast_path, run_fast_astar
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.supply import Supply
from wayscope.search.problem import Algorithm, Objective, SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER, REOPEN, TIE
from wayscope.search.space.tolls import (
    MOST_TICKS_TO_TRY,
    constant_tolls,
    estimate_for,
    kept_for_resources,
    least_toll,
)
from wayscope.search.space.wrappers import repriced_space
from wayscope.search.timed_nodes import common_cycle
from wayscope.search.trace.timed_narration import ticking_narration
from wayscope.world.grid import Floats
from wayscope.world.map import Map
from wayscope.world.resources.resource import periods_in
from wayscope.world.scorer import score

NARRATION = constant_narration("weight(n, m)")
TICKING_NARRATION = ticking_narration(
    "lowest f", "new = g(n) + weight(m, t + 1)", LOWEST_F, "lowest f first", waits=True
)


def run(problem: SearchProblem) -> SearchOutcome:
    world = problem.world
    least = 0.0 if problem.heuristic.is_zero else least_toll(world, problem.budget)
    heuristic = estimate_for(problem, world.distance_rate, least)
    cycle = common_cycle(periods_in(world.resources))
    if cycle == 1 and not _has_dependent(problem):
        tolls = constant_tolls(world, problem.budget)
        if can_use_fast_path(problem) and (board := _weighted_board(problem, tolls, least)):
            return run_fast_astar(problem, NARRATION, board)
        space = repriced_space(problem.in_tie_order(problem.space), world.distance_rate, tolls)
        return run_best_first(problem, NARRATION, problem.ranking(), space, heuristic=heuristic)
    pricing = Pricing(WEIGHTED, float(world.distance_rate), cycle > 1)
    if not _has_dependent(problem) and cycle <= MOST_TICKS_TO_TRY:
        return run_priced(problem, TICKING_NARRATION, pricing, heuristic, cycle)

    plain = _plain_astar(problem)
    if plain.ending.stop == EXHAUSTED:  # there is no route, and no use in proving it again at every tick
        pricing, cycle = pricing._replace(may_wait=False), 1
    problem = replace(problem, budget=problem.budget.after(plain.ending.seconds))
    outcome = run_priced(problem, TICKING_NARRATION, pricing, heuristic, cycle)
    outcome.ending = outcome.ending.after(plain.ending)
    if _has_dependent(problem) and outcome.ending.stop == plain.ending.stop == FOUND:
        _keep_the_better(world, outcome, plain)
    return outcome


def _plain_astar(problem: SearchProblem) -> SearchOutcome:
    """A* with its own defaults, whichever heuristic and open list this search was given."""
    defaults = {parameter.name: parameter.default for parameter in ASTAR.parameters}
    lists = Supply(AUTO, {}, 0)
    return ASTAR.run(replace(problem, heuristic=HEURISTICS["auto"], lists=lists, params=defaults, record=False))


def _keep_the_better(world: Map, outcome: SearchOutcome, plain: SearchOutcome) -> None:
    """The search keeps only the best route to each state, and a dependent resource can make a worse one end better.

    So its route is held against plain A*'s, and the lighter of the two is the answer.
    """
    outcome.expanded += plain.expanded
    outcome.generated += plain.generated
    own, other = (score(world, world.cells(one.route)).weighted_cost for one in (outcome, plain))
    if other >= own * CHEAPER:
        return
    outcome.route = plain.route
    if outcome.trace:
        note = f"Plain A*'s route is the answer: it weighs {figure(other)}, and this search's {figure(own)}."
        outcome.trace = replace(outcome.trace, last_words=note)


def _weighted_board(problem: SearchProblem, tolls: Floats, least: float) -> Scaled | None:
    world, with_h = problem.world, not problem.heuristic.is_zero
    rate = world.distance_rate
    return kept_for_resources(
        world, f"board {rate} {with_h}", lambda: scaled(world, rate, tolls, least, with_h, problem.budget)
    )


def _has_dependent(problem: SearchProblem) -> bool:
    return any(resource.dependent for resource in problem.world.resources)


def is_optimal(problem: SearchProblem) -> bool:
    return problem.heuristic.is_admissible(problem.world.geometry) and not _has_dependent(problem)


MULTI_OBJECTIVE = Algorithm(
    name="multi-objective",
    title="Multi-objective",
    summary="Weighs distance against every resource, each at its rate",
    group="Resources",
    guarantee="least weighted cost with an admissible heuristic, or with a dependent resource no more than A*'s",
    source="Whiston 2018",
    narration=NARRATION,
    run=run,
    is_optimal=is_optimal,
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    reads_resources=True,
    reads_rates=True,
    minimises_cost=False,
    objective=Objective.WEIGHTED_COST,
    heuristic_caveat="Both figures are of terrain alone. Its own h is this one times the distance rate, "
    "plus the least charge for each move.",
)
