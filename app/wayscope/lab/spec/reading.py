"""Finding a study and reading its file: first settings and axes, then charts and tables, then the whole.

Every error gives its line.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from wayscope.base.errors import WayscopeError, listed, quoted, unknown
from wayscope.base.files import FilePath, is_file
from wayscope.base.folders import bundled
from wayscope.base.parameters import Flag, Value
from wayscope.base.registry import choose, spelling
from wayscope.formats.loading import as_path, locate
from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.origin import anchored
from wayscope.formats.native.read import advising_plugins
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import LIST, MAPPING, SCALAR, YamlNode, parse_yaml
from wayscope.lab.spec.measures import LEADING, MEASURES, PLACING, RESERVED, title_of
from wayscope.lab.spec.study import (
    FORMAT_VERSION,
    IMPORTING,
    OWN,
    Axis,
    Chart,
    Filter,
    MapEntry,
    Option,
    Part,
    Queries,
    Ranks,
    Setting,
    Settings,
    Study,
    Table,
)
from wayscope.lab.spec.vocabulary import GENERATING, LISTS, OF_GROUND, readers
from wayscope.world.generators import GENERATORS

# Settings, and the axes that vary them.

MAX_COMBINATIONS = 200_000


def read_settings(node: YamlNode | None) -> dict[str, Setting]:
    return settings_among(node.fields("settings", readers()) if node else {})


def settings_among(given: dict[str, YamlNode]) -> dict[str, Setting]:
    for name, node in given.items():
        if _varies(name, node):
            raise node.error(f"{name} takes one value here: to try several, list them under 'cross'")
    return {name: _values(name, node)[0] for name, node in given.items()}


def read_axes(node: YamlNode | None) -> tuple[Axis, ...]:
    return tuple(read_axis(key, value) for key, value in (node.entries("cross") if node else []))


def read_axis(key: YamlNode, node: YamlNode, known: Iterable[Option] = ()) -> Axis:
    """An axis named after a setting lists its values. Any other lists named options, or picks from those `known`."""
    name = axis_name(key)
    known = list(known)
    items = node.children if node.kind == LIST else [] if node.is_blank else [node]
    if not items:
        raise key.error(f"the axis {quoted(name)} has no values: list them, as in [1, 2, 3]")
    if name not in readers():
        options = [option for item in items for option in _named_options(name, item, known)]
    elif name in LISTS:
        options = [Option(_label(value), {name: value}) for item in items for value in _values(name, item)]
    else:
        options = [Option(_label(value), {name: value}) for value in _values(name, node)]
    seen = set[Value]()
    for option in options:
        if option.label in seen:
            raise node.error(f"the axis {quoted(name)} has {quoted(option.label)} twice")
        seen.add(option.label)
    return Axis(name, tuple(options))


def axis_name(key: YamlNode) -> str:
    name = key.text("an axis").strip()
    if not name or spelling(name) in map(spelling, RESERVED) or name.lower().endswith("_ms"):
        advice = ": list the maps under 'maps'" if spelling(name) == "map" else ", which the results use otherwise"
        raise key.error(f"an axis cannot be called {quoted(name)}{advice}")
    return next((setting for setting in readers() if spelling(setting) == spelling(name)), name)


def _named_options(axis: str, item: YamlNode, known: list[Option]) -> list[Option]:
    if item.kind == SCALAR and known:
        by_label = {str(option.label): option for option in known}
        if item.typed not in by_label:
            raise item.error(unknown(axis, item.typed, by_label))
        return [by_label[item.typed]]
    if item.kind != MAPPING:
        advice = "an axis of another name lists options, such as {name: Hasty, algorithm: astar, weight: 2}"
        raise item.error(f"{unknown('setting', axis, readers())} ({advice})")
    given = item.fields("an option", ["name", *readers()])
    title = given.pop("name", None)
    values = {name: _values(name, node) for name, node in given.items()}
    varied = [name for name, node in given.items() if _varies(name, node)]
    if math.prod(map(len, values.values())) > MAX_COMBINATIONS:
        raise item.error(f"this option's lists cross to more than the limit of {MAX_COMBINATIONS:,} combinations")
    combinations = [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]
    return [Option(_name(title, settings, varied), settings) for settings in combinations]


def _name(title: YamlNode | None, settings: dict[str, Setting], varied: list[str]) -> Value:
    """A name may hold a setting that varies, as in "Depth {depth}". One that it leaves out is added."""
    if title is None:
        return ", ".join(f"{name} {_label(value)}" for name, value in settings.items()) or "default"
    if not varied and str(label := title.value("name")) == title.typed:
        return label
    text = title.text("name")
    for name in varied:
        slot = f"{{{name}}}"
        value = str(_label(settings[name]))
        text = text.replace(slot, value) if slot in text else f"{text}, {name} {value}"
    return text


def _label(value: Setting) -> Value:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return " | ".join(value) if isinstance(value, tuple) else value


def _varies(name: str, node: YamlNode) -> bool:
    return node.kind == MAPPING or (node.kind == LIST and name not in LISTS)


def _values(name: str, node: YamlNode) -> list[Setting]:
    read = readers()[name]
    with node.blamed():
        if node.kind == MAPPING:
            return [read(value) for value in _range(name, node)]
        if node.kind == SCALAR:
            return [read(node.typed.strip())]
        if name in LISTS:
            return [read(tuple(item.text(f"an item of {name}") for item in node.children))]
    if not node.children:
        raise node.error(f"{name} has no values: list them, as in [1, 2, 3]")
    return [value for item in node.children for value in _values(name, item)]


def _range(name: str, node: YamlNode) -> list[str]:
    if not any(spelling(key.typed) in ("from", "to") for key, _ in node.pairs):
        advice = "for named options, call the axis something other than a setting"
        raise node.error(f"{name} takes plain values, or a range such as {{from: 1, to: 9, by: 2}}: {advice}")
    given = node.fields("a range", ("from", "to", "by"), required=("from", "to"))
    first, last, step = (Decimal(str(given[key].number(key))) if key in given else 1 for key in ("from", "to", "by"))
    if step <= 0 or last < first or (last - first) / step >= MAX_COMBINATIONS:
        raise node.error(f"a range must go up, by a step above 0, through at most {MAX_COMBINATIONS:,} values")
    count = int((last - first) / step) + 1
    return [str(_label(float(first + place * step))) for place in range(count)]


# Charts and tables.

AVERAGES = ("median", "mean", "sum")
NUMERIC = [name for name, measure in MEASURES.items() if measure.kind != "text"]


def read_charts(node: YamlNode | None, study: Study) -> tuple[Chart, ...]:
    if node is None:
        return usual_charts(study)
    return tuple(_read_chart(item, study) for item in node.items("charts"))


def read_tables(node: YamlNode | None, study: Study) -> tuple[Table | Ranks, ...]:
    if node is None:
        show = ("success", "time_ms", "expanded", "steps", "cost", "sum_of_costs")
        return (Table("Results", ("map", *study.axis_names), show),)
    items = node.items("tables")
    return tuple(_read_ranks(item, study) if item.child("rank") else _read_table(item, study) for item in items)


def usual_charts(study: Study) -> tuple[Chart, ...]:
    """For a study that names none. An axis of numbers goes along the bottom."""
    axes = sorted(study.axis_names, key=lambda name: any(isinstance(one, str) for one in study.labels(name)))
    x, series = (axes[0], axes[-1]) if len(axes) > 1 else (axes[0], "map") if axes else ("map", "")
    return tuple(Chart(_chart_title(y, x), y, x, series) for y in ("time_ms", "expanded"))


def _read_chart(node: YamlNode, study: Study) -> Chart:
    keys = ("title", "y", "x", "series", "each", "where", "average", "log", "against")
    given = node.fields("a chart", keys, required=("y", "series" if node.child("against") else "x"))
    y = _column(given["y"], NUMERIC, "measure")
    series, each = (_column(given[key], groupings(study)) if key in given else "" for key in ("series", "each"))
    against = _column_label(given["against"], series, study) if "against" in given else ""
    if "against" in given and "x" in given:
        raise given["x"].error("a chart with 'against' has that series along its x axis: leave x out")
    counts = [name for name, measure in MEASURES.items() if measure.kind == "number"]
    x = _column(given["x"], [*groupings(study), *counts]) if "x" in given else ""
    with given.get("log", node).blamed():
        log = "log" in given and bool(Flag("log", "", False).read(given["log"].text("log")))
    usual_title = _chart_title(y, x) if x else f"{title_of(y)}, against {against}"
    title = given["title"].text("title") if "title" in given else usual_title
    chart = Chart(
        title, y, x, series, each, _read_filter(given.get("where"), study), _read_average(given), log, against
    )
    if chart.is_scatter and chart.average != AVERAGES[0]:
        raise given["average"].error("this chart has a dot for each run, and so no average")
    return chart


def _read_table(node: YamlNode, study: Study) -> Table:
    given = node.fields("a table", ("title", "by", "show", "where", "average", "against"), required=("by", "show"))
    by = tuple(_column(item, groupings(study)) for item in _one_or_many(given["by"]))
    show = tuple(_column(item, list(MEASURES), "measure") for item in _one_or_many(given["show"]))
    against = _read_filter(given.get("against"), study)
    if any(column not in by or len(labels) != 1 for column, labels in against.items()):
        raise given["against"].error("against names one label of a column that is listed in 'by'")
    title = given["title"].text("title") if "title" in given else "Results"
    baseline = {column: labels[0] for column, labels in against.items()}
    return Table(title, by, show, _read_filter(given.get("where"), study), _read_average(given), baseline)


def _read_ranks(node: YamlNode, study: Study) -> Ranks:
    given = node.fields("a table of ranks", ("title", "rank", "of", "within", "where"), required=("of", "within"))
    rank = _column(given.get("rank", node), NUMERIC, "measure")
    within = tuple(_column(item, groupings(study)) for item in _one_or_many(given["within"]))
    title = given["title"].text("title") if "title" in given else f"Rank sums: {title_of(rank)}"
    return Ranks(title, rank, _column(given["of"], groupings(study)), within, _read_filter(given.get("where"), study))


def _read_filter(node: YamlNode | None, study: Study) -> Filter:
    passing = {}
    for key, value in node.entries("where") if node else []:
        column = _column(key, groupings(study))
        passing[column] = tuple(_column_label(item, column, study) for item in _one_or_many(value))
    return passing


def _column_label(node: YamlNode, column: str, study: Study) -> Value:
    value = node.text(column) if column in LEADING else node.value(column)
    labels = study.labels(column)
    if not labels or value in labels:
        return value
    for label in labels:
        if spelling(str(label)) == spelling(node.typed):
            return label
    if isinstance(value, str):  # a number may belong to a larger form of the study than this
        raise node.error(unknown(column, value, map(str, labels)))
    return value


def _read_average(given: dict[str, YamlNode]) -> str:
    if "average" not in given:
        return AVERAGES[0]
    with given["average"].blamed():
        return choose("average", given["average"].text("average"), AVERAGES)


def groupings(study: Study) -> list[str]:
    """The columns that rows can be grouped or picked by."""
    settings = (name for settings in study.all_settings() for name in settings)
    outcomes = ("status", "success", "optimal", "stopped_by_clock", "planner_used")
    return list(dict.fromkeys([*LEADING[1:], *study.axis_names, *settings, *GENERATING, *PLACING, *outcomes]))


def _column(node: YamlNode, known: Sequence[str], kind: str = "column") -> str:
    with node.blamed():
        if kind == "column" and node.text(kind) in MEASURES and node.typed not in known:
            raise node.error(f"rows cannot be grouped by {quoted(node.typed)}: use an axis, a setting or map")
        return choose(kind, node.text(kind), known)


def _one_or_many(node: YamlNode) -> list[YamlNode]:
    return node.children if node.kind == LIST else [node]


def _chart_title(y: str, x: str) -> str:
    return f"{title_of(y)} by {title_of(x).lower()}"


# The whole file.

PART_KEYS = ("maps", "queries", "settings", "cross")
WORDS = ("name", "question", "after", "description")
KEYS = ("study", *WORDS, "seed", "repeats", *PART_KEYS, "parts", "charts", "tables", "quick")
DEFAULT_QUERIES, QUICK_QUERIES, MAX_COUNT = 10, 3, 10_000_000
BUNDLED_ORDER = ("schemes", "open-lists", "traps", "resources", "algorithms", "crowds", "moving-goal")


def bundled_studies() -> list[Path]:
    return [path for name in BUNDLED_ORDER if is_file(path := bundled("studies", f"{name}.yaml"))]


def locate_study(name: FilePath) -> Path:
    """The file of this name, or else the bundled study."""
    path = as_path(name)
    studies = bundled_studies()
    if not is_file(path):
        for study in studies:
            if spelling(str(path)) == spelling(study.stem):
                return study
        if len(path.parts) == 1 and not path.suffix:
            raise WayscopeError(f"{unknown('study', str(path), [one.stem for one in studies])} (or name a YAML file)")
    return path


def load_study(name: FilePath) -> Study:
    with advising_plugins():
        return read_study(Source.from_file(locate_study(name)))


def read_study(source: Source) -> Study:
    root = parse_yaml(source)
    _refuse_other_files(root)
    given = root.fields("a study", KEYS)
    name, question, after, description = (given[key].text(key).strip() if key in given else "" for key in WORDS)
    seed = _count(given, "seed", 0, 0, 10**18)
    repeats = _count(given, "repeats", 1)
    study = Study(name or source.stem, _read_parts(root, given), question, after, description, seed, repeats)
    charts = read_charts(given.get("charts"), study)
    tables = read_tables(given.get("tables"), study)
    study = replace(study, charts=charts, tables=tables)
    return replace(study, quick=_quick_form(study, given.get("quick")))


def whole_path(file: FilePath, folder: Path) -> str:
    """A map's file as seen from `folder`, or the name of a bundled map as it is."""
    if not is_file(folder / as_path(file)) and is_file(folder / (slashed := str(file).replace("\\", "/"))):
        file = slashed  # written on Windows
    beside = folder / as_path(file)
    found = locate(beside if is_file(beside) or len(as_path(file).parts) > 1 else file)
    return found.stem if found.parent == bundled("maps") else str(anchored(found))


