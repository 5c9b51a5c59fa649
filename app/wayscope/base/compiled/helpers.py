"""What a kernel may call. Interpreted, these are plain Python; `compiler.py` tells Numba of them."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

HELPERS: list[Callable[..., Any]] = []
ROUTINES: set[Callable[..., Any]] = set()
PARTS: list[type] = []

# Interpreted, both give a Python int, which is quick and cannot overflow. Each is an object of its own, so that Numba
# can tell them apart.
u: Callable[[Any], int] = partial(int)  # compiled, an unsigned index, which skips the test for negative ones
wide: Callable[[Any], int] = partial(int)  # compiled, 64 bits with a sign: `int` would keep a narrow or unsigned type


def unsigned(value: int) -> np.uint64:
    """The same 64 bits read without a sign, so that a negative number is very large."""
    return np.uint64(int(value) & 0xFFFF_FFFF_FFFF_FFFF)


def lowest_bit(bits: int) -> int:
    """The position of the lowest 1 in `bits`: a single instruction once compiled."""
    bits = int(bits)
    return (bits & -bits).bit_length() - 1


def helper(function: Function) -> Function:
    """Let kernels call a function. It is inlined."""
    HELPERS.append(function)
    return function


def routine(function: Function) -> Function:
    """A helper, or a part's method, that is called and not inlined. Its callers then compile sooner."""
    ROUTINES.add(function)
    return helper(function)


def part(cls: Class) -> Class:
    """Let kernels call a NamedTuple's methods.

    Numba looks a method up by its name alone. So methods of one name must take as many arguments in every part, and no
    field that a kernel reads may have a method's name.
    """
    PARTS.append(cls)
    return cls


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Make `array` read-only. Numba compiles again for a writeable one, so use this on any stand-in for `Map.costs`."""
    array.flags.writeable = False
    return array


# A few numbers that a hot loop keeps in the processor's registers, though between its runs they live in an array.

REGISTERS = 8

Registers = NDArray[np.int64]


def new_registers() -> Registers:
    return np.zeros(REGISTERS, np.int64)


@helper
def copy_registers(source: Registers, target: Registers) -> None:
    for place in range(REGISTERS):
        target[place] = source[place]


def in_registers(array: Registers) -> Registers:
    """A copy on the kernel's stack. The original would have to be loaded again after every write to any array."""
    return array.copy()
