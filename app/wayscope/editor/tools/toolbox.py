"""Which tool and which paint the user has chosen, and the rules that keep the two consistent."""

from collections.abc import Collection

from wayscope.editor.edits.level_edits import LevelPaint
from wayscope.editor.edits.resource_edits import ChargePaint, can_paint
from wayscope.editor.tools.paints import WALL_PAINT, Paint, is_same_paint, paints_at, terrains_on_offer
from wayscope.editor.tools.tools import BRUSH, GRAPH_TOOLS, LARGEST_BRUSH, PICKER, BrushOptions, Tool
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.terrain import Legend, Terrain
from wayscope.world.traps import Trap


class Toolbox:
    def __init__(self) -> None:
        self.current = BRUSH
        self.brush = BrushOptions()
        self.paint: Paint = WALL_PAINT
        self.trap = Trap(3)  # the timing shown in the palette, whether or not traps are being painted
        self.portal_cost, self.portal_is_one_way = 1.0, False  # of the next portal
        self.portal_source: Cell | None = None  # the first end of a portal that waits for its second
        self.edges_are_one_way = False  # the next ones of a graph
        self.shows_level_paints = False  # on a map that has no level yet
        self._before_picker = BRUSH
        self._picked: Cell | None = None
        self._terrains: tuple[Legend, list[Terrain]] | None = None

    @property
    def has_size(self) -> bool:
        """Whether the brush's size has a say. It has none in a fence or a portal."""
        is_thin = isinstance(self.paint, LevelPaint) and not self.paint.is_of_heights
        return "size" in self.current.options and not is_thin

    def choose(self, tool: Tool) -> None:
        self.current, self.portal_source = tool, None
        if tool is not PICKER:
            self._before_picker = tool

    def choose_paint(self, paint: Paint) -> None:
        """If the current tool cannot paint, this also switches to the brush."""
        self.paint, self.portal_source = paint, None
        if isinstance(paint, Trap):
            self.trap = paint
        if self.current.erases or not self.current.covers:
            self.choose(BRUSH)

    def click_portal(self, world: Map, cell: Cell) -> Map:
        """Take one end of a portal. The second gives the map with that portal, and the same cell again cancels it."""
        source, self.portal_source = self.portal_source, None
        if source is None:
            self.portal_source = world.free_cell(cell, "the portal's end")
        if source in (None, cell):
            return world
        return world.with_portal(source, cell, cost=self.portal_cost, one_way=self.portal_is_one_way)

    def set_trap(self, trap: Trap) -> None:
        self.paint = self.trap = trap

    def set_brush_size(self, size: int) -> None:
        self.brush.size = min(max(size, 1), LARGEST_BRUSH)

    def pick(self, world: Map, cell: Cell, hidden: Collection[str] = ()) -> None:
        """Take a cell's top paint, and leave the picker. Picking the same cell again takes the next paint down."""
        paints = paints_at(world, cell, hidden)
        is_repeat = cell == self._picked and self.paint in paints
        index = (paints.index(self.paint) + 1) % len(paints) if is_repeat else 0
        tool = self._before_picker
        self._picked = cell
        self.choose_paint(paints[index])
        self.choose(tool)

    def terrains(self, world: Map) -> list[Terrain]:
        """The terrains that the palette lists."""
        if self._terrains is None or self._terrains[0] is not world.legend:
            self._terrains = world.legend, terrains_on_offer(world)
        return self._terrains[1]

    def forget_terrain(self, terrain: Terrain) -> None:
        if self.paint == terrain:
            self.paint = WALL_PAINT

    def follow(self, world: Map) -> None:
        """Replace the paint if an edit or an undo has deleted or renamed it."""
        if world.network:
            self.choose(self.current if self.current in GRAPH_TOOLS else BRUSH)
            self.paint = WALL_PAINT
            return
        paint, terrains = self.paint, self.terrains(world)
        if isinstance(paint, Terrain) and paint.name and not any(is_same_paint(paint, one) for one in terrains):
            self.paint = next((one for one in terrains if one.symbol == paint.symbol), WALL_PAINT)
        if self.portal_source and not world.is_free(self.portal_source):
            self.portal_source = None
        if isinstance(paint, ChargePaint) and not can_paint(world, paint):
            self.paint = WALL_PAINT

    def reset(self, world: Map) -> None:
        """Get ready for another map. The tool stays, and so does the paint if that map has it."""
        self._terrains = self._picked = self.portal_source = None
        if isinstance(self.paint, Terrain) and self.paint not in self.terrains(world):
            self.paint = WALL_PAINT
