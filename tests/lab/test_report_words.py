"""How figures are shown, and what is said of a chart."""

import pytest

from wayscope.base.plot import series_style
from wayscope.base.prose import plain
from wayscope.lab.report.display import label_named, shown
from wayscope.lab.report.findings import findings_of
from wayscope.lab.report.summary import ChartSeries, Panel, Spread
from wayscope.lab.spec.study import Chart


def said(lines, y="expanded", average="median", count=9, reach=1):
    """Each figure is a value, or a value and how far its spread reaches."""

    def point(figure):
        value, far = figure if isinstance(figure, tuple) else (figure, reach)
        return Spread(value, value - far, value + far, count)

    series = [
        ChartSeries(label, style, {10 * (x + 1): point(figure) for x, figure in enumerate(figures)})
        for style, (label, figures) in enumerate(lines.items())
    ]
    panel = Panel(Chart("", y, "size", "list"), "", "", average, list(series[0].points), series)
    return " ".join(map(plain, findings_of(panel)))


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (None, "number", ""),
        (12345.678, "number", "12,346"),
        (0.012345, "number", "0.0123"),
        (-0.0, "number", "0"),
        (0.895, "share", "89.5%"),
        (0.99999, "share", "99.99%"),
        (1.0, "ratio", "1.00×"),
        (1024, "label", "1024"),
        (True, "label", "yes"),
    ],
)
def test_a_figure_is_shown_by_its_kind(value, kind, text):
    assert shown(value, kind) == text


def test_a_bare_number_is_named_by_its_column():
    assert label_named(20, "agents") == "20 agents"
    assert [label_named(0.35, "density"), label_named("Heap", "list")] == ["density 35%", "Heap"]


def test_24_series_differ_by_more_than_hue():
    assert len({series_style(style)[1:] for style in range(24)}) == 24


def test_a_clear_leader_and_the_widest_gap_are_named():
    assert said({"A": [10, 20], "B": [20, 80]}) == (
        "A is lowest at every size. The widest clear gap, at size 20, is from 20 (A) to 80 (B), a ratio of 4.00×."
    )


def test_a_lead_within_the_spread_is_not_counted():
    assert said({"A": [10, 20], "B": [11, 80]}).startswith("A is clearly lowest in 1 of 2 comparisons")
    assert "no clear difference" in said({"A": [10, 20], "B": [11, 21]})


def test_means_must_be_further_apart_than_their_bands():
    lines = {"A": [10], "B": [13]}
    assert said(lines).startswith("A is lowest.")
    assert "no clear difference" in said(lines, average="mean")


def test_a_wide_spread_does_not_hide_a_clear_gap_between_others():
    assert said({"A": [10], "B": [20], "C": [(30, 25)]}).startswith(
        "None is clearly lowest. The widest clear gap is from 10 (A) to 20 (B)"
    )


def test_equals_share_the_lead_and_zero_gives_no_ratio():
    words = said({"A": [0, 0], "B": [0, 0], "C": [5, 6]}, reach=0)
    assert words.startswith("A and B are jointly lowest at every size.")
    assert "×" not in words
    assert said({"A": [3, 4], "B": [3, 4]}) == "The figures are all equal at every size."


def test_a_lead_that_is_shared_in_one_place_says_so():
    assert said({"A": [1, 1], "B": [1, 5], "C": [9, 9]}).startswith("A is lowest, alone or jointly, at every size.")


def test_methods_are_compared_even_where_the_series_are_maps():
    points = {"A": Spread(1, 1, 1, 5), "B": Spread(4, 4, 4, 5)}
    series = [ChartSeries("Maze", 0, points), ChartSeries("Rooms", 1, points)]
    panel = Panel(Chart("", "cost", "algorithm", "map"), "", "", "median", ["A", "B"], series)
    assert plain(findings_of(panel)[0]) == "A is lowest for every map."


def test_more_success_is_better():
    assert said({"A": [0.25], "B": [1.0]}, y="success", reach=0).startswith("B is highest.")


def test_single_timings_support_no_claim():
    assert "noise" in said({"A": [1], "B": [9]}, y="time_ms", count=1, reach=0)


def test_one_series_is_compared_along_its_axis():
    assert said({"": [10, 40]}).startswith("Size 10 is lowest.")
    assert said({"": [10]}) == ""
