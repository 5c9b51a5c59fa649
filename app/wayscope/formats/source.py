"""A file being read: its bytes, its lines in whatever encoding it came, and errors that point into it."""

import codecs
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wayscope.base.errors import KeyPath, WayscopeError
from wayscope.base.files import FilePath, read_bytes
from wayscope.base.limits import MAX_CELLS, check_map_size

HEAD_BYTES = 1 << 16
MAX_LINES = 2 * MAX_CELLS  # room for a map one cell wide

# UTF-32 comes first, as its little-endian mark begins with UTF-16's.
MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")  # YAML ends a line at each of these
BYTE_ORDER_MARK, DOS_END_OF_FILE = "\ufeff", "\x1a"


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
        return _with_plain_line_ends(self.data[:HEAD_BYTES].decode(self._encoding, errors="replace"))

    @cached_property
    def lines(self) -> list[str]:
        """The lines, without trailing blanks."""
        text = _with_plain_line_ends(self._decoded()).rstrip(DOS_END_OF_FILE + "\n")
        if text.count("\n") > MAX_LINES:
            raise self.error(f"the file is past the limit of {MAX_LINES:,} lines")
        return [line.rstrip() for line in text.split("\n")]

    def check_is_text(self) -> None:
        if "\0" in self.head:
            raise self.error("this is a binary file, not text")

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
    def _encoding(self) -> str:
        for mark, encoding in MARKED_ENCODINGS.items():
            if self.data.startswith(mark):
                return encoding
        # In UTF-16 with no mark, every other byte of the first few (Latin) letters is zero.
        even, odd = self.data[0:8:2], self.data[1:8:2]
        if all(even) and odd and not any(odd):
            return "utf-16-le"
        return "utf-16-be" if all(odd) and odd and not any(even) else "utf-8"

    def _decoded(self) -> str:
        self.check_is_text()
        try:
            return self.data.decode(self._encoding)
        except UnicodeDecodeError:
            if self._encoding != "utf-8":
                raise self.error("the text is damaged or cut short: save it again as UTF-8") from None
        try:
            return self.data.decode("cp1252")
        except UnicodeDecodeError:
            raise self.error("this is not text in UTF-8, UTF-16 or Windows-1252") from None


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
