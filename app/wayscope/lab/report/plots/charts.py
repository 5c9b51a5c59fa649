"""A panel as a PNG, a PDF or an SVG. It uses no pyplot, so any thread may draw one. Lengths are in inches."""

import io
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wayscope.base.prose import counted
from wayscope.lab.report.display import COLOURS, label_named, label_shown, spread_words
from wayscope.lab.report.plots import marks
from wayscope.lab.report.plots.lettering import SMALL, fitted, style, widest
from wayscope.lab.report.plots.marks import INK, LONGEST_LABEL, MUTED, PAPER, RULE, Slots
from wayscope.lab.report.plots.scales import Scale, line_scale, value_scale
from wayscope.lab.report.summary import Panel
from wayscope.lab.spec.measures import title_of

DPI = 150
WIDTH, PLOT_HEIGHT, TALLEST = 10.0, 3.7, 40.0
EDGE, TOP, BOTTOM, AXIS_TITLE = 0.25, 1.05, 0.7, 0.3
ROW, KEY = 0.2, 0.45  # the height of a bar or of a line of the legend; the width of a legend's sample
MOST_STANDING, MOST_IN_LEGEND = 14, 36


@dataclass(frozen=True)
class _Margins:
    left: float
    right: float
    plot_height: float


def chart_file(panel: Panel, log: bool, format: str, *, comment: str = "") -> bytes:
    """`format` is png, pdf or svg. A PNG can have a `comment` in its metadata."""
    metadata = {"Software" if format == "png" else "Creator": "Wayscope"}
    if comment:
        metadata["Comment"] = comment
    file = io.BytesIO()
    figure_of(panel, log).savefig(file, format=format, dpi=DPI, facecolor=PAPER, metadata=metadata)
    return file.getvalue()


def figure_of(panel: Panel, log: bool) -> Figure:
    scale = value_scale(panel, log)
    figure = _line_chart(panel, scale) if panel.has_lines else _bar_chart(panel, scale)
    _write(figure, EDGE, 0.42, fitted(panel.title, WIDTH - 2 * EDGE, 14), 14, INK)
    _write(figure, EDGE, 0.68, caption_of(panel) + "; log scale" * (scale.name != "linear"), SMALL + 0.5, MUTED)
    return figure


def caption_of(panel: Panel) -> str:
    counts = [point.count for series in panel.series for point in series.points.values()] or [0]
    if max(counts) == 1:
        return "One run each, so there is no spread"
    runs = f"{min(counts):,} to " * (min(counts) < max(counts)) + counted(max(counts), "run")
    return spread_words(panel.average, "band" if panel.has_lines else "whisker", runs).capitalize()


def _line_chart(panel: Panel, scale: Scale) -> Figure:
    figure, axes = _upright(panel, scale, line_scale(panel))
    marks.draw_lines(axes, panel, scale)
    return figure


def _bar_chart(panel: Panel, scale: Scale) -> Figure:
    """Bars stand if they are few and their labels fit side by side, and otherwise lie."""
    slots, labels = Slots(panel), [fitted(label_shown(x, panel.chart.x), LONGEST_LABEL) for x in panel.xs]
    ticks = dict(zip(slots.middles, labels, strict=True))
    room = (WIDTH - 1.5 - _legend_width(_legend(panel))) / max(slots.length, 1)
    pitch = min((b - a for a, b in zip(slots.middles, slots.middles[1:], strict=False)), default=slots.length)
    is_lying = not 2 < len(slots.places) <= MOST_STANDING or widest(labels) + 0.1 > room * pitch
    is_lying |= len(panel.series) > COLOURS
    has_room = slots.length * ROW <= TALLEST
    # Past one round of colours, a name beside each bar is easier to follow than a legend.
    is_named = has_room and slots.is_grouped and len(panel.series) > COLOURS
    notes = marks.bar_notes(panel, is_named)
    if is_lying:
        legend = [] if is_named or panel.chart.series == panel.chart.x else _legend(panel)
        right = widest(notes.values(), SMALL - 1) + 0.15 + _legend_width(legend)
        height = min(slots.length * (ROW if slots.is_grouped else 1.1 * ROW) + 0.3, TALLEST)
        figure, axes = _sheet(panel, _Margins(AXIS_TITLE + widest(labels) + 0.1, right, height), legend)
        step = 1 if has_room else len(ticks) // int(TALLEST / ROW) + 1
        _mark_out(axes, axes.yaxis, Scale(slots.length or 1, 0, dict(list(ticks.items())[::step])), panel.chart.x)
        _mark_out(axes, axes.xaxis, scale, panel.chart.y, has_rules=True)
    else:
        figure, axes = _upright(panel, scale, Scale(0, slots.length, ticks))
    marks.draw_bars(axes, panel, scale, slots, is_lying)
    if has_room:
        marks.write_notes(axes, panel, scale, slots, notes, is_lying)
    return figure


