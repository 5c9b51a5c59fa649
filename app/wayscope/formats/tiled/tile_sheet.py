"""Our own tileset: a flat tile for each kind of terrain, in the shape of the map's cells."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.names import TILESET
from wayscope.world.terrain import Terrain

MAX_PIXELS = 1 << 24
MAX_TILE_SIDE = 512
WALL_COLOUR, GROUND_COLOUR, DEAR_COLOUR, CHEAP_COLOUR = (52, 58, 74), (232, 230, 222), (176, 104, 40), (120, 190, 150)


def properties_of(values: dict[str, Any]) -> list[dict[str, Any]]:
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


def our_tileset(terrains: Sequence[Terrain], frame: Frame, first_gid: int, image: str) -> tuple[dict[str, Any], bytes]:
    """As Tiled's JSON has it, and its picture as PNG."""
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
    far = DEAR_COLOUR if cost > 1 else CHEAP_COLOUR
    return [round(near + (end - near) * share) for near, end in zip(GROUND_COLOUR, far, strict=True)]
