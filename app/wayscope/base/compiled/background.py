"""Compiling in a child process, while this one goes on interpreting. A thread would take turns with it for the GIL."""

import atexit
import gc
import math
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from wayscope.base.child import Child, Parent
from wayscope.base.compiled import cache
from wayscope.base.compiled.variant import Variant

# At exit the child may finish a kernel that was interpreted for this long, so that the next run finds it stored.
WORTH_FINISHING_SECONDS = 1.5


class Background:
    """Takes requests for compiled code from any thread, and works through them one at a time."""

    def __init__(self) -> None:
        self.forget_all()
        atexit.register(self._end_child)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.forget_all)

    def forget_all(self) -> None:
        self.loads_too = False
        self.failed: set[Variant] = set()
        self._orders: dict[Variant, Callable[[], float]] = {}
        self._current: Variant | None = None
        self._child: Child | None = None
        self._lock = threading.Condition()

    @contextmanager
    def serving_window(self) -> Iterator[None]:
        """While a window is open, only our thread loads or compiles code, so that no other has to wait for Numba."""
        self.loads_too = True
        try:
            yield
        finally:
            with self._lock:
                self.loads_too = False
                self._lock.notify_all()

    @property
    def is_compiling(self) -> bool:
        return self._child is not None

    def order(self, variant: Variant, seconds_interpreted: Callable[[], float]) -> None:
        """Ask for a variant's code. Of those that wait, the one that has been interpreted for longest goes first."""
        with self._lock:
            if not self._orders:
                threading.Thread(target=self._work, name="wayscope-compiler", daemon=True).start()
            self._orders.setdefault(variant, seconds_interpreted)

    def wait_for(self, variant: Variant) -> None:
        """Move a variant to the front, and wait for it. If the window closes meanwhile, the waiting thread is ended."""
        with self._lock:
            self.order(variant, lambda: math.inf)
            self._orders[variant] = lambda: math.inf
            self._lock.wait_for(lambda: variant not in self._orders or not self.loads_too)
            if variant in self._orders:
                raise SystemExit

    def _work(self) -> None:
        while True:
            with self._lock:
                variant = self._current = max(self._orders, key=lambda one: self._orders[one]())
            try:
                self._fetch(variant)
            except Exception:  # the caller then compiles it itself, and sees the error if it is a real one
                self.failed.add(variant)
                self._stop_child()
            with self._lock:
                del self._orders[variant]
                self._lock.notify_all()
                if not self._orders:
                    self._stop_child()
                    return

    def _fetch(self, variant: Variant) -> None:
        if variant.compiled is not None or self._load_for_window(variant):
            return
        if getattr(sys, "frozen", False):
            raise OSError("a packaged program has no Python to start")
        self._child = child = self._child or Child(__name__)
        function = variant.function.__module__, variant.function.__name__
        name, code = child.ask((function, variant.signature, variant.keeps_gil))
        if name != variant.name:
            raise OSError("the source has changed since this process read it")
        variant.received = code
        self._load_for_window(variant)

    def _load_for_window(self, variant: Variant) -> bool:
        if not (self.loads_too and variant.can_load and variant.load()):
            return False
        gc.freeze()  # a full collection would otherwise walk all of Numba's objects, in the middle of a frame
        return True

    def _stop_child(self) -> None:
        child = self._child
        self._child = None
        if child:
            child.close()

    def _end_child(self) -> None:
        with self._lock:
            if self._child and self._current and self._orders[self._current]() < WORTH_FINISHING_SECONDS:
                self._child.kill()


BACKGROUND = Background()


def _serve() -> None:
    """The child's side. It ends when its parent has gone."""
    from wayscope.base.compiled import compiler

    parent = Parent()
    for (module, function_name), signature, keeps_gil in parent.requests():
        variant = Variant(getattr(import_module(module), function_name).function, signature, keeps_gil)
        code = cache.read(variant.name, compiler.processor())  # another process may have been quicker
        if code is None:
            variant.compile()
            code = compiler.to_bytes(variant.compiled)
        parent.send((variant.name, code))


if __name__ == "__main__":
    _serve()
