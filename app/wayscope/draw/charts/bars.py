"""A chart of bars with whiskers: upright if the names fit beneath them, and otherwise one bar to a line."""

import math

from pygame import Rect

from wayscope.base.plot import Plot, PlotSeries, Scale, value_scale
from wayscope.draw.charts.lines import STILL_TO_RUN, draw_y_axis
from wayscope.draw.charts.plot import PlotSpot, draw_marker, pen_of
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import mix

LINE = 18
THINNEST, THICKEST = 10, 44
MOST_KEY_LINES = 2
LEAST_COLUMN_WIDTH = 380

Entry = tuple[int, int | None]  # a line of the list: its place along x, and its series unless it is a heading


def height_of_bars(painter: Painter, rect: Rect, plot: Plot) -> int:
    """A long list is taller than `rect`."""
    if _stands_upright(painter, rect, plot):
        return rect.height
    return max(rect.height, LINE * (max(map(len, _columns(rect, plot))) + 1) + 4)


def draw_bars(painter: Painter, rect: Rect, plot: Plot) -> list[PlotSpot]:
    return (_draw_upright if _stands_upright(painter, rect, plot) else _draw_list)(painter, rect, plot)


def _stands_upright(painter: Painter, rect: Rect, plot: Plot) -> bool:
    slot = (rect.width - 60) / len(plot.x_names)
    names_fit = all(painter.width_of(name, 11) <= slot - 8 for name in plot.x_names)
    key_fits = all(line < MOST_KEY_LINES for _, line in _key_places(painter, rect, plot))
    return names_fit and key_fits and slot * 0.84 >= THINNEST * len(plot.series)


def _key_places(painter: Painter, rect: Rect, plot: Plot) -> list[tuple[int, int]]:
    """The x and the line of each series' name."""
    places = []
    x = 0
    line = 0
    for series in plot.series if any(series.name for series in plot.series) else []:
        width = painter.width_of(series.name, 11) + 14
        x, line = (0, line + 1) if x + width > rect.width else (x, line)
        places.append((x, line))
        x += width + 14
    return places


