"""Draws a graph: its edges as the ground, and its nodes, with their names and values, over the routes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
import pygame

from wayscope.base.prose import Span, cell_text, figure
from wayscope.draw.map.gradient import level_colour
from wayscope.draw.map.ground import OPENED, PLAIN, floor_colour
from wayscope.draw.map.heatmap import heat_colour, resource_colour
from wayscope.draw.map.labels import stepped_font
from wayscope.draw.map.projection import Projection
from wayscope.draw.map.routes import rasterise, scatter
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import NODE_HEIGHT, View, node_scale, node_width, within
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.shapes import blit_centred, box_sprite
from wayscope.draw.primitives.text import shortened, text_sprite
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.world.graphs.network import Network
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

SMALLEST_LABELLED = 17  # a zoom, in logical units
MOST_LABELLED = 600  # edges or nodes in view
MOST_NAMED_FROM_AFAR = 60  # nodes in view
SHEET = 384  # in pixels
LANE = 0.42  # between edges that join the same two nodes, in cells


@dataclass(frozen=True)
class EdgeLines:
    """The edges in view, in pixels."""

    numbers: Ints
    starts: Floats
    ends: Floats
    is_labelled: bool

    def nearest(self, pixel: tuple[float, float], reach: float) -> int | None:
        along, offsets = self.ends - self.starts, np.subtract(pixel, self.starts)
        shares = ((offsets * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-9)).clip(0, 1)
        gaps = np.hypot(*(offsets - shares[:, None] * along).T)
        return int(self.numbers[gaps.argmin()]) if gaps.min(initial=np.inf) <= reach else None


def shows_names(view: View) -> bool:
    """Whether it is of a graph, and near enough for the nodes to be labelled."""
    return view.grid.kind == "graph" and view.projection.zoom >= SMALLEST_LABELLED


def edge_lines(view: View, network: Network) -> EdgeLines:
    (left, top), (right, bottom) = view.axial_at(*view.rect.topleft), view.axial_at(*view.rect.bottomright)
    numbers = _edges_within(network, left, top, right, bottom)
    ends = network.ends.take(numbers, axis=0)
    starts, stops = (view.points(network.points.take(nodes, axis=0)) for nodes in ends.T)
    if len(numbers) > MOST_LABELLED or view.projection.zoom < SMALLEST_LABELLED:
        return EdgeLines(numbers, starts, stops, False)
    between = defaultdict(list)
    for place, pair in enumerate(np.sort(ends).tolist()):
        between[tuple(pair)].append(place)
    for (first, second), places in between.items():
        aside = _direction(network.points[first], network.points[second]).rotate(90) * LANE * view.projection.size
        for lane, place in enumerate(places if len(places) > 1 else ()):
            for side in (starts, stops):
                side[place] += aside * (lane - (len(places) - 1) / 2)
    return EdgeLines(numbers, starts, stops, True)


def draw_edges_of(surface: pygame.Surface, view: View, scene: Scene, network: Network, theme: Theme) -> None:
    if network.why_not_drawn:
        painter = Painter(surface, view.projection.scale, theme)
        area = pygame.Rect([side / painter.scale for side in view.area])
        words = f"T{network.why_not_drawn[1:]}. It is searched as usual."
        painter.prose((Span(words),), pygame.Rect(0, 0, min(area.width, 360), 60).move_to(center=area.center))
        return
    ink = mix(theme.canvas, theme.text, 0.36)
    lines = edge_lines(view, network) if view.projection.zoom >= SMALLEST_LABELLED else None
    if not (lines and lines.is_labelled):
        _draw_thin_edges(surface, view, network, ink)
        return
    parents = _parents(scene)
    for edge, start, end in zip(lines.numbers.tolist(), lines.starts, lines.ends, strict=True):
        first, second = network.ends[edge].tolist()
        is_in_tree = parents.get(second) == first or (parents.get(first) == second and not network.one_way[edge])
        colour = theme.accent_text if is_in_tree else ink
        _line(surface, start, end, colour, round(view.projection.scale * (1.5 + is_in_tree)))


def _draw_arrowheads(surface: pygame.Surface, view: View, network: Network, lines: EdgeLines, theme: Theme) -> None:
    """They are drawn with the nodes, so that a route does not cover them."""
    size = node_scale(view)
    for edge, start, end in zip(lines.numbers.tolist(), lines.starts, lines.ends, strict=True):
        if network.one_way[edge] and lines.is_labelled:
            along, tip = _direction(start, end), pygame.Vector2(*tip_of_edge(view, network, edge, start, end))
            head = [tip, *(tip - along.rotate(turn) * 0.34 * size for turn in (24, -24))]
            pygame.draw.polygon(surface, theme.muted, head)
            pygame.draw.aalines(surface, theme.muted, True, head)


def tip_of_edge(view: View, network: Network, edge: int, start: Floats, end: Floats) -> Floats:
    """Where the line from `start` to `end` meets the rim of the node that it leads to."""
    along, half_width = _direction(start, end), node_width(network.names[network.ends[edge, 1]]) / 2
    reach = min(half_width / max(abs(along.x), 1e-9), NODE_HEIGHT / 2 / max(abs(along.y), 1e-9), half_width)
    tip: Floats = end - np.array(along) * node_scale(view) * (reach + 0.04)
    return tip


def _draw_thin_edges(surface: pygame.Surface, view: View, network: Network, ink: Colour) -> None:
    """In square sheets that are kept, so that panning only moves them."""
    area = view.rect.move(-view.origin[0], -view.origin[1])
    columns, rows = (
        range(low // SHEET, high // SHEET + 1) for low, high in zip(area.topleft, area.bottomright, strict=True)
    )
    for column, row in product(columns, rows):
        sheet = _sheet(network, view.projection, ink, column, row)
        surface.blit(sheet, (view.origin[0] + column * SHEET, view.origin[1] + row * SHEET))


@lru_cache(maxsize=160)
def _sheet(network: Network, projection: Projection, ink: Colour, column: int, row: int) -> pygame.Surface:
    sheet, corner = pygame.Surface((SHEET, SHEET), pygame.SRCALPHA), np.array([column, row]) * SHEET
    ends = network.ends[_edges_within(network, *corner / projection.size, *(corner + SHEET) / projection.size)]
    starts, stops = (network.points.take(nodes, axis=0) * projection.size - corner for nodes in ends.T)
    rasterise(sheet, starts, stops, ink)
    return sheet


def _edges_within(network: Network, left: float, top: float, right: float, bottom: float) -> Ints:
    boxes = _edge_boxes(network)
    return np.flatnonzero((boxes[0] <= right) & (boxes[1] <= bottom) & (boxes[2] >= left) & (boxes[3] >= top))


@lru_cache(maxsize=2)
def _edge_boxes(network: Network) -> Floats:
    """The left, top, right and bottom of each edge, in cells."""
    ends = network.points[network.ends]
    return np.ascontiguousarray(np.hstack([ends.min(axis=1), ends.max(axis=1)]).T)


def draw_nodes_of(surface: pygame.Surface, view: View, scene: Scene, network: Network, theme: Theme) -> None:
    points = view.points(network.points)
    nodes = np.flatnonzero(within(points, view.rect.inflate(4 * view.projection.size, 2 * view.projection.size)))
    touches = scene.marks.touches()[scene.marks.shades.take(nodes)] if scene.marks else np.zeros(len(nodes), np.uint8)
    if len(nodes) > MOST_LABELLED or view.projection.zoom < SMALLEST_LABELLED:
        _draw_far(surface, view, scene, points, nodes, touches, theme)
        if len(nodes) <= MOST_NAMED_FROM_AFAR:
            _draw_small_names(surface, view, network, points, nodes, theme)
        return
    size, scale = node_scale(view), view.projection.scale
    large, small = (stepped_font(share * size / scale, scale) for share in (0.32, 0.29))
    lines = edge_lines(view, network)
    _draw_arrowheads(surface, view, network, lines, theme)
    for edge, middle in zip(lines.numbers.tolist(), (lines.starts + lines.ends) / 2, strict=True):
        charges = [] if "resources" in scene.hidden else edge_charges(scene.world, edge, scene.tick or 0, theme)
        rows = [(figure(network.costs[edge]), theme.muted), *charges] if lines.is_labelled else []
        for line, (words, ink) in enumerate(rows):
            at = middle + np.array([0, 1.2 * small * (line - len(charges) / 2)])
            _label(surface, words, at, small, ink, theme)
    rings = {node: colour for cells, colour in scene.outlines for node in cells.tolist()}
    for node, touch, words in zip(nodes.tolist(), touches.tolist(), node_captions(scene, nodes, touches), strict=True):
        name, (x, y) = network.names[node], points[node]
        width, height = round(node_width(name) * size), round(NODE_HEIGHT * size)
        fill, border = _colours(scene, node, touch, theme)
        blit_centred(surface, box_sprite(width, height, height // 2, fill, border, 2 * scale), x, y)
        blit_centred(surface, text_sprite(shortened(name, large, True, width - 2), large, theme.text, True), x, y)
        _label(
            surface,
            words,
            np.array([x, y + height / 2 + 0.9 * small]),
            small,
            theme.text if touch else theme.faint,
            theme,
        )
        if ring := rings.get(node) or (theme.ring if node == scene.current else None):
            gap = round(9 * scale)
            blit_centred(surface, box_sprite(width + gap, height + gap, height, None, ring, 2 * scale), x, y)


def edge_charges(world: Map, edge: int, tick: int, theme: Theme) -> list[tuple[str, Colour]]:
    """What an edge takes of each resource, on average, in that resource's colour."""
    return [
        (f"{resource.name} {figure(resource.expected(tick)[number])}", resource_colour(place, theme))
        for place, resource in enumerate(world.resources)
        if (number := resource.cells.item(0, edge))
    ]


