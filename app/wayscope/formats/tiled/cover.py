"""Finds the cells that shapes cover: those whose centres are inside, or those that a thin shape crosses."""

from collections.abc import Iterable

import numpy as np

from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.model import TiledMap
from wayscope.formats.tiled.shapes import Shape
from wayscope.world.grid import Floats, Ints

MAX_CROSSINGS = 20_000_000  # of outlines with rows of cells
SAMPLES_A_CELL = 4
THIN = 0.99  # cells
SHORTEST_STRIP = 8  # cells of outline
NUDGE = np.array([1e-4, 3e-4])  # pixels: settles which cell has a line that runs along an edge


def covered(tiled: TiledMap, shapes: Iterable[Shape]) -> Ints:
    """True at [y, x] for each cell that any of them covers."""
    frame = tiled.frame
    work = 0
    cells = np.zeros((frame.height, frame.width), bool)
    lines = cells.T if frame.shifts_columns else cells
    changes = np.zeros((lines.shape[0], lines.shape[1] + 1), np.int32)  # 1 where a span starts, -1 after its end
    for corners, is_line, layer_name in shapes:
        sides = np.abs(np.diff(frame.places(corners), axis=0)).max(axis=1)
        work += np.minimum(sides, frame.width + frame.height).sum()
        if work > MAX_CROSSINGS:
            raise tiled.source.error(f"layer '{layer_name}': outlines are past the limit of {MAX_CROSSINGS:,} cells")
        if not is_line:
            rows, starts, ends = _spans(frame, corners + NUDGE)
            np.add.at(changes, (rows, starts), np.int32(1))
            np.add.at(changes, (rows, ends), np.int32(-1))
            corners = _seam(frame, corners) if len(rows) else _ring(corners)
            if not len(corners):
                continue
        xs, ys = _crossed(frame, corners).T
        cells[ys, xs] = True
    lines |= np.cumsum(changes, axis=1, dtype=np.int32)[:, :-1] > 0
    return cells


def _ring(corners: Floats) -> Floats:
    """The closed outline of a shape."""
    ring = np.vstack([corners, corners[:1]])
    inward = ring.mean(axis=0) - ring  # so that it does not spill into cells that it only touches
    return np.asarray(ring + np.clip(inward, -0.01, 0.01))


def _seam(frame: Frame, corners: Floats) -> Floats:
    """A line along a thin shape, which closes the gaps between the few centres inside it. Empty for a thick shape."""
    places = frame.places(corners)
    sides = np.roll(places, -1, axis=0) - places
    lengths = np.hypot(*sides.T)
    x, y = sides[lengths.argmax()] / lengths.max()
    along, across = places @ (x, y), places @ (-y, x)
    if np.ptp(across) < THIN and np.ptp(along) > 1:
        ends = np.array([along.min() + 0.5, along.max() - 0.5])
        middle = (across.min() + across.max()) / 2
        to_pixels = np.linalg.lstsq(np.column_stack([along, across, np.ones(len(along))]), corners)[0]
        return np.asarray(np.column_stack([ends, [middle, middle], [1, 1]]) @ to_pixels)
    twice_the_area = abs(np.sum(places[:, 0] * sides[:, 1] - places[:, 1] * sides[:, 0]))
    is_bent_strip = lengths.sum() > SHORTEST_STRIP and twice_the_area / lengths.sum() < THIN / 2
    return _ring(corners) if is_bent_strip else corners[:0]


def _spans(frame: Frame, corners: Floats) -> tuple[Ints, Ints, Ints]:
    """A scanline fill by the even-odd rule: for each run of centres inside, its row, its first cell and its end."""
    order = slice(None, None, -1 if frame.shifts_columns else 1)
    length, count = (frame.height, frame.width) if frame.shifts_columns else (frame.width, frame.height)
    x, y = frame.places(corners).T[order]
    next_x, next_y = np.roll(x, -1), np.roll(y, -1)
    first, end = (np.clip(np.ceil(pick(y, next_y)), 0, count).astype(np.int64) for pick in (np.minimum, np.maximum))
    sides, steps = _counted_off(end - first)
    rows = first[sides] + steps
    at = x[sides] + (rows - y[sides]) / (next_y - y)[sides] * (next_x - x)[sides]
    columns = np.clip(np.ceil(at - frame.shift_of(rows)), 0, length).astype(np.int64)
    in_order = np.lexsort((columns, rows))
    rows, starts, ends = rows[in_order][::2], columns[in_order][::2], columns[in_order][1::2]
    return rows[starts < ends], starts[starts < ends], ends[starts < ends]


def _crossed(frame: Frame, corners: Floats) -> Ints:
    """The cells under a line. Where it only follows the map's own edge, it has nothing to block."""
    first = corners[:-1]
    along = np.diff(corners, axis=0)
    places = frame.places(corners)
    start = places[:-1]
    change = np.diff(places, axis=0)
    limits = np.array([[(-2, -2)], [(frame.width + 1, frame.height + 1)]])
    shares = (limits - start) / np.where(np.abs(change) < 1e-9, 1e-9, change)  # only the part near the map is walked
    enters, leaves = shares.min(axis=0).max(axis=1).clip(0, 1), shares.max(axis=0).min(axis=1).clip(0, 1)
    counts = np.ceil(np.abs(change).max(axis=1) * (leaves - enters) * SAMPLES_A_CELL).astype(np.int64) + 1
    sides, steps = _counted_off(np.where(leaves > enters, counts, 0))
    share = enters[sides] + (steps + 0.5) / counts[sides] * (leaves - enters)[sides]
    pixels = first[sides] + share[:, None] * along[sides]
    cells = frame.cells_at(pixels + NUDGE)
    is_point = ~along[sides].any(axis=1)
    return np.asarray(cells[frame.contains(cells) & (is_point | frame.contains(frame.cells_at(pixels - NUDGE)))])


def _counted_off(counts: Ints) -> tuple[Ints, Ints]:
    """For counts of (2, 3): the owners (0, 0, 1, 1, 1) and the steps (0, 1, 0, 1, 2)."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