def _upright(panel: Panel, scale: Scale, across: Scale) -> tuple[Figure, Axes]:
    legend = [] if panel.chart.series == panel.chart.x and not panel.has_lines else _legend(panel)
    margins = _Margins(AXIS_TITLE + widest(scale.ticks.values()) + 0.1, _legend_width(legend), PLOT_HEIGHT)
    figure, axes = _sheet(panel, margins, legend)
    _mark_out(axes, axes.xaxis, across, panel.chart.x)
    _mark_out(axes, axes.yaxis, scale, panel.chart.y, has_rules=True)
    return figure, axes


def _sheet(panel: Panel, margins: _Margins, legend: list[str]) -> tuple[Figure, Axes]:
    """The legend has a column to itself, so it covers nothing."""
    plot_height = max(margins.plot_height, ROW * len(legend))
    height, left = TOP + plot_height + BOTTOM, EDGE + margins.left
    figure = Figure((WIDTH, height), DPI, facecolor=PAPER)
    box = left / WIDTH, BOTTOM / height, (WIDTH - left - margins.right - EDGE) / WIDTH, plot_height / height
    axes = figure.add_axes(box, frameon=False)
    x = WIDTH - EDGE - widest(legend) - KEY
    for line, label in enumerate(legend):
        y = TOP + ROW * (line + 0.5)
        _write(figure, x + KEY, y + 0.045, label, SMALL, INK)
        if line < MOST_IN_LEGEND:
            pen = marks.pen_of(panel.series[line], panel.has_lines)
            sample = [x, x + 0.19, x + 0.38], [height - y] * 3
            figure.add_artist(Line2D(*sample, markevery=[1], transform=figure.dpi_scale_trans, **pen))
    return figure, axes


def _legend(panel: Panel) -> list[str]:
    labels = [label_named(series.label, panel.chart.series) for series in panel.series]
    if not any(labels):
        return []
    more = len(labels) - MOST_IN_LEGEND
    named = [fitted(label or "others", LONGEST_LABEL) for label in labels[:MOST_IN_LEGEND]]
    return named + [f"and {more} more"] * (more > 0)


def _legend_width(legend: list[str]) -> float:
    return widest(legend) + KEY + 0.2 if legend else 0.1


def _mark_out(axes: Axes, axis: Axis, scale: Scale, column: str, has_rules: bool = False) -> None:
    is_x = axis is axes.xaxis
    (axes.set_xscale if is_x else axes.set_yscale)(scale.name, **scale.options)
    axis.set_tick_params(length=0, pad=6)
    axis.set_ticks([], minor=True)
    axis.set_ticks(list(scale.ticks), list(scale.ticks.values()), **style(SMALL, MUTED))
    (axes.set_xlim if is_x else axes.set_ylim)(scale.low, scale.high)
    if has_rules:
        (axes.vlines if is_x else axes.hlines)(
            list(scale.ticks),
            0,
            1,
            transform=axes.get_xaxis_transform() if is_x else axes.get_yaxis_transform(),
            color=RULE,
            linewidth=0.8,
            zorder=1,
            clip_on=False,
        )
    axis.set_label_text(fitted(title_of(column), PLOT_HEIGHT), **style(SMALL + 0.5, INK))
    axis.labelpad = 8


def _write(figure: Figure, x: float, from_top: float, text: str, size: float, colour: str) -> None:
    figure.text(x, figure.get_figheight() - from_top, text, transform=figure.dpi_scale_trans, **style(size, colour))
