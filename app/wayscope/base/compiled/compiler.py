"""The only module that imports Numba: compiling a kernel, turning the result into bytes and back, and calling it.

Importing this takes most of a second, so it is put off until a kernel has been interpreted for long enough.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba import types
from numba.core import cgutils, serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import lower_builtin, overload_method, register_jitable, type_callable

from wayscope.base.compiled.helpers import (
    HELPERS,
    PARTS,
    REGISTERS,
    ROUTINES,
    in_registers,
    lowest_bit,
    u,
    unsigned,
    wide,
)
from wayscope.base.compiled.signature import ArrayType, Signature, TupleType, Type

Compiled = Any  # Numba's CompileResult

is_started = False
_registered: set[object] = set()
_methods: dict[str, dict[type, Callable[..., Any]]] = {}


def start() -> None:
    """Do what must come before any code is loaded."""
    global is_started
    rtsys.initialize(cpu_target.target_context)
    is_started = True


def compile_variant(function: Callable[..., Any], signature: Signature, keeps_gil: bool) -> Compiled:
    with global_compiler_lock:
        start()
        _register_new_helpers()
        dispatcher = numba.njit(nogil=not keeps_gil, **_options())(function)
        arguments = tuple(map(_numba_type, signature))
        dispatcher.compile(arguments)
        return dispatcher.overloads[arguments]


def to_bytes(compiled: Compiled) -> bytes:
    with global_compiler_lock:
        return bytes(serialize.dumps(compiled._reduce()))


def from_bytes(code: bytes) -> Compiled:
    with global_compiler_lock:
        start()
        return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))


@cache
def processor() -> str:
    """Names the kind of processor that code is compiled for here."""
    return hashlib.sha256(repr(cpu_target.target_context.codegen().magic_tuple()).encode()).hexdigest()[:8]


def new_dispatcher(function: Callable[..., Any], choose: Callable[[tuple[Any, ...]], Callable[..., Any]]) -> Any:
    """A callable that picks a variant by its arguments' types. If it has none that fits, it asks `choose`."""
    dispatcher = numba.njit(function)
    dispatcher._compile_for_args = lambda *arguments: choose(arguments)
    return dispatcher


def _options(**more: bool) -> dict[str, Any]:
    # `_nrt=False` drops reference counting, which would otherwise cost more than the search itself.
    return {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, **more}


def _numba_type(one: Type) -> Any:
    if isinstance(one, ArrayType):
        return types.Array(numba.from_dtype(one.dtype), one.dimensions, one.layout, readonly=not one.writeable)
    if isinstance(one, TupleType):
        return types.BaseTuple.from_types([_numba_type(item) for item in one.items], one.cls)
    return numba.typeof(one())


def _register_new_helpers() -> None:
    _register_primitives()
    for function in HELPERS:
        if function not in _registered:
            register_jitable(**_options(forceinline=function not in ROUTINES))(function)
            _registered.add(function)
    for cls in PARTS:
        if cls not in _registered:
            for name, method in inspect.getmembers(cls, inspect.isfunction):
                if not name.startswith("_"):
                    _register_method(cls, name, method)
            _registered.add(cls)


def _register_method(cls: type, name: str, method: Callable[..., Any]) -> None:
    def select(self: Any, *_: Any) -> Callable[..., Any] | None:
        return _methods[name].get(self.instance_class)

    # Numba asks only the first overload of a name, so that one has to choose among all the parts.
    if name not in _methods:
        select.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
        options = _options(forceinline=method not in ROUTINES)
        overload_method(types.BaseNamedTuple, name, strict=False, jit_options=options)(select)
    _methods.setdefault(name, {})[cls] = method


@cache
def _register_primitives() -> None:
    """Register the functions whose machine code is written by hand, and not compiled from their Python."""

    def cast(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], signature.args[0], signature.return_type)

    def count_trailing_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(cast(context, builder, signature, arguments), cgutils.false_bit)

    def copy_to_stack(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder, arguments[0])
        on_stack = cgutils.alloca_once(builder, context.get_data_type(types.int64), size=REGISTERS)
        cgutils.memcpy(builder, on_stack, array.data, context.get_constant(types.intp, REGISTERS))
        array.data = on_stack
        return array._getvalue()

    _register_primitive(u, lambda _: types.uint64, cast)
    _register_primitive(unsigned, lambda _: types.uint64, cast)
    _register_primitive(wide, lambda _: types.int64, cast)
    _register_primitive(lowest_bit, lambda _: types.int64, count_trailing_zeros)
    _register_primitive(in_registers, lambda array: array, copy_to_stack)


def _register_primitive(function: Callable[..., Any], result_type: Callable[[Any], Any], generate: Any) -> None:
    type_callable(function)(lambda _: result_type)
    lower_builtin(function, types.Any)(generate)
