"""Converts Tiled's XML to the shape of its JSON, so that one reader serves both and a .tmx can be copied as a .tmj."""

import math
from typing import Any
from xml.etree.ElementTree import Element

from wayscope.base.parameters import as_number
from wayscope.formats.parsing.yaml_tree import whole_number

Json = dict[str, Any]

LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
IMAGE_KEYS = {"source": "image", "width": "imagewidth", "height": "imageheight"}
TEXTS = ("name", "type", "class", "version", "tiledversion", "source", "template", "color", "fontfamily", "target")
FLAGS = (
    *("visible", "locked", "infinite", "repeatx", "repeaty", "hflip", "vflip", "rotate", "preferuntransformed"),
    *("wrap", "bold", "italic", "underline", "strikeout", "kerning"),
)
LIST_FOR = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "wangcolor": "colors", "wangtile": "wangtiles"}
LIST_IN = {"animation": "animation", "wangsets": "wangsets", "terraintypes": "terrains"}
LAYER = {"name": "", "x": 0, "y": 0, "opacity": 1, "visible": True}
OBJECT = {"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": True}


class JsonAtLine(dict[str, Any]):
    """A JSON object that remembers the line of its XML element, for error messages."""

    line: int | None = None


def as_json(element: Element) -> Json:
    """The element and all that is in it. Tile data stays text, so that its size can be checked before it is decoded."""
    entries = JsonAtLine(_defaults(element))
    entries.line = getattr(element, "line", None)
    entries |= {key: _attribute(key, text) for key, text in element.attrib.items()}
    if element.tag in LAYER_TYPES:
        entries["type"] = LAYER_TYPES[element.tag]
    lists: dict[str, list[Json]] = {}
    for child in _children(element):
        tag = child.tag
        if tag == "properties":
            entries[tag] = [_typed_value(one) for one in child.findall("property")]
        elif tag == "image":
            entries |= _image(child)
        elif tag == "data":
            entries |= _data(child)
        elif tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            entries[tag] = [dict(zip("xy", map(_number, pair), strict=False)) for pair in pairs]
        elif tag in ("ellipse", "capsule", "point"):
            entries[tag] = True
        elif tag == "text":
            entries[tag] = as_json(child) | {"text": child.text or ""}
        elif tag in LIST_IN:
            entries[LIST_IN[tag]] = [as_json(one) for one in _children(child)]
        elif key := _list_key(element, child):
            entries[key] = lists.setdefault(key, [])
            entries[key].append(as_json(child))
        else:
            entries[tag] = as_json(child)
    return entries


def finish_tile_data(parent: Json) -> None:
    """Change the text that `as_json` left in each tile layer to what a .tmj holds: a list of gids, or base64."""
    for layer in parent.get("layers") or []:
        finish_tile_data(layer)
        if layer["type"] != "tilelayer":
            continue
        is_base64 = layer.get("encoding") == "base64"
        if not is_base64:
            layer.pop("encoding", None)
            layer.pop("compression", None)
        for piece in layer.get("chunks") or [layer]:
            if isinstance(text := piece.get("data"), str):
                gids = (int(gid) for gid in text.split(",") if gid.strip())
                piece["data"] = "".join(text.split()) if is_base64 else list(gids)


def _list_key(parent: Element, child: Element) -> str:
    """The key of the list in which JSON keeps such children, or "" if `parent` has only one."""
    if parent.tag == "template" or (parent.tag, child.tag) == ("tile", "objectgroup"):
        return ""
    return "layers" if child.tag in LAYER_TYPES else LIST_FOR.get(child.tag, "")


def _children(element: Element) -> list[Element]:
    return [child for child in element if isinstance(child.tag, str)]  # a comment's tag is a function


def _defaults(element: Element) -> Json:
    """The values that XML leaves out when they are the default, but JSON states."""
    if element.tag in LAYER_TYPES:
        objects: Json = {"objects": [], "draworder": "topdown"} if element.tag == "objectgroup" else {}
        return {"type": LAYER_TYPES[element.tag], **LAYER, **objects}
    if element.tag == "object" and "template" not in element.attrib:
        return dict(OBJECT)
    if element.tag == "tileset" and "source" not in element.attrib:
        return {"margin": 0, "spacing": 0}
    return {"type": "map", "infinite": False} if element.tag == "map" else {}


def _attribute(key: str, text: str) -> Any:
    if key in ("terrain", "wangid"):
        return [_number(part or "-1") for part in text.split(",")]
    if key in FLAGS:
        return text not in ("0", "false")
    return text if key in TEXTS else _number(text)


def _number(text: str) -> int | float | str:
    if "e" not in text.lower() and (whole := whole_number(text)) is not None:  # exactly, however large
        return whole
    number = as_number(text)
    return text if not math.isfinite(number) else number


def _typed_value(element: Element) -> Json:
    """A property, or an item of a list. XML leaves out the type `string`, and JSON states it."""
    names = {key: text for key, text in element.attrib.items() if key not in ("type", "value")}
    return names | {"type": element.get("type", "string"), "value": _value(element)}


def _value(element: Element) -> Any:
    kind = element.get("type")
    if kind == "class":  # JSON gives its members no types: Tiled has those in the project's file
        return {member.get("name", ""): _value(member) for member in element.findall("properties/property")}
    if kind == "list":
        return [_typed_value(item) for item in element.findall("item")]
    text = element.get("value", element.text or "")  # a string of several lines is the element's text
    if kind == "bool":
        return text.lower() not in ("", "0", "false")
    return _number(text) if kind in ("int", "float", "object") else text


def _image(image: Element) -> Json:
    entries = {IMAGE_KEYS[key]: _attribute(key, text) for key, text in image.attrib.items() if key in IMAGE_KEYS}
    if colour := image.get("trans"):
        entries["transparentcolor"] = "#" + colour.lstrip("#")
    return entries


def _data(data: Element) -> Json:
    packing = {key: text for key, text in data.attrib.items() if key in ("encoding", "compression")}
    chunks = []
    for element in data.findall("chunk"):
        chunk = JsonAtLine({key: _number(text) for key, text in element.attrib.items()}, data=_tile_text(element))
        chunk.line = getattr(element, "line", None)
        chunks.append(chunk)
    text = _tile_text(data)
    return packing | ({"data": text} if text.strip() and not chunks else {"chunks": chunks})


def _tile_text(element: Element) -> str:
    """CSV or base64. The oldest encoding, a <tile> element for each cell, is given as CSV."""
    gids = getattr(element, "gids", None) or [tile.get("gid", "0") for tile in element.findall("tile")]
    return ",".join(gids) if gids else element.text or ""
