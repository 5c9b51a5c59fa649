"""A case: one map under one combination of settings, with those that do not apply to it taken out."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from wayscope.agents.planners import PLANNERS
from wayscope.agents.schemes import COOPERATIVE, SCHEMES
from wayscope.base.errors import WayscopeError
from wayscope.base.limits import TIME_LIMIT_SECONDS
from wayscope.base.parameters import Value
from wayscope.formats.scenario import crowd_grid
from wayscope.lab.run.redaction import without_folders
from wayscope.lab.spec.measures import INTERPRETED, Row
from wayscope.lab.spec.sources import MapSource
from wayscope.lab.spec.study import OWN, Queries, Setting, Settings
from wayscope.lab.spec.vocabulary import DEFAULT_SIZE, GEOMETRY, OF_GROUND, RESOURCE_SETTINGS, TRAP_SETTINGS
from wayscope.plugins.messages import Plugin
from wayscope.races.race import THINK_RATE, TRAP_PENALTY
from wayscope.search.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from wayscope.search.config import parameters_of, parse_method
from wayscope.world.agent import SolverConfig
from wayscope.world.generators import GENERATORS
from wayscope.world.grid import Grid, movement_of

SEARCH, AGENTS, RACE = "search", "agents", "race"  # the kinds of run, named as the workspaces that show them
PLANNING = ("scheme", "planner", "at_goal", "ticks", "agents", "team")
METHOD_PARTS = ("algorithm", "heuristic", "open_list")
DEFAULT_CROWD = 10


@dataclass(frozen=True)
class MapSpec:
    """All that decides a map."""

    source: MapSource
    settings: tuple[tuple[str, Setting], ...]
    seed: int


@dataclass(frozen=True, eq=False)
class Case:
    source: MapSource
    settings: Settings  # only those that apply
    queries: Queries
    seed: int
    racer: int | None  # a race has a case for each racer, from 1
    labels: Row  # its part, its map's name, and its label on each axis
    plugins: tuple[Plugin, ...] = ()  # those that it uses
    loaded: tuple[Plugin, ...] = ()  # all of them, for a worker: the map's own agents may name others

    @cached_property
    def kind(self) -> str:
        return kind_of(self.settings)

    @cached_property
    def ground(self) -> MapSpec:
        settings = tuple((name, self.settings[name]) for name in OF_GROUND if name in self.settings)
        return MapSpec(self.source, settings, self.seed)

    @cached_property
    def grid(self) -> Grid | None:
        """None if the settings give no grid, in which case every run is refused with the reason."""
        with suppress(WayscopeError):
            return self.source.grid.changed(**{name: self.settings.get(name) for name in GEOMETRY})
        return None

    @property
    def named_agents(self) -> int:
        """How many agents have a start and a goal from the study's own list, or from the map."""
        if isinstance(self.queries, tuple):
            return len(self.queries)
        return self.source.own_agents if self.queries == OWN else 0

    @property
    def crowd_size(self) -> int:
        return int(self.number("agents", self.named_agents or len(self.texts("team")) or DEFAULT_CROWD))

    @cached_property
    def method(self) -> SolverConfig:
        return _method_of(self.settings)

    @cached_property
    def columns(self) -> Row:
        """What every row of this case holds."""
        source = self.source
        settings = {name: " | ".join(v) if isinstance(v, tuple) else v for name, v in self.settings.items()}
        provenance = {"map_source": source.origin, "map_options": source.options, "map_digest": source.digest}
        labels = {name: label for name, label in self.labels.items() if label is not None}
        settings |= {INTERPRETED: True} if self.plugins else {}
        movement = movement_of(self.grid) if self.grid else {}
        placing: Row = {"scenario": source.scenario, "seed": self.seed, "racer": self.racer}
        return without_folders({**movement, **settings, **labels, **provenance, **placing})

    def number(self, name: str, default: float) -> float:
        value = self.settings.get(name, default)
        assert isinstance(value, int | float)
        return value

    def texts(self, name: str) -> tuple[str, ...]:
        value = self.settings.get(name, ())
        assert isinstance(value, tuple)
        return value

    def methods(self, name: str) -> list[SolverConfig]:
        """The `racers` or the `team`. Each also takes those of the study's settings that it does not give itself."""
        return [_method_of({**self.settings, **own}) for own in _members(self.settings, name)]

    @property
    def planner_params(self) -> dict[str, Value]:
        return _among(self.settings, _planner_parameters(self.settings))


