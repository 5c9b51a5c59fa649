"""What all the workspaces share: the document, the camera, the tool in hand, and what is being said to the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from wayscope.base.prose import Prose
from wayscope.base.settings import SearchSettings, Settings
from wayscope.draw.map.area_outline import Outline
from wayscope.draw.map.heatmap import NO_HEAT, RISK, WEIGHT, Heat, HeatmapCache
from wayscope.draw.map.projection import Projection
from wayscope.draw.map.view import Camera, View
from wayscope.editor.document import Document
from wayscope.editor.edits.resource_edits import ChargePaint, can_paint
from wayscope.editor.tools.area import Area, Box
from wayscope.editor.tools.paints import WALL_PAINT, Paint, is_same_paint, terrains_on_offer
from wayscope.editor.tools.selection import Selection
from wayscope.editor.tools.tools import BRUSH, PICKER, SELECT, BrushOptions, Gesture, Tool
from wayscope.search.driver import Budget
from wayscope.ui.state.artwork_loader import ArtworkLoader
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.workspace import Workspace
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.terrain import Legend, Terrain
from wayscope.world.traps import Trap


class Dialog(Protocol):
    def draw(self, gui: Gui, state: "AppState") -> None: ...


@dataclass(frozen=True)
class Action:
    """One entry feeds the menus, the keys, the tooltips and the sheet of keys."""

    name: str
    title: str
    run: Callable[["AppState"], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[["AppState"], bool] = lambda _: True
    checked: Callable[["AppState"], bool] = lambda _: False
    repeats: bool = False  # while its key is held
    in_menu: bool = True  # not if it acts on the cell under the pointer

    @property
    def key(self) -> str:
        return self.keys[0] if self.keys else ""


@dataclass
class Notice:
    """It takes the legend's place for a while."""

    sentence: Prose
    seconds: float | None = 4.0  # None: until it is dismissed, or the timeline plays
    icon: str = "info"


@dataclass
class Pointer:
    """What the pointer is doing on the map."""

    cell: Cell | None = None
    gesture: Gesture | None = None
    reached: Cell | None = None  # the last cell of the last gesture, where Shift+click starts its line
    clicked: Cell | None = None  # what a press with the Select tool inspects, unless it becomes a drag
    picked: Cell | None = None  # where the picker last took a paint
    pan_from: tuple[float, float] | None = None


