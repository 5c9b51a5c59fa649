"""Deciding whether each call of a kernel is interpreted or compiled. These are the two tiers.

Compiling takes seconds and loading cached code half a second, while most searches are interpreted in a tenth. So a
kernel is interpreted until it has run for a while. Then its code is loaded, or a child process compiles it meanwhile,
and the first call that finds the code ready uses it.
"""

import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, ParamSpec, TypeVar, overload

from wayscope.base.compiled.clock import EXCUSED
from wayscope.base.compiled.signature import Signature, signature_of
from wayscope.base.errors import WayscopeError, unknown

if TYPE_CHECKING:
    from wayscope.base.compiled.variant import Variant

P = ParamSpec("P")
R = TypeVar("R")

TIERS = AUTO, COMPILED, INTERPRETED = "auto", "compiled", "interpreted"
TIER_VARIABLE = "WAYSCOPE_KERNELS"

# A kernel is worth compiling once all kernels together, and it alone, have been interpreted for this many seconds.
LONG_IN_ALL, LONG_FOR_ONE = 0.25, 0.02
SURELY_LONG = 2.0  # after this, Numba is imported while the child compiles, and not afterwards
MOST_INTERPRETED_STEPS = 300_000  # of one call: about as long as loading takes
INTERPRETED_SLOWDOWN = 100

_tier = ContextVar("tier", default=os.environ.get(TIER_VARIABLE) or AUTO)
_lock = threading.Lock()
_waiting: set[int] = set()  # the threads that have stopped to compile


@contextmanager
def using_tier(tier: str) -> Iterator[None]:
    """Force a tier in this thread. What is timed for comparison uses COMPILED, which waits for the compiler."""
    token = _tier.set(tier)
    try:
        yield
    finally:
        _tier.reset(token)


def is_compiling() -> bool:
    from wayscope.base.compiled.background import BACKGROUND

    return bool(_waiting) or BACKGROUND.is_compiling


class Kernel(Generic[P, R]):
    """A function that runs interpreted or compiled. Its arguments are given by position."""

    seconds_in_all: ClassVar[float] = 0.0  # for which kernels have been interpreted

    def __init__(
        self,
        function: Callable[P, R],
        sliced: bool = False,
        steps: Callable[..., int] | None = None,
        keeps_gil: bool = False,
    ) -> None:
        self.function = function
        self.sliced = sliced
        self.steps = steps
        self.keeps_gil = keeps_gil
        self.seconds = 0.0  # for which it has been interpreted
        self._variants: dict[Signature, Variant] = {}
        self._dispatcher: Any = None
        self._dispatched: set[Variant] = set()
        self._by_kind: dict[Hashable, Callable[..., R]] = {}

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> R:
        if self._dispatcher is None or _tier.get() == INTERPRETED:
            return self._choose(arguments)(*arguments)
        result: R = self._dispatcher(*arguments)  # which asks `_choose` if it has no code for these types
        return result

    def call_as(self, kind: Hashable, *arguments: Any) -> R:
        """Call it without checking the types: the caller promises that all calls of one `kind` have the same.

        Numba needs ten microseconds to work out the types of a few parts, which is longer than a short search.
        """
        run = self._by_kind.get(kind)
        if run is None or _tier.get() == INTERPRETED:
            run = self._choose(arguments)
            if run != self._interpret:
                self._by_kind[kind] = run
        return run(*arguments)

    def _choose(self, arguments: tuple[Any, ...]) -> Callable[..., R]:
        tier = _checked_tier()
        if tier == INTERPRETED:
            return self._interpret
        must_wait = tier == COMPILED or (self.steps is not None and self.steps(*arguments) > MOST_INTERPRETED_STEPS)
        is_long = Kernel.seconds_in_all > LONG_IN_ALL and self.seconds > LONG_FOR_ONE
        if not (must_wait or is_long or _has_numba()):
            return self._interpret

        began = perf_counter()
        try:
            variant = self._variant_for(arguments)
            if variant.compiled is None:
                self._fetch(variant, must_wait, is_long)
            return self._interpret if variant.compiled is None else self._entry_point(variant)
        finally:
            EXCUSED.compiling += perf_counter() - began

    def _interpret(self, *arguments: Any) -> R:
        if self.sliced:
            arguments = (*arguments[:-1], -(-arguments[-1] // INTERPRETED_SLOWDOWN))
        function: Callable[..., R] = self.function
        began = perf_counter()
        try:
            return function(*arguments)
        finally:
            seconds = perf_counter() - began
            self.seconds += seconds
            Kernel.seconds_in_all += seconds
            EXCUSED.interpreting += seconds

    def _variant_for(self, arguments: tuple[Any, ...]) -> "Variant":
        from wayscope.base.compiled.variant import Variant

        signature = signature_of(arguments)
        if signature not in self._variants:
            self._variants.setdefault(signature, Variant(self.function, signature, self.keeps_gil))
        return self._variants[signature]

    def _fetch(self, variant: "Variant", must_wait: bool, is_long: bool) -> None:
        from wayscope.base.compiled.background import BACKGROUND

        if must_wait and BACKGROUND.loads_too and variant not in BACKGROUND.failed:
            BACKGROUND.wait_for(variant)
        if must_wait or variant in BACKGROUND.failed:
            if not variant.load():
                _compile_here(variant)
        elif variant.can_load and (_has_numba() or not BACKGROUND.loads_too):
            variant.load()
        elif is_long:
            BACKGROUND.order(variant, lambda: self.seconds)
            if self.seconds > SURELY_LONG and not BACKGROUND.loads_too:
                from wayscope.base.compiled import compiler

                compiler.start()

    def _entry_point(self, variant: "Variant") -> Callable[..., R]:
        from wayscope.base.compiled import compiler

        with _lock:
            if variant not in self._dispatched:
                self._dispatcher = self._dispatcher or compiler.new_dispatcher(self.function, self._choose)
                self._dispatcher.add_overload(variant.compiled)
                self._dispatched.add(variant)
        entry_point: Callable[..., R] = variant.compiled.entry_point
        return entry_point


@overload
def kernel(function: Callable[P, R], /) -> Kernel[P, R]: ...
@overload
def kernel(
    *, sliced: bool = False, steps: Callable[..., int] | None = None, keeps_gil: bool = False
) -> Callable[[Callable[P, R]], Kernel[P, R]]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Make a function a kernel. If one call could take long when interpreted, give one of these:

    sliced      Its last argument is how much work to do before it returns. Interpreted, it is given less.
    steps       From its arguments, about how often its innermost loop runs. With too many, it waits to be compiled.

    `keeps_gil` is for a kernel so short that getting the GIL back from another thread would take longer than the work.
    """
    return Kernel(function) if function else partial(Kernel, **options)


def _checked_tier() -> str:
    tier = _tier.get()
    if tier not in TIERS:
        raise WayscopeError(unknown(f"value of {TIER_VARIABLE}", tier, TIERS))
    return INTERPRETED if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0" else tier


def _has_numba() -> bool:
    """Whether loading compiled code now takes only milliseconds."""
    return getattr(sys.modules.get("wayscope.base.compiled.compiler"), "is_started", False)


def _compile_here(variant: "Variant") -> None:
    _waiting.add(threading.get_ident())
    try:
        variant.compile()
    finally:
        _waiting.discard(threading.get_ident())