def _refuse_other_files(root: YamlNode) -> None:
    if root.child("terrain") or root.child("wayscope"):
        raise root.error("this is a map, not a study: to run a study on it, give it to --map")
    if (version := root.child("study")) and not 1 <= version.whole("study") <= FORMAT_VERSION:
        advice = "update Wayscope" if version.whole("study") > FORMAT_VERSION else "write 'study: 1'"
        raise version.error(f"this study has format {version.typed}, and only {FORMAT_VERSION} is known: {advice}")


def _read_parts(root: YamlNode, given: dict[str, YamlNode]) -> tuple[Part, ...]:
    whole = _read_part({key: given[key] for key in PART_KEYS if key in given}, Part("", (), DEFAULT_QUERIES, {}, ()))
    nodes = given["parts"].items("parts") if "parts" in given else []
    parts = [_read_part(node.fields("a part", ("name", *PART_KEYS)), whole) for node in nodes]
    for part, node in zip(parts or [whole], nodes or [root], strict=True):
        if not part.maps:
            raise node.error("a study needs 'maps', such as [old-quarry] or [{generate: caves, size: 64}]")
        if len(part.maps) * math.prod(len(axis.options) for axis in part.axes) > MAX_COMBINATIONS:
            raise node.error(f"its maps and axes cross to more than the limit of {MAX_COMBINATIONS:,} combinations")
    return tuple(parts or [whole])


