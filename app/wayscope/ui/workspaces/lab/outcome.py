"""A study's results so far. The study's thread adds rows, and the charts are computed in the background."""

import threading
import time
from pathlib import Path

from wayscope.base.parameters import Value
from wayscope.editor.background import BackgroundValue, Progress
from wayscope.lab.report.gaps import gaps_in
from wayscope.lab.report.summary import Panel, Sheet, Summary, label_of, passes
from wayscope.lab.run.schedule import Schedule
from wayscope.lab.spec.measures import MEASURES, PLACING, Row
from wayscope.ui.workspaces.lab.table.rows import RowStore

SHORTEST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.3, 3.0
PAUSE_PER_SECOND_OF_WORK = 5

Figures = tuple[list[Panel], list[Sheet], list[str], int]


class StudyProgress:
    def __init__(self, schedule: Schedule, folder: Path) -> None:
        self.schedule = schedule
        self.folder = folder
        self.total = len(schedule)
        self.summary = Summary(schedule.study)
        self.rows = RowStore(schedule)
        self.panels: list[Panel] = []
        self.sheets: list[Sheet] = []
        self.gaps: list[str] = []  # known once every run is made
        self.summed = 0  # how many rows the panels and the sheets stand for
        self._lock = threading.Lock()
        self._paused_until = 0.0
        self._background: BackgroundValue[Figures] = BackgroundValue()

    @property
    def count(self) -> int:
        return self.rows.count

    @property
    def is_stale(self) -> bool:
        return self.summed != self.count

    def add(self, row: Row) -> None:
        with self._lock:
            self.rows.add(row)
            self.summary.add(row)

    def refresh(self) -> None:
        """Call it every frame. The figures are worked out in another thread, a few times a second at most."""
        if figures := self._background.collect():
            self.panels, self.sheets, self.gaps, self.summed = figures
        is_due = self.count == self.total or time.monotonic() >= self._paused_until
        if self.is_stale and is_due and not self._background.busy:
            self._background.submit(self._work_out)

    def planned_xs(self, panel: Panel) -> list[Value]:
        """The x values that the chart will have once every run is made."""
        chart = panel.chart
        if self.summed == self.total or chart.x in (*MEASURES, *PLACING):
            return panel.xs
        where = {name: labels for name, labels in chart.where.items() if name not in (*MEASURES, *PLACING)}
        rows = (case.columns for case in self.schedule.stems)
        own = (row for row in rows if chart.each in (*MEASURES, *PLACING) or label_of(row, chart.each) == panel.each)
        planned = (label_of(row, chart.x) for row in own if passes(row, where))
        xs = list(dict.fromkeys([*panel.xs, *(x for x in planned if x != "")]))
        return xs if any(isinstance(x, str) for x in xs) else sorted(xs)

    def _work_out(self, _: Progress) -> Figures:
        with self._lock:
            began = time.monotonic()
            gaps = list(gaps_in(self.schedule, self.summary)) if self.count == self.total else []
            figures = self.summary.panels(), self.summary.sheets(), gaps, self.count
        now = time.monotonic()
        rest = PAUSE_PER_SECOND_OF_WORK * (now - began)
        self._paused_until = now + min(max(rest, SHORTEST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
        return figures
