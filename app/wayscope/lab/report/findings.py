"""What a chart shows, in a sentence or two.

A difference is claimed by a sign test over the same queries. With too few of those, the spreads must not overlap.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from wayscope.base.errors import listed
from wayscope.base.parameters import Value
from wayscope.base.prose import Prose, prose
from wayscope.lab.report.display import COUNTING, label_named, shown
from wayscope.lab.report.summary import TIED, ChartSeries, Panel, Spread
from wayscope.lab.spec.measures import MEASURES, title_of
from wayscope.lab.spec.vocabulary import GENERATING

MORE_IS_BETTER = ("success", "optimal")
MAP_COLUMNS = ("map", *GENERATING)  # methods are compared on these, whichever way the bars are grouped
TIME = "time_ms"
FEWEST_TIMINGS = 3  # fewer say nothing of the noise
STANDARD_ERRORS = 2
MOST_NAMED = 3
FEWEST_PAIRS, LEVEL = 6, 0.05  # with fewer pairs, no sign test can reach that level


class Rival(NamedTuple):
    label: Value
    name: str
    point: Spread


class Gap(NamedTuple):
    place: str
    better: Rival
    worse: Rival


class Pairs(NamedTuple):
    """On how many of the same queries one has a lower figure than another, the same, and a higher."""

    lower: int
    equal: int
    higher: int

    @classmethod
    def of(cls, pairs: Iterable[tuple[float, float]]) -> "Pairs":
        signs = Counter(
            0 if math.isclose(one, other, rel_tol=TIED) else 1 if one > other else -1 for one, other in pairs
        )
        return cls(signs[-1], signs[0], signs[1])

    @classmethod
    def between(cls, one: Spread, other: Spread) -> "Pairs":
        return cls.of(
            (figure, other.by_query[query]) for query, figure in one.by_query.items() if query in other.by_query
        )

    @property
    def p_value(self) -> float:
        """Of the exact two-sided sign test."""
        count = self.lower + self.higher
        ways = tail = 1
        for fewer in range(min(self.lower, self.higher)):
            ways = ways * (count - fewer) // (fewer + 1)
            tail += ways
        return float(min(2 * tail / 2**count, 1))

    def describe(self, name: str, other: str) -> Prose:
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        words = "On the same {count:,} queries, <b>{name}</b> is below {other} in <b>{lower:,}</b>, equal in {equal:,} "
        words += "and above in {higher:,} (sign test, {chance})."
        return prose(words, count=sum(self), name=name, other=other, chance=chance, **self._asdict())


def findings_of(panel: Panel) -> list[Prose]:
    if (chart := panel.chart).is_scatter:
        compared = panel.series[:MOST_NAMED] if chart.against != "" else []
        names = [label_named(label, chart.series) for label in (chart.against, *(one.label for one in compared))]
        counts = (Pairs.of((y, x) for x, y in one.dots) for one in compared)
        return [pairs.describe(name, names[0]) for pairs, name in zip(counts, names[1:], strict=True)]
    if panel.chart.series in MAP_COLUMNS and panel.chart.x not in MAP_COLUMNS and not panel.has_lines:
        panel = _transposed(panel)
    judge = _Judge(panel)
    contests = [(place, judge.ranked(rivals)) for place, rivals in _contests(panel)]
    if not contests:
        return []
    if all(_same(rivals[0], rivals[-1]) for _, rivals in contests):
        return [prose("The figures are all equal{where}.", where=judge.everywhere if len(contests) > 1 else "")]
    if gaps := [gap for place, rivals in contests for gap in judge.clear_gaps(place, rivals)]:
        leaders = [judge.leaders(rivals) for _, rivals in contests]
        widest = max(gaps, key=judge.width)
        pairs = Pairs.between(widest.better.point, widest.worse.point)
        paired = [pairs.describe(widest.better.name, widest.worse.name)] if sum(pairs) >= FEWEST_PAIRS else []
        return [judge.describe_leaders(leaders), judge.describe_gap(widest, len(contests) > 1), *paired]
    if all(sum(Pairs.between(rivals[0].point, rivals[-1].point)) >= FEWEST_PAIRS for _, rivals in contests):
        return [prose("Query by query, a sign test finds no clear difference.")]
    if all(judge.knows_noise(rival) for _, rivals in contests for rival in rivals):
        return [prose("The spreads overlap, so this chart alone shows no clear difference.")]
    return [prose("There is too little here to tell a difference in time from noise.")]


def _transposed(panel: Panel) -> Panel:
    """With its series and its x values swapped."""
    series = [
        ChartSeries(x, 0, {one.label: one.points[x] for one in panel.series if x in one.points}) for x in panel.xs
    ]
    chart = replace(panel.chart, x=panel.chart.series, series=panel.chart.x)
    return replace(panel, chart=chart, xs=[one.label for one in panel.series], series=series)


def _contests(panel: Panel) -> list[tuple[str, list[Rival]]]:
    """The groups of points to compare: the series at each x, or, if no x has two, all the points together."""

    def rival(label: Value, column: str, point: Spread) -> Rival:
        return Rival(label, label_named(label, column) or "others", point)

    chart = panel.chart
    contests = []
    for x in panel.xs:
        rivals = [rival(one.label, chart.series, one.points[x]) for one in panel.series if x in one.points]
        contests.append((label_named(x, chart.x) or "the others", rivals))
    if all(len(rivals) < 2 for _, rivals in contests):
        contests = [("", [rival(x, chart.x, point) for one in panel.series for x, point in one.points.items()])]
    return [(place, rivals) for place, rivals in contests if len(rivals) > 1]


class _Judge:
    def __init__(self, panel: Panel) -> None:
        self._average = panel.average
        self._measure = MEASURES[panel.chart.y]
        self._sign = -1 if panel.chart.y in MORE_IS_BETTER else 1
        self._best = "fastest" if panel.chart.y == TIME else "lowest" if self._sign > 0 else "highest"
        self._axis = ("number of " if panel.chart.x in COUNTING else "") + title_of(panel.chart.x).lower()
        self._at = "at" if panel.has_lines else "for"
        self.everywhere = f" {self._at} every {self._axis}"

    def ranked(self, rivals: list[Rival]) -> list[Rival]:
        return sorted(rivals, key=lambda rival: self._sign * rival.point.value)

    def knows_noise(self, rival: Rival) -> bool:
        return self._measure.name != TIME or (rival.point.count >= FEWEST_TIMINGS and self._average != "sum")

    def clear_gaps(self, place: str, ranked: list[Rival]) -> Iterator[Gap]:
        """From each rival to the worst that is clearly behind it."""
        for rank, one in enumerate(ranked):
            if worse := next((other for other in ranked[:rank:-1] if self._apart(one, other)), None):
                yield Gap(place, one, worse)

    def leaders(self, ranked: list[Rival]) -> list[Rival]:
        """Those that share the best figure, if all the rest are clearly behind."""
        best = [rival for rival in ranked if _same(rival, ranked[0])]
        rest = ranked[len(best) :]
        return best if rest and all(self._apart(one, other) for one in best for other in rest) else []

    def width(self, gap: Gap) -> tuple[float, float]:
        """A sort key: its ratio (infinite from zero, and not used for percentages), and then its difference."""
        low, high = sorted((gap.better.point.value, gap.worse.point.value))
        return 0 if self._measure.kind == "share" else high / low if low > 0 else math.inf, high - low

    def describe_leaders(self, leaders: list[list[Rival]]) -> Prose:
        wins = Counter((rival.label, rival.name) for rivals in leaders for rival in rivals)
        most = max(wins.values(), default=0)
        top = [key for key, count in wins.items() if count == most]
        if not top:
            return prose("None is clearly {best}.", best=self._best)
        names = [name for _, name in top[:MOST_NAMED]]
        if len(top) > MOST_NAMED:
            names.append(f"{len(top) - MOST_NAMED} more")
        who = listed(names, "and")
        who = who if isinstance(top[0][0], str) else who[0].upper() + who[1:]  # a name keeps its own spelling
        is_shared = any(len(rivals) > 1 and (one.label, one.name) in top for rivals in leaders for one in rivals)
        tied = ", alone or jointly," if is_shared else ""
        if most < len(leaders):
            how = "each clearly " if len(top) > 1 else "clearly "
            where = f"{tied} in {most} of {len(leaders)} comparisons by {self._axis}"
        elif len(top) > 1:
            how = "jointly "
            where = self.everywhere if most > 1 else ""
        else:
            how = ""
            where = tied + self.everywhere if most > 1 else ""
        verb = "are" if len(top) > 1 else "is"
        return prose("<b>{who}</b> {rest}.", who=who, rest=f"{verb} {how}{self._best}{where}")

    def describe_gap(self, gap: Gap, is_one_of_many: bool) -> Prose:
        ratio, _ = self.width(gap)
        has_ratio = 1.005 < ratio < math.inf
        return (
            prose("The widest clear gap{where} is ", where=(f", {self._at} {gap.place}," if is_one_of_many else ""))
            + prose("from <b>{figure}</b> ({name}) ", figure=self._figure(gap.better), name=gap.better.name)
            + prose("to <b>{figure}</b> ({name})", figure=self._figure(gap.worse), name=gap.worse.name)
            + (prose(", a ratio of <b>{ratio}</b>.", ratio=shown(ratio, "ratio")) if has_ratio else prose("."))
        )

    def _figure(self, rival: Rival) -> str:
        return shown(rival.point.value, self._measure.kind) + (" ms" if self._measure.name == TIME else "")

    def _apart(self, one: Rival, other: Rival) -> bool:
        low, high = sorted((one.point, other.point), key=lambda point: point.value)
        if sum(pairs := Pairs.between(low, high)) >= FEWEST_PAIRS:
            return pairs.lower > pairs.higher and pairs.p_value < LEVEL and not _same(one, other)
        reach = (low.high - low.value + high.value - high.low) * (STANDARD_ERRORS if self._average == "mean" else 1)
        is_known = self.knows_noise(one) and self.knows_noise(other)
        return is_known and high.value - low.value > reach and not _same(one, other)


def _same(one: Rival, other: Rival) -> bool:
    return math.isclose(one.point.value, other.point.value, rel_tol=TIED)
