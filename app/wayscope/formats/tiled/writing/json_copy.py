"""Writes a map as Tiled's JSON, with our additions in place of any earlier ones."""

import json
from collections.abc import Callable
from typing import Any

from wayscope.formats.tiled.names import OUR_LAYERS, PREFIX, TILESET
from wayscope.formats.tiled.parsing.from_xml import Json
from wayscope.formats.tiled.writing.additions import Additions

PATH_KEYS = ("source", "image", "template", "target")
NO_PATHS_WITHIN = ("data", "propertytypes", "tileproperties", "tilepropertytypes")  # tiles, or keys of the user's own


def with_additions(document: Json, added: Additions) -> bytes:
    _drop_our_layers(document)
    old = document.get("properties") or []
    if isinstance(old, dict):  # as it was until Tiled 1.2
        types = document.pop("propertytypes", None)
        types = types if isinstance(types, dict) else {}
        old = [{"name": name, "type": types.get(name, "string"), "value": value} for name, value in old.items()]
    document |= added.header | {
        "layers": document["layers"] + added.layers,
        "tilesets": [one for one in document.get("tilesets") or [] if one.get("name") != TILESET] + [added.tileset],
        "properties": [one for one in old if not str(one.get("name")).startswith(PREFIX)] + added.properties,
    }
    return (_laid_out(document, "") + "\n").encode()


def rebase(part: Any, moved: Callable[[str], str]) -> None:
    """Change each path in a part of the document, however deep."""
    if isinstance(part, list):
        for item in part:
            rebase(item, moved)
    if not isinstance(part, dict):
        return
    _rebase_untyped(part.get("properties"), part.get("propertytypes"), moved)
    if isinstance(part.get("tileproperties"), dict) and isinstance(part.get("tilepropertytypes"), dict):
        for tile, properties in part["tileproperties"].items():
            _rebase_untyped(properties, part["tilepropertytypes"].get(tile), moved)
    for key, value in part.items():
        if key in PATH_KEYS and isinstance(value, str):
            part[key] = moved(value)
        elif key == "properties":
            _rebase_typed(value, moved)
        elif key not in NO_PATHS_WITHIN:
            rebase(value, moved)


def _rebase_typed(values: Any, moved: Callable[[str], str]) -> None:
    """Change the paths among `values`, which are properties or the items of a list."""
    for one in values if isinstance(values, list) else ():
        if not isinstance(one, dict):
            continue
        if one.get("type") == "file" and isinstance(one.get("value"), str):
            one["value"] = moved(one["value"])
        else:
            _rebase_lists_in(one.get("value"), moved)


def _rebase_lists_in(value: Any, moved: Callable[[str], str]) -> None:
    """Change the paths in any lists within `value`. A class's members have no types in JSON, so they stay."""
    if isinstance(value, dict):
        for member in value.values():
            _rebase_lists_in(member, moved)
    else:
        _rebase_typed(value, moved)


def _rebase_untyped(properties: Any, types: Any, moved: Callable[[str], str]) -> None:
    """Change the paths in properties of before Tiled 1.2, which were stored apart from their types."""
    if isinstance(properties, dict) and isinstance(types, dict):
        for name, value in properties.items():
            if types.get(name) == "file" and isinstance(value, str):
                properties[name] = moved(value)


def _drop_our_layers(parent: Json) -> None:
    parent["layers"] = [layer for layer in parent.get("layers") or [] if layer.get("name") not in OUR_LAYERS]
    for layer in parent["layers"]:
        if layer.get("type") == "group":
            _drop_our_layers(layer)


def _laid_out(value: Any, indent: str) -> str:
    """JSON with a key on each line, so that it can be diffed, but with all of a layer's tiles on one line."""
    inner = indent + " "
    if isinstance(value, dict) and any(isinstance(one, dict | list) for one in value.values()):
        lines = (f"{inner}{json.dumps(key)}: {_laid_out(one, inner)}" for key, one in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _laid_out(one, inner) for one in value) + f"\n{indent}]"
    return json.dumps(value, separators=(",", ":"))
