"""Finding a study and reading its file. Every error gives its line."""

import math
from dataclasses import replace
from pathlib import Path

from wayscope.base.errors import WayscopeError, listed, quoted, unknown
from wayscope.base.files import FilePath, is_file
from wayscope.base.folders import bundled
from wayscope.base.registry import spelling
from wayscope.formats.loading import as_path, locate
from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.origin import anchored
from wayscope.formats.native.read import advising_plugins
from wayscope.formats.source import Source
from wayscope.formats.yaml_node import LIST, MAPPING, SCALAR, Node
from wayscope.formats.yaml_tree import parse_yaml
from wayscope.lab.reading_figures import read_charts, read_tables
from wayscope.lab.reading_settings import (
    MAX_COMBINATIONS,
    axis_name,
    read_axes,
    read_axis,
    read_settings,
    settings_among,
)
from wayscope.lab.study import FORMAT_VERSION, IMPORTING, OWN, MapEntry, Part, Queries, Settings, Study
from wayscope.lab.vocabulary import OF_GROUND
from wayscope.world.generators import GENERATORS

PART_KEYS = ("maps", "queries", "settings", "cross")
WORDS = ("name", "question", "after", "description")
KEYS = ("study", *WORDS, "seed", "repeats", *PART_KEYS, "parts", "charts", "tables", "quick")
DEFAULT_QUERIES, QUICK_QUERIES, MAX_COUNT = 10, 3, 10_000_000
BUNDLED_ORDER = ("schemes", "open-lists", "traps", "resources", "algorithms", "crowds")


def bundled_studies() -> list[Path]:
    return [path for name in BUNDLED_ORDER if is_file(path := bundled("studies", f"{name}.yaml"))]


def locate_study(name: FilePath) -> Path:
    """The file of this name, or else the bundled study."""
    path, studies = as_path(name), bundled_studies()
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
    seed, repeats = _count(given, "seed", 0, 0, 10**18), _count(given, "repeats", 1)
    study = Study(name or source.stem, _read_parts(root, given), question, after, description, seed, repeats)
    charts, tables = read_charts(given.get("charts"), study), read_tables(given.get("tables"), study)
    study = replace(study, charts=charts, tables=tables)
    return replace(study, quick=_cut_down(study, given.get("quick")))


def whole_path(file: FilePath, folder: Path) -> str:
    """A map's file as seen from `folder`, or the name of a bundled map as it is."""
    if not is_file(folder / as_path(file)) and is_file(folder / (slashed := str(file).replace("\\", "/"))):
        file = slashed  # written on Windows
    beside = folder / as_path(file)
    found = locate(beside if is_file(beside) or len(as_path(file).parts) > 1 else file)
    return found.stem if found.parent == bundled("maps") else str(anchored(found))


def _refuse_other_files(root: Node) -> None:
    if root.child("terrain") or root.child("wayscope"):
        raise root.error("this is a map, not a study: to run a study on it, give it to --map")
    if (version := root.child("study")) and not 1 <= version.whole("study") <= FORMAT_VERSION:
        advice = "update Wayscope" if version.whole("study") > FORMAT_VERSION else "write 'study: 1'"
        raise version.error(f"this study has format {version.typed}, and only {FORMAT_VERSION} is known: {advice}")


def _read_parts(root: Node, given: dict[str, Node]) -> tuple[Part, ...]:
    whole = _read_part({key: given[key] for key in PART_KEYS if key in given}, Part("", (), DEFAULT_QUERIES, {}, ()))
    nodes = given["parts"].items("parts") if "parts" in given else []
    parts = [_read_part(node.fields("a part", ("name", *PART_KEYS)), whole) for node in nodes]
    for part, node in zip(parts or [whole], nodes or [root], strict=True):
        if not part.maps:
            raise node.error("a study needs 'maps', such as [old-quarry] or [{generate: caves, size: 64}]")
        if len(part.maps) * math.prod(len(axis.options) for axis in part.axes) > MAX_COMBINATIONS:
            raise node.error(f"its maps and axes cross to more than the limit of {MAX_COMBINATIONS:,} combinations")
    return tuple(parts or [whole])


def _read_part(given: dict[str, Node], outer: Part) -> Part:
    """What it leaves out comes from the study as a whole."""
    axes = {axis.name: axis for axis in (*outer.axes, *read_axes(given.get("cross")))}
    return Part(
        given["name"].text("name") if "name" in given else "",
        _read_maps(given["maps"]) if "maps" in given else outer.maps,
        _read_queries(given) if "queries" in given else outer.queries,
        {**outer.settings, **read_settings(given.get("settings"))},
        tuple(axes.values()),
    )


def _read_maps(node: Node) -> tuple[MapEntry, ...]:
    return tuple(map(_read_map, node.children if node.kind == LIST else [node]))


def _read_map(node: Node) -> MapEntry:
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


def _file(given: dict[str, Node], key: str) -> str:
    if key not in given:
        return ""
    with given[key].blamed():
        return whole_path(given[key].text(key), given[key].source.path.parent)


def _texts(node: Node, what: str) -> str | tuple[str, ...]:
    return tuple(item.text(what) for item in node.children) if node.kind == LIST else node.text(what)


def _read_queries(given: dict[str, Node]) -> Queries:
    node = given["queries"]
    if node.kind == LIST and node.children:
        trips = [item.fields("a query", ("start", "goal"), required=("start", "goal")) for item in node.children]
        return tuple((read_cell(trip["start"], "start"), read_cell(trip["goal"], "goal")) for trip in trips)
    if node.kind == SCALAR and spelling(node.typed) == OWN:
        return OWN
    if node.kind in (LIST, MAPPING) or isinstance(node.value("queries"), str):
        raise node.mismatch("queries", "a number, 'own', or a list of {start: [x, y], goal: [x, y]}")
    return _count(given, "queries", DEFAULT_QUERIES)


def _count(given: dict[str, Node], key: str, default: int, least: int = 1, most: int = MAX_COUNT) -> int:
    count = given[key].whole(key) if key in given else default
    if not least <= count <= most:
        raise given[key].mismatch(key, f"from {least} to {most:,}")
    return count


def _cut_down(study: Study, node: Node | None) -> Study:
    """The quick form: one repeat and three queries at most, unless `quick` says otherwise."""
    given = node.fields("quick", ("repeats", *PART_KEYS)) if node else {}
    most, crossed = _count(given, "queries", QUICK_QUERIES), given["cross"].entries("cross") if "cross" in given else []
    for key, _ in crossed:
        if axis_name(key) not in study.axis_names:
            raise key.error(f"quick can only narrow an axis of the study: {quoted(key.typed)} is none of them")
    known = [option for part in study.parts for axis in part.axes for option in axis.options]
    narrowed = {axis_name(key): read_axis(key, value, known) for key, value in crossed}

    def smaller(part: Part) -> Part:
        queries = min(part.queries, most) if isinstance(part.queries, int) else part.queries
        maps = _read_maps(given["maps"]) if "maps" in given else part.maps
        return replace(part, maps=maps, queries=queries, axes=tuple(narrowed.get(one.name, one) for one in part.axes))

    study = replace(study, parts=tuple(map(smaller, study.parts)), repeats=_count(given, "repeats", 1))
    return study.with_settings(read_settings(given.get("settings")))
