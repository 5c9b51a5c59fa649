"""Changes a map in Tiled's JSON: its paths, its walls, and our additions in place of any earlier ones."""

from collections.abc import Callable, Iterator
from typing import Any

from wayscope.formats.tiled.names import OUR_LAYERS, PREFIX, TILESET
from wayscope.formats.tiled.parsing.from_xml import Json
from wayscope.formats.tiled.parsing.tile_data import repacked
from wayscope.formats.tiled.writing.additions import Additions
from wayscope.formats.tiled.writing.fixes import Fixes, places_in
from wayscope.formats.tiled.writing.json_text import with_numbers

PATH_KEYS = ("source", "image", "template", "target")
NO_PATHS_WITHIN = ("data", "propertytypes", "tileproperties", "tilepropertytypes")  # tiles, or keys of the user's own


def add(document: Json, added: Additions) -> None:
    _drop_our_layers(document)
    document |= added.header
    document["layers"] += added.layers
    tilesets = [one for one in document.get("tilesets") or [] if one.get("name") != TILESET]
    document["tilesets"] = [*tilesets, added.tileset] if added.tileset else tilesets
    old = document.get("properties") or []
    if isinstance(old, dict):  # as it was until Tiled 1.2
        if not added.properties:
            return
        types = document.pop("propertytypes", None)
        types = types if isinstance(types, dict) else {}
        old = [{"name": name, "type": types.get(name, "string"), "value": value} for name, value in old.items()]
    if old or added.properties:
        document["properties"] = [one for one in old if not str(one.get("name")).startswith(PREFIX)] + added.properties


def fix(document: Json, fixes: Fixes) -> None:
    size = document.get("width", 0), document.get("height", 0)
    for place, layer in enumerate(_layers(document)):
        if place not in fixes:
            continue
        one = fixes[place]
        for piece in layer.get("chunks") or [layer] if one.tiles else ():
            gids = places_in(piece if piece is not layer else piece | {"x": 0, "y": 0}, one.tiles, size)
            if gids and layer.get("encoding") == "base64":
                piece["data"] = repacked(piece["data"], layer.get("compression") or "", gids)
            elif gids and isinstance(piece["data"], str):
                piece["data"] = with_numbers(piece["data"], gids)
            elif gids:
                piece["data"] = [gids.get(at, gid) for at, gid in enumerate(piece["data"])]
        if one.pieces or one.new_objects:
            old = enumerate(layer["objects"])
            layer["objects"] = [whole | piece for at, whole in old for piece in one.pieces.get(at, [{}])]
            layer["objects"] += one.new_objects


def _layers(parent: Json) -> Iterator[Json]:
    for layer in parent.get("layers") or []:
        yield from _layers(layer) if layer.get("type") == "group" else [layer]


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
