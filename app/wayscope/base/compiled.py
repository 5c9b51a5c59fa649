"""Decorators that hand plain Python to Numba, which is imported only when a kernel first runs.

A `kernel` is called from Python. A `helper`, or a method of a `part`, is inlined into the kernels that use it, and
stays an ordinary function for everyone else. None of them may allocate: all their state is in arrays passed in.
"""

import contextlib
import functools
import hashlib
import inspect
import os
import shutil
import threading
import time
from collections.abc import Callable, Hashable
from importlib.metadata import version
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from wayscope.base.folders import PACKAGE, cache_folder

P = ParamSpec("P")
R = TypeVar("R")
Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

# `_nrt=False` drops reference counting, which would otherwise cost more than the search itself.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
INLINED = {"forceinline": True, "no_cfunc_wrapper": True, **OPTIONS}
CALLED = INLINED | {"forceinline": False}
ENGINE_FOLDERS = ("base", "world", "search")
UNUSED_AFTER_SECONDS = 90 * 24 * 3600

u = np.uint64  # an unsigned index skips Numba's test for negative ones
wide = cast(Callable[[Any], int], np.int64)  # Numba's `int` would keep a narrow or unsigned type

_unregistered: list[Callable[[], None]] = []
_methods: dict[str, dict[type, Callable[..., Any]]] = {}
_routines: set[Callable[..., Any]] = set()
_dispatchers: dict[Callable[..., Any], Callable[..., Any]] = {}
_specialised: dict[tuple[Callable[..., Any], Hashable], Callable[..., Any]] = {}
_brief: set[Callable[..., Any]] = set()
_lock = threading.RLock()


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on the first call, once for each combination of parts, and keep the result on disk."""
    compiled: Callable[P, R] | None = None

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        nonlocal compiled
        if compiled is None or _unregistered:
            compiled = _ready_dispatcher(function)
        return compiled(*args, **kwargs)

    return call


def brief_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that keeps the GIL: beside another thread, getting it back would take longer than the work."""
    _brief.add(function)
    return kernel(function)


def specialised(function: Callable[P, R], kind: Hashable, /, *args: P.args, **kwargs: P.kwargs) -> Callable[P, R]:
    """A kernel's code for arguments like these, by position. It trusts that all calls of one `kind` have their types.

    Numba needs ten microseconds to work out the types of a few parts, which is longer than a short search.
    """
    if (function, kind) not in _specialised:
        import numba

        dispatcher: Any = _ready_dispatcher(inspect.unwrap(function))
        plain = numba.config.DISABLE_JIT
        _specialised[function, kind] = function if plain else dispatcher.compile(tuple(map(numba.typeof, args)))
    return _specialised[function, kind]


def _ready_dispatcher(function: Callable[P, R]) -> Callable[P, R]:
    with _lock:
        while _unregistered:
            _unregistered[-1]()
            _unregistered.pop()
        if function not in _dispatchers:
            _dispatchers[function] = _dispatcher(function)
        return _dispatchers[function]


def helper(function: Function) -> Function:
    return _jitable(function, INLINED)


def routine(function: Function) -> Function:
    """A helper, or a part's method, that is called and not inlined. Its callers then compile sooner."""
    _routines.add(function)
    return _jitable(function, CALLED)


def _jitable(function: Function, options: dict[str, Any]) -> Function:
    def register() -> None:
        from numba.extending import register_jitable

        register_jitable(**options)(function)

    _unregistered.append(register)
    return function


def part(cls: Class) -> Class:
    """Make a NamedTuple's methods callable from kernels. Methods of one name must take as many arguments."""
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            _unregistered.append(functools.partial(_register_method, cls, name, method))
    return cls


def on_first_compile(register: Callable[[], None]) -> None:
    """Put off a function that imports Numba."""
    _unregistered.append(register)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """`array`, locked. To Numba that is another type, so lock what stands in for `Map.costs`, or it compiles again."""
    array.flags.writeable = False
    return array


def lowest_bit(bits: int) -> int:
    """The place of the lowest 1 in `bits`: a single instruction once compiled."""
    return (int(bits) & -int(bits)).bit_length() - 1


@on_first_compile
def _register_lowest_bit() -> None:
    from numba.cpython.unsafe.numbers import trailing_zeros
    from numba.extending import overload

    def with_intrinsic(bits: int) -> int:
        return trailing_zeros(bits)  # type: ignore[no-any-return]

    overload(lowest_bit, strict=False, jit_options=INLINED)(lambda bits: with_intrinsic)


def _register_method(cls: type, name: str, method: Callable[..., Any]) -> None:
    from numba import types
    from numba.extending import overload_method

    def select(self: Any, *_: Any) -> Callable[..., Any] | None:
        return _methods[name].get(self.instance_class)

    # Numba asks only the first overload of a name, so that one has to choose among all the parts.
    if name not in _methods:
        select.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
        options = CALLED if method in _routines else INLINED
        overload_method(types.BaseNamedTuple, name, strict=False, jit_options=options)(select)
    _methods.setdefault(name, {})[cls] = method


def _dispatcher(function: Callable[P, R]) -> Callable[P, R]:
    import numba

    folder = folder_for(function)
    # Numba reads its cache folder when it wraps a function, so other users of Numba keep theirs.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiler = numba.njit(cache=folder is not None, nogil=function not in _brief, **OPTIONS)
        dispatcher: Callable[P, R] = compiler(function)
    finally:
        numba.config.CACHE_DIR = theirs
    return dispatcher


@functools.cache
def compiled_code_folder() -> Path | None:
    """Where compiled code is kept, or None if nowhere can be written.

    Numba misses a change to a function in another file, so the folder is named after all that the code depends on.
    """
    digest = hashlib.sha256(f"{version('numba')} {os.environ.get('NUMBA_BOUNDSCHECK')} {PACKAGE}".encode())
    digest.update(f"{os.environ.get('NUMBA_DISABLE_JIT')} {np.__version__}".encode())
    for source in sorted(path for name in ENGINE_FOLDERS for path in (PACKAGE / name).rglob("*.py")):
        if source.parent.name != "generators":  # they have no kernels
            digest.update(source.read_bytes())
    folder = cache_folder() / f"kernels-{digest.hexdigest()[:16]}"
    try:
        if not folder.is_dir():
            _drop_unused(folder.parent)
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(OSError):
            os.utime(folder)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def folder_for(function: Callable[..., Any]) -> Path | None:
    """The planners' code is kept apart, so that working on one does not have the searches compiled again."""
    return _planners_folder() if function.__module__.startswith("wayscope.agents.") else compiled_code_folder()


@functools.cache
def _planners_folder() -> Path | None:
    sources = b"".join(path.read_bytes() for path in sorted((PACKAGE / "agents").rglob("*.py")))
    with contextlib.suppress(OSError):
        if outer := compiled_code_folder():
            folder = outer / f"agents-{hashlib.sha256(sources).hexdigest()[:16]}"
            folder.mkdir(exist_ok=True)
            return folder
    return None


def _drop_unused(cache: Path) -> None:
    """Every upgrade leaves a folder behind. One that another install still uses was touched lately."""
    for folder in cache.glob("kernels-*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > UNUSED_AFTER_SECONDS:
                shutil.rmtree(folder)
