"""A name for a kernel's compiled code that changes with all that the code depends on, and with nothing else.

That is the bytecode of the kernel and of all that it can call, the constants that these read, and the types of its
arguments. Comments, docstrings, line numbers, and functions that the kernel never reaches have no part in it.
"""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from enum import EnumMeta
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import numpy as np

from wayscope.base.compiled.helpers import ROUTINES
from wayscope.base.compiled.signature import Signature, classes_in

PLAIN_VALUES = (int, float, str, bytes, np.generic, np.dtype, type(None))


def fingerprint_of(function: Callable[..., Any], signature: Signature, keeps_gil: bool) -> str:
    found = _Dependencies()
    for value in (function, *classes_in(signature)):
        found.add(value)
    found.add_methods()
    facts = _toolchain(), signature, keeps_gil, found.facts
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


class _Dependencies:
    def __init__(self) -> None:
        self.facts: list[object] = []
        self._seen: set[object] = set()
        self._classes: list[type] = []
        self._names: set[str] = set()  # of every global and attribute that the code mentions

    def add(self, value: Any) -> None:
        if isinstance(value, FunctionType | type):
            self.facts.append((value.__module__, value.__qualname__))
            if value not in self._seen:
                self._seen.add(value)
                (self._add_class if isinstance(value, type) else self._add_function)(value)
        elif isinstance(value, np.ndarray):
            self.facts.append((value.dtype, value.shape, value.tobytes()))
        elif isinstance(value, tuple):
            self.add(type(value))
            for item in value:
                self.add(item)
        else:
            self.facts.append(value if isinstance(value, PLAIN_VALUES) else type(value).__name__)

    def add_methods(self) -> None:
        """Add the methods that the code mentions. Each may mention more, so this repeats until nothing is new."""
        known = 0
        while known < len(self._seen):
            known = len(self._seen)
            for cls in list(self._classes):
                for name in sorted(self._names):
                    if isinstance(method := getattr(cls, name, None), FunctionType):
                        self.add(method)

    def _add_function(self, function: Any) -> None:
        self.facts += [_bytecode(function.__code__), function in ROUTINES]
        self.add(function.__defaults__)
        names = [name for code in _with_nested(function.__code__) for name in code.co_names]
        self._names.update(names)
        for value in [function.__globals__[name] for name in names if name in function.__globals__]:
            self.add(value)
            if isinstance(value, ModuleType) and value.__name__.startswith("wayscope"):
                self.add(tuple(getattr(value, name) for name in names if hasattr(value, name)))

    def _add_class(self, cls: Any) -> None:
        if isinstance(cls, EnumMeta):
            self.facts.append(list(cls.__members__.values()))
        elif hasattr(cls, "_fields"):
            self.facts.append((cls._fields, cls._field_defaults))
            self._classes.append(cls)


def _bytecode(code: CodeType) -> tuple[object, ...]:
    first, *others = code.co_consts or (None,)
    constants = [None if isinstance(first, str) and not _loads_first_constant(code) else first, *others]  # a docstring
    nested = [_bytecode(one) if isinstance(one, CodeType) else one for one in constants]
    return code.co_code, code.co_argcount, code.co_names, nested


def _loads_first_constant(code: CodeType) -> bool:
    from opcode import opmap

    return (opmap["LOAD_CONST"], 0) in zip(code.co_code[::2], code.co_code[1::2], strict=True)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


@cache
def _toolchain() -> tuple[object, ...]:
    """What turns bytecode into machine code: the libraries, Numba's settings, and the functions of `compiler.py`."""
    from importlib.metadata import version

    spec: Any = importlib.util.find_spec("wayscope.base.compiled.compiler")
    module = cast(CodeType, spec.loader.get_code(spec.name))
    functions = [_bytecode(one) for one in module.co_consts if isinstance(one, CodeType)]
    settings = [os.environ.get(name) for name in ("NUMBA_BOUNDSCHECK", "NUMBA_OPT")]
    return sys.version, version("numba"), np.__version__, settings, functions
