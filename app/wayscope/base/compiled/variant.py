"""A kernel for one set of argument types, which loads or compiles its own code."""

import threading
from collections.abc import Callable
from typing import Any

from wayscope.base.compiled import cache
from wayscope.base.compiled.fingerprint import fingerprint_of
from wayscope.base.compiled.signature import Signature


class Variant:
    def __init__(self, function: Callable[..., Any], signature: Signature, keeps_gil: bool) -> None:
        self.function = function
        self.signature = signature
        self.keeps_gil = keeps_gil
        self.name = f"{function.__name__}-{fingerprint_of(function, signature, keeps_gil)}"
        self.is_stored = cache.may_have(self.name)
        self.received: bytes | None = None  # from the child process, which may have had nowhere to store it
        self.compiled: Any = None
        self._lock = threading.Lock()

    @property
    def can_load(self) -> bool:
        return self.is_stored or self.received is not None

    def load(self) -> bool:
        """Load code that was compiled earlier. Returns whether there was any."""
        from wayscope.base.compiled import compiler

        with self._lock:
            if self.compiled is None:
                code = self.received or cache.read(self.name, compiler.processor())
                self.compiled = code and compiler.from_bytes(code)
                self.is_stored = False
                self.received = None
        return self.compiled is not None

    def compile(self) -> None:
        """Compile it in this thread, and store the code."""
        from wayscope.base.compiled import compiler

        with self._lock:
            if self.compiled is None:
                self.compiled = compiler.compile_variant(self.function, self.signature, self.keeps_gil)
                cache.write(self.name, compiler.processor(), compiler.to_bytes(self.compiled))
