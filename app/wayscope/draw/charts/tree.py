"""Draws a tree of labelled nodes from the top down: a search's, or the constraint tree of CBS."""

from collections.abc import Callable, Sequence

from pygame import Rect

from wayscope.base.tree import TreeNode
from wayscope.draw.charts.plot import Pen, draw_line
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import WHITE, Colour, mix

NODE_HEIGHT, DETAIL_HEIGHT, WIDEST_PITCH, TALLEST_GAP = 20, 12, 120, 32
LABELLED_GAP, LABELLED_PITCH = 13, 64  # the least room in which the edges get their labels
USUAL_PITCH = 96


def room_in(rect: Rect) -> tuple[int, int]:
    """How many levels and leaves fit, of nodes that have a second line."""
    pitch = NODE_HEIGHT + DETAIL_HEIGHT + LABELLED_GAP
    return max((rect.height - 16 + LABELLED_GAP) // pitch, 2), max(rect.width // USUAL_PITCH, 2)


def draw_tree(
    painter: Painter, rect: Rect, nodes: Sequence[TreeNode], colour_of: Callable[[int], Colour] | None = None
) -> list[Rect]:
    """Return each node's box. `colour_of` gives an agent's. Too wide a tree is cut round its current node."""
    theme = painter.theme
    columns, depths = _layout(nodes)
    titles = [min(painter.width_of(node.title, 11), WIDEST_PITCH) + 6 for node in nodes]
    widths = [
        max(title + painter.width_of(node.label, 12, True), painter.width_of(node.detail, 10)) + 14
        for title, node in zip(titles, nodes, strict=True)
    ]
    height = NODE_HEIGHT + DETAIL_HEIGHT * any(node.detail for node in nodes)
    narrowest = max(widths) + 4
    pitch = min(max(rect.width / (max(columns) + 1), narrowest), max(WIDEST_PITCH, narrowest))
    drop = min((rect.height - height - 16) / max(max(depths), 1), height + TALLEST_GAP)
    spare = rect.width - pitch * (max(columns) + 1)
    current = next((column for column, node in zip(columns, nodes, strict=True) if node.state == "current"), 0)
    shift = spare / 2 if spare >= 0 else min(max(rect.width / 2 - pitch * (current + 0.5), spare), 0)
    boxes = [
        Rect(0, 0, width, height).move_to(midtop=(rect.x + shift + pitch * (column + 0.5), rect.y + 8 + drop * depth))
        for column, depth, width in zip(columns, depths, widths, strict=True)
    ]
    looks = {  # a fill, a border and an ink
        "current": (theme.accent, theme.accent, WHITE),
        "open": (mix(theme.panel, theme.open, 0.15), theme.open, theme.text),
        "closed": (theme.control, theme.hover, theme.muted),
        "failed": (theme.panel, theme.trap, theme.trap),
        "replaced": (theme.panel, theme.hover, theme.faint),
    }
    colours = [
        colour_of(node.agent)
        if colour_of and node.agent is not None
        else theme.path
        if node.is_on_branch
        else theme.faint
        for node in nodes
    ]
    with painter.clipped(rect):
        for node, box, colour in zip(nodes, boxes, colours, strict=True):
            if node.parent is not None:
                draw_line(painter, [box.midtop, boxes[node.parent].midbottom], Pen(colour, "", ()))
            elif node.goes_on_above:
                painter.fill(Rect(box.centerx - 1, rect.y, 2, box.y - rect.y), colour)
        for node, box, title, colour in zip(nodes, boxes, titles, colours, strict=True):
            fill, border, ink = looks[node.state]
            if (
                node.parent is not None
                and node.edge_label
                and drop - height >= LABELLED_GAP
                and pitch >= LABELLED_PITCH
            ):
                middle = box.centerx, box.y - 7
                painter.fill(Rect(0, 0, painter.width_of(node.edge_label, 10), 11).move_to(center=middle), theme.panel)
                painter.text(node.edge_label, middle, theme.path if node.agent is None else colour, 10, align="centre")
            painter.box(box, fill, theme.path if node.is_on_branch and node.state != "current" else border, 6)
            line = box.y + NODE_HEIGHT // 2
            painter.text(node.title, (box.x + 6, line), mix(fill, ink, 0.9), 11, room=title - 4)
            painter.text(node.label, (box.right - 6, line), ink, 12, True, "right")
            painter.text(node.detail, (box.centerx, box.bottom - 8), mix(fill, ink, 0.75), 10, align="centre")
            if node.state == "replaced":
                painter.fill(Rect(box.x + 4, line, box.width - 8, 1), ink)
            if node.is_folded:
                painter.icon("ellipsis", (box.right - 8, box.bottom + 5), 11, theme.muted)
    return boxes


def _layout(nodes: Sequence[TreeNode]) -> tuple[list[float], list[int]]:
    """Each node's column and depth. The leaves are side by side, and a parent is midway above its children."""
    children: list[list[int]] = [[] for _ in nodes]
    depths = [0] * len(nodes)
    for place, node in enumerate(nodes):
        if node.parent is not None:
            children[node.parent].append(place)
            depths[place] = depths[node.parent] + 1
    columns, leaves = [0.0] * len(nodes), 0
    waiting = [place for place, node in enumerate(nodes) if node.parent is None][::-1]
    while waiting:
        place = waiting.pop()
        waiting += reversed(children[place])
        if not children[place]:
            columns[place] = leaves
            leaves += 1
    for place in reversed(range(len(nodes))):
        if children[place]:
            columns[place] = (columns[children[place][0]] + columns[children[place][-1]]) / 2
    return columns, depths
