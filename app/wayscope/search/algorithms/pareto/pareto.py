"""The Pareto front: a route for each trade-off between two or three objectives that no other route dominates."""

import numpy as np

from wayscope.search.algorithms.pareto.labels import NEVER_CLOSED, NONE, STORED, TIED, no_labels, route_of
from wayscope.search.algorithms.pareto.loop import EXPANSIONS, MOST_OPEN, STARTED, at_best, set_labels
from wayscope.search.algorithms.pareto.narration import NARRATION, ParetoView
from wayscope.search.algorithms.pareto.objectives import (
    COST,
    OBJECTIVES,
    checked_objectives,
    needs_steady_resource,
    tolls_of,
)
from wayscope.search.best_first_task import BestFirstTask
from wayscope.search.driver import EXHAUSTED, FOUND, PAUSED, drive
from wayscope.search.problem import Algorithm, Objective, SearchOutcome, SearchProblem
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.space.wrappers import repriced_space, reversed_space
from wayscope.search.sweeps import costs_of, sweep_from
from wayscope.search.trace.recorder import with_room_for
from wayscope.search.trace.trace import trace_of
from wayscope.world.grid import Ints
from wayscope.world.scorer import score
from wayscope.world.space import edge_arrays

# A Pareto search in slices: the bounds, then the labels, and last the front that they leave at the goal.


class ParetoTask:
    def __init__(self, problem: SearchProblem) -> None:
        self.world = problem.world
        self.space = problem.space
        self.start, self.goal = problem.start_state, problem.goal_state
        self.names = checked_objectives(self.world, problem.params)
        self.tolls = tolls_of(self.world, self.names)
        self.least = np.empty(
            (len(self.names), self.world.kinds.size)
        )  # [objective, cell]: what is left to pay, at best
        self.sweeps = [self._sweep_for(0)]  # which fill that in, one objective after another
        self.labels = no_labels(self.space.state_count, COST in self.names)
        self.counts = np.array([0, 1], np.int64)
        self.recorder = problem.new_recorder()
        self.trace_memory = problem.budget.trace_memory

    @property
    def swept(self) -> int:
        return sum(sweep.work_done() for sweep in self.sweeps)

    def advance(self, max_expansions: int) -> int:
        if self.labels.sizes[STORED]:
            return self._set_labels(max_expansions)
        if (stop := self.sweeps[-1].advance(max_expansions)) != EXHAUSTED:
            return stop
        objective = len(self.sweeps) - 1
        self.least[objective] = costs_of(self.sweeps[-1])
        if np.isinf(self.least[objective, self.start]):
            self.open_start_without_bounds()
        elif objective == len(self.names) - 1:
            self._open_start()
        else:
            self.sweeps.append(self._sweep_for(objective + 1))
            return PAUSED
        return self._set_labels(max_expansions)

    def open_start_without_bounds(self) -> None:
        """With no way to the goal, the cost alone will do: it shows what is walled in, at one expansion a cell."""
        self.names = [COST]
        self.tolls, self.least = tolls_of(self.world, self.names), np.zeros((1, self.world.kinds.size))
        self._open_start()

    def make_room(self) -> None:
        if not self.labels.sizes[STORED]:
            self.sweeps[-1].make_room()
        elif not self.labels.has_room(self.space.most_edges):
            self.labels = self.labels.grown()
        self.recorder = with_room_for(self.recorder, self.space.most_edges + 1, self.trace_memory)

    def bytes_held(self) -> int:
        """With what the next growth would take, so that the budget holds even then."""
        labels, by_cell = self.labels, self.least.nbytes + self.tolls.amounts.nbytes + self.labels.closed.nbytes
        return by_cell + 3 * (labels.nodes.nbytes + labels.heap.nbytes) + self.sweeps[-1].bytes_held()

    def work_done(self) -> int:
        return int(self.swept + self.counts[EXPANSIONS])

    def front(self) -> list[Ints]:
        """A route for each vector that no other dominates, by rising first objective."""
        nodes = self.labels.nodes[: self.labels.sizes[STORED]]
        arrivals = np.flatnonzero((nodes["cell"] == self.goal) & (nodes["rival"] != NEVER_CLOSED))
        arrivals = arrivals[np.argsort(nodes["g1"][arrivals], kind="stable")]
        vectors = np.column_stack([nodes[name][arrivals] for name in ("g1", "g2", "g3")])
        # Rounding can put the worse of two that tie in the first objective ahead, and then both were closed.
        firsts = vectors[:, 0]
        ties = zip(np.searchsorted(firsts, firsts / TIED), np.searchsorted(firsts, firsts * TIED, "right"), strict=True)
        return [
            route_of(nodes, int(label))
            for label, vector, (low, high) in zip(arrivals, vectors, ties, strict=True)
            if not any((other <= vector * TIED).all() and (other * TIED < vector).any() for other in vectors[low:high])
        ]

    def _sweep_for(self, objective: int) -> BestFirstTask:
        """It finds the least of this objective that is left to pay from each cell."""
        priced = repriced_space(self.space, float(objective == self.tolls.cost_place), self.tolls.amounts[objective])
        return sweep_from(reversed_space(priced), np.array([self.goal]))

    def _open_start(self) -> None:
        nothing = 0.0, 0.0, 0.0
        label = self.labels.open_label(self.start, NONE, nothing, at_best(self.least, self.start, nothing), 0.0)
        self.recorder.note(STARTED, self.start, NONE, 0.0, self.least[0, self.start])
        self.recorder.annotate(label)

    def _set_labels(self, max_expansions: int) -> int:
        parts = (
            self.space,
            edge_arrays(self.space.most_edges),
            self.tolls,
            self.least,
            self.labels,
            self.recorder,
            self.counts,
        )
        return set_labels(self.start, self.goal, *parts, max_expansions)


def run(problem: SearchProblem) -> SearchOutcome:
    world, task, trace = problem.world, ParetoTask(problem), None
    ending = drive(task, problem.budget)
    if not task.labels.sizes[STORED]:  # it gave up while finding the bounds, and a recording needs a first event
        task.open_start_without_bounds()
    front, swept = task.front() if ending.stop == FOUND else [], task.swept
    best = min(front, key=lambda route: score(world, world.cells(route)).weighted_cost, default=np.empty(0, np.int64))
    if problem.record:
        view, ranking = (
            ParetoView(task.names, task.labels, task.least, swept),
            Ranking(1.0, 1.0, LOW_H, IF_CHEAPER),
        )
        trace = view.trace = trace_of(task.recorder, NARRATION, ranking, (world.height, world.width), view)
    generated = swept + int(task.labels.sizes[STORED])
    return SearchOutcome(ending, best, task.work_done(), generated, int(task.counts[MOST_OPEN]), trace, front=front)


PARETO = Algorithm(
    name="pareto",
    title="Pareto front",
    summary="Finds every trade-off between two or three objectives that no route dominates",
    aliases=("boa", "namoa"),
    group="Resources",
    guarantee="a route for each vector of objectives that no other dominates",
    source="Pulido, Mandow and Pérez-de-la-Cruz 2015",
    narration=NARRATION,
    run=run,
    is_optimal=lambda _: True,
    parameters=(OBJECTIVES,),
    uses_open_list=False,
    reads_resources=True,
    reads_rates=True,
    minimises_cost=False,
    requires=(needs_steady_resource,),
    objective=Objective.WEIGHTED_COST,
)
