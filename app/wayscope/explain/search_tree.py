"""The search tree of a recording. Each time that a state is opened, the tree gains a node below the one being expanded.

So a state that is reached again more cheaply has two nodes, as it does in a textbook's figure.
"""

from dataclasses import dataclass

import numpy as np

from wayscope.base.prose import figure
from wayscope.base.tree import NodeState, TreeNode
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.world.grid import Ints

MOST_LISTED = 2000  # of the open list. Past that, a node counts as open until the recording says otherwise


@dataclass(frozen=True, eq=False)
class SearchTree:
    """A node is the event that opened it. Each array has an entry for every event."""

    trace: Trace
    parents: Ints
    earlier: Ints  # the last event that marked the same state
    later: Ints  # the next, or the length of the trace
    opened_by: Ints  # the last that opened the same state, which for an expansion is its node
    by_parent: Ints  # the nodes, in the order of their parents
    sorted_parents: Ints

    def children(self, node: int, done: int) -> list[int]:
        first, end = np.searchsorted(self.sorted_parents, (node, node + 1))
        return [child for child in self.by_parent[first:end].tolist() if child < done]

    def branch(self, node: int, most: int) -> list[int]:
        """The last so many nodes on the way down to `node`."""
        nodes = [node]
        while len(nodes) < most and self.parents[nodes[-1]] != NO_EVENT:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]

    def step_of(self, node: int) -> int:
        """The step that expands it, or if none does, the one that opens it."""
        trace, later = self.trace, self.later[node : node + 1]
        is_expanded = later[0] < len(trace) and trace.marks(later)[0] == Mark.CLOSED
        return int(np.searchsorted(trace.step_ends, later[0] if is_expanded else node, "right"))


def search_tree_of(trace: Trace) -> SearchTree:
    count, marks, states = len(trace), trace.marks(slice(None)), trace.view.nodes_of(trace).astype(np.int64)
    events, marking, nodes = np.arange(count), np.flatnonzero(marks), np.flatnonzero(marks == Mark.OPEN)
    earlier, later, opened_by = np.full(count, NO_EVENT), np.full(count, count), np.full(count, NO_EVENT)
    earlier[marking] = _latest(marking, states[marking], marking - 1, states[marking])
    has_earlier = earlier != NO_EVENT
    later[earlier[has_earlier]] = events[has_earlier]
    opened_by[marking] = _latest(nodes, states[nodes], marking, states[marking])

    # The parent is nearly always the state being expanded. Otherwise, as in Theta*, only its cell is known.
    expanding = np.maximum.accumulate(np.where(marks == Mark.CLOSED, events, 0))[nodes]
    parents = np.full(count, NO_EVENT)
    is_expanding = (trace.states[expanding] == trace.parents[nodes]) & (marks[expanding] == Mark.CLOSED)
    by_cell = _latest(nodes, trace.states[nodes], nodes - 1, trace.parents[nodes])
    parents[nodes] = np.where(is_expanding, opened_by[expanding], by_cell)
    by_parent = nodes[np.argsort(parents[nodes], kind="stable")]
    return SearchTree(trace, parents, earlier, later, opened_by, by_parent, parents[by_parent])


def _latest(events: Ints, keys: Ints, until: Ints, wanted: Ints) -> Ints:
    """For each of `wanted`, the last of `events` that has that key and is no later than `until`; or NO_EVENT."""
    known = np.append(-1 << 40, np.sort(keys.astype(np.int64) << 32 | events))
    found = known[np.searchsorted(known, (wanted.astype(np.int64) << 32) + until, "right") - 1]
    return np.where(found >> 32 == wanted, found & 0xFFFFFFFF, NO_EVENT)


def shown_part(tree: SearchTree, replay: Replay, levels: int, leaves: int) -> tuple[list[int], list[TreeNode]]:
    """The events and the nodes of as much as fits round the current branch. What was expanded last unfolds first."""
    trace, done = tree.trace, replay.events_done
    closings = np.flatnonzero(trace.marks(slice(max(done - 4096, 0), done)) == Mark.CLOSED) + max(done - 4096, 0)
    current = int(tree.opened_by[closings[-1]]) if len(closings) else NO_EVENT
    size, head = trace.view.open_list(replay, MOST_LISTED)
    roots = tree.children(NO_EVENT, done)
    if roots and roots[-1] > (closings[-1] if len(closings) else NO_EVENT):  # it has just begun, or begun again
        current = NO_EVENT
    if current == NO_EVENT and not roots:
        return [], []
    branch = tree.branch(roots[-1] if current == NO_EVENT else current, levels - bool(tree.children(current, done)))
    tops = roots if len(roots) == 2 and trace.view.side_of(roots[0]) and branch[0] in roots else branch[:1]
    depths = dict.fromkeys(tops, 0) | {node: depth for depth, node in enumerate(branch)}
    waiting, width = set(depths), len(tops)
    while waiting:
        node = max(waiting, key=lambda one: (one == current, tree.later[one]))
        waiting.remove(node)
        children = tree.children(node, done)
        new = np.array([child for child in children if child not in depths], np.int64)
        is_leaf = len(new) == len(children)  # so its first child takes no more room
        room = max(leaves - width, 0) + is_leaf if depths[node] + 1 < levels else 0
        if len(new) <= room or node in branch:  # on the branch, some of the children are better than none
            new = new[np.lexsort((trace.ranks(new), tree.later[new] >= done))][:room]
            depths |= dict.fromkeys(new.tolist(), depths[node] + 1)
            waiting.update(new.tolist())
            width += max(len(new) - is_leaf, 0)

    def state_of(node: int) -> NodeState:
        later = tree.later[node : node + 1]
        if node == current:
            return "current"
        if later[0] < done:
            return "closed" if trace.marks(later)[0] == Mark.CLOSED else "replaced"
        return "open" if size > MOST_LISTED or node in head else "replaced"

    events = sorted(depths)
    places = {node: place for place, node in enumerate(events)}
    return events, [
        TreeNode(
            trace.view.row_label(trace, node),
            places.get(int(tree.parents[node])),
            figure(rank, 1),
            _how_opened(tree, node),
            state_of(node),
            any(child not in places for child in tree.children(node, done)),
            goes_on_above=tree.parents[node] != NO_EVENT and node in tops,
            is_on_branch=current != NO_EVENT and node in branch,
            detail=_g_and_h(trace, node),
        )
        for node, rank in zip(events, trace.ranks(np.array(events)).tolist(), strict=True)
    ]


def _how_opened(tree: SearchTree, node: int) -> str:
    earlier = tree.earlier[node : node + 1]
    if earlier[0] == NO_EVENT or tree.trace.g[node] >= tree.trace.g[earlier[0]]:
        return ""
    return {Mark.OPEN: "improved", Mark.CLOSED: "reopened"}.get(Mark(tree.trace.marks(earlier)[0]), "")


def _g_and_h(trace: Trace, node: int) -> str:
    columns = (("g", trace.g, trace.narration.shows_g), ("h", trace.h, trace.narration.shows_h))
    return "  ".join(f"{name} {figure(column[node], 1)}" for name, column, is_shown in columns if is_shown)
