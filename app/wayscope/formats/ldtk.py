"""LDtk projects. A level's IntGrid layers are its values, and the names of those values say which are walls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from wayscope.base.errors import quoted, some_names, unknown
from wayscope.base.files import is_file
from wayscope.formats.format import Format, Reading, ReadOptions
from wayscope.formats.legend.applying import apply_legend
from wayscope.formats.legend.given import WALL, Meanings
from wayscope.formats.legend.values import LDTK_VALUES, ValueGrid, tallied_by_name, value_name
from wayscope.formats.legend.wall_names import FREE, mentions_walls
from wayscope.formats.parsing.source import Source
from wayscope.world.grid import Ints

SIGN = re.compile(r'"fileType"\s*:\s*"LDtk|"(jsonVersion|layerInstances)"\s*:')
MOST_VALUES = 4096
T = TypeVar("T")
Whole = Annotated[int, Meta(ge=0, lt=2**31)]


# The parts of LDtk's JSON that we read.


class IntGridValue(Struct):
    value: Whole
    identifier: str | None = None


class LayerDefinition(Struct, rename="camel"):
    uid: int
    int_grid_values: list[IntGridValue] = []


class Definitions(Struct):
    layers: list[LayerDefinition] = []


class Layer(Struct, rename="camel"):
    name: str = field(name="__identifier")
    kind: str = field(name="__type")
    width: Whole = field(name="__cWid")
    height: Whole = field(name="__cHei")
    cell_pixels: Annotated[int, Meta(ge=1, lt=2**31)] = field(name="__gridSize")
    layer_def_uid: int
    int_grid_csv: list[Whole] = []
    px_offset_x: float = field(name="__pxTotalOffsetX", default=0)
    px_offset_y: float = field(name="__pxTotalOffsetY", default=0)


class Level(Struct, rename="camel"):
    identifier: str
    external_rel_path: str | None = None
    layer_instances: list[Layer] | None = None  # the topmost first; None if they are in the external file


class World(Struct):
    identifier: str
    levels: list[Level] = []


class Project(Struct):
    defs: Definitions | None = None  # None in the file of one level
    levels: list[Level] = []
    worlds: list[World] = []

    @property
    def levels_by_name(self) -> dict[str, Level]:
        """In a project of several worlds, a name is WORLD/LEVEL."""
        named = {level.identifier: level for level in self.levels}
        for world in self.worlds:
            prefix = f"{world.identifier}/" if len(self.worlds) > 1 else ""
            named |= {prefix + level.identifier: level for level in world.levels}
        return named


@dataclass(frozen=True, eq=False)
class IntGrid:
    layer: Layer
    cells: Ints  # [y, x], with 0 where it is empty
    names: dict[int, str]  # of each value that it has or may have; "" for one with no name

    @property
    def walls(self) -> list[int]:
        """The values that are named like walls. Failing those, a layer that is named so gives those with no name.

        It also gives a lone name. Several, such as dirt and ladder, leave it open which of them block.
        """
        named = [value for value, name in self.names.items() if mentions_walls(name)]
        if named or not mentions_walls(self.layer.name):
            return named
        return [
            value
            for value, name in self.names.items()
            if not name or (len(self.names) == 1 and not re.search(FREE, name.lower()))
        ]


def read_ldtk(source: Source, options: ReadOptions) -> Reading:
    project = _decoded(source, Project)
    notes = []
    companions: tuple[Path, ...] = ()
    name = None
    if project.defs is None:
        level, level_file = _decoded(source, Level), source
        _level_called(source, {level.identifier: level}, options.level)
        companions = _project_beside(source)
        project = _decoded(Source.from_file(companions[0]), Project) if companions else project
    else:
        levels = project.levels_by_name
        name = _level_called(source, levels, options.level)
        level, level_file = _with_layers(source, levels[name])
        companions = () if level_file is source else (level_file.path,)
        if options.level is None and len(levels) > 1:
            others = some_names([other for other in levels if other != name])
            notes.append(f"Took the first level, {quoted(name)}. The others, for --level or the preview, are {others}.")
    grid, on_layers = _value_grid(_int_grids(level_file, level, project.defs or Definitions()), options.meanings)
    world, legend, on_legend = apply_legend(source, grid, options.meanings)
    world = world.changed(name=level.identifier)
    return Reading(world, (*notes, *on_layers, *on_legend), options, companions, legend)


def level_names(source: Source) -> list[str]:
    return list(_decoded(source, Project).levels_by_name)


def _decoded(source: Source, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(source.text, type=kind)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise source.error(f"this LDtk file is damaged ({str(error)[:200]}): save it again in LDtk") from None


def _level_called(source: Source, levels: dict[str, Level], wanted: str | None) -> str:
    if not levels:
        raise source.error("this LDtk project has no levels")
    if wanted is None:
        return next(iter(levels))
    found = [name for name in levels if name == wanted] or [
        name for name, level in levels.items() if wanted.lower() in (name.lower(), level.identifier.lower())
    ]
    if len(found) > 1:
        raise source.error(f"several levels are called {quoted(wanted)}: name one of {some_names(found)}")
    if not found:
        cause = unknown("level", wanted, list(levels)[:40])
        raise source.error(f"{cause} The levels are {some_names(list(levels), 12)}" if cause.endswith("?") else cause)
    return found[0]


def _with_layers(source: Source, level: Level) -> tuple[Level, Source]:
    """The whole level, and the file that it is in."""
    if level.layer_instances is not None or not level.external_rel_path:
        return level, source
    path = source.path.parent / level.external_rel_path.replace("\\", "/")
    if not is_file(path):
        where = quoted(level.external_rel_path)
        raise source.error(f"level {quoted(level.identifier)} is in {where}, which is missing: put it there")
    external = Source.from_file(path)
    return _decoded(external, Level), external


def _project_beside(level_file: Source) -> tuple[Path, ...]:
    """A level's own file is in a folder that has its project's name. Only the project names the values."""
    folder = level_file.path.absolute().parent
    return tuple(filter(is_file, [folder.parent / f"{folder.name}.ldtk"]))


def _int_grids(source: Source, level: Level, definitions: Definitions) -> list[IntGrid]:
    values_of = {one.uid: one.int_grid_values for one in definitions.layers}
    grids = []
    for layer in level.layer_instances or ():
        if layer.kind != "IntGrid":
            continue
        source.check_map_size(layer.width, layer.height)
        if len(layer.int_grid_csv) != layer.width * layer.height:
            size = f"{layer.width} x {layer.height} cells and {len(layer.int_grid_csv):,} values"
            raise source.error(f"layer {quoted(layer.name)} has {size}: save it again in LDtk")
        cells = np.array(layer.int_grid_csv, np.int32).reshape(layer.height, layer.width)
        names = dict.fromkeys(np.unique(cells).tolist(), "")
        names |= {one.value: one.identifier or "" for one in values_of.get(layer.layer_def_uid, ())}
        names.pop(0, None)
        grids.append(IntGrid(layer, cells, names))
    if not grids:
        raise source.error(f"level {quoted(level.identifier)} has no IntGrid layer: add one for its walls")
    if sum(len(grid.names) for grid in grids) > MOST_VALUES:
        raise source.error(f"level {quoted(level.identifier)} is past the limit of {MOST_VALUES:,} IntGrid values")
    return grids


def _value_grid(grids: Sequence[IntGrid], given: Meanings) -> tuple[ValueGrid, list[str]]:
    """Lay the layers over each other, with walls on top. The main one's values are numbers, and others' LAYER:N."""
    main = min(grids, key=lambda grid: (not grid.walls, grid.layer.cell_pixels))
    values = ["0"]
    names = {}
    walls = []
    places = np.zeros(main.cells.shape, np.uint16)
    is_wall = np.zeros(main.cells.shape, bool)
    left_out = []
    for grid in reversed(grids):
        cells = _on_cells_of(main, grid)
        if cells is None:
            left_out.append(grid.layer.name)
            continue
        prefix = "" if grid is main else f"{grid.layer.name}:"
        numbers, own_walls = sorted(grid.names), grid.walls
        is_shown = (cells != 0) & ~is_wall
        places[is_shown] = len(values) + np.searchsorted(numbers, cells[is_shown])
        for number in numbers:
            values.append(value := value_name(f"{prefix}{number}"))
            meaning = given.get(value) or given.get(value_name(grid.names[number]))
            if meaning == WALL or (meaning is None and number in own_walls):
                is_wall |= cells == number
            if grid.names[number]:
                names[value] = grid.names[number]
        walls += [value_name(f"{prefix}{number}") for number in own_walls]
    notes = [f"Left out the layers whose cells do not line up with {quoted(main.layer.name)}: {some_names(left_out)}."]
    terrains = {value: ("", name) for value, name in names.items() if value not in walls}
    tally, indices = tallied_by_name(places, values)
    grid_of_values = ValueGrid(
        tally, indices, family=LDTK_VALUES, vocabulary=tuple(values), names=names, walls=tuple(walls), terrains=terrains
    )
    return grid_of_values, notes if left_out else []


def _on_cells_of(main: IntGrid, grid: IntGrid) -> Ints | None:
    """A layer's values for each cell of the main layer, or None if its own cells are not whole blocks of those."""
    ours, theirs = main.layer, grid.layer
    times, rest = divmod(theirs.cell_pixels, ours.cell_pixels)
    if rest or (theirs.px_offset_x, theirs.px_offset_y) != (ours.px_offset_x, ours.px_offset_y):
        return None
    rows, columns = np.arange(ours.height) // times, np.arange(ours.width) // times
    return grid.cells[np.ix_(rows, columns)] if rows[-1] < theirs.height and columns[-1] < theirs.width else None


LDTK = Format(
    name="ldtk",
    title="level from LDtk",
    summary="The IntGrid layers of one level",
    extensions=(".ldtk", ".ldtkl"),
    recognises=lambda source: source.head.lstrip().startswith("{") and bool(SIGN.search(source.head)),
    read=read_ldtk,
    options=("legend", "wall", "level"),
    levels=level_names,
)
