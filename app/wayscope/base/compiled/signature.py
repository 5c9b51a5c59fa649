"""The types of a kernel's arguments, told apart just as Numba does, but without importing it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np


class ArrayType(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int
    layout: str  # "C" or "F" where it is contiguous, and else "A"
    writeable: bool


class TupleType(NamedTuple):
    cls: type  # `tuple`, or a NamedTuple
    items: tuple["Type", ...]


Type = ArrayType | TupleType | type  # a plain class is that of a number, or of None
Signature = tuple[Type, ...]


def signature_of(values: tuple[Any, ...]) -> Signature:
    return tuple(map(_type_of, values))


def _type_of(value: Any) -> Type:
    if isinstance(value, np.ndarray):
        flags = value.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return ArrayType(value.dtype, value.ndim, layout, flags.writeable)
    if isinstance(value, tuple):
        return TupleType(type(value), signature_of(value))
    return SAME_AS.get(type(value), type(value))


def classes_in(signature: Signature) -> Iterator[type]:
    """The class of each tuple in `signature`, however deeply it is nested."""
    for one in signature:
        if isinstance(one, TupleType):
            yield one.cls
            yield from classes_in(one.items)


SAME_AS: dict[type, type] = {np.int64: int, np.float64: float, np.bool_: bool}
