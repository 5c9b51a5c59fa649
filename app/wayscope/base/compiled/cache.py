"""Compiled code on disk: one file for each variant and kind of processor, which begins with its own checksum.

There is no index, and a file is written whole or not at all, so processes can share the folder without a lock. A file
that is damaged is compiled again, and one that cannot be written is simply not kept.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import write_atomically
from wayscope.base.folders import cache_folder

CHECKSUM_BYTES = 32
UNUSED_AFTER_SECONDS = 90 * 24 * 3600


def code_folder() -> Path:
    return cache_folder() / "kernels"


def may_have(name: str) -> bool:
    """Whether there is a file for some processor. Only Numba can say which one this machine has."""
    with suppress(OSError):
        return any(code_folder().glob(f"{name}.*"))
    return False


def read(name: str, processor: str) -> bytes | None:
    path = code_folder() / f"{name}.{processor}"
    try:
        data = path.read_bytes()
    except OSError:
        return None
    checksum = data[:CHECKSUM_BYTES]
    code = data[CHECKSUM_BYTES:]
    if hashlib.sha256(code).digest() != checksum:
        return None
    with suppress(OSError):
        os.utime(path)
    return code


def write(name: str, processor: str, code: bytes) -> None:
    with suppress(OSError, WayscopeError):
        code_folder().mkdir(parents=True, exist_ok=True)
        _drop_unused()
        write_atomically(code_folder() / f"{name}.{processor}", hashlib.sha256(code).digest() + code)


def _drop_unused() -> None:
    """Upgrades leave files behind. Delete those that no install has read for a long time."""
    for path in code_folder().iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > UNUSED_AFTER_SECONDS:
                path.unlink()
