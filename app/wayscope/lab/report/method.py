"""The report's account of how a study was run, worked out from the study itself."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from wayscope.base.errors import some_names
from wayscope.lab.report.display import label_shown, shown
from wayscope.lab.report.markup import Html, card, definitions, joined, tag
from wayscope.lab.report.summary import KEPT
from wayscope.lab.run.cases import AGENTS, RACE, SEARCH, Case
from wayscope.lab.run.plugin_use import TIMING_NOTE
from wayscope.lab.run.schedule import Schedule, query_count, schedule_of
from wayscope.lab.spec.measures import title_of
from wayscope.lab.spec.sources import MapSource
from wayscope.lab.spec.study import Axis, MapEntry, Option, Part, Settings
from wayscope.world.grid import Grid

MOST_LISTED = 40
RUNS = {SEARCH: "one search", AGENTS: "one plan for all the agents", RACE: "one racer’s part in a race"}
TIMED = {SEARCH: "the search alone", AGENTS: "the planning", RACE: "the racer’s search"}


def method_cards(schedule: Schedule) -> Html:
    cards = (_part_card(part, _cases_of(part, schedule)) for part in schedule.study.parts)
    return joined([*cards, _measuring_card(schedule)])


def _cases_of(part: Part, schedule: Schedule) -> list[Case]:
    """A case knows its part only by name, so a part that shares its name is scheduled again, alone."""
    if sum(other.name == part.name for other in schedule.study.parts) > 1:
        schedule = schedule_of(replace(schedule.study, parts=(part,)))
    return [case for case in schedule.stems if case.labels["part"] == part.name]


def _part_card(part: Part, cases: list[Case]) -> Html:
    sources = {case.source.name: case.source for case in cases}.values()
    limits = sorted({case.number("time_limit", 0) for case in cases})
    facts = [
        ("A run is", ", or ".join(dict.fromkeys(RUNS[case.kind] for case in cases)).capitalize()),
        ("Maps", _listed(map(_map, sources), "; ")),
        ("Set by map", _listed((_own_settings(entry) for entry in part.maps if entry.settings), "; ")),
        ("Movement", _movement(cases)),
        ("Queries", _queries(part, cases)),
        ("Held fixed", _code(part.settings) if part.settings else "Nothing: every setting has its default"),
        *((f"Varied: {title_of(axis.name).lower()}", _options(axis, cases)) for axis in part.axes),
        ("Time limit", " or ".join(f"{shown(limit)} s" for limit in limits) + " a run"),
        ("Combinations", f"{len(cases):,} of map and settings. A setting is crossed only with what it affects."),
    ]
    return card(tag("h3", f"What was run: {part.name}" if part.name else "What was run"), definitions(facts))


def _map(source: MapSource) -> str:
    if source.generator:
        return f"{source.name} (generated)"
    file = PurePath(source.origin).name  # a report is passed around, so it names no folders
    files = [file] * (file != source.name) + [PurePath(source.scenario).name] * bool(source.scenario)
    return source.name + f" ({', '.join(files)})" * bool(files)


def _own_settings(entry: MapEntry) -> Html:
    return joined([entry.name or entry.generator or PurePath(entry.file).name, _code(entry.settings)], " ")


def _movement(cases: list[Case]) -> Html:
    """Where maps differ in their rules, each rule names its maps."""
    maps_by_rules: dict[str, dict[str, None]] = {}
    for case in cases:
        if case.grid:
            maps_by_rules.setdefault(_rules(case.grid), {})[case.source.name] = None
    every_map = {case.source.name for case in cases}
    lines = (
        rules if set(maps) == every_map else f"{rules}, on {some_names(list(maps))}"
        for rules, maps in maps_by_rules.items()
    )
    return _listed(lines, ". ")


def _rules(grid: Grid) -> str:
    words = [f"{grid.kind.capitalize()} grid", *grid.describe().split(" · ")]
    if grid.moves == 8 and grid.diagonal == Grid().diagonal:
        words.append("diagonals cost √2")  # `describe` names only an unusual cost
    return ", ".join(words)


def _queries(part: Part, cases: list[Case]) -> str:
    if isinstance(part.queries, str):
        return "Each map’s own starts and goals"
    if isinstance(part.queries, tuple):
        return _listed((f"({a}, {b}) to ({x}, {y})" for (a, b), (x, y) in part.queries), "; ")
    counts = [query_count(case) for case in cases] or [0]
    origins = dict.fromkeys(
        "from its scenario" if len(case.source.trips) else "at random in its largest open region" for case in cases
    )
    many = f"{min(counts):,} to " * (min(counts) < max(counts)) + f"{max(counts):,}"
    return f"{many} on each map, with starts and goals drawn {', or '.join(origins)}"


def _options(axis: Axis, cases: list[Case]) -> Html:
    used = {case.labels.get(axis.name) for case in cases}
    options = [option for option in axis.options if option.label in used]
    if not options:
        return joined(["Not varied, since it has no effect on these maps and methods"])
    if all(list(option.settings) == [axis.name] for option in options):
        return _listed((label_shown(option.label, axis.name) for option in options), ", ")
    return tag("ul", *(tag("li", _option(option)) for option in options))


def _option(option: Option) -> Html:
    return joined([shown(option.label), _code(option.settings)], " ")


def _code(settings: Settings) -> Html:
    def written(value: object) -> str:
        if isinstance(value, tuple):
            return f"[{', '.join(value)}]"
        return str(value).lower() if isinstance(value, bool) else str(value)

    return joined((tag("code", f"{name}: {written(value)}") for name, value in settings.items()), " ")


def _listed(items: Iterable[str], between: str) -> Html:
    every = list(items)
    more = len(every) - MOST_LISTED
    return joined(every[:MOST_LISTED] + [f"and {more:,} more"] * (more > 0), between)


def _measuring_card(schedule: Schedule) -> Html:
    study = schedule.study
    timed = ", or ".join(dict.fromkeys(TIMED[case.kind] for case in schedule.stems))
    facts = [
        ("Repeats", "Each query is run " + ("once." if study.repeats == 1 else f"{study.repeats:,} times.")),
        ("Seed", f"{study.seed}. It decides the generated maps, the queries and every random choice."),
        (
            "Timing",
            f"Time covers {timed}, and not the making of the map. "
            "A run during which code was compiled or loaded is made again.",
        ),
        (
            "No result",
            "A run that finds no route or plan still has a time, but no cost or length. "
            "So read those beside its success: a method may look quick or short because it gave up.",
        ),
        (
            "Order",
            "On each map, the settings take turns query by query, and take turns at going first. "
            "So a busy moment or a cold cache falls on all alike.",
        ),
        (
            "Spread",
            "Round a median, a band or whisker is the middle half of the runs, from the 25th to the 75th percentile. "
            "Round a mean, it is one standard error either side. A sum has none. It takes in the differences "
            f"between queries as well as noise. Past {KEPT:,} values, a median and its band come from a random "
            f"sample of {KEPT:,}; means and sums use every value.",
        ),
        (
            "Findings",
            "A sentence under a chart calls a difference clear only if the middle halves do not overlap, or, for "
            "means, two standard errors on either side do not. It is a rule of thumb, and no test of significance.",
        ),
    ]
    if files := dict.fromkeys(plugin.name for case in schedule.stems for plugin in case.plugins):
        facts.insert(3, ("Plug-ins", f"{_listed(files, ', ')}. {TIMING_NOTE} Its rows are marked as interpreted."))
    return card(tag("h3", "How it was measured"), definitions(facts))
