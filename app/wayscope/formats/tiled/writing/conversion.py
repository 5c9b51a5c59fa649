"""All of a .tmx as Tiled's JSON would have it, for a copy in that format. `from_xml` takes only what we read."""

import math
from typing import Any
from xml.etree.ElementTree import Element

from wayscope.base.errors import WayscopeError
from wayscope.base.parameters import as_number
from wayscope.formats.parsing.yaml_tree import whole_number
from wayscope.formats.tiled.parsing.from_xml import LAYER_TYPES
from wayscope.formats.tiled.writing.additions import Json

TEXTS = ("name", "type", "class", "version", "tiledversion", "source", "template", "color", "fontfamily", "target")
FLAGS = (
    *("visible", "locked", "infinite", "repeatx", "repeaty", "hflip", "vflip", "rotate", "preferuntransformed"),
    *("wrap", "bold", "italic", "underline", "strikeout", "kerning"),
)
LIST_FOR = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "wangcolor": "colors", "wangtile": "wangtiles"}
LIST_IN = {"animation": "animation", "wangsets": "wangsets", "terraintypes": "terrains"}
LAYER = {"name": "", "x": 0, "y": 0, "opacity": 1, "visible": True}
OBJECT = {"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": True}


def converted(element: Element) -> Json:
    entries = _unstated(element) | {key: _attribute(key, text) for key, text in element.attrib.items()}
    for child in _children(element):
        tag = child.tag
        if tag == "properties":
            entries[tag] = [_typed_value(one) for one in child.findall("property")]
        elif tag == "image":
            if child.find("data") is not None:
                raise WayscopeError("its source has an embedded picture, which JSON cannot hold: use .tmx")
            names = {"source": "image", "width": "imagewidth", "height": "imageheight"}
            entries |= {names[key]: _attribute(key, text) for key, text in child.attrib.items() if key in names}
            entries |= {"transparentcolor": "#" + child.attrib["trans"].lstrip("#")} if child.get("trans") else {}
        elif tag == "data":
            entries |= _data(child)
        elif tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            entries[tag] = [dict(zip("xy", map(_number, pair), strict=False)) for pair in pairs]
        elif tag in ("ellipse", "capsule", "point"):
            entries[tag] = True
        elif tag in LIST_IN:
            entries[LIST_IN[tag]] = [converted(one) for one in _children(child)]
        elif tag in LIST_FOR or (tag in LAYER_TYPES and element.tag != "tile"):
            entries.setdefault(LIST_FOR.get(tag, "layers"), []).append(converted(child))
        else:
            entries[tag] = converted(child) | ({"text": child.text or ""} if tag == "text" else {})
    return entries


def _children(element: Element) -> list[Element]:
    return [child for child in element if isinstance(child.tag, str)]  # a comment's is not


def _unstated(element: Element) -> Json:
    """What XML leaves to a default, and JSON spells out."""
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
    return text if key in TEXTS else text not in ("0", "false") if key in FLAGS else _number(text)


def _number(text: str) -> int | float | str:
    if (whole := whole_number(text)) is not None:  # exactly, however large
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


def _data(data: Element) -> Json:
    is_packed = data.get("encoding") == "base64"

    def tiles(piece: Element) -> Any:
        if is_packed:
            return "".join((piece.text or "").split())
        gids = [tile.get("gid", "0") for tile in piece.findall("tile")] or (piece.text or "").split(",")
        return [int(gid) for gid in gids if gid.strip()]

    chunks = [converted(Element("chunk", one.attrib)) | {"data": tiles(one)} for one in data.findall("chunk")]
    content = {"chunks": chunks} if chunks or not tiles(data) else {"data": tiles(data)}
    return (dict(data.attrib) if is_packed else {}) | content
