"""Writing text to a console that may be narrow, limited to ASCII, or a pipe that nobody reads any more."""

import contextlib
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TextIO

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import figure

NARROWEST, WIDEST = 60, 120


def say(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        pass  # the reader, such as `head`, has all that it wants
    except OSError as error:
        raise WayscopeError(f"cannot write the output: {error.strerror}") from None


def complain(message: str) -> None:
    with contextlib.suppress(OSError):
        _write(sys.stderr, f"wayscope: {message}")


def columns(rows: Iterable[tuple[str, str]]) -> str:
    """Names on the left, and their texts wrapped beside them."""
    rows = list(rows)
    margin = 4 + max((len(name) for name, _ in rows), default=0)
    width = max(min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST), NARROWEST, margin + 20)
    return "\n".join(
        textwrap.fill(text, width, initial_indent=f"  {name}".ljust(margin), subsequent_indent=" " * margin)
        or f"  {name}"
        for name, text in rows
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> str:
    """Words are set to the left and numbers to the right. None is a dash."""
    rows = list(rows)
    lines = [list(headings), *([_cell_text(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    pads = [str.ljust if isinstance(value, str) else str.rjust for value in rows[0]]
    padded = ((pad(text, width) for pad, text, width in zip(pads, line, widths, strict=True)) for line in lines)
    return "\n".join(f"  {'  '.join(line)}".rstrip() for line in padded)


def _cell_text(value: str | float | None) -> str:
    return "-" if value is None else " ".join(value.split()) if isinstance(value, str) else figure(value)


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None or not text:
        return
    encoding = stream.encoding or "utf-8"
    try:
        print(text.encode(encoding, errors="replace").decode(encoding), file=stream, flush=True)
    except OSError:
        # Python flushes again as it exits, and would report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
