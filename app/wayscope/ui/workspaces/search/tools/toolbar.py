"""The Search workspace's tools, and the buttons that turn them on."""

from functools import partial

from pygame import Rect

from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.widgets.column import scrolling
from wayscope.ui.widgets.controls import button, icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.ui.workspaces.search.tools.fields import FieldsTool
from wayscope.ui.workspaces.search.tools.heuristic import HeuristicTool
from wayscope.ui.workspaces.search.tools.quiz import QuizTool
from wayscope.ui.workspaces.search.tools.tool import SearchTool
from wayscope.ui.workspaces.search.tools.why_not import WhyNot
from wayscope.world.graphs.geometry import ONLY_FOR_GRIDS

SEARCH_TOOLS: tuple[type[SearchTool], ...] = (
    WhyNot,
    HeuristicTool,
    FieldsTool,
    QuizTool,
)
ICON_BUTTON, GAP, LABELLED_FROM = 28, 6, 700


class SearchTools:
    def __init__(self, session: SearchSession) -> None:
        self.all = [kind(session) for kind in SEARCH_TOOLS]
        self.current: SearchTool | None = None
        self.actions = [self._action(tool) for tool in self.all]

    @property
    def busy(self) -> bool:
        return bool(self.current and self.current.background and self.current.background.busy)

    def toggle(self, tool: SearchTool, state: AppState) -> None:
        was_on = tool is self.current
        self.turn_off()
        if tool.needs_grid and state.world.network:
            state.notices.show(as_sentence(ONLY_FOR_GRIDS.format(f"'{tool.title}'")), icon="ban")
        elif not was_on:
            self.current = tool
            tool.session.walking = False
            state.selection.select_cell(None)
            tool.begin(state)

    def turn_off(self) -> None:
        if self.current and self.current.background:
            self.current.background.clear()
        self.current = None

    def close(self) -> None:
        for background in filter(None, (tool.background for tool in self.all)):
            background.close()

    def buttons(self, gui: Gui, state: AppState, row: Rect) -> int:
        """Draw the buttons at the right of `row`, and return their width."""
        x, labelled = row.right, row.width >= LABELLED_FROM
        for tool in reversed(self.all):
            if tool.needs_grid and state.world.network:
                continue
            width = gui.painter.width_of(tool.title) + 44 if labelled else ICON_BUTTON
            is_on = tool is self.current
            rect, id = Rect(x - width, row.y, width, row.height), f"search-tool.{tool.name}"
            if labelled:
                clicked = button(gui, id, rect, tool.title, tool.icon, is_on, tool.summary, tool.key)
            else:
                gui.painter.box(rect, gui.theme.panel, gui.theme.border)
                clicked = icon_button(gui, id, rect, tool.icon, tool.summary, tool.key, is_on, size=14)
            if clicked:
                self.toggle(tool, state)
            x -= width + GAP
        return row.right - x

    def _action(self, tool: SearchTool) -> Action:
        return Action(
            tool.name, tool.title, partial(self.toggle, tool), (tool.key,), checked=lambda _: self.current is tool
        )


ID, MOST_SHARE, MARGIN = "search-tool band", 0.5, 4


def has_band(state: AppState, tool: SearchTool | None) -> bool:
    """Whether the tool's section goes above the map, as in a presentation, to leave the open list its room."""
    return bool(state.presenting and tool and not (tool.hides_open_list or tool.is_about_routes))


def split_off_band(gui: Gui, stage: Rect) -> tuple[Rect, Rect]:
    """What is left of the stage, and the band, which is as high as its content was in the last frame."""
    height = min(gui.scrolls.get(ID, (0.0, 0))[1] + MARGIN, round(MOST_SHARE * stage.height))
    return Rect(stage.x, stage.y + height, stage.width, stage.height - height), Rect(
        stage.topleft, (stage.width, height)
    )


def tool_band(gui: Gui, state: AppState, band: Rect, tool: SearchTool) -> None:
    gui.painter.fill(band, gui.theme.panel)
    before = gui.scrolls.get(ID, (0.0, 0))
    with scrolling(gui, ID, band) as column:
        tool.section(gui, state, column)
    if state.pointer.gesture and gui.input.held:  # the map must not move under a drag
        gui.scrolls[ID] = before
    gui.painter.rule(band.x, band.bottom - 1, band.width)