def _draw_far(
    surface: pygame.Surface, view: View, scene: Scene, points: Floats, nodes: Ints, touches: Ints, theme: Theme
) -> None:
    side = min(max(round(0.6 * view.projection.size), 1), 5)
    keys = scene.gradient.levels.take(nodes) if scene.gradient else touches
    for key in np.flatnonzero(np.bincount(keys)).tolist():
        marked = (
            theme.open
            if key >= OPENED
            else mix(floor_colour(PLAIN, key, theme), theme.accent_text, 0.5)
            if key
            else None
        )
        colour = level_colour(key, theme) if scene.gradient else marked
        if colour or side > 1:
            scatter(surface, points.take(nodes[keys == key], axis=0), colour or theme.muted, side + (side > 1))
    for cells, colour in [
        *scene.outlines,
        (np.array([scene.current] if scene.current is not None else [], int), theme.ring),
    ]:
        scatter(surface, points[cells], colour, side + 5)


def _draw_small_names(
    surface: pygame.Surface, view: View, network: Network, points: Floats, nodes: Ints, theme: Theme
) -> None:
    """Each name goes below its dot or beside it, wherever it covers no other. One that fits nowhere is left out."""
    scale = view.projection.scale
    font, gap = stepped_font(9, scale), round(4 * scale)
    taken = [pygame.Rect(0, 0, gap, gap).move_to(center=point) for point in points[nodes].tolist()]
    for node in nodes.tolist():
        sprite, (x, y) = text_sprite(network.names[node], font, theme.muted), points[node].tolist()
        box = sprite.get_rect()
        places = (
            box.move_to(midtop=(x, y + gap)),
            box.move_to(midleft=(x + gap, y)),
            box.move_to(midbottom=(x, y - gap)),
            box.move_to(midright=(x - gap, y)),
        )
        if place := next((one for one in places if view.rect.contains(one) and one.collidelist(taken) < 0), None):
            surface.blit(sprite, place)
            taken.append(place)


