"""A chart with a dot for each run."""

from pygame import Rect

from wayscope.base.plot import Scatter
from wayscope.draw.charts.lines import draw_legend, draw_y_axis
from wayscope.draw.charts.plot import Pen, draw_line, draw_marker, pen_of
from wayscope.draw.primitives.painter import Painter


def draw_scatter(painter: Painter, rect: Rect, scatter: Scatter) -> None:
    theme, plot = painter.theme, scatter.up
    widest = max(painter.width_of(series.name, 11) for series in plot.series)
    margin = draw_legend(painter, rect, plot, widest) + 30 if widest else 20
    area = Rect(rect.x, rect.y + 24, rect.width - margin, rect.height - 62)
    across, up = scatter.scales(area.height // 32 + 1)
    area = draw_y_axis(painter, area, plot, up)
    for tick in across.ticks:
        x = area.x + across.fraction(tick) * area.width
        painter.text(scatter.across.format_y(tick), (x, area.bottom + 14), theme.faint, 11, align="centre")
    painter.text(scatter.across.y_title, (area.centerx, area.bottom + 30), theme.muted, 11, align="centre")
    if scatter.has_diagonal:
        draw_line(painter, [area.bottomleft, area.topright], Pen(theme.faint, "", (2, 3)))
    for series, xs, ys in scatter.dots():
        for x, y in zip(xs, ys, strict=True):
            centre = area.x + across.fraction(x) * area.width, area.bottom - up.fraction(y) * area.height
            draw_marker(painter, centre, pen_of(theme, series.style), 6)
