"""The selection and the clipboard, and the gestures that select, move and paste."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from wayscope.editor.document import Document
from wayscope.editor.edits.level_edits import carried
from wayscope.editor.tools.area import Area, Box, Combining, combined
from wayscope.editor.tools.clipboard import Clip, Stamp, ends_in_walls, with_ends_freed
from wayscope.editor.tools.paints import emptied
from wayscope.world.agent import Agent
from wayscope.world.graphs.network import Network
from wayscope.world.grid import Cell, Ints
from wayscope.world.level import Portal
from wayscope.world.map import Map

STEPS_REMEMBERED = 8  # a selection of the largest map takes 16 MB


class GraphPart(NamedTuple):
    kind: Literal["node", "edge"]
    number: int

    def is_in(self, network: Network) -> bool:
        return self.number < len(network.names if self.kind == "node" else network.ends)


class Paste:
    """A clip that follows the pointer. It is not part of the document until it is placed."""

    def __init__(self, world: Map, clip: Clip) -> None:
        self.beneath = world
        self._stamp = Stamp(world, clip)
        self.world = world
        self.area: Area | None = None
        self._tried: tuple[Cell, bytes] | None = None

    def hover(self, cell: Cell, protected: Ints) -> None:
        if self._tried != (cell, protected.tobytes()):
            world, self.area = self._stamp.at(cell)
            self.world = with_ends_freed(world, self.beneath, protected) if self.area else self.beneath
            self._tried = cell, protected.tobytes()


@dataclass
class Selection:
    """The selected area, cell and agent, and the clipboard."""

    cell: Cell | None = None  # the one whose card is shown
    part: GraphPart | None = None  # of a graph: the one whose fields are shown
    agent: int = 0  # an edit may leave it past the last agent: see `agent_index`
    area: Area | None = None
    clip: Clip | None = None
    paste: Paste | None = None
    _settled: tuple[int, Area | None] = 0, None  # the revision and the area, when last no edit was under way
    _areas: dict[tuple[int, int], Area | None] = field(default_factory=dict)  # by the revisions from and to

    @property
    def outlined(self) -> Area | None:
        return self.paste.area if self.paste else self.area

    def agent_index(self, world: Map) -> int:
        return max(0, min(self.agent, len(world.agents) - 1))

    def select_agent(self, index: int) -> None:
        self.agent = index

    def select_cell(self, cell: Cell | None) -> None:
        self.cell, self.part = cell, None

    def select_part(self, part: GraphPart | None) -> None:
        self.cell, self.part = None, part

    def select_all(self, world: Map) -> None:
        self.clear()
        self.area = Area(np.ones(world.kinds.shape, bool))

    def clear_area(self) -> None:
        """Deselect the area, and cancel any paste. The clipboard stays."""
        self.area = self.paste = None

    def clear(self) -> None:
        self.clear_area()
        self.select_cell(None)

    def copy(self, world: Map) -> None:
        if self.area:
            self.clip = Clip.of(world, self.area)

    def begin_paste(self, world: Map) -> None:
        if self.clip:
            self.paste = Paste(world, self.clip)
            self.cell = None

    def place_paste(self, document: Document, cell: Cell, protected: Ints) -> None:
        """Put the paste into the document at `cell`, and select it. `protected` cells get no wall."""
        if paste := self.paste:
            self.paste = None
            paste.hover(cell, protected)
            document.amend("pasting", paste.world)
            self.area = paste.area

    def cancel_paste(self) -> None:
        self.paste = None

    def crop_to(self, box: Box) -> None:
        """Keep the area on the same ground when the map's edges move to `box`."""
        area = self.area and Area.of(box.cut_from(self.area.mask))
        self.clear()
        self.area = area

    def follow(self, revision: int) -> None:
        """Restore the area that belongs to this revision, after an undo or redo of a move. Call this between edits."""
        last, area = self._settled
        if (last, revision) in self._areas:
            self.area = self._areas[last, revision]
        elif revision != last and area is not self.area:
            steps = [*self._areas.items(), ((last, revision), self.area), ((revision, last), area)]
            self._areas = dict(steps[-2 * STEPS_REMEMBERED :])
        self._settled = revision, self.area


@dataclass
class AreaDrag(ABC):
    """A press with the Select tool. It is a click until the pointer leaves its cell."""

    document: Document
    selection: Selection
    anchor: Cell
    is_click: bool = field(default=True, init=False)

    def __post_init__(self) -> None:
        self.before = self.selection.area

    @abstractmethod
    def reach(self, cell: Cell) -> None: ...

    def abandon(self) -> None:
        self.selection.area = self.before


@dataclass
class Marquee(AreaDrag):
    """A drag that selects a box, or adds it to the selection, or subtracts it."""

    how: Combining

    def reach(self, cell: Cell) -> None:
        self.is_click = self.is_click and cell == self.anchor and self.how == "replace"
        box, shape = Box.between(self.anchor, cell), self.document.world.kinds.shape
        self.selection.area = None if self.is_click else combined(self.before, box, self.how, shape)


@dataclass
class Move(AreaDrag):
    """A drag that moves the selected area, with the starts and goals on it, and leaves plain ground behind."""

    area: Area
    protected: Ints  # cells that get no wall

    @cached_property
    def _stamp(self) -> Stamp:
        world, box = self.document.base, self.area.box
        handle = self.anchor[0] - box.left, self.anchor[1] - box.top
        return Stamp(emptied(world, self.area.cells), Clip.of(world, self.area), handle)

    def reach(self, cell: Cell) -> None:
        self.is_click = self.is_click and cell == self.anchor
        if cell == self.anchor:
            self.document.abandon()
            self.abandon()
            return
        world, area = self._stamp.at(cell)
        if self.document.base.level.portals:
            world = world.changed(level=replace(world.level, portals=self._portals_at(cell)))
        world = with_ends_freed(world.changed(agents=self._agents_at(cell)), self._stamp.world, self.protected)
        if not ends_in_walls(world):  # two agents may come to share a cell, with no terrain that suits both
            self.document.amend("moving the selection", world)
            self.selection.area = area

    def _portals_at(self, cell: Cell) -> tuple[Portal, ...]:
        """An end that is in the area goes with it, unless it would leave the map."""
        box, level = self.area.box, self.document.base.level

        def place_of(end: Cell) -> Cell:
            inside = end[0] - box.left, end[1] - box.top
            return (self._stamp.place_of(inside, cell) if self.area.contains(end) else None) or end

        return carried(replace(level, barred=frozenset()), level.heights, place_of).portals

    def _agents_at(self, cell: Cell) -> tuple[Agent, ...]:
        """The agents after the move.

        A start or goal stays behind if it would leave the map, and so does a start that would land on another.
        """
        world, box = self.document.base, self.area.box
        ends = [end for agent in world.agents for end in (agent.start, agent.goal) if self.area.contains(end)]
        x, y = self._stamp.target(np.array(ends, np.int64).reshape(-1, 2) - (box.left, box.top), cell)
        targets = zip(ends, zip(x.tolist(), y.tolist(), strict=True), strict=True)
        moved = {end: target for end, target in targets if world.contains(target)}
        arriving = {moved[agent.start]: agent.start for agent in world.agents if agent.start in moved}
        for agent in world.agents:
            staying = None if agent.start in moved else agent.start
            while staying in arriving:
                staying = arriving.pop(staying)
        starts = {start: target for target, start in arriving.items()}
        agents = tuple(
            replace(agent, start=starts.get(agent.start, agent.start), goal=moved.get(agent.goal, agent.goal))
            for agent in world.agents
        )
        return world.agents if agents == world.agents else agents
