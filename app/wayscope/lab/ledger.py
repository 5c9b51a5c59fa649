"""Which runs a folder has rows for, so that a study resumes, and putting those rows in order."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from wayscope.base.files import drafting, writing_to
from wayscope.base.spreadsheets import csv_for_excel
from wayscope.lab.measures import MEASURES, Row
from wayscope.lab.redaction import without_folders
from wayscope.lab.results import RESULTS, csv_line, read_rows
from wayscope.lab.schedule import Run, Schedule

EARLIER = "earlier.csv"  # rows whose settings the study no longer has. They come back if those do


class Ledger:
    """The rows that a folder holds, indexed on disk so that memory stays flat."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._index = folder, sqlite3.connect("")
        self._index.execute("create table rows (run text primary key, row text, used integer) without rowid")

    def tidy(self, schedule: Schedule, on_row: Callable[[Row], None]) -> None:
        """Leave in results.csv the schedule's rows, once each, in its order and under its names."""
        self._index.execute("delete from rows")
        for name in (EARLIER, RESULTS):
            rows = ((row["run"], json.dumps(without_folders(row))) for row in read_rows(self._folder / name))
            self._index.executemany("insert or replace into rows values (?, ?, 0)", rows)
        columns = schedule.columns
        with drafting(self._folder / RESULTS) as file:
            _write(file, columns, self._claimed(schedule, on_row), _has_accents(schedule))
            # Until both files are whole, every row stays in one of them.
            if has_unused := self._has_unused():
                self._write_earlier("select row from rows")
        if has_unused:
            self._write_earlier("select row from rows where not used")
        else:
            with writing_to(self._folder / EARLIER):
                (self._folder / EARLIER).unlink(missing_ok=True)

    def forget(self, schedule: Schedule) -> None:
        self.tidy(schedule, lambda _: None)  # which moves all other rows out of results.csv
        with drafting(self._folder / RESULTS) as file:
            _write(file, schedule.columns, ())

    def has(self, run: Run) -> bool:
        return self._index.execute("select 1 from rows where run = ?", (run.key,)).fetchone() is not None

    def close(self) -> None:
        self._index.close()

    def _claimed(self, schedule: Schedule, on_row: Callable[[Row], None]) -> Iterator[Row]:
        for run in schedule:
            if found := self._index.execute("select row from rows where run = ?", (run.key,)).fetchone():
                self._index.execute("update rows set used = 1 where run = ?", (run.key,))
                row = run.row({name: value for name, value in json.loads(found[0]).items() if name in MEASURES})
                on_row(row)
                yield row

    def _has_unused(self) -> bool:
        return self._index.execute("select 1 from rows where not used").fetchone() is not None

    def _write_earlier(self, selection: str) -> None:
        def rows() -> Iterator[Row]:
            return (json.loads(text) for (text,) in self._index.execute(selection))

        with drafting(self._folder / EARLIER) as file:
            _write(file, list(dict.fromkeys(name for row in rows() for name in row)), rows())


def _has_accents(schedule: Schedule) -> bool:
    """Whether the rows that are still to be appended will need the file to begin with a byte-order mark."""
    return not all(csv_line(case.columns.values()).isascii() for case in schedule.stems)


def _write(file: BinaryIO, columns: list[str], rows: Iterable[Row], always_marked: bool = False) -> None:
    with csv_for_excel(file, always_marked=always_marked) as text:
        text.write(csv_line(columns))
        for row in rows:
            text.write(csv_line(row.get(column) for column in columns))
