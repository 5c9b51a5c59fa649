"""Rules such as `layer:Collision`, the cells that they pick, and the names that mean a wall."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from wayscope.base.errors import quoted, unknown
from wayscope.base.parameters import as_number
from wayscope.formats.parsing.source import FileError
from wayscope.formats.tiled.cover import covered, outline
from wayscope.formats.tiled.model import ID_BITS, Layer, MapObject, Properties, Tile, TiledMap
from wayscope.world.grid import Ints

COLLISION = r"collisions?|collides?|colliders?|collidable|solids?|blocked|blocking|blockers?|impassable|unwalkable"
WALL = rf"{COLLISION}|walls?|obstacles?"
SMALL = 1.01  # tiles, across and down


def words_of(name: str) -> str:
    """The lower-case words of a name, so that `isSolid`, `is_solid` and `Solid 2` are all "solid"."""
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


NONE = "none"
WALLS_IN = "walls-in"
WALL_RULES = (
    "layer:NAME",
    f"{WALLS_IN}:NAME",
    "name:NAME",
    "property:NAME",
    "class:NAME",
    "tiles:ID,ID",
    "shapes",
    "empty",
    NONE,
)
FALSE = ("", "false", "0", "0.0", "no")


def split_rule(tiled: TiledMap, rule: str, forms: Sequence[str], what: str) -> tuple[str, str]:
    """The rule's kind, and what follows the colon."""
    kind, _, rest = rule.partition(":")
    kind = kind.strip().lower()
    if not any(form == kind or (form.startswith(f"{kind}:") and rest.strip()) for form in forms):
        if any(layer.name.lower() == rule.lower() for layer in tiled.layers):
            raise tiled.source.error(f"unknown rule for {what} {quoted(rule)}: did you mean 'layer:{rule}'?")
        raise tiled.source.error(f"unknown rule for {what} {quoted(rule)}: use {', '.join(forms)}")
    return kind, rest.strip()


def wall_cells(tiled: TiledMap, rules: Iterable[str]) -> Ints:
    """True at [y, x] where any of the rules makes a wall."""
    cells = no_cells(tiled)
    for rule in rules:
        kind, rest = split_rule(tiled, rule, WALL_RULES, "walls")
        if kind != NONE:
            cells |= PICKERS[kind](tiled, rest)
    return cells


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
    return [one.properties for one in owners] + [one.properties for _, one in tiled.objects()]


def check_property(tiled: TiledMap, name: str) -> None:
    known = dict.fromkeys(key for properties in all_properties(tiled) for key in properties)
    if name not in known:
        raise not_found(tiled, "property", name, known)


def cells_of_layers(tiled: TiledMap, layers: Sequence[Layer]) -> Ints:
    objects = [(layer, one) for layer in layers for one in layer.objects]
    cells = covered(tiled, objects) if objects else no_cells(tiled)
    for layer in layers:
        if layer.gids is not None:
            cells |= layer.ids != 0
    return cells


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


def _by_layer(tiled: TiledMap, name: str) -> Ints:
    return cells_of_layers(tiled, layers_called(tiled, name))


def _by_walls_in(tiled: TiledMap, name: str) -> Ints:
    layers = [replace(layer, objects=tuple(split_objects(tiled, layer)[0])) for layer in layers_called(tiled, name)]
    return cells_of_layers(tiled, layers)


def _by_name(tiled: TiledMap, name: str) -> Ints:
    objects = [(layer, one) for layer, one in tiled.objects() if one.name.strip().lower() == name.lower()]
    if not objects:
        raise not_found(tiled, "object", name, (one.name for _, one in tiled.objects()))
    return covered(tiled, objects)


def _by_property(tiled: TiledMap, text: str) -> Ints:
    name, equals, wanted = (part.strip() for part in text.lower().partition("="))
    check_property(tiled, name)

    def holds(properties: Properties) -> bool:
        if name not in properties:
            return False
        value = properties[name].strip().lower()
        if not equals or wanted in ("true", "false"):
            return (value in FALSE) == (wanted == "false")
        return value == wanted or as_number(value) == as_number(wanted)

    cells = cells_of_tiles(tiled, (gid for gid, tile in tiled.tiles.items() if holds(tile.properties)))
    cells |= cells_of_layers(tiled, [layer for layer in tiled.layers if holds(layer.properties)])
    objects = [(layer, one) for layer, one in tiled.objects() if holds(tiled.properties_of(one))]
    return cells | covered(tiled, objects) if objects else cells


def _by_class(tiled: TiledMap, name: str) -> Ints:
    gids = [gid for gid, tile in tiled.tiles.items() if tile.kind.lower() == name.lower()]
    objects = [(layer, one) for layer, one in tiled.objects() if tiled.kind_of(one).lower() == name.lower()]
    if not gids and not objects:
        known = [tile.kind for tile in tiled.tiles.values()] + [one.kind for _, one in tiled.objects()]
        raise not_found(tiled, "class", name, known)
    return np.asarray(cells_of_tiles(tiled, gids) | covered(tiled, objects))


def _by_tiles(tiled: TiledMap, text: str) -> Ints:
    numbers = [as_number(part) for part in text.split(",")]
    if not all(1 <= number < 2**32 and number.is_integer() for number in numbers):
        raise tiled.source.error(f"tiles must be global tile ids from 1, as in tiles:3,17, not {quoted(text)}")
    return cells_of_tiles(tiled, (int(number) & ID_BITS for number in numbers))


def _by_shapes(tiled: TiledMap, _: str) -> Ints:
    gids = [gid for gid, tile in tiled.tiles.items() if tile.shapes]
    if not gids:
        _check_tilesets(tiled, "collision shapes")
    return cells_of_tiles(tiled, gids)


PICKERS: dict[str, Callable[[TiledMap, str], Ints]] = {
    "layer": _by_layer,
    WALLS_IN: _by_walls_in,
    "name": _by_name,
    "property": _by_property,
    "class": _by_class,
    "tiles": _by_tiles,
    "shapes": _by_shapes,
    "empty": lambda tiled, _: ~cells_of_layers(tiled, tiled.tile_layers),
}
