"""Finding and opening maps, whatever their format."""

import contextlib
import difflib
import hashlib
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import yaml

from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.files import FilePath, is_file
from wayscope.base.folders import bundled
from wayscope.base.registry import spelling
from wayscope.formats.format import Format, ReadOptions
from wayscope.formats.legend.applying import ValueLegend
from wayscope.formats.native.entry import NATIVE
from wayscope.formats.native.read import map_from_text
from wayscope.formats.native.write import map_to_text
from wayscope.formats.parsing.options import read_options
from wayscope.formats.parsing.source import Source, is_same_file
from wayscope.formats.registry import FORMATS, format_of
from wayscope.formats.scenario import MOVINGAI_SCENARIO
from wayscope.formats.symbol_traps import TrapsOption, read_traps_option, with_symbol_traps
from wayscope.formats.tiled.belongings import refuse_to_replace_belongings
from wayscope.world.map import Map

__all__ = ["Opened", "bundled_maps", "is_scenario", "locate", "map_from_text", "map_to_text", "open_map"]

Keywords = dict[str, Any]  # of `open_map`
MOVEMENT = ("grid", "layout", "moves", "corners")  # those that the import dialog can set


@dataclass(frozen=True)
class Opened:
    """A map, with the file and the options that it was read with."""

    world: Map
    path: Path
    format: Format
    notes: tuple[str, ...] = ()  # what an import guessed
    options: ReadOptions = field(default_factory=ReadOptions)  # with those guesses filled in
    companions: tuple[Path, ...] = ()  # other files that it was read from
    given: Keywords = field(default_factory=dict)  # what the user said, with no guesses
    digest: str = ""  # of the bytes that were read
    legend: ValueLegend | None = None  # of a grid of values

    @property
    def keywords(self) -> Keywords:
        """The keywords with which `open_map` reads the file in the same way again."""
        return self.given | only_said(asdict(self.options))

    @property
    def native(self) -> bool:
        """Whether the file is in our own YAML, so that the map can be saved back to `path`."""
        return self.format is NATIVE

    def refuse_to_replace(self, output: Path) -> None:
        for file in (self.path, *self.companions):
            if is_same_file(output, file):
                raise WayscopeError(f"cannot write {output}: the map is read from that file, so choose another name")
        if self.native:
            refuse_to_replace_belongings(self.world, output)


def only_said(keywords: Keywords) -> Keywords:
    """The keywords that are not None."""
    return {name: value for name, value in keywords.items() if value is not None}


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def bundled_maps() -> list[Path]:
    return sorted(bundled("maps").glob("*.yaml"))


def bundled_lessons() -> dict[str, list[Path]]:
    """The bundled maps, by the title of their lesson."""
    lessons = yaml.safe_load(bundled("assets", "lessons.yaml").read_text(encoding="utf-8"))
    return {title: [bundled("maps", f"{name}.yaml") for name in names] for title, names in lessons.items()}


def locate(name: FilePath) -> Path:
    """The file of this name, or else the bundled map."""
    path = as_path(name)
    if is_file(path):
        return path
    for candidate in bundled_maps():
        if spelling(str(path)) in (spelling(candidate.stem), spelling(candidate.name)):
            return candidate
    with contextlib.suppress(OSError, ValueError):
        path.stat()
        return path  # it is there but is no file, and reading it will say what it is
    raise WayscopeError(_not_found(path))


def is_scenario(path: Path) -> bool:
    return format_of(Source.from_file(path)) is MOVINGAI_SCENARIO


def open_map(
    name: FilePath,
    *,
    grid: str | None = None,
    layout: str | None = None,
    moves: int | str | None = None,
    corners: str | None = None,
    diagonal: float | str | None = None,
    traps: TrapsOption | None = None,
    agents: int | None = None,
    legend: object = None,
    wall: object = None,
    walls: object = None,
    costs: object = None,
    threshold: object = None,
    cell: object = None,
    level: object = None,
) -> Opened:
    """Read a map in any format. A keyword that is not None overrides what the file says."""
    trap_of = {} if traps is None else read_traps_option(traps)
    options = read_options(agents, legend, wall, walls, costs, threshold, cell, level)
    path = locate(name)
    source = Source.from_file(path)
    entry = format_of(source)
    _refuse_unused(options, entry, source)
    assert entry.read
    reading = entry.read(source, options)
    if trap_of:
        reading.world.check_is_grid("traps")
    world = with_symbol_traps(reading.world, trap_of)
    world = world.on_grid(world.geometry.changed(grid, layout, moves, corners, diagonal))
    world.check_level()  # another grid may lack a fence's edge
    world.check_agents(only_large=not trap_of)  # with traps, ground may be a wall to any of them
    overrides = dict(grid=grid, layout=layout, moves=moves, corners=corners, diagonal=diagonal, traps=traps)  # noqa: C408
    given = only_said(overrides | asdict(options))
    digest = digest_of(source.data)
    return Opened(world, path, entry, reading.notes, reading.options, reading.companions, given, digest, reading.legend)


def as_path(name: object) -> Path:
    text = os.fspath(name) if isinstance(name, str | os.PathLike) else None
    if not text or not isinstance(text, str):
        raise WayscopeError(f"expected the name of a file, not {quoted(name)}")
    try:
        return Path(text).expanduser()
    except (RuntimeError, ValueError):  # the name starts with a ~ that names no user's home folder
        return Path(text)


def _not_found(path: Path) -> str:
    if "\n" in str(path):
        return f"expected the name of a file, not {quoted(str(path))}"
    is_bare_name = len(path.parts) == 1
    examples = [one.stem for one in bundled_maps()] if is_bare_name else []
    suggestion_for = {name.lower(): name for name in examples}
    extensions = {extension for entry in FORMATS for extension in entry.extensions}
    with contextlib.suppress(OSError, ValueError):
        beside = (one for one in path.parent.iterdir() if one.suffix.lower() in extensions and one != path)
        suggestion_for |= {one.name.lower(): str(one) for one in beside}
    message = f"cannot read {path}: there is no such file{' or bundled map' if is_bare_name else ''}"
    if near := difflib.get_close_matches(path.name.lower()[:255], suggestion_for, n=1, cutoff=0.7):
        return f"{message}: did you mean '{suggestion_for[near[0]]}'?"
    return f"{message} (those are {listed(examples, 'and')})" if examples and not path.suffix else message


def _refuse_unused(options: ReadOptions, entry: Format, source: Source) -> None:
    for option, value in asdict(options).items():
        if value is not None and option not in entry.options:
            takers = listed(f"a {other.title}" for other in FORMATS if option in other.options)
            raise source.error(f"the option '{option}' is for {takers}, and this is a {entry.title}")
