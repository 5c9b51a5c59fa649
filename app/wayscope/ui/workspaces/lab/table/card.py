"""The card with one of a study's tables or all of its runs, from which a line is opened."""

from collections.abc import Hashable
from functools import partial

from pygame import Rect

from wayscope.base.prose import counted
from wayscope.draw.charts.plot import pen_of
from wayscope.draw.primitives.theme import mix
from wayscope.editor.background import BackgroundValue
from wayscope.lab.report.display import label_named
from wayscope.lab.report.summary import Heading, Sheet
from wayscope.lab.run.schedule import Run
from wayscope.ui.widgets.cards import HEAD, card_title, say_empty
from wayscope.ui.widgets.column import WHEEL_STEP, scroll_to
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.workspaces.lab.outcome import StudyProgress
from wayscope.ui.workspaces.lab.table.grid import (
    ID,
    ROW,
    ColumnLayout,
    TableGrid,
    lay_out_columns,
    lines_area,
    width_of,
)
from wayscope.ui.workspaces.lab.table.listings import Listing, RunListing, SheetListing, SortOrder
from wayscope.ui.workspaces.lab.table.rows import Group

ALL_RUNS = "All runs"
OPEN_WIDTH, RUNS_WIDTH = 128, 68


class TableCard:
    def __init__(self) -> None:
        self.background: BackgroundValue[Listing] = (
            BackgroundValue()
        )  # lists new runs. Sorting and filtering do not wait for it
        self.listing: Listing | None = None
        self.line: int | None = None  # the selected one
        self.group: Group | None = None  # that All runs is narrowed to
        self._outcome: StudyProgress | None = None
        self._sheet: int | None = 0  # by its place among the study's tables, or None for All runs
        self._order: SortOrder | None = None
        self._listed = 0  # how many runs the study had then
        self._layouts: tuple[object, list[ColumnLayout]] = (None, [])
        self._run: Run | None = None  # that the selected line opens

    @property
    def busy(self) -> bool:
        return self.background.busy or (self._outcome is not None and self._listed != self._outcome.summed)

    def show(self, gui: Gui, sheet: int | None, group: Group | None = None) -> None:
        self._sheet = sheet
        self.group = group
        self._order = None
        self.listing = None
        self.line = None
        for id in (ID, f"{ID}.across"):
            gui.scrolls.pop(id, None)

    def draw(self, gui: Gui, rect: Rect, outcome: StudyProgress | None, marked: str, has_keys: bool) -> Run | None:
        """Draw the card, and return the run to open, if any. The column `marked` shows the chart's markers."""
        gui.painter.box(rect, gui.theme.panel, gui.theme.border, 10)
        if outcome is not self._outcome:
            self._outcome = outcome
            self._listed = 0
            self.background.clear()
            self.show(gui, 0)
        if outcome is None or not outcome.summed:
            say_empty(gui, rect, "table", "Every run is listed here", "Sort them, and open any one exactly as it ran.")
            return None
        sheet = next((one for one in outcome.sheets if _place_of(outcome, one) == self._sheet), None)
        sheet = sheet or next(iter(outcome.sheets), None) if self._sheet is not None else None
        listing = self._follow(outcome, sheet)
        if self._layouts[0] != (listing, marked, gui.painter.scale):
            self._layouts = (listing, marked, gui.painter.scale), lay_out_columns(gui.painter, listing, marked)
        reason = listing.reason(self.line) if self.line is not None else ""
        area = Rect(rect.x + 1, rect.y + HEAD, rect.width - 2, rect.height - HEAD - 8 - 24 * bool(reason))
        spare = area.width - width_of(self._layouts[1]) - OPEN_WIDTH - (RUNS_WIDTH + 6) * bool(sheet) - 8
        style_of = outcome.summary.style_of
        grid = TableGrid(
            gui, listing, self._layouts[1], self._order, lambda label: pen_of(gui.theme, style_of(marked, label))
        )
        clicks = grid.draw(area, self.line, spare)
        if reason:
            gui.painter.icon("triangle-alert", (rect.x + 22, rect.bottom - 14), 13, gui.theme.path)
            gui.painter.text(reason, (rect.x + 36, rect.bottom - 14), gui.theme.muted, 11, room=rect.width - 48)
        opens = has_keys and self._take_keys(gui, outcome, listing, lines_area(area, listing).height)
        in_row = clicks.selected_rect if spare >= 0 else None
        strip = in_row.inflate(0, -4).move(-12, 0) if in_row else Rect(rect.x, rect.y + 9, rect.width - 12, 26)
        run = self._run if self.line is not None else None
        taken = OPEN_WIDTH + (RUNS_WIDTH + 6) * bool(sheet) if run and not in_row else 0
        self._head(gui, rect, rect.right - 20 - taken, outcome, sheet, listing)
        if run and self.line is not None:
            opens |= self._buttons(gui, strip, run, listing.group(self.line))
        if clicks.line is not None:
            opens |= gui.input.double and clicks.line == self.line
            self._select(outcome, listing, clicks.line)
        if clicks.heading:
            self._sort(gui, outcome, sheet, clicks.heading)
        return self._run if opens else None

    def _follow(self, outcome: StudyProgress, sheet: Sheet | None) -> Listing:
        if self.listing is None:
            return self._relist(outcome, sheet)
        if fresh := self.background.collect():
            self._adopt(outcome, fresh)
        if self._listed != outcome.summed and not self.background.busy:
            self._listed = outcome.summed
            group = self.group
            order = self._order
            self.background.submit(lambda _: _listing_of(outcome, sheet, group, order))
        return self.listing

    def _relist(self, outcome: StudyProgress, sheet: Sheet | None) -> Listing:
        self.background.clear()
        self._listed = outcome.summed
        listing = _listing_of(outcome, sheet, self.group, self._order)
        self._adopt(outcome, listing)
        return listing

    def _adopt(self, outcome: StudyProgress, listing: Listing) -> None:
        key: Hashable = self.listing.key(self.line) if self.listing and self.line is not None else None
        self.listing = listing
        self._select(outcome, listing, None if key is None else listing.line_of(key))

    def _select(self, outcome: StudyProgress, listing: Listing, line: int | None) -> None:
        index = None if line is None else listing.run_index(line)
        self.line = line
        self._run = None if index is None else outcome.rows.run(index)

    def _sort(self, gui: Gui, outcome: StudyProgress, sheet: Sheet | None, heading: Heading) -> None:
        """Sort by a column. Repeated clicks give ascending, descending, and then the original order."""
        steps = {SortOrder(heading, False): SortOrder(heading, True), SortOrder(heading, True): None}
        self._order = steps[self._order] if self._order in steps else SortOrder(heading, False)
        self._relist(outcome, sheet)
        gui.scrolls.pop(ID, None)

    def _take_keys(self, gui: Gui, outcome: StudyProgress, listing: Listing, height: int) -> bool:
        """Whether the selected line is to be opened."""
        chord, page = gui.input.chord, max(height // ROW, 1)
        steps = {"Down": 1, "Up": -1, "PageDown": page, "PageUp": -page, "End": listing.count, "Home": -listing.count}
        if listing.count and gui.take(*steps):
            line = min(max((-1 if self.line is None else self.line) + steps[chord], 0), listing.count - 1)
            self._select(outcome, listing, line)
            scroll_to(gui, ID, line * ROW, (line + 1) * ROW, height - 24 * bool(listing.reason(line)))
        elif gui.take("Left", "Right"):
            offset, content = gui.scrolls[f"{ID}.across"]
            gui.scrolls[f"{ID}.across"] = max(offset + 2 * WHEEL_STEP * (1 if chord == "Right" else -1), 0), content
        return self.line is not None and gui.take("Enter")

    def _head(
        self, gui: Gui, rect: Rect, right: int, outcome: StudyProgress, sheet: Sheet | None, listing: Listing
    ) -> None:
        def items() -> list[Item]:
            places = [(_place_of(outcome, one), one) for one in outcome.sheets]
            tables = [
                Item(one.table.title, partial(self.show, gui, at), str(at), checked=one is sheet) for at, one in places
            ]
            return [*tables, Item(ALL_RUNS, partial(self.show, gui, None), "runs", checked=sheet is None)]

        painter = gui.painter
        theme = gui.theme
        title = sheet.table.title if sheet else ALL_RUNS
        left = card_title(gui, "lab.tables", rect, right, title, items, "Choose a table, or all the runs")
        if group := self.group:
            words = " · ".join(filter(None, (label_named(label, name) for name, label in group.labels.items())))
            chip = Rect(left, rect.y + 10, min(painter.width_of(words, 11) + 36, right - left), 24)
            touch = gui.touch("lab.filter", chip, f"Only the runs of {words}. Click to clear")
            painter.box(chip, mix(theme.panel, theme.accent, 0.34 if touch.hovered else 0.2), radius=12)
            painter.text(words, (chip.x + 10, chip.centery), theme.accent_text, 11, room=chip.width - 34)
            painter.icon("x", (chip.right - 13, chip.centery), 12, theme.accent_text)
            left = chip.right + 10
            if touch.clicked:
                self.show(gui, None)
        note = counted(listing.count, "row" if sheet else "run")
        note = f"{listing.count:,} of {counted(outcome.summed, 'run')}" if group else note
        if painter.width_of(note) < right - left:
            painter.text(note, (left, rect.y + HEAD / 2), theme.faint)

    def _buttons(self, gui: Gui, strip: Rect, run: Run, group: Group | None) -> bool:
        rect = Rect(strip.right - OPEN_WIDTH, strip.y, OPEN_WIDTH, strip.height)
        beside = Rect(rect.x - RUNS_WIDTH - 6, rect.y, RUNS_WIDTH, rect.height)
        if group and button(gui, "lab.runs", beside, "Runs", "list", tip="List the runs behind this row"):
            self.show(gui, None, group)
        tip = "Open a typical run of this row, exactly as it ran" if group else "Open this run exactly as it ran"
        return button(
            gui, "lab.open-run", rect, f"Open in {run.case.kind.title()}", "arrow-up-right", True, tip, "Enter"
        )


def _listing_of(outcome: StudyProgress, sheet: Sheet | None, group: Group | None, order: SortOrder | None) -> Listing:
    return SheetListing(outcome, sheet, order) if sheet else RunListing(outcome, group, order)


def _place_of(outcome: StudyProgress, sheet: Sheet) -> int:
    return outcome.schedule.study.tables.index(sheet.table)
