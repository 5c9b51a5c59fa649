"""The middle of the Lab: a chart above a table, with a divider that can be dragged."""

import pygame
from pygame import Rect

from wayscope.base.parameters import Value
from wayscope.lab.report.summary import Panel
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.lab.chart_card import ChartCard
from wayscope.ui.workspaces.lab.opening import RunOpener
from wayscope.ui.workspaces.lab.outcome import StudyProgress
from wayscope.ui.workspaces.lab.table.card import TableCard

GAP = 12
LOWEST_CHART, LOWEST_TABLE = 170, 140
POLL_SECONDS = 0.05


class ResultsView:
    def __init__(self) -> None:
        self.chart = ChartCard()
        self.table = TableCard()
        self._opener = RunOpener()
        self.hidden: set[Value] = set()  # the labels of the series that are not drawn
        self._outcome: StudyProgress | None = None
        self._chart_share = 0.55

    @property
    def panel(self) -> Panel | None:
        return self.chart.panel

    @property
    def log(self) -> bool:
        return self.chart.log

    @property
    def busy(self) -> bool:
        return self._opener.background.busy or self.table.busy or (self._outcome is not None and self._outcome.is_stale)

    def draw(self, gui: Gui, state: AppState, rect: Rect, outcome: StudyProgress | None) -> None:
        self._outcome = outcome
        if outcome:
            outcome.refresh()
        above, below = self._split(gui, rect)
        has_keys = not (gui.focus or gui.menu or state.dialog)
        run = self.table.draw(gui, below, outcome, self.panel.chart.series if self.panel else "", has_keys)
        if group := self.chart.draw(
            gui, above, outcome, self.hidden
        ):  # after the table, which its hover card may overlap
            self.table.show(gui, None, group)
        if run and outcome:
            self._opener.open(outcome.schedule.study, run)
        if self._opener.background.busy:
            gui.cursor = pygame.SYSTEM_CURSOR_WAITARROW
        self._opener.follow(state)
        if self.busy:
            gui.wake_in(POLL_SECONDS)

    def close(self) -> None:
        self._opener.background.close()
        self.table.background.close()

    def _split(self, gui: Gui, rect: Rect) -> tuple[Rect, Rect]:
        if gui.active == "lab.divider":
            self._chart_share = (gui.input.mouse[1] - rect.y - GAP / 2) / rect.height
        height = max(min(round(rect.height * self._chart_share), rect.height - GAP - LOWEST_TABLE), LOWEST_CHART)
        divider = Rect(rect.x, rect.y + height, rect.width, GAP)
        touch = gui.touch("lab.divider", divider, "Drag to give the chart or the table more room")
        if touch.hovered or touch.held:
            gui.cursor = pygame.SYSTEM_CURSOR_SIZENS
        grip = Rect(divider.centerx - 16, divider.centery - 1, 32, 3)
        gui.painter.box(grip, gui.theme.faint if touch.hovered else gui.theme.hover, radius=1)
        below = Rect(rect.x, divider.bottom, rect.width, rect.bottom - divider.bottom)
        return Rect(rect.topleft, (rect.width, height)), below
