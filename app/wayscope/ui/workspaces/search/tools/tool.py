"""The base class of the tools that explain a search, such as the quiz. At most one is on at a time."""

from abc import ABC, abstractmethod
from typing import Any

from wayscope.draw.map.scene import Scene
from wayscope.draw.primitives.theme import Theme
from wayscope.editor.background import BackgroundValue
from wayscope.editor.tools.tools import Gesture
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.world.grid import Cell


class SearchTool(ABC):
    name: str
    title: str
    summary: str
    icon: str
    key: str
    doing = "Searching: {done:,} expanded"  # the text of its progress bar
    needs_grid = False
    is_about_routes = False  # if so, a presentation gives it the whole map, and room in the inspector
    background: BackgroundValue[Any] | None = None  # if it has work that is too slow for a frame
    playhead: Playhead | None = None  # if it shows a sweep of its own, in place of the agent's search

    def __init__(self, session: SearchSession) -> None:
        self.session = session

    @abstractmethod
    def begin(self, state: AppState) -> None:
        """Called when it is turned on."""

    @abstractmethod
    def follow(self, state: AppState) -> None:
        """Called in each frame, once the session is up to date with the map."""

    @abstractmethod
    def add_to_scene(self, scene: Scene, theme: Theme) -> None: ...

    @abstractmethod
    def section(self, gui: Gui, state: AppState, column: Column) -> None:
        """Its part of the inspector, at the top. A presentation may put it in a band above the map."""

    @abstractmethod
    def keys(self, theme: Theme, usual: list[Key]) -> list[Key]:
        """The legend, given the search's own."""

    @property
    def asks(self) -> str:
        """The hint for what a left click on the map does now. If it is empty, clicks paint as usual."""
        return ""

    @property
    def hides_open_list(self) -> bool:
        return False

    def press(self, state: AppState, cell: Cell) -> Gesture | None:
        return None

    def describe(self, cell: Cell) -> str:
        """For the status line, in place of the search's own words."""
        return ""
