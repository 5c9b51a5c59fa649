"""Guesses the rules for a map's walls and costs, for which Tiled has no standard, and lists the other candidates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wayscope.formats.tiled.costs import TiledTerrain
from wayscope.formats.tiled.model import TiledMap
from wayscope.formats.tiled.names import COSTS, OUR_LAYERS, WALLS
from wayscope.formats.tiled.rules import (
    COLLISION,
    WALL,
    WALLS_IN,
    all_properties,
    layers_called,
    mentions_walls,
    split_objects,
    wall_cells,
    words_of,
)

GRID_ENGINE = "ge collide"  # the property `ge_collide`, of the Grid Engine plug-in for Phaser
FREE = r"walkable|passable|traversable"
COST = r"((move|movement|walk|path|terrain|travel) ?)?cost"
MOST_UNLIKELY = 24  # each takes a pass over the map to count
MOST_UNLIKELY_OBJECTS = 2000  # in a layer, likewise

# Ranks, best first. The best rank that picks any cells is the guess, so explicit collision data beats a likely name.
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
    return _judged(ranks, {rule: TiledTerrain(tiled, [rule]).costed_cells for rule in ranks})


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


def _property_values(tiled: TiledMap) -> dict[str, set[str]]:
    values: dict[str, set[str]] = {}
    for properties in all_properties(tiled):
        for name, value in properties.items():
            if name and name == name.strip() and "=" not in name:  # or no rule could name it
                values.setdefault(name, set()).add(value.lower())
    return values


def _layer_ranks(tiled: TiledMap) -> Iterator[tuple[int, str]]:
    """The names of layers and groups, each with how likely it is to hold the walls."""
    for layer in tiled.layers:
        words = words_of(layer.name)
        name = layer.name.strip()
        if layer.name == WALLS:
            yield OURS, name
        elif layer.name in OUR_LAYERS or not name:
            pass
        elif re.fullmatch(COLLISION, words):
            yield COLLISION_LAYER, name
        elif re.fullmatch(WALL, words):
            yield WALL_LAYER, name
        elif mentions_walls(name):
            yield WALL_IN_NAME, name
        elif len(layer.objects) <= MOST_UNLIKELY_OBJECTS:
            yield UNLIKELY, name
        yield from ((COLLISION_LAYER, one.strip()) for one in layer.groups if re.fullmatch(COLLISION, words_of(one)))


def _wall_rules(tiled: TiledMap) -> Iterator[tuple[int, str]]:
    for rank, name in dict.fromkeys(_layer_ranks(tiled)):
        if OURS < rank < UNLIKELY and any(split_objects(tiled, layer)[1] for layer in layers_called(tiled, name)):
            yield rank, f"{WALLS_IN}:{name}"
            yield UNLIKELY, f"layer:{name}"
        else:
            yield rank, f"layer:{name}"
    for name, values in _property_values(tiled).items():
        if re.fullmatch(f"(is)?({WALL})|{GRID_ENGINE}", words_of(name)):
            yield PROPERTY, f"property:{name}"
        elif re.fullmatch(f"(is)?({FREE})", words_of(name)):
            yield PROPERTY, f"property:{name}=false"
        elif "true" in values:
            yield UNLIKELY, f"property:{name}"
    if any(tile.shapes for tile in tiled.tiles.values()):
        yield SHAPES, "shapes"
    kinds = [tile.kind for tile in tiled.tiles.values()] + [one.kind for _, one in tiled.objects()]
    for kind in dict.fromkeys(kinds):
        if re.fullmatch(WALL, words_of(kind)) and kind == kind.strip() and not _is_ours(tiled):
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
        if re.fullmatch(COST, words_of(name)):
            # A cost that no tile has is more likely the price of something in a shop.
            on_ground = on_tiles or any(name in layer.properties for layer in tiled.tile_layers)
            yield PROPERTY if on_ground else UNLIKELY, f"property:{name}"
        elif on_tiles and all(re.fullmatch(r"[0-9.]+", value) for value in values):
            yield UNLIKELY, f"property:{name}"
