"""Keeps the comments of a map file when the map is saved again.

Each comment belongs to an entry of the old file: it is above it, beside it or below it. It is put in the same place
by that entry in the new file. The new file's own lines are not changed, so its values stay as they were written.

ruamel.yaml's round trip (0.19) cannot do this job. It ties a comment to the token before it, so the comment above an
agent passes to another agent when agents are removed or reordered. It also drops comments in some places, such as
inside a list in brackets that spans several lines, even if nothing is changed.
"""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from wayscope.base.errors import WayscopeError
from wayscope.formats.native.cells import read_cells
from wayscope.formats.native.outline import Address, Numbering, OutlineEntry, comments_of, entries_of
from wayscope.formats.native.read import map_from_tree
from wayscope.formats.native.terrain import UNQUOTED_WALL_ENTRY, looks_like_row, symbols_of
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import LIST, YamlNode, key_identity, parse_yaml
from wayscope.world.agent import default_name
from wayscope.world.grid import Cell
from wayscope.world.map import Map

INDENT = "  "
DISABLED_ITEM = re.compile(r" *#+ *- ")  # such as an agent that is commented out
OPENS_BLOCK = re.compile(r": \|-?$")

Entries = dict[Address, OutlineEntry]


@dataclass(frozen=True)
class Comment:
    address: Address  # of its entry. The comments that open the file have the empty one
    side: Literal["above", "beside", "below"]
    text: str  # with the blanks before it. An empty line next to a comment counts as a comment with no text
    subject: str = ""  # what it was beside


def with_comments(new: YamlNode, world: Map, old_text: str) -> list[str]:
    """The lines of `new`, which reads as `world`, with every comment of `old_text`."""
    old = parse_yaml(Source.from_text(old_text, ""))
    old_entries = entries_of(old, new_places(old, new))
    found = comments_of(old)
    comments = list(_attached(old.source.lines, found, old_entries))
    entries = entries_of(new, {})
    bare_lines = [line.removesuffix(found.get(number, "")).rstrip() for number, line in enumerate(old.source.lines)]
    omitted = list(_omitted_keys(comments, bare_lines, old_entries, new.source.lines, entries))
    if restated := _with_defaults(new.source.lines, omitted, world):
        new = restated
        entries = entries_of(new, {})
    return _placed(comments, new.source.lines, entries, world)


def _attached(lines: Sequence[str], found: dict[int, str], entries: Entries) -> Iterator[Comment]:
    """The comments in the order of the file, each with the entry that it belongs to."""
    outermost: dict[int, Address] = {}  # of the entries that begin on a line
    for entry in entries.values():
        outermost.setdefault(entry.first, entry.address)
    starts = sorted(outermost)
    alone = {line for line, comment in found.items() if lines[line].lstrip() == comment}
    empty = {near for line in alone for near in (line - 1, line + 1) if 0 < near < len(lines) and not lines[near]}

    for place, group in groupby(sorted({*found, *empty}), lambda line: bisect_right(starts, line)):
        numbers = list(group)
        before = outermost[starts[place - 1]] if place else ()
        after = outermost[starts[place]] if place < len(starts) else None
        if not (before and after):
            last_below = numbers[-1]
        elif after[: len(before)] == before:  # nothing ends between a key and its first entry
            last_below = -1
        else:
            closing = [line for line in numbers if line in alone and _ends_a_block(lines[line], lines[starts[place]])]
            last_below = max(closing, default=-1)
        for line in numbers:
            if line not in alone and line not in empty:
                subject = lines[line].removesuffix(found[line]).rstrip()
                yield Comment(before, "beside", lines[line].removeprefix(subject), subject)
            elif after and line > last_below:
                yield Comment(after, "above", lines[line])
            else:
                yield Comment(_left_behind(before, after), "below", lines[line])


def _ends_a_block(comment: str, next_line: str) -> bool:
    """Whether a comment on a line of its own is about what came before it, and not about the next line."""
    if DISABLED_ITEM.match(comment) and not next_line.lstrip().startswith("- "):
        return True
    return _indent_of(comment) > _indent_of(next_line)


def _left_behind(before: Address, after: Address | None) -> Address:
    """The outermost entry that ends between two lines."""
    depth = 1
    while after and depth < len(before) and before[:depth] == after[:depth]:
        depth += 1
    return before[:depth]


