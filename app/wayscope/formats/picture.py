"""Pictures as maps: each pixel, or each square of pixels, is a cell that is dark, light or in the margin."""

import io
import re
from dataclasses import replace

import numpy as np

from wayscope.base.prose import counted
from wayscope.formats.format import Format, Reading, ReadOptions, Target, Writing, left_out
from wayscope.formats.legend.applying import apply_legend
from wayscope.formats.legend.given import OTHERS, WALL
from wayscope.formats.legend.values import PICTURE_VALUES, ValueGrid, tallied_by_name
from wayscope.formats.parsing.options import THRESHOLD
from wayscope.formats.parsing.source import Source
from wayscope.formats.pixels import read_pixels
from wayscope.formats.ros import is_ros_map_file
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|BM.{4}\0{4}|GIF8[79]a|RIFF.{4}WEBP|II[*+]\0|MM\0[*+]|P[1-6]\s+(#[^\r\n]*+\s+)*+[0-9]+\s+[0-9#]",
    re.DOTALL,
)
LUMA = (299, 587, 114)  # how bright each colour looks, by ITU-R BT.601
VALUES = ("light", "dark", "margin")


def read_picture(source: Source, options: ReadOptions) -> Reading:
    threshold = float(THRESHOLD.default) if options.threshold is None else options.threshold
    shades, opacity = read_pixels(source, LUMA, upright=True, cell=options.cell or 1)
    pixels = shades * opacity + (1 - opacity) < threshold  # as if it lay on white paper
    notes = []
    if options.threshold is None:
        share = f"{np.count_nonzero(pixels):,} of {pixels.size:,}"
        notes.append(f"Took the pixels darker than {threshold:g} for dark ({share}). --threshold sets another level.")
    if options.cell is None and (side := _block_side(pixels)) > 1:
        notes.append(f"Its pixels come in squares of {side} x {side}: --cell {side} makes each of those one cell.")
    dark, mixed = _dark_cells(pixels, options.cell or 1)
    if mixed:
        notes.append(f"Both dark and light pixels are in {counted(mixed, 'cell')}, where the majority counts.")
    given = options.meanings
    grid = ValueGrid(*tallied_by_name(_with_margin(dark), VALUES), family=PICTURE_VALUES, vocabulary=VALUES)
    world, legend, on_legend = apply_legend(source, grid, given)
    notes += on_legend
    if "margin" in grid.tally and not {"margin", OTHERS} & given.keys() and legend.meaning_of("margin") != WALL:
        notes.append("A route may go round by the margin: --legend margin=wall closes it.")
    if is_ros_map_file(described := source.path.parent / f"{source.path.stem}.yaml"):
        notes.append(f"This is read as a plain picture. To have unknown cells as walls, open {described.name}.")
    return Reading(world, tuple(notes), replace(options, threshold=threshold), legend=legend)


def _block_side(pixels: Ints) -> int:
    """The side of the largest squares, from the top left, in each of which all pixels are alike."""
    across = np.flatnonzero((pixels[:, 1:] != pixels[:, :-1]).any(axis=0)) + 1
    down = np.flatnonzero((pixels[1:] != pixels[:-1]).any(axis=1)) + 1
    return int(np.gcd.reduce([*across, *down, *pixels.shape])) if len(across) and len(down) else 1


def _dark_cells(pixels: Ints, side: int) -> tuple[Ints, int]:
    """The cells that are at least half dark, and how many have both shades. The last ones may have fewer pixels."""
    if side == 1:
        return pixels, 0
    rows, columns = (np.arange(0, length, side) for length in pixels.shape)
    dark = np.add.reduceat(np.add.reduceat(pixels, rows, dtype=np.int32), columns, axis=1)
    areas = np.outer(np.diff(rows, append=pixels.shape[0]), np.diff(columns, append=pixels.shape[1]))
    return 2 * dark >= areas, int(np.count_nonzero((dark > 0) & (dark < areas)))


def _with_margin(dark: Ints) -> Ints:
    """Each cell's place in VALUES. The margin is what lies outside the box round the dark cells."""
    rows, columns = (np.flatnonzero(dark.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return dark.astype(np.uint8)
    places = np.full(dark.shape, VALUES.index("margin"), np.uint8)
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    places[box] = dark[box]
    return places


def write_picture(world: Map, _target: Target) -> Writing:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray((world.legend.costs < WALL_COST)[world.kinds]).convert("L").save(file, "PNG")
    return Writing(file.getvalue(), left_out(world))


PICTURE = Format(
    name="picture",
    title="picture",
    summary="A pixel for each cell, and dark ones for walls",
    extensions=(".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".pgm", ".pbm", ".ppm", ".pnm"),
    recognises=lambda source: bool(SIGNATURE.match(source.data)),
    read=read_picture,
    is_binary=True,
    options=("legend", "wall", "threshold", "cell"),
    write=write_picture,
    writes=(".png",),
)
