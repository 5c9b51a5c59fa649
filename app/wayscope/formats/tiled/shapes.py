"""The outlines of objects and of tiles' collision shapes, as pixels of the map's picture."""

import math
from typing import NamedTuple

import numpy as np

from wayscope.formats.tiled.model import (
    FLIPPED_ACROSS,
    FLIPPED_DIAGONALLY,
    FLIPPED_DOWN,
    ID_BITS,
    Layer,
    MapObject,
    TiledMap,
)
from wayscope.world.grid import Floats

ANGLES = (np.arange(128) + 0.5) * math.tau / 128
CIRCLE = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


class Shape(NamedTuple):
    corners: Floats
    is_line: bool  # or else it is closed, and has an inside
    layer_name: str


def shapes_of(tiled: TiledMap, objects: list[tuple[Layer, MapObject]]) -> list[Shape]:
    drawn = ((layer, one) for layer, one in objects if one.shape != "text")
    return [Shape(outline(tiled, layer, one), _is_line(one), layer.name) for layer, one in drawn]


def outline(tiled: TiledMap, layer: Layer, one: MapObject) -> Floats:
    """The object's corners. A tile's go clockwise from the top left of its picture."""
    frame = tiled.frame
    anchor = frame.from_object(one.position)
    if one.shape == "tile":
        corners = _tile_corners(tiled, one)
    else:
        corners = frame.from_object(_own_corners(one) + one.position) - anchor
    return np.asarray(_turned(corners, one.rotation) + anchor + layer.offset)


def collision_shapes(tiled: TiledMap, gid: int, corners: Floats, layer_name: str) -> list[Shape]:
    """The collision shapes of a tile whose picture has these four corners, flipped as the gid says."""
    size = tiled.size_of(gid)
    shapes = []
    for one in tiled.tiles[gid & ID_BITS].shapes:
        shares = (_turned(_own_corners(one), one.rotation) + one.position) / size
        shares = shares[:, ::-1] if gid & FLIPPED_DIAGONALLY else shares
        shares = np.where([gid & FLIPPED_ACROSS, gid & FLIPPED_DOWN], 1 - shares, shares)
        shapes.append(Shape(corners[0] + shares @ (corners[[1, 3]] - corners[0]), _is_line(one), layer_name))
    return shapes


def _is_line(one: MapObject) -> bool:
    return one.shape == "polyline" or (one.shape == "rectangle" and any(one.size) and not all(one.size))


def _own_corners(one: MapObject) -> Floats:
    """From the object's position, before it is rotated."""
    size = np.array(one.size)
    if one.points:
        return np.array(one.points)
    if one.shape == "point" or not size.any():
        return np.zeros((1, 2))
    if one.shape in ("ellipse", "capsule"):
        radii = size / 2 if one.shape == "ellipse" else np.full(2, size.min() / 2)
        return np.asarray(size / 2 + CIRCLE * radii + np.sign(CIRCLE) * (size / 2 - radii))
    return np.asarray(SQUARE[::2] * size if _is_line(one) else SQUARE * size)


def _turned(corners: Floats, degrees: float) -> Floats:
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    return np.asarray(corners @ np.array([[cos, sin], [-sin, cos]]))


def _tile_corners(tiled: TiledMap, one: MapObject) -> Floats:
    tileset = tiled.tileset_of(one.gid)
    natural = np.array(tiled.size_of(one.gid))
    size = np.array(one.size) if any(one.size) else natural
    alignment = tileset.alignment if tileset else "unspecified"
    if alignment == "unspecified":
        alignment = "bottom" if tiled.frame.orientation == "isometric" else "bottomleft"
    x = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    y = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    offset = np.divide(tileset.offset, natural) if tileset else 0  # it is stretched with the tile
    return np.asarray((SQUARE - (x, y) + offset) * size, float)
