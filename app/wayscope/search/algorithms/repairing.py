"""LPA* and D* Lite: one loop, run from the start or from the goal, that repairs its last search after a change."""

from collections.abc import Callable
from functools import partial

import numpy as np

from wayscope.search.algorithms.repair_script import RepairLens, repair_script
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT, walk_back
from wayscope.search.driver import FOUND, GAVE_UP, Ending, drive
from wayscope.search.fog import SIGHT, fog_over, look_around, walk_from, walked
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.lattice import lattice_of
from wayscope.search.memory import Memory
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.recorder import NOT_RECORDING, Recorder, new_recorder
from wayscope.search.repairs.loop import BEGAN
from wayscope.search.repairs.task import FogTask, KeptSearch, RepairTask, fresh_search
from wayscope.search.script import Script
from wayscope.search.trace import trace_of
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map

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