def _colours(scene: Scene, node: int, touch: int, theme: Theme) -> tuple[Colour, Colour]:
    """A node's fill and border."""
    fill = floor_colour(PLAIN, touch, theme) if touch else theme.control
    border = theme.open if touch >= OPENED else mix(fill, theme.text, 0.3)
    if scene.marks and node in scene.marks.thrown_away:
        border = theme.trap
    if scene.heat and (level := scene.heat.levels.item(node)):
        fill = heat_colour(level, theme)
    if gradient := scene.gradient:
        is_over = gradient.hatched is not None and gradient.hatched.item(node)
        return level_colour(gradient.levels.item(node), theme), theme.trap if is_over else border
    return fill, theme.path if node in scene.route_cells else border


def node_captions(scene: Scene, nodes: Ints, touches: Ints) -> list[str]:
    """What is written beneath each node: the search's values once it is reached, and until then its h in the table."""
    network = scene.world.network
    assert network
    if scene.gradient:
        return list(map(cell_text, scene.gradient.values_of(nodes).tolist())) if scene.values_of else [""] * len(nodes)
    if scene.heat:
        return [cell_text(count) if count else "" for count in scene.heat.values.take(nodes).tolist()]
    is_for_goal = not (network.has_table and scene.world.agents) or any(
        agent.goal[0] == network.table_goal for agent in scene.world.agents
    )
    words = ["" if np.isnan(h) or not is_for_goal else f"h {cell_text(h)}" for h in network.h[nodes].tolist()]
    reached = np.flatnonzero(touches)
    values = scene.values_of(nodes[reached]) if scene.values_of and len(reached) else None
    for place, node in enumerate(reached.tolist() if values else ()):
        assert values
        rank, g, h = (None if one is None else float(one[place]) for one in (values.rank, values.g, values.h))
        if rank is not None:
            words[node] = cell_text(rank)
            if g is not None and h is not None and np.isclose(rank, g + h):
                words[node] += f" = {cell_text(g)} + {cell_text(h)}"
    return words


def _parents(scene: Scene) -> dict[int, int]:
    if not (scene.marks and scene.values_of):
        return {}
    nodes = np.flatnonzero(scene.marks.shades[0])
    parents = scene.values_of(nodes).parents if len(nodes) else None
    return {} if parents is None else dict(zip(nodes.tolist(), parents.tolist(), strict=True))


def _direction(start: Floats, end: Floats) -> pygame.Vector2:
    along = pygame.Vector2(*(end - start))
    return along.normalize() if along else pygame.Vector2(1, 0)


def _line(surface: pygame.Surface, start: Floats, end: Floats, colour: Colour, width: int) -> None:
    """It is cut to the view first, as pygame would go through all of a line that is far longer."""
    if ends := surface.get_clip().inflate(8, 8).clipline(*start.clip(-1e9, 1e9), *end.clip(-1e9, 1e9)):
        pygame.draw.aaline(surface, colour, ends[0], ends[1], width)


def _label(surface: pygame.Surface, text: str, at: Floats, font: int, ink: Colour, theme: Theme) -> None:
    if text:
        sprite = text_sprite(text, font, ink)
        blit_centred(surface, box_sprite(sprite.width + font // 2, sprite.height, font // 2, theme.canvas), *at)
        blit_centred(surface, sprite, *at)
