"""The numbers in a study's charts and tables, gathered row by row. The report and the window both draw these."""

import math
import random
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from wayscope.base.parameters import Value
from wayscope.base.plot import COLOURS, Plot, PlotPoint, PlotSeries, Scatter, series_style
from wayscope.lab.report.display import label_named, label_shown, shown
from wayscope.lab.spec.measures import MEASURES, Row, title_of
from wayscope.lab.spec.study import Chart, Filter, Ranks, Study, Table
from wayscope.lab.spec.vocabulary import GENERATING, OF_GROUND

MOST_QUERIES_A_CHART = 20_000
KEPT = 4096  # past so many values, quantiles come from a fair sample of this size


@dataclass(frozen=True)
class Spread:
    """An average and its range: interquartile for a median, one standard error each side for a mean, none for a sum."""

    value: float
    low: float
    high: float
    count: int
    by_query: Mapping[Hashable, float] = field(default_factory=dict, compare=False)  # in a chart


class Dispersion(NamedTuple):
    deviation: float | None  # the standard deviation of a sample, of which one value has none
    least: float
    most: float
    count: int  # type: ignore[assignment]


class Sample:
    """The values that one group of rows gave for one measure, in bounded memory."""

    __slots__ = ("_count", "_kept", "_least", "_most", "_random", "_squares", "_total")

    def __init__(self) -> None:
        self._kept = array("d")
        self._count = 0
        self._total = 0.0
        self._squares = 0.0  # of the differences from the mean, kept by Welford's method
        self._least, self._most = math.inf, -math.inf
        self._random: random.Random | None = None

    def add(self, value: float) -> None:
        old_mean = self._total / self._count if self._count else value
        self._count += 1
        self._total += value
        self._squares += (value - old_mean) * (value - self._total / self._count)
        self._least, self._most = min(self._least, value), max(self._most, value)
        if self._count <= KEPT:
            self._kept.append(value)
            return
        self._random = self._random or random.Random(0)
        if (place := self._random.randrange(self._count)) < KEPT:
            self._kept[place] = value

    def dispersion(self) -> Dispersion:
        deviation = math.sqrt(max(self._squares, 0) / (self._count - 1)) if self._count > 1 else None
        return Dispersion(deviation, self._least, self._most, self._count)

    def spread(self, average: str) -> Spread:
        count = self._count
        mean = self._total / self._count
        if average == "sum":
            return Spread(self._total, self._total, self._total, count)
        if average == "mean":
            error = (self.dispersion().deviation or 0) / count**0.5
            return Spread(mean, mean - error, mean + error, count)
        low, median, high = np.percentile(self._kept, (25, 50, 75)).tolist()
        return Spread(median, low, high, count)


Labels = tuple[Value, ...]

VARIES = "varies"
TIED = 1e-9
UNBOUNDED = ("excess",)  # shares that may pass 100%


@dataclass(frozen=True)
class ChartSeries:
    label: Value
    style: int  # picks its colour and marker, which are the same in every chart
    points: dict[Value, Spread]  # by x
    dots: Sequence[tuple[float, float]] = ()  # in their place, in a scatter


