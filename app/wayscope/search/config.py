"""Checking, reading and naming a `SolverConfig`: an algorithm with its heuristic, open list and parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.parameters import Parameter, Value, read_parameters
from wayscope.base.registry import Registry, spelling
from wayscope.search.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from wayscope.search.algorithms.pareto.objectives import OBJECTIVES
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.heuristics.on_graphs import TABLE
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.binary_heap import BINARY_HEAP
from wayscope.search.open_lists.entry import COUNT, OpenList
from wayscope.search.problem import Algorithm
from wayscope.search.ranking import REOPEN
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Grid
from wayscope.world.ground import Ground
from wayscope.world.map import Map


def algorithm_of(method: SolverConfig) -> Algorithm:
    return ALGORITHMS[DEFAULT_ALGORITHM if method.algorithm is None else method.algorithm]


def heuristic_of(method: SolverConfig) -> Heuristic:
    return HEURISTICS[(method.heuristic or "auto") if algorithm_of(method).uses_heuristic else "zero"]


def open_list_of(method: SolverConfig) -> OpenList:
    return OPEN_LISTS[(method.open_list or "auto") if algorithm_of(method).uses_open_list else "auto"]


def parameters_of(method: SolverConfig) -> tuple[Parameter, ...]:
    """Those of its algorithm, of its heuristic and of its open list."""
    algorithm = algorithm_of(method)
    of_list = (*open_list_of(method).parameters, COUNT) if algorithm.uses_open_list else ()
    return *algorithm.parameters, *heuristic_of(method).parameters, *of_list


def refusal_of(method: SolverConfig, world: Map) -> str:
    """Why the method cannot run on this map, with an alternative; or "" if it can."""
    return resolved_config(method).refusal_on(world)


def refusal_of_pairing(method: SolverConfig) -> str:
    algorithm, heuristic = algorithm_of(method), heuristic_of(method)
    refusal = heuristic.refusal_of_algorithm(algorithm) or algorithm.refusal_of_parts(heuristic, open_list_of(method))
    return refusal or heuristic.refusal_of_params(method.params) or _refusal_of_reopening(method)


def _refusal_of_reopening(method: SolverConfig) -> str:
    choice, open_list = REOPEN.read(method.params.get(REOPEN.name, REOPEN.default)), open_list_of(method)
    if choice == "true" and open_list.loses_entries:
        cause = "a cell that is reopened and then thrown away could become its own ancestor"
        return f"reopen cannot go with {open_list.name}, because {cause}: use another open list"
    # With diagonals of length 1, every heuristic that can overestimate on some grid does.
    keeps_order = open_list.exact and heuristic_of(method).is_admissible(Grid(diagonal=1.0))
    if choice == "false" and algorithm_of(method).needs_reopening and not keeps_order:
        cause = f"{algorithm_of(method).name} could miss a route with these settings unless it reopens"
        return f"{cause}: set reopen to auto"
    return ""


def is_interpreted(method: SolverConfig) -> bool:
    """Whether a plug-in has a part in it, so that its time says little beside a compiled search's."""
    return bool(algorithm_of(method).plugin or heuristic_of(method).plugin)


def checked_method(method: SolverConfig) -> SolverConfig:
    """The same method with the registries' own spellings, and its parameters as their types."""
    parts = SolverConfig(
        _registered(ALGORITHMS, method.algorithm, "algorithm"),
        _registered(HEURISTICS, method.heuristic, "heuristic"),
        _registered(OPEN_LISTS, method.open_list, "open_list"),
    )
    declared, former = parameters_of(parts), algorithm_of(parts).former_parameters
    for name in method.params:
        if all(spelling(one.name) != spelling(str(name)) for one in (*declared, *former)):
            _refuse_if_another_parts(name, algorithm_of(parts))
    return replace(parts, params=read_parameters(algorithm_of(parts).name, declared, method.params, former))


def _refuse_if_another_parts(name: str, algorithm: Algorithm) -> None:
    for registry, used in ((HEURISTICS, algorithm.uses_heuristic), (OPEN_LISTS, algorithm.uses_open_list)):
        owners = [part.name for part in registry if spelling(str(name)) in (one.name for one in part.parameters)]
        if owners:
            advice = "choose that too" if used else f"{algorithm.name} takes no {registry.kind}"
            message = f"{name} is a parameter of the {registry.kind} {listed(owners)}: {advice}"
            raise WayscopeError(message, ("params", name))
    if spelling(str(name)) == COUNT.name:
        message = f"count needs an algorithm that takes an open list, such as astar: {algorithm.name} keeps its own"
        raise WayscopeError(message, ("params", name))


def overridden(base: SolverConfig, changes: SolverConfig) -> SolverConfig:
    """`base` with whatever `changes` gives. It keeps only those parameters that the new parts take."""
    algorithm = base.algorithm if changes.algorithm is None else changes.algorithm
    heuristic = base.heuristic if changes.heuristic is None else changes.heuristic
    open_list = base.open_list if changes.open_list is None else changes.open_list
    taken = {
        parameter.name for parameter in parameters_of(checked_method(SolverConfig(algorithm, heuristic, open_list)))
    }
    kept = {name: value for name, value in base.params.items() if name in taken}
    return checked_method(SolverConfig(algorithm, heuristic, open_list, {**kept, **changes.params}))