def _nearest(address: Address, entries: Entries) -> Address:
    """`address` itself if it exists, or else the innermost entry that encloses it, or else the empty address."""
    while address and address not in entries:
        address = address[:-1]
    return address


def _omitted_keys(
    comments: Sequence[Comment], old_lines: Sequence[str], old_entries: Entries, lines: Sequence[str], entries: Entries
) -> Iterator[tuple[int, list[str]]]:
    """The old lines of each key that has a comment and was not written, with the line that they would go before."""
    missing = set()
    for comment in comments:
        if comment.text and comment.side != "below" and comment.address not in entries:
            missing.add(comment.address[: len(_nearest(comment.address, entries)) + 1])
    next_place: dict[Address, int] = {(): 1}  # in each mapping: after the last of its old keys that was written
    for address, old in old_entries.items():
        parent = address[:-1]
        if written := entries.get(address):
            next_place[parent] = written.end
            next_place[address] = written.first + 1
        elif address in missing and isinstance(address[-1], str):
            if parent and not lines[entries[parent].first].endswith(":"):
                continue  # its mapping is written on one line
            typed = [line for line in old_lines[old.first : old.end] if line]
            margin = _indent_of(typed[0])
            yield next_place[parent], [INDENT * len(parent) + line[margin:] for line in typed]


def _with_defaults(lines: Sequence[str], omitted: list[tuple[int, list[str]]], world: Map) -> YamlNode | None:
    """Put back the omitted keys that only state a default, which are those that leave the map unchanged."""

    def restated(keys: list[tuple[int, list[str]]]) -> YamlNode | None:
        longer = list(lines)
        for place, typed in reversed(sorted(keys, key=lambda key: key[0])):  # noqa: C413 - ties keep their order
            longer[place:place] = typed
        try:
            root = parse_yaml(Source.from_text("\n".join(longer), ""))
            return root if map_from_tree(root) == world else None
        except WayscopeError:
            return None

    if not omitted:
        return None
    if with_all := restated(omitted):
        return with_all
    defaults: list[tuple[int, list[str]]] = []
    best = None
    for key in omitted:
        if root := restated([*defaults, key]):
            defaults.append(key)
            best = root
    return best


def _placed(comments: Sequence[Comment], lines: Sequence[str], entries: Entries, world: Map) -> list[str]:
    """Insert the comments into the new lines.

    If a comment's entry is gone, it goes to the end of the enclosing entry, with a copy of the line that it was beside.
    """
    below: dict[int, list[str]] = defaultdict(list)  # these two by the line that they come before
    above: dict[int, list[str]] = defaultdict(list)
    beside: dict[int, str] = defaultdict(str)
    for comment in comments:
        entry = _entry_for(comment.address, lines, entries)
        if entry and comment.side == "beside":
            beside[entry.first] += comment.text if comment.text[0].isspace() else f" {comment.text}"
        elif entry and comment.side == "above":
            above[entry.first].append(_no_deeper(comment.text, _indent_of(lines[entry.first])))
        else:
            text = f"# {comment.subject.strip()}{comment.text}" if comment.side == "beside" else comment.text
            if holder := entries.get(_nearest(comment.address, entries)):
                below[holder.end].append(text)
            else:
                below[len(lines) if comment.address else 0].append(text)

    symbols = symbols_of(world.legend) + "".join(resource.symbols for resource in world.resources)
    block_indents = {entry.end: _indent_of(lines[entry.first]) for entry in _blocks(entries, lines)}
    placed = []
    for number, line in enumerate([*lines, ""]):
        for text in _without_stray_blanks([*below[number], *above[number]]):
            if number in block_indents:
                placed.append(_after_a_block(text, block_indents[number], world.width, symbols))
            else:
                placed.append(text.lstrip() if UNQUOTED_WALL_ENTRY.match(text) else text)
        remark = beside[number]
        if remark and OPENS_BLOCK.search(line) and looks_like_row(remark.lstrip(), world.width, symbols):
            remark = f" #{remark}"
        placed.append(line + remark)
    return "\n".join(placed).strip("\n").split("\n")


