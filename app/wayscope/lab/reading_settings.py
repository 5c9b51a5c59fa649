"""Reading a study's settings, and the axes that vary them."""

import math
from collections.abc import Iterable
from decimal import Decimal
from itertools import product

from wayscope.base.errors import quoted, unknown
from wayscope.base.parameters import Value
from wayscope.base.registry import spelling
from wayscope.formats.yaml_node import LIST, MAPPING, SCALAR, Node
from wayscope.lab.measures import RESERVED
from wayscope.lab.study import Axis, Option, Setting
from wayscope.lab.vocabulary import LISTS, readers

MAX_COMBINATIONS = 200_000


def read_settings(node: Node | None) -> dict[str, Setting]:
    return settings_among(node.fields("settings", readers()) if node else {})


def settings_among(given: dict[str, Node]) -> dict[str, Setting]:
    for name, node in given.items():
        if _varies(name, node):
            raise node.error(f"{name} takes one value here: to try several, list them under 'cross'")
    return {name: _values(name, node)[0] for name, node in given.items()}


def read_axes(node: Node | None) -> tuple[Axis, ...]:
    return tuple(read_axis(key, value) for key, value in (node.entries("cross") if node else []))


def read_axis(key: Node, node: Node, known: Iterable[Option] = ()) -> Axis:
    """An axis named after a setting lists its values. Any other lists named options, or picks from those `known`."""
    name, known = axis_name(key), list(known)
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


def axis_name(key: Node) -> str:
    name = key.text("an axis").strip()
    if not name or spelling(name) in map(spelling, RESERVED) or name.lower().endswith("_ms"):
        advice = ": list the maps under 'maps'" if spelling(name) == "map" else ", which the results use otherwise"
        raise key.error(f"an axis cannot be called {quoted(name)}{advice}")
    return next((setting for setting in readers() if spelling(setting) == spelling(name)), name)


def _named_options(axis: str, item: Node, known: list[Option]) -> list[Option]:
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


def _name(title: Node | None, settings: dict[str, Setting], varied: list[str]) -> Value:
    """A name may hold a setting that varies, as in "Depth {depth}". One that it leaves out is added."""
    if title is None:
        return ", ".join(f"{name} {_label(value)}" for name, value in settings.items()) or "default"
    if not varied and str(label := title.value("name")) == title.typed:
        return label
    text = title.text("name")
    for name in varied:
        slot, value = f"{{{name}}}", str(_label(settings[name]))
        text = text.replace(slot, value) if slot in text else f"{text}, {name} {value}"
    return text


def _label(value: Setting) -> Value:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return " | ".join(value) if isinstance(value, tuple) else value


def _varies(name: str, node: Node) -> bool:
    return node.kind == MAPPING or (node.kind == LIST and name not in LISTS)


def _values(name: str, node: Node) -> list[Setting]:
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


def _range(name: str, node: Node) -> list[str]:
    if not any(spelling(key.typed) in ("from", "to") for key, _ in node.pairs):
        advice = "for named options, call the axis something that is no setting"
        raise node.error(f"{name} takes plain values, or a range such as {{from: 1, to: 9, by: 2}}: {advice}")
    given = node.fields("a range", ("from", "to", "by"), required=("from", "to"))
    first, last, step = (Decimal(str(given[key].number(key))) if key in given else 1 for key in ("from", "to", "by"))
    if step <= 0 or last < first or (last - first) / step >= MAX_COMBINATIONS:
        raise node.error(f"a range must go up, by a step above 0, through at most {MAX_COMBINATIONS:,} values")
    count = int((last - first) / step) + 1
    return [str(_label(float(first + place * step))) for place in range(count)]
