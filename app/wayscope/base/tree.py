"""A tree of labelled nodes, as data that any layer can make and `draw/charts/tree.py` draws."""

from typing import Literal, NamedTuple

NodeState = Literal["open", "closed", "current", "failed", "replaced"]


class TreeNode(NamedTuple):
    """In a list of them, a parent comes before its children."""

    title: str
    parent: int | None  # a place in that list
    label: str  # the value that it is ordered by
    edge_label: str
    state: NodeState
    is_folded: bool  # it has children that are left out
    goes_on_above: bool = False  # it has a parent that is left out
    agent: int | None = None  # whose colour the edge to it has
    is_on_branch: bool = False  # from the root to the current node
    detail: str = ""  # a second line
