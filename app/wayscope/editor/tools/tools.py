"""The tools, in the order of the tool strip, and the stroke that paints with one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wayscope.base.registry import Entry, Registry
from wayscope.editor.document import Document
from wayscope.editor.edits.agents import Role
from wayscope.editor.edits.level_edits import LevelPaint, level_painted
from wayscope.editor.tools import shapes
from wayscope.editor.tools.paints import Paint, erases, painted
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import Terrain

LARGEST_BRUSH = 15


@dataclass
class BrushOptions:
    size: int = 1
    hollow: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Tool(Entry):
    icon: str
    key: str
    covers: Callable[[Map, Cell, Cell, BrushOptions], Ints] | None = None  # the cells from an anchor to the pointer
    freehand: bool = False  # the anchor follows the pointer, and the paint stays behind
    drags: bool = True
    erases: bool = False
    options: tuple[str, ...] = ()  # the fields of BrushOptions that it uses
    places: Role | None = None


class Gesture(Protocol):
    """A drag on the map. `reach` is called with each cell that the pointer moves to."""

    def reach(self, cell: Cell) -> None: ...


@dataclass
class Stroke:
    """The gesture that paints or erases with a tool."""

    document: Document
    tool: Tool
    paint: Paint
    brush: BrushOptions
    anchor: Cell
    protected: Ints | None = None  # cells that get no wall

    def __post_init__(self) -> None:
        self._first = self.anchor

    def reach(self, cell: Cell) -> None:
        document, tool = self.document, self.tool
        if tool.covers and (tool.drags or not document.is_editing):
            beneath = document.world if tool.freehand else document.base
            cells = tool.covers(beneath, self.anchor, cell, self.brush)
            if self.protected is not None and isinstance(self.paint, Terrain) and self.paint.is_wall:
                cells = cells[~np.isin(cells, self.protected)]
            self.anchor = cell if tool.freehand else self.anchor
            if isinstance(self.paint, LevelPaint):
                edited = level_painted(beneath, cells, self.paint, document.base, self._first)
            else:
                edited = painted(beneath, cells, self.paint)
            document.amend("erasing" if erases(self.paint) else "painting", edited)


def _line(world: Map, anchor: Cell, cell: Cell, brush: BrushOptions) -> Ints:
    return shapes.line(world, anchor, cell, brush.size)


SELECT = Tool(
    name="select", title="Select", summary="Click to inspect, drag to select", icon="mouse-pointer-2", key="V"
)
BRUSH = Tool(
    name="brush",
    title="Brush",
    summary="Drag to paint",
    icon="paintbrush",
    key="B",
    covers=_line,
    freehand=True,
    options=("size",),
)
ERASER = Tool(
    name="eraser",
    title="Eraser",
    summary="Drag to erase",
    icon="eraser",
    key="E",
    covers=_line,
    freehand=True,
    erases=True,
    options=("size",),
)
LINE = Tool(name="line", title="Line", summary="Drag a line", icon="slash", key="L", covers=_line, options=("size",))
RECTANGLE = Tool(
    name="rectangle",
    title="Rectangle",
    summary="Drag a rectangle",
    icon="square",
    key="R",
    covers=lambda world, anchor, cell, brush: shapes.rectangle(world, anchor, cell, brush.hollow),
    options=("hollow",),
)
FILL = Tool(
    name="fill",
    title="Fill",
    summary="Click to fill a region",
    icon="paint-bucket",
    key="F",
    covers=lambda world, anchor, _cell, _brush: shapes.flood(world, anchor),
    drags=False,
)
PICKER = Tool(name="picker", title="Picker", summary="Click to take a cell's paint", icon="pipette", key="I")
AGENT = Tool(
    name="agent", title="Agent", summary="Click to place the agent", icon="chess-pawn", key="A", places="start"
)
GOAL = Tool(
    name="goal",
    title="Goal",
    summary="Click to place the goal, or Shift+click for one more",
    icon="flag",
    key="G",
    places="goal",
)

TOOLS = Registry("tool", [SELECT, BRUSH, ERASER, LINE, RECTANGLE, FILL, PICKER, AGENT, GOAL])
# Those that work on a graph, and what they do there.
GRAPH_TOOLS = {
    SELECT: "Drag a node to move it, or click to inspect it",
    BRUSH: "Click for a node, or drag from one to another for an edge",
    ERASER: "Click a node or an edge to delete it",
    AGENT: "Click a node to start there",
    GOAL: "Click a node to make it the goal",
}
