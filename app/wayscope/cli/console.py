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
NEVER_WRAPS = 1_000_000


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
    """Words are aligned left and numbers right. None is a dash."""
    from rich.console import Console
    from rich.table import Table

    rows = list(rows)
    grid = Table(box=None, padding=(0, 0, 0, 2))
    for heading, value in zip(headings, rows[0], strict=True):
        grid.add_column(heading, justify="left" if isinstance(value, str) else "right")
    for row in rows:
        grid.add_row(*map(_cell_text, row))
    console = Console(width=NEVER_WRAPS, markup=False, emoji=False)
    return "\n".join("".join(part.text for part in line).rstrip() for line in console.render_lines(grid, pad=False))


def _cell_text(value: str | float | None) -> str:
    if value is None:
        return "-"
    return " ".join(value.split()) if isinstance(value, str) else figure(value)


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
