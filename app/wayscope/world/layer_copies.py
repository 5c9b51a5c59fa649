"""Edited copies of a map's layers, which on a huge map cost little more than the edit.

A map never changes, so each edit copies a layer, and 16 MB takes a fifth of a frame. But while a stroke is painted, the
copies of a moment ago fall out of use. One of those is brought up to date, by the few cells that have changed since.
"""

import itertools
import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayscope.base.limits import MEGABYTE
from wayscope.world.grid import Ints

SMALLEST_BYTES = 2 * MEGABYTE
MOST_SPARE = 6  # of each size
MOST_SIZES = 3
MOST_EDITS, MOST_CELLS = 64, 1 << 14  # that are remembered, and in one of them

Layer = NDArray[Any]
Where = Ints | tuple[slice, slice]  # cells by their numbers, or a rectangle


class Edit(NamedTuple):
    version: int  # of the copy that it made
    where: Where


Edits = tuple[Edit, ...]  # the last that led to a copy
Memory = NDArray[np.uint8]


class Spare(NamedTuple):
    memory: Memory
    edits: Edits


_versions = itertools.count()
_edits: dict[int, Edits] = {}  # for each copy in use, by its address
_spare: dict[int, dict[int, Spare]] = {}  # the copies out of use, by size and version


def edited_copy(layer: Layer, where: Where, values: ArrayLike) -> Layer:
    """A copy with `values` at `where`. Nothing else may ever be written to it."""
    if layer.nbytes < SMALLEST_BYTES:
        copy = layer.copy()
        _indexable(copy, where)[where] = values
        return copy
    if layer.nbytes not in _spare and len(_spare) >= MOST_SIZES:  # they were another map's
        _spare.clear()
    spare = _spare.setdefault(layer.nbytes, {})
    edits = _edits_of(layer)
    memory, missed = _memory_for(layer, edits, spare)
    # With a memoryview between them, every view of the copy keeps `flat` alive, and not just `memory`.
    flat = np.frombuffer(memory.data, layer.dtype)
    copy = flat.reshape(layer.shape)
    for edit in missed:
        _indexable(copy, edit.where)[edit.where] = _indexable(layer, edit.where)[edit.where]
    _indexable(copy, where)[where] = values

    version, is_small = next(_versions), isinstance(where, tuple) or np.size(where) <= MOST_CELLS
    if is_small:
        kept = where if isinstance(where, tuple) else np.array(where)
        _edits[copy.ctypes.data] = (*edits[-MOST_EDITS:], Edit(version, kept))
    weakref.finalize(flat, _put_by, spare, version, memory).atexit = False
    return copy


def _edits_of(layer: Layer) -> Edits:
    """A layer that is no copy is given a version too, so that its copies know that they have it in common."""
    if not layer.flags.c_contiguous:
        return ()
    if (address := layer.ctypes.data) not in _edits:
        _edits[address] = (Edit(next(_versions), np.s_[:0, :0]),)
        weakref.finalize(layer, _edits.pop, address, ()).atexit = False
    return _edits.get(address, ())


def _memory_for(layer: Layer, edits: Edits, spare: dict[int, Spare]) -> tuple[Memory, Edits]:
    """Memory that holds the layer but for some edits, and those edits: what each has had since they were the same."""
    places = {edit.version: place for place, edit in enumerate(edits)}
    for version, (memory, own) in reversed(list(spare.copy().items())):
        shared = [place for place, edit in enumerate(own) if edit.version in places]
        if shared and spare.pop(version, None) is not None:  # or another thread has taken it
            return memory, own[shared[-1] + 1 :] + edits[places[own[shared[-1]].version] + 1 :]
    try:
        memory = spare.popitem()[1].memory  # fresh pages from the system can take longer than a frame
    except KeyError:
        memory = np.empty(layer.nbytes, np.uint8)
    memory.view(layer.dtype).reshape(layer.shape)[:] = layer
    return memory, ()


def _put_by(spare: dict[int, Spare], version: int, memory: Memory) -> None:
    spare[version] = Spare(memory, _edits.pop(memory.ctypes.data, ()))
    for oldest in sorted(spare.copy())[:-MOST_SPARE]:
        spare.pop(oldest, None)


def _indexable(layer: Layer, where: Where) -> Layer:
    return layer if isinstance(where, tuple) else layer.reshape(-1)
