"""The 2.5D world from close up: terraces and all that stands on them, painted from back to front.

Routes, numbers and pawns are drawn over it afterwards. So whatever stands in front of one of those is faded here.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pygame

from wayscope.draw.map.ground import FOG, PLAIN, WALL, styles_of
from wayscope.draw.map.near import Visible, stamp_overlays
from wayscope.draw.map.relief import FENCES, barred_edges, beside
from wayscope.draw.map.routes import in_short_pieces
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.scenery import FOREST, VARIANTS, WATER, Scenery
from wayscope.draw.map.view import View
from wayscope.world.grid import Floats, Ints

SUNKEN, SLAB = 4, 12  # in the scenery's units: how far water lies below its banks, and the ground's own thickness
TREE_WORDS = {"tree", "trees", "forest"}  # a wall with such a name is drawn as one
# How much of a cell's height something must cover to count as hiding it, from the side and from straight in front.
COVERS_FROM_SIDE, COVERS_FROM_FRONT = 0.6, -0.2


class Painting:
    """Sprites that wait to be drawn in order of depth. Those of one depth keep the order in which they came."""

    def __init__(self) -> None:
        self._depths: list[Ints] = []
        self._sprites: list[Ints] = []
        self._corners: list[Ints] = []

    def add(
        self, depths: Ints, keys: Ints, corners: Ints, sprite_for: Callable[[int], pygame.Surface], sink: int = 0
    ) -> None:
        """A sprite that is higher than `sink`, if that is given, reaches up from its corner by the difference."""
        if not len(keys):
            return
        used, places = np.unique(keys, return_inverse=True)
        sprites = np.fromiter(map(sprite_for, used.tolist()), object, len(used))
        if sink:
            corners = corners - np.array([(0, sprite.height - sink) for sprite in sprites])[places]
        self._depths.append(depths)
        self._sprites.append(sprites[places])
        self._corners.append(corners)

    def paint(self, surface: pygame.Surface) -> None:
        if self._depths:
            order = np.argsort(np.concatenate(self._depths), kind="stable")
            x, y = np.concatenate(self._corners)[order].T.tolist()
            surface.fblits(zip(np.concatenate(self._sprites)[order].tolist(), zip(x, y, strict=True), strict=True))


class Diorama:
    """The cells in view for one frame. Heights are in pixels."""

    def __init__(self, view: View, scene: Scene, cells: Visible, scenery: Scenery) -> None:
        self.view, self.scene, self.cells, self.scenery = view, scene, cells, scenery
        self.lifts = view.lifts(cells.numbers)
        self.depths = cells.centres[:, 1] + self.lifts
        self.is_wall = cells.styles == WALL
        self.floors = self._floors(cells.numbers)
        self.corners = cells.centres - scenery.anchor
        self.corners[:, 1] += self.lifts - self.floors
        self.variants = (cells.numbers * 2654435761 >> 13) % VARIANTS
        self.painting = Painting()

    def draw(self, surface: pygame.Surface, is_lettered: Ints) -> Visible:
        """Returns the cells that no terrace hides, whose numbers can be written."""
        cells = self.cells
        is_watched = cells.among(_watched_cells(self.view, self.scene))
        is_hidden = self._hidden_by_terraces() & ~is_watched if is_lettered.any() else np.zeros_like(is_watched)
        is_read = is_watched | (is_lettered & ~is_hidden) | self._are_beside_barred_edges()
        is_glass = cells.among(self._hiders(is_watched & (self.view.heights is not None), self.view.lifts))
        is_cut_away = cells.among(
            self._hiders(is_read, lambda numbers: self.view.lifts(numbers) + self.view.projection.rise)
        )

        self._add_cliffs(is_glass)
        self._add_floors(is_glass)
        self._add_standing(is_cut_away, is_read)
        self._add_fences()
        self.painting.paint(surface)
        return cells.without(is_hidden)

    def _are_beside_barred_edges(self) -> Ints:
        level = self.scene.world.level
        cells = np.vstack([level.fence_rows, level.one_way_rows]).reshape(-1, 2)
        return self.cells.among(cells @ np.array([1, self.view.width]))

    def _styles(self, numbers: Ints) -> Ints:
        styles, fog = styles_of(self.scene.world, self.scene.hidden).take(numbers), self.scene.fog_mask
        return np.where(fog.seen_at.take(numbers) > fog.tick, FOG, styles) if fog else styles

    def _floors(self, numbers: Ints) -> Ints:
        floors: Ints = self.view.lifts(numbers) - (self._styles(numbers) == WATER) * round(SUNKEN * self.scenery.unit)
        return floors

    def _put(self, chosen: Ints, keys: Ints, sprite_for: Callable[[int], pygame.Surface]) -> None:
        self.painting.add(self.depths[chosen], keys, self.corners[chosen], sprite_for, self.scenery.size[1])

    def _add_cliffs(self, is_glass: Ints) -> None:
        scenery, (wide, high) = self.scenery, self.scenery.anchor
        styles = np.where(self.is_wall, PLAIN, self.cells.styles).astype(np.int64)

        def face(side: int, key: int) -> pygame.Surface:
            return scenery.faded(scenery.face(side, key >> 9, key >> 1 & 0xFF), bool(key & 1))

        for side, step in ((-1, (0, 1)), (1, (1, 0))):
            others, on_map = beside(self.view, self.cells.numbers, *step)
            drops = self.floors - np.where(on_map, self._floors(others), -round(SLAB * scenery.unit))
            shown = drops > 0
            keys = (drops << 9 | styles << 1 | is_glass)[shown]
            self.painting.add(
                self.depths[shown], keys, self.corners[shown] + (wide * (side > 0), high), partial(face, side)
            )

    def _add_floors(self, is_glass: Ints) -> None:
        cells, scenery, scene = self.cells, self.scenery, self.scene
        others, on_map = beside(self.view, cells.numbers, -1, 0)
        is_shaded = on_map & ((self._floors(others) > self.floors) | (self._styles(others) == WALL))
        styles = np.where(self.is_wall, FOREST, cells.styles).astype(np.int64)
        heights = self.lifts // max(self.view.projection.step, 1)
        keys = (
            styles << 12
            | cells.touches.astype(np.int64) << 8
            | heights << 4
            | self.variants << 2
            | is_shaded << 1
            | is_glass
        )

        def top(key: int) -> pygame.Surface:
            sprite = scenery.top(key >> 12, key >> 8 & 15, key >> 4 & 15, key >> 2 & 3, bool(key & 2))
            return scenery.faded(sprite, bool(key & 1))

        self.is_tree = self._trees()
        bare = self.is_tree & self.is_wall if scene.gradient else self.is_tree | ~self.is_wall
        self._put(bare, keys[bare], top)
        stamp_overlays(self._put, scene, cells, scenery)

    def _trees(self) -> Ints:
        world, is_tree = self.scene.world, self.cells.styles == FOREST
        for kind, terrain in enumerate(world.legend.terrains):
            if terrain.is_wall and not TREE_WORDS.isdisjoint(terrain.name.lower().split()):
                is_tree |= self.is_wall & (world.kinds.take(self.cells.numbers) == kind)
        trees: Ints = is_tree
        return trees

    def _add_standing(self, is_cut_away: Ints, is_read: Ints) -> None:
        cells, scenery, scene = self.cells, self.scenery, self.scene
        is_trapped = cells.among(scene.world.traps.cells) & ~self.is_wall
        if scene.tick is not None and is_trapped.any():
            sprung = is_trapped.copy()
            sprung[is_trapped] = scene.world.traps.armed(cells.numbers[is_trapped], scene.tick)
            self._put(sprung, np.zeros(sprung.sum(), int), lambda _: scenery.spikes())
        blocks, trees = self.is_wall & ~self.is_tree, self.is_tree & ~is_trapped
        self._put(blocks, is_cut_away[blocks], lambda key: scenery.block(bool(key)))
        keys = (self.variants << 1 | is_cut_away | is_read)[trees]
        self._put(trees, keys, lambda key: scenery.faded(scenery.tree(key >> 1), bool(key & 1)))

    def _add_fences(self) -> None:
        """Each is drawn with the cell behind it, on the higher of its two sides."""
        one, other = barred_edges(self.view, self.scene, FENCES)
        if len(one):
            behind, scenery = np.minimum(one, other), self.scenery
            centres = self.view.flat.points(behind).astype(int)
            corners = centres - scenery.anchor
            corners[:, 1] -= np.maximum(self.view.lifts_at(one), self.view.lifts_at(other)).astype(int)
            sides = np.where(one[:, 0] == other[:, 0], -1, 1)
            self.painting.add(centres[:, 1] + scenery.anchor[1], sides, corners, scenery.fence, scenery.size[1])

    def _in_front(self, chosen: Ints, top_of: Callable[[Ints], Ints]) -> list[tuple[Ints, Ints]]:
        """For each offset toward the viewer: the cells there from the chosen ones, and whether each hides its own."""
        view, high = self.view, self.scenery.anchor[1]
        numbers, lifts, found = self.cells.numbers[chosen], self.lifts[chosen], []
        tallest = int(self.lifts.max(initial=0) - lifts.min(initial=1 << 20)) + view.projection.rise
        for rows in range(1, tallest // high + 2):
            clearance = high * (rows - 1 + (COVERS_FROM_SIDE if rows % 2 else COVERS_FROM_FRONT))
            for dq in {rows // 2, rows - rows // 2}:
                others, on_map = beside(view, numbers, dq, rows - dq)
                found.append((others, on_map & (top_of(others) - lifts > clearance)))
        return found

    def _hiders(self, chosen: Ints, top_of: Callable[[Ints], Ints]) -> Ints:
        hiders = (others[hides] for others, hides in self._in_front(chosen, top_of))
        return np.concatenate([self.cells.numbers[:0], *hiders])

    def _hidden_by_terraces(self) -> Ints:
        is_hidden = np.zeros(len(self.lifts), bool)
        for _, hides in self._in_front(~is_hidden, self.view.lifts) if self.view.heights is not None else ():
            is_hidden |= hides
        return is_hidden


def _watched_cells(view: View, scene: Scene) -> Ints:
    """Those that must not be hidden: of the routes, the pieces, the portals and the current cell."""
    portals = scene.world.level.portals
    moving: list[Floats] = [np.array([piece.at for piece in scene.pieces]).reshape(-1, 2)]
    moving += [crowd.points for crowd in scene.crowds]
    lines = [one.points if portals else in_short_pieces(one.points) for one in scene.routes if len(one.points) > 1]
    points = np.vstack([*map(np.floor, moving), *map(np.ceil, moving), *map(np.round, lines)]).astype(np.int64)
    x, y = view.grid.from_axial(*points.T)
    others = [scene.world.number(end) for portal in portals for end in portal.ends]
    others += [] if scene.current is None else [scene.current]
    return np.concatenate([y * view.width + x, np.array(others, np.int64), *(cells for cells, _ in scene.dots)])
