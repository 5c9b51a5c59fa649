"""A run as it goes on while the map changes: at each change, the agents plan again from where they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wayscope.agents.instance import assembled, leavers
from wayscope.agents.plan import AgentPlan, Log, Plan, Tracks, agent_plan, totals
from wayscope.agents.runner import run_instance, run_live
from wayscope.agents.validator import find_conflicts
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent
from wayscope.world.grid import Ints
from wayscope.world.map import USUAL_TICKS, Map
from wayscope.world.scorer import Score, score

NOTHING_PAID = Score(0.0, 0, 0, {}, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class ReplannedRun:
    """What happened before `replanned_at` was paid for on the map as it then was."""

    plan: Plan
    replanned_at: int = 0
    earlier: "ReplannedRun | None" = None
    paid: Sequence[Score] = ()  # by each agent, up to that tick
    lower_bound: float | None = None  # the plan's, once it has been worked out

    def can_go_on(self, world: Map, tick: int) -> bool:
        """Whether `world` differs only in ground, traps and goals, and leaves everyone somewhere to stand."""
        old, tracks = self.plan.log.world, self.plan.log.tracks
        planning = ("scheme", "planner", "at_goal", "ticks", "params")
        is_planned_alike = all(getattr(old.settings, name) == getattr(world.settings, name) for name in planning)
        if len(old.agents) != len(world.agents) or old.geometry != world.geometry or not is_planned_alike:
            return False
        gone, cells = _gone(tracks, tick).tolist(), tracks.cells_at(tick).tolist()
        return not all(gone) and all(
            new == before
            if left
            else replace(before, goal=new.goal, other_goals=new.other_goals) == new
            and world.as_seen_by(new).is_free(cell)
            for before, new, left, cell in zip(old.agents, world.agents, gone, cells, strict=True)
        )

    def replanned(self, world: Map, tick: int, budget: Budget, seed: int) -> "ReplannedRun":
        base = self
        while base.earlier and base.replanned_at >= tick:
            base = base.earlier
        old, tracks = base.plan, base.plan.log.tracks
        present, leaves = np.flatnonzero(~_gone(tracks, tick)), leavers(world.agents, world.settings.at_goal or "auto")
        cells = tracks.cells_at(tick).tolist()
        standing = [replace(world.agents[i], start=tuple(cells[i]), priority=old.agents[i].priority) for i in present]
        paid, reached = base.paid_by(tick), old.log.reached
        if reached is None:
            instance = assembled(world.changed(agents=tuple(standing)).later_by(tick), leaves[present], budget)
            onward = run_instance(instance, budget, seed)
        else:
            visits = np.bincount(reached[reached[:, 0] <= tick, 1], minlength=len(cells))[present].tolist()
            ticks = max((world.settings.ticks or USUAL_TICKS) - tick, 0)
            from_here = world.changed(agents=tuple(map(_carried_on, standing, visits)), ticks=ticks).later_by(tick)
            onward = run_live(from_here, leaves[present], budget, seed)

        new_hits = onward.log.hits
        new_hits = np.column_stack([new_hits[:, 0] + tick, present[new_hits[:, 1]], present[new_hits[:, 2]]])
        hits = np.vstack([old.log.hits[old.log.hits[:, 0] <= tick], new_hits])
        agents, hit_counts = list(old.agents), np.bincount(hits[:, 1], minlength=len(cells)).tolist()
        for agent, rest in zip(present.tolist(), onward.agents, strict=True):
            agents[agent] = _joined(agents[agent], tick, rest, paid[agent], hit_counts[agent])
        if reached is not None and onward.log.reached is not None:
            reached = _goals_reached(world, agents, reached[reached[:, 0] <= tick], onward.log.reached, tick, present)
            counts = np.bincount(reached[:, 1], minlength=len(agents)).tolist()
            agents = [replace(one, goals_reached=count) for one, count in zip(agents, counts, strict=True)]
        joined = Tracks([agent.path for agent in agents], leaves & np.array([agent.arrived for agent in agents]))
        conflicts, (sum_of_costs, makespan) = find_conflicts(world, joined), totals(tuple(agents))
        plan = replace(
            onward,
            sum_of_costs=sum_of_costs,
            makespan=makespan,
            conflicts=conflicts.count,
            hits=len(hits),
            agents=tuple(agents),
            log=Log(
                world,
                joined,
                hits,
                conflicts.listed,
                present[onward.log.stranded],
                0,
                onward.log.budget,
                reached=reached,
            ),
        )
        return ReplannedRun(plan, tick, base, paid)

    def paid_by(self, tick: int) -> list[Score]:
        """What each agent has paid up to `tick`, which is not before the last replanning."""
        tracks, first = self.plan.log.tracks, self.replanned_at
        world, paid = self.plan.log.world.later_by(first), list(self.paid or [NOTHING_PAID] * len(tracks))
        for agent, own in enumerate(self.plan.agents):
            last = min(tick, int(tracks.last_ticks[agent])) if tracks.leaves[agent] else tick
            if last > first:
                scored = score(world.as_seen_by(world.agents[agent]), _padded(own.path, last)[first:])
                paid[agent] = _added(paid[agent], scored)
        return paid


def _carried_on(agent: Agent, goals_reached: int) -> Agent:
    """A patrol goes on to its next cell, and a chaser that has arrived stays where it is."""
    if agent.patrols:
        turn = goals_reached % len(agent.goals)
        goal, *others = agent.goals[turn:] + agent.goals[:turn]
        return replace(agent, goal=goal, other_goals=tuple(others))
    return replace(agent, goal=agent.start, chase=None) if agent.chase and goals_reached else agent


def _goals_reached(world: Map, agents: list[AgentPlan], before: Ints, onward: Ints, tick: int, present: Ints) -> Ints:
    """The patrols' from both parts of the run, and everyone else's arrival."""
    rows = np.vstack([before, np.column_stack([onward[:, 0] + tick, present[onward[:, 1]]])]).tolist()
    rows = [row for row in rows if world.agents[row[1]].patrols]
    rows += [[one.steps, place] for place, one in enumerate(agents) if one.steps is not None]
    return np.array(sorted(rows), np.int64).reshape(-1, 2)


def _gone(tracks: Tracks, tick: int) -> Ints:
    return ~tracks.present_at(tick + 1)


def _padded(path: Ints, tick: int) -> Ints:
    return path[np.minimum(np.arange(tick + 1), len(path) - 1)]


def _joined(before: AgentPlan, tick: int, rest: AgentPlan, paid: Score, hits: int) -> AgentPlan:
    if before.arrived and len(before.path) <= tick + 1 and rest.steps == 0:  # it had arrived, and need not stir
        return before
    path = np.vstack([_padded(before.path, tick), rest.path[1:]])
    patrols = not rest.arrived and rest.cost is not None
    return agent_plan(before.name, before.priority, rest.arrived, path, hits, _added(paid, rest), patrols)


def _added(paid: Score, more: Score | AgentPlan) -> Score:
    return replace(
        paid,
        cost=paid.cost + (more.cost or 0),
        trap_hits=paid.trap_hits + more.trap_hits,
        resources={name: paid.resources.get(name, 0) + amount for name, amount in more.resources.items()},
        weighted_cost=paid.weighted_cost + (more.weighted_cost or 0),
    )