def _read_part(given: dict[str, YamlNode], outer: Part) -> Part:
    """Read one part. Whatever it leaves out comes from `outer`, the study as a whole."""
    axes = {axis.name: axis for axis in (*outer.axes, *read_axes(given.get("cross")))}
    return Part(
        given["name"].text("name") if "name" in given else "",
        _read_maps(given["maps"]) if "maps" in given else outer.maps,
        _read_queries(given) if "queries" in given else outer.queries,
        {**outer.settings, **read_settings(given.get("settings"))},
        tuple(axes.values()),
    )


def _read_maps(node: YamlNode) -> tuple[MapEntry, ...]:
    return tuple(map(_read_map, node.children if node.kind == LIST else [node]))


def _read_map(node: YamlNode) -> MapEntry:
    keys = ("file", "generate", "name", "scenario", *IMPORTING, *OF_GROUND)
    given = {"file": node} if node.kind == SCALAR else node.fields("a map", keys)
    if ("file" in given) == ("generate" in given):
        raise node.error(f"a map needs either 'file' or 'generate' ({listed(GENERATORS.names)})")
    settings = settings_among({key: value for key, value in given.items() if key in OF_GROUND})
    entry = MapEntry(name=given["name"].text("name") if "name" in given else "", settings=settings)
    if "generate" in given:
        if stray := [key for key in ("scenario", *IMPORTING) if key in given]:
            raise given[stray[0]].error(f"{stray[0]} is for a map that is read from a file")
        with given["generate"].blamed():
            generator = GENERATORS[given["generate"].text("generate")]
        with given.get("density", node).blamed():
            generator.read_density(settings.get("density"))
        return replace(entry, generator=generator.name)
    importing: Settings = {key: _texts(given[key], key) for key in IMPORTING if key in given}
    return replace(entry, file=_file(given, "file"), scenario=_file(given, "scenario"), importing=importing)


