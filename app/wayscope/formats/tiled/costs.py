"""Cost rules such as `property:cost` or `layer:Water=5`, and the terrain that they and the walls make."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, some_names
from wayscope.formats.native.terrain import is_symbol
from wayscope.formats.tiled.cover import covered
from wayscope.formats.tiled.model import Layer, MapObject, Properties, TiledMap, value_of
from wayscope.formats.tiled.names import TILESET, WALLS
from wayscope.formats.tiled.rules import NONE, cells_picked, check_property, layers_called, split_rule, whole_layers
from wayscope.formats.tiled.shapes import shapes_of
from wayscope.world.generators.terrain import STOCK
from wayscope.world.grid import Ints
from wayscope.world.terrain import (
    BUILT_IN,
    GROUND,
    SPARE_SYMBOLS,
    SYMBOL_SLOTS,
    WALL,
    Legend,
    Terrain,
    read_cost,
)

COST_RULES = ("property:NAME", "layer:NAME=COST", "class:NAME=COST", "name:NAME=COST", "tiles:ID,ID=COST", NONE)


class TiledTerrain:
    """Terrain as the rules paint it. Later rules and higher layers cover earlier and lower ones."""

    def __init__(self, tiled: TiledMap, rules: Iterable[str]) -> None:
        self.tiled = tiled
        self.cells = np.zeros((tiled.frame.height, tiled.frame.width), np.uint32)  # places in `_palette`
        self.unusable: dict[str, None] = {}  # property values that are not valid costs
        self._palette = {BUILT_IN[GROUND]: GROUND, BUILT_IN[WALL]: WALL}
        self._ours = {gid: terrain for gid in tiled.tiles if (terrain := self._our_terrain(gid))}
        for terrain in self._ours.values():
            self._place(terrain)
        for rule in rules:
            self._apply(rule)

    @property
    def costed_cells(self) -> int:
        """How many cells do not cost 1."""
        return int(np.count_nonzero(np.array([terrain.cost != 1 for terrain in self._palette])[self.cells]))

    @property
    def notes(self) -> list[str]:
        values = some_names(list(self.unusable), 4)
        return [f"These costs are ignored, as a cost is a number above 0 or 'wall': {values}."] if values else []

    def terrain(self, walls: Ints) -> tuple[Ints, Legend]:
        places = np.where(walls, np.uint32(WALL), self.cells)
        own_walls = {gid: self._place(one) for gid, one in self._ours.items() if one.is_wall}
        for layer in self.tiled.tile_layers:
            if layer.name == WALLS:
                places = np.where(walls, _looked_up(layer, own_walls, places), places)
        kinds, legend = _numbered(list(self._palette))
        return kinds[places], legend

    def _apply(self, rule: str) -> None:
        kind, rest = split_rule(self.tiled, rule, COST_RULES, "costs")
        name, equals, cost = (part.strip() for part in rest.rpartition("="))
        if kind == "property":
            check_property(self.tiled, rest.lower())
            self._paint_property([layer for layer in self.tiled.layers if layer.name != WALLS], rest.lower())
        elif equals:
            try:
                stock = next((one for one in STOCK if one.name == cost.lower()), None)
                terrain = stock or Terrain("", read_cost(cost), name * (kind != "tiles"))
            except WayscopeError as error:
                raise self.tiled.source.error(f"{quoted(rule)}: {error}") from None
            self.cells[cells_picked(self.tiled, kind, name)] = self._place(terrain)
        elif kind == "layer" and self._has_costs(layers := layers_called(self.tiled, rest)):
            self._paint_property(layers, "cost")
        elif kind != NONE:
            raise self.tiled.source.error(f"{quoted(rule)} needs a cost, as in {quoted(f'{rule}=3')}")

    def _has_costs(self, layers: Sequence[Layer]) -> bool:
        priced = {gid for gid, tile in self.tiled.tiles.items() if "cost" in tile.properties}
        return any(layer.gids is not None and (layer.used & priced or not layer.used) for layer in layers)

    def _paint_property(self, layers: Sequence[Layer], name: str) -> None:
        for layer in layers:
            if (place := self._priced(layer.properties, name, layer.name)) is not None:
                picked = whole_layers(self.tiled, [layer])
                self.cells[picked.cells | covered(self.tiled, shapes_of(self.tiled, picked.objects))] = place
            places = {}
            for gid in sorted(layer.used & self.tiled.tiles.keys()):
                tile = self.tiled.tiles[gid]
                if gid in self._ours and name == "cost":
                    places[gid] = self._place(self._ours[gid])
                elif (place := self._priced(tile.properties, name, tile.kind)) is not None:
                    places[gid] = place
            if places:
                self.cells = _looked_up(layer, places, self.cells)
            objects: dict[int, list[tuple[Layer, MapObject]]] = {}
            for one in layer.objects:
                if (place := self._priced(self.tiled.properties_of(one), name, self.tiled.kind_of(one))) is not None:
                    objects.setdefault(place, []).append((layer, one))
            for place, some in objects.items():
                self.cells[covered(self.tiled, shapes_of(self.tiled, some))] = place

    def _priced(self, properties: Properties, name: str, called: str) -> int | None:
        if (value := value_of(properties, name)) is None:
            return None
        try:
            return self._place(Terrain("", read_cost(value), called.strip()))
        except WayscopeError:
            self.unusable[value[:20]] = None
            return None

    def _place(self, terrain: Terrain) -> int:
        return self._palette.setdefault(terrain, len(self._palette))

    def _our_terrain(self, gid: int) -> Terrain | None:
        """The terrain of a tile that we exported, which has its symbol, its cost and, as its class, its name."""
        tile = self.tiled.tiles[gid]
        symbol = tile.properties.get("symbol", "")
        if not (is_symbol(symbol) and (tileset := self.tiled.tileset_of(gid)) and tileset.name == TILESET):
            return None
        try:
            cost = read_cost("wall" if tile.properties.get("wall") == "true" else tile.properties.get("cost"))
        except WayscopeError:
            return None
        return Terrain(symbol, cost, tile.kind)


def _looked_up(layer: Layer, places: Mapping[int, int], otherwise: Ints) -> Ints:
    """For each cell of a tile layer, the value in `places` for its tile, or else its value in `otherwise`."""
    if not places:
        return otherwise
    gids = np.array(sorted(places), np.uint32)
    ids = layer.ids
    found = np.searchsorted(gids[:-1], ids)
    return np.where(gids[found] == ids, np.array([places[gid] for gid in gids.tolist()], np.uint32)[found], otherwise)


def _numbered(palette: Sequence[Terrain]) -> tuple[Ints, Legend]:
    """A legend with all of these, and the kind of each. Those for which no symbol is left become bare costs."""
    legend = Legend().with_terrains([one for one in palette if one.symbol][: SYMBOL_SLOTS - len(BUILT_IN)])
    kinds, bare = [], []
    for terrain in palette:
        legend, kind = with_terrain(legend, terrain)
        if kind is None:
            bare.append(terrain.cost)
        kinds.append(SYMBOL_SLOTS + len(bare) - 1 if kind is None else kind)
    return np.array(kinds, np.uint32 if bare else np.uint8), Legend(legend.terrains, np.array(bare, float))


def with_terrain(legend: Legend, terrain: Terrain) -> tuple[Legend, int | None]:
    """Find or add the kind with this cost, and this name if it has one. The kind is None if no symbol is left."""
    if terrain in legend.terrains:
        return legend, legend.terrains.index(terrain)
    for kind, old in enumerate(legend.terrains):
        if old.cost == terrain.cost and terrain.name in ("", old.name):
            return legend, kind
    taken = {old.symbol for old in legend.terrains}
    symbol = next((one for one in terrain.symbol + SPARE_SYMBOLS if one not in taken), None)
    if symbol is None or len(taken) == SYMBOL_SLOTS:
        return legend, None
    return legend.with_terrains([Terrain(symbol, terrain.cost, terrain.name)]), len(taken)
