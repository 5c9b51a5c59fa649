"""Whiston's method: A* over one weight, which is the distance and every resource, each at its rate."""

from dataclasses import replace
from typing import cast

import numpy as np

from wayscope.search.algorithms.best_first_run import run_best_first, tie_rule
from wayscope.search.algorithms.priced_run import LOWEST_F, constant_script, run_priced, ticking_script
from wayscope.search.driver import EXHAUSTED
from wayscope.search.lattice import Lattice, lattice_of
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.supply import Supply
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.quick.board import Scaled, scaled
from wayscope.search.quick.task import is_quick, run_quick
from wayscope.search.ranking import IF_CHEAPER, TIE, Ranking
from wayscope.search.timed.least_price import WEIGHTED, Pricing
from wayscope.search.timed.states import common_cycle
from wayscope.search.tolls import MOST_TICKS_TO_TRY, Tolled, estimate_for, kept_for_resources, least_toll, tolls_at
from wayscope.world.grid import Floats
from wayscope.world.resources import periods_in

SCRIPT = constant_script("weight(n, m)")
TICKING_SCRIPT = ticking_script("lowest f", "new = g(n) + weight(m, t + 1)", LOWEST_F, "lowest f first", waits=True)


def run(query: Query) -> Outcome:
    world, ranking = query.world, Ranking(1.0, 1.0, tie_rule(query), IF_CHEAPER)
    heuristic = estimate_for(query, world.distance_rate, 0.0 if query.heuristic.name == "zero" else least_toll(world))
    cycle = common_cycle(periods_in(world.resources))
    if cycle == 1 and not _has_dependent(query):
        tolls = kept_for_resources(world, "tolls", lambda: tolls_at(world, 0))
        if is_quick(query) and (board := _weighted_board(query, tolls)):
            return run_quick(query, SCRIPT, board)
        lattice = Tolled(lattice_of(world), float(world.distance_rate), tolls)
        return run_best_first(query, SCRIPT, ranking, cast(Lattice, lattice), heuristic=heuristic)
    trial = replace(query, record=False, lists=Supply(AUTO, {}, 0))
    if cycle > MOST_TICKS_TO_TRY and run_best_first(trial, SCRIPT, ranking).ending.stop == EXHAUSTED:
        cycle = 1  # there is no route, and no use in proving it again at every tick
    return run_priced(query, TICKING_SCRIPT, Pricing(WEIGHTED, float(world.distance_rate), cycle > 1), heuristic, cycle)


def _weighted_board(query: Query, tolls: Floats) -> Scaled | None:
    world, with_h = query.world, query.heuristic.name != "zero"
    rate, cheapest = world.distance_rate, world.cost_range[0]

    def prices(length: float) -> Floats:
        with np.errstate(invalid="ignore"):  # a wall at a rate of 0
            return rate * length * world.costs.ravel() + tolls

    def least(length: float) -> float:
        return (rate * length * cheapest + least_toll(world)) * with_h

    return kept_for_resources(world, f"board {rate} {with_h}", lambda: scaled(world, prices, least))


def _has_dependent(query: Query) -> bool:
    return any(resource.dependent for resource in query.world.resources)


def is_optimal(query: Query) -> bool:
    return query.heuristic.is_admissible(query.world.geometry) and not _has_dependent(query)


MULTI_OBJECTIVE = Algorithm(
    name="multi-objective",
    title="Multi-objective",
    summary="Weighs distance against every resource, each at its rate",
    group="Resources",
    guarantee="least weighted cost with an admissible heuristic, unless a resource is dependent",
    source="Whiston 2018",
    script=SCRIPT,
    run=run,
    is_optimal=is_optimal,
    parameters=(TIE,),
    uses_heuristic=True,
    reads_resources=True,
    reads_rates=True,
    minimises_cost=False,
)
