"""Every run of a study, a few numbers each. One thread adds to it while others read what is already there."""

import math
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from wayscope.base.parameters import Value
from wayscope.lab.report.summary import label_of, passes
from wayscope.lab.run.schedule import Run, Schedule
from wayscope.lab.spec.measures import MEASURES, Row
from wayscope.lab.spec.study import Filter, Ranks, Study
from wayscope.world.grid import Floats, Ints

USUAL_MEASURES = ("time_ms", "expanded", "cost", "steps", "sum_of_costs", "makespan", "place")
WORDED = ("status", "reason", "planner_used", "success", "optimal", "stopped_by_clock")  # few values, often repeated


@dataclass(frozen=True)
class Group:
    """The runs behind a line of a table, or a point of a chart."""

    labels: dict[str, Value] = field(default_factory=dict)  # by column
    where: Filter = field(default_factory=dict)
    measure: str = ""  # the one by which the median run is chosen


class RowStore:
    def __init__(self, schedule: Schedule) -> None:
        self.count = 0  # it is incremented last, so every column is at least this long
        self.measures = _measures_of(schedule.study)
        self.filled: set[str] = set()  # the measures that some run has reported
        self._schedule = schedule
        self._cases = list(schedule.stems)
        self._case_numbers = {stem: number for number, stem in enumerate(schedule.stems.values())}
        self._case_of = array("i")
        self._figures = {name: array("d") for name in self.measures}
        self._codes = {name: array("i") for name in ("query", "repeat", *WORDED)}
        self._words: dict[str, list[Value | None]] = {name: [] for name in self._codes}
        self._code_of: dict[tuple[str, Value | None], int] = {}

    def add(self, row: Row) -> None:
        stem = str(row["run"]).partition("-")[0]
        if stem not in self._case_numbers:
            self._schedule.find(row)  # this raises an error that says that the map has changed
        self._case_of.append(self._case_numbers[stem])
        for name, figures in self._figures.items():
            value = row.get(name)
            figures.append(math.nan if value is None else float(value))
        for name, codes in self._codes.items():
            word, words = row.get(name), self._words[name]
            codes.append(self._code_of.setdefault((name, word), len(words)))
            if codes[-1] == len(words):
                words.append(word)
        self.filled.update(name for name in (*self.measures, "reason") if row.get(name) is not None)
        self.count += 1

    def value(self, index: int, column: str) -> Value | None:
        if column in self._figures:
            return None if math.isnan(figure := self._figures[column][index]) else figure
        if column in self._codes:
            return self._words[column][self._codes[column][index]]
        return self._cases[self._case_of[index]].columns.get(column)

    def run(self, index: int) -> Run:
        stem = self._schedule.stems[self._cases[self._case_of[index]]]
        return self._schedule.find({"run": f"{stem}-{self.value(index, 'query')}-{self.value(index, 'repeat')}"})

    def members(self, group: Group) -> Ints:
        count = self.count
        kept = np.ones(count, bool)
        for column, label in group.labels.items():
            kept &= self._for_each_run(column, count, lambda row: label_of(row, column) == label) > 0  # noqa: B023
        for column, labels in group.where.items():
            kept &= self._for_each_run(column, count, lambda row: passes(row, {column: labels})) > 0  # noqa: B023
        return np.flatnonzero(kept).astype(np.int32)

    def ordered(self, indices: Ints, column: str, descending: bool = False) -> Ints:
        """Runs with nothing in `column` come last either way."""
        keys = self._sort_keys(column, self.count)[indices]
        return indices[np.argsort(-keys if descending else keys, kind="stable")]

    def typical(self, group: Group) -> int | None:
        """The index of the group's median run, by the group's measure."""
        members = self.members(group)
        if group.measure in self._figures:
            known = members[~np.isnan(self._sort_keys(group.measure, self.count)[members])]
            members = self.ordered(known, group.measure) if len(known) else members
        return int(members[len(members) // 2]) if len(members) else None

    def _sort_keys(self, column: str, count: int) -> Floats:
        if column in self._figures:
            return np.array(
                self._figures[column][:count]
            )  # a copy, as an array cannot grow while NumPy has a view of it
        values = {row.get(column) for row in self._distinct(column)}
        places = {value: place for place, value in enumerate(sorted(values - {None}, key=sort_key))}
        return self._for_each_run(column, count, lambda row: places.get(row.get(column), math.nan))

    def _for_each_run(self, column: str, count: int, judge: Callable[[Row], float]) -> Floats:
        """`judge` applied to every run. It is called only once for each distinct value of `column`."""
        codes = np.array(self._codes.get(column, self._case_of)[:count], np.int32)
        return np.array([judge(row) for row in self._distinct(column)], float)[codes]

    def _distinct(self, column: str) -> list[Row]:
        if column in self._codes:
            return [{column: word} for word in self._words[column]]
        return [case.columns for case in self._cases]


def sort_key(value: Value | None) -> tuple[float, str]:
    return (math.inf, str(value).casefold()) if value is None or isinstance(value, str) else (value, "")


def _measures_of(study: Study) -> list[str]:
    """The numeric measures to keep. Those that the study's charts and tables show come first."""
    shown = [chart.y for chart in study.charts]
    for table in study.tables:
        shown += [table.rank] if isinstance(table, Ranks) else table.show
    names = dict.fromkeys([*shown, *USUAL_MEASURES])
    return [name for name in names if MEASURES[name].kind != "text" and name not in WORDED]
