"""The default: the best plan where that is cheap to find, and else a quick one that is then improved.

It changes course by counted work, never by the clock, so the plan is the same on every machine.
"""

from dataclasses import replace
from typing import cast

from wayscope.agents.context import Planner, PlanningContext, Route, Solution
from wayscope.agents.planners import lacam
from wayscope.agents.planners.cbs import cbs
from wayscope.agents.planners.lns import improved, price_of

FEW_AGENTS = 40
CBS_WORK = 300_000  # about a tenth of a second
IMPROVING_WORK_PER_AGENT, MOST_IMPROVING_WORK = 15_000, 2_500_000


def plan(context: PlanningContext) -> Solution:
    if len(context.instance) <= FEW_AGENTS and (best := cbs.search(context, CBS_WORK)).status != "gave_up":
        return _clear_of_traps(context, replace(best, planner=cbs.CBS.name))
    quick = replace(lacam.plan(context), planner=lacam.LACAM.name)
    if quick.status != "solved":
        return quick
    if context.on_first_plan:
        context.on_first_plan(quick)
    return replace(quick, routes=_improved(context, quick))


def _clear_of_traps(context: PlanningContext, best: Solution) -> Solution:
    """To CBS a trap hit only breaks a tie. A plan that pays to avoid one is no longer CBS's, and does not say so."""
    if best.status != "solved" or not (hits := _trap_hits(context, _routes_of(best))):
        return best
    safer = _improved(context, best)
    return Solution(safer) if _trap_hits(context, safer) < hits else best


def _improved(context: PlanningContext, solved: Solution) -> list[Route]:
    return improved(
        context, _routes_of(solved), min(IMPROVING_WORK_PER_AGENT * len(context.instance), MOST_IMPROVING_WORK)
    )


def _trap_hits(context: PlanningContext, routes: list[Route]) -> int:
    views = context.instance.view_of.tolist()
    return sum(price_of(context.graph, view, route)[0] for view, route in zip(views, routes, strict=True))


def _routes_of(solved: Solution) -> list[Route]:
    return cast(list[Route], solved.routes)


AUTO = Planner(
    name="auto",
    title="Automatic",
    summary="CBS for a few agents. For a crowd, LaCAM, improved by planning small groups again",
    scheme="cooperative",
    guarantee=(
        "finds a plan whenever one exists, given time and memory; the least sum of costs if it reports cbs; "
        "goes out of its way to avoid traps"
    ),
    source="Sharon et al. 2015; Okumura 2023; Li et al. 2021",
    plan=plan,
)
