"""Conflict-based search: plan each agent alone, and where two conflict, try both ways of keeping them apart."""

from contextlib import suppress

from wayscope.agents.context import Planner, PlanningContext, Solution
from wayscope.agents.planners.cbs.constraints import AgentConstraints
from wayscope.agents.planners.cbs.high_level import ConstraintNode, ConstraintTree, PairCosts
from wayscope.agents.planners.cbs.joint_search import JointSearch, TooLong
from wayscope.agents.planners.cbs.low_level_solver import AgentPath, LowLevelSolver, OutOfWork, bytes_of
from wayscope.base.errors import some_names

FIRST_STEPS = 32  # of the tree, before the joint search has a turn. They double each time
JOINT_SHARE = 4  # a turn may take one part in so many of the work so far
MOST_JOINT_AGENTS = 6  # more can stand in too many ways
MOST_JOINT_WORK = 3_000_000  # which keeps its memory to tens of megabytes


def plan(context: PlanningContext) -> Solution:
    return search(context, None)


def search(context: PlanningContext, most_work: int | None) -> Solution:
    """The plan with the least sum of costs, or `gave_up` once the work is past `most_work`.

    Work is counted, not timed, and 250,000 of it take about a tenth of a second. A time limit raises GaveUp.
    """
    try:
        return _search(LowLevelSolver(context, most_work))
    except OutOfWork:
        return Solution(status="gave_up", reason="conflict-based search used up its share of the work")


def _search(low_level: LowLevelSolver) -> Solution:
    paths = _first_paths(low_level)
    tree = ConstraintTree(low_level, paths, PairCosts(low_level).estimate if len(paths) > 2 else None)
    steps = FIRST_STEPS
    while True:
        tree.grow(steps)
        steps *= 2
        if tree.best is None:
            return Solution(status="no_path", reason="every way of keeping the agents apart fails")
        if not tree.best.conflicts:
            return Solution([path.route for path in tree.best.paths])
        if solution := _search_jointly(low_level, tree.best):
            return solution


def _first_paths(low_level: LowLevelSolver) -> list[AgentPath]:
    paths: list[AgentPath] = []
    for agent in range(len(low_level.context.instance)):
        low_level.set_other_paths(paths)
        path = low_level.best_path(AgentConstraints(agent), agent)
        assert path is not None, "the instance gives every agent a goal that it can reach"
        low_level.spend(0, bytes_of(path))
        paths.append(path)
    return paths


def _search_jointly(low_level: LowLevelSolver, node: ConstraintNode) -> Solution | None:
    """A few agents may be solved outright. Of a larger crowd, a few may be shown to be stuck."""
    instance = low_level.context.instance
    pairs = sorted({tuple(sorted(places)) for _, *places in node.conflicts})
    constrained = {agent for agent, path in enumerate(node.paths) if path.constraints != AgentConstraints(agent)}
    troubled, everyone = tuple(sorted(constrained.union(*pairs))), tuple(range(len(instance)))
    groups = [group for group in dict.fromkeys([*pairs, troubled, everyone]) if len(group) <= MOST_JOINT_AGENTS]
    share = low_level.work // JOINT_SHARE // len(groups)
    for group in groups:
        with suppress(TooLong):
            routes = JointSearch(low_level, group).best_routes(min(share, MOST_JOINT_WORK))
            if routes is None:
                names = some_names([instance.name(agent) for agent in group])
                return Solution(status="no_path", reason=f"{names} can never get past each other")
            if group == everyone:
                return Solution(routes)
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
