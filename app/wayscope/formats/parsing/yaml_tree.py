"""Parsing YAML into a tree of nodes, within limits.

The tree is put together here from the parser's events. PyYAML's C composer recurses, so deep nesting can crash it,
and it does not notice a few aliases that expand into gigabytes.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import yaml

from wayscope.base.errors import KeyPath, WayscopeError, quoted, unknown
from wayscope.base.files import FILE_LIMIT
from wayscope.base.limits import MAX_AGENTS, MAX_FILE_BYTES
from wayscope.base.parameters import Value
from wayscope.base.registry import spelling
from wayscope.formats.parsing.source import FileError, Source

SCALAR, LIST, MAPPING = "a single value", "a list", "keys with values"

WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,100}")
NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
WORDS: dict[str, Value] = {"true": True, "false": False, ".inf": math.inf, "-.inf": -math.inf}


@dataclass(slots=True, eq=False, repr=False)
class YamlNode:
    """A value in a YAML file, which knows its line and is read as whatever type its key calls for.

    Scalars are kept as typed. YAML's own guesses would turn an agent called `No` into False, and `007` into 7.
    """

    source: Source
    kind: str
    start: tuple[int, int]  # line and column, from 0
    end: tuple[int, int]
    typed: str = ""  # a scalar's text
    style: str = ""  # a scalar's quote or block sign; none if it is plain
    children: list["YamlNode"] = field(default_factory=list)  # a mapping's are key, value, key, value...

    @property
    def line(self) -> int:
        return self.start[0] + 1

    @property
    def is_blank(self) -> bool:
        return self.kind == SCALAR and not self.style and self.typed in ("", "~", "null")

    @property
    def pairs(self) -> list[tuple["YamlNode", "YamlNode"]]:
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

    def items(self, what: str) -> list["YamlNode"]:
        if self.kind != LIST and not self.is_blank:
            raise self.mismatch(what, "a list, each item after a '- '")
        return self.children

    def entries(self, what: str, identity: Callable[[str], str] = spelling) -> list[tuple["YamlNode", "YamlNode"]]:
        """A mapping's keys and values. Two keys with the same `identity` are refused as duplicates."""
        if self.kind != MAPPING and not self.is_blank:
            raise self.mismatch(what, "written as 'key: value', with a space after the colon")
        seen: dict[str, YamlNode] = {}
        for key, _ in self.pairs:
            name = identity(key.text("a key"))
            if name in seen:
                raise key.error(f"{quoted(key.typed)} is given twice in {what}, first on line {seen[name].line}")
            seen[name] = key
        return self.pairs

    def fields(self, what: str, known: Iterable[str], required: Iterable[str] = ()) -> dict[str, "YamlNode"]:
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

    def child(self, step: str | int) -> "YamlNode | None":
        if isinstance(step, int):
            return self.children[step] if self.kind == LIST and step < len(self.children) else None
        return next((value for key, value in self.pairs if spelling(key.typed) == spelling(step)), None)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Add the file and line to any error raised within.

        Its key path is followed from this node to find the line.
        """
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


MAX_DEPTH = 32
MAX_VALUES = 1_000_000
TOO_DEEP = f"this is nested past the limit of {MAX_DEPTH} levels"
BAD_ESCAPE = "in double quotes YAML takes a backslash for an escape: use single quotes, or / in a path"

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
HARMLESS_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")}
FORBIDDEN_CHARACTER = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
MERGE_KEY, NO_BREAK_SPACE = "<<", "\xa0"


def parse_yaml(source: Source) -> YamlNode:
    """The file's one document. A file with nothing but comments gives a blank node."""
    builder = _TreeBuilder(source)
    try:
        for event in yaml.parse("\n".join(source.lines) + "\n", LOADER):
            builder.take(event)
    except FileError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # a bad escape can raise the last two
        raise _syntax_error(source, error) from None
    documents = [document for document in builder.documents if not document.is_blank]
    if len(documents) > 1:
        raise documents[1].error("a second YAML document starts here, and a file holds only one")
    return documents[0] if documents else YamlNode(source, SCALAR, (0, 0), (0, 0))


@dataclass(slots=True)
class _Unfinished:
    node: YamlNode
    anchor: str | None
    values_before: int
    characters_before: int


