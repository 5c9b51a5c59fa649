"""results.csv: a row a run, written as the study goes, and the record that it resumes from."""

import csv
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from wayscope.base.errors import WayscopeError
from wayscope.base.files import drafting, is_file, writing_to
from wayscope.base.parameters import Value
from wayscope.base.spreadsheets import csv_for_excel, inert
from wayscope.formats.parsing.yaml_tree import plain_value
from wayscope.lab.run.redaction import without_folders
from wayscope.lab.run.schedule import Run, Schedule
from wayscope.lab.spec.measures import MEASURES, Row

RESULTS = "results.csv"
TEXT_COLUMNS = {"run", "part", "map", "map_source", "scenario"} | {n for n in MEASURES if MEASURES[n].kind == "text"}
NEEDED = ("run", "status", "version")
DIGITS = 10
ENDS = "\n", "\r"


def read_rows(path: Path) -> Iterator[Row]:
    """The whole rows of a results file, one at a time. One that was cut short or damaged is left out."""
    with _reading(path) as (heading, lines):
        columns = _fields_of(heading)
        yield from filter(None, (_row_of(line, columns) for line in lines))


def was_edited(path: Path, own_columns: Set[str] | None) -> bool:
    """Whether it holds anything that a study would not write back. A row that a crash cut short does not count."""
    with _reading(path) as (heading, lines):
        columns = _fields_of(heading)
        if heading and (heading.encode() != csv_line(columns) or (own_columns and set(columns) - own_columns)):
            return True
        whole = (line for line in lines if line.strip() and (line.endswith(ENDS) or not line.startswith('"')))
        return not all(_row_of(line, columns) for line in whole)


@contextmanager
def _reading(path: Path) -> Iterator[tuple[str, Iterable[str]]]:
    """Its heading, and its other lines."""
    if not is_file(path):
        yield "", ()
        return
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            heading = next((line for line in file if line.strip()), "")
            if heading and not set(NEEDED) <= set(_fields_of(heading)):
                raise in_the_way(path)
            yield heading, file
    except OSError as error:
        raise WayscopeError(f"cannot read {path}: {error.strerror}") from None


def in_the_way(path: Path) -> WayscopeError:
    advice = "move it away, or choose another folder"
    return WayscopeError(f"{path} is not as a study wrote it, and would be overwritten: {advice}")


@contextmanager
def appending(path: Path, columns: list[str]) -> Iterator[Callable[[Row], None]]:
    """Gives a function that appends a row. It is unbuffered, so the row is kept even if this process is killed."""
    with writing_to(path):
        file = path.open("ab", buffering=0)
        had_name = os.fstat(file.fileno()).st_nlink  # some file systems never say

    def append(row: Row) -> None:
        with writing_to(path):
            if had_name and not os.fstat(file.fileno()).st_nlink:
                raise WayscopeError("it was replaced or deleted while the study ran. Run it again to go on")
            file.write(csv_line(row.get(column) for column in columns))

    with file:
        yield append


def csv_line(values: Iterable[Value | None]) -> bytes:
    return (",".join(map(_field, values)) + "\n").encode(errors="replace")


def _field(value: Value | None) -> str:
    """Text is always quoted, or a semicolon in it could start a new cell. A row is always one line."""
    if value is None or value == "":
        return ""
    if isinstance(value, str):
        return '"' + inert(" ".join(value.splitlines())).replace('"', '""') + '"'
    return f"{value:.{DIGITS}g}" if isinstance(value, float) else str(value).lower()


def _fields_of(line: str) -> list[str]:
    try:
        return next(csv.reader([line], strict=True), [])
    except csv.Error:
        return []


def _row_of(line: str, columns: list[str]) -> Row | None:
    fields = _fields_of(line)
    if not line.endswith(ENDS) or len(fields) != len(columns):
        return None
    row: Row = {}
    for column, text in zip(columns, fields, strict=True):
        if not text:
            continue
        text = text[1:] if text[0] == "'" and inert(text[1:]) == text else text
        value = text if column in TEXT_COLUMNS else plain_value(text)
        if column not in MEASURES:
            value = value if _field(value) == text else text  # a label such as 007
        elif isinstance(value, str) and column not in TEXT_COLUMNS:
            return None
        row[column] = value
    return row if all(name in row for name in NEEDED) else None


EARLIER = "earlier.csv"  # rows whose settings the study no longer has. They come back if those do


class Ledger:
    """The rows that a folder already has, so that a study can resume. They are indexed on disk, to save memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._index = sqlite3.connect("")
        self._index.execute("create table rows (run text primary key, row text, used integer) without rowid")

    def tidy(self, schedule: Schedule, on_row: Callable[[Row], None]) -> None:
        """Leave in results.csv the schedule's rows, once each, in its order and under its names."""
        self._index.execute("delete from rows")
        for name in (EARLIER, RESULTS):
            rows = ((row["run"], json.dumps(without_folders(row))) for row in read_rows(self._folder / name))
            self._index.executemany("insert or replace into rows values (?, ?, 0)", rows)
        columns = schedule.columns
        with drafting(self._folder / RESULTS) as file:
            _write(file, columns, self._rows_in_order(schedule, on_row), _has_accents(schedule))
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

    def _rows_in_order(self, schedule: Schedule, on_row: Callable[[Row], None]) -> Iterator[Row]:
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
