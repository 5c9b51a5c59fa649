"""Trap-aware HPT*: the plan ignores traps, and each leg steers round those that will be armed."""

from dataclasses import replace
from functools import partial

from wayscope.search.algorithms import hpt
from wayscope.search.algorithms.mod_theta import TRAP_PENALTY
from wayscope.search.algorithms.theta_script import SightLens
from wayscope.search.hierarchy.story import ABSTRACT_LINES
from wayscope.search.hierarchy.straight_legs import StraightLegsTask
from wayscope.search.hierarchy.travel import CLUSTER, travel
from wayscope.search.query import Algorithm, Outcome, Query

SCRIPT = replace(
    hpt.SCRIPT,
    pseudocode=(*ABSTRACT_LINES, "    Mod Theta* to its end, from tick t", "    add its lines; t = its last tick"),
)


def run(query: Query) -> Outcome:
    refiner = partial(StraightLegsTask, trap_penalty=float(query.params[TRAP_PENALTY.name]))
    return travel(query, SCRIPT, refiner, SightLens(heeds_traps=True))


MOD_HPT = Algorithm(
    name="mod-hpt",
    title="Mod HPT*",
    summary="HPT* whose lines keep off the traps that will be armed",
    group="Round traps",
    guarantee="a route if there is one",
    source="Darwin 2021",
    script=SCRIPT,
    run=run,
    is_optimal=lambda _: False,
    parameters=(CLUSTER, TRAP_PENALTY),
    uses_heuristic=True,
    any_angle=True,
)
