"""One part of a Tiled file, such as a layer, whose values are checked as they are taken."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wayscope.base.errors import quoted, unknown
from wayscope.formats.parsing.source import FileError, Source
from wayscope.formats.parsing.xml_tree import XmlElement, parse_xml
from wayscope.formats.tiled.model import Picture
from wayscope.formats.tiled.parsing.from_xml import as_json

MAX_NUMBER = 2**32  # past any gid or pixel, and far from overflowing


@dataclass(frozen=True)
class Record:
    source: Source
    entries: dict[str, Any]
    what: str = ""  # such as "layer 'Ground'"
    line: int | None = None  # known only for XML

    def error(self, cause: str) -> FileError:
        return self.source.error(f"{self.what}: {cause}" if self.what else cause, self.line)

    def has(self, key: str) -> bool:
        return self.entries.get(key) is not None

    def text(self, key: str, default: str = "") -> str:
        value = self.entries.get(key)
        if isinstance(value, dict | list):
            raise self.error(f"'{key}' must be text")
        return default if value is None else as_text(value)

    def choice(self, key: str, known: Collection[str], default: str = "") -> str:
        if (word := self.text(key) or default) not in known:
            raise self.error(unknown(key, word, filter(None, known)) if word else f"'{key}' is missing")
        return word

    def flag(self, key: str, default: bool = False) -> bool:
        return self.text(key) not in ("0", "false") if self.has(key) else default

    def number(self, key: str, default: float | None = 0) -> float:
        value: Any = self.entries.get(key, default)
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            fault = "is missing" if value is None else f"must be a number, not {quoted(value)}"
            raise self.error(f"'{key}' {fault}") from None
        if not abs(number) < MAX_NUMBER:
            raise self.error(f"'{key}' is out of range: {quoted(value)}")
        return number

    def whole(self, key: str, default: int | None = 0, least: int = 0) -> int:
        number = self.number(key, default)
        if not number.is_integer() or number < least:
            span = f" from {least}" if least >= 0 else ""
            raise self.error(f"'{key}' must be a whole number{span}, not {quoted(self.entries.get(key))}")
        return int(number)

    def part(self, key: str) -> "Record":
        return self._inner(key, self.entries.get(key) or {})

    def parts(self, key: str) -> list["Record"]:
        values = self.entries.get(key) or []
        if not isinstance(values, list):
            raise self.error(f"'{key}' must be a list")
        return [self._inner(key, value) for value in values]

    def called(self, what: str) -> "Record":
        return Record(self.source, self.entries, what, self.line)

    def path(self, key: str) -> Path:
        return self.source.path.parent / self.text(key).replace("\\", "/")

    def picture(self) -> Picture | None:
        return Picture(self.path("image"), self.text("transparentcolor").lstrip("#")) if self.text("image") else None

    def _inner(self, key: str, value: object) -> "Record":
        if not isinstance(value, dict):
            raise self.error(f"'{key}' must hold keys with values, not {quoted(value)}")
        return Record(self.source, value, self.what, getattr(value, "line", self.line))


def is_xml(source: Source) -> bool:
    return source.head.lstrip().startswith("<")


def read_record(source: Source, check_header: Callable[[Record], object] = lambda _: None) -> Record:
    """A map, a tileset or a template, in XML or in JSON."""
    if not is_xml(source):
        record = Record(source, parse_json(source))
        check_header(record)
        return record

    def record_of(root: XmlElement) -> Record:
        return Record(source, as_json(root) | {"type": root.tag}, line=root.line)

    return record_of(parse_xml(source, lambda root: check_header(record_of(root))))


def parse_json(source: Source) -> dict[str, Any]:
    try:
        entries = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise source.error(f"this is neither XML nor whole JSON: {error.msg.lower()}", error.lineno) from None
    except RecursionError:
        raise source.error("the file is nested past the limit of what can be read") from None
    except FileError:
        raise
    except ValueError:
        raise source.error("the file has a number with too many digits") from None
    if not isinstance(entries, dict):
        raise source.error("this JSON is not a Tiled map, which has 'orientation' and 'layers'")
    return entries


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).encode(errors="replace").decode()