def _draw_upright(painter: Painter, rect: Rect, plot: Plot) -> list[PlotSpot]:
    theme = painter.theme
    key = _key_places(painter, rect, plot)
    spots = []
    key_height = LINE * (key[-1][1] + 1) if key else 0
    left = rect.x + (rect.width - key[-1][0] - painter.width_of(plot.series[-1].name, 11)) // 2 if key else 0
    for series, (x, line) in zip(plot.series, key, strict=False):
        x, y = x + (left if key_height == LINE else rect.x), rect.bottom - key_height + line * LINE + 10
        draw_marker(painter, (x + 5, y), pen_of(theme, series.style))
        painter.text(series.name, (x + 14, y), theme.muted, 11)
    area = Rect(rect.x, rect.y + 24, rect.width, rect.height - 48 - key_height)
    scale = value_scale(plot, area.height // 32 + 1)
    area = draw_y_axis(painter, area, plot, scale)
    slot = area.width / len(plot.x_names)
    pitch = int(min(slot * 0.84 / len(plot.series), THICKEST))
    base = round(area.bottom - scale.fraction(0) * area.height)
    values = (point.value for series in plot.series for point in series.points.values())
    figures_fit = all(painter.width_of(plot.format_y(value), 10) <= pitch - 2 for value in values)
    for place, name in enumerate(plot.x_names):
        middle = area.x + (place + 0.5) * slot
        painter.text(name, (middle, area.bottom + 14), theme.muted, 11, align="centre")
        if place in plot.pending:
            painter.fill(
                Rect(middle - slot / 2 + 3, area.y, slot - 6, area.height), mix(theme.panel, theme.faint, 0.09)
            )
            painter.text(STILL_TO_RUN, (middle, area.y + 12), theme.faint, 11, align="centre", room=slot - 8)
        for number, series in enumerate(plot.series):
            if point := series.points.get(place):
                x = round(middle + (number - len(plot.series) / 2) * pitch) + 1
                width = pitch - 2
                top, low, high = (round(area.bottom - scale.fraction(value) * area.height) for value in point)
                _draw_bar(painter, Rect(x, min(top, base - 1), width, max(abs(base - top), 1)), series)
                centre = x + width // 2
                if low - high > 2:
                    for part in ((centre, high, 1, low - high), (centre - 2, high, 5, 1), (centre - 2, low, 5, 1)):
                        painter.fill(Rect(part), theme.text)
                if key and base - low > 16:
                    draw_marker(
                        painter, (centre, base - 8), pen_of(theme, series.style)._replace(colour=theme.panel), 6
                    )
                if figures_fit:
                    painter.text(
                        plot.format_y(point.value), (centre, min(high, base) - 8), theme.muted, 10, align="centre"
                    )
                spots.append(PlotSpot(number, place, (centre, high), Rect(x - 1, area.y, pitch, area.height)))
    return spots


def _columns(rect: Rect, plot: Plot) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for place in range(len(plot.x_names)):
        bars: list[Entry] = [(place, number) for number, one in enumerate(plot.series) if place in one.points]
        groups.append([(place, None), *bars] if _has_headings(plot) or not bars else bars)
    entries = [entry for group in groups for entry in group]
    if rect.width < 2 * LEAST_COLUMN_WIDTH or LINE * (len(entries) + 1) + 4 <= rect.height:
        return [entries]
    half = sum(map(len, groups[: math.ceil(len(groups) / 2)])) if len(groups) > 1 else math.ceil(len(entries) / 2)
    return [entries[:half], entries[half:]]


def _has_headings(plot: Plot) -> bool:
    return len(plot.series) > 1


def _draw_list(painter: Painter, rect: Rect, plot: Plot) -> list[PlotSpot]:
    theme = painter.theme
    columns = _columns(rect, plot)
    scale = value_scale(plot, 12)
    spots = []
    names = [series.name for series in plot.series] if _has_headings(plot) else plot.x_names
    width = (rect.width + 16) // len(columns) - 16
    indent = 16 * _has_headings(plot)
    gutter = min(max(painter.width_of(name, 11) for name in names) + indent + 10, width // 2)
    pitch = min(max((rect.height - LINE - 4) // max(map(len, columns)), LINE), 28)
    origin = f", on a log scale from {plot.format_y(scale.ticks[0])}" if scale.log else ""
    painter.text(plot.y_title + origin, (rect.x, rect.y + 7), theme.muted, 11)
    for across, column in enumerate(columns):
        for down, (place, number) in enumerate(column):
            line = Rect(rect.x + across * (width + 16), rect.y + LINE + down * pitch, width, pitch)
            if number is None:
                is_pending = place in plot.pending
                ink = theme.text if indent else theme.muted
                used = painter.text(
                    plot.x_names[place], line.midleft, ink, 11, bool(indent), room=width - 70 * is_pending
                )
                painter.text(
                    STILL_TO_RUN if is_pending else "", (line.x + max(used + 10, gutter), line.centery), theme.faint, 11
                )
                continue
            series = plot.series[number]
            if indent:
                draw_marker(painter, (line.x + 5, line.centery), pen_of(theme, series.style), 7)
            name = names[number if indent else place]
            painter.text(name, (line.x + indent, line.centery), theme.muted, 11, room=gutter - indent - 8)
            track = Rect(line.x + gutter, line.y + 3, width - gutter - 52, pitch - 6)
            spots.append(PlotSpot(number, place, _draw_horizontal(painter, track, plot, scale, series, place), line))
    return spots


def _draw_horizontal(
    painter: Painter, track: Rect, plot: Plot, scale: Scale, series: PlotSeries, place: int
) -> tuple[int, int]:
    point = series.points[place]
    y = track.centery
    base, end, low, high = (round(track.x + scale.fraction(value) * track.width) for value in (0, *point))
    _draw_bar(painter, Rect(min(base, end), track.y, max(abs(end - base), 1), track.height), series)
    if high - low > 2:
        for part in ((low, y, high - low, 1), (low, y - 2, 1, 5), (high, y - 2, 1, 5)):
            painter.fill(Rect(part), painter.theme.text)
    painter.text(plot.format_y(point.value), (max(high, base) + 6, y), size=11)
    return end, track.y


def _draw_bar(painter: Painter, bar: Rect, series: PlotSeries) -> None:
    """Series that would differ by their dashes are paler, with an outline."""
    pen = pen_of(painter.theme, series.style)
    painter.box(bar, mix(painter.theme.panel, pen.colour, 0.45 if pen.dash else 0.85), pen.colour, 2)
