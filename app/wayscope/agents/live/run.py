"""A run with patrols or chases: step until all but the patrols have arrived, or the ticks are up, and score it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wayscope.agents.context import GaveUp, Planner
from wayscope.agents.executor import BYTES_PER_STEP
from wayscope.agents.graph import NOBODY
from wayscope.agents.instance import Flags
from wayscope.agents.live.situation import Situation
from wayscope.agents.plan import AgentPlan, Log, Plan, Tracks, agent_plan, totals
from wayscope.agents.validator import find_conflicts
from wayscope.base.compiled.clock import work_clock
from wayscope.base.errors import some_names
from wayscope.base.parameters import Value
from wayscope.base.prose import counted
from wayscope.search.driver import Budget
from wayscope.world.grid import Ints
from wayscope.world.map import USUAL_TICKS, Map
from wayscope.world.scorer import score

NEVER = -1


class LiveRun:
    def __init__(
        self, world: Map, planner: Planner, params: Mapping[str, Value], leaves: Flags, budget: Budget, seed: int
    ) -> None:
        self.world, self.planner, self.leaves, self.budget = world, planner, leaves, budget
        self.ticks = USUAL_TICKS if world.settings.ticks is None else world.settings.ticks
        self.situation = Situation(world, planner, params, budget, seed, leaves)
        self.patrols = np.array([agent.patrols for agent in world.agents])
        self.chases = self.situation.bearings.quarries != NOBODY
        self.arrivals = np.full(len(world.agents), NEVER)  # each agent's tick
        self.history = [self.situation.instance.starts.astype(np.int32)]
        self.hits, self.visits = [np.empty((0, 3), np.int64)], list[tuple[int, int]]()
        self.failure: GaveUp | None = None

    def run(self) -> Plan:
        try:
            self._look()
            while self.situation.tick < self.ticks and not self._is_over():
                self._move()
                self._look()
                self.situation.context.checkpoint(3 * BYTES_PER_STEP * self.arrivals.size * len(self.history))
        except GaveUp as error:
            self.failure = error
        return self._plan(work_clock() - self.situation.context.began)

    def _look(self) -> None:
        situation, bearings = self.situation, self.situation.bearings
        self.visits += [(situation.tick, agent) for agent in situation.look()]
        is_there = bearings.is_settled & ~self.patrols
        self.arrivals[is_there & (self.arrivals == NEVER)] = situation.tick
        self.arrivals[~is_there & ~self.chases] = NEVER  # it was moved aside, and has to come back
        for chaser in np.flatnonzero(is_there & (bearings.quarries != NOBODY)).tolist():
            bearings.quarries[chaser] = chaser  # so it has nowhere to go, and makes way if it is asked

    def _move(self) -> None:
        cells, blockers = self.situation.move()
        self.history.append(cells.astype(np.int32))
        if blockers is not None and len(agents := np.flatnonzero(blockers != NOBODY)):
            self.hits.append(np.column_stack([np.full(len(agents), self.situation.tick), agents, blockers[agents]]))

    def _is_over(self) -> bool:
        is_done = (self.arrivals != NEVER) | (~self.situation.bearings.has_route & ~self.chases)
        return bool((is_done | self.patrols).all() and not self.patrols.all())

    def _plan(self, seconds: float) -> Plan:
        situation, walked, hits = self.situation, np.array(self.history, np.int64).T, np.concatenate(self.hits)
        arrivals = [(tick, agent) for agent, tick in enumerate(self.arrivals.tolist()) if tick != NEVER]
        reached = np.array(sorted(self.visits + arrivals), np.int64).reshape(-1, 2)
        hit_counts, goal_counts = (np.bincount(rows[:, 1], minlength=len(walked)).tolist() for rows in (hits, reached))
        agents = tuple(
            replace(self._agent_plan(agent, cells, hit_counts[agent]), goals_reached=goal_counts[agent])
            for agent, cells in enumerate(walked)
        )
        tracks = Tracks([agent.path for agent in agents], self.leaves & (self.arrivals != NEVER))
        conflicts, stranded = find_conflicts(self.world, tracks), np.flatnonzero(~situation.bearings.has_route)
        stranded = stranded[self.arrivals[stranded] == NEVER]
        budget = replace(self.budget, on_progress=None)
        log = Log(
            self.world, tracks, hits, conflicts.listed, stranded, situation.context.work_done, budget, reached=reached
        )
        names, counts = (self.planner.scheme, self.planner.name), (conflicts.count, len(hits))
        plan = Plan(*self._ending(stranded), *names, *totals(agents), *counts, 1000 * seconds, agents, log)
        return replace(plan, stop_reason=self.failure.stop_reason) if self.failure else plan

    def _agent_plan(self, agent: int, cells: Ints, hits: int) -> AgentPlan:
        """A chaser that has arrived may yet be moved aside. That is in its path, and not in its cost."""
        arrival, world = self.arrivals.item(agent), self.situation.instance.world_of(agent)
        last_move = int(np.flatnonzero(np.diff(cells)).max(initial=-1)) + 1
        path = world.cells(cells if arrival == NEVER else cells[: max(arrival, last_move) + 1])
        own = path if arrival == NEVER else path[: arrival + 1]
        priority = self.situation.first_places.item(agent) + 1
        figures = self.world.agents[agent].name, priority, arrival != NEVER, own, hits, score(world, own)
        return replace(agent_plan(*figures, patrols=bool(self.patrols[agent])), path=path)

    def _ending(self, stranded: Ints) -> tuple[str, str | None]:
        instance, agents = self.situation.instance, self.world.agents
        if self.failure:
            return "gave_up", str(self.failure)
        if len(stranded):
            first, names = stranded.item(0), some_names([agents[one].name for one in stranded.tolist()])
            target = self.world.cell(self.situation.bearings.targets.item(first))
            aim = "their goals, so they wait" if len(stranded) > 1 else f"{target}, so it waits"
            return "no_path", f"{instance.world_of(first).ground.obstacles} cut {names} off from {aim}"
        if len(late := np.flatnonzero((self.arrivals == NEVER) & ~self.patrols)):
            names = some_names([agents[one].name for one in late.tolist()])
            return "gave_up", f"{names} had not arrived after {counted(self.ticks, 'tick')}"
        return "solved", None
