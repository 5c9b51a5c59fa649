"""The card with one of a study's charts. It is drawn again only when its figures or its size change."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import chain

import pygame
from pygame import Rect

from wayscope.base.parameters import Value
from wayscope.base.prose import counted
from wayscope.draw.charts.bars import draw_bars, height_of_bars
from wayscope.draw.charts.lines import draw_lines
from wayscope.draw.charts.plot import PlotSpot, draw_key, pen_of
from wayscope.draw.charts.scatter import draw_scatter
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.shapes import Point
from wayscope.lab.report.display import label_named, shown, spread_words
from wayscope.lab.report.summary import ChartSeries, Panel
from wayscope.lab.spec.measures import MEASURES
from wayscope.ui.widgets.cards import HEAD, card_title, say_empty
from wayscope.ui.widgets.column import scrolling
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.workspaces.lab.outcome import StudyProgress
from wayscope.ui.workspaces.lab.table.rows import Group


def draw_swatch(painter: Painter, centre: Point, style: int) -> None:
    draw_key(painter, centre, pen_of(painter.theme, style))


def words_for(panel: Panel, series: ChartSeries, x: Value) -> tuple[str, str]:
    """The two lines of a point's tooltip: its series and value, then its x, spread and number of runs."""
    chart, spread = panel.chart, series.points[x]
    value, low, high = (shown(one, MEASURES[chart.y].kind) for one in (spread.value, spread.low, spread.high))
    first = label_named(series.label, chart.series), value + (" ms" if chart.y.endswith("_ms") else "")
    second = label_named(x, chart.x), f"{low} to {high}" if low != high else "", counted(spread.count, "run")
    return " · ".join(filter(None, first)), " · ".join(filter(None, second))


SCALES = (
    Segment("linear", "Linear", tip="Equal steps are equal differences"),
    Segment("log", "Log", tip="Equal steps are equal ratios"),
)
REACH = 28  # of the pointer, to a point of a line
TALLEST_PIXELS = 16_000


@dataclass(frozen=True)
class Drawing:
    panel: Panel
    setting: object
    pixels: pygame.Surface
    series: list[ChartSeries]
    xs: list[Value]
    spots: list[PlotSpot]
    has_lines: bool


