"""The Lab workspace: pick a study, set it up, run it, and read its results."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from pygame import Rect

from wayscope.ui.panels.stage import notice_bar
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.lab import files
from wayscope.ui.workspaces.lab.inspector import Inspector
from wayscope.ui.workspaces.lab.page import Page
from wayscope.ui.workspaces.lab.run_card import press_run, run_card
from wayscope.ui.workspaces.lab.session import LabSession
from wayscope.ui.workspaces.lab.study_list import study_list
from wayscope.ui.workspaces.workspace import Workspace
from wayscope.world.grid import Cell

LIST_WIDTH, NARROW_LIST_WIDTH, ROOMY_STAGE = 248, 196, 940
RUN_CARD, GAP, LEAST_TITLE_ROOM = 52, 12, 250
NEWS_SECONDS = 1.0
BUTTONS = {  # by action: its label and icon
    "lab.chart": ("Save chart", "image"),
    "lab.save-table": ("Save table", "table"),
    "lab.csv": ("Export CSV", "download"),
    "lab.report": ("Open report", "external-link"),
    "lab.yaml": ("Save study", "save"),
}
PageAction = Callable[[LabSession, Page, AppState], None]


class LabWorkspace(Workspace):
    name, title, icon = "lab", "Lab", "flask-conical"
    summary = "Run experiments, and read their charts and tables"
    shows_map = presents_inspector = False
    busy_frame_seconds = 0.2  # more frames would disturb the study's timings

    def __init__(self) -> None:
        session = self.session = LabSession()
        self.layers = {}
        self.shown = set()
        self._inspector = Inspector(session)
        self._playhead = Playhead("step", (1,), 1)  # it has nothing to play
        self.actions = (
            Action("lab.run", "Run or cancel the study", partial(press_run, session), ("Space",)),
            Action("lab.open", "Open a study file…", partial(files.ask_for_study, session), ("Ctrl+Shift+O",)),
            self._action("lab.benchmark", "Open a benchmark file…", files.ask_for_map),
            self._action("lab.report", "Open the report", files.open_report, self._has_report),
            self._action("lab.chart", "Save the chart…", files.save_chart, lambda page: bool(page.view.panel)),
            self._action(
                "lab.save-table",
                "Save the table as CSV or LaTeX…",
                files.save_table,
                lambda page: bool(page.view.table.listing),
            ),
            self._action("lab.csv", "Export the results as CSV…", files.export_rows, _has_rows, "Ctrl+E"),
            self._action("lab.yaml", "Save the study as YAML…", files.save_study),
        )

    @property
    def playhead(self) -> Playhead:
        return self._playhead

    @property
    def busy(self) -> bool:
        session = self.session
        return bool(session.job or session.tasks.busy or (session.page and session.page.view.busy))

    def enter(self, state: AppState) -> None:
        state.notices.clear()  # it was about the map
        self.session.open()

    def draw(self, gui: Gui, state: AppState, stage: Rect, inspector: Rect) -> None:
        session, roomy = self.session, stage.width >= ROOMY_STAGE
        session.follow()
        if not state.presenting:
            side = Rect(stage.topleft, (LIST_WIDTH if roomy else NARROW_LIST_WIDTH, stage.height))
            study_list(gui, state, side, session)
            stage = Rect(side.right, stage.y, stage.right - side.right, stage.height)
        if page := session.page:
            self._draw_page(gui, state, stage.inflate(-48, -32) if roomy else stage.inflate(-24, -20), page)
            if inspector.width:
                self._inspector.draw(gui, state, inspector, page)
        if state.notices.current:
            notice_bar(gui, state, Rect(stage.x + 24, stage.bottom - 60, stage.width - 48, 36), state.notices.current)

    def describe(self, state: AppState, cell: Cell) -> str:
        return ""

    def hints(self, state: AppState) -> tuple[str, ...]:
        page = self.session.page
        reading = "Click a heading to sort" if page and _has_rows(page) else "Drop a study or a map here"
        return reading, "Esc to cancel" if self.session.job else "Space to run"

    def news(self, gui: Gui) -> str:
        job = self.session.job
        if job is None:
            return ""
        name = job.page.study.name
        if not job.future.done():
            gui.wake_in(NEWS_SECONDS)
            return f"{name}: {int(100 * job.share)}% done, running in the background"
        return f"{name}: {'stopped' if job.future.exception() or job.share < 1 else 'finished'}. See the Lab"

    def take_file(self, state: AppState, path: Path) -> bool:
        return files.is_study(path) and self.take_dropped(state, [path])

    def take_dropped(self, state: AppState, paths: Sequence[Path]) -> bool:
        """A study opens here from any workspace. Maps dropped on the Lab are for the study in view."""
        session, studies = self.session, list(filter(files.is_study, paths))
        if studies:
            state.switch_to(self)
            for path in studies:
                session.open_study(path)
        elif state.workspace is self and session.page:
            session.use_maps(session.page, files.maps_among(paths))
        else:
            return False
        state.dialog = None
        return True

    def cancel(self) -> None:
        self.session.cancel()

    def reset(self) -> None:
        """Nothing to do: studies do not use the open map."""

    def close(self) -> None:
        self.session.close()

    def _action(
        self, name: str, title: str, act: PageAction, is_ready: Callable[[Page], bool] = lambda _: True, *keys: str
    ) -> Action:
        session = self.session

        def run(state: AppState) -> None:
            if session.page:
                act(session, session.page, state)

        return Action(name, title, run, keys, lambda _: session.page is not None and is_ready(session.page))

    def _has_report(self, page: Page) -> bool:
        return _has_rows(page) and not self.session.own_job

    def _draw_page(self, gui: Gui, state: AppState, rect: Rect, page: Page) -> None:
        painter, study = gui.painter, page.study
        top = rect.y + (64 if rect.height > 700 else 58)
        if not state.presenting or self.session.job or not _has_rows(page):
            run_card(gui, state, Rect(rect.x, top, rect.width, RUN_CARD), self.session, page)
            top += RUN_CARD + GAP
        outcome = page.tally.outcome if page.tally else None
        page.view.draw(gui, state, Rect(rect.x, top, rect.width, rect.bottom - top), outcome)
        left = rect.right if state.presenting else self._buttons(gui, state, rect)  # now that the chart is known
        painter.text(study.name, (rect.x, rect.y + 15), size=20, bold=True, room=left - rect.x - 8)
        painter.text(study.question, (rect.x, rect.y + 42), gui.theme.muted, 13, room=rect.width)

    def _buttons(self, gui: Gui, state: AppState, rect: Rect) -> int:
        """Draw the enabled buttons from the right, and return their left edge."""
        widths = {name: gui.painter.width_of(label) + 42 for name, (label, _) in BUTTONS.items()}
        is_labelled = sum(widths.values()) + LEAST_TITLE_ROOM < rect.width
        right = rect.right
        for action in reversed(self.actions):
            if action.name in BUTTONS and action.enabled(state):
                (label, icon) = BUTTONS[action.name]
                width = widths[action.name] if is_labelled else 32
                spot = Rect(right - width, rect.y + 1, width, 28)
                if button(
                    gui, action.name, spot, label if is_labelled else "", icon, tip=action.title, keys=action.key
                ):
                    action.run(state)
                right = spot.x - 6
        return right


def _has_rows(page: Page) -> bool:
    return bool(page.tally and page.tally.done)
