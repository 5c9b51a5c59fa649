"""Draws a table that scrolls both ways. Only the lines in view are read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pygame import Rect

from wayscope.base.parameters import Value
from wayscope.draw.charts.plot import Pen, draw_marker
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Colour, mix
from wayscope.lab.report.summary import Heading
from wayscope.lab.spec.measures import FAILED, REFUSED
from wayscope.ui.widgets.column import WHEEL_STEP, scrolling
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.lab.table.listings import Listing, SortOrder

ID = "lab.table"
ROW = 27
EDGE, GAP, ARROW, MARKER = 15, 10, 16, 18
WIDEST = 240
MEASURED_LINES = 40

PenFinder = Callable[[Value], Pen]  # by the label of a series


@dataclass(frozen=True)
class ColumnLayout:
    """Where one column is drawn, and how."""

    heading: Heading
    left: int
    width: int
    is_figures: bool
    is_marked: bool


@dataclass
class Clicks:
    heading: Heading | None = None
    line: int | None = None
    selected_rect: Rect | None = None  # if that line is in view


def lay_out_columns(painter: Painter, listing: Listing, marked: str) -> list[ColumnLayout]:
    """Lay out the columns, with widths from a sample of the lines. The column `marked` has room for markers."""
    lines = range(0, listing.count, listing.count // MEASURED_LINES + 1)
    sample = [listing.values(line) for line in (*lines, *([listing.count - 1] if listing.count else []))]
    texts, layouts, left = [listing.texts(values) for values in sample], [], EDGE
    for place, heading in enumerate(listing.headings):
        is_marked = heading.kind == "label" and heading.column == marked
        is_words = (
            heading.kind == "text"
            or is_marked
            or any(values[place] and isinstance(values[place], str) for values in sample)
        )
        widest = max((painter.width_of(line[place], 12, True) for line in texts), default=0)
        widest += MARKER if is_marked else 0 if is_words else ARROW
        width = (
            WIDEST
            if heading.column == "reason"
            else min(max(painter.width_of(heading.title, 11, True) + ARROW, widest), WIDEST)
        )
        layouts.append(ColumnLayout(heading, left, width + 2, not is_words, is_marked))
        left += width + 2 + GAP
    return layouts


def width_of(layouts: Sequence[ColumnLayout]) -> int:
    return layouts[-1].left + layouts[-1].width + EDGE


class TableGrid:
    def __init__(
        self, gui: Gui, listing: Listing, layouts: list[ColumnLayout], order: SortOrder | None, pen: PenFinder
    ) -> None:
        self._gui, self._listing, self._layouts, self._order, self._pen = gui, listing, layouts, order, pen
        self._shift = 0
        self._spread = 0

    def draw(self, rect: Rect, selected: int | None, spare: int) -> Clicks:
        """Draw the table. Some of the `spare` width goes between the columns."""
        gui, listing, clicks = self._gui, self._listing, Clicks()
        painter, theme = gui.painter, gui.theme
        head, body = Rect(rect.topleft, (rect.width, ROW)), lines_area(rect, listing)
        self._spread = min(max(spare, 0) // len(self._layouts), 28)
        with gui.clipped(head):
            painter.fill(head, theme.control)
            self._shift = round(gui.scrolls.get(f"{ID}.across", (0.0, 0))[0])
            for place, layout in enumerate(self._layouts):
                clicks.heading = layout.heading if self._heading(head, place, layout) else clicks.heading
        with scrolling(gui, ID, body, 0) as column:
            for line, row in column.rows(listing.count, ROW):
                touch = gui.touch(f"{ID}.line.{line}", row, listing.reason(line))
                clicks.line = line if touch.pressed else clicks.line
                if line == selected:
                    painter.fill(row, mix(theme.panel, theme.accent, 0.2))
                    clicks.selected_rect = row if body.inflate(0, 4).contains(row) else None
                elif touch.hovered:
                    painter.fill(row, theme.control)
                painter.fill(Rect(row.x, row.bottom - 1, row.width, 1), mix(theme.panel, theme.border, 0.6))
                self._cells(row, listing.values(line))
        if listing.totals:
            with gui.clipped(foot := Rect(body.bottomleft, (rect.width, ROW))):
                painter.fill(foot, theme.control)
                self._cells(foot, listing.totals, True)
        self._scroll_across(rect)
        return clicks

    def _place(self, row: Rect, place: int, layout: ColumnLayout) -> Rect:
        return Rect(row.x + layout.left + place * self._spread - self._shift, row.y, layout.width, row.height)

    def _heading(self, head: Rect, place: int, layout: ColumnLayout) -> bool:
        gui, order, rect = self._gui, self._order, self._place(head, place, layout)
        touch = gui.touch(f"{ID}.heading.{place}", rect.inflate(GAP, 0), f"Sort by {layout.heading.title}")
        is_sorted = order is not None and order.heading == layout.heading
        ink = gui.theme.text if is_sorted or touch.hovered else gui.theme.muted
        width = min(gui.painter.width_of(layout.heading.title, 11, is_sorted), rect.width - ARROW)
        left = rect.right - ARROW - width if layout.is_figures else rect.x
        gui.painter.text(layout.heading.title, (left, rect.centery), ink, 11, is_sorted, room=width + 1)
        icon = ("arrow-down" if order.descending else "arrow-up") if order and is_sorted else "chevrons-up-down"
        gui.painter.icon(
            icon, (left + width + 10, rect.centery), 11, gui.theme.accent_text if is_sorted else gui.theme.faint
        )
        return touch.clicked

    def _cells(self, row: Rect, values: Sequence[Value | None], bold: bool = False) -> None:
        painter = self._gui.painter
        for place, (layout, value, text) in enumerate(
            zip(self._layouts, values, self._listing.texts(values), strict=False)
        ):
            rect = self._place(row, place, layout)
            if value is None or not self._gui.shows(rect):
                continue
            is_bold = bold or (self._order is not None and self._order.heading == layout.heading and layout.is_figures)
            ink, lead = self._ink(layout, value, is_bold), MARKER * layout.is_marked
            if layout.is_marked and text:
                draw_marker(painter, (rect.x + 5, rect.centery), self._pen(value))
            if layout.is_figures:
                painter.number(text, (rect.right - ARROW, rect.centery), ink, bold=is_bold)
            else:
                painter.text(text, (rect.x + lead, rect.centery), ink, bold=is_bold, room=rect.width - lead + GAP / 2)

    def _ink(self, layout: ColumnLayout, value: Value, is_bold: bool) -> Colour:
        theme = self._gui.theme
        if layout.heading.column == "status" and value not in ("found", "solved"):
            return theme.trap if value in (FAILED, REFUSED) else theme.path
        return theme.text if is_bold or (layout.heading.kind == "label" and not layout.is_figures) else theme.muted

    def _scroll_across(self, rect: Rect) -> None:
        gui, id, content = self._gui, f"{ID}.across", width_of(self._layouts)
        hidden, thumb = max(content - rect.width, 0), max(rect.width**2 // content, 24)
        offset = gui.scrolls.get(id, (0.0, 0))[0] + (gui.input.wheel[0] * WHEEL_STEP if gui.scrolled == ID else 0)
        offset += gui.wheel(id, Rect(rect.topleft, (rect.width, ROW)))[1] * -WHEEL_STEP
        if hidden:
            touch = gui.touch(id, Rect(rect.x, rect.bottom - 3, rect.width, 10), "Drag for the other columns")
            if touch.held:
                offset = hidden * (gui.input.mouse[0] - rect.x - thumb / 2) / max(rect.width - thumb, 1)
            bar = Rect(rect.x + 8 + (rect.width - thumb) * self._shift // hidden, rect.bottom + 1, thumb - 16, 4)
            gui.painter.box(bar, mix(gui.theme.hover, gui.theme.faint, 1 if touch.hovered else 0.5), radius=2)
        gui.scrolls[id] = min(max(offset, 0), hidden), content
        if round(gui.scrolls[id][0]) != self._shift:
            gui.wake_in(0)


def lines_area(rect: Rect, listing: Listing) -> Rect:
    return Rect(rect.x, rect.y + ROW, rect.width, max(rect.height - ROW * (1 + bool(listing.totals)), 1))
