"""Tilesets and objects, with the external files that they may live in."""

import os
from dataclasses import replace
from pathlib import Path

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.files import FILE_LIMIT, read_bytes
from wayscope.base.limits import MAX_FILE_BYTES
from wayscope.formats.parsing.source import Source
from wayscope.formats.tiled.model import ID_BITS, MapObject, Tile, Tileset
from wayscope.formats.tiled.parsing.classes import Classes, project_of
from wayscope.formats.tiled.parsing.record import Record, read_record

SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point", "text")


class Assets:
    """Reads a map's project, tilesets and templates, each file once. One that cannot be read gives a note."""

    def __init__(self, root: Record) -> None:
        self.notes: list[str] = []
        self._bytes = len(root.source.data)
        self._root = root
        self._files: dict[Path, Record | str] = {}
        self._sets: dict[Path, Tileset] = {}
        self._templates: dict[Path, MapObject] = {}
        self._first_gids: dict[str, int] = {}  # by the real path of the tileset's file
        project = self._file(path, "project") if (path := project_of(root.source.path)) else None
        self.classes = Classes(project if isinstance(project, Record) else None)
        self.tilesets = tuple(sorted(map(self._tileset, root.parts("tilesets")), key=lambda one: one.first_gid))

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(self._files)

    def objects(self, layer: Record) -> tuple[MapObject, ...]:
        return tuple(_read_object(one, self._template(one), self.classes) for one in layer.parts("objects"))

    def _file(self, path: Path, kind: str) -> Record | str:
        """The file's content, or why there is none."""
        if path not in self._files:
            try:
                data = read_bytes(path)
                self._bytes += len(data)
                if self._bytes > MAX_FILE_BYTES:
                    raise WayscopeError(f"with {path}, the map's files are past {FILE_LIMIT}")
                record = read_record(Source(str(path), data))
                if record.text("type", kind) != kind:
                    raise record.error(f"this is not a {kind}")
                self._files[path] = record
            except WayscopeError as error:
                if self._bytes > MAX_FILE_BYTES:
                    raise self._root.error(str(error)) from None
                self._files[path] = str(error)
                self.notes.append(f"A {kind} is left out, so what it says of walls and costs is unknown: {error}.")
        return self._files[path]

    def _tileset(self, entry: Record) -> Tileset:
        first_gid = entry.whole("firstgid", 1, least=1)
        if not entry.text("source"):
            return replace(_read_tileset(entry, self.classes), first_gid=first_gid)
        path = entry.path("source")
        self._first_gids[_real(path)] = first_gid
        if path not in self._sets:
            found = self._file(path, "tileset")
            absent = Record(entry.source, {"name": path.stem})
            tileset = _read_tileset(absent if isinstance(found, str) else found, self.classes)
            self._sets[path] = replace(tileset, fault=found) if isinstance(found, str) else tileset
        return replace(self._sets[path], first_gid=first_gid)

    def _template(self, one: Record) -> MapObject:
        if not one.text("template"):
            return BLANK
        path = one.path("template")
        if path not in self._templates:
            found = self._file(path, "template")
            template = BLANK if isinstance(found, str) else _read_object(found.part("object"), BLANK, self.classes)
            if template.gid and not isinstance(found, str):  # a template numbers its tiles in its own way
                tileset = found.part("tileset")
                first = self._first_gids.get(_real(tileset.path("source")))
                template = replace(template, gid=template.gid - tileset.whole("firstgid", 1) + first if first else 0)
            self._templates[path] = template
        return self._templates[path]


BLANK = MapObject("", "", "rectangle", (0, 0), (0, 0), 0, (), 0, True, {})


def _real(path: Path) -> str:
    return os.path.realpath(str(path).replace("\0", ""))


def _read_object(one: Record, template: MapObject, classes: Classes) -> MapObject:
    shape = next((name for name in SHAPES if one.entries.get(name)), template.shape)
    corners = one.parts(shape) if shape in ("polygon", "polyline") else []
    gid = one.whole("gid") or template.gid
    return MapObject(
        name=one.text("name") or template.name,
        kind=one.text("type") or one.text("class") or template.kind,
        shape="tile" if gid & ID_BITS else shape,
        position=(one.number("x"), one.number("y")),
        size=(one.number("width", template.size[0]), one.number("height", template.size[1])),
        rotation=one.number("rotation", template.rotation),
        points=tuple((corner.number("x", None), corner.number("y", None)) for corner in corners) or template.points,
        gid=gid,
        visible=one.flag("visible", template.visible),
        properties={**template.properties, **classes.properties_of(one)},
        opacity=min(max(one.number("opacity", template.opacity), 0), 1),
    )


def _read_tileset(record: Record, classes: Classes) -> Tileset:
    record = record.called(f"tileset {quoted(record.text('name'))}")
    offset = record.part("tileoffset")
    return Tileset(
        first_gid=1,
        name=record.text("name"),
        tile_size=(record.whole("tilewidth"), record.whole("tileheight")),
        margin=record.whole("margin"),
        spacing=record.whole("spacing"),
        columns=record.whole("columns"),
        count=record.whole("tilecount"),
        offset=(offset.number("x"), offset.number("y")),
        alignment=record.text("objectalignment", "unspecified"),
        image=record.picture(),
        tiles={tile.whole("id", None): _read_tile(tile, classes) for tile in _tile_records(record)},
        fills_cell=record.text("tilerendersize") == "grid",
        keeps_shape=record.text("fillmode") == "preserve-aspect-fit",
    )


def _tile_records(tileset: Record) -> list[Record]:
    if not isinstance(tileset.entries.get("tiles"), dict) and not tileset.has("tileproperties"):
        return tileset.parts("tiles")
    # Until Tiled 1.2, JSON had tiles by id, and their properties apart.
    tiles, properties = tileset.part("tiles"), tileset.part("tileproperties")
    numbers = [key for key in tiles.entries | properties.entries if key.isdecimal()]
    merged = [tiles.part(key).entries | {"id": key, "properties": properties.entries.get(key)} for key in numbers]
    return [Record(tileset.source, entries, tileset.what) for entries in merged]


def _read_tile(tile: Record, classes: Classes) -> Tile:
    kind = tile.text("type") or tile.text("class")
    return Tile(
        kind=kind,
        properties=classes.with_defaults(kind, tile),
        shapes=tuple(_read_object(one, BLANK, classes) for one in tile.part("objectgroup").parts("objects")),
        image=tile.picture(),
        part=(tile.whole("x"), tile.whole("y"), tile.whole("width"), tile.whole("height")),
        image_size=(tile.whole("imagewidth"), tile.whole("imageheight")),
    )
