"""What we put into a Tiled map, in the shape of its JSON: layers of our own, their tileset, and properties."""

import base64
import io
import itertools
import math
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL import Image

from wayscope.base.errors import WayscopeError
from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.names import AGENTS, COSTS, FENCE, FENCES, ONE_WAY, PREFIX, TILESET, TRAPS, WALLS
from wayscope.formats.tiled.parsing.from_xml import Json
from wayscope.formats.tiled.parsing.tile_data import GID
from wayscope.world.grid import Cell, Grid, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import BUILT_IN, GROUND, WALL, WALL_COST, Terrain

MAX_PIXELS = 1 << 24
MAX_TILE_SIDE = 512
WALL_COLOUR, GROUND_COLOUR, EXPENSIVE_COLOUR, CHEAP_COLOUR = (
    (52, 58, 74),
    (232, 230, 222),
    (176, 104, 40),
    (120, 190, 150),
)


def properties_of(values: dict[str, Any]) -> list[dict[str, Any]]:
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


def our_tileset(terrains: Sequence[Terrain], frame: Frame, first_gid: int, image: str) -> tuple[dict[str, Any], bytes]:
    """Our tileset as Tiled's JSON, and its picture as PNG: a plain tile in the cells' shape for each terrain."""
    excess = math.sqrt(math.prod(frame.tile_size) * len(terrains) / MAX_PIXELS)
    shrink = math.ceil(max(excess, max(frame.tile_size) / MAX_TILE_SIDE))
    wide, high = (max(size // shrink, 2) for size in frame.tile_size)
    cell = replace(frame, tile_size=(wide, high), hex_side=frame.hex_side // shrink)
    pixels = np.stack(np.meshgrid(np.arange(wide), np.arange(high)), axis=-1) + 0.5
    inside = ~cell.cells_at(pixels - (wide / 2, high / 2) + cell.centres((0, 0))).any(axis=-1)
    columns = math.ceil(math.sqrt(len(terrains)))
    sheet = np.zeros((math.ceil(len(terrains) / columns) * high, columns * wide, 4), np.uint8)
    for number, terrain in enumerate(terrains):
        top, left = number // columns * high, number % columns * wide
        sheet[top : top + high, left : left + wide][inside] = (*_colour(terrain.cost), 255)
    png = io.BytesIO()
    Image.fromarray(sheet).save(png, "PNG")
    tileset = {"firstgid": first_gid, "name": TILESET, "tilewidth": wide, "tileheight": high, "margin": 0, "spacing": 0}
    tileset |= {"tilecount": len(terrains), "columns": columns}
    tileset |= {"image": image, "imagewidth": sheet.shape[1], "imageheight": sheet.shape[0]}
    return tileset | {"tiles": [_tile(*pair) for pair in enumerate(terrains)]}, png.getvalue()


def _tile(number: int, terrain: Terrain) -> dict[str, Any]:
    values: dict[str, Any] = {"wall": True} if terrain.is_wall else {"cost": float(terrain.cost)}
    if terrain.symbol:
        values["symbol"] = terrain.symbol
    return {"id": number, **({"type": terrain.name} if terrain.name else {}), "properties": properties_of(values)}


def _colour(cost: float) -> list[int]:
    if math.isinf(cost):
        return list(WALL_COLOUR)
    share = 1 - math.sqrt(min(cost, 1 / cost))
    far = EXPENSIVE_COLOUR if cost > 1 else CHEAP_COLOUR
    return [round(near + (end - near) * share) for near, end in zip(GROUND_COLOUR, far, strict=True)]


MAX_TILES = 4096
MAX_TRAPS = 100_000
MOST_PLAIN_CELLS = 1 << 20  # some engines cannot unpack a layer, so only large ones are packed
CHUNK = 16
OVERLAY_OPACITY = 0.6


@dataclass(frozen=True)
class HostMap:
    """The map that gets the additions."""

    frame: Frame
    infinite: bool = False
    has_artwork: bool = False  # so our layers are hidden
    next_gid: int = 1
    next_layer_id: int = 1
    next_object_id: int = 1


@dataclass(frozen=True)
class Additions:
    tileset: Json = field(default_factory=dict)  # empty if no layer needs it
    png: bytes = b""
    layers: list[Json] = field(default_factory=list)
    properties: list[Json] = field(default_factory=list)
    header: Json = field(default_factory=dict)


def additions_for(
    world: Map, host: HostMap, image: str, wanted: Collection[str], stated: Mapping[str, str]
) -> Additions:
    """`wanted` names our layers to add, and `stated` has properties besides the map's description and movement."""
    if len(world.traps) > MAX_TRAPS:
        raise WayscopeError(f"each trap needs an object, and {len(world.traps):,} are past the limit of {MAX_TRAPS:,}")
    tileset, png, layers = _tile_layers(world, host, image, wanted) if {COSTS, WALLS} & set(wanted) else ({}, b"", [])
    ids = itertools.count(host.next_object_id)
    for name, colour, marks in ((FENCES, "#a06030", _fences), (TRAPS, "#e0a020", _traps), (AGENTS, "#3080e0", _agents)):
        layers += [_object_layer(name, colour, marks(world), host, ids)] if name in wanted else []
    layers = [{"id": number, **layer} for number, layer in enumerate(layers, host.next_layer_id)]
    header = {"nextlayerid": host.next_layer_id + len(layers), "nextobjectid": next(ids)} if layers else {}
    return Additions(tileset, png, layers, _map_properties(world, host.frame, stated), header)


def _tile_layers(world: Map, host: HostMap, image: str, wanted: Collection[str]) -> tuple[Json, bytes, list[Json]]:
    own = [kind for kind, terrain in enumerate(world.legend.terrains) if terrain not in BUILT_IN]
    kinds = sorted({GROUND, WALL, *own, *np.flatnonzero(world.kind_counts).tolist()})
    if len(kinds) > MAX_TILES:
        raise WayscopeError(f"each cost needs a tile, and {len(kinds):,} are past the limit of {MAX_TILES:,}: use .csv")
    tileset, png = our_tileset([world.legend.terrain(kind) for kind in kinds], host.frame, host.next_gid, image)
    gids = np.zeros(len(world.legend.costs), GID)
    gids[kinds] = host.next_gid + np.arange(len(kinds))
    if host.has_artwork and world.legend.terrains[GROUND] == BUILT_IN[GROUND]:
        gids[GROUND] = 0
    is_wall = world.legend.costs == WALL_COST
    parts = ((COSTS, ~is_wall), (WALLS, is_wall))
    return tileset, png, [_tile_layer(name, (gids * own)[world.kinds], host) for name, own in parts if name in wanted]


def _map_properties(world: Map, frame: Frame, stated: Mapping[str, str]) -> list[Json]:
    grid = world.geometry
    values = dict[str, Any](stated)
    if world.description:
        values["description"] = world.description
    if grid.chosen_moves and frame.grid.kind != "hex":
        values["moves"] = grid.chosen_moves
    values |= {key: getattr(grid, key) for key in ("corners", "diagonal") if getattr(grid, key) != getattr(Grid(), key)}
    return properties_of({PREFIX + key: value for key, value in values.items()})


def _tile_layer(name: str, gids: Ints, host: HostMap) -> Json:
    def data(part: Ints) -> Any:
        return base64.b64encode(zlib.compress(part.tobytes(), 3)).decode() if packs else part.ravel().tolist()

    packs = gids.size > MOST_PLAIN_CELLS
    height, width = gids.shape
    layer = {"name": name, "type": "tilelayer", "x": 0, "y": 0, "width": width, "height": height}
    layer |= {"visible": not host.has_artwork, "opacity": OVERLAY_OPACITY if host.has_artwork else 1}
    layer |= {"encoding": "base64", "compression": "zlib"} if packs else {}
    if not host.infinite:
        return layer | {"data": data(gids)}
    (left, x), (top, y) = (divmod(start, CHUNK) for start in host.frame.corner)
    padded = np.pad(gids, ((y, -(y + height) % CHUNK), (x, -(x + width) % CHUNK)))
    blocks = padded.reshape(-1, CHUNK, padded.shape[1] // CHUNK, CHUNK).swapaxes(1, 2)
    chunks = [
        {"x": (left + i) * CHUNK, "y": (top + j) * CHUNK, "width": CHUNK, "height": CHUNK, "data": data(blocks[j, i])}
        for j, i in np.argwhere(blocks.any(axis=(2, 3))).tolist()
    ]
    extent = {"startx": left * CHUNK, "starty": top * CHUNK, "width": padded.shape[1], "height": padded.shape[0]}
    return layer | extent | {"chunks": chunks}


Mark = tuple[Sequence[Cell], str, str, Json]  # the cell of a point or the two of a line; its class, name and properties


def _fences(world: Map) -> Iterator[Mark]:
    for kind, edges in ((FENCE, world.level.fences), (ONE_WAY, world.level.one_way)):
        yield from ((edge, kind, "", {}) for edge in edges)


def _traps(world: Map) -> Iterator[Mark]:
    for cell, timing in zip(world.cells(world.traps.cells).tolist(), world.traps.timings.tolist(), strict=True):
        yield [cell], "trap", "", dict(zip(("period", "phase", "active"), timing, strict=True))


def _agents(world: Map) -> Iterator[Mark]:
    for agent in world.agents:
        yield [agent.start], "start", agent.name, {} if agent.priority is None else {"priority": agent.priority}
        yield [agent.goal], "goal", agent.name, {}


def _object_layer(name: str, colour: str, marks: Iterator[Mark], host: HostMap, ids: Iterator[int]) -> Json:
    objects = []
    for cells, kind, label, values in marks:
        points = host.frame.to_object(host.frame.centres(cells)).round(3)
        x, y = points[0].tolist()
        one = {"id": next(ids), "name": label, "type": kind, "x": x, "y": y, "width": 0, "height": 0, "rotation": 0}
        line = [{"x": x, "y": y} for x, y in (points - points[0]).round(3).tolist()]
        shape = {"polyline": line} if len(cells) > 1 else {"point": True}
        objects.append(one | {"visible": True} | shape | {"properties": properties_of(values)})
    layer = {"name": name, "type": "objectgroup", "color": colour, "draworder": "topdown", "x": 0, "y": 0}
    return layer | {"visible": not host.has_artwork, "opacity": 1, "objects": objects}
