"""Conflict-based search: plan each agent alone, and where two conflict, try both ways of keeping them apart."""

from collections.abc import Sequence
from contextlib import suppress

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Solution
from wayscope.agents.distance_table import FAR
from wayscope.agents.groups import plan_apart
from wayscope.agents.planners.cbs.constraints import AgentConstraints
from wayscope.agents.planners.cbs.high_level import ConstraintTree, PairCosts
from wayscope.agents.planners.cbs.joint_search import JointSearch, TooLong
from wayscope.agents.planners.cbs.low_level import TIE_HIT
from wayscope.agents.planners.cbs.low_level_solver import AgentPath, LowLevelSolver, OutOfWork, bytes_of
from wayscope.agents.planners.cbs.narration import TreeStage
from wayscope.agents.planners.cbs.node import ConstraintNode
from wayscope.base.errors import some_names
from wayscope.base.parameters import Flag

PLAIN = Flag("plain", "The algorithm of the 2015 paper, with no shortcut: slower, and easier to follow", False)
FIRST_STEPS = 32  # of the tree, before the joint search has a turn. They double each time
JOINT_SHARE = 4  # a turn may take one part in so many of the work so far
MOST_JOINT_AGENTS = 6  # more can stand in too many ways
MOST_JOINT_WORK = 3_000_000  # which keeps its memory to tens of megabytes


def plan(context: PlanningContext) -> Solution:
    return search(context, is_plain=True) if context.params[PLAIN.name] else plan_apart(context, search)


def search(
    context: PlanningContext, most_work: int | None = None, is_plain: bool = False, ends_jointly: bool = False
) -> Solution:
    """The plan with the least weighted cost.

    Once the work is past `most_work` it gives up; or, if it `ends_jointly`, searches the joint states to the end,
    with no regard to traps.
    Work is counted, not timed, and 250,000 of it take about a tenth of a second. A time limit raises GaveUp.
    """
    stage = TreeStage(context, is_plain)
    try:
        solution = _search(LowLevelSolver(context, most_work), stage, is_plain)
    except OutOfWork:
        if not ends_jointly:  # the plan will be another's, so these steps are left out of the trace
            return Solution(status="gave_up", reason="conflict-based search used up its share of the work")
        solution = _joint_solution(LowLevelSolver(context, None), range(len(context.instance)), FAR, 0)
        stage.note_joint_search(solution)
    except GaveUp:
        context.add_stage(stage)
        raise
    context.add_stage(stage)
    return solution


def _search(low_level: LowLevelSolver, stage: TreeStage, is_plain: bool) -> Solution:
    paths = _first_paths(low_level)
    estimate = PairCosts(low_level).estimate if len(paths) > 2 and not is_plain else None
    tree = ConstraintTree(low_level, paths, estimate, is_plain, stage)
    steps = FIRST_STEPS
    while True:
        tree.grow(steps)
        steps *= 2
        if tree.best is None:
            names = some_names([agent.name for agent in low_level.context.instance.world.agents])
            return Solution(status="no_path", reason=f"every way of keeping {names} apart fails")
        if not tree.best.conflicts:
            stage.note_answer(tree.best)
            return Solution([path.route for path in tree.best.paths])
        if not is_plain and (solution := _search_jointly(low_level, tree.best)):
            stage.note_joint_search(solution)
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
            solution = _joint_solution(low_level, group, min(share, MOST_JOINT_WORK), TIE_HIT)
            if group == everyone or solution.status == "no_path":
                return solution
    return None


def _joint_solution(low_level: LowLevelSolver, group: Sequence[int], most_work: int, hit_cost: int) -> Solution:
    routes = JointSearch(low_level, group, hit_cost).best_routes(most_work)
    if routes is None:
        names = some_names([low_level.context.instance.name(agent) for agent in group])
        return Solution(status="no_path", reason=f"{names} can never get past each other")
    return Solution(routes)


CBS = Planner(
    name="cbs",
    title="Conflict-based search",
    summary="The best plan there is, for up to a few dozen agents",
    scheme="cooperative",
    guarantee="the least weighted cost, and of those plans the fewest trap hits",
    source="Sharon et al. 2015; Boyarski et al. 2015; Li et al. 2021",
    plan=plan,
    is_recorded=True,
    parameters=(PLAIN,),
    ignores_priority="finds the best plan for all the agents together",
)
