"""The registry's entry for our own map file."""

import re

from wayscope.formats.format import Format, Reading, ReadOptions, Writing
from wayscope.formats.native.origin import notes_on_origin
from wayscope.formats.native.read import read_map
from wayscope.formats.native.write import map_to_bytes
from wayscope.formats.parsing.source import Source

OUR_KEY = re.compile(r"""(^|\{)[ \t]*["']?(wayscope|terrain|edges)["']?[ \t]*:""", re.IGNORECASE | re.MULTILINE)


def _read(source: Source, _options: ReadOptions) -> Reading:
    world = read_map(source)
    return Reading(world, notes_on_origin(world.origin, source.path))


NATIVE = Format(
    name="yaml",
    title="Wayscope map",
    summary="Our own file, which holds all of a map",
    extensions=(".yaml", ".yml"),
    recognises=lambda source: bool(OUR_KEY.search(source.head)),
    read=_read,
    write=lambda world, target: Writing(map_to_bytes(world, target.path.parent)),
    writes=(".yaml", ".yml"),
    holds=("grid", "graph"),
)
