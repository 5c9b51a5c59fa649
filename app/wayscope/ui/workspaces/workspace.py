"""The base class of the workspaces: what the window asks of each, with defaults."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pygame import Rect

from wayscope.draw.export.animation import Animation, Staging
from wayscope.draw.export.search import MapAnimation
from wayscope.editor.background import Progress
from wayscope.editor.edits.agents import EndDrag, Role, with_new_agent
from wayscope.editor.tools.tools import Gesture
from wayscope.formats.format import Format
from wayscope.search.config import algorithm_of, heuristic_of, open_list_of
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.gui import Gui
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map

if TYPE_CHECKING:  # `AppState` imports this module
    from wayscope.ui.state.app_state import Action, AppState


@dataclass(frozen=True)
class Handout:
    """A file about the current result, other than a picture. It is written in the background."""

    format: Format
    write: Callable[[Path, Progress], tuple[str, ...]]  # it gives notes, such as what it left out


@dataclass(frozen=True)
class ExportSubject:
    """What a workspace is showing, for the export dialog to make files of."""

    animation: Animation
    moment: float = 0
    handouts: Sequence[Handout] = ()


BUSY_FRAME_SECONDS = 0.05


class Workspace(ABC):
    name: str
    title: str
    summary: str
    icon: str
    layers: dict[str, str]  # the Show boxes
    shown: set[str]
    actions: Sequence["Action"] = ()
    starts_empty = False  # a new map made here gets no agent
    least_presenting_scale = 1.0
    presents_inspector = True
    shows_map = True  # if not, its stage is the window's whole width, and nothing edits the map meanwhile
    busy_frame_seconds = BUSY_FRAME_SECONDS

    @property
    @abstractmethod
    def playhead(self) -> Playhead: ...

    @property
    @abstractmethod
    def busy(self) -> bool: ...

    @abstractmethod
    def draw(self, gui: Gui, state: "AppState", stage: Rect, inspector: Rect) -> None: ...

    @abstractmethod
    def describe(self, state: "AppState", cell: Cell) -> str:
        """What the status line says of a cell, beyond its terrain."""

    @abstractmethod
    def cancel(self) -> None: ...

    @abstractmethod
    def reset(self) -> None:
        """Forget the last document."""

    @abstractmethod
    def close(self) -> None: ...

    def suits(self, world: Map) -> bool:
        """Whether this map was set up for this workspace, and so opens in it."""
        return False

    def enter(self, state: "AppState") -> None:  # noqa: B027
        """Called when it comes to the front, or is given a new map."""

    def leave(self, state: "AppState") -> None:  # noqa: B027
        """Called when another comes to the front."""

    def map_resized(self) -> None:  # noqa: B027
        """Called when the map's size has changed, and so the numbers of its cells."""

    def show_open_list(self) -> None:  # noqa: B027
        """An open list has just been chosen."""

    def dismiss(self) -> None:  # noqa: B027
        """Esc was pressed with nothing to cancel."""

    def occupied(self, state: "AppState") -> Ints:
        """The numbers of the cells that an agent is moving through, where no wall may be painted just now."""
        return np.empty(0, np.int64)

    def hint(self, state: "AppState") -> str:
        return state.tools.current.summary

    def hints(self, state: "AppState") -> tuple[str, ...]:
        return self.hint(state), "Right-drag to erase", "Space to play", "← → to step"

    def export_subject(self, state: "AppState", staging: Staging) -> ExportSubject:
        """What Ctrl+E makes pictures of."""
        return ExportSubject(
            MapAnimation(state.world, (state.agent.start, state.agent.goal) if state.agent else None, staging)
        )

    def news(self, gui: Gui) -> str:
        """Work that goes on behind the other workspaces, in words for the status line."""
        return ""

    def take_file(self, state: "AppState", path: Path) -> bool:
        """Open a file that is no map, if it is of this workspace's own kind."""
        return False

    def take_dropped(self, state: "AppState", paths: Sequence[Path]) -> bool:
        """Whether it has its own use for these files. If none has, one is opened as the map."""
        return False

    @property
    def takes_presses(self) -> bool:
        """Whether a left press on the map goes to `press`, and not to the tool."""
        return False

    @property
    def has_group(self) -> bool:
        """Whether several agents are selected."""
        return False

    def press(self, state: "AppState", cell: Cell) -> Gesture | None:
        return None

    def piece_at(self, state: "AppState", cell: Cell) -> tuple[int, Role] | None:
        """The agent whose start or goal can be picked up at `cell`."""
        agent = state.agent
        if agent is None or cell not in (agent.start, agent.goal):
            return None
        return state.agent_index, "start" if cell == agent.start else "goal"

    def pick_up(self, state: "AppState", cell: Cell, index: int, role: Role) -> Gesture | None:
        return EndDrag(state.document, index, role)

    def place(self, state: "AppState", role: Role, cell: Cell) -> Gesture | None:
        """Begin what the Agent or the Goal tool does."""
        if state.agent:
            return EndDrag(state.document, state.agent_index, role)
        state.document.amend("adding an agent", with_new_agent(state.world, cell, cell))
        return EndDrag(state.document, 0, "goal", "adding an agent")


def has_same_parts(old: SolverConfig, new: SolverConfig) -> bool:
    """Whether two solvers differ only in their parameters.

    If so, the old result may stay on screen until the new one is ready, and dragging a slider does not flicker.
    """
    return old == new or all(part(old).name == part(new).name for part in (algorithm_of, heuristic_of, open_list_of))


def is_same_search(old: Agent, new: Agent | None) -> bool:
    return new is not None and old.name == new.name and has_same_parts(old.method, new.method)
