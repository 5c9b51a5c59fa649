"""Jump point search: A* that runs along straight and diagonal lines, and opens only where a route may turn."""

from typing import cast

import numpy as np

from wayscope.search.algorithms.jps.bitmap import bitmap_of
from wayscope.search.algorithms.jps.narration import NARRATION, JumpView
from wayscope.search.algorithms.jps.space import JumpSpace, fill_in
from wayscope.search.best_first import SCANNED
from wayscope.search.best_first_task import BestFirstTask, best_first_slice, search_for
from wayscope.search.driver import drive
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import IF_CHEAPER, REOPEN, TIE, Ranking
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.trace import PLAIN
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map
from wayscope.world.requirements import needs_one_cost, needs_plain_grid


class JumpTask(BestFirstTask):
    """A call of jump point search is so short that working out its types would take as long, so it names them."""

    __slots__ = ()

    def advance(self, max_expansions: int) -> int:
        kind = JumpSpace, type(self.search.heuristic), type(self.search.frontier)
        return best_first_slice.call_as(kind, self.search, self.space, self.relaxation, max_expansions)

    def make_room(self) -> None:
        BestFirstTask.make_room(self)
        self.space = cast(JumpSpace, self.space)._replace(recorder=self.search.recorder)

    def route(self) -> Ints:
        space = cast(JumpSpace, self.space)
        cells = np.empty(int(space.nodes.item(space.goal)[0] / space.straight_cost) + 2, np.int64)  # no move costs less
        return cells[fill_in.call_as(None, space.bitmap, space.nodes, space.goal, cells) :]


def run(problem: SearchProblem) -> SearchOutcome:
    world = problem.world
    cost = world.cost_range[0]
    diagonal_cost = cost * world.diagonal
    # What is pruned depends on the parent. So a jump point that was closed by a more expensive way has to be opened
    # again, or a route could be missed. That happens with an inexact open list, or a heuristic that overestimates.
    ranking = problem.ranking()
    if problem.params[REOPEN.name] == "auto" and not problem.open_list.loses_entries:
        ranking = Ranking(1.0, 1.0, ranking.tie, IF_CHEAPER, reopens=True)
    search = search_for(problem, MOST_MOVES, ranking, spread=2 * diagonal_cost * max(world.kinds.shape))
    shared = search.goal, search.nodes, search.counts, search.recorder
    space = JumpSpace(world.kinds.size, MOST_MOVES, bitmap_of(world), cost, diagonal_cost, *shared)
    task = JumpTask(search, space, problem)
    ending = drive(task, problem.budget)
    outcome = task.outcome(ending, NARRATION, JumpView(world, search.goal) if problem.record else PLAIN)
    outcome.scanned = search.counts.item(SCANNED)
    return outcome


def needs_eight_moves(name: str, world: Map) -> str:
    if world.grid == "hex":
        return f"{name} jumps along rows, columns and diagonals, which hexes lack: use astar"
    return "" if world.moves == 8 else f"{name} needs diagonal moves, and this map has 4: set moves to 8, or use astar"


def refusal_of_parts(heuristic: Heuristic, open_list: OpenList) -> str:
    """With such a list no jump point is opened again, which is safe only while they are closed in the right order."""
    if open_list.loses_entries and not heuristic.is_admissible(Grid(diagonal=1.0)):
        advice = "use the heuristic auto, or another open list"
        return f"jps could miss a route with {open_list.name} and {heuristic.name}, which can overestimate: {advice}"
    return ""


JPS = Algorithm(
    name="jps",
    title="Jump point",
    summary="A* that jumps over open ground, and opens only the cells where a route may turn",
    group="Least cost",
    guarantee="least cost with an admissible heuristic",
    source="Harabor and Grastien 2011, 2012 and 2014",
    narration=NARRATION,
    run=run,
    is_optimal=lambda problem: problem.heuristic.is_admissible(problem.world.geometry),
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    needs_reopening=True,
    requires=(needs_plain_grid, needs_eight_moves, needs_one_cost),
    refusal_of_parts=refusal_of_parts,
)
