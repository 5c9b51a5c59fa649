"""Conflict-based search: plan each agent alone, and where two conflict, try both ways of keeping them apart."""

from contextlib import suppress

from wayscope.agents.context import Attempt, Job, Planner
from wayscope.agents.planners.cbs.constraints import Constraints
from wayscope.agents.planners.cbs.high_level import Node, PairCosts, Tree
from wayscope.agents.planners.cbs.joint_search import JointSearch, TooLong
from wayscope.agents.planners.cbs.router import Leg, OutOfWork, Router, bytes_of
from wayscope.base.errors import some_names

FIRST_STEPS = 32  # of the tree, before the joint search has a turn. They double each time
JOINT_SHARE = 4  # a turn may take one part in so many of the work so far
MOST_JOINT_AGENTS = 6  # more can stand in too many ways
MOST_JOINT_WORK = 3_000_000  # which keeps its memory to tens of megabytes


def plan(job: Job) -> Attempt:
    return search(job, None)


def search(job: Job, most_work: int | None) -> Attempt:
    """The plan with the least sum of costs, or `gave_up` once the work is past `most_work`.

    Work is counted, not timed, and 250,000 of it take about a tenth of a second. The limits of the job raise GaveUp.
    """
    try:
        return _search(Router(job, most_work))
    except OutOfWork:
        return Attempt(status="gave_up", reason="conflict-based search used up its share of the work")


def _search(router: Router) -> Attempt:
    legs = _first_legs(router)
    tree = Tree(router, legs, PairCosts(router).estimate if len(legs) > 2 else None)
    steps = FIRST_STEPS
    while True:
        tree.grow(steps)
        steps *= 2
        if tree.best is None:
            return Attempt(status="no_path", reason="every way of keeping the agents apart fails")
        if not tree.best.conflicts:
            return Attempt([leg.route for leg in tree.best.legs])
        if attempt := _search_jointly(router, tree.best):
            return attempt


def _first_legs(router: Router) -> list[Leg]:
    legs: list[Leg] = []
    for agent in range(len(router.job.crew)):
        router.set_traffic(legs)
        leg = router.best_leg(Constraints(agent), agent)
        assert leg is not None, "the crew gives every agent a goal that it can reach"
        router.spend(0, bytes_of(leg))
        legs.append(leg)
    return legs


def _search_jointly(router: Router, node: Node) -> Attempt | None:
    """A small crew may be solved outright. Of a larger one, a few may be shown to be stuck."""
    crew = router.job.crew
    pairs = sorted({tuple(sorted(places)) for _, *places in node.conflicts})
    constrained = {agent for agent, leg in enumerate(node.legs) if leg.constraints != Constraints(agent)}
    troubled, everyone = tuple(sorted(constrained.union(*pairs))), tuple(range(len(crew)))
    groups = [group for group in dict.fromkeys([*pairs, troubled, everyone]) if len(group) <= MOST_JOINT_AGENTS]
    share = router.work // JOINT_SHARE // len(groups)
    for group in groups:
        with suppress(TooLong):
            routes = JointSearch(router, group).best_routes(min(share, MOST_JOINT_WORK))
            if routes is None:
                names = some_names([crew.name(agent) for agent in group])
                return Attempt(status="no_path", reason=f"{names} can never get past each other")
            if group == everyone:
                return Attempt(routes)
    return None


CBS = Planner(
    name="cbs",
    title="Conflict-based search",
    summary="The best plan there is, for up to a few dozen agents",
    scheme="cooperative",
    guarantee="the least sum of costs",
    source="Sharon et al. 2015; Boyarski et al. 2015; Li et al. 2021",
    plan=plan,
)