class ChartCard:
    def __init__(self) -> None:
        self.panel: Panel | None = None
        self.drawing: Drawing | None = None
        self._chosen = ""  # by title, so that the choice survives a change of settings
        self._logs: dict[str, bool] = {}

    @property
    def log(self) -> bool:
        return self.panel is not None and self._logs.get(self.panel.chart.title, self.panel.chart.log)

    def draw(self, gui: Gui, rect: Rect, outcome: StudyProgress | None, hidden: set[Value]) -> Group | None:
        """Draw the card, and return the runs behind the point that was clicked, if any."""
        gui.painter.box(rect, gui.theme.panel, gui.theme.border, 10)
        panels = outcome.panels if outcome else []
        chosen = (one for one in panels if _name(one) == self._chosen)
        # Start on a chart whose values vary. That is known only once every run is done.
        varying = filter(_varies, panels if outcome and outcome.summed == outcome.total else ())
        panel = self.panel = next(chain(chosen, varying, panels), None)
        if outcome is None or panel is None:
            if outcome and outcome.summed == outcome.total:
                say_empty(
                    gui, rect, "chart-line", "Nothing to chart", "No run gave a figure. All runs, below, says why."
                )
            else:
                say_empty(
                    gui, rect, "chart-line", "The chart grows here", "Run the study to see each result as it comes."
                )
            return None
        body = Rect(rect.x + 1, rect.y + HEAD, rect.width - 2, rect.height - HEAD - 6)
        self._head(gui, rect, panel, panels)
        series = [one for one in panel.series if one.label not in hidden]
        if not series:
            say_empty(gui, body, "eye-off", "Every series is hidden", "Tick one under Compare.")
            return None
        drawing = self._drawn(gui.painter, body.size, outcome, panel, series)
        with scrolling(gui, "lab.chart", body, 0) as column:
            place = column.take(round(drawing.pixels.height / gui.painter.scale))
            gui.painter.surface.blit(drawing.pixels, gui.painter.pixels(place))
            touch = gui.touch("lab.plot", place)
        mouse = gui.input.mouse[0] - place.x, gui.input.mouse[1] - place.y
        if not (touch.hovered and (spot := _spot_at(drawing.spots, mouse))):
            return None
        _point_out(gui, body, place, drawing, spot)
        chart = panel.chart
        labels = {chart.each: panel.each, chart.series: series[spot.series].label, chart.x: drawing.xs[spot.place]}
        labels.pop("", None)
        return Group(labels, chart.where, chart.y) if touch.clicked else None

    def _head(self, gui: Gui, rect: Rect, panel: Panel, panels: list[Panel]) -> None:
        def items() -> list[Item]:
            return [
                Item(one.title, partial(self._choose, gui, one), str(place), checked=one is panel)
                for place, one in enumerate(panels)
            ]

        switch = Rect(rect.right - 132, rect.y + 9, 120, 26)
        left = card_title(
            gui,
            "lab.charts",
            rect,
            switch.x - 8,
            panel.title,
            items,
            f"Choose among {len(panels)} charts" if len(panels) > 1 else "",
        )
        note = spread_words(panel.average, "band" if self.drawing and self.drawing.has_lines else "whisker")
        note = note if gui.painter.width_of(note) < switch.x - left - 8 else panel.average
        note = "a dot for each query" if panel.chart.is_scatter else note
        if gui.painter.width_of(note) < switch.x - left - 8:
            gui.painter.text(note, (left, switch.centery), gui.theme.faint)
        if segmented(gui, "lab.scale", switch, SCALES, "log" if self.log else "linear"):
            self._logs[panel.chart.title] = not self.log

    def _choose(self, gui: Gui, panel: Panel) -> None:
        self._chosen = _name(panel)
        gui.scrolls.pop("lab.chart", None)

    def _drawn(
        self, painter: Painter, size: tuple[int, int], outcome: StudyProgress, panel: Panel, series: list[ChartSeries]
    ) -> Drawing:
        setting = size, painter.scale, painter.theme, self.log, [one.label for one in series]
        if self.drawing and self.drawing.panel is panel and self.drawing.setting == setting:
            return self.drawing
        is_scatter, area = panel.chart.is_scatter, Rect(15, 0, size[0] - 30, size[1])
        xs = [] if is_scatter else outcome.planned_xs(panel)
        plot = panel.plot(self.log, series, xs)
        height = size[1] if plot.x_values or is_scatter else height_of_bars(painter, area, plot)
        pixels = pygame.Surface((painter.px(size[0]), min(painter.px(height), TALLEST_PIXELS)), 0, painter.surface)
        pixels.fill(painter.theme.panel)
        own, spots = Painter(pixels, painter.scale, painter.theme), []
        if is_scatter:
            draw_scatter(own, area, panel.scatter(self.log, series))
        else:
            spots = (draw_lines if plot.x_values else draw_bars)(own, area, plot)
        self.drawing = Drawing(panel, setting, pixels, series, xs, spots, bool(plot.x_values))
        return self.drawing


def _varies(panel: Panel) -> bool:
    return len({point.value for series in panel.series for point in series.points.values()}) > 1


def _name(panel: Panel) -> str:
    return (
        f"{panel.title} {panel.chart.y} {panel.chart.x} {panel.chart.series} {panel.chart.where} {panel.chart.against}"
    )


def _spot_at(spots: list[PlotSpot], mouse: tuple[float, float]) -> PlotSpot | None:
    if spots and spots[0].area:
        return next((spot for spot in spots if spot.area and spot.area.collidepoint(mouse)), None)
    nearest = min(spots, key=lambda spot: math.dist(spot.at, mouse), default=None)
    return nearest if nearest and math.dist(nearest.at, mouse) <= REACH else None


def _point_out(gui: Gui, body: Rect, place: Rect, drawing: Drawing, spot: PlotSpot) -> None:
    painter, theme, series = gui.painter, gui.theme, drawing.series[spot.series]
    x, y = round(place.x + spot.at[0]), round(place.y + spot.at[1])
    gui.cursor = pygame.SYSTEM_CURSOR_HAND
    if drawing.has_lines:
        for top in range(place.y + 24, place.bottom - 40, 6):
            painter.fill(Rect(x, top, 1, 3), theme.faint)
        painter.disc((x, y), 18, None, pen_of(theme, series.style).colour)
    first, second = words_for(drawing.panel, series, drawing.xs[spot.place])
    card = Rect(0, 0, min(max(painter.width_of(first, 12, True), painter.width_of(second, 11)) + 20, body.width), 44)
    card.midbottom = x, y - 14 if y - 14 - card.height > body.y - HEAD else y + 22 + card.height
    card.x = min(max(card.x, body.x), body.right - card.width)
    painter.floating_card(card, 6)
    painter.text(first, (card.x + 10, card.y + 14), bold=True, room=card.width - 18)
    painter.text(second, (card.x + 10, card.y + 31), theme.muted, 11, room=card.width - 18)
