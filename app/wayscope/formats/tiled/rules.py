"""Rules such as `layer:Collision`, and the cells and edges that they pick."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wayscope.base.errors import quoted, unknown
from wayscope.base.parameters import as_number
from wayscope.formats.legend.wall_names import mentions_walls
from wayscope.formats.parsing.source import FileError
from wayscope.formats.tiled.cover import covered
from wayscope.formats.tiled.edges import fences_along, has_sides, moves_across, one_way_sides
from wayscope.formats.tiled.model import FALSE, ID_BITS, Layer, MapObject, Properties, Tile, TiledMap, value_of
from wayscope.formats.tiled.shapes import SQUARE, Shape, collision_shapes, outline, shapes_of
from wayscope.world.grid import Ints
from wayscope.world.level import Edge

SMALL = 1.01  # tiles, across and down


@dataclass
class Picked:
    """What a rule picks."""

    cells: Ints  # true at [y, x]
    objects: list[tuple[Layer, MapObject]] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    barred: set[Edge] = field(default_factory=set)


@dataclass
class Obstacles:
    walls: Ints  # true at [y, x]
    barred: frozenset[Edge]

    @property
    def edge_count(self) -> int:
        return len(set(map(frozenset, self.barred)))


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


NONE = "none"
WALLS_IN = "walls-in"
SIDES = "sides"
WALL_RULES = (
    "layer:NAME",
    f"{WALLS_IN}:NAME",
    "name:NAME",
    "property:NAME",
    "class:NAME",
    "tiles:ID,ID",
    "shapes",
    SIDES,
    "empty",
    NONE,
)


def split_rule(tiled: TiledMap, rule: str, forms: Sequence[str], what: str) -> tuple[str, str]:
    """The rule's kind, and what follows the colon."""
    kind, _, rest = rule.partition(":")
    kind = kind.strip().lower()
    if not any(form == kind or (form.startswith(f"{kind}:") and rest.strip()) for form in forms):
        if any(layer.name.lower() == rule.lower() for layer in tiled.layers):
            raise tiled.source.error(f"unknown rule for {what} {quoted(rule)}: did you mean 'layer:{rule}'?")
        raise tiled.source.error(f"unknown rule for {what} {quoted(rule)}: use {', '.join(forms)}")
    return kind, rest.strip()


def obstacles(tiled: TiledMap, rules: Iterable[str]) -> Obstacles:
    """The walls and the barred moves that any of the rules makes. A line along the edges of cells is a fence."""
    parts = [split_rule(tiled, rule, WALL_RULES, "walls") for rule in rules]
    reads_sides = any(kind == SIDES for kind, _ in parts)
    walls = no_cells(tiled)
    barred: set[Edge] = set()
    for picked in (PICKERS[kind](tiled, rest) for kind, rest in parts if kind != NONE):
        solid = [pair for pair in picked.objects if not (reads_sides and has_sides(tiled.properties_of(pair[1])))]
        fences, shapes = fences_along(tiled, [*picked.shapes, *shapes_of(tiled, solid)])
        walls |= picked.cells | covered(tiled, shapes) if shapes else picked.cells
        barred |= picked.barred | moves_across(tiled, fences, both_ways=True)
    return Obstacles(walls, frozenset(barred))


def cells_picked(tiled: TiledMap, kind: str, name: str) -> Ints:
    """True at [y, x] for each cell that a rule picks, or that one of its lines passes through."""
    picked = PICKERS[kind](tiled, name)
    return np.asarray(picked.cells | covered(tiled, shapes_of(tiled, picked.objects)))


def wall_layers(tiled: TiledMap, rules: Iterable[str]) -> dict[Layer, list[MapObject]]:
    """The layers that the rules name, each with those of its objects that are walls."""
    found: dict[Layer, list[MapObject]] = {}
    for kind, rest in (split_rule(tiled, rule, WALL_RULES, "walls") for rule in rules):
        for layer in layers_called(tiled, rest) if kind in ("layer", WALLS_IN) else ():
            found.setdefault(layer, []).extend(layer.objects if kind == "layer" else split_objects(tiled, layer)[0])
    return found


