"""What all the workspaces share: the open document, and the small models for the tools, the view and the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from wayscope.base.settings import SearchSettings, Settings
from wayscope.draw.map.heatmap import Heat
from wayscope.editor.document import Document
from wayscope.editor.files.document_saver import DocumentSaver
from wayscope.editor.tools.area import Box
from wayscope.editor.tools.paints import Paint
from wayscope.editor.tools.selection import Selection
from wayscope.editor.tools.toolbox import Toolbox
from wayscope.editor.tools.tools import SELECT, Gesture
from wayscope.search.driver import Budget
from wayscope.ui.state.artwork_loader import ArtworkLoader
from wayscope.ui.state.look import SMALLEST_PRESENTATION, SMALLEST_WINDOW, Look, largest_scale
from wayscope.ui.state.notices import Notices
from wayscope.ui.state.viewport import MapLayers, Viewport
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.workspace import Workspace
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.terrain import Terrain

SMALL_RECORDINGS = 8  # so many would fill the budget


class Dialog(Protocol):
    def draw(self, gui: Gui, state: "AppState") -> None: ...


@dataclass(frozen=True)
class Action:
    """Something that the user can ask for. The menus, keys, tooltips and the sheet of keys are made from these."""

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
class Pointer:
    """What the pointer is doing on the map."""

    cell: Cell | None = None
    gesture: Gesture | None = None
    reached: Cell | None = None  # the last cell of the last gesture, where Shift+click starts its line
    clicked: Cell | None = None  # what a press with the Select tool inspects, unless it becomes a drag

    pan_from: tuple[float, float] | None = None


class AppState:
    """It holds the models, and does only what concerns several of them at once."""

    def __init__(self, settings: Settings, document: Document, workspaces: Sequence[Workspace]) -> None:
        self.settings = settings
        self.document = document
        self.workspaces = workspaces
        self.workspace = workspaces[0]

        self.tools = Toolbox()
        self.selection = Selection()
        self.pointer = Pointer()
        self.viewport = Viewport()
        self.layers = MapLayers()
        self.artwork = ArtworkLoader()
        self.saver = DocumentSaver()
        self.notices = Notices()
        self.look = Look(settings.window)

        self.dialog: Dialog | None = None
        self.presenting = False
        self.closed = False
        self.last_generated: dict[str, str] = {}  # the map generator's kind, seed and density, as typed
        self.as_run: SearchSettings | None = None  # the seed and limits, if this map was opened from a study's run
        self.rate_draws = 0  # so that each draw of new rates has another seed
        self._last_checked: Map | None = None  # by `follow_size`
        self._shifts: dict[tuple[object, object], Cell] = {}  # how far the corner moved, by old and new shape

    @property
    def world(self) -> Map:
        return self.document.world

    @property
    def shown_world(self) -> Map:
        """The map, with any paste that is waiting to be placed."""
        return self.selection.paste.world if self.selection.paste else self.world

    @property
    def agent_index(self) -> int:
        return self.selection.agent_index(self.world)

    @property
    def agent(self) -> Agent | None:
        return self.world.agents[self.agent_index] if self.world.agents else None

    @property
    def budget(self) -> Budget:
        return Budget.from_settings(self.as_run or self.settings.search)

    def is_too_large_to_keep(self, recorded_bytes: int) -> bool:
        """Whether a recording must go once it is outdated or out of view, so that all of them fit one budget."""
        return recorded_bytes > self.budget.trace_memory // SMALL_RECORDINGS

    @property
    def seed(self) -> int:
        return (self.as_run or self.settings.search).seed

    @property
    def terrains(self) -> list[Terrain]:
        return self.tools.terrains(self.world)

    def heat(self, tick: int) -> Heat | None:
        """The chosen heat map, at the selected agent's rates."""
        if self.world.network or not self.shown_world.resources:
            return None
        world = self.shown_world.as_seen_by(self.agent, sized=False) if self.agent else self.shown_world
        return self.layers.heat(world, tick)

    def scale_for(self, size: tuple[float, float]) -> float:
        """The chosen scale, lowered until the panels fit a window of `size`. A presentation takes the largest."""
        if not self.presenting:
            return min(self.look.ui_scale, largest_scale(size, SMALLEST_WINDOW))
        if self.dialog:
            return largest_scale(size, SMALLEST_WINDOW)
        return max(largest_scale(size, SMALLEST_PRESENTATION), self.workspace.least_presenting_scale)

    def choose_paint(self, paint: Paint) -> None:
        self.tools.choose_paint(paint)
        self.layers.show_heat_of(paint)

    def follow_document(self) -> None:
        """Bring the models up to date after any edit, undo or reload. Call it in each frame."""
        self.follow_size()
        if not (self.pointer.gesture or self.document.is_editing):
            self.selection.follow(self.document.revision)
        paste = self.selection.paste
        if paste and (paste.beneath is not self.world or self.tools.current is not SELECT):
            self.selection.cancel_paste()
        self.tools.follow(self.world)
        self.layers.follow(self.world)

    def resize(self, label: str, world: Map, box: Box) -> None:
        """Replace the map with `world`, which is the part of it within `box`."""
        old, new = self.world.kinds.shape, world.kinds.shape
        self._shifts |= {(old, new): (box.left, box.top), (new, old): (-box.left, -box.top)}
        self.document.amend(label, world)
        self.follow_size()

    def follow_size(self) -> None:
        """Keep the selection and the camera on the same ground when the map's edges move, as in an undo."""
        old, world = self._last_checked, self.world
        self._last_checked = world
        if old is None or old.kinds.shape == world.kinds.shape:
            return
        corner = self._shifts.get((old.kinds.shape, world.kinds.shape), (0, 0))
        self.selection.crop_to(Box(*corner, world.width, world.height))
        if not (old.network or world.network):
            self.viewport.move_origin(*old.geometry.to_axial(*corner))
        self.pointer = Pointer()
        for workspace in self.workspaces:
            workspace.map_resized()

    def open_document(self, document: Document) -> None:
        """Replace the open document. The tool and the clipboard carry over."""
        self.document = document
        self.tools.reset(document.world)
        self.selection = Selection(clip=self.selection.clip)
        self.pointer = Pointer()
        self.viewport = Viewport()
        self.layers = MapLayers()
        self.notices.clear()
        self.as_run = self._last_checked = None
        self._shifts = {}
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
        if workspace is not self.workspace:
            self.workspace.leave(self)
        self.workspace = workspace
        self.selection.select_cell(None)
        workspace.enter(self)
