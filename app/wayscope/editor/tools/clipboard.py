"""Copying a part of a map, and pasting it elsewhere with its shape kept."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wayscope.editor.edits.level_edits import carried, without_edges
from wayscope.editor.edits.merge_legend import merged_legends
from wayscope.editor.edits.resizing import ground_within
from wayscope.editor.tools.area import Area, Mask
from wayscope.editor.tools.paints import repainted
from wayscope.world.grid import Cell, Grid, Ints
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST
from wayscope.world.traps import Traps

Block = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class Clip:
    """A copied part of a map. It is self-contained, so it can be pasted into another map."""

    piece: Map
    mask: Mask  # the cells of `piece` that were copied

    @classmethod
    def of(cls, world: Map, area: Area) -> "Clip":
        return cls(ground_within(world, area.box), area.box.cut_from(area.mask))

    def laid_on(self, grid: Grid) -> "Clip":
        """The clip, converted for another grid.

        Between hexagons and four-sided cells it keeps its rows and columns. Otherwise each cell keeps its neighbours.
        """
        piece, own = self.piece, self.piece.geometry
        if (own.kind == "hex") != (grid.kind == "hex"):
            piece = piece.on_grid(grid)
            kept = frozenset(edge for edge in piece.level.barred if grid.share_an_edge(*edge))
            return Clip(piece.changed(level=replace(piece.level, barred=kept)), self.mask)
        if (own.shifts_rows, own.shifts_columns) == (grid.shifts_rows, grid.shifts_columns):
            return self
        cells = np.flatnonzero(self.mask)
        x, y = grid.from_axial(*own.to_axial(*piece.cells(cells).T))
        x, y = x - (x.min() & ~1), y - (y.min() & ~1)  # by even numbers, which keeps each cell's parity

        def relaid(layer: Ints) -> Ints:
            block = np.zeros((y.max() + 1, x.max() + 1), layer.dtype)
            block[y, x] = layer.take(cells)
            return block

        traps = Traps().with_timings(y * (x.max() + 1) + x, piece.traps.timings_at(cells))
        resources = tuple(replace(one, cells=relaid(one.cells)) for one in piece.resources)
        places = dict(zip(map(piece.cell, cells.tolist()), zip(x.tolist(), y.tolist(), strict=True), strict=True))
        ground = Ground(
            relaid(piece.kinds), piece.legend, grid, level=carried(piece.level, relaid(piece.heights), places.get)
        )
        return Clip(Map(ground, traps, resources=resources), relaid(self.mask))


class Stamp:
    """A clip made ready for one map, so that it is quick to try in many places."""

    def __init__(self, world: Map, clip: Clip, handle: Cell | None = None) -> None:
        """`handle` is the cell of the clip that goes under the pointer: its middle, unless given."""
        clip = clip.laid_on(world.geometry)
        self.mask = clip.mask
        (self.world, self.piece) = merged_legends(world, clip.piece, clip.mask)
        self.handle = handle or (self.piece.width // 2, self.piece.height // 2)

    def target(self, cells: Ints, cell: Cell) -> tuple[Ints, Ints]:
        """Where (n, 2) cells of the clip land when its handle is on `cell`. In axial coordinates all move alike."""
        own, grid = self.piece.geometry, self.world.geometry
        (q, r) = own.to_axial(*cells.T)
        step = np.subtract(grid.to_axial(*cell), own.to_axial(*self.handle))
        return grid.from_axial(q + step[0], r + step[1])

    def at(self, cell: Cell) -> tuple[Map, Area | None]:
        """The map with the clip on it, and the cells covered. It may put agents in walls: see `with_ends_freed`."""
        world, piece, blocks = self.world, self.piece, list(self._blocks(cell))

        def covered(layer: Ints, top: Ints) -> Ints:
            layer = layer.copy()
            for source, target in blocks:
                np.copyto(layer[target], top[source], where=self.mask[source], casting="unsafe")
            return layer

        mask = covered(np.zeros(world.kinds.shape, bool), self.mask)
        kinds = covered(world.kinds, piece.kinds)
        x, y = self.target(piece.cells(piece.traps.cells), cell)
        lands = self.mask.take(piece.traps.cells) & (x >= 0) & (x < world.width) & (y >= 0) & (y < world.height)
        kept = ~mask.take(world.traps.cells)
        traps = Traps(world.traps.cells[kept], world.traps.timings[kept])
        traps = traps.with_timings((y * world.width + x)[lands], piece.traps.timings[lands])
        layers = zip(world.resources, piece.resources, strict=True)
        resources = tuple(replace(own, cells=covered(own.cells, top.cells)) for own, top in layers)
        changed = np.flatnonzero(kinds != world.kinds)
        world = repainted(world, changed, kinds.take(changed)).changed(traps=traps, resources=resources)
        if not (world.level.is_plain and piece.level.is_plain):
            pasted = carried(piece.level, covered(world.heights, piece.heights), partial(self.place_of, cell=cell))
            own = without_edges(world, np.flatnonzero(mask), both_ends=True).level
            level = replace(own, heights=pasted.heights, barred=own.barred | pasted.barred)
            world = world.changed(level=replace(level, portals=tuple(dict.fromkeys(own.portals + pasted.portals))))
        return world, Area.of(mask)

    def place_of(self, source: Cell, cell: Cell) -> Cell | None:
        """Where one cell of the clip lands, if it was copied and lands on the map."""
        x, y = map(int, self.target(np.array(source), cell))
        return (x, y) if self.mask[source[1], source[0]] and self.world.contains((x, y)) else None

    def _blocks(self, cell: Cell) -> Iterator[tuple[Block, Block]]:
        """Pairs of slices to copy, of the clip and of the map. There is one for each parity of row or column."""
        grid, (height, width) = self.world.geometry, self.mask.shape
        across, down = 1 + grid.shifts_columns, 1 + grid.shifts_rows
        for first in {(0, 0), (across - 1, down - 1)}:
            x, y = map(int, self.target(np.array(first), cell))
            rows, columns = (
                _overlap(first[1], y, down, height, self.world.height),
                _overlap(first[0], x, across, width, self.world.width),
            )
            yield (rows[0], columns[0]), (rows[1], columns[1])


def _overlap(first: int, lands_on: int, stride: int, length: int, room: int) -> tuple[slice, slice]:
    """Of every `stride`th line from `first`, those that land within `room`; and where they land."""
    skipped = max(0, -(lands_on // stride)) * stride
    first, lands_on = first + skipped, lands_on + skipped
    span = max(0, min(length - first, room - lands_on))
    return slice(first, first + span, stride), slice(lands_on, lands_on + span, stride)


def ends_in_walls(world: Map) -> list[int]:
    """The numbers of the starts and goals that are walls to their own agents."""
    views = ((world.as_seen_by(agent, sized=False) if agent.costs else world, agent) for agent in world.agents)
    ends = ((seen, end) for seen, agent in views for end in (agent.start, *agent.goals))
    return [world.number(end) for seen, end in ends if not seen.is_free(end)]


def with_ends_freed(world: Map, before: Map, protected: Ints) -> Map:
    """Restore the terrain from `before` on any start, goal or `protected` cell that has become a wall."""
    protected = protected[world.legend.costs[world.kinds.take(protected)] == WALL_COST]
    cells = np.append(protected, ends_in_walls(world)).astype(np.int64)
    return world.with_kinds(cells, before.kinds.take(cells)) if len(cells) else world
