"""What the table card lists: the lines of one of the study's tables, or the runs themselves."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from wayscope.base.parameters import Value
from wayscope.lab.report.display import label_shown, shown
from wayscope.lab.report.summary import Heading, Sheet
from wayscope.lab.report.table_files import Line, with_dispersions
from wayscope.lab.spec.measures import MEASURES, title_of
from wayscope.lab.spec.study import Ranks
from wayscope.ui.workspaces.lab.outcome import StudyProgress
from wayscope.ui.workspaces.lab.table.rows import Group, sort_key


class SortOrder(NamedTuple):
    heading: Heading
    descending: bool


class Listing(ABC):
    headings: list[Heading]
    count: int
    totals: Sequence[Value | None] | None = None

    @abstractmethod
    def values(self, line: int) -> Sequence[Value | None]: ...

    @abstractmethod
    def key(self, line: int) -> Hashable:
        """An identity for a line that stays the same when sorting or new runs move it."""

    @abstractmethod
    def line_of(self, key: Hashable) -> int | None: ...

    @abstractmethod
    def run_index(self, line: int) -> int | None:
        """The run that the line opens."""

    def group(self, line: int) -> Group | None:
        """The runs that the line sums up."""
        return None

    def reason(self, line: int) -> str:
        return ""

    def to_save(self) -> tuple[list[Heading], list[Line]]:
        return self.headings, [self.values(line) for line in range(self.count)]

    def texts(self, values: Sequence[Value | None]) -> list[str]:
        return [
            label_shown(value, heading.column) if heading.kind == "label" else shown(value, heading.kind)
            for heading, value in zip(self.headings, values, strict=False)
        ]


class SheetListing(Listing):
    def __init__(self, outcome: StudyProgress, sheet: Sheet, order: SortOrder | None) -> None:
        self.headings = sheet.headings
        self.count = len(sheet.lines)
        self.totals, self._sheet = sheet.totals, sheet
        self._rows, self._table, self._lines = outcome.rows, sheet.table, sheet.lines
        self._by = sheet.table.within if isinstance(sheet.table, Ranks) else sheet.table.by
        if order and order.heading in sheet.headings:
            place = sheet.headings.index(order.heading)
            lines = sorted(sheet.lines, key=lambda line: sort_key(line[place]), reverse=order.descending)
            self._lines = sorted(lines, key=lambda line: line[place] in (None, ""))

    def values(self, line: int) -> Sequence[Value | None]:
        return self._lines[line]

    def to_save(self) -> tuple[list[Heading], list[Line]]:
        return with_dispersions(self._sheet, self._lines)

    def key(self, line: int) -> Hashable:
        return tuple(self._lines[line][: len(self._by)])

    def line_of(self, key: Hashable) -> int | None:
        return next((line for line in range(self.count) if self.key(line) == key), None)

    def run_index(self, line: int) -> int | None:
        return self._rows.typical(self.group(line))

    def group(self, line: int) -> Group:
        table = self._table
        shows = [table.rank] if isinstance(table, Ranks) else table.show
        measure = next((name for name in shows if name in self._rows.filled), "")
        labels = {name: label for name, label in zip(self._by, self._lines[line], strict=False) if label is not None}
        return Group(labels, table.where, measure)


class RunListing(Listing):
    def __init__(self, outcome: StudyProgress, group: Group | None, order: SortOrder | None) -> None:
        rows, study = outcome.rows, outcome.schedule.study
        self._rows = rows
        self._indices = rows.members(group or Group())
        if order:
            self._indices = rows.ordered(self._indices, order.heading.column, order.descending)
        cases, fixed = outcome.schedule.stems, group.labels if group else {}
        labels = [
            name
            for name in ("map", *study.axis_names, "racer")
            if name not in fixed and len({case.columns.get(name) for case in cases}) > 1
        ]
        labels += ["query", *(["repeat"] if study.repeats > 1 else [])]
        measures = [name for name in ("status", *rows.measures, "reason") if name == "status" or name in rows.filled]
        self.headings = [Heading(title_of(name), name) for name in labels]
        self.headings += [Heading(title_of(name), name, MEASURES[name].kind) for name in measures]
        self.count = len(self._indices)

    def values(self, line: int) -> Sequence[Value | None]:
        values = {one.column: self._rows.value(self.run_index(line), one.column) for one in self.headings}
        return list((values | {"status": str(values["status"]).replace("_", " ")}).values())

    def key(self, line: int) -> Hashable:
        return self.run_index(line)

    def line_of(self, key: Hashable) -> int | None:
        lines = np.flatnonzero(self._indices == (key if isinstance(key, int) else -1))
        return int(lines[0]) if len(lines) else None

    def run_index(self, line: int) -> int:
        return int(self._indices[line])

    def reason(self, line: int) -> str:
        return str(self._rows.value(self.run_index(line), "reason") or "")
