"""A file that is being read: its bytes, its decoded lines, and errors that point to a place in it."""

import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wayscope.base.errors import KeyPath, WayscopeError
from wayscope.base.files import FilePath, read_bytes
from wayscope.base.limits import MAX_CELLS, check_map_size

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

HEAD_BYTES = 1 << 16
MAX_LINES = 2 * MAX_CELLS  # room for a map one cell wide

LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")  # YAML ends a line at each of these
BYTE_ORDER_MARK, DOS_END_OF_FILE = "\ufeff", "\x1a"
NOT_TEXT = "this is a binary file, or UTF-16 that is cut short or has no byte-order mark"

# bs4 logs a warning for bytes that it cannot decode. Our own error says so, with the file's name.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class FileError(WayscopeError):
    """An error whose message already says where in a file it is."""


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    name: str  # as messages show it; without one they give only the cause
    data: bytes

    @classmethod
    def from_file(cls, path: FilePath, *, may_be_empty: bool = False) -> "Source":
        return cls(str(path), read_bytes(path, may_be_empty=may_be_empty))

    @classmethod
    def from_text(cls, text: str, name: str) -> "Source":
        return cls(name, text.encode(errors="replace"))

    @property
    def path(self) -> Path:
        return Path(self.name)

    @property
    def stem(self) -> str:
        """The file's name without its extension, fit to be a map's name even if it is not valid Unicode."""
        return self.path.stem.encode(errors="replace").decode()

    @cached_property
    def head(self) -> str:
        """The start of the file as text, to tell its format by. This never fails."""
        return _with_plain_line_ends((self._decoded.unicode_markup or "")[:HEAD_BYTES])

    @property
    def tail(self) -> str:
        """The end of the file as text. This never fails."""
        return (self._decoded.unicode_markup or "")[-HEAD_BYTES:]

    @property
    def text(self) -> str:
        self.check_is_text()
        text = self._decoded.unicode_markup or ""
        if text and self._decoded.contains_replacement_characters:
            raise self.error("this is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
        return text

    @cached_property
    def lines(self) -> list[str]:
        """The lines, without trailing blanks."""
        text = _with_plain_line_ends(self.text).rstrip(DOS_END_OF_FILE + "\n")
        if text.count("\n") > MAX_LINES:
            raise self.error(f"the file is past the limit of {MAX_LINES:,} lines")
        return [line.rstrip() for line in text.split("\n")]

    def check_is_text(self) -> None:
        if "\0" in self.head:
            raise self.error(f"{NOT_TEXT}: save it as UTF-8 text")

    def check_map_size(self, width: int, height: int, line: int | None = None) -> None:
        try:
            check_map_size(width, height)
        except WayscopeError as error:
            raise self.error(str(error), line) from None

    def error(self, cause: str, line: int | None = None, column: int | None = None, key: KeyPath = ()) -> FileError:
        """An error at a line and column, which count from 1."""
        place = self.name + (f", line {line}" if line else "") + (f", column {column}" if column else "")
        return FileError(f"{place}: {cause}" if self.name else cause, key)

    @cached_property
    def _decoded(self) -> "UnicodeDammit":
        from bs4 import UnicodeDammit

        return UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"])


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def _with_plain_line_ends(text: str) -> str:
    for line_end in LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    return text.lstrip(BYTE_ORDER_MARK)
