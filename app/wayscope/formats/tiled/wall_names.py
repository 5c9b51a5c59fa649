"""The names by which a Tiled map calls something a wall, and the objects among walls that are named otherwise."""

import re

import numpy as np

from wayscope.formats.tiled.cover import outline
from wayscope.formats.tiled.model import Layer, MapObject, TiledMap

COLLISION = r"collisions?|collides?|colliders?|collidable|solids?|blocked|blocking|blockers?|impassable|unwalkable"
WALL = rf"{COLLISION}|walls?|obstacles?"
SMALL = 1.01  # tiles, across and down


def words_of(name: str) -> str:
    """`isSolid`, `is_solid` and `Solid 2` are all "solid"."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return " ".join(word for word in words if word not in ("is", "layer", "tiles"))


def mentions_walls(name: str) -> bool:
    words = words_of(name)
    return bool(re.search(rf"\b({WALL})\b", words)) and not re.search(r"\b(no|non|not)\b", words)


def label_of(tiled: TiledMap, one: MapObject) -> str:
    return one.name.strip() or tiled.kind_of(one).strip()


def split_objects(tiled: TiledMap, layer: Layer) -> tuple[list[MapObject], list[MapObject]]:
    """A layer's walls, and its small objects with other names, such as a spawn or a coin.

    Names count only in a layer that names some of its objects as walls. In any other, every object is a wall.
    """
    names = [f"{one.name} {tiled.kind_of(one)}" for one in layer.objects]
    wall_names = set(filter(mentions_walls, set(names)))
    walls: list[MapObject] = []
    others: list[MapObject] = []
    for one, name in zip(layer.objects, names, strict=True):
        has_other_name = wall_names and name.strip() and name not in wall_names
        (others if has_other_name and _is_small(tiled, layer, one) else walls).append(one)
    return walls, others


def _is_small(tiled: TiledMap, layer: Layer, one: MapObject) -> bool:
    size = np.ptp(outline(tiled, layer, one), axis=0)
    return bool((size <= SMALL * np.array(tiled.frame.tile_size)).all())
