"""What a chart shows, in a sentence or two. A difference is claimed only where the spreads are apart."""

import math
from collections import Counter

from wayscope.base.prose import Prose, prose
from wayscope.lab.display import label_named, shown
from wayscope.lab.measures import MEASURES, title_of
from wayscope.lab.sample import Spread
from wayscope.lab.summary import TIED, Panel

Contest = dict[str, Spread]  # the rivals at one place, by name

MORE_IS_BETTER = ("success", "optimal")
TIME = "time_ms"
FEWEST_TIMINGS = 3  # fewer say nothing of the noise
STANDARD_ERRORS = 2


def findings_of(panel: Panel) -> list[Prose]:
    contests = _contests(panel)
    if not contests:
        return []
    judge = _Judge(panel)
    if all(_same(*_range_of(contest)) for contest in contests.values()):
        return [prose("There is no difference{where}.", where=f" at any {judge.axis}" * (len(contests) > 1))]
    clear = {place: contest for place, contest in contests.items() if judge.apart(*judge.ends(contest))}
    if not clear:
        timed = any(judge.knows_noise(one) for contest in contests.values() for one in contest.values())
        return [
            prose("The differences are within the spread." if timed else "These timings have no spread to judge by.")
        ]
    place = max(clear, key=lambda place: judge.gap(clear[place]))
    return [*judge.leader(contests), judge.widest(place, clear[place], len(contests) > 1)]


def _contests(panel: Panel) -> dict[str, Contest]:
    """Series compete at each x. Where they never meet, all the points compete with each other."""
    chart, contests = panel.chart, dict[str, Contest]()
    for x in panel.xs:
        rivals = {label_named(one.label, chart.series): one.points[x] for one in panel.series if x in one.points}
        if len(rivals) > 1:
            contests[label_named(x, chart.x)] = rivals
    if contests:
        return contests
    points = {label_named(x, chart.x): point for one in panel.series for x, point in one.points.items()}
    return {"": points} if len(points) > 1 else {}


class _Judge:
    def __init__(self, panel: Panel) -> None:
        self.axis, self._average = title_of(panel.chart.x).lower(), panel.average
        self._measure, self._sign = MEASURES[panel.chart.y], -1 if panel.chart.y in MORE_IS_BETTER else 1
        self._best = "fastest" if self._measure.name == TIME else "lowest" if self._sign > 0 else "highest"

    def knows_noise(self, point: Spread) -> bool:
        return self._measure.name != TIME or (point.count >= FEWEST_TIMINGS and self._average != "sum")

    def apart(self, one: Spread, other: Spread) -> bool:
        low, high = sorted((one, other), key=lambda point: point.value)
        reach = (low.high - low.value + high.value - high.low) * (STANDARD_ERRORS if self._average == "mean" else 1)
        is_known = self.knows_noise(one) and self.knows_noise(other)
        return is_known and high.value - low.value > reach and not _same(low.value, high.value)

    def ends(self, contest: Contest) -> tuple[Spread, Spread]:
        best, *_, worst = self._ranked(contest)
        return contest[best], contest[worst]

    def gap(self, contest: Contest) -> tuple[float, float]:
        low, high = _range_of(contest)
        return self._ratio(low, high), high - low

    def leader(self, contests: dict[str, Contest]) -> list[Prose]:
        wins = Counter(name for contest in contests.values() if (name := self._winner(contest)) is not None)
        if not wins:
            return [prose("No single one is clearly {best}.", best=self._best)]
        (name, count), *others = wins.most_common(2)
        if count == len(contests):
            where = f" for every {self.axis}" * (count > 1)
            return [prose("<b>{name}</b> is {best}{where}.", name=name, best=self._best, where=where)]
        said = "<b>{name}</b> is clearly {best} in {count} of {all} comparisons by {axis}"
        lead = prose(said, name=name, best=self._best, count=count, all=len(contests), axis=self.axis)
        second = prose(", and <b>{name}</b> in {count}", name=others[0][0], count=others[0][1]) if others else ()
        return [lead + second + prose(".")]

    def widest(self, place: str, contest: Contest, is_one_of_many: bool) -> Prose:
        best, *_, worst = self._ranked(contest)
        values = contest[best].value, contest[worst].value
        first, last = (shown(one, self._measure.kind) + " ms" * (self._measure.name == TIME) for one in values)
        ratio = self._ratio(*sorted(values))
        opening = prose("The widest clear gap is at {place}: " if is_one_of_many else "The range is ", place=place)
        figures = "from <b>{first}</b> ({best}) to <b>{last}</b> ({worst})"
        times = prose(", or <b>{ratio}</b> as much", ratio=shown(ratio, "ratio")) if ratio >= 1.005 else ()
        return opening + prose(figures, first=first, best=best, last=last, worst=worst) + times + prose(".")

    def _ranked(self, contest: Contest) -> list[str]:
        return sorted(contest, key=lambda name: self._sign * contest[name].value)

    def _winner(self, contest: Contest) -> str | None:
        best, *others = self._ranked(contest)
        return best if all(self.apart(contest[best], contest[other]) for other in others) else None

    def _ratio(self, low: float, high: float) -> float:
        """Zero where a ratio would mislead."""
        return high / low if low > 0 and self._measure.kind == "number" else 0


def _range_of(contest: Contest) -> tuple[float, float]:
    values = [point.value for point in contest.values()]
    return min(values), max(values)


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=TIED)
