"""Tiled has no standard for walls or costs. These are the rules that a map invites, and the likeliest of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wayscope.formats.tiled.costs import Ground
from wayscope.formats.tiled.model import TiledMap
from wayscope.formats.tiled.names import COSTS, OUR_LAYERS, WALLS
from wayscope.formats.tiled.rules import all_properties, wall_cells

COLLISION = r"collisions?|collides?|colliders?|collidable|solids?|blocked|blocking|blockers?|impassable|unwalkable"
WALL = rf"{COLLISION}|walls?|obstacles?"
FREE = r"walkable|passable|traversable"
COST = r"((move|movement|walk|path|terrain|travel) ?)?cost"
MOST_UNLIKELY = 24  # each takes a pass over the map to count
MOST_UNLIKELY_OBJECTS = 2000  # in a layer, likewise

# The first rank that has any cells is the guess. What a map says of collision beats what only looks like a wall.
OURS, COLLISION_LAYER, PROPERTY, SHAPES, WALL_LAYER, WALL_IN_NAME, UNLIKELY = range(7)


@dataclass(frozen=True)
class Candidate:
    rule: str
    cells: int  # how many it makes walls, or gives a cost other than 1
    guessed: bool


def wall_candidates(tiled: TiledMap) -> list[Candidate]:
    """The rules that would make any walls, the likeliest first."""
    ranks = _best_ranks(_wall_rules(tiled))
    return _judged(ranks, {rule: int(np.count_nonzero(wall_cells(tiled, [rule]))) for rule in ranks})


def cost_candidates(tiled: TiledMap) -> list[Candidate]:
    ranks = _best_ranks(_cost_rules(tiled))
    return _judged(ranks, {rule: Ground(tiled, [rule]).dear_cells for rule in ranks})


def _best_ranks(rules: Iterator[tuple[int, str]]) -> dict[str, int]:
    ranks: dict[str, int] = {}
    for rank, rule in sorted(rules, key=lambda pair: pair[0]):
        if rank < UNLIKELY or len(ranks) < MOST_UNLIKELY:
            ranks.setdefault(rule, rank)
    return ranks


def _judged(ranks: dict[str, int], counts: dict[str, int]) -> list[Candidate]:
    kept = [rule for rule, rank in ranks.items() if counts[rule] or rank == OURS]
    best = min((ranks[rule] for rule in kept), default=UNLIKELY)
    return [Candidate(rule, counts[rule], ranks[rule] == best < UNLIKELY) for rule in kept]


def _words(name: str) -> str:
    """`isSolid`, `is_solid` and `Solid 2` are all "solid"."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return " ".join(word for word in words if word not in ("is", "layer", "tiles"))


def _property_values(tiled: TiledMap) -> dict[str, set[str]]:
    values: dict[str, set[str]] = {}
    for properties in all_properties(tiled):
        for name, value in properties.items():
            if name and name == name.strip() and "=" not in name:  # or no rule could name it
                values.setdefault(name, set()).add(value.lower())
    return values


def _wall_rules(tiled: TiledMap) -> Iterator[tuple[int, str]]:
    for layer in tiled.layers:
        words, rule = _words(layer.name), f"layer:{layer.name.strip()}"
        if layer.name in OUR_LAYERS or not layer.name.strip():
            yield from [(OURS, rule)] * (layer.name == WALLS)
        elif re.fullmatch(COLLISION, words):
            yield COLLISION_LAYER, rule
        elif re.fullmatch(WALL, words):
            yield WALL_LAYER, rule
        else:
            is_likely = re.search(rf"\b({WALL})\b", words) and not re.search(r"\b(no|non|not)\b", words)
            if is_likely or len(layer.objects) <= MOST_UNLIKELY_OBJECTS:
                yield WALL_IN_NAME if is_likely else UNLIKELY, rule
        yield from ((COLLISION_LAYER, f"layer:{one}") for one in layer.groups if re.fullmatch(COLLISION, _words(one)))
    for name, values in _property_values(tiled).items():
        if re.fullmatch(f"(is)?({WALL})", _words(name)):
            yield PROPERTY, f"property:{name}"
        elif re.fullmatch(f"(is)?({FREE})", _words(name)):
            yield PROPERTY, f"property:{name}=false"
        elif "true" in values:
            yield UNLIKELY, f"property:{name}"
    if any(tile.shapes for tile in tiled.tiles.values()):
        yield SHAPES, "shapes"
    kinds = [tile.kind for tile in tiled.tiles.values()] + [one.kind for _, one in tiled.objects()]
    for kind in dict.fromkeys(kinds):
        if re.fullmatch(WALL, _words(kind)) and kind == kind.strip() and not _is_ours(tiled):
            yield PROPERTY, f"class:{kind}"
    yield UNLIKELY, "empty"


def _is_ours(tiled: TiledMap) -> bool:
    return any(layer.name == WALLS for layer in tiled.layers)


def _cost_rules(tiled: TiledMap) -> Iterator[tuple[int, str]]:
    for layer in tiled.tile_layers:
        priced = (gid in tiled.tiles and "cost" in tiled.tiles[gid].properties for gid in layer.used)
        if layer.name == COSTS and (not layer.used or any(priced)):
            yield OURS, f"layer:{COSTS}"
    for name, values in _property_values(tiled).items():
        on_tiles = any(name in tile.properties for tile in tiled.tiles.values())
        if re.fullmatch(COST, _words(name)):
            # A cost that no tile has is more likely the price of something in a shop.
            on_ground = on_tiles or any(name in layer.properties for layer in tiled.tile_layers)
            yield PROPERTY if on_ground else UNLIKELY, f"property:{name}"
        elif on_tiles and all(re.fullmatch(r"[0-9.]+", value) for value in values):
            yield UNLIKELY, f"property:{name}"
