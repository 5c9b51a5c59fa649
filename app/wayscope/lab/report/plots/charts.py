"""A study's chart as a PNG, a PDF or an SVG. It uses no pyplot, so any thread may draw one. Lengths are in inches."""

import io
import math
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import Any

import fontpkg_inter
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D

from wayscope.base.plot import COLOURS, ZERO_DECADES, Plot, PlotSeries, Scale, Scatter, series_style, value_scale
from wayscope.base.prose import counted
from wayscope.lab.report.display import spread_words
from wayscope.lab.report.summary import Panel

DPI = 150
WIDTH, PLOT_HEIGHT, TALLEST = 10.0, 3.7, 40.0
TITLES_HEIGHT = 1.6  # all that is above and below the plot
AXIS_HEIGHT = 0.8  # the same, without the titles
EDGE = 0.25
ROW = 0.2  # the height of a bar, or of a line of the legend
LONGEST_LABEL = 2.6
MOST_Y_TICKS, MOST_X_TICKS, MOST_UPRIGHT_BARS, MOST_IN_LEGEND = 8, 14, 14, 36
WHISKER_SHIFT = 0.36  # to the side of its bar, which leaves the middle to the figure
BAR_FILL, GROUP_GAP = 0.82, 0.7  # in slots: a bar has one

# The light theme's, since a chart may be printed. The series' colours are after Okabe and Ito.
PAPER, INK, MUTED, RULE = "#FFFFFF", "#14171F", "#4A5264", "#E3E6ED"
PALETTE = ("#D55E00", "#0072B2", "#9A8700", "#009E73", "#CC79A7", "#14171F")
SYMBOLS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "triangle-down": "v", "cross": "X"}
LOOK_SMALL = ("triangle", "triangle-down", "cross")

FONT = next((fontpkg_inter.ROOT / "files").glob("Inter[[]*.ttf"))
MISSING = "□"
POINTS_PER_INCH = 72
SMALL = 9.0  # in points, for ticks and legends


def chart_file(panel: Panel, log: bool, format: str, *, comment: str = "") -> bytes:
    """`format` is png, pdf or svg. Only a PNG has a title, and it can have a `comment` in its metadata."""
    metadata = {"Software" if format == "png" else "Creator": "Wayscope"}
    if comment:
        metadata["Comment"] = comment
    file = io.BytesIO()
    figure_of(panel, log, is_titled=format == "png").savefig(
        file, format=format, dpi=DPI, facecolor=PAPER, metadata=metadata
    )
    return file.getvalue()


def figure_of(panel: Panel, log: bool, is_titled: bool = True) -> Figure:
    scatter = panel.scatter(log) if panel.chart.is_scatter else None
    plot = scatter.up if scatter else panel.plot(log)
    scale = value_scale(plot, MOST_Y_TICKS)
    figure = Figure(dpi=DPI, facecolor=PAPER, layout="constrained")
    figure.get_layout_engine().set(w_pad=EDGE / 2, h_pad=0.08)  # type: ignore[union-attr,call-arg]
    body = figure.add_subfigure(figure.add_gridspec()[0])  # so that the caption is laid out as a second title
    axes = body.add_subplot(frameon=False)

    legend = _legend_labels(plot)
    if scatter:
        _draw_scatter(axes, scatter)
        height = PLOT_HEIGHT
    elif plot.x_values:
        _draw_line_chart(axes, plot, scale)
        height = PLOT_HEIGHT
    else:
        slots = _Slots(plot)
        height = _draw_bar_chart(axes, plot, scale, slots)
        if slots.names_bars or panel.chart.series == panel.chart.x:
            legend = []
    if legend:
        _add_legend(body, plot, legend)

    caption = caption_of(panel) + ("; log scale" if scale.log else "")
    if is_titled:
        figure.suptitle(_fitted(panel.title, WIDTH - 2 * EDGE, 14), x=EDGE / WIDTH, ha="left", **_text_style(14, INK))
        body.suptitle(caption, x=EDGE / WIDTH, ha="left", **_text_style(SMALL + 0.5, MUTED))
    figure.set_size_inches(WIDTH, (TITLES_HEIGHT if is_titled else AXIS_HEIGHT) + max(height, ROW * len(legend)))
    return figure


