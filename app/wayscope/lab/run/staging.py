"""Setting up a run: making its map, choosing its starts and goals, and giving its agents their algorithms."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from wayscope.agents.schemes import with_planning
from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.formats.symbol_traps import with_symbol_traps
from wayscope.lab.run.cases import AGENTS, RACE, Case, MapSpec
from wayscope.lab.run.schedule import Run
from wayscope.lab.spec.study import OWN, Trip
from wayscope.lab.spec.vocabulary import GEOMETRY, sides_of
from wayscope.races.line_up import name_of
from wayscope.races.race import with_rules
from wayscope.world.agent import Agent, default_name
from wayscope.world.generators import GENERATORS
from wayscope.world.generators.dice import Dice
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map
from wayscope.world.regions import largest_free_region
from wayscope.world.resources.random import refined
from wayscope.world.traps import Trap, Traps

DICE_PER_SEED = 1 << 32  # each query has its own random numbers, whatever the number of queries


@dataclass(frozen=True)
class StudyMap:
    ground: MapSpec
    plain: Map  # before traps and resources, so that cases which differ in those have the same queries
    world: Map

    def trip(self, query: int) -> Trip:
        """The start and goal of a query: a scenario's row, in shuffled order, or else two random connected cells."""
        if len(trips := self.ground.source.trips):
            return _as_trip(trips[self._shuffled[query - 1]])
        region = self._region_for(1)
        start, onward = self._dice(query).below(np.array([len(region), len(region) - 1]), 2).tolist()
        return self.world.cell(region[start]), self.world.cell(region[(start + 1 + onward) % len(region)])

    def named(self, trip: Trip) -> Trip:
        """A trip that the study itself gives. On a graph its ends are names."""
        return self.world.cell_on_map(trip[0], "the start"), self.world.cell_on_map(trip[1], "the goal")

    def trips(self, query: int, count: int) -> list[Trip]:
        """The starts and goals of `count` agents. No two share either, and fewer agents are a subset of more."""
        source = self.ground.source
        dice = self._dice(query)
        if not len(source.trips):
            region = self._region_for(count)
            starts, goals = (region[_shuffle(dice, len(region))[:count]].tolist() for _ in range(2))
            return list(zip(map(self.world.cell, starts), map(self.world.cell, goals), strict=True))
        # The benchmarks for many agents take a scenario's first rows.
        in_order = query == 1 and not source.by_length
        rows = source.trips if in_order else source.trips[_shuffle(dice, len(source.trips))]
        chosen = list[Trip]()
        taken = set[tuple[int, object]]()
        for trip in map(_as_trip, rows):
            if len(chosen) < count and taken.isdisjoint(enumerate(trip)):
                chosen.append(trip)
                taken.update(enumerate(trip))
        if len(chosen) < count:
            raise WayscopeError(f"the scenario has starts and goals for only {counted(len(chosen), 'agent')}")
        return chosen

    @cached_property
    def _shuffled(self) -> Ints:
        return _shuffle(self._dice(0), len(self.ground.source.trips))

    @cached_property
    def _region(self) -> Ints:
        return largest_free_region(self.plain, squeezing=True)

    def _region_for(self, count: int) -> Ints:
        if len(self._region) < max(count, 2):
            room = counted(len(self._region), "cell")
            raise WayscopeError(f"the map's largest open region has {room}: too few for {counted(count, 'agent')}")
        return self._region

    def _dice(self, query: int) -> Dice:
        copy: Any = dict(self.ground.settings).get("copy", 1)
        return Dice(((self.ground.seed + 1) * DICE_PER_SEED + copy) * DICE_PER_SEED + query)


