"""Theta*: A* whose routes are straight lines at any angle, since a cell's parent may be any cell that it can see."""

from wayscope.search.algorithms.theta_script import KEYS, THETA_KINDS, THETA_LINES, SightLens
from wayscope.search.query import Algorithm
from wayscope.search.ranking import TIE
from wayscope.search.script import Script
from wayscope.search.theta.task import run_any_angle

SCRIPT = Script(THETA_LINES, THETA_KINDS, order="lowest f first", rank="f", shows_g=True, shows_h=True, keys=KEYS)

THETA = Algorithm(
    name="theta",
    title="Theta*",
    summary="A* that joins cells by straight lines at any angle",
    group="Any angle",
    guarantee="a route if there is one",
    source="Nash, Daniel, Koenig and Felner 2007",
    script=SCRIPT,
    run=lambda query: run_any_angle(query, SCRIPT, SightLens()),
    is_optimal=lambda _: False,
    parameters=(TIE,),
    uses_heuristic=True,
    any_angle=True,
)
