"""A few numbers that a hot loop keeps in the processor's registers, though between its runs they live in an array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import helper, on_first_compile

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


@on_first_compile
def _compile_in_registers() -> None:
    from numba import types
    from numba.core.cgutils import alloca_once, memcpy
    from numba.extending import lower_builtin, type_callable

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder, args[0])
        on_stack = alloca_once(builder, context.get_data_type(types.int64), size=REGISTERS)
        memcpy(builder, on_stack, array.data, context.get_constant(types.intp, REGISTERS))
        array.data = on_stack
        return array._getvalue()

    type_callable(in_registers)(lambda _: lambda array: array)
    lower_builtin(in_registers, types.Array)(generate)
