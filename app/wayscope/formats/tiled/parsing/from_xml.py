"""Tiled's XML in the shape of its JSON, so that one reader serves both. Numbers stay text."""

from typing import Any
from xml.etree.ElementTree import Element

LINE = "#line"  # no attribute can have this name
LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


def as_json(element: Element) -> dict[str, Any]:
    entries: dict[str, Any] = {**element.attrib, LINE: getattr(element, "line", None)}
    if element.tag in LAYER_TYPES or element.tag in ("map", "tileset", "template"):
        entries["type"] = LAYER_TYPES.get(element.tag, element.tag)
    lists: dict[str, list[Any]] = {}
    for child in element:
        tag = child.tag
        if tag == "properties":
            lists[tag] = [{"name": one.get("name"), "value": one.get("value", one.text or "")} for one in child]
        elif tag == "image":
            entries |= {"image": child.get("source"), "transparentcolor": child.get("trans")}
        elif tag == "data":
            entries |= {"encoding": child.get("encoding"), "compression": child.get("compression")}
            entries |= {"data": _data(child), "chunks": [_chunk(one) for one in child.findall("chunk")]}
        elif tag in ("polygon", "polyline"):
            lists[tag] = [dict(zip("xy", pair.split(","), strict=False)) for pair in child.get("points", "").split()]
        elif tag in ("ellipse", "capsule", "point", "text"):
            entries[tag] = True
        elif tag == "tileoffset" or element.tag == "template" or (element.tag, tag) == ("tile", "objectgroup"):
            entries[tag] = as_json(child)
        elif tag in LAYER_TYPES:
            lists.setdefault("layers", []).append(as_json(child))
        elif tag in ("tileset", "tile", "object"):
            lists.setdefault(f"{tag}s", []).append(as_json(child))
    return entries | lists


def _chunk(element: Element) -> dict[str, Any]:
    return {**element.attrib, LINE: getattr(element, "line", None), "data": _data(element)}


def _data(element: Element) -> str:
    gids = getattr(element, "gids", None)
    return ",".join(gids) if gids else element.text or ""