def _file(given: dict[str, YamlNode], key: str) -> str:
    if key not in given:
        return ""
    with given[key].blamed():
        return whole_path(given[key].text(key), given[key].source.path.parent)


def _texts(node: YamlNode, what: str) -> str | tuple[str, ...]:
    return tuple(item.text(what) for item in node.children) if node.kind == LIST else node.text(what)


def _read_end(node: YamlNode, what: str) -> Any:
    """A cell, or the name of a graph's node."""
    return node.text(what) if node.kind == SCALAR and "," not in node.typed else read_cell(node, what)


def _read_queries(given: dict[str, YamlNode]) -> Queries:
    node = given["queries"]
    if node.kind == LIST and node.children:
        trips = [item.fields("a query", ("start", "goal"), required=("start", "goal")) for item in node.children]
        return tuple((_read_end(trip["start"], "start"), _read_end(trip["goal"], "goal")) for trip in trips)
    if node.kind == SCALAR and spelling(node.typed) == OWN:
        return OWN
    if node.kind in (LIST, MAPPING) or isinstance(node.value("queries"), str):
        raise node.mismatch("queries", "a number, 'own', or a list of {start: [x, y], goal: [x, y]}")
    return _count(given, "queries", DEFAULT_QUERIES)


def _count(given: dict[str, YamlNode], key: str, default: int, least: int = 1, most: int = MAX_COUNT) -> int:
    count = given[key].whole(key) if key in given else default
    if not least <= count <= most:
        raise given[key].mismatch(key, f"from {least} to {most:,}")
    return count


def _quick_form(study: Study, node: YamlNode | None) -> Study:
    """The quick form: one repeat and three queries at most, unless `quick` says otherwise."""
    given = node.fields("quick", ("repeats", *PART_KEYS)) if node else {}
    most = _count(given, "queries", QUICK_QUERIES)
    crossed = given["cross"].entries("cross") if "cross" in given else []
    for key, _ in crossed:
        if axis_name(key) not in study.axis_names:
            raise key.error(f"quick can only narrow an axis of the study: {quoted(key.typed)} is not one")
    known = [option for part in study.parts for axis in part.axes for option in axis.options]
    narrowed = {axis_name(key): read_axis(key, value, known) for key, value in crossed}

    def smaller(part: Part) -> Part:
        queries = min(part.queries, most) if isinstance(part.queries, int) else part.queries
        maps = _read_maps(given["maps"]) if "maps" in given else part.maps
        return replace(part, maps=maps, queries=queries, axes=tuple(narrowed.get(one.name, one) for one in part.axes))

    study = replace(study, parts=tuple(map(smaller, study.parts)), repeats=_count(given, "repeats", 1))
    return study.with_settings(read_settings(given.get("settings")))
