"""Where every agent is and is heading, at one tick. A tick is `look` and then `move`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from wayscope.agents.context import Planner, PlanningContext
from wayscope.agents.distance_table import UNREACHED, Distances
from wayscope.agents.graph import NO_EDGE, NOBODY, AgentGraph
from wayscope.agents.instance import Flags, Instance, priority_order, views_of
from wayscope.agents.live.tables import MovingTables
from wayscope.base.compiled import kernel, u, wide
from wayscope.base.compiled.signature import signature_of
from wayscope.base.parameters import Value
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.space import edge_arrays

MOST_WALLS_CROSSED = 4096  # in looking for the way out of a wall


class Moves(NamedTuple):
    cells: Ints  # for each agent, where it will be
    blockers: Ints | None = None  # who stopped it, or NOBODY, under a planner whose moves can be blocked


class Stepper(Protocol):
    """What a planner implements to plan a tick at a time. A new one is made when the ground or the members change.

    In its situation's `instance`, `starts` is where the agents stand now, and `goals` where they want to be.
    """

    def moves(self, redirected: Ints, kept_clear: Ints) -> Moves:
        """`redirected` are the agents whose goals have changed. It may try to leave the cells `kept_clear` vacant."""


class Bearings(NamedTuple):
    """An entry for each agent."""

    targets: Ints  # its goal, the next cell of its patrol, or its quarry's cell
    quarries: Ints  # the agent that it chases, or NOBODY
    is_present: Flags
    gathers: Flags  # if others have settled on and round its target, it settles beside them
    has_route: Flags
    is_settled: Flags  # on its target, beside its quarry, or as near as the others let it


class Situation:
    def __init__(
        self,
        world: Map,
        planner: Planner,
        params: Mapping[str, Value],
        budget: Budget,
        seed: int,
        leaves: Flags | None = None,
        most_update_work: float = math.inf,
        model: Agent | None = None,
    ) -> None:
        """Without `leaves`, those that share a goal gather round it. Agents that join are like `model`."""
        agents, count = world.agents, len(world.agents)
        self.planner, self.tick, self.most_update_work = planner, 0, most_update_work
        self._viewers = [*agents, *([model] if model else [])]
        views, view_of = views_of(world, self._viewers)
        self._viewers = [self._viewers[place] for place in np.unique(view_of, return_index=True)[1].tolist()]
        self._model_view = view_of[count:]
        starts, targets = (
            np.array([world.number(getattr(one, end)) for one in agents], np.int64) for end in ("start", "goal")
        )
        self._gathers = leaves is None and planner.scheme != "non-cooperative"
        self._wants_to_leave = np.zeros(count, bool) if leaves is None else leaves.copy()
        leaving, stranded = np.zeros((2, count), bool)
        instance = Instance(
            world, priority_order(world), starts, targets.copy(), leaving, stranded, views, view_of[:count]
        )
        self.first_places = np.argsort(instance.order)
        self.context = PlanningContext(instance, params, budget, seed, table_kind=MovingTables)
        places = {agent.name: place for place, agent in enumerate(agents)}
        quarries = np.array(
            [places.get(one.chase or "", place) if one.chase else NOBODY for place, one in enumerate(agents)], np.int64
        )
        gathers = np.array([self._gathers and not one.patrols for one in agents], bool)
        self.bearings = Bearings(
            targets, quarries, np.ones(count, bool), gathers, np.ones(count, bool), np.zeros(count, bool)
        )
        self.patrols = {place: list(map(world.number, one.goals)) for place, one in enumerate(agents) if one.patrols}
        self.blocked_in_a_row = np.zeros(count, np.int64)
        self._standing = np.full(world.kinds.size, NOBODY, np.int32)
        self._last_goals = targets.copy()
        self._walled: list[int] = []  # the agents whose cells have become walls
        self._stepper: Stepper | None = None
        self._kind = signature_of((self.context.graph,))

    @property
    def instance(self) -> Instance:
        return self.context.instance

    @property
    def tables(self) -> MovingTables:
        tables = self.context.distance_tables(self.context.graph)
        assert isinstance(tables, MovingTables)
        return tables

    def look(self) -> list[int]:
        """Bring the targets up to date, and decide who stays put. Returns the patrols that have reached a cell."""
        instance, bearings, graph = self.instance, self.bearings, self.context.graph
        here, targets, quarries = instance.starts, bearings.targets, bearings.quarries
        reached = (
            [one for one in np.flatnonzero(here == targets).tolist() if one in self.patrols] if self.patrols else []
        )
        reached = [one for one in reached if len(self.patrols[one]) > 1 or not bearings.is_settled[one]]
        for agent in reached:
            cells = self.patrols[agent]
            cells.append(cells.pop(0))
            targets[agent] = cells[0]
        if len(chasers := np.flatnonzero(quarries != NOBODY)):
            targets[chasers] = here[np.where(bearings.is_present[quarries[chasers]], quarries[chasers], chasers)]
        tables = self.tables
        self.aim(tables)
        tables.update(here, self.most_update_work / (1 if self._stepper else 4))  # a new stepper takes time too
        arrays = instance.view_of, here, instance.goals, self._standing, *edge_arrays(graph.most_edges)
        _decide.call_as(self._kind, graph, tables.distances, bearings, *arrays)
        if self._wants_to_leave.any():
            bearings.is_present[self._wants_to_leave & bearings.is_settled] = False
        instance.leaves[:] = ~bearings.is_present | (
            self._wants_to_leave & (instance.goals != here) & (quarries == NOBODY)
        )
        return reached

    def aim(self, tables: MovingTables) -> None:
        tables.aim_at(self.bearings.targets, self.instance.starts)

    def move(self) -> Moves:
        instance = self.instance
        moves = Moves(instance.starts.copy())
        if self.bearings.is_present.any():
            assert self.planner.stepper
            self._stepper = self._stepper or self.planner.stepper(self)
            redirected = np.flatnonzero(instance.goals != self._last_goals)
            exits = {agent: self._way_out(agent) for agent in self._walled}
            moves = self._stepper.moves(redirected, np.array([*exits.values()], np.int64))
            for agent, cell in exits.items():
                if cell not in moves.cells[self.bearings.is_present] or self.planner.scheme == "non-cooperative":
                    moves.cells[agent] = cell
            self._last_goals[:] = instance.goals
            instance.starts[:] = moves.cells
            self._walled = [agent for agent in self._walled if self._is_in_wall(agent, instance.starts.item(agent))]
        if moves.blockers is not None:
            self.blocked_in_a_row = (self.blocked_in_a_row + 1) * (moves.blockers != NOBODY)
        self.tick += 1
        return moves

    def direct(self, agent: int, cells: list[int], patrols: bool = False, quarry: int = NOBODY) -> None:
        """Give an agent a goal, a patrol or a quarry."""
        self.bearings.targets[agent], self.bearings.quarries[agent] = cells[0], quarry
        self.bearings.gathers[agent], self.bearings.is_settled[agent] = self._gathers and not patrols, False
        self.patrols.pop(agent, None)
        self.patrols |= {agent: cells} if patrols else {}

    def add(self, agent: Agent) -> None:
        """It has the model's costs, and the lowest priority."""
        instance, world, tables = self.instance, self.instance.world, self.tables
        start, goal = world.number(agent.start), world.number(agent.goal)
        columns = {"order": len(instance), "starts": start, "goals": goal, "leaves": False, "stranded": False}
        grown: dict[str, Any] = {name: np.append(getattr(instance, name), value) for name, value in columns.items()}
        world = replace(world, agents=(*world.agents, agent))
        instance = replace(instance, world=world, view_of=np.append(instance.view_of, self._model_view), **grown)
        self.context.instance = instance
        self.context.keep_tables(tables)
        tables.instance = instance
        self.bearings = Bearings(*map(np.append, self.bearings, (goal, NOBODY, True, self._gathers, True, False)))
        self._wants_to_leave = np.append(self._wants_to_leave, False)
        self.blocked_in_a_row = np.append(self.blocked_in_a_row, 0)
        self._last_goals, self._stepper = np.append(self._last_goals, goal), None

    def remove(self, agent: int) -> None:
        """All that have gone share one target, and so one table."""
        self.direct(agent, [0])
        self.bearings.is_present[agent], self.instance.starts[agent] = False, 0
        self._walled = [one for one in self._walled if one != agent]
        self._stepper = None

    def change_ground(self, world: Map, cells: Ints) -> None:
        """`world` differs from the last only in the costs of `cells`."""
        old, tables = self.context, self.tables
        instance = replace(old.instance, world=world, views=tuple(map(world.as_seen_by, self._viewers)))
        context = self.context = PlanningContext(instance, old.params, old.budget, old.seed, table_kind=MovingTables)
        if tables.can_follow(context.graph):
            tables.follow(instance, context.graph)
            tables.checkpoint = context.checkpoint
            context.keep_tables(tables)
        self._kind, self._stepper = signature_of((context.graph,)), None
        touched = {*self._walled, *np.flatnonzero(np.isin(instance.starts, cells) & self.bearings.is_present).tolist()}
        self._walled = [agent for agent in sorted(touched) if self._is_in_wall(agent, instance.starts.item(agent))]

    def _is_in_wall(self, agent: int, cell: int) -> bool:
        world = self.instance.world_of(agent)
        return not world.is_free(world.cell(cell))

    def _way_out(self, agent: int) -> int:
        """A straight move toward the nearest free cell: to a vacant one if it can, or else to each in turn."""
        grid, start = self.context.graph.empty_grid, int(self.instance.starts[agent])
        sides, taken = self.instance.world.geometry.sides, set(self.instance.starts[self.bearings.is_present].tolist())
        first_move, ring = dict[int, int]({start: start}), [start]
        while ring and len(first_move) < MOST_WALLS_CROSSED:
            beyond = {
                int(grid.neighbour(cell, move)): cell
                for cell in ring
                for move in range(sides)
                if grid.moves_from(cell) >> move & 1
            }
            ring = [cell for cell in beyond if cell not in first_move]
            first_move |= {cell: cell if beyond[cell] == start else first_move[beyond[cell]] for cell in ring}
            if exits := [first_move[cell] for cell in ring if not self._is_in_wall(agent, cell)]:
                exits = [cell for cell in exits if cell not in taken] or exits
                distances = self.tables.distances
                nearest = min(exits, key=lambda cell: distances.to_goal(agent, cell))
                return exits[self.tick % len(exits)] if nearest in taken else nearest
        return start