def can_overestimate(algorithm: Algorithm, heuristic: Heuristic, grid: Grid) -> bool:
    """Straight lines are shorter than the grid's moves, so for them a heuristic is held to the distance as flown."""
    if heuristic.plugin:  # nothing is known of it, either way
        return False
    if not algorithm.any_angle or heuristic.is_automatic or grid.kind == "graph" or heuristic is TABLE:
        return not heuristic.is_admissible(grid)
    if heuristic.knows_map:
        return True
    world, cells = Map(Ground(np.zeros((5, 5), np.uint8), geometry=grid)), product(range(5), range(5))
    estimator = heuristic.toward(world, (2, 2))
    return any(
        estimator.estimate(world.number(cell)) > grid.straight_distance(cell, (2, 2)) * (1 + 1e-9) for cell in cells
    )


def method_from(algorithm: str | None, settings: Mapping[str, Any]) -> SolverConfig:
    """A method from one flat set of settings, in which `heuristic` and `open_list` stand among the parameters."""
    parts = {spelling(name): value for name, value in settings.items()}
    params = {name: value for name, value in settings.items() if spelling(name) not in ("heuristic", "openlist")}
    return SolverConfig(algorithm, parts.get("heuristic"), parts.get("openlist"), params)


def read_assignments(texts: list[str]) -> dict[str, str]:
    """Texts of the form KEY=VALUE."""
    pairs = [[side.strip() for side in text.partition("=")] for text in texts]
    for text, (key, _, value) in zip(texts, pairs, strict=True):
        if not (key and value):
            raise WayscopeError(f"a parameter is written KEY=VALUE, such as weight=2, not {quoted(text)}")
    return {key: value for key, _, value in pairs}


def parse_method(text: str) -> SolverConfig:
    """Read `ALGORITHM[:KEY=VALUE,...]`, such as `astar:heuristic=euclidean,weight=2`."""
    algorithm, _, rest = text.partition(":")
    assignments: list[str] = []
    for piece in rest.split(",") if rest.strip() else []:
        if assignments and "=" not in piece and spelling(assignments[-1].partition("=")[0].strip()) == OBJECTIVES.name:
            assignments[-1] += f",{piece}"  # the one value that may hold commas
        else:
            assignments.append(piece)
    return checked_method(method_from(algorithm.strip(), read_assignments(assignments)))


def settings_of(method: SolverConfig) -> dict[str, str]:
    """What a method gives beyond its algorithm, as `parse_method` would read it."""
    given = {"heuristic": method.heuristic, "open_list": method.open_list, **method.params}
    return {
        key: value if isinstance(value, str) else str(value).lower().removesuffix(".0")
        for key, value in given.items()
        if value is not None
    }


def given_parameters(method: SolverConfig) -> dict[str, str]:
    """As `settings_of`, without the heuristic and the open list."""
    return {name: value for name, value in settings_of(method).items() if name in method.params}


def method_text(method: SolverConfig) -> str:
    """The reverse of `parse_method`."""
    settings = ",".join(f"{key}={value}" for key, value in settings_of(method).items())
    return algorithm_of(method).name + (f":{settings}" if settings else "")


def _registered(registry: Registry[Any], name: str | None, key: str) -> str | None:
    try:
        return None if name is None else str(registry[name].name)
    except WayscopeError as error:
        raise WayscopeError(str(error), (key,)) from None


# A method with its parts looked up and its parameters filled in. Checking one takes longer than a short search.


@dataclass(frozen=True)
class ResolvedConfig:
    algorithm: Algorithm
    heuristic: Heuristic
    open_list: OpenList
    params: Mapping[str, Value]
    refusal: str  # why these parts cannot work together, on any map

    def refusal_on(self, world: Map) -> str:
        for requirement in self.algorithm.also_requires(self.params):
            if reason := requirement(self.algorithm.name, world):
                return reason
        return self.algorithm.refusal(world) or self.heuristic.refusal(world) or self.refusal


def resolved_config(method: SolverConfig) -> ResolvedConfig:
    try:
        return _remembered(method.algorithm, method.heuristic, method.open_list, **method.params)
    except TypeError:  # a value that cannot be a key, such as a list
        return _looked_up(method)


def forget_resolved_configs() -> None:
    """For when a name has come to mean another entry."""
    _remembered.cache_clear()


@lru_cache(maxsize=256, typed=True)
def _remembered(
    algorithm: str | None, heuristic: str | None, open_list: str | None, /, **params: Any
) -> ResolvedConfig:
    return _looked_up(SolverConfig(algorithm, heuristic, open_list, params))


def _looked_up(method: SolverConfig) -> ResolvedConfig:
    method = checked_method(method)
    params = {parameter.name: parameter.default for parameter in parameters_of(method)} | dict(method.params)
    open_list = open_list_of(method)
    if open_list is AUTO and params.get(COUNT.name):
        open_list = BINARY_HEAP
    parts = algorithm_of(method), heuristic_of(method), open_list
    return ResolvedConfig(*parts, params, refusal_of_pairing(method))
