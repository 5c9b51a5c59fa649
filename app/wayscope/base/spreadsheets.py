"""Writing CSV files for people to open in a spreadsheet."""

import codecs
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

BLOCK_BYTES = 1 << 20
FORMULA_STARTS = ("=", "+", "-", "@")


def inert(text: str) -> str:
    """`text` as a CSV field that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


@contextmanager
def csv_for_excel(file: IO[bytes], *, always_marked: bool = False) -> Iterator[IO[bytes]]:
    """A file to write UTF-8 to. At the end it is copied to `file`, after a byte-order mark if it needs one.

    Without the mark, Excel garbles every character outside ASCII. With it, a script that reads plain UTF-8 finds the
    mark in the first column's name. So a file that is all ASCII gets none.
    """
    with tempfile.SpooledTemporaryFile(BLOCK_BYTES) as text:
        yield text
        text.seek(0)
        is_ascii = all(block.isascii() for block in iter(partial(text.read, BLOCK_BYTES), b""))
        if always_marked or not is_ascii:
            file.write(codecs.BOM_UTF8)
        text.seek(0)
        shutil.copyfileobj(text, file)
