"""Writing for Tiled: a copy of the map's source with the changes in it, or else a map of our layers alone."""

from dataclasses import replace
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FILE_LIMIT, is_file
from wayscope.base.limits import MAX_FILE_BYTES
from wayscope.formats.format import Target, Writing, left_out
from wayscope.formats.parsing.source import Source, is_same_file
from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.model import TiledMap
from wayscope.formats.tiled.names import FENCES, OUR_LAYERS
from wayscope.formats.tiled.parsing.from_xml import Json
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.formats.tiled.parsing.record import is_xml
from wayscope.formats.tiled.writing import json_copy
from wayscope.formats.tiled.writing.additions import HostMap, additions_for
from wayscope.formats.tiled.writing.json_text import laid_out
from wayscope.formats.tiled.writing.level_copy import write_copy
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map

HELD = ("rules", "costs", "terrain names", "traps", "agents", "description")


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
        _check_fits(source, world)
        frame = source.frame
        writing = write_copy(world, source, path, image)
    else:
        frame = _own_frame(world)
        wanted = [name for name in OUR_LAYERS if name != FENCES or world.level.barred]
        added = additions_for(world, HostMap(frame), image, wanted, {"name": world.name})
        json_copy.add(document := _blank(frame), added)
        writing = Writing(f"{laid_out(document)}\n".encode(), beside={image: added.png})
    if len(writing.data) > MAX_FILE_BYTES:
        raise WayscopeError(f"the file would be past {FILE_LIMIT}")
    return replace(writing, left_out=(*writing.left_out, *_left_out(world, frame, source)))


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


def _check_fits(source: TiledMap, world: Map) -> None:
    frame = source.frame
    name = source.source.path.name
    assert world.origin
    if not _fits(source, world):
        ours = f"{world.width} x {world.height} from {world.origin.corner}"
        theirs = f"{frame.width} x {frame.height} from {frame.corner}"
        advice = "import it again and crop it to its source, or write a .tmj, which will be without the artwork"
        raise WayscopeError(f"the map is {ours} and its source {name} is {theirs}, so one was resized: {advice}")


def _left_out(world: Map, frame: Frame, source: TiledMap | None) -> tuple[str, ...]:
    has_same_grid = (frame.grid.kind, frame.grid.layout) == (world.grid, world.layout)
    parts = list(left_out(world, *HELD, "grid", "agent settings", *(("fences", "one_way") if has_same_grid else ())))
    if any(
        one.method != SolverConfig() or one.costs or one.rates or one.body or one.other_goals for one in world.agents
    ):
        parts.append("the agents' own settings")
    if not has_same_grid:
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
