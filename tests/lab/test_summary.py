"""From rows to the figures of charts and tables."""

import statistics

import pytest

from wayscope.lab.report.summary import KEPT, Sample, Summary
from wayscope.lab.spec.study import Chart, Ranks, Study, Table


def summary_of(rows, charts=(), tables=()):
    summary = Summary(Study("", (), charts=charts, tables=tables))
    for row in rows:
        summary.add({"status": "found", "map": "Yard", **row})
    return summary


def sample_of(values):
    sample = Sample()
    for value in values:
        sample.add(value)
    return sample


def test_spreads_agree_with_the_standard_library():
    values = [3, 1, 4, 1, 5, 9, 2, 6]
    median, mean = (sample_of(values).spread(average) for average in ("median", "mean"))
    assert [median.low, median.value, median.high] == statistics.quantiles(values, n=4, method="inclusive")
    assert (mean.value, mean.high - mean.value) == pytest.approx((31 / 8, statistics.stdev(values) / 8**0.5))


def test_a_long_sample_is_bounded_and_fair_to_late_values():
    sample = sample_of(range(20 * KEPT))
    assert len(sample._kept) == KEPT
    assert sample.spread("median").value == pytest.approx(10 * KEPT, rel=0.05)
    assert sample.spread("sum").value == sum(range(20 * KEPT))


def test_a_share_is_a_mean_and_numbers_go_up():
    rows = [{"agents": count, "success": success} for count, success in ((10, 0), (2, 1), (10, 1), (10, 1), (10, 1))]
    (panel,) = summary_of(rows, [Chart("", "success", "agents")]).panels()
    assert (panel.xs, panel.has_lines, panel.series[0].points[10].value) == ([2, 10], True, 0.75)


def test_a_repeat_adds_only_its_time():
    rows = [{"repeat": repeat, "cost": 4, "time_ms": repeat} for repeat in (1, 2, 3)]
    (sheet,) = summary_of(rows, tables=[Table("", ("map",), ("cost", "time_ms"), average="sum")]).sheets()
    assert sheet.lines == [["Yard", 4, 6]]


def test_a_map_from_a_file_stands_in_for_a_density():
    (panel,) = summary_of([{"cost": 4}], [Chart("", "cost", "density", where={"size": (120,)})]).panels()
    assert (panel.xs, panel.has_lines) == (["Yard"], False)


def test_ratios_are_to_the_baseline_of_the_same_group():
    rows = [{"n": n, "way": way, "cost": cost} for n, way, cost in ((1, "a", 2), (1, "b", 6), (2, "a", 4), (2, "b", 2))]
    (sheet,) = summary_of(rows, tables=[Table("", ("n", "way"), ("cost", "hits"), against={"way": "a"})]).sheets()
    assert sheet.lines == [[1, "a", 2, 1], [1, "b", 6, 3], [2, "a", 4, 1], [2, "b", 2, 0.5]]


def test_equal_means_share_a_rank_and_the_next_is_skipped():
    costs = {1: (5, 5, 7), 2: (9, 1, 3), 3: (1, 2)}
    rows = [{"n": n, "way": way, "cost": cost} for n in costs for way, cost in zip("abc", costs[n], strict=False)]
    (sheet,) = summary_of(rows, tables=[Ranks("", "cost", "way", ("n",))]).sheets()
    assert (sheet.lines, sheet.totals) == ([[1, 1, 1, 3], [2, 3, 1, 2]], ["Total", 4, 2, 5])


def test_a_sum_of_times_is_of_one_repeat_as_the_other_sums_are():
    show = "time_ms", "expanded"
    tables = Table("", ("map",), show, average="sum"), Table("", ("repeat",), show, average="sum")
    summary = Summary(Study("", (), repeats=2, tables=tables))
    for repeat, time in ((1, 2.0), (1, 4.0), (2, 3.0), (2, 5.0)):
        summary.add({"status": "found", "map": "Yard", "repeat": repeat, "time_ms": time, "expanded": 10})
    assert [sheet.lines for sheet in summary.sheets()] == [[["Yard", 7, 20]], [[1, 6, 20], [2, 8, 20]]]
