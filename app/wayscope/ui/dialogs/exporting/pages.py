"""The export dialog's settings for a page, or for an SVG."""

from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import prose
from wayscope.draw.export.page import check_drawable, check_page, export_page, export_svg
from wayscope.draw.export.search import SearchAnimation
from wayscope.draw.export.writing import Export
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import checkbox
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.workspace import ExportSubject

UP_TO_HERE = "Only up to this step"
WAY_TO_SHORTEN = f"go back to an earlier step, and tick '{UP_TO_HERE}'"
HANDOUT_TIP = "The map, its rules and an empty table, with the answers on a sheet of their own"
FLAT = prose("It draws the whole map flat, and without Tiled artwork.")


class PagePanel:
    def __init__(self, state: AppState, subject: ExportSubject, is_page: bool) -> None:
        self.animation, self.moment, self.theme = subject.animation, subject.moment, state.look.theme
        self.is_page = is_page
        self.is_handout = self.is_shortened = False
        self.error = ""

    @property
    def _until(self) -> float:
        return min(self.moment, self.animation.length) if self.is_shortened else self.animation.length

    def draw(self, gui: Gui, column: Column) -> None:
        column.prose(FLAT, 12)
        if self.is_page:
            self.is_shortened ^= checkbox(gui, "page.short", column.take(26), UP_TO_HERE, self.is_shortened)
        if self.is_page and isinstance(self.animation, SearchAnimation):
            row = column.take(26, 8)
            self.is_handout ^= checkbox(gui, "page.handout", row, "Print as an exercise", self.is_handout, HANDOUT_TIP)
        self.error = ""
        try:
            if self.is_page:
                check_page(self.animation, self._until, self.is_handout, WAY_TO_SHORTEN)
            else:
                check_drawable(self.animation)
        except WayscopeError as error:
            self.error = str(error)
            column.prose(as_sentence(f"{error}.", "trap"), 12)

    def shoot(self, path: Path) -> Export:
        if self.is_page:
            return export_page(self.animation, path, self.theme, self._until, self.is_handout, WAY_TO_SHORTEN)
        return export_svg(self.animation, path, self.theme, self.moment, None)