@lru_cache(maxsize=2)  # runs come map by map
def _map_of(ground: MapSpec) -> StudyMap:
    settings: dict[str, Any] = dict(ground.settings)
    geometry = {name: settings.get(name) for name in GEOMETRY}
    seed = ground.seed + settings.get("copy", 1) - 1
    if ground.source.generator:
        generator = GENERATORS[ground.source.generator]
        size = sides_of(settings["size"])
        plain = generator.generate(*size, Grid().changed(**geometry), settings.get("density"), seed)
    else:
        plain = ground.source.unpacked()
        plain = plain.on_grid(plain.geometry.changed(**geometry))
    world = plain.changed(scheme=None, planner=None, params={}, racers=(), race_rules={})
    for name in settings.keys() & {"trap_period", "resources"}:
        world.check_is_grid(f"the setting {name}")
    if "trap_period" in settings:
        world = _with_traps(world, Trap(settings["trap_period"]), settings.get("trap_symbols", ""))
    if "resources" in settings:
        recipe = {name: settings[name] for name in ("resources", "outcomes", "dependent", "timed") if name in settings}
        world = refined(world, **recipe, risk=settings.get("risky", False), seed=seed)
    return StudyMap(ground, plain, world)


def _with_traps(world: Map, trap: Trap, symbols: str) -> Map:
    """The first of `symbols` that the map uses becomes traps, and the map's own traps take the same period."""
    timings = np.tile([trap.period, trap.phase, trap.active], (len(world.traps), 1))
    world = world.changed(traps=Traps(world.traps.cells, timings))
    used = {terrain.symbol for terrain, count in zip(world.legend.terrains, world.kind_counts, strict=False) if count}
    return with_symbol_traps(world, dict.fromkeys([one for one in symbols if one in used][:1], trap))


def _shuffle(dice: Dice, count: int) -> Ints:
    return np.argsort(dice.bits(count), kind="stable")


def _as_trip(row: Ints) -> Trip:
    (start_x, start_y), (goal_x, goal_y) = row.tolist()
    return (start_x, start_y), (goal_x, goal_y)


def staged(run: Run) -> Map:
    """A run as a map with its whole set-up. That map is what is measured, and what a row opens as in the window."""
    case = run.case
    study_map = _map_of(run.case.ground)
    if case.kind == RACE:
        return with_rules(study_map.world.changed(agents=_racers(case, study_map, run.query)), case.settings)
    if case.kind != AGENTS:
        return study_map.world.changed(agents=(replace(_single_agent(case, study_map, run.query), method=case.method),))
    methods = case.methods("team") or [case.method]
    crowd = _crowd(case, study_map, run.query)
    agents = tuple(replace(agent, method=methods[place % len(methods)]) for place, agent in enumerate(crowd))
    scheme, planner, at_goal = (case.settings.get(name) for name in ("scheme", "planner", "at_goal"))
    return with_planning(
        study_map.world.changed(agents=agents),
        scheme,
        planner,
        at_goal,
        case.planner_params,
        case.settings.get("ticks"),
    )


def _single_agent(case: Case, study_map: StudyMap, query: int) -> Agent:
    if case.queries == OWN and study_map.world.agents:
        return study_map.world.agents[0]
    return _agents(
        [study_map.named(case.queries[query - 1]) if isinstance(case.queries, tuple) else study_map.trip(query)]
    )[0]


def _crowd(case: Case, study_map: StudyMap, query: int) -> tuple[Agent, ...]:
    """Where the map or the study names too few agents, they are chosen as for any other query."""
    count = case.crowd_size
    if count > case.named_agents:
        return _agents(study_map.trips(query, count))
    if isinstance(case.queries, tuple):
        return _agents(list(map(study_map.named, case.queries[:count])))
    return study_map.world.agents[:count]


def _racers(case: Case, study_map: StudyMap, query: int) -> tuple[Agent, ...]:
    """One agent for each racer, from the map's own. If it has too few, all get the same start and goal."""
    methods = case.methods("racers")
    own = study_map.world.agents
    if case.queries != OWN or len(own) < len(methods):
        own = (_single_agent(case, study_map, query),) * len(methods)
    return tuple(
        replace(agent, name=name_of(method), method=method) for agent, method in zip(own, methods, strict=False)
    )


def _agents(trips: list[Trip]) -> tuple[Agent, ...]:
    return tuple(Agent(default_name(number), *trip) for number, trip in enumerate(trips, 1))
