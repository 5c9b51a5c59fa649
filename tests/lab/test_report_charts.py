"""The charts: what they draw, and that their text fits."""

import io
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image

from wayscope.base.plot import value_scale
from wayscope.lab.report.page import chart_names
from wayscope.lab.report.plots.charts import caption_of, chart_file, figure_of
from wayscope.lab.report.summary import ChartSeries, Panel, Spread
from wayscope.lab.spec.study import Chart

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def panel_of(labels, xs, value=lambda style, place: 1.0 + style + place, y="time_ms", title="Title"):
    def point(middle):
        return Spread(middle, 0.5 * middle, 1.5 * middle, 5)

    series = [
        ChartSeries(label, style, {x: point(value(style, place)) for place, x in enumerate(xs)})
        for style, label in enumerate(labels)
    ]
    return Panel(Chart(title, y, "size", "list"), title, "", "median", xs, series)


def test_lines_have_their_values_and_a_band():
    (axes,) = figure_of(panel_of(["A"], [10, 20]), False).axes
    assert axes.lines[0].get_xydata().tolist() == [[10, 1], [20, 2]]
    band = {tuple(corner) for corner in axes.collections[-1].get_paths()[0].vertices.tolist()}
    assert band == {(10, 0.5), (10, 1.5), (20, 1), (20, 3)}


def test_bars_have_whiskers():
    (axes,) = figure_of(panel_of(["A"], ["a", "b", "c"]), False).axes
    whiskers = [segment[:, 1].tolist() for segment in axes.collections[-1].get_segments()]
    assert whiskers == [[0.5, 1.5], [1, 3], [1.5, 4.5]]


def test_the_caption_says_what_was_averaged():
    assert caption_of(panel_of(["A"], [1, 2])) == "Median of 5 runs; the band is the interquartile range"


def test_a_log_scale_has_a_place_for_zero():
    (axes,) = figure_of(panel_of(["A"], [1, 2, 3], lambda _, place: 40.0 * place), True).axes
    low, high = axes.get_ylim()
    assert (axes.get_yscale(), low, axes.get_yticklabels()[0].get_text()) == ("symlog", 0, "0")
    assert high >= 120


def test_shares_are_percentages_that_end_at_all():
    (axes,) = figure_of(panel_of(["A"], [1, 2], lambda *_: 0.9, y="success"), False).axes
    assert axes.get_yticklabels()[-1].get_text() == "100%"
    assert value_scale(panel_of(["A"], [1, 2], lambda *_: 0.9, y="excess").plot(False), 8).ticks[-1] >= 1.35


@pytest.mark.parametrize("value", [0.0, 1.0, -2.0, 1e-9])
def test_flat_figures_can_be_drawn_on_a_log_scale(value):
    panel = panel_of(["A"], [1, 2], lambda *_: value)
    scale = value_scale(panel.plot(True), 8)
    assert scale.ticks[0] <= value <= scale.ticks[-1]
    assert Image.open(io.BytesIO(chart_file(panel, True, "png"))).width == 1500


@pytest.mark.parametrize(
    "panel",
    [
        panel_of([f"Partial heap {depth}" for depth in range(22)], list(range(40))),
        panel_of(["A"], [f"A rather long name of a map, number {place}" * 3 for place in range(25)], title="W" * 300),
        panel_of(list("ABCDEFGH"), ["one", "two"]),
        panel_of([r"$\nothing$", "迷路\0\n🙂"], [r"$\frac$", "迷路"], title=r"$\oops$"),
        panel_of([f"_A rather long name of a series {n}" * 2 for n in range(40)], [1, 2]),
        panel_of([f"A rather long name of a series {n}" * 2 for n in range(8)], ["one", "two"], lambda *_: 6.6),
    ],
    ids=["many lines", "long labels", "many bars", "odd labels", "too many lines", "named bars"],
)
@pytest.mark.sampled
def test_no_text_is_cut_off_or_covers_other_text(panel):
    figure = figure_of(panel, False)
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent() for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    (body,) = figure.subfigs
    outside = [*figure.texts, *body.texts, *body.legends]
    assert not any(text.get_window_extent().overlaps(figure.axes[0].bbox) for text in outside)


def test_file_names_are_safe_and_distinct(tmp_path):
    assert chart_names(["Time: size 120", "../../Café", "A*", "a", "迷路", "x" * 999], tmp_path) == [
        "chart-time-size-120.png",
        "chart-cafe.png",
        "chart-a.png",
        "chart-a_2.png",
        "chart-untitled.png",
        f"chart-{'x' * 80}.png",
    ]
