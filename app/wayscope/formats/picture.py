"""Pictures as maps: a pixel is a cell, and a dark one is a wall."""

import io
import re
from dataclasses import replace

import numpy as np

from wayscope.formats.format import Format, Reading, ReadOptions, Target, Writing, left_out
from wayscope.formats.parsing.options import THRESHOLD
from wayscope.formats.parsing.source import Source
from wayscope.formats.pixels import read_pixels
from wayscope.formats.ros import is_ros_map_file
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.terrain import GROUND, WALL, WALL_COST

SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|BM.{4}\0{4}|GIF8[79]a|RIFF.{4}WEBP|II[*+]\0|MM\0[*+]|P[1-6]\s+(#[^\r\n]*+\s+)*+[0-9]+\s+[0-9#]",
    re.DOTALL,
)
LUMA = (299, 587, 114)  # how bright each colour looks, by ITU-R BT.601


def read_picture(source: Source, options: ReadOptions) -> Reading:
    threshold = float(THRESHOLD.default) if options.threshold is None else options.threshold
    shades, opacity = read_pixels(source, LUMA, upright=True)
    walls = shades * opacity + (1 - opacity) < threshold  # as if it lay on white paper
    world = Map(Ground(np.where(walls, np.uint8(WALL), np.uint8(GROUND))), name=source.stem)
    share = f"{np.count_nonzero(walls):,} of {walls.size:,}"
    note = f"Took the pixels darker than {threshold:g} for walls ({share}). --threshold sets another level."
    notes = [note] if options.threshold is None else []
    if is_ros_map_file(described := source.path.parent / f"{source.path.stem}.yaml"):
        notes.append(f"This is read as a plain picture. To have unknown cells as walls, open {described.name}.")
    return Reading(world, tuple(notes), replace(options, threshold=threshold))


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
    options=("threshold",),
    write=write_picture,
    writes=(".png",),
)