@dataclass
class AppState:
    settings: Settings
    document: Document
    workspaces: Sequence[Workspace]
    workspace: Workspace
    theme: str
    camera: Camera = field(default_factory=Camera)
    view: View | None = None  # of the map as last drawn
    drawn_projection: Projection | None = None
    pointer: Pointer = field(default_factory=Pointer)
    tool: Tool = BRUSH
    tool_before_picker: Tool = BRUSH
    brush: BrushOptions = field(default_factory=BrushOptions)
    paint: Paint = WALL_PAINT
    trap: Trap = field(default_factory=lambda: Trap(3))  # the palette's, whether or not it is the paint
    selected_cell: Cell | None = None
    selector: Selection = field(default_factory=Selection)
    outline: Outline | None = None
    chosen_agent: int = 0
    dialog: Dialog | None = None
    notice: Notice | None = None
    closed: bool = False
    ui_scale: float = 1.0  # as chosen: a small window shows less
    presenting: bool = False
    hidden: set[str] = field(default_factory=set)  # the map's own layers that are not drawn
    last_drawn: Map | None = None  # kept while a layer is hidden, to notice a change to it
    artwork: ArtworkLoader = field(default_factory=ArtworkLoader)
    heat_layer: str = WEIGHT
    last_generated: dict[str, str] = field(default_factory=dict)  # the kind, seed and density, as typed
    as_run: SearchSettings | None = None  # the seed and limits of the study's row that this document is
    rate_draws: int = 0  # so that each draw of new rates has another seed
    _sized: Map | None = None  # the map when its size was last looked at
    _shifts: dict[tuple[object, object], Cell] = field(default_factory=dict)  # of the corner, by old and new shape
    _heater: HeatmapCache = field(default_factory=HeatmapCache)
    _offered: tuple[Legend, list[Terrain]] | None = None

    @property
    def world(self) -> Map:
        return self.document.world

    @property
    def shown_world(self) -> Map:
        """With what is being pasted on it."""
        return self.selector.paste.world if self.selector.paste else self.world

    @property
    def agent_index(self) -> int:
        return max(0, min(self.chosen_agent, len(self.world.agents) - 1))

    @property
    def agent(self) -> Agent | None:
        return self.world.agents[self.agent_index] if self.world.agents else None

    @property
    def budget(self) -> Budget:
        return Budget.from_settings(self.as_run or self.settings.search)

    @property
    def seed(self) -> int:
        return (self.as_run or self.settings.search).seed

    @property
    def terrains(self) -> list[Terrain]:
        if self._offered is None or self._offered[0] is not self.world.legend:
            self._offered = self.world.legend, terrains_on_offer(self.world)
        return self._offered[1]

    def heat(self, tick: int) -> Heat | None:
        """The chosen heat map, at the rates of the agent in view."""
        if not self.shown_world.resources:
            return None
        world = self.shown_world.as_seen_by(self.agent) if self.agent else self.shown_world
        return self._heater.heat(world.resources, self.heat_layer, tick)

    def take_paint(self, paint: Paint) -> None:
        self.paint = paint
        self.tool = self.tool if self.tool.covers and not self.tool.erases else BRUSH
        if isinstance(paint, ChargePaint) and self.heat_layer != RISK:
            self.heat_layer = paint.resource

    def drop_what_is_gone(self) -> None:
        """A resource or a terrain may be deleted, renamed or undone while it is in hand."""
        self.follow_size()
        if not (self.pointer.gesture or self.document.is_editing):
            self.selector.follow(self.document.revision)
        self.tool_before_picker = self.tool_before_picker if self.tool is PICKER else self.tool
        if (paste := self.selector.paste) and (paste.beneath is not self.world or self.tool is not SELECT):
            self.selector.paste = None
        paint, terrains = self.paint, self.terrains
        if isinstance(paint, Terrain) and paint.name and not any(is_same_paint(paint, one) for one in terrains):
            self.paint = next((one for one in terrains if one.symbol == paint.symbol), WALL_PAINT)
        if isinstance(self.paint, ChargePaint) and not can_paint(self.world, self.paint):
            self.paint = WALL_PAINT
        if self.heat_layer not in (WEIGHT, RISK, NO_HEAT, *(one.name for one in self.world.resources)):
            self.heat_layer = WEIGHT

    def resize(self, label: str, world: Map, box: Box) -> None:
        """`world` is the part of the map within `box`."""
        old, new = self.world.kinds.shape, world.kinds.shape
        self._shifts |= {(old, new): (box.left, box.top), (new, old): (-box.left, -box.top)}
        self.document.amend(label, world)
        self.follow_size()

    def follow_size(self) -> None:
        """Keep the selection and the camera on the same ground when the map's edges move, as in an undo."""
        old, world, self._sized = self._sized, self.world, self.world
        if old is None or old.kinds.shape == world.kinds.shape:
            return
        corner, area = self._shifts.get((old.kinds.shape, world.kinds.shape), (0, 0)), self.selector.area
        self.selector.area = area and Area.of(Box(*corner, world.width, world.height).cut_from(area.mask))
        self.selected_cell, self.selector.paste, self.pointer = None, None, Pointer()
        (q, r), (dq, dr) = self.camera.target, old.geometry.to_axial(*corner)
        self.camera.target = q - dq, r - dr
        for workspace in self.workspaces:
            workspace.map_resized()

    def open_document(self, document: Document) -> None:
        self.selector, self._sized, self._shifts = Selection(clip=self.selector.clip), None, {}
        self.document, self.camera, self.pointer, self.view = document, Camera(), Pointer(), None
        self.selected_cell, self.chosen_agent, self.notice, self._offered = None, 0, None, None
        if isinstance(self.paint, Terrain) and self.paint not in self.terrains:
            self.paint = WALL_PAINT
        self.heat_layer, self.hidden, self.as_run = WEIGHT, set(), None
        for workspace in self.workspaces:
            workspace.reset()
        if document.source or not self.workspace.shows_map:
            self.show_suitable_workspace()
        else:
            self.workspace.enter(self)

    def show_suitable_workspace(self) -> None:
        self.switch_to(next((one for one in self.workspaces if one.suits(self.world)), self.workspaces[0]))

    def switch_to(self, workspace: Workspace) -> None:
        self.workspace.playhead.playing = False
        self.workspace, self.selected_cell = workspace, None
        workspace.enter(self)
