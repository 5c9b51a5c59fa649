"""Bidirectional A*: one search from the start and one from the goal, which go on for a while after they meet."""

import math
from dataclasses import dataclass

import numpy as np

from wayscope.search.algorithms.best_first_run import f_spread
from wayscope.search.algorithms.bidirectional_script import SCRIPT, TwoEndsLens
from wayscope.search.best_first import COUNTS, EXPANSIONS, GENERATED, walk_back
from wayscope.search.driver import FOUND, drive
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.lattice import MOST_MOVES, Lattice, lattice_of
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.ranking import REOPEN, TIE, Ranking
from wayscope.search.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.scratch import SCRATCH
from wayscope.search.trace import trace_of
from wayscope.search.two_ends import FROM_GOAL, FROM_START, JOINT, MOST_EVENTS, WIDEST, Meeting, Side, two_ends
from wayscope.world.grid import Ints


@dataclass
class TwoEndsTask:
    sides: tuple[Side, Side]
    meeting: Meeting
    lattice: Lattice
    ranking: Ranking
    recorder: Recorder
    query: Query

    def advance(self, allowance: int) -> int:
        return two_ends(self.sides, self.meeting, self.lattice, self.ranking, self.recorder, allowance)

    def make_room(self) -> None:
        self.sides = self._with_room(self.sides[FROM_START]), self._with_room(self.sides[FROM_GOAL])
        self.recorder = with_room_for(self.recorder, MOST_EVENTS, self.query.budget.trace_memory)

    def bytes_held(self) -> int:
        return sum(side.nodes.nbytes + side.frontier.bytes_held() for side in self.sides)

    def work_done(self) -> int:
        return self.total(EXPANSIONS)

    def total(self, place: int) -> int:
        return sum(int(side.counts[place]) for side in self.sides)

    def route(self) -> Ints:
        halves = []
        for side in self.sides:
            cells = np.empty(side.counts[EXPANSIONS] + 1, np.int64)  # all but the joint were expanded
            halves.append(cells[: walk_back(side.nodes, int(self.meeting.counts[JOINT]), cells)])
        return np.concatenate([halves[FROM_START][::-1], halves[FROM_GOAL][1:]])

    def _with_room(self, side: Side) -> Side:
        return side._replace(frontier=self.query.lists.with_room_for(side.frontier, MOST_MOVES))


def run(query: Query) -> Outcome:
    world, size, ranking = query.world, query.world.kinds.size, query.ranking()
    start, goal = world.number(query.start), world.number(query.goal)
    (nodes, open_stamp), recorder = SCRATCH.fresh_nodes(2 * size), new_recorder() if query.record else NOT_RECORDING
    ahead, behind = (
        query.lists.take(ranking, size, f_spread(world, ranking), recorder, title=title)
        for title in ("From the start", "From the goal")
    )
    to_goal, from_start = query.heuristic.toward(world, query.goal), query.heuristic.away_from(world, query.start)
    sides = (
        Side(FROM_START, start, nodes[:size], to_goal, ahead, np.zeros(COUNTS, np.int64)),
        Side(FROM_GOAL, goal, nodes[size:], from_start, behind, np.zeros(COUNTS, np.int64)),
    )
    meeting = Meeting(open_stamp, np.array([0, 0, 0.0 if start == goal else math.inf]), np.array([start, 0], np.int64))
    task = TwoEndsTask(sides, meeting, lattice_of(world), ranking, recorder, query)
    ending, trace = drive(task, query.budget), None
    if query.record:
        lens = TwoEndsLens()
        trace = lens.trace = trace_of(task.recorder, SCRIPT, ranking, (world.height, world.width), lens)
    route = task.route() if ending.stop == FOUND else np.empty(0, np.int64)
    return Outcome(ending, route, task.total(EXPANSIONS), task.total(GENERATED), int(meeting.counts[WIDEST]), trace)


def refusal_of_parts(_: Heuristic, open_list: OpenList) -> str:
    if open_list.exact:
        return ""
    cause = f"bidirectional stops by the lowest f of each open list, which {open_list.name} cannot promise"
    return f"{cause}: use an exact one, such as binary-heap, or use astar"


BIDIRECTIONAL = Algorithm(
    name="bidirectional",
    title="Bidirectional A*",
    summary="A* from both ends, until no route can beat the best one that joins them",
    group="Least cost",
    guarantee="least cost with an admissible heuristic",
    source="Pohl 1971",
    script=SCRIPT,
    run=run,
    is_optimal=lambda query: query.heuristic.is_admissible(query.world.geometry),
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    refusal_of_parts=refusal_of_parts,
)
