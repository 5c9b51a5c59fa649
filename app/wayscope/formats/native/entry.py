"""The registry's entry for our own map file."""

import re

from wayscope.formats.format import Format, Reading, Writing
from wayscope.formats.native.read import read_map
from wayscope.formats.native.write import map_to_bytes

OUR_KEY = re.compile(r"""(^|\{)[ \t]*["']?(wayscope|terrain)["']?[ \t]*:""", re.IGNORECASE | re.MULTILINE)

NATIVE = Format(
    name="yaml",
    title="Wayscope map",
    summary="Our own file, which holds all of a map",
    extensions=(".yaml", ".yml"),
    recognises=lambda source: bool(OUR_KEY.search(source.head)),
    read=lambda source, _options: Reading(read_map(source)),
    write=lambda world, target: Writing(map_to_bytes(world, target.path.parent)),
    writes=(".yaml", ".yml"),
)
