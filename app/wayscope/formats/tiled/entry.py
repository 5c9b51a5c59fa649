"""The registry's entry for Tiled's maps."""

import re

from wayscope.formats.format import Format
from wayscope.formats.parsing.source import Source
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.formats.tiled.parsing.record import is_xml
from wayscope.formats.tiled.read import import_tiled
from wayscope.formats.tiled.writing.write import write_tiled

XML_ROOT = re.compile(r"<(map|tileset)\s[^<>]*\b(orientation|tilewidth)\s*=")
JSON_KEY = re.compile(r'"(tiledversion|compressionlevel|tilewidth|tileheight|nextobjectid|tilelayer)"')


def _recognises(source: Source) -> bool:
    if is_xml(source):
        return bool(XML_ROOT.search(source.head))
    if not source.head.lstrip().startswith("{"):
        return False
    # Tiled sorts its keys, so a large layer comes before most of those that identify the format.
    return bool(JSON_KEY.search(source.head + source.tail))


TILED = Format(
    name="tiled",
    title="Tiled map",
    summary="A level from the Tiled editor, with walls and costs from its layers, properties or shapes",
    extensions=(".tmx", ".tmj", ".json"),
    recognises=_recognises,
    read=lambda source, options: import_tiled(parse_tiled(source), options),
    options=("walls", "costs"),
    write=write_tiled,
    writes=(".tmj", ".tmx"),
)
