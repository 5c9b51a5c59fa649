"""What a file format declares about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from wayscope.base.errors import WayscopeError, listed
from wayscope.base.registry import Entry
from wayscope.formats.legend.applying import ValueLegend
from wayscope.formats.legend.given import Meanings, read_legend
from wayscope.formats.parsing.source import Source
from wayscope.world.grid import Ints
from wayscope.world.map import Map


@dataclass(frozen=True)
class ReadOptions:
    """What the user may say about how to read a file. None is "not said". Each is a flag, and a keyword of `load`."""

    agents: int | None = None  # how many of a scenario's rows become agents
    legend: Meanings | None = None  # what the file's values mean
    wall: str | None = None  # one more value, which means a wall
    walls: tuple[str, ...] | None = None  # where a Tiled map's walls come from, each such as "layer:Collision"
    costs: tuple[str, ...] | None = None  # and its costs, each such as "property:cost"
    threshold: float | None = None  # in a picture, a pixel darker than this, from 0 to 1, is a wall

    @property
    def meanings(self) -> Meanings:
        """`legend` and `wall` together."""
        return read_legend(self.legend, self.wall)


@dataclass(frozen=True)
class Reading:
    world: Map
    notes: tuple[str, ...] = ()  # sentences on what was guessed or left out, and how to say otherwise
    options: ReadOptions = field(default_factory=ReadOptions)  # as given, with the guesses filled in
    companions: tuple[Path, ...] = ()  # other files that the map was read from
    legend: ValueLegend | None = None  # of a grid of values: each with the meaning that it was given


@dataclass(frozen=True)
class Target:
    path: Path
    routes: Callable[[], list[Ints]]  # plans for the map's agents: for each, an (n, 2) array of one cell a tick


@dataclass(frozen=True)
class Writing:
    data: bytes
    left_out: tuple[str, ...] = ()  # of the map, each a phrase such as "3 traps"
    beside: Mapping[str, bytes] = field(default_factory=dict)  # more files for the same folder, by name


@dataclass(frozen=True, kw_only=True, eq=False)
class Format(Entry):
    extensions: tuple[str, ...]
    recognises: Callable[[Source], bool] = lambda _: False  # by content alone
    read: Callable[[Source, ReadOptions], Reading] | None = None
    options: tuple[str, ...] = ()  # the fields of ReadOptions that `read` heeds; the others are refused
    write: Callable[[Map, Target], Writing] | None = None
    writes: tuple[str, ...] = ()  # the extensions that choose it for writing


# A file that we write has a name that says what it holds.


def check_name(entry: Format, path: Path) -> None:
    if not path.name.lower().endswith(entry.writes):
        raise WayscopeError(f"the name of the {entry.title} must end in {listed(entry.writes)}, unlike {path.name}")
