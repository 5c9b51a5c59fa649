"""ROS occupancy maps: a YAML file that names a picture and says how to read its greys, as Nav2's map server does."""

import io
import re
from pathlib import Path, PureWindowsPath

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.files import is_file
from wayscope.base.prose import counted
from wayscope.base.registry import choose
from wayscope.formats.format import Format, Reading, ReadOptions
from wayscope.formats.native.entry import NATIVE
from wayscope.formats.pixels import read_pixels
from wayscope.formats.source import HEAD_BYTES, Source
from wayscope.formats.yaml_node import Node
from wayscope.formats.yaml_tree import parse_yaml
from wayscope.world.grid import Floats
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST, Terrain, kinds_for_costs

KEY = r"""(^|[{{,])[ \t]*["']?({})["']?[ \t]*:"""
IMAGE_KEY = re.compile(KEY.format("image"), re.MULTILINE)
OTHER_KEY = re.compile(KEY.format("resolution|occupied_thresh|free_thresh"), re.MULTILINE)
MODES = ("trinary", "scale", "raw")

FREE, OCCUPIED, UNKNOWN = 0, 100, 101  # occupancy is in per cent
UNKNOWN_TERRAIN = Terrain("?", WALL_COST, "unknown")


def read_ros_map(source: Source, options: ReadOptions) -> Reading:
    root = parse_yaml(source)
    root.entries("a ROS map")  # refuses a key that is given twice. Unknown ones are let be, as ROS does
    image, notes = _find_image(_required(root, "image"))
    occupancy = _occupancy(root, image).astype(np.uint8)

    # Each tenth of occupancy adds 1, so that a route keeps to the surer ground.
    costs = np.append(1 + np.ceil(np.arange(OCCUPIED) / 10), [WALL_COST, WALL_COST])
    counts = np.bincount(occupancy.ravel(), minlength=len(costs))
    kind_of, legend = kinds_for_costs(np.where(counts > 0, costs, 1.0))
    if counts[UNKNOWN]:
        legend = legend.with_terrains([UNKNOWN_TERRAIN])
        kind_of[UNKNOWN] = len(legend.terrains) - 1
        notes.append(f"Took {counted(int(counts[UNKNOWN]), 'unknown cell')} for walls.")
    if partly := int(counts[FREE + 1 : OCCUPIED].sum()):
        notes.append(f"Gave {counted(partly, 'partly occupied cell')} a cost from 2 to 11, by occupancy.")
    resolution = root.child("resolution")
    description = "" if resolution is None else f"A cell is {resolution.number('resolution'):g} m wide."
    notes.append("Cells count from the top left of the picture, and lengths are in cells, not metres.")
    world = Map(kind_of[occupancy], legend, name=source.stem, description=description)
    return Reading(world, tuple(notes), options, companions=(image,))


def _occupancy(root: Node, image: Path) -> Floats:
    node = root.child("mode")
    with (node or root).blamed():
        mode = "trinary" if node is None else choose("mode", node.text("mode"), MODES)
    shades, opacity = read_pixels(Source.from_file(image), (1, 1, 1), upright=False)
    if mode == "raw":
        return np.minimum(np.rint(shades * 255), UNKNOWN)
    free, occupied = _fraction(root, "free_thresh"), _fraction(root, "occupied_thresh")
    if free > occupied:
        raise _required(root, "free_thresh").error(f"free_thresh is above occupied_thresh ({occupied:g})")
    # Rounded, so that a grey which is just on a threshold does not fall to either side by chance.
    chance = np.round(shades if _is_negated(root) else 1 - shades, 12)
    between = np.rint((chance - free) / (occupied - free) * 100) if mode == "scale" and free < occupied else UNKNOWN
    return np.select([np.less(opacity, 1), chance > occupied, chance < free], [UNKNOWN, OCCUPIED, FREE], between)


def _required(root: Node, key: str) -> Node:
    node = root.child(key)
    if node is None or node.is_blank:
        raise root.source.error(f"a ROS map needs '{key}'")
    return node


def _fraction(root: Node, key: str) -> float:
    node = _required(root, key)
    if not 0 <= node.number(key) <= 1:
        raise node.mismatch(key, "from 0 to 1")
    return node.number(key)


def _is_negated(root: Node) -> bool:
    node = root.child("negate")
    if node is not None and node.value("negate") not in (0, 1):
        raise node.mismatch("negate", "0, 1, false or true")
    return node is not None and bool(node.value("negate"))


def _find_image(node: Node) -> tuple[Path, list[str]]:
    """Where the file says, or else beside it: a map that was copied from a robot still has the robot's path."""
    named, folder = node.text("image"), node.source.path.parent
    if is_file(folder / named):
        return folder / named, []
    beside = folder / PureWindowsPath(named).name
    if is_file(beside):
        return beside, [f"There is no {quoted(named)}, so took the picture of that name beside the map."]
    raise node.error(f"its picture {quoted(named)} is missing: put it in the same folder")


def _is_ros_map(source: Source) -> bool:
    return bool(IMAGE_KEY.search(source.head) and OTHER_KEY.search(source.head) and not NATIVE.recognises(source))


def is_ros_map_file(path: Path) -> bool:
    try:
        with path.open("rb") if is_file(path) else io.BytesIO() as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return False
    return _is_ros_map(Source(str(path), head))


def refuse_to_replace_ros_map(path: Path) -> None:
    """It has the extension of our own file, and so the very name that saving it would suggest."""
    if is_ros_map_file(path):
        raise WayscopeError(f"a ROS map has that name: use another, such as {path.stem}-wayscope.yaml")


ROS_MAP = Format(
    name="ros",
    title="ROS map",
    summary="An occupancy map: a YAML file and the picture that it names",
    extensions=(".yaml", ".yml"),
    recognises=_is_ros_map,
    read=read_ros_map,
)