@dataclass(frozen=True)
class Panel:
    """One chart to draw: a scatter; or lines if its x values are numbers, and otherwise bars."""

    chart: Chart
    title: str
    each: Value  # its value of the chart's `each` column
    average: str
    xs: list[Value]
    series: list[ChartSeries]

    @property
    def has_lines(self) -> bool:
        return _are_lines(self.xs)

    def plot(self, log: bool, series: Sequence[ChartSeries] = (), xs: Sequence[Value] = ()) -> Plot:
        """What to draw. The window passes the `series` that are not hidden, and `xs` with those still to be run."""
        chart = self.chart
        xs = xs or self.xs
        indices = {x: index for index, x in enumerate(xs)}
        unnamed = "others" if len(self.series) > 1 else ""
        kind = MEASURES[chart.y].kind
        has_lines = _are_lines(xs)
        return Plot(
            series=[
                PlotSeries(
                    label_named(one.label, chart.series) or unnamed,
                    one.style,
                    {indices[x]: PlotPoint(point.value, point.low, point.high) for x, point in one.points.items()},
                )
                for one in series or self.series
            ],
            x_names=[label_shown(x, chart.x) if has_lines else label_named(x, chart.x) for x in xs],
            x_values=[float(x) for x in xs] if has_lines else [],
            x_title=title_of(chart.x),
            y_title=title_of(chart.y),
            format_y=partial(shown, kind=kind),
            log=log,
            is_percentage=kind == "share",
            y_limit=1 if kind == "share" and chart.y not in UNBOUNDED else math.inf,
            pending=frozenset(indices[x] for x in indices.keys() - self.xs),
        )

    def scatter(self, log: bool, series: Sequence[ChartSeries] = ()) -> Scatter:
        chart, series = self.chart, series or self.series
        if len({series_style(one.style).colour for one in series}) < min(len(series), COLOURS):
            series = [replace(one, style=place) for place, one in enumerate(series)]  # a dot's shape is too little

        def along(axis: int, measure: str, title: str) -> Plot:
            own = [
                PlotSeries(
                    label_named(one.label, chart.series),
                    one.style,
                    {place: PlotPoint(*[dot[axis]] * 3) for place, dot in enumerate(one.dots)},
                )
                for one in series
            ]
            kind = MEASURES[measure].kind
            return Plot(own, [], [], "", title, partial(shown, kind=kind), log, kind == "share")

        up = along(1, chart.y, title_of(chart.y))
        if chart.against == "":
            return Scatter(replace(along(0, chart.x, title_of(chart.x)), log=False), up, has_diagonal=False)
        return Scatter(along(0, chart.y, f"{up.y_title}, {label_named(chart.against, chart.series)}"), up, True)


def _are_lines(xs: Sequence[Value]) -> bool:
    return len(xs) > 1 and not any(isinstance(x, str | bool) for x in xs)


@dataclass(frozen=True)
class Heading:
    title: str
    column: str = ""  # of the results, if it shows one
    kind: str = "label"  # or a measure's kind, or "ratio"


@dataclass(frozen=True)
class Sheet:
    """One table to show. Each line begins with its labels."""

    table: Table | Ranks
    headings: list[Heading]
    lines: list[list[Value | None]]
    totals: list[Value | None] | None = None
    dispersions: Mapping[tuple[Labels, str], Dispersion] = field(
        default_factory=dict
    )  # by a line's labels and a measure


