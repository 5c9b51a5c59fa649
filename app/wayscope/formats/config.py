"""The settings: the bundled config.yaml, overridden key by key by the user's."""

import math
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from wayscope.base.errors import listed, quoted, unknown
from wayscope.base.files import FilePath, is_file
from wayscope.base.folders import bundled, config_folder
from wayscope.base.registry import choose, spelling
from wayscope.base.settings import Settings
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import SCALAR, YamlNode, parse_yaml

FILE_NAME = "config.yaml"
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def load_settings(path: FilePath | None = None) -> Settings:
    """Read the default settings, overridden by the file at `path` or else by the one in the config folder."""
    files = [bundled(FILE_NAME)] if path is None else [bundled(FILE_NAME), path]
    if path is None and is_file(config_folder() / FILE_NAME):
        files.append(config_folder() / FILE_NAME)
    values: dict[str, Any] = {}
    for file in files:
        source = Source.from_file(file, may_be_empty=True)
        _override(values, parse_yaml(source), inspect.type_info(Settings), "the settings")
    values["plugins"] = [_beside(Path(files[-1]), file) for file in values.get("plugins", ())]
    try:
        return msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise source.error(str(error)) from None


def _override(values: dict[str, Any], node: YamlNode, shape: inspect.Type, what: str) -> None:
    for key, value in node.entries(what):
        setting = next((one for one in _fields(shape) if spelling(one.name) == spelling(key.typed)), None)
        if setting is None:
            raise key.error(_unknown_setting(key.typed, shape))
        if _fields(setting.type):
            _override(values.setdefault(setting.name, {}), value, setting.type, setting.name)
        elif isinstance(setting.type, inspect.VarTupleType):
            values[setting.name] = _read_files(value, setting.name)
        elif not value.is_blank:
            with value.blamed():
                values[setting.name] = _read_value(value, setting.name, setting.type)


def _fields(shape: inspect.Type) -> tuple[inspect.Field, ...]:
    return shape.fields if isinstance(shape, inspect.StructType) else ()


def _unknown_setting(key: str, shape: inspect.Type) -> str:
    for section in _fields(inspect.type_info(Settings)):
        if any(spelling(key) == spelling(setting.name) for setting in _fields(section.type)):
            return f"{quoted(key)} belongs under '{section.name}:', indented"
    return unknown("setting", key, (setting.name for setting in _fields(shape)))


def _beside(config: Path, file: str) -> str:
    return str(Path.home() / file[2:] if file.startswith("~/") else config.parent / file)


def _read_files(node: YamlNode, name: str) -> list[str]:
    items = [] if node.is_blank else [node] if node.kind == SCALAR else node.items(name)
    return [item.text("a file") for item in items]


def _read_value(node: YamlNode, name: str, shape: inspect.Type) -> object:
    if isinstance(shape, inspect.IntType | inspect.FloatType):
        return _read_number(node, name, shape)
    text = node.text(name)
    if isinstance(shape, inspect.LiteralType):
        return choose(name, text, map(str, shape.values))
    if isinstance(shape, inspect.BoolType):
        if text.lower() not in TRUTH:
            raise node.mismatch(name, "true or false")
        return TRUTH[text.lower()]
    return text


def _read_number(node: YamlNode, name: str, shape: inspect.IntType | inspect.FloatType) -> float:
    value = node.whole(name) if isinstance(shape, inspect.IntType) else node.number(name)
    above = -math.inf if shape.gt is None else shape.gt
    least = -math.inf if shape.ge is None else shape.ge
    most = math.inf if shape.le is None else shape.le
    if not (value > above and least <= value <= most):
        bounds = {"above": above, "at least": least, "at most": most}
        words = [f"{word} {bound:g}" for word, bound in bounds.items() if math.isfinite(bound)]
        raise node.mismatch(name, listed(words, "and"))
    return value
