"""NumPy's `.npy` files: a 2-D array of numbers, booleans or letters."""

import io
import warnings

import numpy as np
from numpy.lib import format as npy

from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.formats.format import Format, Reading, ReadOptions
from wayscope.formats.legend.applying import apply_legend
from wayscope.formats.legend.values import MOST_SYMBOLS, SYMBOL_STEP, ValueGrid, tallied, tallied_by_name
from wayscope.formats.parsing.source import Source
from wayscope.world.grid import Ints

INFINITY, MINUS_INFINITY, NAN = -3 * SYMBOL_STEP, -2 * SYMBOL_STEP, -SYMBOL_STEP
SYMBOLS = {INFINITY: "inf", MINUS_INFINITY: "-inf", NAN: "nan"}
RESAVE = "save it again with numpy.save(file, numpy.array(rows, dtype=float))"


def read_npy(source: Source, options: ReadOptions) -> Reading:
    array = _read_array(source)
    grid = _symbols(source, array) if array.dtype.kind in "SU" else _numbers(source, array)
    world, legend, notes = apply_legend(source, grid, options.meanings)
    return Reading(world, tuple(notes), options, legend=legend)


def _read_array(source: Source) -> Ints:
    """The header is checked first, so that nothing is unpickled and no array is larger than the file."""
    file = io.BytesIO(source.data)
    try:
        with warnings.catch_warnings(action="ignore"):
            is_first_version = npy.read_magic(file) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, is_by_columns, dtype = read_header(file)
    except Exception:  # the header is Python source, which has many ways to be wrong
        raise source.error(f"this is not a whole NumPy array: {RESAVE}") from None
    if dtype.hasobject:
        raise source.error(f"this array is pickled, and unpickling could run any code: {RESAVE}")
    if dtype.kind not in "biufSU" or not dtype.itemsize:
        raise source.error(f"a map is an array of numbers or letters, and this one is of {dtype}: {RESAVE}")
    sides = shape if len(shape) <= 2 else tuple(side for side in shape if side != 1)
    if len(sides) != 2:
        raise source.error(f"a map is a 2-D array, and this one has the shape {shape}: save one layer of it")
    source.check_map_size(sides[1], sides[0])
    count = sides[0] * sides[1]
    if len(source.data) - file.tell() < count * dtype.itemsize:
        raise source.error(f"this array is cut short: {RESAVE}")
    return np.frombuffer(source.data, dtype, count, file.tell()).reshape(sides, order="F" if is_by_columns else "C")


def _symbols(source: Source, array: Ints) -> ValueGrid:
    distinct, places = np.unique(array, return_inverse=True)
    if len(distinct) > MOST_SYMBOLS:
        raise source.error(f"this is past the limit of {MOST_SYMBOLS:,} different symbols in a grid")
    try:
        return ValueGrid(*tallied_by_name(places.reshape(array.shape), distinct.astype(str).tolist()))
    except (ValueError, SystemError) as error:
        raise source.error(f"this array's letters cannot be read ({error}): {RESAVE}") from None


def _numbers(source: Source, array: Ints) -> ValueGrid:
    with np.errstate(all="ignore"):
        numbers = array.astype(float)
    if array.dtype.kind == "f" and array.dtype.itemsize < numbers.itemsize:
        distinct, places = np.unique(array, return_inverse=True)
        if len(distinct) <= MOST_SYMBOLS:  # as they are printed, so that a legend can name 0.1
            numbers = distinct.astype(str).astype(float)[places].reshape(array.shape)
    sizes = np.abs(numbers)
    for y, x in np.argwhere(np.isfinite(sizes) & (sizes != 0) & ((sizes < MIN_COST) | (sizes > MAX_COST)))[:1]:
        span = f"a cost must be from {MIN_COST:g} to {MAX_COST:g}, not {numbers[y, x]:g}"
        raise source.error(f"cell ({x}, {y}): {span}: write a wall as inf")
    return ValueGrid(*tallied(np.nan_to_num(numbers, nan=NAN, posinf=INFINITY, neginf=MINUS_INFINITY), SYMBOLS))


NPY = Format(
    name="npy",
    title="NumPy array",
    summary="A 2-D array, as numpy.save writes it",
    extensions=(".npy",),
    recognises=lambda source: source.data.startswith(npy.MAGIC_PREFIX),
    is_binary=True,
    read=read_npy,
    options=("legend", "wall"),
)