def caption_of(panel: Panel) -> str:
    if panel.chart.is_scatter:
        return "A dot for each query" + ("; beneath the line it is lower" if panel.chart.against != "" else "")
    counts = [point.count for series in panel.series for point in series.points.values()] or [0]
    if max(counts) == 1:
        return "One run each, so there is no spread"
    runs = counted(max(counts), "run")
    if min(counts) < max(counts):
        runs = f"{min(counts):,} to {runs}"
    return spread_words(panel.average, "band" if panel.has_lines else "whisker", runs).capitalize()


def _draw_scatter(axes: Axes, scatter: Scatter) -> None:
    across, up = scatter.scales(MOST_Y_TICKS)
    if scatter.has_diagonal:
        axes.plot(up.ticks, up.ticks, color=MUTED, linewidth=0.8, linestyle="dashed")
        axes.set_box_aspect(1)
    for series, xs, ys in scatter.dots():
        pen = _pen(series, has_line=False)
        pen.update(markersize=4.5, alpha=0.75)
        axes.plot(xs, ys, **pen, clip_on=False)
    _set_value_axis(axes, "x", scatter.across, across)
    _set_value_axis(axes, "y", scatter.up, up)


def _draw_line_chart(axes: Axes, plot: Plot, scale: Scale) -> None:
    opacity = 0.15 if len(plot.series) <= COLOURS else 0.07
    for series in plot.series:
        xs = [plot.x_values[index] for index in series.points]
        pen = _pen(series, has_line=True)
        values, lows, highs = _clipped(series, scale)
        if len(xs) > 1:
            axes.fill_between(xs, lows, highs, color=pen["color"], alpha=opacity, linewidth=0, zorder=2)
        else:
            axes.vlines(xs, lows, highs, color=pen["color"], alpha=0.3, linewidth=6, zorder=2)
        axes.plot(xs, values, **pen, clip_on=False, zorder=3)

    ticks = {}
    last = -math.inf
    for x, name, fraction in zip(plot.x_values, plot.x_names, plot.x_fractions, strict=True):
        if fraction - last >= 1 / MOST_X_TICKS:
            ticks[x] = name
            last = fraction
    axes.set_xscale("log" if plot.x_is_log else "linear")
    axes.margins(x=0.03)
    _label_axis(axes.xaxis, ticks, plot.x_title)
    _set_value_axis(axes, "y", plot, scale)


class _Slots:
    """Where the bars are along their axis. A series that has no value at some x leaves no hole there."""

    def __init__(self, plot: Plot) -> None:
        self.places: dict[tuple[int, int], float] = {}  # by the series' style and the index along x
        self.middles: list[float] = []  # of each x's group
        groups = [[one for one in plot.series if index in one.points] for index in range(len(plot.x_names))]
        self.is_grouped = any(len(group) > 1 for group in groups)
        gap = GROUP_GAP if self.is_grouped else 0.25
        start = gap / 2
        for index, group in enumerate(groups):
            self.places |= {(one.style, index): start + place + 0.5 for place, one in enumerate(group)}
            self.middles.append(start + len(group) / 2)
            start += len(group) + gap
        self.length = max(start - gap / 2, 1)
        self.has_room = self.length * ROW <= TALLEST
        # Once colours repeat, a name beside each bar is easier to follow than a legend.
        self.names_bars = self.has_room and self.is_grouped and len(plot.series) > COLOURS


