"""Which agents and traps of a map file are which of an earlier one, so that a comment can follow its subject."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.outline import Numbering
from wayscope.formats.parsing.yaml_tree import LIST, YamlNode
from wayscope.world.agent import default_name
from wayscope.world.grid import Cell

Clues = Sequence[Sequence[Hashable]]  # for each item, what it can be recognised by, the surest first


def new_places(old: YamlNode, new: YamlNode) -> Numbering:
    """The place in `new` of each agent and trap of `old`. One that is gone has a negative number of its own."""
    old_traps = _trap_cells(old)
    new_traps = _trap_cells(new)
    if set(_from_first(old_traps)) == set(_from_first(new_traps)):  # a resize moves them all alike
        old_traps = _from_first(old_traps)
        new_traps = _from_first(new_traps)
    return {
        ("agents",): _matched(_agent_clues(old), _agent_clues(new)),
        ("traps",): _matched([[cell] for cell in old_traps], [[cell] for cell in new_traps]),
    }


def _items(root: YamlNode, key: str) -> list[YamlNode]:
    node = root.child(key)
    return node.children if node and node.kind == LIST else []


def _cell(item: YamlNode, key: str) -> Cell:
    node = item.child(key)
    assert node, "both files have been read as maps"
    return read_cell(node, key)


def _trap_cells(root: YamlNode) -> list[Cell]:
    return [_cell(item, "at") for item in _items(root, "traps")]


def _from_first(cells: list[Cell]) -> list[Cell]:
    first_x, first_y = min(cells, default=(0, 0))
    return [(x - first_x, y - first_y) for x, y in cells]


def _agent_clues(root: YamlNode) -> Clues:
    """An agent that was moved is known by its name, and one that was renamed by its start and goal."""
    clues = []
    for number, item in enumerate(_items(root, "agents"), 1):
        typed = item.child("name")
        name = typed.typed if typed and not typed.is_blank else default_name(number)
        ends = _cell(item, "start"), _cell(item, "goal")
        clues.append([(name, ends), name, ends])
    return clues


def _matched(old: Clues, new: Clues) -> list[int]:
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
