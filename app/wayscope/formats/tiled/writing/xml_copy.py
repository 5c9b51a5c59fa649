"""Writes a map as Tiled's XML, with our additions in place of any earlier ones."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wayscope.formats.tiled.names import OUR_LAYERS, PREFIX, TILESET
from wayscope.formats.tiled.parsing.from_xml import Json
from wayscope.formats.tiled.writing.additions import Additions

PATH_IN = {"tileset": "source", "image": "source", "object": "template", "export": "target"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def with_additions(root: Element, added: Additions) -> bytes:
    for parent in [root, *root.iter("group")]:
        parent[:] = [one for one in parent if not _is_ours(one)]
    properties = root.find("properties")
    if properties is None:
        root.insert(0, properties := Element("properties"))
    properties[:] = [one for one in properties if not one.get("name", "").startswith(PREFIX)]
    properties.extend(_element("property", one) for one in added.properties)
    last = max(place for place, one in enumerate(root) if one.tag in ("properties", "tileset"))
    root.insert(last + 1, _tileset(added.tileset))
    root.extend(map(_layer, added.layers))
    root.attrib |= {key: str(value) for key, value in added.header.items()}
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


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
        elif key not in (*skipped, "visible") and not isinstance(value, list):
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
            SubElement(element[-1], "point")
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