class Summary:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.rows = 0
        self.stopped_by_clock = 0
        self.statuses = Counter[str]()
        self._charts = [_Groups(one, study.repeats) for one in study.charts]
        self._queries = [_ByQuery(one, study) for one in study.charts]
        self._tables = [_Groups(one, study.repeats) for one in study.tables]
        self._styles: dict[str, dict[Value, int]] = {}

    def add(self, row: Row) -> None:
        self.rows += 1
        self.statuses[str(row["status"])] += 1
        self.stopped_by_clock += bool(row.get("stopped_by_clock"))
        for groups in (*self._charts, *self._tables):
            groups.add(row)
        for queries in self._queries:
            queries.add(row)

    def panels(self) -> list[Panel]:
        """A chart for which no row has a value is left out."""
        charts = zip(self.study.charts, self._charts, self._queries, strict=True)
        return [
            panel
            for chart, groups, queries in charts
            for panel in (self._scatters(chart, queries) if chart.is_scatter else self._panels(chart, groups, queries))
        ]

    def sheets(self) -> list[Sheet]:
        pairs = zip(self.study.tables, self._tables, strict=True)
        sheets = (self._ranks(one, rows) if isinstance(one, Ranks) else self._table(one, rows) for one, rows in pairs)
        return [sheet for sheet in sheets if sheet.lines]

    def style_of(self, column: str, label: Value) -> int:
        if column not in self._styles:
            self._styles[column] = {label: place for place, label in enumerate(self.study.labels(column))}
        return self._styles[column].setdefault(label, len(self._styles[column]))

    def _panels(self, chart: Chart, groups: "_Groups", queries: "_ByQuery") -> Iterable[Panel]:
        average = average_of(chart.y, chart.average)
        by_each = dict[Value, dict[Value, dict[Value, Spread]]]()
        for each, label, x in self._in_order(groups.samples, groups.by):
            if isinstance(sample := groups.samples[each, label, x].get(chart.y), Sample):
                spread = replace(sample.spread(average), by_query=queries.figures((each, label, x), chart.y))
                by_each.setdefault(each, {}).setdefault(label, {})[x] = spread
        for each, lines in by_each.items():
            xs = [x for (x,) in self._in_order({(x,): 0 for points in lines.values() for x in points}, [chart.x])]
            series = [ChartSeries(label, self.style_of(chart.series, label), points) for label, points in lines.items()]
            yield Panel(chart, _title(chart, each), each, average, xs, series)

    def _scatters(self, chart: Chart, queries: "_ByQuery") -> Iterable[Panel]:
        by_each = dict[Value, list[ChartSeries]]()
        for labels in self._in_order(queries.groups, chart.grouped_by):
            (each, label, _), ys = labels, queries.figures(labels, chart.y)
            is_paired = chart.against != ""
            xs = queries.figures((each, chart.against, ""), chart.y) if is_paired else queries.figures(labels, chart.x)
            dots = [(xs[query], y) for query, y in ys.items() if query in xs]
            if dots and not (is_paired and label == chart.against):
                by_each.setdefault(each, []).append(ChartSeries(label, self.style_of(chart.series, label), {}, dots))
        return (Panel(chart, _title(chart, each), each, chart.average, [], own) for each, own in by_each.items())

    def _table(self, table: Table, groups: "_Groups") -> Sheet:
        def figure(labels: Labels, name: str) -> Value | None:
            sample = groups.samples.get(labels, {}).get(name)
            return sample.spread(average_of(name, table.average)).value if isinstance(sample, Sample) else sample

        def ratio(labels: Labels, name: str) -> float | None:
            baseline = tuple(table.against.get(column, label) for column, label in zip(table.by, labels, strict=True))
            own, other = figure(labels, name), figure(baseline, name)
            return own / other if isinstance(own, float) and isinstance(other, float) and other else None

        headings = [Heading(title_of(column), column) for column in table.by]
        for name in (name for name in table.show if any(name in samples for samples in groups.samples.values())):
            headings.append(Heading(title_of(name), name, MEASURES[name].kind))
            if table.against and MEASURES[name].kind == "number":
                baseline = ", ".join(label_shown(label, column) for column, label in table.against.items())
                headings.append(Heading(f"vs {baseline}", name, "ratio"))
        measures = headings[len(table.by) :]
        lines: list[list[Value | None]] = [
            [*labels, *((ratio if one.kind == "ratio" else figure)(labels, one.column) for one in measures)]
            for labels in self._in_order(groups.samples, table.by)
        ]
        dispersions = {
            (labels, name): sample.dispersion()
            for labels, samples in groups.samples.items()
            for name, sample in samples.items()
            if isinstance(sample, Sample)
        }
        return Sheet(table, headings, lines, None, dispersions)

    def _ranks(self, table: Ranks, groups: "_Groups") -> Sheet:
        """Equal means share a rank, as in 1, 1, 3. A group that lacks one of the rivals is left out."""
        means: dict[Labels, dict[Value, float]] = {}
        for labels in self._in_order(groups.samples, groups.by):
            if isinstance(sample := groups.samples[labels].get(table.rank), Sample):
                means.setdefault(labels[:-1], {})[labels[-1]] = sample.spread("mean").value
        rivals = list(dict.fromkeys(rival for group in means.values() for rival in group))
        ranks = {
            labels: [1 + sum(_beats(other, group[rival]) for other in group.values()) for rival in rivals]
            for labels, group in means.items()
            if len(group) == len(rivals)
        }
        headings = [Heading(title_of(one), one) for one in table.within] + [
            Heading(str(r), "", "number") for r in rivals
        ]
        sums = map(sum, zip(*ranks.values(), strict=True))
        totals: list[Value | None] = ["Total", *[""] * (len(table.within) - 1), *sums]
        return Sheet(table, headings, [[*labels, *places] for labels, places in ranks.items()], totals)

    def _in_order(self, keys: Iterable[Labels], columns: Sequence[str]) -> list[Labels]:
        """Numbers go up, and names keep the study's order."""

        def place(column: str, label: Value) -> tuple[bool, float]:
            return (True, self.style_of(column, label)) if isinstance(label, str) else (False, label)

        return sorted(keys, key=lambda labels: list(map(place, columns, labels)))


