"""LPA* and D* Lite: one loop, run from the start or from the goal, that repairs its last search after a change."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wayscope.search.algorithms.lpa.loop import (
    BEGAN,
    CHANGES_LEFT,
    IN_QUEUE,
    LABEL,
    MOST_UPDATES,
    NO_ENTRY,
    Repair,
    follow_plan,
    repair,
)
from wayscope.search.algorithms.lpa.narration import RepairLens, repair_script
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT, walk_back
from wayscope.search.driver import FOUND, GAVE_UP, Ending, drive
from wayscope.search.heuristics.entry import Estimator, Heuristic
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.problem import Algorithm, Memory, Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LOW_H, STATE_BITS, Ranking
from wayscope.search.space.fog import (
    SIGHT,
    Fog,
    Walk,
    bytes_of,
    fog_over,
    look_around,
    walk_from,
    walked,
    with_room_to_go_on,
)
from wayscope.search.space.grid import Lattice, lattice_of
from wayscope.search.trace.narration import Script
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import trace_of
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map

# What LPA* and D* Lite keep between searches, and the tasks that drive their loop, with fog and without.

JUST_BELOW = 1 - 1e-7  # far more than rounding can add to a key


@dataclass
class KeptSearch:
    world: Map
    heuristic: Heuristic
    search: Repair
    queue: LazyHeap

    def copy(self) -> "KeptSearch":
        search = self.search._replace(labels=self.search.labels.view(np.uint8).copy().view(LABEL))
        return replace(self, search=search, queue=LazyHeap(*(array.copy() for array in self.queue)))

    def fits(self, query: Query, backward: bool) -> bool:
        old, new, search = self.world, query.world, self.search
        root, target = _ends(query, backward)
        same_ends = (search.backward, search.root) == (backward, root) and (backward or search.target == target)
        same_grid = old.kinds.shape == new.kinds.shape and old.geometry == new.geometry
        return same_ends and same_grid and self.heuristic.name == query.heuristic.name

    def brought_to(self, query: Query) -> "KeptSearch":
        """Ready to repair on the query's map. It shares this one's arrays."""
        old, new, search, queue = self.world, query.world, self.search, self.queue
        changed = np.flatnonzero(old.kinds != new.kinds if old.legend == new.legend else old.costs != new.costs)
        counts = np.zeros_like(search.counts)
        counts[CHANGES_LEFT], counts[[IN_QUEUE, MOST_OPEN]] = len(changed), search.counts[IN_QUEUE]
        target = _ends(query, search.backward)[1]
        if query.heuristic.knows_map or old.cost_range[0] != new.cost_range[0]:  # every h may have changed
            km, queue = 0.0, _tidied(queue, search, forget_keys=True)
        else:
            km = search.km + query.heuristic.away_from(new, new.cell(search.target)).estimate(*new.cell(target))
        return KeptSearch(
            new, query.heuristic, search._replace(target=target, km=km, changed=changed, counts=counts), queue
        )


def fresh_search(query: Query, backward: bool) -> KeptSearch:
    """Nothing is known, and the root is the one change."""
    root, target = _ends(query, backward)
    blank = np.array([(math.inf, math.inf, NO_ENTRY, NO_PARENT)], LABEL).view(np.int64)
    labels, counts = np.tile(blank, query.world.kinds.size).view(LABEL), np.zeros(CHANGES_LEFT + 1, np.int64)
    counts[CHANGES_LEFT] = 1
    # With an h that overestimates, no key tells which risen costs matter, so they all go first.
    raise_share = JUST_BELOW if query.heuristic.is_admissible(query.world.geometry) else 0.0
    straightens = query.world.geometry.has_short_diagonals
    search = Repair(root, target, backward, 0.0, raise_share, straightens, labels, np.array([root], np.int64), counts)
    return KeptSearch(query.world, query.heuristic, search, empty_heap())


def _ends(query: Query, backward: bool) -> tuple[int, int]:
    start, goal = query.world.number(query.start), query.world.number(query.goal)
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
    lattice: Lattice
    heuristic: Estimator
    queue: LazyHeap
    recorder: Recorder
    trace_memory: int

    def advance(self, allowance: int) -> int:
        return repair(self.search, self.lattice, self.heuristic, self.queue, self.recorder, allowance)

    def make_room(self) -> None:
        if not self.queue.has_room(MOST_UPDATES):
            self.queue = _tidied(self.queue, self.search)
        self.recorder = with_room_for(self.recorder, MOST_UPDATES + 1, self.trace_memory)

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

    def advance(self, allowance: int) -> int:
        if self.search.counts[CHANGES_LEFT] and self.walk.stands_on() != self.search.target:
            self._aim_at(int(self.walk.stands_on()))
        if (stop := super().advance(allowance)) != FOUND:
            return stop
        self.search = self.search._replace(changed=self.fog.surprises)
        return follow_plan(self.search, self.lattice, self.fog, self.walk, self.recorder, allowance)

    def make_room(self) -> None:
        super().make_room()
        self.walk = with_room_to_go_on(self.walk)

    def bytes_held(self) -> int:
        return super().bytes_held() + bytes_of(self.fog, self.walk)

    def _aim_at(self, cell: int) -> None:
        self.heuristic = self.toward(cell)
        y, x = divmod(self.search.target, self.lattice.width)
        self.search = self.search._replace(target=cell, km=self.search.km + self.heuristic.estimate(x, y))


# LPA* and D* Lite: one loop, run from the start or from the goal, that repairs its last search after a change.

LPA_SCRIPT, DSTAR_SCRIPT = repair_script("goal", walks=False), repair_script("agent", walks=True)


def run_repair(query: Query, script: Script, backward: bool) -> Outcome:
    memory, toward = query.memory or Memory(), _aiming(query, backward)
    last, memory.kept = memory.kept, None
    fitting = last if isinstance(last, KeptSearch) and last.fits(query, backward) else None
    kept = fitting.brought_to(query) if fitting else fresh_search(query, backward)
    search, memory.was_used = kept.search, fitting is not None
    recorder = _recorder(query, search.root)
    task = RepairTask(
        search, lattice_of(query.world), toward(search.target), kept.queue, recorder, query.budget.trace_memory
    )
    ending = drive(task, query.budget)
    if ending.stop != GAVE_UP:
        kept.queue, memory.kept = task.queue, kept
    route = np.empty(len(search.labels), np.int64)
    route = route[: walk_back(search.labels, search.target, route) if ending.stop == FOUND else 0].copy()
    changes = len(search.changed) if fitting else None
    lens = RepairLens(np.array([search.target]), np.empty(0), toward, changes, search)
    return _outcome(query, script, task, ending, route if backward else route[::-1], lens)


def run_dstar_lite(query: Query) -> Outcome:
    return run_in_fog(query) if query.params[SIGHT.name] else run_repair(query, DSTAR_SCRIPT, backward=True)


def run_in_fog(query: Query) -> Outcome:
    fresh, toward = fresh_search(query, backward=True), _aiming(query, backward=True)
    search, (fog, lattice) = fresh.search, fog_over(query.world, int(query.params[SIGHT.name]))
    walk, recorder = walk_from(search.target), _recorder(query, search.root)
    look_around(fog, lattice, walk)
    task = FogTask(
        search, lattice, toward(search.target), fresh.queue, recorder, query.budget.trace_memory, fog, walk, toward
    )
    ending = drive(task, query.budget)
    lens = RepairLens(walked(task.walk), fog.seen_at, toward, None, search)
    return _outcome(query, DSTAR_SCRIPT, task, ending, lens.walk if ending.stop == FOUND else lens.walk[:0], lens)


def _aiming(query: Query, backward: bool) -> Callable[[int], Estimator]:
    return partial(_toward, query.heuristic.away_from if backward else query.heuristic.toward, query.world)


def _toward(estimator: Callable[[Map, Cell], Estimator], world: Map, cell: int) -> Estimator:
    return estimator(world, world.cell(cell))


def _recorder(query: Query, root: int) -> Recorder:
    recorder = new_recorder() if query.record else NOT_RECORDING
    recorder.note(BEGAN, root, NO_PARENT, 0.0, 0.0)
    return recorder


def _outcome(query: Query, script: Script, task: RepairTask, ending: Ending, route: Ints, lens: RepairLens) -> Outcome:
    counts, trace = task.search.counts.tolist(), None
    if query.record:
        shape = query.world.height, query.world.width
        trace = lens.trace = trace_of(task.recorder, script, Ranking(1.0, 1.0, LOW_H, IF_CHEAPER), shape, lens)
    return Outcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def is_optimal(query: Query) -> bool:
    return not query.params.get(SIGHT.name) and query.heuristic.is_admissible(query.world.geometry)


LPA = Algorithm(
    name="lpa",
    title="LPA*",
    summary="A* that repairs its last search when the map changes",
    aliases=("lifelong-planning",),
    group="Replanning",
    guarantee="least cost with an admissible heuristic",
    source="Koenig, Likhachev and Furcy 2004",
    script=LPA_SCRIPT,
    run=lambda query: run_repair(query, LPA_SCRIPT, backward=False),
    is_optimal=is_optimal,
    uses_heuristic=True,
    uses_open_list=False,
    repairs=True,
)

DSTAR_LITE = Algorithm(
    name="dstar-lite",
    title="D* Lite",
    summary="LPA* from the goal, so that it can repair while the agent walks",
    group="Replanning",
    guarantee="least cost with an admissible heuristic; under fog, a route if there is one",
    source="Koenig and Likhachev 2002",
    script=DSTAR_SCRIPT,
    run=run_dstar_lite,
    is_optimal=is_optimal,
    parameters=(SIGHT,),
    uses_heuristic=True,
    uses_open_list=False,
    repairs=True,
    follows_agent=True,
)
