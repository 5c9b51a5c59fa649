"""A few numbers that a hot loop keeps in the processor's registers, though between its runs they live in an array."""

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled.helpers import helper

REGISTERS = 8

Registers = NDArray[np.int64]


def new_registers() -> Registers:
    return np.zeros(REGISTERS, np.int64)


@helper
def copy_registers(source: Registers, target: Registers) -> None:
    for place in range(REGISTERS):
        target[place] = source[place]


def in_registers(array: Registers) -> Registers:
    """A copy on the kernel's stack. The compiler must load the original again after every write to any array."""
    return array.copy()
