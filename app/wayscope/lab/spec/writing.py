"""A study as YAML that reads back the same, with every range and list of lists written out."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import yaml

from wayscope.formats.native.origin import seen_from
from wayscope.lab.spec.reading import groupings
from wayscope.lab.spec.study import FORMAT_VERSION, Axis, Chart, Filter, MapEntry, Part, Ranks, Study, Table
from wayscope.lab.spec.vocabulary import readers

Figure = TypeVar("Figure", bound=Chart | Table | Ranks)


def study_to_text(study: Study, folder: Path | None = None) -> str:
    """The study as YAML, without its quick form. Its maps' paths are relative to `folder`, where the file will be."""
    study = with_fitting_figures(study)
    document = {
        "study": FORMAT_VERSION,
        **{key: getattr(study, key) for key in ("name", "question", "after", "description", "seed", "repeats")},
        "parts": [_part(part, folder) for part in study.parts],
        "charts": [_without_blanks(asdict(chart)) for chart in study.charts],
        "tables": [_without_blanks(asdict(table)) for table in study.tables],
    }
    plain = _with_lists({key: value for key, value in document.items() if value != ""})
    return yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def with_fitting_figures(study: Study) -> Study:
    """Drop the charts and tables that name an axis or an option which is gone, as a study's file may not have them."""
    return replace(study, charts=_fitting(study.charts, study), tables=_fitting(study.tables, study))


def _fitting(figures: tuple[Figure, ...], study: Study) -> tuple[Figure, ...]:
    known = {"", *groupings(study)}
    fitting = []
    for figure in figures:
        changes: dict[str, Any] = {"where": _still_there(figure.where, study)}
        if isinstance(figure, Table):
            baseline = _still_there({column: (label,) for column, label in figure.against.items()}, study)
            changes["against"] = figure.against if all(baseline.values()) else {}
        elif isinstance(figure, Chart) and figure.against not in ("", *study.labels(figure.series)):
            continue
        if all(changes["where"].values()) and known >= {*figure.where, *figure.grouped_by}:
            fitting.append(replace(figure, **changes))
    return tuple(fitting)


def _still_there(where: Filter, study: Study) -> Filter:
    def is_there(column: str, label: object) -> bool:
        return not isinstance(label, str) or label in (study.labels(column) or [label])

    return {column: tuple(one for one in labels if is_there(column, one)) for column, labels in where.items()}


def _part(part: Part, folder: Path | None) -> dict[str, Any]:
    queries = part.queries
    return _without_blanks(
        {
            "name": part.name,
            "maps": [_map(entry, folder) for entry in part.maps],
            "queries": [{"start": s, "goal": g} for s, g in queries] if isinstance(queries, tuple) else queries,
            "settings": dict(part.settings),
            "cross": {axis.name: _options(axis) for axis in part.axes},
        }
    )


def _map(entry: MapEntry, folder: Path | None) -> dict[str, Any]:
    file = _relative(entry.file, folder)
    scenario = _relative(entry.scenario, folder)
    named = {"file": file, "generate": entry.generator, "name": entry.name, "scenario": scenario}
    return {**_without_blanks(named), **entry.settings, **entry.importing}


def _relative(file: str, folder: Path | None) -> str:
    """`file` relative to `folder`. The name of a bundled map stays as it is, and so does a file on another drive."""
    if folder is None or not Path(file).is_absolute():
        return file
    return seen_from(folder, Path(file)) or file


def _options(axis: Axis) -> list[Any]:
    if axis.name in readers():
        return [option.settings[axis.name] for option in axis.options]
    return [{"name": option.label, **option.settings} for option in axis.options]


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in ("", [], (), {})}


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(one) for key, one in value.items()}
    return [_with_lists(one) for one in value] if isinstance(value, list | tuple) else value
