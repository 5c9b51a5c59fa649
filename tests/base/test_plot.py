"""The scales that the window's charts and the report's share."""

import pytest

from wayscope.base.plot import Plot, PlotPoint, PlotSeries, value_scale


def scale_of(values, log):
    series = PlotSeries("", 0, {at: PlotPoint(one, one, one) for at, one in enumerate(values)})
    return value_scale(Plot([series], [], [], "", "", str, log), 6)


@pytest.mark.parametrize(
    ("values", "log", "ticks"),
    [
        ((3, 47), False, [0, 10, 20, 30, 40, 50]),
        ((0.4, 1), False, [0, 0.2, 0.4, 0.6, 0.8, 1]),
        ((1, 12), False, [0, 5, 10, 15]),
        ((-3, 4), True, [-4, -2, 0, 2, 4]),
        ((3, 47), True, [2, 5, 10, 20, 50]),
        ((0, 3, 47), True, [0, 2, 5, 10, 20, 50]),
        ((2, 4e8), True, [1, 100, 1e4, 1e6, 1e8, 1e10]),
        ((0,), True, [0, 1]),
    ],
)
def test_ticks_are_round_and_cover_the_values(values, log, ticks):
    assert scale_of(values, log).ticks == pytest.approx(ticks)


def test_zero_has_its_own_place_on_a_log_scale():
    zero, two, five, twenty, fifty = map(scale_of((0, 3, 47), True).fraction, (0, 2, 5, 20, 50))
    assert zero == 0 < two < fifty == 1
    assert five - two == pytest.approx(fifty - twenty)


@pytest.mark.parametrize(("xs", "fractions"), [([10, 100, 1000], [0, 0.5, 1]), ([10, 20, 50], [0, 0.25, 1])])
def test_x_values_that_multiply_are_spaced_by_their_logarithms(xs, fractions):
    assert Plot([], [], xs, "", "", str).x_fractions == pytest.approx(fractions)
