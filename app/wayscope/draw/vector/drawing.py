"""Draws scenes of one map as layers of SVG, so that a page need keep only what changes from one to the next."""

from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from wayscope.base.prose import cell_text
from wayscope.draw.map.graph import edge_charges, edge_lines, node_captions, tip_of_edge
from wayscope.draw.map.ground import PLAIN, WALL, look_of, shade_of, styles_of
from wayscope.draw.map.heatmap import heat_strength, hues_in
from wayscope.draw.map.layers import as_crowd
from wayscope.draw.map.projection import projection_of
from wayscope.draw.map.relief import FENCES, HEIGHTS, ONE_WAY, PORTALS, barred_edges, ends_of_edges
from wayscope.draw.map.routes import borders
from wayscope.draw.map.rulers import ruler_labels
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import NODE_HEIGHT, View, bounds_of, node_width
from wayscope.draw.primitives.theme import Colour, Theme, legible_on, mix
from wayscope.draw.vector.shapes import arrowhead, between, box, css, disc, line, pair, path, text, through
from wayscope.search.trace.replay import OPEN, UNSEEN
from wayscope.world.grid import Floats, Ints

SIZE, MARGIN = 48, 30  # of a cell, and round the map
MOST_NUMBERED = 4096  # cells: on a larger map, figures would be too small to read
BARE, OPENED, CLOSED = range(3)
BADGE_SIGNS = {"x": "×", "hourglass": "…"}


class CellDrawing(NamedTuple):
    state: int
    fill: str  # beneath the lines
    label: str  # above them


class Layers(NamedTuple):
    """All of a scene but its cells. They go over the ground in this order, with the cells after `tints`."""

    tints: str
    lines: str
    pieces: str


