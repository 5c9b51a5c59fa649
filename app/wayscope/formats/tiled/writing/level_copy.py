"""A copy of the Tiled map that a map came from, with what was changed since."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.files import FILE_LIMIT
from wayscope.base.limits import MAX_FILE_BYTES
from wayscope.base.prose import counted
from wayscope.formats.format import ReadOptions, Writing
from wayscope.formats.parsing.source import Source
from wayscope.formats.tiled.guessing import Candidate, cost_candidates, guessed_rules, wall_candidates
from wayscope.formats.tiled.model import ID_BITS, Layer, TiledMap
from wayscope.formats.tiled.names import AGENTS, COSTS, FENCES, OUR_LAYERS, TILESET, TRAPS, WALLS
from wayscope.formats.tiled.parsing.classes import project_of
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.formats.tiled.parsing.record import Record, read_record
from wayscope.formats.tiled.parsing.tile_data import GID
from wayscope.formats.tiled.read import import_tiled
from wayscope.formats.tiled.rules import NONE, obstacles, wall_layers
from wayscope.formats.tiled.writing.additions import Additions, HostMap, additions_for
from wayscope.formats.tiled.writing.fixes import fixes_for
from wayscope.formats.tiled.writing.source_text import changed_text
from wayscope.world.grid import Ints
from wayscope.world.map import Map

MOST_CELLS_TO_LIST = 40
NO_LAYER_OF_WALLS = (
    "any change for the game, as its walls are no layer's: change those tiles in Tiled, or import a layer as the walls"
)
UNKNOWN_TILE_COUNT = 1 << 14  # the room left for a tileset that does not say how large it is


def write_copy(world: Map, source: TiledMap, path: Path, image: str) -> Writing:
    """Painted walls go into the source's own layers. Ours are added only for what those then do not say."""
    assert world.origin
    host = _host(source, world)
    options = _game_rules(world, source)
    walls = np.isinf(world.costs)
    changed = walls != obstacles(source, options.walls or ()).walls
    if terrain := world.origin.terrain:  # any other cell differs because the source has changed since
        changed &= terrain.edited_in(world.kinds, world.legend)
    fixes, next_id = fixes_for(source, options.walls or (), walls, changed, host.next_object_id)
    header = {"nextobjectid": next_id} if next_id > host.next_object_id else {}
    bare = changed_text(source.source, fixes, Additions(), source.source.path)
    fixed = parse_tiled(Source(source.source.name, bare))
    fixed = replace(fixed, frame=source.frame, layers=tuple(_in_frame(layer, fixed, source) for layer in fixed.layers))
    theirs = import_tiled(fixed, options).world
    beneath = import_tiled(fixed, replace(options, walls=(NONE,))).world
    stated = {} if world.name == theirs.name else {"name": world.name}
    for what, rules, candidates in (
        ("walls", options.walls, wall_candidates),
        ("costs", options.costs, cost_candidates),
    ):
        if rules and rules != (guessed_rules(candidates(fixed)) or (NONE,)):
            stated[what] = shlex.join(rules)
    needed, missing = _layers_needed(world, theirs, beneath), _not_in_their_layers(world, theirs)
    if changed.any() and not wall_layers(source, options.walls or ()):
        missing += (NO_LAYER_OF_WALLS,)
    if any(source.classes.values()) and (project := project_of(source.source.path)) != project_of(path):
        needed += [WALLS, COSTS, FENCES]  # a reader of the copy will not find what the classes say
        missing += (f"the classes of {project}, which is not in a folder above the copy",)
    added = additions_for(world, replace(host, next_object_id=next_id), image, needed, stated)
    data = changed_text(source.source, fixes, replace(added, header=header | added.header), path)
    names = [quoted(source.layers[place].name) for place in fixes]
    written = int(np.count_nonzero(changed & (walls == np.isinf(theirs.costs))))
    notes = (f"Changed {counted(written, 'cell')} of {listed(names, 'and')}.",) if fixes else ()
    return Writing(data, missing, {image: added.png} if added.png else {}, notes)


def _in_frame(layer: Layer, fixed: TiledMap, source: TiledMap) -> Layer:
    """An infinite map is cropped to its tiles, so it may have shrunk. This gives a layer the source's size again."""
    if layer.gids is None or fixed.frame == source.frame:
        return layer
    gids = np.zeros((source.frame.height, source.frame.width), GID)
    y, x = np.nonzero(layer.gids)
    left, top = np.subtract(fixed.frame.corner, source.frame.corner)
    gids[y + top, x + left] = layer.gids[y, x]
    return replace(layer, gids=gids)