def objects_left_out(tiled: TiledMap, rules: Iterable[str]) -> list[str]:
    """The name of each object that a `walls-in:` rule skips, and that no `name:` or `layer:` rule takes."""
    parts = [split_rule(tiled, rule, WALL_RULES, "walls") for rule in rules]
    named = {rest.lower() for kind, rest in parts if kind == "name"}
    whole = [layer for kind, rest in parts if kind == "layer" for layer in layers_called(tiled, rest)]
    layers = dict.fromkeys(layer for kind, rest in parts if kind == WALLS_IN for layer in layers_called(tiled, rest))
    others = (one for layer in layers if layer not in whole for one in split_objects(tiled, layer)[1])
    return [label_of(tiled, one) for one in others if one.name.strip().lower() not in named]


def no_cells(tiled: TiledMap) -> Ints:
    return np.zeros((tiled.frame.height, tiled.frame.width), bool)


def layers_called(tiled: TiledMap, name: str) -> list[Layer]:
    """The layers with this name, or in a group with it. Case is ignored unless there is an exact match."""

    def names(layer: Layer) -> list[str]:
        return [one.strip() for one in (layer.name, *layer.groups, "/".join((*layer.groups, layer.name)))]

    found = [layer for layer in tiled.layers if name in names(layer)]
    found = found or [layer for layer in tiled.layers if name.lower() in map(str.lower, names(layer))]
    if not found:
        raise not_found(tiled, "layer", name, (one for layer in tiled.layers for one in (*layer.groups, layer.name)))
    return found


def not_found(tiled: TiledMap, kind: str, name: str, known: Iterable[str]) -> FileError:
    if kind not in ("layer", "object"):
        _check_tilesets(tiled, f"the {kind} {quoted(name)}")
    spelt = {one.lower(): one for one in known if one}
    message = unknown(kind, name, list(spelt)[:40])
    for lower, one in spelt.items():
        message = message.replace(f"mean '{lower}'", f"mean '{one}'")
    return tiled.source.error(message)


def all_properties(tiled: TiledMap) -> list[Properties]:
    owners: tuple[Tile | Layer, ...] = (*tiled.tiles.values(), *tiled.layers)
    return [one.properties for one in owners] + [tiled.properties_of(one) for _, one in tiled.objects()]


def check_property(tiled: TiledMap, name: str) -> None:
    known = {key: "" for properties in all_properties(tiled) for key in properties}
    if value_of(known, name) is None:
        raise not_found(tiled, "property", name, known)


def whole_layers(tiled: TiledMap, layers: Sequence[Layer]) -> Picked:
    cells = no_cells(tiled)
    for layer in layers:
        if layer.gids is not None:
            cells |= layer.ids != 0
    return Picked(cells, [(layer, one) for layer in layers for one in layer.objects])


def cells_of_tiles(tiled: TiledMap, gids: Iterable[int]) -> Ints:
    cells = no_cells(tiled)
    wanted = set(gids)
    for layer in tiled.tile_layers if wanted else ():
        if present := wanted & layer.used:
            cells |= np.isin(layer.ids, np.array(list(present), np.uint32))
    return cells


def _check_tilesets(tiled: TiledMap, need: str) -> None:
    if fault := next((one.fault for one in tiled.tilesets if one.fault), ""):
        raise tiled.source.error(f"to find {need}, its tileset is needed: {fault}")


def _by_layer(tiled: TiledMap, name: str) -> Picked:
    return whole_layers(tiled, layers_called(tiled, name))


def _by_walls_in(tiled: TiledMap, name: str) -> Picked:
    layers = [replace(layer, objects=tuple(split_objects(tiled, layer)[0])) for layer in layers_called(tiled, name)]
    return whole_layers(tiled, layers)


def _by_name(tiled: TiledMap, name: str) -> Picked:
    objects = [(layer, one) for layer, one in tiled.objects() if one.name.strip().lower() == name.lower()]
    if not objects:
        raise not_found(tiled, "object", name, (one.name for _, one in tiled.objects()))
    return Picked(no_cells(tiled), objects)


