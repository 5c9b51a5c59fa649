"""Guesses the rules for a map's walls and costs, for which Tiled has no standard, and lists the other candidates."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wayscope.base.prose import counted
from wayscope.formats.legend.wall_names import COLLISION, FREE, WALL, mentions_walls, words_of
from wayscope.formats.tiled.costs import TiledTerrain
from wayscope.formats.tiled.edges import SIDE_PROPERTIES, has_sides
from wayscope.formats.tiled.model import FALSE, Properties, TiledMap
from wayscope.formats.tiled.names import COSTS, OUR_LAYERS, PREFIX, WALLS
from wayscope.formats.tiled.rules import (
    SIDES,
    WALL_RULES,
    WALLS_IN,
    all_properties,
    layers_called,
    obstacles,
    split_objects,
    split_rule,
)

GRID_ENGINE = "ge collide"  # the property `ge_collide`, of the Grid Engine plug-in for Phaser
COST = r"((move|movement|walk|path|terrain|travel) ?)?cost"
SCENERY = (
    r"\b(fence|hedge|tree|rock|cliff|mountain|building|house|water|lava|barrier|border|boundar(y|ie)|door|gate)s?\b"
)
LIKE_COLLISION = (
    r"colli|solid|block|wall|obstacle|barrier|walk(able)?\b|pass(able)?\b|travers|one ?way|ledge|(enter|exit) from"
)
MOST_UNLIKELY = 24  # each takes a pass over the map to count
MOST_VALUES = 6  # of a property, for each to be offered as a rule
MOST_UNLIKELY_OBJECTS = 2000  # in a layer, likewise

# Ranks, best first. The best rank that picks any cells is the guess, so explicit collision data beats a likely name.
# Those from SUGGESTIVE on are only offered.
OURS, STATED, COLLISION_LAYER, PROPERTY, SHAPES, WALL_LAYER, WALL_IN_NAME, SUGGESTIVE, UNLIKELY = range(9)


@dataclass(frozen=True)
class Candidate:
    rule: str
    cells: int  # how many it makes walls, or gives a cost other than 1
    guessed: bool
    edges: int = 0  # how many it makes fences or one-way edges

    @property
    def amount(self) -> str:
        return amount_of(self.cells, self.edges)


def amount_of(cells: int, edges: int) -> str:
    parts = [counted(cells, "cell")] if cells or not edges else []
    return ", ".join([*parts, counted(edges, "edge")] if edges else parts)


def wall_candidates(tiled: TiledMap) -> list[Candidate]:
    """The rules that would make any walls, the likeliest first."""
    ranks = _best_ranks(_wall_rules(tiled))
    found = ((rule, obstacles(tiled, [rule])) for rule in ranks)
    candidates = _judged(ranks, {rule: (int(np.count_nonzero(one.walls)), one.edge_count) for rule, one in found})
    if SIDES not in ranks and not tiled.frame.staggers and any(map(has_sides, _placed_properties(tiled))):
        sides = obstacles(tiled, [SIDES])  # they go with any walls, but for those that we wrote
        is_guessed = min(ranks.values()) > STATED
        place = sum(one.guessed for one in candidates)
        candidates.insert(place, Candidate(SIDES, int(np.count_nonzero(sides.walls)), is_guessed, sides.edge_count))
    return candidates


def cost_candidates(tiled: TiledMap) -> list[Candidate]:
    ranks = _best_ranks(_cost_rules(tiled))
    return _judged(ranks, {rule: (TiledTerrain(tiled, [rule]).costed_cells, 0) for rule in ranks})


def guessed_rules(candidates: Sequence[Candidate]) -> tuple[str, ...]:
    return tuple(one.rule for one in candidates if one.guessed)


def unused_collision_rules(tiled: TiledMap, rules: Sequence[str]) -> list[str]:
    """A rule for each property that looks like collision, is set on something in the map, and is not in `rules`."""
    parts = [split_rule(tiled, rule, WALL_RULES, "walls") for rule in rules]
    if ("layer", WALLS) in parts:
        return []
    used = {rest.partition("=")[0].strip().lower() for kind, rest in parts if kind == "property"}
    unused: dict[str, None] = {}
    for properties in _placed_properties(tiled):
        is_sided = has_sides(properties) and not tiled.frame.staggers
        for name, value in properties.items():
            words = words_of(name)
            means_free = bool(re.search(rf"\b({FREE})$", words))
            blocks = (value.strip().lower() in FALSE) == means_free
            if is_sided and name in SIDE_PROPERTIES:
                unused |= {} if (SIDES, "") in parts else {SIDES: None}
            elif blocks and re.search(LIKE_COLLISION, words) and not used & {name, name.rpartition(".")[2]}:
                unused[f"property:{name}=false" if means_free else f"property:{name}"] = None
    return list(unused)


def every_rule(tiled: TiledMap) -> list[str]:
    """A rule for each layer, property, class and object's name in the map."""
    layers = (name for layer in tiled.layers for name in (*layer.groups, layer.name) if name not in OUR_LAYERS)
    kinds = [tile.kind for tile in tiled.tiles.values()] + [one.kind for _, one in tiled.objects()]
    names = (one.name for _, one in tiled.objects())
    properties = []
    for name, values in _property_values(tiled).items():
        is_few = len(values) <= MOST_VALUES and values != {"true"}
        properties += [name, *(f"{name}={value}" for value in sorted(values - {"true"}) if is_few and value.strip())]
    by_kind = {"layer": layers, "property": properties, "class": kinds, "name": names}
    return list(dict.fromkeys(f"{kind}:{one.strip()}" for kind, some in by_kind.items() for one in some if one.strip()))


