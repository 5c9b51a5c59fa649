"""Protects the files that an imported Tiled map uses from being overwritten."""

from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file
from wayscope.formats.parsing.source import Source, is_same_file
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.world.map import Map


def belongings_of(world: Map) -> tuple[Path, ...]:
    """The tilesets, templates and pictures that the map's source file now refers to."""
    try:
        return parse_tiled(Source.from_file(world.origin.file)).files if world.origin else ()
    except WayscopeError:
        return ()


def refuse_to_replace_belongings(world: Map, output: Path) -> None:
    """Refuse to overwrite one of those files. A level and its tileset's picture often share a name."""
    if world.origin and is_file(output) and any(is_same_file(output, file) for file in belongings_of(world)):
        raise WayscopeError(f"cannot write {output}: {world.origin.file.name} uses that file, so choose another name")
