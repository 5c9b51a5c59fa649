"""A Tiled map as plain data, the same from XML or JSON: enough to find its walls and to draw its artwork."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from wayscope.formats.parsing.source import Source
from wayscope.formats.tiled.frame import Frame
from wayscope.world.grid import Ints

# The top bits of a gid. On a hexagonal map the third turns the tile by 60 degrees instead.
FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY, TURNED_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
ID_BITS = TURNED_120 - 1

Properties = Mapping[str, str]  # by name in lower case. Values are text as a .tmx has them, such as "true" or "2.5"
FALSE = ("", "false", "0", "0.0", "no")
Point = tuple[float, float]


@dataclass(frozen=True)
class Picture:
    path: Path  # which may not be there
    transparent: str = ""  # a colour to leave out, as "rrggbb"


@dataclass(frozen=True)
class MapObject:
    name: str
    kind: str  # its class
    shape: str  # rectangle, ellipse, capsule, point, polygon, polyline, text or tile
    position: Point  # see Frame.from_object
    size: Point
    rotation: float  # degrees clockwise about `position`, in the picture
    points: tuple[Point, ...]  # of a polygon or polyline, from `position`
    gid: int  # of a tile, with its flags
    visible: bool
    properties: Properties  # its own and its template's: see TiledMap.properties_of
    opacity: float = 1.0


@dataclass(frozen=True)
class Tile:
    kind: str
    properties: Properties
    shapes: tuple[MapObject, ...]  # for collision
    image: Picture | None  # in a collection of images
    part: tuple[int, int, int, int]  # x, y, width and height in that image; a size of 0 is all of it
    image_size: tuple[int, int] = (0, 0)


@dataclass(frozen=True, eq=False)
class Tileset:
    first_gid: int
    name: str
    tile_size: tuple[int, int]
    margin: int
    spacing: int
    columns: int  # 0 if the file leaves it to the image's width
    count: int  # likewise
    offset: Point
    alignment: str  # of its tiles as objects
    image: Picture | None
    tiles: Mapping[int, Tile]  # by their ids in this set: only those that the file describes
    fills_cell: bool = False  # in a tile layer, its tiles are drawn at the size of the map's
    keeps_shape: bool = False  # a tile that is drawn at another size is fitted, not stretched
    fault: str = ""  # why its file could not be read


@dataclass(frozen=True, eq=False)
class Layer:
    """Groups are flattened: what they pass down is part of `visible`, `opacity` and `offset`."""

    name: str
    groups: tuple[str, ...]  # outermost first
    visible: bool
    opacity: float
    offset: Point  # in pixels
    properties: Properties
    gids: Ints | None = None  # of a tile layer: [y, x] over the whole frame, with flags; 0 is no tile
    objects: tuple[MapObject, ...] = ()
    image: Picture | None = None
    draws_by_index: bool = False  # objects are drawn as listed, and not from the top down

    @property
    def ids(self) -> Ints:
        """A tile layer's gids without their flags."""
        assert self.gids is not None
        return self.gids & np.uint32(ID_BITS)

    @cached_property
    def used(self) -> frozenset[int]:
        if self.gids is None:
            return frozenset()
        ids = self.ids.ravel()
        return frozenset(np.unique(ids[np.append(True, ids[1:] != ids[:-1])]).tolist()) - {0}


@dataclass(frozen=True, eq=False)
class TiledMap:
    source: Source
    frame: Frame
    infinite: bool
    render_order: str
    layers: tuple[Layer, ...]  # the lowest first
    tilesets: tuple[Tileset, ...]  # by first gid
    properties: Properties
    notes: tuple[str, ...]  # on files that are missing
    external: tuple[Path, ...] = ()  # its tilesets, templates and project
    classes: Mapping[str, Properties] = field(default_factory=dict)  # the defaults of each, from the project

    @property
    def pictures(self) -> list[Path]:
        owners: list[Tileset | Layer | Tile] = [*self.tilesets, *self.layers, *self.tiles.values()]
        return list(dict.fromkeys(one.image.path for one in owners if one.image))

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.external, *self.pictures)

    @property
    def tile_layers(self) -> list[Layer]:
        return [layer for layer in self.layers if layer.gids is not None]

    def tileset_of(self, gid: int) -> Tileset | None:
        return next((one for one in reversed(self.tilesets) if one.first_gid <= gid & ID_BITS), None)

    @cached_property
    def tiles(self) -> dict[int, Tile]:
        """By gid. A set's ids end where the next set's begin."""
        ends = [*(one.first_gid for one in self.tilesets[1:]), ID_BITS + 1]
        return {
            one.first_gid + number: tile
            for one, end in zip(self.tilesets, ends, strict=False)
            for number, tile in one.tiles.items()
            if one.first_gid + number < end
        }

    def objects(self) -> Iterator[tuple[Layer, MapObject]]:
        return ((layer, one) for layer in self.layers for one in layer.objects)

    def properties_of(self, one: MapObject) -> Properties:
        tile = self.tiles.get(one.gid & ID_BITS)
        return {**self.classes.get(one.kind, {}), **(tile.properties if tile else {}), **one.properties}

    def size_of(self, gid: int) -> tuple[int, int]:
        """Of a tile's picture, in pixels."""
        tile, tileset = self.tiles.get(gid & ID_BITS), self.tileset_of(gid)
        sizes = (tile and tile.part[2:], tile and tile.image_size, tileset and tileset.tile_size)
        return next((size for size in sizes if size and all(size)), self.frame.tile_size)

    def kind_of(self, one: MapObject) -> str:
        tile = self.tiles.get(one.gid & ID_BITS)
        return one.kind or (tile.kind if tile else "")


def value_of(properties: Properties, name: str) -> str | None:
    """A property's value. The name of a class's member is enough without its owner's."""
    if name in properties:
        return properties[name]
    return next((value for key, value in properties.items() if key.endswith(f".{name}")), None)