def _by_property(tiled: TiledMap, text: str) -> Picked:
    name, equals, wanted = (part.strip() for part in text.lower().partition("="))
    check_property(tiled, name)

    def holds(properties: Properties) -> bool:
        if (value := value_of(properties, name)) is None:
            return False
        value = value.strip().lower()
        if not equals or wanted in ("true", "false"):
            return (value in FALSE) == (wanted == "false")
        return value == wanted or as_number(value) == as_number(wanted)

    picked = whole_layers(tiled, [layer for layer in tiled.layers if holds(layer.properties)])
    picked.cells |= cells_of_tiles(tiled, (gid for gid, tile in tiled.tiles.items() if holds(tile.properties)))
    picked.objects += [(layer, one) for layer, one in tiled.objects() if holds(tiled.properties_of(one))]
    return picked


def _by_class(tiled: TiledMap, name: str) -> Picked:
    gids = [gid for gid, tile in tiled.tiles.items() if tile.kind.lower() == name.lower()]
    objects = [(layer, one) for layer, one in tiled.objects() if tiled.kind_of(one).lower() == name.lower()]
    if not gids and not objects:
        known = [tile.kind for tile in tiled.tiles.values()] + [one.kind for _, one in tiled.objects()]
        raise not_found(tiled, "class", name, known)
    return Picked(cells_of_tiles(tiled, gids), objects)


def _by_tiles(tiled: TiledMap, text: str) -> Picked:
    numbers = [as_number(part) for part in text.split(",")]
    if not all(1 <= number < 2**32 and number.is_integer() for number in numbers):
        raise tiled.source.error(f"tiles must be global tile ids from 1, as in tiles:3,17, not {quoted(text)}")
    gids = {int(number) & ID_BITS for number in numbers}
    return Picked(cells_of_tiles(tiled, gids), [pair for pair in tiled.objects() if pair[1].gid & ID_BITS in gids])


def _by_shapes(tiled: TiledMap, _: str) -> Picked:
    """In a tile layer, any shape makes the cell a wall, unless all are lines along its edges."""
    gids = {gid for gid, tile in tiled.tiles.items() if tile.shapes}
    if not gids:
        _check_tilesets(tiled, "collision shapes")
    fenced = {gid for gid in gids if _fences_of_tile(tiled, gid) is not None}
    picked = Picked(cells_of_tiles(tiled, gids - fenced))
    for layer in tiled.layers:
        if layer.gids is not None and layer.used & fenced:
            for gid in np.unique(layer.gids[np.isin(layer.ids, list(fenced))]).tolist():  # with each of its flips
                cells = np.tile(np.argwhere(layer.gids == gid)[:, ::-1], 2)
                rows = cells[:, None] + np.asarray(_fences_of_tile(tiled, gid))
                picked.barred |= moves_across(tiled, rows.reshape(-1, 4), both_ways=True)
        for one in layer.objects:
            if one.gid & ID_BITS in gids:
                picked.shapes += collision_shapes(tiled, one.gid, outline(tiled, layer, one), layer.name)
    return picked


def _fences_of_tile(tiled: TiledMap, gid: int) -> Ints | None:
    """The fences that a tile makes in the cell (0, 0) of a square grid. None if it has any other shape."""
    frame = tiled.frame
    is_of_lines = all(one.shape == "polyline" for one in tiled.tiles[gid & ID_BITS].shapes)
    if not (is_of_lines and frame.grid.kind == "square" and tiled.size_of(gid) == frame.tile_size):
        return None
    corners = frame.centres((0, 0)) + (SQUARE - 0.5) * frame.box
    fences, others = fences_along(tiled, collision_shapes(tiled, gid, corners, ""))
    return None if others else fences


def _by_sides(tiled: TiledMap, _: str) -> Picked:
    if tiled.frame.staggers:
        raise tiled.source.error(
            f"the rule '{SIDES}' is for left, right, up and down, and this map's cells are staggered"
        )
    closed, rows = one_way_sides(tiled)
    return Picked(closed, barred=moves_across(tiled, rows, both_ways=False))


PICKERS: dict[str, Callable[[TiledMap, str], Picked]] = {
    "layer": _by_layer,
    WALLS_IN: _by_walls_in,
    "name": _by_name,
    "property": _by_property,
    "class": _by_class,
    "tiles": _by_tiles,
    "shapes": _by_shapes,
    SIDES: _by_sides,
    "empty": lambda tiled, _: Picked(~whole_layers(tiled, tiled.tile_layers).cells),
}