def kind_of(settings: Settings) -> str:
    if "racers" in settings:
        return RACE
    return AGENTS if any(name in settings for name in PLANNING) else SEARCH


def with_crowd_moves(case: Case) -> Case:
    """Give agents from a scenario their `moves` as a setting, so that it is part of each run's key."""
    from_scenario = case.kind == AGENTS and len(case.source.trips) > 0 and case.crowd_size > case.named_agents
    if from_scenario and case.grid and (grid := crowd_grid(case.grid)) != case.grid:
        return replace(case, settings={**case.settings, "moves": grid.moves})
    return case


def merged(layers: list[Settings]) -> dict[str, Setting]:
    """Merge settings, later ones overriding earlier ones. `astar:weight=2` becomes an algorithm and a weight."""
    has_members = any("racers" in layer or "team" in layer for layer in layers)
    settings: dict[str, Setting] = {}
    for layer in layers:
        settings |= layer
        if ":" in str(layer.get("algorithm")) and not has_members:
            settings |= _as_settings(parse_method(str(layer["algorithm"])))
    return settings


def applying(settings: Settings, source: MapSource) -> dict[str, Setting]:
    """The settings that affect a run on this map. Dijkstra has no weight, for example, and a file has no size."""
    settings = {"time_limit": float(TIME_LIMIT_SECONDS), "size": DEFAULT_SIZE, **settings}
    kind = kind_of(settings)
    names = ["time_limit", "memory", *_ground_names(settings, source)]
    if kind == RACE:
        names += ["racers", THINK_RATE.name, TRAP_PENALTY.name]
    if kind == AGENTS:
        names += [*PLANNING, THINK_RATE.name, *_planner_parameters(settings)]
    for own in _members(settings, "racers" if kind == RACE else "team"):
        names += [name for name in _as_settings(_method_of({**settings, **own})) if name not in own]
    searches = kind == SEARCH or (kind == AGENTS and "team" not in settings)
    return {name: settings[name] for name in names if name in settings} | (
        _as_settings(_method_of(settings)) if searches else {}
    )


def _ground_names(settings: Settings, source: MapSource) -> list[str]:
    names = [name for name in GEOMETRY if settings.get("grid") != "hex" or name in ("grid", "layout")]
    if source.generator:
        names += ["size", "copy"]
        if GENERATORS[source.generator].density:
            names.append("density")
    if "trap_period" in settings:
        names += TRAP_SETTINGS
    if "resources" in settings:
        names += RESOURCE_SETTINGS
    return names


def _members(settings: Settings, name: str) -> list[dict[str, Setting]]:
    texts = settings.get(name, ())
    assert isinstance(texts, tuple)
    return [_as_settings(parse_method(text)) for text in texts]


def _method_of(settings: Settings) -> SolverConfig:
    algorithm = ALGORITHMS[settings.get("algorithm", DEFAULT_ALGORITHM)]
    heuristic = settings.get("heuristic") if algorithm.uses_heuristic else None
    open_list = settings.get("open_list") if algorithm.uses_open_list else None
    names = algorithm.name, str(heuristic) if heuristic else None, str(open_list) if open_list else None
    return SolverConfig(*names, _among(settings, [one.name for one in parameters_of(SolverConfig(*names))]))


def _as_settings(method: SolverConfig) -> dict[str, Setting]:
    parts = {name: getattr(method, name) for name in METHOD_PARTS}
    return {name: value for name, value in parts.items() if value is not None} | dict(method.params)


def _planner_parameters(settings: Settings) -> list[str]:
    planner = settings.get("planner") or SCHEMES[settings.get("scheme", COOPERATIVE.name)].default_planner
    return [one.name for one in PLANNERS[planner].parameters]


def _among(settings: Settings, names: list[str]) -> dict[str, Value]:
    return {name: value for name, value in settings.items() if name in names and not isinstance(value, tuple)}
