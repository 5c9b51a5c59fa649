"""A study as data: maps, queries, the settings to cross, and what to draw from the results."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from wayscope.base.parameters import Value
from wayscope.lab.spec.measures import MEASURES
from wayscope.world.grid import Cell

FORMAT_VERSION = 1
OWN = "own"  # as `queries`: the map's own agents
IMPORTING = ("traps", "legend", "wall", "walls", "costs", "threshold", "cell", "level")  # how a map is read

Setting = Value | tuple[str, ...]
Settings = Mapping[str, Setting]
Trip = tuple[Cell, Cell]
Queries = int | str | tuple[Trip, ...]  # a count, OWN, or a list
Filter = Mapping[str, tuple[Value, ...]]  # for each column, the values that pass


@dataclass(frozen=True)
class Option:
    label: Value
    settings: Settings


@dataclass(frozen=True)
class Axis:
    """One thing that varies. Its name is a column of the results, which holds each row's label."""

    name: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class MapEntry:
    """A file, or a generator."""

    file: str = ""  # a whole path, or the name of a bundled map
    generator: str = ""
    name: str = ""
    scenario: str = ""  # by default the one beside the file, if there is one
    settings: Settings = field(default_factory=dict)
    importing: Settings = field(default_factory=dict)  # keywords of `open_map`


@dataclass(frozen=True)
class Part:
    """A part of a study. It runs every query on every map, under every combination of one option from each axis."""

    name: str
    maps: tuple[MapEntry, ...]
    queries: Queries
    settings: Settings
    axes: tuple[Axis, ...]


@dataclass(frozen=True)
class Chart:
    title: str
    y: str
    x: str
    series: str = ""
    each: str = ""  # one chart for each value of this column
    where: Filter = field(default_factory=dict)
    average: str = "median"
    log: bool = False
    against: Value = ""  # one of the series. Each run is then a dot, at the same query's figure in that series

    @property
    def is_scatter(self) -> bool:
        return self.against != "" or (self.x in MEASURES and MEASURES[self.x].kind == "number")

    @property
    def grouped_by(self) -> tuple[str, ...]:
        return self.each, self.series, "" if self.is_scatter else self.x


@dataclass(frozen=True)
class Table:
    title: str
    by: tuple[str, ...]
    show: tuple[str, ...]
    where: Filter = field(default_factory=dict)
    average: str = "median"
    against: Mapping[str, Value] = field(default_factory=dict)  # adds ratios to the rows that have these labels

    @property
    def grouped_by(self) -> tuple[str, ...]:
        return self.by


@dataclass(frozen=True)
class Ranks:
    """A table of rank sums: in each group, the values of the column `of` are placed by their mean of `rank`."""

    title: str
    rank: str
    of: str
    within: tuple[str, ...]
    where: Filter = field(default_factory=dict)

    @property
    def grouped_by(self) -> tuple[str, ...]:
        return *self.within, self.of


@dataclass(frozen=True)
class Study:
    name: str
    parts: tuple[Part, ...]
    question: str = ""
    after: str = ""  # the paper that it repeats
    description: str = ""
    seed: int = 0
    repeats: int = 1
    charts: tuple[Chart, ...] = ()
    tables: tuple[Table | Ranks, ...] = ()
    quick: "Study | None" = None  # the same study, cut down. A quick one has none of its own

    @property
    def axis_names(self) -> list[str]:
        return list(dict.fromkeys(axis.name for part in self.parts for axis in part.axes))

    def labels(self, axis_name: str) -> list[Value]:
        if axis_name == "part":
            return [part.name for part in self.parts]
        axes = (axis for part in self.parts for axis in part.axes if axis.name == axis_name)
        return list(dict.fromkeys(option.label for axis in axes for option in axis.options))

    def all_settings(self) -> Iterator[Settings]:
        for part in self.parts:
            yield part.settings
            yield from (entry.settings for entry in part.maps)
            yield from (option.settings for axis in part.axes for option in axis.options)

    def on_maps(self, maps: tuple[MapEntry, ...]) -> "Study":
        return replace(self, parts=tuple(replace(part, maps=maps) for part in self.parts), quick=None)

    def with_settings(self, settings: Settings) -> "Study":
        """A copy with these settings in every part and on every map. An axis that varies one of them still does."""

        def changed(part: Part) -> Part:
            maps = tuple(replace(entry, settings=_without(entry.settings, settings)) for entry in part.maps)
            return replace(part, maps=maps, settings={**part.settings, **settings})

        return replace(self, parts=tuple(map(changed, self.parts)), quick=None)


def _without(settings: Settings, names: Settings) -> Settings:
    return {name: value for name, value in settings.items() if name not in names}
