"""The Lab's right panel: the set-up, what the chart shows, the method, and the counters."""

from collections.abc import Mapping

from pygame import Rect

from wayscope.base.prose import Prose, Span, prose
from wayscope.lab.report.findings import findings_of
from wayscope.lab.report.summary import Panel
from wayscope.lab.run.plugin_use import TIMING_NOTE
from wayscope.lab.spec.measures import FAILED, REFUSED
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.counters import Counter, brief, counters
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.lab.history import format_duration
from wayscope.ui.workspaces.lab.page import TIMED_OUT, Page
from wayscope.ui.workspaces.lab.session import LabSession
from wayscope.ui.workspaces.lab.setup_form import SetupForm

NONE = "–"
LONGEST_METHOD = 4000
TROUBLES = {
    FAILED: "ended by a fault",
    TIMED_OUT: "stopped by the clock",
    REFUSED: "the settings cannot work on the map",
}


class Inspector:
    def __init__(self, session: LabSession) -> None:
        self.session = session
        self._found: tuple[Panel | None, list[Prose]] = None, []

    def draw(self, gui: Gui, state: AppState, rect: Rect, page: Page) -> None:
        figures = self._figures(page)
        rect = counters(gui, rect, figures, lambda: figures)
        rect = self._finding(gui, rect, page)
        with scrolling(gui, f"lab.setup.{page.folder.name}", rect) as column:
            if page.tally and page.tally.outcome.schedule.uses_plugins:
                column.y += 12
                column.prose(prose(TIMING_NOTE), 11)
            for gap in page.tally.outcome.gaps if page.tally else ():
                column.y += 6
                column.prose(as_sentence(f"{gap}.", "path"), 11, gap=0)
            form = SetupForm(gui, state, column, self.session, page)
            form.draw()
            form.compare()
            _method(column, page)
            column.y += 8

    def _finding(self, gui: Gui, rect: Rect, page: Page) -> Rect:
        """Draw the findings, pinned beneath the set-up so that they stay in view. Returns the room that is left."""
        panel, tally = page.panel_in_view, page.tally
        if panel != self._found[0]:
            self._found = panel, findings_of(panel) if panel and panel.series else []
        sentences = self._found[1]
        if not (sentences and tally):
            return rect
        size = 13 if rect.height > 650 else 12
        pitch = size + (7 if size == 13 else 5)
        needed = 46 + sum(gui.painter.prose_height(one, rect.width - 32, size, pitch) + 6 for one in sentences)
        height = min(-(-needed // pitch) * pitch, rect.height * 2 // 5)
        area = Rect(rect.x, rect.bottom - height, rect.width, height)
        gui.painter.rule(area.x, area.y, area.width)
        with scrolling(gui, "lab.finding", area) as column:
            column.heading("Finding" if tally.done >= tally.total else "Finding so far")
            for sentence in sentences:
                column.prose(sentence, size)
        return Rect(rect.topleft, (rect.width, rect.height - height))

    def _figures(self, page: Page) -> list[Counter]:
        job = self.session.own_job
        tally = page.tally
        last = self.session.last_runs.get(page.folder)
        seconds = job.seconds if job else last.seconds if last and tally else None
        left = job.seconds_left if job else None
        return [
            Counter("Runs", brief(tally.done) if tally else NONE),
            Counter(
                "Elapsed", NONE if seconds is None else format_duration(seconds), tip="Since Run or Resume was pressed"
            ),
            Counter(
                "Left", NONE if left is None else format_duration(left), tip="If the runs to come take as long as these"
            ),
            worst_ending(tally.endings) if tally else Counter("Failed", NONE),
        ]


def worst_ending(endings: Mapping[str, int]) -> Counter:
    """A counter for the worst way in which runs have ended. Its tooltip counts the other ways."""
    met = [ending for ending in TROUBLES if endings.get(ending)] or [FAILED]
    tip = ". ".join(f"{endings.get(ending, 0):,} {ending}: {TROUBLES[ending]}" for ending in met)
    return Counter(met[0].capitalize(), brief(endings.get(met[0], 0)), tip=tip)


def _method(column: Column, page: Page) -> None:
    study = page.study
    column.divider()
    column.heading("Method", f"after {study.after}" if len(study.after) < 28 and study.after else "")
    for paragraph in filter(None, study.description[:LONGEST_METHOD].split("\n\n")):
        column.prose((Span(" ".join(paragraph.split())),), 12)
    column.prose(prose("Every option meets the same maps and queries, in turns. Times leave out compiling."), 12)
