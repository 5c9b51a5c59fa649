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
from wayscope.formats.legend.applying import apply_legend
from wayscope.formats.legend.given import OTHERS
from wayscope.formats.legend.values import ROS_VALUES, ValueGrid, tallied
from wayscope.formats.native.entry import NATIVE
from wayscope.formats.parsing.source import HEAD_BYTES, Source
from wayscope.formats.parsing.yaml_tree import YamlNode, parse_yaml
from wayscope.formats.pixels import read_pixels
from wayscope.world.grid import Floats, Ints

KEY = r"""(^|[{{,])[ \t]*["']?({})["']?[ \t]*:"""
IMAGE_KEY = re.compile(KEY.format("image"), re.MULTILINE)
OTHER_KEY = re.compile(KEY.format("resolution|occupied_thresh|free_thresh"), re.MULTILINE)
MODES = ("trinary", "scale", "raw")

FREE, OCCUPIED, UNKNOWN = 0, 100, 101  # occupancy is in per cent
UNKNOWN_GREY = 205  # as ROS saves unknown cells, even beside thresholds that would make this grey free
VALUES = {-3.0: "free", -2.0: "occupied", -1.0: "unknown"}  # by code


def read_ros_map(source: Source, options: ReadOptions) -> Reading:
    root = parse_yaml(source)
    root.entries("a ROS map")  # refuses a key that is given twice. Unknown keys are ignored, as in ROS
    image, notes = _find_image(_required(root, "image"))
    occupancy = _occupancy(root, image).astype(np.uint8)
    grid = _value_grid(occupancy)
    given = options.meanings
    world, legend, on_legend = apply_legend(source, grid, given)
    notes += on_legend
    if (unknown := grid.tally.count("unknown")) and "unknown" not in given and OTHERS not in given:
        notes.append(f"Took {counted(unknown, 'unknown cell')} for walls.")
    partly = int(grid.tally.without([*VALUES.values(), *given]).counts.sum())
    if partly and OTHERS not in given:
        notes.append(f"Gave {counted(partly, 'partly occupied cell')} a cost from 2 to 11, by occupancy.")
    resolution = root.child("resolution")
    description = "" if resolution is None else f"A cell is {resolution.number('resolution'):g} m wide."
    notes.append("Cells count from the top left of the picture, and lengths are in cells, not metres.")
    return Reading(world.changed(description=description), tuple(notes), options, (image,), legend)


def _value_grid(occupancy: Ints) -> ValueGrid:
    """Convert occupancy to values. Each tenth adds 1 to the cost, so routes prefer cells that are surely free."""
    code_of = (1 + np.ceil(np.arange(UNKNOWN + 1) / 10)).astype(np.int16)
    code_of[[FREE, OCCUPIED, UNKNOWN]] = list(VALUES)
    tally, indices = tallied(code_of[occupancy], VALUES)
    terrains = {"unknown": ("?", "unknown")}  # so that those cells can be changed together
    return ValueGrid(tally, indices, family=ROS_VALUES, vocabulary=tuple(VALUES.values()), terrains=terrains)


def _occupancy(root: YamlNode, image: Path) -> Floats:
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
    is_unknown = np.less(opacity, 1)
    if mode == "trinary" and not _is_negated(root):  # in any other picture, 205 is one shade among many
        is_unknown = is_unknown | (np.rint(shades * 255) == UNKNOWN_GREY)
    return np.select([is_unknown, chance >= occupied, chance <= free], [UNKNOWN, OCCUPIED, FREE], between)


def _required(root: YamlNode, key: str) -> YamlNode:
    node = root.child(key)
    if node is None or node.is_blank:
        raise root.source.error(f"a ROS map needs '{key}'")
    return node


def _fraction(root: YamlNode, key: str) -> float:
    node = _required(root, key)
    if not 0 <= node.number(key) <= 1:
        raise node.mismatch(key, "from 0 to 1")
    return node.number(key)


def _is_negated(root: YamlNode) -> bool:
    node = root.child("negate")
    if node is not None and node.value("negate") not in (0, 1):
        raise node.mismatch("negate", "0, 1, false or true")
    return node is not None and bool(node.value("negate"))


def _find_image(node: YamlNode) -> tuple[Path, list[str]]:
    """Find the picture at the path given, or else beside the file: a map copied from a robot has the robot's path."""
    named = node.text("image")
    folder = node.source.path.parent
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
    return bool(head) and _is_ros_map(Source(str(path), head))


def refuse_to_replace_ros_map(path: Path) -> None:
    """Refuse to overwrite a ROS map. It ends in .yaml too, so its name is the obvious one to save it under."""
    if is_ros_map_file(path):
        raise WayscopeError(f"a ROS map has that name: use another, such as {path.stem}-wayscope.yaml")


ROS_MAP = Format(
    name="ros",
    title="ROS map",
    summary="An occupancy map: a YAML file and the picture that it names",
    extensions=(".yaml", ".yml"),
    recognises=_is_ros_map,
    read=read_ros_map,
    options=("legend", "wall"),
)
