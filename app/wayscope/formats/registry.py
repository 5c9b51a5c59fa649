"""Every file format, and which of them a file is in."""

from wayscope.base.errors import listed
from wayscope.base.registry import Registry
from wayscope.formats.format import Format
from wayscope.formats.game_json import GAME_JSON
from wayscope.formats.graphs.dimacs import DIMACS
from wayscope.formats.graphs.edge_list import EDGE_LIST
from wayscope.formats.graphs.graphml import GRAPHML
from wayscope.formats.ldtk import LDTK
from wayscope.formats.movingai import MOVINGAI_MAP
from wayscope.formats.native.entry import NATIVE
from wayscope.formats.npy import NPY
from wayscope.formats.parsing.source import NOT_TEXT, Source
from wayscope.formats.picture import PICTURE
from wayscope.formats.ros import ROS_MAP
from wayscope.formats.scenario import MOVINGAI_SCENARIO
from wayscope.formats.text.entry import TEXT_GRID
from wayscope.formats.tiled.entry import TILED
from wayscope.formats.unread import refuse_unread_format

__all__ = ["FORMATS", "Format", "format_of"]

FORMATS: Registry[Format] = Registry(
    "format",
    [
        LDTK,  # these two are first, as their JSON may have a key "terrain"
        TILED,
        NATIVE,
        MOVINGAI_MAP,
        MOVINGAI_SCENARIO,
        PICTURE,
        ROS_MAP,
        NPY,
        GRAPHML,
        DIMACS,
        EDGE_LIST,
        TEXT_GRID,
        GAME_JSON,
    ],
)


def format_of(source: Source) -> Format:
    """Detect a file's format by its content. Failing that, go by its extension, so that its reader names the fault."""
    for entry in FORMATS:
        if entry.is_binary and entry.recognises(source):
            return entry
    suffix = source.path.suffix.lower()
    by_content = [entry for entry in FORMATS if entry.recognises(source)]
    if not by_content or by_content[0] is TEXT_GRID:
        refuse_unread_format(source)
    by_extension = [entry for entry in FORMATS if entry.read and suffix in entry.extensions]
    if found := by_content or by_extension:
        if not found[0].read:
            raise source.error(f"a {found[0].title} is only written, not read: open the map that it was made from")
        return found[0]
    known = listed(
        (f"{entry.title} ({entry.extensions[0]})" for entry in FORMATS if entry.read and entry.extensions), "and"
    )
    if "\0" in source.head:
        raise source.error(f"{NOT_TEXT}, and is in no format that Wayscope reads: those are {known}")
    raise source.error(f"this file is in no format that Wayscope reads: those are {known}")
