"""The facts for the report's account of how a study was run. assets/report/method.html shows them."""

from dataclasses import dataclass, replace
from pathlib import PurePath

from wayscope.base.errors import some_names
from wayscope.lab.run.cases import AGENTS, RACE, SEARCH, Case
from wayscope.lab.run.schedule import Schedule, query_count, schedule_of
from wayscope.lab.spec.sources import MapSource
from wayscope.lab.spec.study import Axis, Option, Part, Setting, Settings
from wayscope.world.grid import Grid

RUNS = {SEARCH: "one search", AGENTS: "one plan for all the agents", RACE: "one racer’s part in a race"}
TIMED = {SEARCH: "the search alone", AGENTS: "the planning", RACE: "the racer’s search"}


@dataclass(frozen=True)
class PartFacts:
    name: str
    run_is: str
    maps: list[str]
    settings_by_map: list[tuple[str, Settings]]
    movement: list[str]
    queries: list[str]
    settings: Settings
    varied: dict[str, list[Option]]  # for each axis, the options that some run uses
    time_limits: list[float]
    combinations: int


def describe_part(part: Part, schedule: Schedule) -> PartFacts:
    cases = _cases_of(part, schedule)
    sources = {case.source.name: case.source for case in cases}.values()
    return PartFacts(
        name=part.name,
        run_is=", or ".join(dict.fromkeys(RUNS[case.kind] for case in cases)).capitalize(),
        maps=[_map_name(source) for source in sources],
        settings_by_map=[
            (one.name or one.generator or PurePath(one.file).name, one.settings) for one in part.maps if one.settings
        ],
        movement=_movement(cases),
        queries=_queries(part, cases),
        settings=part.settings,
        varied={axis.name: _options_used(axis, cases) for axis in part.axes},
        time_limits=sorted({case.number("time_limit", 0) for case in cases}),
        combinations=len(cases),
    )


def are_values_of(options: list[Option], setting: str) -> bool:
    """Whether each option gives this one setting and no other."""
    return all(list(option.settings) == [setting] for option in options)


def as_yaml(value: Setting) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(value)}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _cases_of(part: Part, schedule: Schedule) -> list[Case]:
    """A case knows its part only by name, so a part that shares its name is scheduled again, alone."""
    if sum(other.name == part.name for other in schedule.study.parts) > 1:
        schedule = schedule_of(replace(schedule.study, parts=(part,)))
    return [case for case in schedule.stems if case.labels["part"] == part.name]


def _map_name(source: MapSource) -> str:
    if source.generator:
        return f"{source.name} (generated)"
    file = PurePath(source.origin).name  # a report is shared, so it names no folders
    files = [] if file == source.name else [file]
    if source.scenario:
        files.append(PurePath(source.scenario).name)
    return f"{source.name} ({', '.join(files)})" if files else source.name


def _movement(cases: list[Case]) -> list[str]:
    """Where maps differ in their rules, each rule names its maps."""
    maps_by_rules: dict[str, dict[str, None]] = {}
    for case in cases:
        if case.grid:
            maps_by_rules.setdefault(_rules(case.grid), {})[case.source.name] = None
    every_map = {case.source.name for case in cases}
    return [
        rules if set(maps) == every_map else f"{rules}, on {some_names(list(maps))}"
        for rules, maps in maps_by_rules.items()
    ]


def _rules(grid: Grid) -> str:
    words = [f"{grid.kind.capitalize()} grid", *grid.describe().split(" · ")]
    if grid.moves == 8 and grid.diagonal == Grid().diagonal:
        words.append("diagonals cost √2")  # `describe` names only an unusual cost
    return ", ".join(words)


def _queries(part: Part, cases: list[Case]) -> list[str]:
    if isinstance(part.queries, str):
        return ["Each map’s own starts and goals"]
    if isinstance(part.queries, tuple):
        return [f"{start} to {goal}" for start, goal in part.queries]
    counts = [query_count(case) for case in cases] or [0]
    origins = dict.fromkeys(
        "from its scenario" if len(case.source.trips) else "at random in its largest open region" for case in cases
    )
    many = f"{min(counts):,} to {max(counts):,}" if min(counts) < max(counts) else f"{max(counts):,}"
    return [f"{many} on each map, with starts and goals drawn {', or '.join(origins)}"]


def _options_used(axis: Axis, cases: list[Case]) -> list[Option]:
    used = {case.labels.get(axis.name) for case in cases}
    return [option for option in axis.options if option.label in used]