class _TreeBuilder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.documents: list[YamlNode] = []
        self.unfinished: list[_Unfinished] = []
        self.anchored: dict[str, tuple[YamlNode, int, int]] = {}  # each with the values and characters it expands to
        self.values = self.characters = 0

    def take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self._begin(event, SCALAR, event.value, event.style or "")
            self._finish(event)
        elif isinstance(event, yaml.CollectionStartEvent):
            self._begin(event, LIST if isinstance(event, yaml.SequenceStartEvent) else MAPPING)
        elif isinstance(event, yaml.CollectionEndEvent):
            self._finish(event)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchored:
                raise self._error(event, f"the alias {quoted(event.anchor)} has no anchor: put a '*' in quotes")
            node, values, characters = self.anchored[event.anchor]
            self._count(event, values, characters)
            self._attach(node)

    def _begin(self, event: Any, kind: str, typed: str = "", style: str = "") -> None:
        if event.tag is not None and event.tag not in HARMLESS_TAGS:
            raise self._error(event, f"the YAML tag {quoted(event.tag)} has no meaning here: put a '!' in quotes")
        if len(self.unfinished) > MAX_DEPTH:
            raise self._error(event, TOO_DEEP)
        start = event.start_mark.line, event.start_mark.column
        node = YamlNode(self.source, kind, start, start, typed, style)
        self.unfinished.append(_Unfinished(node, event.anchor, self.values, self.characters))
        self._count(event, 1, len(typed))

    def _finish(self, event: Any) -> None:
        done = self.unfinished.pop()
        done.node.end = event.end_mark.line, event.end_mark.column
        if done.node.kind == MAPPING:
            _merge(done.node)
        if done.anchor:
            expanded = self.values - done.values_before, self.characters - done.characters_before
            self.anchored[done.anchor] = done.node, *expanded
        self._attach(done.node)

    def _attach(self, node: YamlNode) -> None:
        (self.unfinished[-1].node.children if self.unfinished else self.documents).append(node)
        if len(self.unfinished) == 2 and len(self.unfinished[1].node.children) == MAX_AGENTS + 1:
            self._refuse_too_many_agents(self.unfinished[0].node, self.unfinished[1].node)

    def _refuse_too_many_agents(self, root: YamlNode, value: YamlNode) -> None:
        """Refuse too many agents at once, since parsing the rest of such a file would be slow."""
        if value.kind == LIST and root.children and key_identity(root.children[-1].typed) == "agents":
            raise value.error(f"the map is past the limit of {MAX_AGENTS:,} agents")

    def _count(self, event: Any, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > MAX_VALUES or self.characters > MAX_FILE_BYTES:
            limit = f"the limit of {MAX_VALUES:,} values" if self.values > MAX_VALUES else FILE_LIMIT
            raise self._error(event, f"the file, with any aliases written out, is past {limit}")

    def _error(self, event: Any, cause: str) -> FileError:
        return self.source.error(cause, event.start_mark.line + 1)


def _merge(mapping: YamlNode) -> None:
    """Replace `<<: *other` with those of the other mapping's keys that this one lacks."""
    merges = [value for key, value in mapping.pairs if key.typed == MERGE_KEY and not key.style]
    if not merges:
        return
    pairs = [(key, value) for key, value in mapping.pairs if key.typed != MERGE_KEY or key.style]
    taken = {key_identity(key.typed) for key, _ in pairs}
    for merge in merges:
        for other in merge.children if merge.kind == LIST else [merge]:
            added = [pair for pair in other.entries(MERGE_KEY, str) if key_identity(pair[0].typed) not in taken]
            taken.update(key_identity(key.typed) for key, _ in added)
            pairs += added
    mapping.children = [node for pair in pairs for node in pair]


def key_identity(key: str) -> str:
    """The form in which keys are compared: case matters for a one-letter symbol, but not for a word."""
    return key if len(key) == 1 else spelling(key)


def _syntax_error(source: Source, error: Exception) -> FileError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        for number, line in enumerate(source.lines, 1):
            if found := FORBIDDEN_CHARACTER.search(line):
                return source.error(f"the control character {quoted(found[0])} is not text", number, found.end())
        return source.error("this is not valid YAML")
    last = len(source.lines)
    number = min(error.problem_mark.line + 1, last)
    began = min(error.context_mark.line + 1, last) if error.context_mark else number
    context = error.context or ""
    if "nesting depth" in (error.problem or ""):  # the scanner reads ahead, and may meet its own limit first
        return source.error(TOO_DEEP, number)
    if "quoted" in context and re.search("escape|hexa?decimal", error.problem or ""):
        return source.error(BAD_ESCAPE, number)
    if "simple key" in context:  # the parser only notices a missing colon on the line after
        return source.error("expected 'key: value' here: add the colon, or indent the line as those above it", began)
    if source.lines[number - 1].startswith("```"):
        return source.error(
            "the ``` that a web page or a chat puts round a file is not YAML: delete such lines", number
        )
    if re.match(r" *\t", source.lines[number - 1]):
        return source.error("this line is indented with a tab, and YAML takes only spaces", number)
    for suspect in (number, number - 1):  # after a key, the parser notices one only on the next line
        if suspect and re.search(f"(^ *|[:-]){NO_BREAK_SPACE}", source.lines[suspect - 1]):
            return source.error("this line has a no-break space, as text from a web page may: type it again", suspect)
    if "flow" in context or "quoted" in context:
        advice = f"check the brackets, commas and quotes from line {began} on"
    else:
        advice = "check the indentation, and put quotes round symbols and round text with a colon"
    return source.error(f"this is not valid YAML ({error.problem}): {advice}", number)
