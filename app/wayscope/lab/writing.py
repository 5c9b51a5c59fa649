"""A study as YAML that reads back the same, with every range and list of lists written out."""

from dataclasses import asdict
from typing import Any

import yaml

from wayscope.lab.study import FORMAT_VERSION, Axis, MapEntry, Part, Study
from wayscope.lab.vocabulary import readers


def study_to_text(study: Study) -> str:
    """Its quick form is left out."""
    document = {
        "study": FORMAT_VERSION,
        **{key: getattr(study, key) for key in ("name", "question", "after", "description", "seed", "repeats")},
        "parts": [_part(part) for part in study.parts],
        "charts": [_said(asdict(chart)) for chart in study.charts],
        "tables": [_said(asdict(table)) for table in study.tables],
    }
    plain = _with_lists(_said(document))
    return yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _part(part: Part) -> dict[str, Any]:
    queries = part.queries
    return _said(
        {
            "name": part.name,
            "maps": [_map(entry) for entry in part.maps],
            "queries": [{"start": s, "goal": g} for s, g in queries] if isinstance(queries, tuple) else queries,
            "settings": dict(part.settings),
            "cross": {axis.name: _options(axis) for axis in part.axes},
        }
    )


def _map(entry: MapEntry) -> dict[str, Any]:
    named = {"file": entry.file, "generate": entry.generator, "name": entry.name, "scenario": entry.scenario}
    return {**_said(named), **entry.settings, **entry.importing}


def _options(axis: Axis) -> list[Any]:
    if axis.name in readers():
        return [option.settings[axis.name] for option in axis.options]
    return [{"name": option.label, **option.settings} for option in axis.options]


def _said(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in ("", [], (), {})}


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(one) for key, one in value.items()}
    return [_with_lists(one) for one in value] if isinstance(value, list | tuple) else value
