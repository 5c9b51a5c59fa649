"""LPA* and D* Lite: one loop, run from the start or from the goal, that repairs its last search after a change."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np

from wayscope.search.algorithms.lpa.loop import (
    BEGAN,
    CHANGES_LEFT,
    IN_QUEUE,
    LABEL,
    NO_ENTRY,
    Repair,
    follow_plan,
    repair,
)
from wayscope.search.algorithms.lpa.narration import LpaView, repair_narration
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT, NO_STATE
from wayscope.search.best_first_task import walk_back
from wayscope.search.driver import FOUND, GAVE_UP, Termination, drive
from wayscope.search.estimator import Estimator
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.problem import Algorithm, RepairMemory, SearchOutcome, SearchProblem
from wayscope.search.ranking import IF_CHEAPER, LOW_H, STATE_BITS, Ranking
from wayscope.search.space.fog import (
    SIGHT,
    Fog,
    Walk,
    bytes_of,
    fog_over,
    look_around,
    needs_grid_for_sight,
    walk_from,
    walked,
    with_room_to_go_on,
)
from wayscope.search.space.grid import GridSpace
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import trace_of
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves
from wayscope.world.requirements import needs_costs_above_zero
from wayscope.world.space import Space, edge_arrays

# What LPA* and D* Lite keep between searches, and the tasks that drive their loop, with fog and without.

JUST_BELOW = 1 - 1e-7  # far more than rounding can add to a key


@dataclass
class KeptSearch:
    world: Map
    heuristic: Heuristic
    search: Repair
    queue: LazyHeap

    def copy(self) -> "KeptSearch":
        search = self.search._replace(
            labels=self.search.labels.view(np.uint8).copy().view(LABEL),
            affected=edge_arrays(len(self.search.affected[0])),
            offering=edge_arrays(len(self.search.offering[0])),
        )
        return replace(self, search=search, queue=LazyHeap(*(array.copy() for array in self.queue)))

    def fits(self, problem: SearchProblem, backward: bool) -> bool:
        old, new, search = self.world, problem.world, self.search
        root, target = _ends(problem, backward)
        same_ends = (search.backward, search.root) == (backward, root) and (backward or search.target == target)
        same_grid = (old.kinds.shape, old.geometry) == (new.kinds.shape, new.geometry)
        same_grid = same_grid and old.ground.space is new.ground.space
        same_grid = same_grid and (old.level.portals, old.level.climbing) == (new.level.portals, new.level.climbing)
        return same_ends and same_grid and self.heuristic.name == problem.heuristic.name

    def brought_to(self, problem: SearchProblem) -> "KeptSearch":
        """Ready to repair on the problem's map. It shares this one's arrays."""
        old, new, search, queue = self.world, problem.world, self.search, self.queue
        changed = _changed_cells(old, new)
        counts = np.zeros_like(search.counts)
        counts[CHANGES_LEFT], counts[[IN_QUEUE, MOST_OPEN]] = len(changed), search.counts[IN_QUEUE]
        target = _ends(problem, search.backward)[1]
        if problem.heuristic.knows_map or old.cost_range[0] != new.cost_range[0]:  # every h may have changed
            km, queue = 0.0, _tidied(queue, search, forget_keys=True)
        else:
            km = search.km + problem.heuristic.away_from(new, new.cell(search.target)).estimate(target)
        return KeptSearch(
            new,
            problem.heuristic,
            search._replace(target=target, km=km, changed=_with_neighbours(new, changed), counts=counts),
            queue,
        )


def _changed_cells(old: Map, new: Map) -> Ints:
    differs = old.kinds != new.kinds if old.legend == new.legend else old.costs != new.costs
    if not (old.ground.is_plain and new.ground.is_plain):
        differs |= (old.heights != new.heights) | (legal_moves(old) != legal_moves(new))
        for portal in new.level.portals:
            columns, rows = zip(*portal.ends, strict=True)
            differs[rows, columns] = differs[rows, columns].any()
    return np.flatnonzero(differs)


def fresh_search(problem: SearchProblem, backward: bool) -> KeptSearch:
    """Nothing is known, and the root is the one change."""
    root, target = _ends(problem, backward)
    blank = np.array([(math.inf, math.inf, NO_ENTRY, NO_PARENT)], LABEL).view(np.int64)
    labels, counts = np.tile(blank, problem.world.kinds.size).view(LABEL), np.zeros(CHANGES_LEFT + 1, np.int64)
    counts[CHANGES_LEFT] = 1
    # With an h that overestimates, no key tells which risen costs matter, so they all go first.
    raise_share = JUST_BELOW if problem.heuristic.is_admissible(problem.world.geometry) else 0.0
    most_edges = problem.space.most_edges
    search = Repair(
        root=root,
        target=target,
        backward=backward,
        km=0.0,
        raise_share=raise_share,
        straightens=problem.world.geometry.has_short_diagonals,
        width=problem.world.width,
        labels=labels,
        changed=np.array([[root]], np.int64),
        counts=counts,
        affected=edge_arrays(most_edges + 2),
        offering=edge_arrays(most_edges),
    )
    return KeptSearch(problem.world, problem.heuristic, search, empty_heap())


def _with_neighbours(world: Map, cells: Ints) -> Ints:
    """A row for each changed cell. A new wall also closes the diagonals beside it, whose ends are its neighbours."""
    y, x = np.divmod(cells, world.width)
    offsets = world.geometry.offsets[world.geometry.parity(x, y)]
    x, y = x[:, None] + offsets[..., 0], y[:, None] + offsets[..., 1]
    is_on_map = (x >= 0) & (x < world.width) & (y >= 0) & (y < world.height)
    return np.column_stack([cells, np.where(is_on_map, y * world.width + x, NO_STATE)]).astype(np.int64, order="C")


def _ends(problem: SearchProblem, backward: bool) -> tuple[int, int]:
    start, goal = problem.world.number(problem.start), problem.world.number(problem.goal)
    return (goal, start) if backward else (start, goal)


def _tidied(queue: LazyHeap, search: Repair, forget_keys: bool = False) -> LazyHeap:
    """Without its outdated entries, and with room. A forgotten key is 0, so the loop works it out again."""
    majors, minors = queue.majors[1 : queue.size[0] + 1], queue.minors[1 : queue.size[0] + 1]
    cells = minors & ((1 << STATE_BITS) - 1)
    live = search.labels["entry"][cells] == majors
    majors, minors = majors[live], minors[live]
    if forget_keys:
        majors[:] = search.labels["entry"][cells[live]] = 0
    tidy, order = empty_heap(max(len(queue.majors), 3 * len(majors))), np.lexsort((minors, majors))
    tidy.size[0] = len(order)
    tidy.majors[1 : len(order) + 1], tidy.minors[1 : len(order) + 1] = majors[order], minors[order]  # sorted is a heap
    return tidy


@dataclass
class RepairTask:
    search: Repair
    space: Space
    heuristic: Estimator
    queue: LazyHeap
    recorder: Recorder
    trace_memory: int

    def advance(self, max_expansions: int) -> int:
        return repair(self.search, self.space, self.heuristic, self.queue, self.recorder, max_expansions)

    def make_room(self) -> None:
        if not self.queue.has_room(self.space.most_edges + 1):
            self.queue = _tidied(self.queue, self.search)
        self.recorder = with_room_for(self.recorder, self.space.most_edges + 2, self.trace_memory)

    def bytes_held(self) -> int:
        return self.search.labels.nbytes + self.queue.bytes_held()

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])


@dataclass
class FogTask(RepairTask):
    """Repairing and walking take turns."""

    fog: Fog
    walk: Walk
    toward: Callable[[int], Estimator]
    world: Map

    def advance(self, max_expansions: int) -> int:
        if (stop := super().advance(max_expansions)) != FOUND:
            return stop
        stop = follow_plan(self.search, cast(GridSpace, self.space), self.fog, self.walk, self.recorder, max_expansions)
        if surprises := self.search.counts[CHANGES_LEFT]:
            self._aim_at(int(self.walk.stands_on()), self.fog.surprises[:surprises])
        return stop

    def make_room(self) -> None:
        super().make_room()
        self.walk = with_room_to_go_on(self.walk)

    def bytes_held(self) -> int:
        return super().bytes_held() + bytes_of(self.fog, self.walk)

    def _aim_at(self, cell: int, surprises: Ints) -> None:
        self.heuristic = self.toward(cell)
        km = self.search.km + self.heuristic.estimate(self.search.target)
        self.search = self.search._replace(target=cell, km=km, changed=_with_neighbours(self.world, surprises))


LPA_NARRATION, DSTAR_NARRATION = repair_narration("goal", walks=False), repair_narration("agent", walks=True)


def run_repair(problem: SearchProblem, narration: Narration, backward: bool) -> SearchOutcome:
    memory, toward = problem.memory or RepairMemory(), _aiming(problem, backward)
    last, memory.kept = memory.kept, None
    fitting = last if isinstance(last, KeptSearch) and last.fits(problem, backward) else None
    kept = fitting.brought_to(problem) if fitting else fresh_search(problem, backward)
    search, memory.was_used = kept.search, fitting is not None
    recorder = _recorder(problem, search.root)
    task = RepairTask(search, problem.space, toward(search.target), kept.queue, recorder, problem.budget.trace_memory)
    ending = drive(task, problem.budget)
    if ending.stop != GAVE_UP:
        kept.queue, memory.kept = task.queue, kept
    route = np.empty(len(search.labels), np.int64)
    route = route[: walk_back(search.labels, search.target, route) if ending.stop == FOUND else 0].copy()
    changes = len(search.changed) if fitting else None
    view = LpaView(np.array([search.target]), np.empty(0), toward, changes, search)
    return _outcome(problem, narration, task, ending, route if backward else route[::-1], view)


def run_dstar_lite(problem: SearchProblem) -> SearchOutcome:
    return run_in_fog(problem) if problem.params[SIGHT.name] else run_repair(problem, DSTAR_NARRATION, backward=True)


def run_in_fog(problem: SearchProblem) -> SearchOutcome:
    fresh, toward = fresh_search(problem, backward=True), _aiming(problem, backward=True)
    search, (fog, grid) = fresh.search, fog_over(problem.world, int(problem.params[SIGHT.name]))
    walk, recorder = walk_from(search.target), _recorder(problem, search.root)
    look_around(fog, grid, walk)
    task = FogTask(
        search,
        grid,
        toward(search.target),
        fresh.queue,
        recorder,
        problem.budget.trace_memory,
        fog,
        walk,
        toward,
        problem.world,
    )
    ending = drive(task, problem.budget)
    view = LpaView(walked(task.walk), fog.seen_at, toward, None, search)
    return _outcome(problem, DSTAR_NARRATION, task, ending, view.walk if ending.stop == FOUND else view.walk[:0], view)


def _aiming(problem: SearchProblem, backward: bool) -> Callable[[int], Estimator]:
    return partial(_toward, problem.heuristic.away_from if backward else problem.heuristic.toward, problem.world)


def _toward(estimator: Callable[[Map, Cell], Estimator], world: Map, cell: int) -> Estimator:
    return estimator(world, world.cell(cell))


def _recorder(problem: SearchProblem, root: int) -> Recorder:
    recorder = new_recorder() if problem.record else NOT_RECORDING
    recorder.note(BEGAN, root, NO_PARENT, 0.0, 0.0)
    return recorder


def _outcome(
    problem: SearchProblem, narration: Narration, task: RepairTask, ending: Termination, route: Ints, view: LpaView
) -> SearchOutcome:
    counts, trace = task.search.counts.tolist(), None
    if problem.record:
        shape = problem.world.height, problem.world.width
        trace = view.trace = trace_of(task.recorder, narration, Ranking(1.0, 1.0, LOW_H, IF_CHEAPER), shape, view)
    return SearchOutcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def is_optimal(problem: SearchProblem) -> bool:
    return not problem.params.get(SIGHT.name) and problem.heuristic.is_admissible(problem.world.geometry)


LPA = Algorithm(
    name="lpa",
    title="LPA*",
    summary="A* that repairs its last search when the map changes",
    aliases=("lifelong-planning",),
    group="Replanning",
    guarantee="least cost with an admissible heuristic",
    source="Koenig, Likhachev and Furcy 2004",
    narration=LPA_NARRATION,
    run=lambda problem: run_repair(problem, LPA_NARRATION, backward=False),
    is_optimal=is_optimal,
    uses_heuristic=True,
    uses_open_list=False,
    repairs=True,
    requires=(needs_costs_above_zero,),
)

DSTAR_LITE = Algorithm(
    name="dstar-lite",
    title="D* Lite",
    summary="LPA* from the goal, so that it can repair while the agent walks",
    group="Replanning",
    guarantee="least cost with an admissible heuristic; under fog, a route if there is one",
    source="Koenig and Likhachev 2002",
    narration=DSTAR_NARRATION,
    run=run_dstar_lite,
    is_optimal=is_optimal,
    parameters=(SIGHT,),
    uses_heuristic=True,
    uses_open_list=False,
    repairs=True,
    requires=(needs_costs_above_zero,),
    follows_agent=True,
    also_requires=needs_grid_for_sight,
    heuristic_caveat="It searches from the goal, so h is of the cost from the agent, shown here on its start.",
)
