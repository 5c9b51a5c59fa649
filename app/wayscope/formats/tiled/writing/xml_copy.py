"""Changes a map in Tiled's XML: its paths, its walls, and our additions in place of any earlier ones.

Elements keep the blanks round them, so that every line which is not changed stays as it was.
"""

import copy
import re
from collections.abc import Callable, Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wayscope.formats.tiled.names import OUR_LAYERS, PREFIX, TILESET
from wayscope.formats.tiled.parsing.from_xml import LAYER_TYPES, Json
from wayscope.formats.tiled.parsing.tile_data import repacked
from wayscope.formats.tiled.writing.additions import Additions
from wayscope.formats.tiled.writing.fixes import Fixes, places_in
from wayscope.formats.tiled.writing.json_text import with_numbers
from wayscope.world.grid import Cell

PROLOGUE = re.compile(r"\s*(?:<\?xml[^>]*>)?((?:\s*(?:<!--.*?-->|<[?!](?!--)[^>]*>))*+\s*)", re.DOTALL)
PATH_IN = {"tileset": "source", "image": "source", "object": "template", "export": "target"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_text(root: Element, old: str) -> str:
    """`old` is the text that `root` was read from, whose manner is followed."""
    body = tostring(root, "unicode")
    if 2 * old.count(" />") <= old.count("/>"):
        body = body.replace(" />", "/>")
    prologue = PROLOGUE.match(old)[1] or "\n"  # type: ignore[index]
    return f'<?xml version="1.0" encoding="UTF-8"?>{prologue}{body}{old[len(old.rstrip()) :]}'


def add(root: Element, added: Additions) -> None:
    for parent in [root, *root.iter("group")]:
        _set_children(parent, [one for one in parent if not _is_ours(one)])
    properties = root.find("properties")
    if properties is None:
        properties = Element("properties")
    theirs = [one for one in properties if not one.get("name", "").startswith(PREFIX)]
    if added.properties or len(theirs) < len(properties):
        _set_children(properties, [*theirs, *(_element("property", one) for one in added.properties)], 1)
        others = [one for one in root if one is not properties]
        place = next((place for place, one in enumerate(root) if one is properties), 0)
        _set_children(root, others[:place] + ([properties] if len(properties) else []) + others[place:])
    first_layer = next((place for place, one in enumerate(root) if one.tag in LAYER_TYPES), len(root))
    place = max((place + 1 for place, one in enumerate(root) if one.tag == "tileset"), default=first_layer)
    tilesets = [_tileset(added.tileset)] if added.tileset else []
    layers = list(map(_layer, added.layers))
    for one in (*tilesets, *layers):
        indent(one, " ", 1)
    _set_children(root, [*root[:place], *tilesets, *root[place:], *layers])
    root.attrib |= {key: str(value) for key, value in added.header.items()}


def fix(root: Element, fixes: Fixes) -> None:
    for place, (layer, depth) in enumerate(_layers(root, 1)):
        if place not in fixes:
            continue
        one = fixes[place]
        if (data := layer.find("data")) is not None:
            _set_tiles(data, one.tiles, root.attrib | layer.attrib | {"x": 0, "y": 0})
        pieces = {whole: one.pieces[at] for at, whole in enumerate(layer.findall("object")) if at in one.pieces}
        children = [part for child in layer for part in (_pieces(child, pieces[child]) if child in pieces else [child])]
        new = (
            _element("object", {key: value for key, value in entries.items() if value or key in "xy"})
            for entries in one.new_objects
        )
        _set_children(layer, [*children, *new], depth)


def _layers(parent: Element, depth: int) -> Iterator[tuple[Element, int]]:
    for child in parent:
        if child.tag in LAYER_TYPES:
            yield from _layers(child, depth + 1) if child.tag == "group" else [(child, depth)]


def _set_tiles(data: Element, tiles: dict[Cell, int], whole: Json) -> None:
    for piece in data.findall("chunk") or [data]:
        if not (gids := places_in(whole if piece is data else piece.attrib, tiles, (0, 0))):
            continue
        if elements := piece.findall("tile"):
            for place, gid in gids.items():
                elements[place].attrib = {"gid": str(gid)} if gid else {}
        elif data.get("encoding") == "base64":
            piece.text = repacked(piece.text or "", data.get("compression", ""), gids)
        else:
            piece.text = with_numbers(piece.text or "", gids)


def _pieces(whole: Element, changes: list[Json]) -> Iterator[Element]:
    for change in changes:
        piece = copy.deepcopy(whole)
        piece.attrib |= {key: str(value) for key, value in change.items()}
        piece.tail = None
        yield piece


def _set_children(parent: Element, children: Iterable[Element], depth: int = 0) -> None:
    """Each child that is new or no longer last gets the blanks that the parent has before its first."""
    children = list(children)
    if children == list(parent):
        return
    last = parent[-1] if len(parent) else None
    between = (parent.text if last is not None else None) or "\n" + " " * (depth + 1)
    closing = last.tail if last is not None else "\n" + " " * depth
    for child in children:
        child.tail = between if child is last or child.tail is None else child.tail
    if children:
        children[-1].tail = closing
    parent.text = between if children else closing
    parent[:] = children


def rebase(root: Element, moved: Callable[[str], str]) -> None:
    for one in root.iter():
        key = "value" if one.tag in ("property", "item") and one.get("type") == "file" else PATH_IN.get(one.tag, "")
        if key in one.attrib:
            one.set(key, moved(one.attrib[key]))


def _is_ours(one: Element) -> bool:
    return one.get("name") in ((TILESET,) if one.tag == "tileset" else OUR_LAYERS)


def _element(tag: str, entries: Json, *skipped: str) -> Element:
    element = Element(tag)
    for key, value in entries.items():
        if key == "properties" and value:
            SubElement(element, key).extend(_element("property", one) for one in value)
        elif key == "visible":
            element.attrib |= {} if value else {key: "0"}
        elif key not in skipped and not isinstance(value, list):
            element.set(key, "true" if value is True else NOT_IN_XML.sub("?", str(value)))
    return element


def _tileset(tileset: Json) -> Element:
    element = _element("tileset", tileset, "image", "imagewidth", "imageheight")
    image = {"source": tileset["image"], "width": tileset["imagewidth"], "height": tileset["imageheight"]}
    element.extend([_element("image", image), *(_element("tile", tile) for tile in tileset["tiles"])])
    return element


def _layer(layer: Json) -> Element:
    if "objects" in layer:
        element = _element("objectgroup", layer, "type", "x", "y")
        for one in layer["objects"]:
            element.append(_element("object", one, "point", "width", "height", "rotation"))
            points = " ".join(f"{point['x']},{point['y']}" for point in one.get("polyline", ()))
            SubElement(element[-1], "polyline", points=points) if points else SubElement(element[-1], "point")
        return element
    element = _element("layer", layer, "type", "x", "y", "startx", "starty", "data", "encoding", "compression")
    packing: dict[str, str] = {key: layer[key] for key in ("encoding", "compression") if key in layer}
    data = SubElement(element, "data", packing or {"encoding": "csv"})
    if "data" in layer:
        data.text = _tiles(layer)
    for chunk in layer.get("chunks", ()):
        data.append(_element("chunk", chunk, "data"))
        data[-1].text = _tiles(chunk)
    return element


def _tiles(piece: Json) -> str:
    data, width = piece["data"], piece["width"]
    if isinstance(data, str):
        return data
    return "\n" + ",\n".join(",".join(map(str, data[at : at + width])) for at in range(0, len(data), width)) + "\n"