class Drawing:
    def __init__(self, first: Scene, theme: Theme) -> None:
        world = self.world = first.world
        self.theme, self._first = theme, first
        projection = projection_of(world.geometry, SIZE, 1)
        low, high = np.array(bounds_of(world, projection_of(world.geometry, 1, 1))) * projection.size
        margin = 0 if world.network else MARGIN
        self.size = width, height = (high - low + 2 * margin).round().astype(int).tolist()
        origin = round(margin - low[0]), round(margin - low[1])
        self.view = View(world.geometry, world.width, world.height, projection, (0, 0, width, height), origin)
        self.centres = self.view.centres(np.arange(world.kinds.size))
        self._styles = styles_of(world, first.hidden).take(np.arange(world.kinds.size))
        corners = 0.96 * np.array(projection.outline)
        self._corner, self._sides = corners[0], "l" + " ".join(map(pair, np.diff(corners, axis=0))) + "z"
        self._is_numbered = world.kinds.size <= MOST_NUMBERED
        self._drawn = np.full((world.kinds.size, 5), -2.0)  # each cell's state, three values and parent

    @cached_property
    def ground(self) -> str:
        world, theme, hidden = self.world, self.theme, self._first.hidden
        if world.network:
            edges = edge_lines(self.view, world.network)
            return line(between(edges.starts, edges.ends), mix(theme.canvas, theme.text, 0.36), 2)
        rim = mix(theme.canvas, theme.text, 0.2)  # so that the cells can be counted on paper too
        parts = [
            path(self._outlines(np.flatnonzero(self._styles == style)), look_of(style, theme).colour, rim, 0.6)
            for style in np.unique(self._styles).tolist()
        ]
        heights = world.heights.ravel() * (HEIGHTS not in hidden) * (self._styles != WALL)
        for height in np.unique(heights[heights > 0]).tolist():
            parts.append(self._tint(np.flatnonzero(heights == height), theme.upland, shade_of(height)))
        return "".join(parts)

    @cached_property
    def markings(self) -> str:
        """What never changes and must not be covered: rulers, costs, heights, fences and portals."""
        if self.world.network:
            return self._edge_labels()
        world, theme, view, scene = self.world, self.theme, self.view, self._first
        parts = [text(str(number), place, 12, theme.faint) for number, place in ruler_labels(view)]
        costs, heights = world.costs.ravel(), world.heights.ravel() * (HEIGHTS not in scene.hidden)
        for cell in np.flatnonzero((self._styles != WALL) & self._is_numbered).tolist():
            cost = "" if self._styles[cell] == PLAIN else f"×{cell_text(costs[cell])}"
            words = cost + (f"▲{heights[cell]}" if heights[cell] else "")
            parts.append(text(words, self._spot(cell, "ground"), 8.5, theme.muted))
        fences = ends_of_edges(view.grid, *barred_edges(view, scene, FENCES))
        parts.append(line(between(*map(view.points, fences)), theme.fence, 5))
        for cell, other in zip(*map(view.points, barred_edges(view, scene, ONE_WAY)), strict=True):
            parts.append(arrowhead(0.35 * cell + 0.65 * other, other - cell, 13, theme.accent_text))
        for portal in () if PORTALS in scene.hidden else world.level.portals:
            ends = self.centres[[world.number(end) for end in portal.ends]]
            parts += [line(through(ends), theme.accent_text, 2, dotted=True)]
            parts += [disc(end, 0.36 * SIZE, None, theme.accent_text) for end in ends.tolist()]
            parts += [arrowhead(ends.mean(axis=0), ends[1] - ends[0], 13, theme.accent_text)] * portal.one_way
        return "".join(parts)

    def changed_cells(self, scene: Scene) -> dict[int, CellDrawing]:
        """Those that differ from the last scene's."""
        now = np.zeros_like(self._drawn)
        now[:, 1:] = -1
        if marks := scene.marks:
            shades = marks.shades.ravel()
            now[(shades == OPEN) & marks.show_open, 0] = OPENED
            now[(shades != OPEN) & (shades != UNSEEN) & marks.show_closed, 0] = CLOSED
        if len(marked := np.flatnonzero(now[:, 0])) and scene.values_of and self._is_numbered:
            values = scene.values_of(marked)
            for column, figures in enumerate((values.rank, values.g, values.h, values.parents), 1):
                now[marked, column] = -1 if figures is None else figures
        changed = np.flatnonzero((now != self._drawn).any(axis=1))
        was_blank, self._drawn = self._drawn[:, 0] <= BARE, now
        if self.world.network:
            captions = node_captions(scene, changed, now[changed, 0])
            return {node: self._node(node, words) for node, words in zip(changed.tolist(), captions, strict=True)}
        return {cell: self._cell(cell) for cell in changed[(now[changed, 0] > BARE) | ~was_blank[changed]].tolist()}

    def layers(self, scene: Scene) -> Layers:
        return Layers(self._tints(scene), self._lines(scene), self._pieces(scene))

    def _cell(self, cell: int) -> CellDrawing:
        (state, rank, g, h, parent), theme, centre = self._drawn[cell].tolist(), self.theme, self.centres[cell]
        if state == BARE:
            return CellDrawing(BARE, "", "")
        plain = self._styles[cell] == PLAIN
        colour, opacity = (theme.open, 0.22) if state == OPENED else (theme.closed_late, 0.6 if plain else 0.35)
        rim = theme.open if state == OPENED else None
        fill = path(self._outlines(np.array([cell])), colour, rim, 1.5, f' fill-opacity="{opacity}"')
        if parent >= 0:
            along = self.centres[int(parent)] - centre
            reach = along * 0.5 / np.abs(self.view.projection.to_axial(*along)).max()
            fill += arrowhead(centre + reach * min(1, 0.56 * SIZE / np.hypot(*reach)), along, 6, theme.muted)
        figures = (rank, "rank", 14, theme.text), (g, "g", 9.5, theme.muted), (h, "h", 9.5, theme.muted)
        label = "".join(
            text(cell_text(value), self._spot(cell, role), size, ink, role == "rank")
            for value, role, size, ink in figures
            if value >= 0
        )
        return CellDrawing(int(state), fill, label)

    def _node(self, node: int, caption: str) -> CellDrawing:
        assert self.world.network
        (state, *_, parent), theme, (x, y) = self._drawn[node].tolist(), self.theme, self.centres[node]
        name, tint = self.world.network.names[node], (theme.control, theme.open, theme.closed_late)[int(state)]
        fill, rim = mix(theme.control, tint, 0.25 if state == OPENED else 0.6), theme.open if state == OPENED else None
        label = box((x, y), (node_width(name) * SIZE, NODE_HEIGHT * SIZE), fill, rim or theme.faint)
        label += text(name, (x, y), min(15, 4.2 * SIZE / len(name)), theme.text, True)
        label += text(caption, (x, y + 0.58 * SIZE), 13, theme.text if state else theme.faint, on=theme.canvas)
        edge = line(through(self.centres[[node, int(parent)]]), theme.accent_text, 3) if parent >= 0 else ""
        return CellDrawing(int(state), edge, label)

    def _edge_labels(self) -> str:
        network, theme, parts = self.world.network, self.theme, []
        assert network
        edges = edge_lines(self.view, network)
        for edge, start, end in zip(edges.numbers.tolist(), edges.starts, edges.ends, strict=True):
            if network.one_way[edge]:
                parts.append(arrowhead(tip_of_edge(self.view, network, edge, start, end), end - start, 14, theme.muted))
            rows = [(f"{network.costs[edge]:.6g}", theme.muted), *edge_charges(self.world, edge, 0, theme)]
            for row, (words, ink) in enumerate(rows):
                at = (start + end) / 2 + (0, 15 * (row - (len(rows) - 1) / 2))
                parts.append(text(words, at, 13, ink, on=theme.canvas))
        return "".join(parts)

    def _tints(self, scene: Scene) -> str:
        theme, view, parts = self.theme, self.view, []
        if (heat := scene.heat) and not self.world.network:
            levels, hues = heat.levels.ravel() * (self._styles != WALL), heat.hues.ravel()
            for level, mask in product(np.unique(levels[levels > 0]).tolist(), np.unique(hues).tolist()):
                cells, colours = np.flatnonzero((levels == level) & (hues == mask)), hues_in(mask, theme)
                parts.append(self._tint(cells, colours[0], heat_strength(level)))
                for place, colour in enumerate(colours[1:], 1):  # its other resources
                    parts += [disc((x - 21 + 8 * place, y), 3.5, colour) for x, y in self.centres[cells].tolist()]
        elif heat:
            for node in np.flatnonzero(heat.levels).tolist():
                size = (NODE_HEIGHT + 0.08 * heat.levels.item(node)) * SIZE
                parts.append(disc(self.centres[node], 0.6 * size, theme.heat))
        traps = scene.world.traps.cells
        for cell, number in zip(traps.tolist(), scene.world.traps.shown_numbers(traps, scene.tick), strict=True):
            parts.append(path(self._outlines(np.array([cell])), theme.trap_idle if number else theme.trap, theme.trap))
            parts.append(text(str(number or ""), self._spot(cell, "trap"), 10, theme.trap, True))
        if fog := scene.fog_mask:
            parts.append(self._tint(np.flatnonzero(fog.seen_at > fog.tick), theme.fog, 0.93))
        for areas in scene.areas:
            points = view.points(areas.vertices)[areas.corners]
            outlines = "".join(through(points[areas.firsts[one] : areas.firsts[one + 1]]) for one in areas.chosen)
            parts.append(path(outlines, theme.tone(areas.tone), more=f' fill-opacity="{areas.strength}"'))
        return "".join(parts)

    def _lines(self, scene: Scene) -> str:
        theme, view, parts = self.theme, self.view, []
        if blocks := scene.blocks:
            parts.append(line(between(*map(view.points, borders(view, blocks.size))), theme.tone(blocks.tone), 2))
            parts.append(line(between(*self.centres[blocks.gates.T]), theme.tone(blocks.gate_tone), 3))
        for one in scene.segments:
            moves = between(view.points(one.starts), view.points(one.ends))
            parts.append(line(moves, one.colour, 1.2 * one.width, one.dotted))
        for route in scene.routes:
            points = view.points(route.points) + 0.7 * SIZE * route.lane
            parts.append(line(through(points), route.colour, 1.3 * route.width, route.dotted))
        if scene.values_of and self._is_numbered and not self.world.network:  # so that their figures can be read
            plate = mix(theme.canvas, theme.path, 0.3)
            parts += [box(centre, (34, 17), plate) for centre in self.centres[scene.route_cells].tolist()]
        dotted = [(self.centres[cells], colour) for cells, colour in scene.dots]
        dotted += [(self.centres[cells] + (0.3 * SIZE, -0.3 * SIZE), colour) for cells, colour in scene.pips]
        dotted += [(view.points(points), colour) for points, colour in scene.spots]
        return "".join(parts + [line(between(points, points), colour, 10) for points, colour in dotted])

    def _pieces(self, scene: Scene) -> str:
        theme, network, parts = self.theme, self.world.network, []
        ringed = [*scene.outlines, *([] if scene.current is None else [(np.array([scene.current]), theme.ring)])]
        for cells, colour in ringed:
            if network:
                sizes = ((node_width(network.names[node]) * SIZE + 9, NODE_HEIGHT * SIZE + 9) for node in cells)
                parts += [box(self.centres[node], size, None, colour) for node, size in zip(cells, sizes, strict=True)]
            else:
                parts.append(path(self._outlines(cells), None, colour, 3))
        # On a graph, or among figures, a piece stands aside so that the words can be read.
        is_aside = network or (scene.values_of and self._is_numbered)
        shift, radius = ((0, -0.56 * SIZE), 10) if network else ((-15, -12), 8) if is_aside else ((0, 0), 15)
        for crowd in (*scene.crowds, *map(as_crowd, scene.pieces)):
            for place, point in enumerate((self.view.points(crowd.points) + shift).tolist()):
                colour, letter = crowd.looks[crowd.look_of[place]]
                size = 1 if crowd.sizes is None else crowd.sizes.item(place)
                parts.append(self._piece(crowd.shape, point, radius, colour, letter))
                if size > 1:
                    offsets = np.array(self.world.geometry.footprint(size)) + crowd.points[place]
                    parts.append(path(self._outlines_at(self.view.points(offsets)), None, colour, 2))
        for badge in scene.badges:
            x, y = self.view.points(np.array([badge.at], float))[0] + (0.3 * SIZE, -0.3 * SIZE)
            sign = text(BADGE_SIGNS.get(badge.icon, "!"), (x, y), 11, legible_on(badge.colour), True)
            parts.append(disc((x, y), 7, badge.colour) + sign)
        for tag in scene.tags:
            x, y = self.view.points(np.array([tag.at], float))[0]
            parts.append(text(tag.text, (x, y - 0.55 * SIZE - 12 * bool(network)), 12, tag.colour, True, theme.panel))
        return "".join(parts)

    def _piece(self, shape: str, point: tuple[float, float], radius: float, colour: Colour, letter: str) -> str:
        if shape == "spot":
            return disc(point, 0.4 * radius, None, colour)
        is_pawn = shape == "pawn"
        body = disc(point, radius, colour if is_pawn else self.theme.panel, self.theme.panel if is_pawn else colour)
        ink = legible_on(colour) if is_pawn else colour
        return body + text(letter or ("S" if is_pawn else "G"), point, 1.1 * radius, ink, True)

    def _spot(self, cell: int, role: str) -> tuple[float, float]:
        """Where in a cell one of its figures goes."""
        is_wide = self.view.grid.kind == "iso"
        dx, dy = {
            "rank": (0, 0),
            "g": (0, -13),
            "h": (0, 13),
            "ground": (-27, 0) if is_wide else (-15, 16 if self.view.grid.kind == "square" else 9),
            "trap": (27, 0) if is_wide else (16, -12),
        }[role]
        return self.centres[cell, 0] + dx, self.centres[cell, 1] + dy

    def _outlines(self, cells: Ints) -> str:
        return self._outlines_at(self.centres[cells])

    def _outlines_at(self, centres: Floats) -> str:
        return "".join(f"M{x:g} {y:g}{self._sides}" for x, y in (centres + self._corner).round(1).tolist())

    def _tint(self, cells: Ints, colour: Colour, opacity: float) -> str:
        return path(self._outlines(cells), colour, more=f' fill-opacity="{opacity:.2f}"')

    @property
    def background(self) -> str:
        return css(self.theme.canvas)


def whole_scene(drawing: Drawing, scene: Scene) -> str:
    """The contents of an `<svg>` that shows one scene, from a drawing that has shown no other."""
    cells, (tints, lines, pieces) = drawing.changed_cells(scene).values(), drawing.layers(scene)
    fills, labels = "".join(cell.fill for cell in cells), "".join(cell.label for cell in cells)
    return drawing.ground + tints + fills + lines + drawing.markings + labels + pieces
