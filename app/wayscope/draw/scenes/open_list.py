"""Lays out and draws the inside of an open list: trees, forests, rows of slots and bins."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import pygame
from pygame import Rect

from wayscope.base.prose import cell_text
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import legible_on, mix
from wayscope.search.open_lists.pictures import Bins, Figure, Forest, Row, Tree

EMPTY = -1
NODE_WIDTH, NODE_HEIGHT, NARROWEST_NODE = 34, 16, 25  # a narrower one has no room for its value
DOT, CLOSEST_DOTS, DOT_PITCH = 8, 6, 13
LEAST_PITCH, MOST_PITCH = 20, 30
CAPTION, GUTTER, BIN_LABEL = 18, 20, 14
LEAST_SHARE = 110  # of the width, for one figure
LEAST_TO_STACK = 160
WIDE = 500  # a root then fits beside its caption


class EntryBox(NamedTuple):
    event: int  # or EMPTY
    rect: Rect
    round: bool = True  # a node, and not a slot
    marked: bool = False


class Caption(NamedTuple):
    rect: Rect
    title: str
    note: str


@dataclass
class ListLayout:
    spots: list[EntryBox] = field(default_factory=list)
    links: list[tuple[Rect, Rect]] = field(default_factory=list)  # from a parent to its child
    bins: list[tuple[Rect, str, str]] = field(default_factory=list)  # with the words beneath it, and at its top
    captions: list[Caption] = field(default_factory=list)


def lay_out(figures: Sequence[Figure], area: Rect, name: str = "") -> ListLayout:
    """Place figures side by side, or a heap above its bins if there is room. `name` begins the first caption."""
    layout = ListLayout()
    rows = [(figures, area)]
    on_bins = len(figures) > 1 and isinstance(figures[0], Tree) and all(isinstance(one, Bins) for one in figures[1:])
    if on_bins and area.height >= LEAST_TO_STACK:
        top = Rect(area.topleft, (area.width, area.height // 2))
        rows = [(figures[:1], top), (figures[1:], Rect(top.bottomleft, (area.width, area.height - top.height)))]
    for row, rect in rows:
        shown = row[: max(1, rect.width // LEAST_SHARE)]
        for figure, share in zip(shown, side_by_side(rect, len(shown)), strict=True):
            _add_figure(layout, figure, share)
        if len(shown) < len(row):
            left_out = f"and {len(row) - len(shown)} more beside these"
            layout.captions.append(Caption(Rect(rect.right - 150, rect.bottom - 6, 150, 12), "", left_out))
    if name and layout.captions:
        first = layout.captions[0]
        layout.captions[0] = first._replace(title=f"{name}: {first.title}" if first.title else name)
    return layout


def side_by_side(area: Rect, count: int) -> list[Rect]:
    pitch = (area.width + GUTTER) // max(count, 1)
    return [Rect(area.x + place * pitch, area.y, pitch - GUTTER, area.height) for place in range(count)]


def _add_figure(layout: ListLayout, figure: Figure, area: Rect) -> None:
    body = Rect(area.x, area.y + CAPTION, area.width, area.height - CAPTION)
    first = len(layout.spots)
    match figure:
        case Tree():
            _add_tree(layout, figure, body.union(area.move(0, 2)).clip(area) if area.width >= WIDE else body)
        case Forest():
            _add_forest(layout, figure, body)
        case Row():
            _add_row(layout, figure, body)
        case Bins():
            _add_bins(layout, figure, body)
    shown = sum(spot.event != EMPTY for spot in layout.spots[first:])
    layout.captions.append(Caption(Rect(area.topleft, (area.width, CAPTION - 4)), figure.title, _count(figure, shown)))


def _count(figure: Figure, shown: int) -> str:
    size = figure.size
    hidden = figure.size - shown
    if isinstance(figure, Tree) and figure.capacity:
        words = f"{size:,} of {figure.capacity:,}"
        if size >= figure.capacity:
            words += ", full"
        return f"{words} ({hidden:,} not shown)" if hidden else words
    if hidden:
        return f"{shown:,} shown, and {hidden:,} more"
    return "empty" if not size else "1 entry" if size == 1 else f"{size:,} entries"


def _node(x: float, y: float, room: float) -> Rect:
    """As wide as its share of the level allows, or else a dot."""
    dot = min(DOT, int(room) - 1)
    size = (min(NODE_WIDTH, int(room) - 2), NODE_HEIGHT) if room - 2 >= NARROWEST_NODE else (dot, dot)
    return Rect((0, 0), size).move_to(center=(round(x), round(y)))


def _add_tree(layout: ListLayout, tree: Tree, area: Rect) -> None:
    """A place in the heap stays where it is however the heap grows, so that the eye can follow an entry."""
    levels = min(int(math.log2(max(area.width / CLOSEST_DOTS, 1))) + 1, (tree.capacity or 1 << 30).bit_length())
    width = min(area.width, 2 * NODE_WIDTH << levels - 1)
    lettered = min(int(math.log2(max(width / (NARROWEST_NODE + 2), 1))) + 1, levels)
    pitch = min(max((area.height - DOT_PITCH * (levels - lettered)) // lettered, LEAST_PITCH), MOST_PITCH)
    events = tree.events.tolist()
    rects = list[Rect]()
    y = area.y + NODE_HEIGHT // 2
    for level in range(levels):
        if y + (NODE_HEIGHT if level < lettered else DOT) // 2 > area.bottom:
            break
        room = width / (1 << level)
        first = (1 << level) - 1
        for place in range(first, min(2 * first + 1, tree.capacity or len(events))):
            if len(events) <= place < tree.size:  # the figure was cut short
                return
            rects.append(_node(area.centerx - width / 2 + (place - first + 0.5) * room, y, room))
            layout.spots.append(EntryBox(events[place] if place < len(events) else EMPTY, rects[place]))
            if 0 < place < len(events):
                layout.links.append((rects[(place - 1) // 2], rects[place]))
        y += pitch if level + 1 < lettered else DOT_PITCH + 4 * (level + 1 == lettered)


def _add_forest(layout: ListLayout, forest: Forest, area: Rect) -> None:
    """Each entry takes a column for each leaf beneath it, and stands over the middle of those in view."""
    parents = forest.parents.tolist()
    rows = max(area.height // LEAST_PITCH, 1)
    depths: list[int] = []
    for parent in parents:
        depths.append(0 if parent < 0 else depths[parent] + 1)
    kept = [place for place, depth in enumerate(depths) if depth < rows]
    beneath = dict.fromkeys([-1, *kept], 0)
    for place in reversed(kept):
        beneath[parents[place]] += max(beneath[place], 1)
    room = min(max(area.width / max(beneath[-1], 1), NARROWEST_NODE + 2), NODE_WIDTH + 10)
    pitch = min(area.height // (max((depths[place] for place in kept), default=0) + 1), MOST_PITCH + 6)
    next_column = {-1: 0}
    rects = dict[int, Rect]()
    for place in kept:
        parent = parents[place]
        column = next_column[place] = next_column[parent]
        next_column[parent] += max(beneath[place], 1)
        if (span := min(max(beneath[place], 1), int((area.width + 1) / room) - column)) > 0:
            rects[place] = _node(
                area.x + (column + span / 2) * room, area.y + NODE_HEIGHT // 2 + depths[place] * pitch, room
            )
            layout.spots.append(EntryBox(int(forest.events[place]), rects[place], marked=bool(forest.marked[place])))
            if parent >= 0:
                layout.links.append((rects[parent], rects[place]))


def _add_row(layout: ListLayout, row: Row, area: Rect) -> None:
    """It wraps like a line of text."""
    across, down = max(area.width // (NODE_WIDTH + 2), 1), max(area.height // (LEAST_PITCH + 2), 1)
    for place, event in enumerate(row.events[: across * down].tolist()):
        corner = area.x + place % across * (NODE_WIDTH + 2), area.y + place // across * (LEAST_PITCH + 2)
        layout.spots.append(EntryBox(event, Rect(corner, (NODE_WIDTH, NODE_HEIGHT + 2)), round=False))


def _add_bins(layout: ListLayout, bins: Bins, area: Rect) -> None:
    """Entries pile up from the bottom. Bins are made wider when they are few."""
    step = NODE_WIDTH + 2
    pitch = NODE_HEIGHT + 1
    down = max((area.height - BIN_LABEL - 3) // pitch, 1)
    shown = bins.bins[: max(area.width // (step + 8), 1)]
    spare = (area.width - len(shown) * (step + 8)) // step
    x = area.x
    is_fine = len({cell_text(one.least_f) for one in shown}) < len(shown) and shown[-1].least_f < 1000
    for one in shown:
        across = 1 + max(min(math.ceil(one.size / down) - 1, spare), 0)
        spare -= across - 1
        frame = Rect(x, area.y, across * step + 4, down * pitch + 3)
        fits = across * down if one.size <= across * down else across * (down - 1)
        for place, event in enumerate(events := one.events[:fits].tolist()):
            corner = x + 3 + place % across * step, frame.bottom - 1 - (place // across + 1) * pitch
            layout.spots.append(EntryBox(event, Rect(corner, (NODE_WIDTH, NODE_HEIGHT)), round=False))
        more = f"+{one.size - len(events):,}" if one.size > len(events) else ""
        layout.bins.append((frame, f"{one.least_f:.2f}" if is_fine else cell_text(one.least_f), more))
        x = frame.right + 4


class Role(Enum):
    """What sets an entry apart just now. The value is its word in the legend."""

    WAITING = "Waiting"
    NEXT = "Next out"
    NEW = "New"
    IMPROVED = "Improved"
    THROWN_AWAY = "Thrown away"
    LONG_GONE = "Thrown away earlier"


def draw_layout(
    painter: Painter, layout: ListLayout, values: Mapping[int, float], roles: Mapping[int, Role], next_out: int
) -> None:
    """Draw each entry, with its value if there is room. `values` and `roles` are by event."""
    theme = painter.theme
    scale = painter.scale
    line = mix(theme.panel, theme.faint, 0.6)
    for parent, child in layout.links:
        ends = [(x * scale, y * scale) for x, y in (parent.center, child.midtop)]
        pygame.draw.aaline(painter.surface, line, ends[0], ends[1])
    for frame, label, more in layout.bins:
        painter.fill(frame, mix(theme.panel, theme.canvas, 0.6))
        for left in (frame.left, frame.right - 1):
            painter.fill(Rect(left, frame.y, 1, frame.height), line)
        painter.fill(Rect(frame.x, frame.bottom - 1, frame.width, 1), line)
        painter.number(label, (frame.centerx, frame.bottom + BIN_LABEL // 2 + 1), theme.muted, 10, align="centre")
        painter.number(more, (frame.centerx, frame.y + 9), theme.muted, 10, align="centre")
    for event, rect, is_round, marked in layout.spots:
        radius = 8 if is_round else 3
        if event == EMPTY:
            painter.box(rect, None, mix(theme.panel, theme.faint, 0.35), radius)
            continue
        draw_entry(painter, rect, roles.get(event, Role.WAITING), cell_text(values[event]), radius)
        if event == next_out:
            draw_entry(painter, rect, Role.NEXT, radius=radius)
        if marked:
            draw_mark(painter, (rect.right - 2, rect.top + 1))
    for rect, title, note in layout.captions:
        room = rect.width - min(painter.width_of(note, 11) + 6, rect.width // 2)
        width = painter.text(title, rect.midleft, theme.muted, 11, True, room=room) + 6 if title else 0
        painter.text(note, (rect.x + width, rect.centery), theme.faint, 11, room=rect.width - width)


def draw_entry(painter: Painter, rect: Rect, role: Role, text: str = "", radius: int = 8) -> None:
    """The next one out gets a ring, which goes around any of the others."""
    theme = painter.theme
    if role is Role.NEXT:
        for spread in (4, 6):
            painter.box(rect.inflate(spread, spread), None, theme.ring, radius + spread // 2)
        return
    fill, border = {
        Role.WAITING: (mix(theme.panel, theme.open, 0.12), mix(theme.panel, theme.open, 0.55)),
        Role.NEW: (theme.open, None),
        Role.IMPROVED: (theme.path, None),
        Role.THROWN_AWAY: (mix(theme.panel, theme.trap, 0.3), theme.trap),
        Role.LONG_GONE: (theme.panel, mix(theme.panel, theme.trap, 0.4)),
    }[role]
    painter.box(rect, fill, border, 0 if role is Role.IMPROVED else radius)  # so that hue is not all that differs
    if text and rect.width >= NARROWEST_NODE:
        painter.number(text, rect.center, theme.text if border else legible_on(fill), 10, not border, "centre")


def draw_mark(painter: Painter, centre: tuple[int, int]) -> None:
    """On a node of a forest that has lost a child."""
    painter.disc(centre, 6, painter.theme.text)
