"""The race: every racer thinks at one speed and then travels, so a quick search can beat a better route."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from wayscope.base.errors import WayscopeError
from wayscope.base.parameters import Number, Value
from wayscope.races.line_up import Entrant, line_up
from wayscope.search.config import refusal_of
from wayscope.search.driver import Budget, read_seed
from wayscope.search.result import Result
from wayscope.search.solver import DEFAULT_BUDGET, find_route
from wayscope.world.grid import Ints
from wayscope.world.map import Map

THINK_RATE = Number("think_rate", "Cells that a racer expands in one tick", 20, 0.001, 1e12, slider_most=200)
TRAP_PENALTY = Number("trap_penalty", "Ticks for which a trap hit stuns a racer", 10, 0, 1e12, slider_most=50)
RULES = (THINK_RATE, TRAP_PENALTY)
TIED = 1e-9


@dataclass(frozen=True, eq=False)
class Racer:
    """Without a route it has only thought: its `path` is empty, and its place and other times are None."""

    name: str
    algorithm: str
    agent: str | None  # the map's agent whose costs it has
    status: str
    reason: str | None  # why there is no route
    place: int | None
    finish: float | None
    thinking: float
    travel: float | None
    penalty: float | None
    expanded: int
    trap_hits: int | None
    search_ms: float
    interpreted: bool
    path: Ints = field(repr=False)
    entrant: Entrant = field(repr=False)
    result: Result = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.repr}
        scanned = {} if self.result.scanned is None else {"scanned": self.result.scanned}
        return values | scanned | {"path": self.result.grid.spelled(self.path)}


@dataclass(frozen=True, eq=False)
class Race:
    racers: tuple[Racer, ...]  # best first
    think_rate: float
    trap_penalty: float
    line_up: tuple[Racer, ...] = field(repr=False)  # the same racers, as they were entered

    @property
    def duration(self) -> float:
        """When the last racer arrives, or stops searching."""
        return max(racer.thinking if racer.finish is None else racer.finish for racer in self.racers)

    @property
    def movement(self) -> dict[str, Value | None]:
        return self.racers[0].result.movement

    def with_names(self) -> "Race":
        """As the user gets it: on a graph, its routes are lists of names."""
        named = {racer: replace(racer, path=racer.result.with_names().path) for racer in self.racers}
        return replace(self, racers=tuple(named.values()), line_up=tuple(named[racer] for racer in self.line_up))

    def to_json(self) -> dict[str, Any]:
        rules = {"think_rate": self.think_rate, "trap_penalty": self.trap_penalty, "movement": self.movement}
        return {"racers": [racer.to_json() for racer in self.racers], **rules}


def rules_of(world: Map) -> tuple[float, float]:
    """Its think rate and its trap penalty."""
    think_rate, trap_penalty = (float(world.settings.race_rules.get(rule.name, rule.default)) for rule in RULES)
    return think_rate, trap_penalty


def with_rules(world: Map, given: Mapping[str, object]) -> Map:
    """A rule that is None or not given stays as the map has it."""
    rules = {}
    for rule, old in zip(RULES, rules_of(world), strict=True):
        try:
            value = old if given.get(rule.name) is None else float(rule.read(given[rule.name]))
        except WayscopeError as error:
            raise WayscopeError(str(error), (rule.name,)) from None
        if value != rule.default:
            rules[rule.name] = value
    return world if rules == world.settings.race_rules else world.changed(race_rules=rules)


def run_race(
    world: Map,
    start: object = None,
    goal: object = None,
    algorithms: Sequence[str] | None = None,
    *,
    think_rate: object = None,
    trap_penalty: object = None,
    budget: Budget = DEFAULT_BUDGET,
    seed: int = 0,
    record: bool = False,
) -> Race:
    rules = rules_of(with_rules(world, {THINK_RATE.name: think_rate, TRAP_PENALTY.name: trap_penalty}))
    entrants = line_up(world, start, goal, algorithms)
    return judge(entrants, search_all(entrants, budget, read_seed(seed), record), *rules)


def search_all(
    entrants: Sequence[Entrant], budget: Budget, seed: int, record: bool, search: Callable[..., Result] = find_route
) -> list[Result]:
    """Each has the whole time limit, so that a slow racer takes nothing from the next. The recordings share theirs."""
    for entrant in entrants:
        if refusal := refusal_of(entrant.method, entrant.world):
            raise WayscopeError(f"racer '{entrant.name}': {refusal}")
    results, done = [], 0
    for one in entrants:
        own = replace(budget, trace_memory=budget.trace_memory // len(entrants), on_progress=_after(done, budget))
        results.append(search(one.world, one.start, one.goal, one.method, own, record, seed, agent=one.agent))
        done += results[-1].expanded
    return results


def judge(entrants: Sequence[Entrant], results: Sequence[Result], think_rate: float, trap_penalty: float) -> Race:
    """Time and place the racers. Other rules need no new searches."""
    racers = [_timed(*pair, think_rate, trap_penalty) for pair in zip(entrants, results, strict=True)]
    finishes = sorted((racer.finish, index) for index, racer in enumerate(racers) if racer.finish is not None)
    place, time_of_place = 0, -math.inf
    for rank, (finish, index) in enumerate(finishes, 1):
        if not math.isclose(finish, time_of_place, rel_tol=TIED):
            place, time_of_place = rank, finish
        racers[index] = replace(racers[index], place=place)
    best_first = sorted(racers, key=lambda racer: racer.place or math.inf)
    return Race(tuple(best_first), think_rate, trap_penalty, tuple(racers))


def _timed(entrant: Entrant, result: Result, think_rate: float, trap_penalty: float) -> Racer:
    thinking, penalty, finish = result.expanded / think_rate, None, None
    if result.cost is not None:
        penalty = (result.trap_hits or 0) * trap_penalty
        finish = thinking + result.cost + penalty
    return Racer(
        name=entrant.name,
        algorithm=result.algorithm,
        agent=result.agent,
        status=result.status,
        reason=result.reason,
        place=None,
        finish=finish,
        thinking=thinking,
        travel=result.cost,
        penalty=penalty,
        expanded=result.expanded,
        trap_hits=result.trap_hits,
        search_ms=result.search_ms,
        interpreted=result.interpreted,
        path=result.path,
        entrant=entrant,
        result=result,
    )


def _after(earlier: int, budget: Budget) -> Callable[[int], None] | None:
    """Report one search's progress on top of the work of those before it."""
    report = budget.on_progress
    return (lambda done: report(earlier + done)) if report else None
