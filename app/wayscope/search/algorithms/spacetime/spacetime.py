"""Space-time A*: the exact answer to traps. A state is a cell at a tick, and waiting is a move."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, wide
from wayscope.base.prose import counted
from wayscope.search.algorithms.spacetime.hits_ahead import (
    CUT_OFF,
    HitsAhead,
    all_after,
    blank_bound,
    fill_bound,
    periods_of,
)
from wayscope.search.driver import drive
from wayscope.search.estimator import Estimator
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.problem import Algorithm, Objective, SearchOutcome, SearchProblem
from wayscope.search.ranking import IF_CHEAPER, LOW_H, STATE_BITS, Key, Ranking, all_rounded, rounded
from wayscope.search.timed_best_first import TimedTask, timed_search
from wayscope.search.timed_nodes import TimedNodes, common_cycle, no_timed_nodes
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.timed_view import MOST_BADGES, TimedView
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.search.trace.view import Figures, KeyPart
from wayscope.world.grid import Floats, Ints
from wayscope.world.scorer import WAIT_COST
from wayscope.world.space import Space

HIT_BITS = 22


@part
class FewestHits(NamedTuple):
    """The rules of space-time A*: the fewest trap hits, and of those routes the cheapest."""

    goal: int
    hazards: HitsAhead
    heuristic: Estimator

    def is_goal(self, cell: int, tick: int) -> bool:
        return cell == self.goal

    def on_expand(self, nodes: Nodes, current: int) -> None:
        """There is nothing to prepare."""

    def price(self, origin: int, cell: int, tick: int, cost: float) -> tuple[float, float]:
        return 1.0 if self.hazards.is_armed(cell, tick) else 0.0, cost

    def admits(self, origin: int, cell: int, tick: int, first: float, g: float) -> bool:
        return self.hazards.after(cell, tick) != CUT_OFF

    def key_for(self, cell: int, tick: int, first: float, g: float, node: int) -> Key:
        """By hits, then f, then h, then age."""
        hits = min(wide(first) + self.hazards.after(cell, tick), (1 << HIT_BITS) - 1)
        h = self.estimate(cell)
        return hits << (63 - HIT_BITS) | rounded(g + h), rounded(h) >> 10 << STATE_BITS | node

    def estimate(self, state: int) -> float:
        return self.heuristic.estimate(state)


def order_of(hits: Ints, g: Floats, h: Floats, nodes: Ints) -> Ints:
    """The order in which the open list would give these entries."""
    return np.lexsort((nodes, all_rounded(h) >> 10, all_rounded(g + h), hits))


WHY = "with {hits} so far and {ahead} unavoidable, it has the lowest <b>{f_sum}</b>"
LOOP = PseudocodeStep(1, "The open list still holds states.")
POP = PseudocodeStep(2, "Took <b>{cell} at tick {tick}:</b> " + WHY + ".", acts=True)
MOVE = PseudocodeStep(4, "From {parent}, a move reaches <b>{cell}</b> at tick {tick}.")
COUNT = PseudocodeStep(5, "{hazard}")

NARRATION = Narration(
    pseudocode=(
        "while open is not empty:",
        "    n, t = pop fewest hits, lowest f",
        "    if n is the goal: return path",
        "    for each neighbour m, and n too:",
        "        if m is armed at t + 1: one hit",
        "        if (m, t + 1) is new or better:",
        "            open (m, t + 1) via (n, t)",
    ),
    kinds=(
        EventKind(
            "started", Mark.OPEN, (PseudocodeStep(1, "The open list holds only the start, <b>{cell} at tick 0</b>."),)
        ),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (LOOP, POP, PseudocodeStep(3, "<b>{cell}</b> is not the goal.")),
            step_sentence="Expanded <b>{cell} at tick {tick}:</b> " + WHY + ".",
        ),
        EventKind(
            "arrived",
            Mark.CLOSED,
            (LOOP, POP, PseudocodeStep(3, "<b>{cell}</b> is the goal. Its parents lead back to the start.")),
            step_sentence="Took <b>{cell} at tick {tick}</b>, with {hits}. <path>It is the goal.</path>",
        ),
        EventKind(
            "opened",
            Mark.OPEN,
            (
                MOVE,
                COUNT,
                PseudocodeStep(6, "No route has been there then."),
                PseudocodeStep(7, "<open>Opened it</open> with g = {g}."),
            ),
            tally="<open>{neighbours} opened</open>",
        ),
        EventKind(
            "waited on",
            Mark.UNCHANGED,  # the cell stays drawn as closed: only a later tick of it is open
            (
                PseudocodeStep(4, "It can also wait on <b>{cell}</b> until tick {tick}."),
                COUNT,
                PseudocodeStep(6, "No route has been there then."),
                PseudocodeStep(7, "<open>Opened the wait</open> with g = {g}."),
            ),
            tally="<open>{count} wait opened</open>",
            counts_as="opened",
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (
                PseudocodeStep(4, "Another way reaches <b>{cell}</b> at tick {tick}."),
                COUNT,
                PseudocodeStep(
                    6, "It has fewer hits or costs less than the way known, with the traps in the same state."
                ),
                PseudocodeStep(7, "<b>Improved it</b> to {hits} and g = {g}."),
            ),
            tally="<b>{count} improved</b>",
        ),
    ),
    order="fewest hits, then f",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(("hourglass", "accent_text", "Wait"),),
    quiet_step=" Nothing new was opened.",
)


class SpaceTimeView(TimedView):
    def __init__(self, states: TimedNodes, bound: HitsAhead) -> None:
        super().__init__(states)
        self.bound = bound

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        node = self.nodes[replay.trace.notes[event]]
        cell, tick = int(node["cell"]), int(node["tick"])
        hazard = "The trap there is idle then." if self.bound.trap_of[cell] else "There is no trap there."
        return super().values(replay, event) | {
            "hits": counted(int(node["first"]), "hit"),
            "ahead": f"{ahead:,} more" if (ahead := self.bound.after(cell, tick)) else "none",
            "hazard": "The trap there is armed then: one more hit." if self.bound.is_armed(cell, tick) else hazard,
        }

    def figures(self, replay: Replay) -> Figures:
        figures, route = super().figures(replay), self.current_route(replay)
        hit = route["cell"][1:][np.diff(route["first"]) > 0]
        figures.badges += [(cell, "x", "trap") for cell in hit[:MOST_BADGES].tolist()]
        return figures

    def sort_key(self, replay: Replay, events: Ints) -> list[KeyPart]:
        nodes = self.nodes[replay.trace.notes[events]]
        hits = nodes["first"] + all_after(self.bound, nodes["cell"], nodes["tick"])
        return [KeyPart("trap hits at best", hits.astype(float)), *super().sort_key(replay, events)]

    def tie_rule(self, trace: Trace) -> str:
        return "the lowest h goes first, then the oldest"

    def order(self, numbers: Ints, g: Floats, h: Floats) -> Ints:
        nodes = self.nodes[numbers]
        return order_of(nodes["first"] + all_after(self.bound, nodes["cell"], nodes["tick"]), g, h, numbers)


class SpaceTimeTask(TimedTask):
    rules: FewestHits
    space: Space

    def advance(self, max_expansions: int) -> int:
        hazards = self.rules.hazards
        if not self.search.pool.size[0] and len(hazards.timings):  # not before the memory for it has been allowed
            ring = np.empty(len(hazards.fewest), np.int64)
            fill_bound(hazards, self.space, self.rules.goal, ring, self.search.states, self.search.costs)
        return super().advance(max_expansions)

    def bytes_held(self) -> int:
        return super().bytes_held() + 3 * self.rules.hazards.fewest.nbytes


def run(problem: SearchProblem) -> SearchOutcome:
    world, space = problem.world, problem.space
    pool = no_timed_nodes(common_cycle(np.unique(periods_of(world)).tolist()))
    search = timed_search(problem.start_state, space.most_edges, pool, empty_heap(), problem.new_recorder(), WAIT_COST)
    task = SpaceTimeTask(search, space, problem)
    task.rules = FewestHits(problem.goal_state, blank_bound(world), problem.heuristic.toward(world, problem.goal))
    ending = drive(task, problem.budget)
    trace = None
    if search.recorder.size[0]:
        view = SpaceTimeView(task.search.pool, task.rules.hazards)
        ranking = Ranking(1.0, 1.0, LOW_H, IF_CHEAPER)
        trace = view.trace = trace_of(task.search.recorder, NARRATION, ranking, world.kinds.shape, view)
    return task.outcome(ending, trace)


SPACETIME = Algorithm(
    name="spacetime",
    title="Space-time A*",
    summary="Times its route, and waits, so as to take the fewest trap hits",
    aliases=("space-time",),
    group="Round traps",
    guarantee="fewest trap hits, and then least cost with an admissible heuristic",
    source="after Silver 2005",
    narration=NARRATION,
    run=run,
    is_optimal=lambda problem: problem.heuristic.is_admissible(problem.world.geometry),
    uses_heuristic=True,
    uses_open_list=False,
    minimises_cost=False,
    objective=Objective.TRAP_HITS,
    heuristic_caveat="The true cost is of terrain alone. Waiting for a trap, or going round it, adds to that.",
)
