"""Copies of huge layers, made in the memory of earlier copies that are no longer used.

Every edit copies a layer. Asking the system for 16 MB of fresh pages can take longer than a frame; copying into old
ones takes 2 ms.
"""

import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayscope.base.limits import MEGABYTE

SMALLEST_BYTES = 2 * MEGABYTE
MOST_SPARE = 6  # of each size
MOST_SIZES = 3

_spare: dict[int, deque[NDArray[np.uint8]]] = {}


def recycled_copy(layer: NDArray[Any]) -> NDArray[Any]:
    if layer.nbytes < SMALLEST_BYTES:
        return layer.copy()
    if layer.nbytes not in _spare and len(_spare) >= MOST_SIZES:  # they were another map's
        _spare.clear()
    spare = _spare.setdefault(layer.nbytes, deque(maxlen=MOST_SPARE))
    try:
        memory = spare.pop()
    except IndexError:
        memory = np.empty(layer.nbytes, np.uint8)
    # With a memoryview between them, every view of the copy keeps `flat` alive, and not just `memory`.
    flat = np.frombuffer(memory.data, layer.dtype)
    weakref.finalize(flat, spare.append, memory).atexit = False
    copy = flat.reshape(layer.shape)
    copy[:] = layer
    return copy
