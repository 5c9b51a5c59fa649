"""Reading terrain that is written out as rows, none of which may be lost to YAML's comments.

`#` is both the wall and the start of a comment. Inside a `|` block it is safe; anywhere else, or on a line that is
indented too little, YAML drops the row without a word. So the text round the rows is searched for such rows too.
"""

import re
from collections import Counter
from collections.abc import Iterator

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import check_map_size
from wayscope.formats.rows import kinds_from_rows
from wayscope.formats.yaml_node import LIST, Node
from wayscope.world.grid import Ints

COMMENT = re.compile(r"(?:^|(?<=[\s\[,]))#.*")
BLOCK_ADVICE = "write 'terrain: |' and below it the rows, all indented alike"


def read_rows(root: Node, node: Node, symbols: str) -> Ints:
    rows, lines = _listed_rows(node) if node.kind == LIST else _block_rows(node)
    if not any(rows):
        raise node.error(f"terrain has no rows: {BLOCK_ADVICE}")
    width = Counter(map(len, filter(None, rows))).most_common(1)[0][0]  # so that the odd row out gets the blame
    with node.blamed():
        check_map_size(width, len(rows))

    def error_at(cause: str, y: int, x: int | None) -> WayscopeError:
        indent = node.source.lines[lines[y] - 1].find(rows[y])
        if node.style == "|":
            indent = len(node.source.lines[lines[y] - 1]) - len(rows[y])
        if x is None:
            return node.source.error(cause, lines[y])
        return node.source.error(f"{cause} (in cell {x}, {y})", lines[y], indent + x + 1 if indent >= 0 else None)

    row_lines = set(lines) if node.kind == LIST else set()
    for line, comment in comments_in(root, node, node.children if node.kind == LIST else [node]):
        lost = comment.split()[0].rstrip(",]")
        is_row = len(lost) == width and set(lost) <= set(symbols) and (width > 1 or lost == comment)
        if is_row and not (line in row_lines and _is_bare_item(node, line)):
            raise node.source.error(f"YAML takes this row for a comment: {BLOCK_ADVICE}", line)
    return kinds_from_rows(rows, width, symbols, error_at)


def comments_in(root: Node, value: Node, scalars: list[Node]) -> Iterator[tuple[int, str]]:
    """The line and text of each comment from a top-level `value`'s key to the next key, outside `scalars`."""
    lines = root.source.lines
    place = root.children.index(value)
    begin = root.children[place - 1].end
    end = root.children[place + 1].start if place + 1 < len(root.children) else (len(lines), 0)
    edges = [begin, *(edge for scalar in scalars for edge in (scalar.start, scalar.end)), end]
    for (first, from_column), (last, to_column) in zip(edges[::2], edges[1::2], strict=True):
        for line in range(first, min(last + 1, len(lines))):
            text = lines[line][from_column if line == first else 0 : to_column if line == last else None]
            if comment := COMMENT.search(text):
                yield line + 1, comment[0]


def _is_bare_item(node: Node, line: int) -> bool:
    return node.source.lines[line - 1].lstrip(" -").startswith("#")


def _listed_rows(node: Node) -> tuple[list[str], list[int]]:
    rows = []
    for item in node.children:
        row = item.text("a row of terrain").strip()
        if not row and not item.style and _is_bare_item(node, item.line):  # `- #..#` can only mean a row
            row = node.source.lines[item.line - 1].lstrip(" -").split(" #")[0].rstrip()
        rows.append(row)
    return rows, [item.line for item in node.children]


def _block_rows(node: Node) -> tuple[list[str], list[int]]:
    """The rows of a `|` block, or of text in quotes with `\\n` between them."""
    rows = [row.rstrip() for row in node.typed.rstrip().split("\n")]
    blank_before = next((place for place, row in enumerate(rows) if row), len(rows))
    rows = rows[blank_before:]
    if node.style == "|":
        first = node.line + 1 + blank_before
        return rows, list(range(first, first + len(rows)))
    if node.end[0] > node.start[0] and any(" " in row for row in rows):
        raise node.error(f"YAML joins these rows into one line: {BLOCK_ADVICE}")
    return rows, [node.line] * len(rows)
