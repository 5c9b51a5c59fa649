"""Reading a cell, which a map file may write as `[3, 4]`, `3,4` or `(3, 4)`."""

from wayscope.base.errors import quoted
from wayscope.formats.parsing.yaml_tree import LIST, MAPPING, YamlNode, whole_number
from wayscope.world.grid import Cell


def read_cell(node: YamlNode, what: str) -> Cell:
    wanted = "a cell [x, y] of two whole numbers"
    if node.kind == MAPPING:
        raise node.mismatch(what, wanted)
    parts = [item.typed for item in node.children] if node.kind == LIST else node.typed.strip("()[] ").split(",")
    numbers = [whole_number(part) for part in parts]
    if len(numbers) != 2 or numbers[0] is None or numbers[1] is None:
        raise node.error(f"{what} must be {wanted}, not {quoted(', '.join(part.strip() for part in parts))}")
    return numbers[0], numbers[1]


def read_cells(node: YamlNode, what: str) -> list[Cell]:
    """One cell, or a list of them."""
    is_list = node.kind == LIST and any(item.kind == LIST or "," in item.typed for item in node.children)
    return [read_cell(item, what) for item in (node.children if is_list else [node])]