def _entry_for(address: Address, lines: Sequence[str], entries: Entries) -> OutlineEntry | None:
    """The entry to attach a comment to. A part of a value that is now on one line counts as the whole value."""
    entry = entries.get(_nearest(address, entries))
    if entry and entry.address != address and not lines[entry.first].endswith(("}", "]")):
        return None
    return entry


def _without_stray_blanks(texts: list[str]) -> list[str]:
    """Drop the empty lines that are not next to a comment."""
    return [text for place, text in enumerate(texts) if any(texts[max(place - 1, 0) : place + 2])]


def _blocks(entries: Entries, lines: Sequence[str]) -> Iterator[OutlineEntry]:
    return (entry for entry in entries.values() if OPENS_BLOCK.search(lines[entry.first]))


def _after_a_block(text: str, key_indent: int, width: int, symbols: str) -> str:
    """Adjust a comment that follows a `|` block, so that it is not read as one more row."""
    if text and looks_like_row(text.lstrip(), width, symbols):
        text = text.replace("#", "# #", 1)
    return _no_deeper(text, key_indent)


def _no_deeper(text: str, indent: int) -> str:
    return " " * min(_indent_of(text), indent) + text.lstrip()


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


# Matching the old file's agents and traps to the new file's, so that a comment follows its subject.

Clues = Sequence[Sequence[Hashable]]  # for each item, what it can be recognised by, the surest first


def new_places(old: YamlNode, new: YamlNode) -> Numbering:
    """The place in `new` of each agent, trap, edge and portal of `old`. One that is gone has a negative number."""
    old_traps = _trap_cells(old)
    new_traps = _trap_cells(new)
    if set(_from_first(old_traps)) == set(_from_first(new_traps)):  # a resize moves them all alike
        old_traps = _from_first(old_traps)
        new_traps = _from_first(new_traps)
    return {
        ("agents",): _matched(_agent_clues(old), _agent_clues(new)),
        ("traps",): _matched([[cell] for cell in old_traps], [[cell] for cell in new_traps]),
        **{
            (key_identity(key),): _matched(_end_clues(old, key), _end_clues(new, key))
            for key in ("fences", "one_way", "portals", "edges")
        },
    }


def _end_clues(root: YamlNode, key: str) -> Clues:
    def ends_of(item: YamlNode) -> tuple[Hashable, ...]:
        return tuple(map(_place, item.children[:2] if item.kind == LIST else [item.child("from"), item.child("to")]))

    return [[ends, frozenset(ends)] for ends in map(ends_of, _items(root, key))]


def _place(node: YamlNode | None) -> tuple[str, ...]:
    """A cell, a node's name or a list of them, however it is punctuated."""
    if node and node.children:
        return tuple(word for child in node.children for word in _place(child))
    return tuple(re.findall(r"[^\s,()\[\]]+", node.typed)) if node else ()


def _items(root: YamlNode, key: str) -> list[YamlNode]:
    node = root.child(key)
    return node.children if node and node.kind == LIST else []


def _trap_cells(root: YamlNode) -> list[Cell]:
    return [read_cells(at, "at")[0] for item in _items(root, "traps") if (at := item.child("at"))]


def _from_first(cells: list[Cell]) -> list[Cell]:
    first_x, first_y = min(cells, default=(0, 0))
    return [(x - first_x, y - first_y) for x, y in cells]


def _agent_clues(root: YamlNode) -> Clues:
    """What identifies each agent: its name if it was moved, and its start and goal if it was renamed."""
    clues = []
    for number, item in enumerate(_items(root, "agents"), 1):
        typed = item.child("name")
        name = typed.typed if typed and not typed.is_blank else default_name(number)
        ends = _place(item.child("start")), _place(item.child("goal"))
        clues.append([(name, ends), name, ends])
    return clues


def _matched(old: Clues, new: Clues) -> list[int]:
    """For each old item, the index of the new item that it matches, or a unique negative number."""
    places = [-1 - place for place in range(len(old))]
    for clue in range(len(old[0]) if old else 0):
        taken = set(places)
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, clues in enumerate(new):
            if place not in taken:
                free[clues[clue]].append(place)
        for place, clues in enumerate(old):
            if places[place] < 0 and free[clues[clue]]:
                places[place] = free[clues[clue]].popleft()
    return places
