"""A run as it goes on while the map changes: at each change, the agents plan again from where they stand."""

from dataclasses import dataclass, replace

import numpy as np

from wayscope.agents.instance import assembled, leavers
from wayscope.agents.plan import AgentPlan, Log, Plan, Tracks, totals
from wayscope.agents.runner import run_instance
from wayscope.agents.validator import find_conflicts
from wayscope.search.driver import Budget
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.scorer import score


@dataclass(frozen=True, eq=False)
class ReplannedRun:
    """What happened before `replanned_at` was paid for on the map as it then was."""

    plan: Plan
    replanned_at: int = 0
    earlier: "ReplannedRun | None" = None
    paid: Floats | None = None  # for each agent, its cost and its trap hits up to that tick

    def can_go_on(self, world: Map, tick: int) -> bool:
        """Whether `world` differs only in ground, traps and goals, and leaves everyone somewhere to stand."""
        old, tracks = self.plan.log.world, self.plan.log.tracks
        planning = ("scheme", "planner", "at_goal", "params")
        is_planned_alike = all(getattr(old.settings, name) == getattr(world.settings, name) for name in planning)
        if len(old.agents) != len(world.agents) or old.geometry != world.geometry or not is_planned_alike:
            return False
        gone, cells = _gone(tracks, tick).tolist(), tracks.cells_at(tick).tolist()
        return not all(gone) and all(
            new == before if left else replace(before, goal=new.goal) == new and world.as_seen_by(new).is_free(cell)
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
        instance = assembled(world.changed(agents=tuple(standing)).later_by(tick), leaves[present], budget)
        onward, paid = (
            run_instance(instance, budget, seed),
            np.array([base.paid_by(i, tick) for i in range(len(cells))]),
        )

        new_hits = onward.log.hits
        new_hits = np.column_stack([new_hits[:, 0] + tick, present[new_hits[:, 1]], present[new_hits[:, 2]]])
        hits = np.vstack([old.log.hits[old.log.hits[:, 0] <= tick], new_hits])
        agents, hit_counts = list(old.agents), np.bincount(hits[:, 1], minlength=len(cells)).tolist()
        for agent, rest in zip(present.tolist(), onward.agents, strict=True):
            agents[agent] = _joined(agents[agent], tick, rest, paid[agent], hit_counts[agent])
        joined = Tracks([agent.path for agent in agents], leaves & np.array([agent.arrived for agent in agents]))
        conflicts, (sum_of_costs, makespan) = find_conflicts(world, joined), totals(tuple(agents))
        plan = replace(
            onward,
            sum_of_costs=sum_of_costs,
            makespan=makespan,
            conflicts=conflicts.count,
            hits=len(hits),
            agents=tuple(agents),
            log=Log(world, joined, hits, conflicts.listed, present[onward.log.stranded]),
        )
        return ReplannedRun(plan, tick, base, paid)

    def paid_by(self, agent: int, tick: int) -> tuple[float, float]:
        """Its cost and trap hits up to `tick`, which is not before the last replanning."""
        log, first = self.plan.log, self.replanned_at
        last = min(tick, int(log.tracks.last_ticks[agent])) if log.tracks.leaves[agent] else tick
        cost, hits = (0.0, 0.0) if self.paid is None else self.paid[agent]
        if last > first:
            path, world = _padded(self.plan.agents[agent].path, last)[first:], log.world
            cost += score(world.as_seen_by(world.agents[agent]), path).cost
            hits += world.traps.armed(path[1:] @ np.array([1, world.width]), np.arange(first + 1, last + 1)).sum()
        return cost, hits


def _gone(tracks: Tracks, tick: int) -> Ints:
    return ~tracks.present_at(tick + 1)


def _padded(path: Ints, tick: int) -> Ints:
    return path[np.minimum(np.arange(tick + 1), len(path) - 1)]


def _joined(before: AgentPlan, tick: int, rest: AgentPlan, paid: Floats, hits: int) -> AgentPlan:
    if before.arrived and len(before.path) <= tick + 1 and rest.steps == 0:  # it had arrived, and need not stir
        return before
    path = np.vstack([_padded(before.path, tick), rest.path[1:]])
    steps, cost = (len(path) - 1, float(paid[0] + (rest.cost or 0))) if rest.arrived else (None, None)
    waits = int((path[1:] == path[:-1]).all(axis=1).sum())
    return AgentPlan(
        before.name, before.priority, rest.arrived, path, steps, cost, waits, hits, int(paid[1]) + rest.trap_hits
    )
