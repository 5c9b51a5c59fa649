"""Changing a JSON text so that it holds a new value, and leaving every part that is the same as it was written."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

DECODER = json.JSONDecoder()
BETWEEN = re.compile(r"[\s,:]*")
NUMBER = re.compile(r"[0-9]+")


class Member(NamedTuple):
    """A key of an object with its value, or an item of an array."""

    lead: str  # the text from the end of the one before to the value, without the comma
    key: Any  # by which it is known in the new value
    value: Any
    text: str


def laid_out(value: Any, indent: str = "") -> str:
    """New JSON with a key on each line, so that it can be diffed, but with all of a layer's tiles on one line."""
    inner = indent + " "
    if isinstance(value, dict) and any(one and isinstance(one, dict | list) for one in value.values()):
        lines = (f"{inner}{json.dumps(key)}: {laid_out(one, inner)}" for key, one in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + laid_out(one, inner) for one in value) + f"\n{indent}]"
    return json.dumps(value, separators=(",", ":"))


def rewritten(text: str, new: Any) -> str:
    start = len(text) - len(text.lstrip())
    old, end = DECODER.raw_decode(text, start)
    return text[:start] + _rewritten(text[start:end], old, new, "") + text[end:]


def with_numbers(text: str, numbers: Mapping[int, int]) -> str:
    """A text of whole numbers, with others in some places. The places count its numbers from 0."""
    found = NUMBER.finditer(text)
    pieces = []
    passed = end = 0
    for place in sorted(numbers):
        number = next(islice(found, place - passed, None))
        pieces += [text[end : number.start()], str(numbers[place])]
        passed, end = place + 1, number.end()
    return "".join([*pieces, text[end:]])


def _rewritten(text: str, old: Any, new: Any, indent: str) -> str:
    if old == new:
        return text
    if type(old) is not type(new) or not (old and new and isinstance(old, dict | list)):
        return laid_out(new, indent)
    if isinstance(old, list) and len(old) == len(new) and all(type(one) is int for one in old):
        return with_numbers(text, {place: one for place, one in enumerate(new) if one != old[place]})
    members = list(_members(text, old))
    by_key = {member.key: member for member in members}
    last = members[-1].lead
    blank = last[: len(last) - len(last.lstrip())]  # what the file puts before a member
    indent = blank.rpartition("\n")[2]
    pieces = []
    for key, value in new.items() if isinstance(new, dict) else zip(_keys(new), new, strict=True):
        if member := by_key.get(key):
            pieces.append(member.lead + _rewritten(member.text, member.value, value, indent))
        else:
            pieces.append(blank + (f"{json.dumps(key)}:" if isinstance(new, dict) else "") + laid_out(value, indent))
    return text[0] + ",".join(pieces) + text[len(text[:-1].rstrip()) :]


def _members(text: str, whole: dict[str, Any] | list[Any]) -> Iterator[Member]:
    keys = iter(_keys(whole)) if isinstance(whole, list) else None
    end = 1
    while (start := _skip(text, end)) < len(text) - 1:
        key, start = (next(keys), start) if keys else DECODER.raw_decode(text, start)
        start = _skip(text, start)
        lead = text[end:start].partition(",")[2] if end > 1 else text[end:start]
        value, end = DECODER.raw_decode(text, start)
        yield Member(lead, key, value, text[start:end])


def _skip(text: str, place: int) -> int:
    return BETWEEN.match(text, place).end()  # type: ignore[union-attr]


def _keys(items: list[Any]) -> list[tuple[str, int]]:
    """Tells an array's items apart by their ids or names, and those that share one by their order."""
    counts: dict[str, int] = {}
    keys = []
    for item in items:
        label = str(item.get("id", item.get("name"))) if isinstance(item, dict) else ""
        counts[label] = counts.get(label, 0) + 1
        keys.append((label, counts[label]))
    return keys