def _placed_properties(tiled: TiledMap) -> list[Properties]:
    """Of the layers, the objects, and the tiles that are in use. Those of our own layers are left out."""
    layers = [layer for layer in tiled.layers if layer.name not in OUR_LAYERS]
    gids = sorted({gid for layer in layers for gid in layer.used} & tiled.tiles.keys())
    objects = [tiled.properties_of(one) for layer in layers for one in layer.objects]
    return [*(layer.properties for layer in layers), *(tiled.tiles[gid].properties for gid in gids), *objects]


def _stated_rules(tiled: TiledMap, what: str) -> Iterator[tuple[int, str]]:
    """The rules that a copy says its source was read by, if they still work."""
    try:
        rules = shlex.split(tiled.properties.get(PREFIX + what, ""))
        obstacles(tiled, rules) if what == "walls" else TiledTerrain(tiled, rules)
    except ValueError:  # which a WayscopeError is too
        return
    yield from ((STATED, rule) for rule in rules)


def _best_ranks(rules: Iterator[tuple[int, str]]) -> dict[str, int]:
    ranks: dict[str, int] = {}
    for rank, rule in sorted(rules, key=lambda pair: pair[0]):
        if rank < UNLIKELY or len(ranks) < MOST_UNLIKELY:
            ranks.setdefault(rule, rank)
    return ranks


def _judged(ranks: dict[str, int], counts: dict[str, tuple[int, int]]) -> list[Candidate]:
    """`counts` has the cells and the edges of each rule."""
    kept = [rule for rule, rank in ranks.items() if any(counts[rule]) or rank <= STATED]
    best = min((ranks[rule] for rule in kept), default=UNLIKELY)
    return [Candidate(rule, counts[rule][0], ranks[rule] == best < SUGGESTIVE, counts[rule][1]) for rule in kept]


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
            yield SUGGESTIVE if re.search(SCENERY, words) else UNLIKELY, name
        yield from ((COLLISION_LAYER, one.strip()) for one in layer.groups if re.fullmatch(COLLISION, words_of(one)))


def _wall_rules(tiled: TiledMap) -> Iterator[tuple[int, str]]:
    yield from _stated_rules(tiled, "walls")
    for rank, name in dict.fromkeys(_layer_ranks(tiled)):
        if OURS < rank < SUGGESTIVE and any(split_objects(tiled, layer)[1] for layer in layers_called(tiled, name)):
            yield rank, f"{WALLS_IN}:{name}"
            yield UNLIKELY, f"layer:{name}"
        else:
            yield rank, f"layer:{name}"
    for name, values in _property_values(tiled).items():
        words = words_of(name.rpartition(".")[2])
        if re.fullmatch(f"(is)?({WALL})|{GRID_ENGINE}", words):
            yield PROPERTY, f"property:{name}"
        elif re.fullmatch(f"(is)?({FREE})", words):
            yield PROPERTY, f"property:{name}=false"
        elif "true" in values and name not in SIDE_PROPERTIES:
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
    yield from _stated_rules(tiled, "costs")
    for layer in tiled.tile_layers:
        priced = (gid in tiled.tiles and "cost" in tiled.tiles[gid].properties for gid in layer.used)
        if layer.name == COSTS and (not layer.used or any(priced)):
            yield OURS, f"layer:{COSTS}"
    for name, values in _property_values(tiled).items():
        on_tiles = any(name in tile.properties for tile in tiled.tiles.values())
        if re.fullmatch(COST, words_of(name.rpartition(".")[2])):
            # A cost that no tile has is more likely the price of something in a shop.
            on_ground = on_tiles or any(name in layer.properties for layer in tiled.tile_layers)
            yield PROPERTY if on_ground else UNLIKELY, f"property:{name}"
        elif on_tiles and all(re.fullmatch(r"[0-9.]+", value) for value in values):
            yield UNLIKELY, f"property:{name}"