def _game_rules(world: Map, source: TiledMap) -> ReadOptions:
    """The rules by which the source's own layers give walls and costs, even if the map was read from our layers."""
    assert world.origin
    theirs = replace(source, layers=tuple(layer for layer in source.layers if layer.name not in OUR_LAYERS))
    theirs = replace(theirs, tilesets=tuple(one for one in source.tilesets if one.name != TILESET))

    def rules(
        own: tuple[str, ...], our_layer: str, candidates: Callable[[TiledMap], list[Candidate]]
    ) -> tuple[str, ...]:
        if f"layer:{our_layer}".lower() in map(str.lower, own):
            own = guessed_rules(candidates(theirs))
        return own or (NONE,)

    options = ReadOptions(
        walls=rules(world.origin.walls, WALLS, wall_candidates), costs=rules(world.origin.costs, COSTS, cost_candidates)
    )
    try:
        import_tiled(theirs, options)
    except WayscopeError:  # the source has lost what a rule names
        return ReadOptions(walls=(NONE,), costs=(NONE,))
    return options


def _layers_needed(world: Map, theirs: Map, beneath: Map) -> list[str]:
    """Our layers that `world` needs. Without them the copy gives `theirs`, which has `beneath` under its walls."""
    is_wall = np.isinf(world.costs)
    number_of: dict[tuple[float, str], int] = {}

    def terrains(one: Map) -> Ints:
        names = [terrain.name for terrain in one.legend.terrains]
        names += [""] * (len(one.legend.costs) - len(names))
        pairs = zip(one.legend.costs.tolist(), names, strict=True)
        return np.array([number_of.setdefault(pair, len(number_of)) for pair in pairs], np.uint32)[one.kinds]

    ours = terrains(world)
    has_costs = bool(((ours != terrains(beneath)) & ~is_wall).any())
    has_walls = bool(((ours != terrains(theirs)) & (is_wall | np.isinf(theirs.costs))).any())
    has_walls |= has_costs and bool(np.isinf(beneath.costs).any())  # a cost of `wall` is not in our layer of costs
    needs = {
        WALLS: has_walls,
        COSTS: has_costs,
        FENCES: world.level.barred != (frozenset() if has_walls else theirs.level.barred),
        TRAPS: world.traps != theirs.traps,
        AGENTS: [(one.name, one.start, one.goal, one.priority) for one in world.agents]
        != [(one.name, one.start, one.goal, one.priority) for one in theirs.agents],
    }
    return [name for name, is_needed in needs.items() if is_needed]


def _not_in_their_layers(world: Map, theirs: Map) -> tuple[str, ...]:
    """What only our hidden layers have, by Tiled's own coordinates, so that it can be fixed there by hand."""
    assert world.origin
    corner = world.origin.corner
    walls, their_walls = np.isinf(world.costs), np.isinf(theirs.costs)
    parts = []
    for noun, chosen in (("erased wall", their_walls & ~walls), ("new wall", walls & ~their_walls)):
        cells = np.argwhere(chosen)[:, ::-1] + corner
        parts.append((noun, len(cells), [f"({x}, {y})" for x, y in cells[:MOST_CELLS_TO_LIST].tolist()]))
    edges = sorted({(min(edge), max(edge)) for edge in world.level.barred ^ theirs.level.barred})
    ends = (np.add(edge, corner).tolist() for edge in edges[:MOST_CELLS_TO_LIST])
    parts.append(("changed edge", len(edges), [f"{tuple(first)}-{tuple(second)}" for first, second in ends]))
    return tuple(
        f"from the game's own layers, {counted(count, noun)} at "
        + listed([*places, f"{count - len(places):,} others"] if count > len(places) else places, "and")
        for noun, count, places in parts
        if count
    )


def _host(source: TiledMap, world: Map) -> HostMap:
    name = source.source.path.name
    others = [layer for layer in source.layers if layer.name not in OUR_LAYERS]
    if (sum(layer.gids is not None for layer in others) + 2) * world.kinds.size * GID.itemsize > MAX_FILE_BYTES:
        raise WayscopeError(f"with two more, the layers of {name} would unpack past {FILE_LIMIT}")
    gids = [gid for layer in others for gid in (*layer.used, *(one.gid & ID_BITS for one in layer.objects))]
    root = read_record(source.source)
    replaced = [one.whole("firstgid", 1) for one in root.parts("tilesets") if one.text("name") == TILESET]
    for one in source.tilesets:
        if one.first_gid not in replaced:
            gids += [one.first_gid + number for number in (*one.tiles, (one.count or UNKNOWN_TILE_COUNT) - 1)]
    if max(gids, default=0) > ID_BITS - UNKNOWN_TILE_COUNT:
        raise WayscopeError(f"the tiles of {name} leave no ids for ours")
    layer_id, object_id = _next_ids(root)
    return HostMap(source.frame, source.infinite, bool(others), max(gids, default=0) + 1, layer_id, object_id)


def _next_ids(parent: Record) -> tuple[int, int]:
    """The next free layer id and object id. Older files have no counters, so the ids in use are checked too."""
    pairs = [(parent.whole("nextlayerid", 1), parent.whole("nextobjectid", 1))]
    for layer in parent.parts("layers"):
        last_object = max((one.whole("id") for one in layer.parts("objects")), default=0)
        pairs += [(layer.whole("id") + 1, last_object + 1), _next_ids(layer)]
    return max(pair[0] for pair in pairs), max(pair[1] for pair in pairs)