def _draw_bar_chart(axes: Axes, plot: Plot, scale: Scale, slots: _Slots) -> float:
    """Returns the height that it needs."""
    labels = [_fitted(name, LONGEST_LABEL) for name in plot.x_names]
    ticks = list(zip(slots.middles, labels, strict=True))
    is_upright = _fits_upright(plot, slots, labels)
    for series in plot.series:
        _draw_bars(axes, series, scale, slots, is_upright)
        if slots.has_room:
            _write_values(axes, plot, series, scale, slots, is_upright)
    _set_value_axis(axes, "y" if is_upright else "x", plot, scale)
    if is_upright:
        _label_axis(axes.xaxis, dict(ticks), plot.x_title)
        axes.set_xlim(0, slots.length)
        return PLOT_HEIGHT
    stride = 1 if slots.has_room else len(ticks) // int(TALLEST / ROW) + 1
    _label_axis(axes.yaxis, dict(ticks[::stride]), plot.x_title)
    axes.set_ylim(slots.length, 0)
    return min(slots.length * (ROW if slots.is_grouped else 1.1 * ROW) + 0.3, TALLEST)


def _fits_upright(plot: Plot, slots: _Slots, labels: list[str]) -> bool:
    """Bars are upright if they are few, and their labels fit side by side."""
    legend = _legend_labels(plot)
    width = WIDTH - 1.6 - (_widest(legend) + 0.55 if legend else 0)
    pitch = min((right - left for left, right in pairwise(slots.middles)), default=slots.length)
    are_few = 2 < len(slots.places) <= MOST_UPRIGHT_BARS and len(plot.series) <= COLOURS
    return are_few and _widest(labels) + 0.1 <= width * pitch / slots.length


def _draw_bars(axes: Axes, series: PlotSeries, scale: Scale, slots: _Slots, is_upright: bool) -> None:
    """As two collections, since `Axes.bar` makes an artist for each bar and a study may have thousands."""

    def at(place: Any, value: Any) -> tuple[Any, Any]:
        return (place, value) if is_upright else (value, place)

    pen = _pen(series, has_line=False)
    base = max(scale.ticks[0], 0)
    places = [slots.places[series.style, index] for index in series.points]
    values, lows, highs = _clipped(series, scale)
    bars, whiskers = [], []
    for place, value, low, high in zip(places, values, lows, highs, strict=True):
        left, right = place - BAR_FILL / 2, place + BAR_FILL / 2
        bars.append([at(left, base), at(left, value), at(right, value), at(right, base)])
        whiskers.append([at(place + WHISKER_SHIFT, low), at(place + WHISKER_SHIFT, high)])
    axes.add_collection(PolyCollection(bars, facecolor=pen["color"], alpha=0.5, linewidth=0, zorder=2))
    axes.add_collection(LineCollection(whiskers, color=INK, linewidth=1.1, zorder=3))
    axes.plot(*at(places, values), **pen, clip_on=False, zorder=4)


def _write_values(axes: Axes, plot: Plot, series: PlotSeries, scale: Scale, slots: _Slots, is_upright: bool) -> None:
    """Each at the end of its bar."""
    style = _text_style(SMALL - 1, MUTED)
    style.update(textcoords="offset points", annotation_clip=False)
    name = f"  ·  {_fitted(series.name, LONGEST_LABEL)}" if slots.names_bars else ""
    for (index, point), end in zip(series.points.items(), _clipped(series, scale)[0], strict=True):
        text = plot.format_y(point.value) + name
        place = slots.places[series.style, index]
        if is_upright:
            axes.annotate(text, (place, max(end, 0)), xytext=(0, 6), ha="center", **style)
        else:
            axes.annotate(text, (max(end, 0), place), xytext=(7, 0), va="center", **style)


def _pen(series: PlotSeries, has_line: bool) -> dict[str, Any]:
    style = series_style(series.style)
    dashes = (0, style.dash) if style.dash else "solid"
    return {
        "color": PALETTE[style.colour],
        "linewidth": 1.6,
        "linestyle": dashes if has_line else "none",
        "marker": SYMBOLS[style.marker],
        "markersize": 7.5 if style.marker in LOOK_SMALL else 6,
        "markeredgecolor": PAPER,
        "markeredgewidth": 0.6,
    }