@kernel
def _decide(
    graph: AgentGraph,
    distances: Distances,
    bearings: Bearings,
    view_of: Ints,
    here: Ints,
    goals: Ints,
    standing: Ints,
    states: Ints,
    costs: Floats,
) -> None:
    """Fill in `goals`: an agent's target, or its own cell if it has settled, has no route or has gone."""
    for agent in range(len(here)):
        if bearings.is_present[agent]:
            standing[u(here[agent])] = agent
    for agent in range(len(here)):
        cell, target, quarry = here[agent], bearings.targets[agent], bearings.quarries[agent]
        goals[agent] = cell
        if not bearings.is_present[agent]:
            continue
        left = distances.to_goal(agent, cell)
        is_settled = cell == target
        if quarry != NOBODY:
            is_near = is_settled or graph.edge_cost(view_of[agent], cell, target) != NO_EDGE
            is_settled = is_near and quarry != agent and bearings.is_present[u(quarry)]
        if bearings.gathers[agent] and 0 < left < UNREACHED and not is_settled:
            nearer = filled = 0
            for edge in range(graph.space_for(view_of[agent]).successors(cell, states, costs)):
                if distances.to_goal(agent, states[edge]) < left:
                    other = wide(standing[u(states[edge])])
                    nearer += 1
                    filled += other != NOBODY and bearings.is_settled[u(other)] and bearings.targets[u(other)] == target
            is_settled = 0 < nearer == filled
        bearings.is_settled[agent], bearings.has_route[agent] = is_settled, left < UNREACHED
        if left < UNREACHED and not is_settled:
            goals[agent] = target
    for agent in range(len(here)):
        standing[u(here[agent])] = NOBODY
