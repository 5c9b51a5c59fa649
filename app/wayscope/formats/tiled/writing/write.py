"""Writing for Tiled: a copy of the map's source with our layers added, or else a map of our layers alone."""

import re
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FILE_LIMIT, is_file
from wayscope.base.limits import MAX_FILE_BYTES
from wayscope.formats.format import Target, Writing, left_out
from wayscope.formats.native.origin import anchored, seen_from
from wayscope.formats.parsing.source import Source, is_same_file
from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.model import ID_BITS, TiledMap
from wayscope.formats.tiled.names import OUR_LAYERS, TILESET
from wayscope.formats.tiled.parsing.from_xml import Json, as_json, finish_tile_data
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.formats.tiled.parsing.record import Record, is_xml, parse_json, read_record
from wayscope.formats.tiled.parsing.tile_data import GID
from wayscope.formats.tiled.parsing.xml_tree import parse_xml
from wayscope.formats.tiled.writing import json_copy, xml_copy
from wayscope.formats.tiled.writing.additions import Additions, HostMap, additions_for
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map

HELD = ("rules", "costs", "terrain names", "traps", "agents", "description")
UNKNOWN_TILE_COUNT = 1 << 14  # the room left for a tileset that does not say how large it is
NOT_ON_THIS_COMPUTER = re.compile(r"[A-Za-z]*:")  # a URL, one of Qt's resources, or a drive on a system with none


def write_tiled(world: Map, target: Target) -> Writing:
    path = target.path
    source = _source_of(world, target.path)
    as_xml = path.suffix.lower() == ".tmx"
    image = f"{path.name}.png"
    if as_xml and not (source and is_xml(source.source)):
        gone = f", and {world.origin.file} is not there" if world.origin and not source else ""
        raise WayscopeError(f"a .tmx is written only as a copy of the .tmx that a map came from{gone}: use .tmj")
    copies = bool(source and _fits(source, world) and any(layer.name not in OUR_LAYERS for layer in source.layers))
    if source and (as_xml or copies):
        host = _host(source, world)
        added = additions_for(world, host, image)
        data = _copy(source.source, added, path.parent, as_xml)
    else:
        host = HostMap(_own_frame(world))
        added = additions_for(world, host, image)
        data = json_copy.with_additions(_blank(host.frame), added)
    if len(data) > MAX_FILE_BYTES:
        raise WayscopeError(f"the file would be past {FILE_LIMIT}")
    return Writing(data, _left_out(world, host.frame, source), {image: added.png})


def _source_of(world: Map, path: Path) -> TiledMap | None:
    if not (world.origin and is_file(world.origin.file)):
        return None
    if is_same_file(path, world.origin.file):
        other = f"{path.stem}-paths{path.suffix}"
        raise WayscopeError(f"the map was imported from this file, which is never overwritten: use {other}, say")
    return parse_tiled(Source.from_file(world.origin.file))


def _fits(source: TiledMap, world: Map) -> bool:
    frame = source.frame
    corner = world.origin and world.origin.corner
    return (frame.width, frame.height, frame.corner) == (world.width, world.height, corner)


def _left_out(world: Map, frame: Frame, source: TiledMap | None) -> tuple[str, ...]:
    parts = list(left_out(world, *HELD, "grid", "agent settings"))
    if any(
        one.method != SolverConfig() or one.costs or one.rates or one.body or one.other_goals for one in world.agents
    ):
        parts.append("the agents' own settings")
    if (frame.grid.kind, frame.grid.layout) != (world.grid, world.layout):
        parts.append("the change of grid")
    if world.origin and not source:
        parts.append(f"the artwork of {world.origin.file.name} (which is not there)")
    elif source and not _fits(source, world):
        parts.append(f"the artwork of {source.source.path.name} (which has another size)")
    return tuple(parts)


def _own_frame(world: Map) -> Frame:
    grid = world.geometry
    stagger = ("x" if grid.shifts_columns else "y", "even" if grid.shifts_even else "odd")
    if grid.kind == "hex":
        return Frame(
            "hexagonal", world.width, world.height, (32, 28) if grid.shifts_columns else (28, 32), *stagger, 16
        )
    orientation = "staggered" if grid.staggered else "isometric" if grid.kind == "iso" else "orthogonal"
    size = (64, 32) if grid.kind == "iso" else (32, 32)
    return Frame(orientation, world.width, world.height, size, *stagger, stated_height=world.height)


def _blank(frame: Frame) -> Json:
    document: Json = {"type": "map", "version": "1.10", "orientation": frame.orientation, "renderorder": "right-down"}
    document |= {"width": frame.width, "height": frame.height, "infinite": False}
    document |= {"tilewidth": frame.tile_size[0], "tileheight": frame.tile_size[1]}
    if frame.staggers:
        document |= {"staggeraxis": frame.stagger_axis, "staggerindex": frame.stagger_index}
    return document | ({"hexsidelength": frame.hex_side} if frame.hex_side else {})


def _host(source: TiledMap, world: Map) -> HostMap:
    frame = source.frame
    name = source.source.path.name
    assert world.origin
    if not _fits(source, world):
        ours = f"{world.width} x {world.height} from {world.origin.corner}"
        theirs = f"{frame.width} x {frame.height} from {frame.corner}"
        advice = "import it again and crop it to its source, or write a .tmj, which will be without the artwork"
        raise WayscopeError(f"the map is {ours} and its source {name} is {theirs}, so one was resized: {advice}")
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
    return HostMap(frame, source.infinite, bool(others), max(gids, default=0) + 1, layer_id, object_id)


def _next_ids(parent: Record) -> tuple[int, int]:
    """The next free layer id and object id. Older files have no counters, so the ids in use are checked too."""
    pairs = [(parent.whole("nextlayerid", 1), parent.whole("nextobjectid", 1))]
    for layer in parent.parts("layers"):
        last_object = max((one.whole("id") for one in layer.parts("objects")), default=0)
        pairs += [(layer.whole("id") + 1, last_object + 1), _next_ids(layer)]
    return max(pair[0] for pair in pairs), max(pair[1] for pair in pairs)


def _copy(source: Source, added: Additions, folder: Path, as_xml: bool) -> bytes:
    home = anchored(source.path).parent

    def moved(name: str) -> str:
        path = Path(name.replace("\\", "/"))
        if not path.is_absolute():
            stays_beside = anchored(folder / "file").parent == home
            if not name or stays_beside or NOT_ON_THIS_COMPUTER.match(name):
                return name
        if "\0" in name:
            return name
        relative = seen_from(folder, home / path)
        if relative is None:
            raise WayscopeError(f"the map uses {home / path}, and no relative path leads there: write it on that drive")
        return relative

    try:
        if not is_xml(source):
            document = parse_json(source)
            json_copy.rebase(document, moved)
            return json_copy.with_additions(document, added)
        root = parse_xml(source, whole=True)
        xml_copy.rebase(root, moved)  # before any conversion, since only XML gives the types of a class's members
        if as_xml:
            return xml_copy.with_additions(root, added)
        if root.find(".//image/data") is not None:
            raise WayscopeError("its source has an embedded picture, which JSON cannot hold: use .tmx")
        document = as_json(root)
        finish_tile_data(document)
        return json_copy.with_additions(document, added)
    except RecursionError:
        raise source.error("the file is nested past the limit of what can be copied") from None
