"""The outline of a map file's text: which lines each key and each list item takes, and where the comments are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wayscope.formats.native.terrain import UNQUOTED_ROW, Span, comments_outside
from wayscope.formats.parsing.yaml_tree import LIST, SCALAR, YamlNode, key_identity

Address = tuple[str | int, ...]  # the keys and list places that lead to an entry, such as ("agents", 0, "goal")
Numbering = Mapping[Address, list[int]]  # for some lists, the number to give each item in place of its place


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    """A key with its value, or an item of a list."""

    address: Address
    first: int  # its first line, from 0
    end: int  # the line after its last, counting the comments that follow it


def entries_of(root: YamlNode, numbering: Numbering) -> dict[Address, OutlineEntry]:
    """Every entry, in the order of the text. A one-line value has no inner entries, and an alias adds none."""
    entries: dict[Address, OutlineEntry] = {}
    seen: set[YamlNode] = set()

    def visit(parent: YamlNode, address: Address, end: int) -> None:
        parts: list[tuple[str | int, YamlNode, YamlNode]]
        if parent.kind == LIST:
            numbers = numbering.get(address, range(len(parent.children)))
            parts = [(number, item, item) for number, item in zip(numbers, parent.children, strict=True)]
        else:
            parts = [(key_identity(key.typed), key, value) for key, value in parent.pairs]
        parts = [part for part in parts if part[1] not in seen]
        seen.update(head for _, head, _ in parts)
        next_lines = [head.start[0] for _, head, _ in parts[1:]] + [end]
        for (step, head, value), next_line in zip(parts, next_lines, strict=False):
            entry = OutlineEntry((*address, step), head.start[0], max(next_line, head.start[0] + 1))
            entries[entry.address] = entry
            if value.children and (value.start[0], value.end[0]) != (entry.first, entry.first):
                visit(value, entry.address, entry.end)

    visit(root, (), len(root.source.lines))
    return entries


def comments_of(root: YamlNode) -> dict[int, str]:
    """Every comment in the file, by its line from 0."""
    lines = root.source.lines
    found = comments_outside(lines, ((0, 0), (len(lines), 0)), _values_in(root))
    return {line - 1: comment for line, comment in found}


def _values_in(root: YamlNode) -> Iterator[Span]:
    """The stretches of text in which a `#` starts no comment."""
    waiting = [root]
    while waiting:
        parent = waiting.pop()
        for node in parent.children:
            line = node.start[0]
            if node.kind != SCALAR:
                waiting.append(node)
            elif node.style in ("|", ">"):  # a comment may follow the sign
                yield (line + 1, 0), node.end
            elif parent.kind == LIST and not node.typed and (row := UNQUOTED_ROW.match(root.source.lines[line])):
                yield (line, row.start(1)), (line, row.end(1))
            else:
                yield node.start, node.end
