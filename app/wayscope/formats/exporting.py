"""Writing a map in whichever format a file's name asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wayscope.base.errors import WayscopeError, listed
from wayscope.base.files import write_atomically
from wayscope.formats.format import Format, Target
from wayscope.formats.registry import FORMATS
from wayscope.formats.ros import refuse_to_replace_ros_map
from wayscope.formats.tiled.belongings import refuse_to_replace_belongings
from wayscope.world.grid import Ints
from wayscope.world.map import Map


@dataclass(frozen=True)
class Exported:
    format: Format
    files: tuple[Path, ...]  # the one that was named comes first
    left_out: tuple[str, ...]
    notes: tuple[str, ...]


def format_for(path: Path, world: Map | None = None) -> Format:
    """The format that writes files with this extension, for this kind of map."""
    able = [entry for entry in FORMATS if world is None or entry.takes(world)]
    for entry in able:
        if path.suffix.lower() in entry.writes:
            return entry
    known = listed(sorted({extension for entry in able for extension in entry.writes}))
    kind = "" if world is None else f"for a {'graph' if world.network else 'grid'}, "
    raise WayscopeError(f"cannot write {path}: {kind}the name must end in {known}")


def export_map(world: Map, path: Path, routes: Callable[[], list[Ints]]) -> Exported:
    """Write a map and any files that go with it. Each file is replaced atomically, after all have been made."""
    entry = format_for(path, world)
    assert entry.write
    refuse_to_replace_belongings(world, path)
    try:
        refuse_to_replace_ros_map(path)
        writing = entry.write(world, Target(path, routes))
    except WayscopeError as error:
        raise WayscopeError(f"cannot write {path}: {error}", error.key) from None
    others = {path.with_name(name): data for name, data in writing.beside.items()}
    for file, data in (*others.items(), (path, writing.data)):
        write_atomically(file, data)
    return Exported(entry, (path, *others), writing.left_out, writing.notes)
