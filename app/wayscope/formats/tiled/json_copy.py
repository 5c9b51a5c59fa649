"""A map in Tiled's JSON, with our additions in place of any earlier ones."""

import json
from collections.abc import Callable
from typing import Any

from wayscope.formats.tiled.additions import Additions, Json
from wayscope.formats.tiled.names import OUR_LAYERS, PREFIX, TILESET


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


def rebase(value: Any, moved: Callable[[str], str]) -> None:
    """Change each path in the document, however deep."""
    if isinstance(value, dict):
        for key in ("source", "image", "template", "target", *["value"] * (value.get("type") == "file")):
            if isinstance(value.get(key), str):
                value[key] = moved(value[key])
        # A property's value, and the properties of an old file, have keys of the user's own.
        value = [one for key, one in value.items() if key not in ("data", "value", "tileproperties", "properties")] + (
            value["properties"] if isinstance(value.get("properties"), list) else []
        )
    for one in value if isinstance(value, list) else ():
        rebase(one, moved)


def _drop_our_layers(parent: Json) -> None:
    parent["layers"] = [layer for layer in parent.get("layers") or [] if layer.get("name") not in OUR_LAYERS]
    for layer in parent["layers"]:
        if layer.get("type") == "group":
            _drop_our_layers(layer)


def _laid_out(value: Any, indent: str) -> str:
    """A key a line, so that it can be diffed, but a layer's tiles all on one."""
    inner = indent + " "
    if isinstance(value, dict) and any(isinstance(one, dict | list) for one in value.values()):
        lines = (f"{inner}{json.dumps(key)}: {_laid_out(one, inner)}" for key, one in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _laid_out(one, inner) for one in value) + f"\n{indent}]"
    return json.dumps(value, separators=(",", ":"))