def _clipped(series: PlotSeries, scale: Scale) -> Any:
    """Its values, its lows and its highs, each within the scale."""
    return np.clip(list(series.points.values()), scale.ticks[0], scale.ticks[-1]).T


def _legend_labels(plot: Plot) -> list[str]:
    labels = [_fitted(series.name, LONGEST_LABEL) for series in plot.series[:MOST_IN_LEGEND]]
    if len(plot.series) > MOST_IN_LEGEND:
        labels.append(f"and {len(plot.series) - MOST_IN_LEGEND} more")
    return labels if any(labels) else []


def _add_legend(body: SubFigure, plot: Plot, labels: list[str]) -> None:
    samples = [Line2D([], [], **_pen(series, bool(plot.x_values))) for series in plot.series[: len(labels)]]
    for sample in samples[MOST_IN_LEGEND:]:
        sample.set_visible(False)
    blanks = [" "] * len(labels)  # matplotlib would skip a label that begins with an underscore
    legend = body.legend(samples, blanks, loc="outside right center", frameon=False, fontsize=SMALL, handlelength=3)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=label, **_text_style(SMALL, INK))


def _set_value_axis(axes: Axes, name: str, plot: Plot, scale: Scale) -> None:
    """`name` is x or y."""
    set_scale = axes.set_xscale if name == "x" else axes.set_yscale
    if scale.log and scale.ticks[0] == 0:
        set_scale("symlog", linthresh=scale.ticks[1], linscale=ZERO_DECADES)
    elif scale.log:
        set_scale("log")
    axis = axes.xaxis if name == "x" else axes.yaxis
    _label_axis(axis, {tick: plot.format_y(tick) for tick in scale.ticks}, plot.y_title)
    axis.grid(color=RULE, linewidth=0.8, clip_on=False)
    axes.set(axisbelow=True, **{f"{name}lim": (scale.ticks[0], scale.ticks[-1])})


def _label_axis(axis: Axis, ticks: dict[float, str], title: str) -> None:
    axis.set_tick_params(length=0, pad=6)
    axis.set_ticks([], minor=True)
    axis.set_ticks(list(ticks), list(ticks.values()), **_text_style(SMALL, MUTED))
    axis.set_label_text(_fitted(title, PLOT_HEIGHT), **_text_style(SMALL + 0.5, INK))
    axis.labelpad = 8


def _text_style(size: float, colour: str) -> dict[str, Any]:
    """Properties for any text of matplotlib's: it is in Inter, and never read as mathematics."""
    return {
        "fontproperties": FontProperties(fname=FONT, size=size),
        "color": colour,
        "parse_math": False,
        "usetex": False,
    }


def _fitted(text: str, inches: float, size: float = SMALL) -> str:
    """On one line, in letters that the font has. If too long it loses its middle, as labels differ at the ends."""
    text = "".join(letter if letter in _letters() else MISSING for letter in " ".join(text.split()))
    if (width := _widest([text], size)) <= inches:
        return text
    half = max(int(len(text) * inches / width) // 2 - 1, 1)
    return f"{text[:half]}…{text[-half:]}"


def _widest(texts: Iterable[str], size: float = SMALL) -> float:
    """In inches."""
    ems = (sum(_advance(letter) for letter in text) for text in texts)
    return max(ems, default=0) * size / POINTS_PER_INCH


@cache
def _letters() -> frozenset[str]:
    return frozenset(letter for letter in map(chr, FT2Font(str(FONT)).get_charmap()) if letter.isprintable())


@cache
def _advance(letter: str) -> float:
    """In ems. FreeType counts in 65,536ths of a pixel."""
    face = FT2Font(str(FONT))
    face.set_size(POINTS_PER_INCH, POINTS_PER_INCH)
    return face.load_char(ord(letter)).linearHoriAdvance / 65536 / POINTS_PER_INCH