def _title(chart: Chart, each: Value) -> str:
    named = each if isinstance(each, str) else f"{title_of(chart.each).lower()} {each}"
    return chart.title + (f": {named}" if named else "")


def average_of(measure: str, asked: str) -> str:
    """Which average to use. The median of yes-or-no values says little, so percentages always use the mean."""
    return "mean" if MEASURES[measure].kind == "share" else asked


def label_of(row: Row, column: str) -> Value:
    """A map from a file has no size or density to go by, so its name stands in."""
    if (label := row.get(column)) is not None:
        return label
    return (row.get("map") or "") if column in GENERATING else ""


def passes(row: Row, where: Filter) -> bool:
    """A map from a file passes any test of size or density."""
    return all(name in GENERATING if row.get(name) is None else row[name] in where[name] for name in where)


class _Groups:
    def __init__(self, figure: Chart | Table | Ranks, repeats: int) -> None:
        self.by = figure.grouped_by
        self._measures = _measures_of(figure)
        self._where = figure.where
        self._timings = [name for name in self._measures if name.endswith("_ms")]
        self._pooled = [n for n in range(1, repeats + 1) if n in figure.where.get("repeat", (n,))] or [1]
        is_sum = not isinstance(figure, Ranks) and figure.average == "sum"
        self._time_share = 1 / len(self._pooled) if is_sum and "repeat" not in self.by else 1
        self.samples: dict[Labels, dict[str, Sample | str]] = {}

    def add(self, row: Row) -> None:
        if not passes(row, self._where):
            return
        samples = self.samples.setdefault(tuple(label_of(row, column) for column in self.by), {})
        # A repeat gives a new time and nothing else. Counting the rest again would make its spread look too small.
        is_first = "repeat" in self.by or row.get("repeat", 1) == self._pooled[0]
        for name in self._measures if is_first else self._timings:
            value = row.get(name)
            if isinstance(value, str):
                samples[name] = value if samples.get(name, value) == value else VARIES
            elif value is not None:
                sample = samples.get(name) or samples.setdefault(name, Sample())
                assert isinstance(sample, Sample)
                sample.add(value * self._time_share if name in self._timings else value)


class _ByQuery:
    """A chart's figures for each query, so that two series can be compared on the same ones. Repeats are averaged."""

    def __init__(self, chart: Chart, study: Study) -> None:
        self._chart, self._room = chart, MOST_QUERIES_A_CHART
        self._measures = {chart.y, chart.x} & MEASURES.keys() if chart.is_scatter else {chart.y}
        varied = [name for name in (*study.axis_names, "racer") if name not in chart.grouped_by or name in OF_GROUND]
        self._names = ("part", "map", "query", *varied)
        self.groups: dict[Labels, dict[Hashable, dict[str, list[float]]]] = {}

    def add(self, row: Row) -> None:
        if not passes(row, self._chart.where):
            return
        group = self.groups.setdefault(tuple(label_of(row, column) for column in self._chart.grouped_by), {})
        query = tuple(map(row.get, self._names))
        if query not in group and self._room and len(group) < KEPT:
            group[query], self._room = {}, self._room - 1
        for name in self._measures if query in group else ():
            if isinstance(value := row.get(name), int | float):
                total, count = group[query].get(name, (0.0, 0))
                group[query][name] = [total + value, count + 1]

    def figures(self, labels: Labels, name: str) -> dict[Hashable, float]:
        queries = self.groups.get(labels, {}).items()
        return {query: sums[name][0] / sums[name][1] for query, sums in queries if name in sums}


def _measures_of(figure: Chart | Table | Ranks) -> Sequence[str]:
    if isinstance(figure, Chart):
        return (figure.y,)
    return (figure.rank,) if isinstance(figure, Ranks) else figure.show


def _beats(one: float, other: float) -> bool:
    return one < other and not math.isclose(one, other, rel_tol=TIED)
