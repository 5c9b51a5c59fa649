"""Draws a tree of labelled nodes from the top down."""

from collections.abc import Callable, Sequence

from pygame import Rect

from wayscope.agents.planning_trace import TreeNode
from wayscope.draw.charts.plot import Pen, draw_line
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import WHITE, Colour, mix

NODE_HEIGHT, WIDEST_PITCH, TALLEST_PITCH = 20, 120, 52
LABELLED_DROP, LABELLED_PITCH = 33, 84  # the least room in which the edges get their labels


def draw_tree(painter: Painter, rect: Rect, nodes: Sequence[TreeNode], colour_of: Callable[[int], Colour]) -> None:
    """`colour_of` gives an agent's. If the tree is too wide, the part round the current node is shown."""
    theme = painter.theme
    columns, depths = _layout(nodes)
    numbers = [painter.width_of(f"{node.number}", 10) + 6 for node in nodes]
    widths = [number + painter.width_of(node.label, 12, True) + 14 for number, node in zip(numbers, nodes, strict=True)]
    narrowest = max(widths) + 4
    pitch = min(max(rect.width / (max(columns) + 1), narrowest), max(WIDEST_PITCH, narrowest))
    drop = min((rect.height - NODE_HEIGHT - 16) / max(max(depths), 1), TALLEST_PITCH)
    spare = rect.width - pitch * (max(columns) + 1)
    current = next((column for column, node in zip(columns, nodes, strict=True) if node.state == "current"), 0)
    shift = spare / 2 if spare >= 0 else min(max(rect.width / 2 - pitch * (current + 0.5), spare), 0)
    centres = [
        (rect.x + shift + pitch * (column + 0.5), rect.y + 8 + NODE_HEIGHT / 2 + drop * depth)
        for column, depth in zip(columns, depths, strict=True)
    ]
    looks = {  # a fill, a border and an ink
        "current": (theme.accent, theme.accent, WHITE),
        "open": (mix(theme.panel, theme.open, 0.15), theme.open, theme.text),
        "closed": (theme.control, theme.hover, theme.muted),
        "failed": (theme.panel, theme.trap, theme.trap),
    }
    with painter.clipped(rect):
        for node, centre in zip(nodes, centres, strict=True):
            colour = theme.faint if node.agent is None else colour_of(node.agent)
            if node.parent is not None:
                draw_line(painter, [centre, centres[node.parent]], Pen(colour, "", ()))
            elif node.agent is not None:  # the tree goes on above
                painter.fill(Rect(centre[0] - 1, rect.y, 2, centre[1] - rect.y), colour)
        for node, (x, y), width, number in zip(nodes, centres, widths, numbers, strict=True):
            fill, border, ink = looks[node.state]
            box = Rect(0, 0, width, NODE_HEIGHT).move_to(center=(round(x), round(y)))
            if node.parent is not None and node.agent is not None and drop >= LABELLED_DROP and pitch >= LABELLED_PITCH:
                middle = round((x + centres[node.parent][0]) / 2), round(y - drop / 2)
                painter.fill(Rect(0, 0, painter.width_of(node.edge_label, 10), 12).move_to(center=middle), theme.panel)
                painter.text(node.edge_label, middle, colour_of(node.agent), 10, align="centre")
            painter.box(box, fill, border, 6)
            painter.text(f"{node.number}", (box.x + 6, box.centery), mix(fill, ink, 0.7), 10)
            painter.text(node.label, (box.x + 8 + number, box.centery), ink, 12, True)
            if node.is_folded:
                painter.icon("ellipsis", (x, box.bottom + 4), 11, theme.faint)


def _layout(nodes: Sequence[TreeNode]) -> tuple[list[float], list[int]]:
    """Each node's column and depth. The leaves are side by side, and a parent is midway above its children."""
    children: list[list[int]] = [[] for _ in nodes]
    depths = [0] * len(nodes)
    for place, node in enumerate(nodes):
        if node.parent is not None:
            children[node.parent].append(place)
            depths[place] = depths[node.parent] + 1
    columns, waiting, leaves = [0.0] * len(nodes), [0], 0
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
