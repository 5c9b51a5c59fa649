"""A value in a YAML file, which knows its line and is read as whatever its key calls for.

Scalars are kept as typed. YAML's own guesses would turn an agent called `No` into False, and `007` into 7.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from wayscope.base.errors import KeyPath, WayscopeError, quoted, unknown
from wayscope.base.parameters import Value
from wayscope.base.registry import spelling
from wayscope.formats.source import FileError, Source

SCALAR, LIST, MAPPING = "a single value", "a list", "keys with values"

WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,100}")
NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
WORDS: dict[str, Value] = {"true": True, "false": False, ".inf": math.inf, "-.inf": -math.inf}


@dataclass(slots=True, eq=False, repr=False)
class Node:
    source: Source
    kind: str
    start: tuple[int, int]  # line and column, from 0
    end: tuple[int, int]
    typed: str = ""  # a scalar's text
    style: str = ""  # a scalar's quote or block sign; none if it is plain
    children: list["Node"] = field(default_factory=list)  # a mapping's are key, value, key, value...

    @property
    def line(self) -> int:
        return self.start[0] + 1

    @property
    def is_blank(self) -> bool:
        return self.kind == SCALAR and not self.style and self.typed in ("", "~", "null")

    @property
    def pairs(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True)) if self.kind == MAPPING else []

    def error(self, cause: str, key: KeyPath = ()) -> FileError:
        return self.source.error(cause, self.line, key=key)

    def mismatch(self, what: str, wanted: str) -> FileError:
        found = self.kind if self.kind != SCALAR else quoted(self.typed) if self.typed else "empty"
        return self.error(f"{what} must be {wanted}, not {found}")

    def text(self, what: str) -> str:
        if self.kind != SCALAR:
            raise self.mismatch(what, "a single value (put text in quotes if it has brackets or a colon)")
        return self.typed

    def value(self, what: str) -> Value:
        """A number or a truth value if it looks like one and has no quotes, or else the text."""
        text = self.text(what)
        return text if self.style else plain_value(text)

    def number(self, what: str) -> float:
        value = plain_value(self.typed.strip())
        if isinstance(value, bool | str) or not math.isfinite(value):
            raise self.mismatch(what, "a number")
        return float(value)

    def whole(self, what: str) -> int:
        value = whole_number(self.typed)
        if value is None:
            raise self.mismatch(what, "a whole number")
        return value

    def items(self, what: str) -> list["Node"]:
        if self.kind != LIST and not self.is_blank:
            raise self.mismatch(what, "a list, each item after a '- '")
        return self.children

    def entries(self, what: str, identity: Callable[[str], str] = spelling) -> list[tuple["Node", "Node"]]:
        """A mapping's keys and values. Two keys of one `identity` are the same key given twice."""
        if self.kind != MAPPING and not self.is_blank:
            raise self.mismatch(what, "written as 'key: value', with a space after the colon")
        seen: dict[str, Node] = {}
        for key, _ in self.pairs:
            name = identity(key.text("a key"))
            if name in seen:
                raise key.error(f"{quoted(key.typed)} is given twice in {what}, first on line {seen[name].line}")
            seen[name] = key
        return self.pairs

    def fields(self, what: str, known: Iterable[str], required: Iterable[str] = ()) -> dict[str, "Node"]:
        """A mapping's values by their `known` keys, however those are spelt. A key with no value is left out."""
        name_of = {spelling(name): name for name in known}
        found = {}
        for key, value in self.entries(what):
            name = name_of.get(spelling(key.typed))
            if name is None:
                raise key.error(_unknown_key(key.typed, name_of.values()))
            if not value.is_blank:
                found[name] = value
        for name in required:
            if name not in found:
                raise self.error(f"{what} needs '{name}'")
        return found

    def child(self, step: str | int) -> "Node | None":
        if isinstance(step, int):
            return self.children[step] if self.kind == LIST and step < len(self.children) else None
        return next((value for key, value in self.pairs if spelling(key.typed) == spelling(step)), None)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give an error from a layer that knows no files the line that its key path leads to from this node."""
        try:
            yield
        except FileError:
            raise
        except WayscopeError as error:
            node = self
            for step in error.key:
                node = node.child(step) or node
            raise node.error(str(error), error.key) from None


def plain_value(text: str) -> Value:
    if WHOLE_NUMBER.fullmatch(text):
        return int(text)
    return float(text) if NUMBER.fullmatch(text) else WORDS.get(text.lower(), text)


def whole_number(text: str) -> int | None:
    """The number in `text` if it is whole, as `3` and `3.0` are."""
    value = plain_value(text.strip())
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def _unknown_key(key: str, known: Iterable[str]) -> str:
    if ":" in key:
        return f"unknown key {quoted(key)}: put a space after the colon"
    if key.isdecimal():
        return f"stray {quoted(key)}: within {{...}} a comma ends a value, so write a cell as [3, 4] and a half as 0.5"
    return unknown("key", key, known)
