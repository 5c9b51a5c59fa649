"""Runs Theta* for a query: once, or leg after leg, as the refinement of a hierarchy does.

`run_any_angle` is a whole search. For many legs, make one `AnyAngleTask` and call it from a `Task` of your own:

    task = AnyAngleTask(query, recorder, trap_penalty=10.0)  # None ignores traps
    task.aim(start, goal, (left, top, right, bottom), first_tick)  # for each leg; nothing is cleared
    stop = task.advance(allowance)  # on NEEDS_ROOM call `make_room`, which may replace `task.recorder`
    task.waypoints(), task.arrival_tick()  # once it is FOUND

`world.sight.walk_along` turns all the legs' waypoints into `Outcome.route`, and `totals` counts over all legs.
Events are appended to `task.recorder`, with the kinds below `loop.KINDS`; `algorithms/theta_script.py` has their
words and their lens. Only waypoints keep to the box: on shifted grids a line may graze the cells beside it.
A leg uses this thread's scratch nodes and open list, so read another search's route before you aim.
"""

import numpy as np

from wayscope.search.algorithms.best_first_run import f_spread
from wayscope.search.best_first import COUNTS, EXPANSIONS, GENERATED, MOST_OPEN, route_to
from wayscope.search.driver import FOUND, drive
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.lattice import MOST_MOVES
from wayscope.search.lens import Lens
from wayscope.search.query import Outcome, Query
from wayscope.search.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.scratch import SCRATCH
from wayscope.search.script import Script
from wayscope.search.theta.loop import MOST_EVENTS, Box, Leg, empty_out, theta_star
from wayscope.search.trace import trace_of
from wayscope.world.grid import Ints
from wayscope.world.sight import NO_HAZARDS, hazards_of, sight_of, walk_along


class AnyAngleTask:
    """It starts out aimed from the query's start to its goal, over the whole map. Cells are numbers."""

    def __init__(self, query: Query, recorder: Recorder, trap_penalty: float | None = None, lazy: bool = False) -> None:
        world = query.world
        self.query, self.recorder, self.lazy, self.trap_penalty = query, recorder, lazy, float(trap_penalty or 0)
        self.sight, self.hazards = sight_of(world), NO_HAZARDS if trap_penalty is None else hazards_of(world)
        self.ranking = query.ranking()
        # The distances that are tightest for moves on the grid overestimate a straight line.
        self._toward = (HEURISTICS["euclidean"] if query.heuristic.name == "auto" else query.heuristic).toward
        self._f_spread = f_spread(world, self.ranking)
        self.frontier = query.lists.take(self.ranking, world.kinds.size, self._f_spread, recorder)
        self._earlier, self._counts = (0, 0, 0), np.zeros(COUNTS, np.int64)
        self.aim(world.number(query.start), world.number(query.goal), (0, 0, world.width, world.height))

    def aim(self, start: int, goal: int, box: Box, first_tick: int = 0) -> None:
        """Begin a leg between two free cells of `box`, whose right and bottom lie just outside it."""
        world, (left, top, right, bottom) = self.query.world, map(int, box)
        self._earlier = self.totals()
        self._counts.fill(0)
        nodes, stamp = SCRATCH.fresh_nodes(world.kinds.size)
        trip = int(start), int(goal), (left, top, right, bottom), int(first_tick)
        ticks = SCRATCH.spare("ticks", len(nodes), np.int64)
        self.leg = Leg(*trip, self.lazy, self.trap_penalty, nodes, ticks, stamp, self._counts)
        self.heuristic = self._toward(world, world.cell(goal))
        if self._earlier[1]:
            empty_out(self.frontier, self._f_spread)

    def advance(self, allowance: int) -> int:
        parts = self.sight, self.hazards, self.ranking, self.heuristic, self.frontier
        return theta_star(self.leg, *parts, self.recorder, allowance)

    def make_room(self) -> None:
        self.frontier = self.query.lists.with_room_for(self.frontier, MOST_MOVES)
        self.recorder = with_room_for(self.recorder, MOST_EVENTS, self.query.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.leg.nodes.nbytes + self.leg.ticks.nbytes + self.frontier.bytes_held()

    def work_done(self) -> int:
        return self.totals()[0]

    def totals(self) -> tuple[int, int, int]:
        """Over all legs so far: the cells expanded, those generated, and the most that were open at once."""
        (expanded, generated, most_open), counts = self._earlier, self._counts.tolist()
        return expanded + counts[EXPANSIONS], generated + counts[GENERATED], max(most_open, counts[MOST_OPEN])

    def waypoints(self) -> Ints:
        return route_to(self.leg.nodes, self.leg.goal, self._counts[EXPANSIONS]).copy()

    def arrival_tick(self) -> int:
        return int(self.leg.ticks[self.leg.goal])


def run_any_angle(
    query: Query, script: Script, lens: Lens, trap_penalty: float | None = None, lazy: bool = False
) -> Outcome:
    world = query.world
    task = AnyAngleTask(query, new_recorder() if query.record else NOT_RECORDING, trap_penalty, lazy)
    ending = drive(task, query.budget)
    route = waypoints = np.empty(0, np.int64)
    if ending.stop == FOUND:
        waypoints = task.waypoints()
        route, _ = walk_along(world, waypoints)
    recorded = query.record and task.recorder.size[0]
    trace = trace_of(task.recorder, script, task.ranking, world.kinds.shape, lens) if recorded else None
    return Outcome(ending, route, *task.totals(), trace, waypoints)
