"""results.csv: a row a run, written as the study goes, and the record that it resumes from."""

import csv
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from wayscope.base.errors import WayscopeError
from wayscope.base.files import drafting, is_file, write_atomically, writing_to
from wayscope.base.parameters import Value
from wayscope.formats.plans.own_csv import inert
from wayscope.formats.yaml_node import plain_value
from wayscope.lab.measures import MEASURES, Row
from wayscope.lab.schedule import Run, Schedule

RESULTS = "results.csv"
EARLIER = "earlier.csv"  # rows whose settings the study no longer has. They come back if those do
TEXT_COLUMNS = {"run", "part", "map", "map_source", "scenario"} | {n for n in MEASURES if MEASURES[n].kind == "text"}
NEEDED = ("run", "status", "version")
DIGITS = 10


def read_rows(path: Path) -> Iterator[Row]:
    """The whole rows of a results file, one at a time. One that was cut short or damaged is left out."""
    if not is_file(path):
        return
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            heading = next((line for line in file if line.strip()), "")
            columns = _fields_of(heading)
            if heading and not set(NEEDED) <= set(columns):
                raise in_the_way(path)
            for line in file:
                fields = _fields_of(line) if line.endswith(("\n", "\r")) else []
                if len(fields) == len(columns) and (row := _typed(columns, fields)):
                    yield row
    except OSError as error:
        raise WayscopeError(f"cannot read {path}: {error.strerror}") from None


def in_the_way(path: Path) -> WayscopeError:
    advice = "move it away, or choose another folder"
    return WayscopeError(f"{path} is not as a study wrote it, and would be overwritten: {advice}")


@contextmanager
def appending(path: Path, columns: list[str]) -> Iterator[Callable[[Row], None]]:
    """Each row is handed to the system at once, so it outlives whatever ends this process."""
    with writing_to(path):
        file = path.open("ab", buffering=0)

    def append(row: Row) -> None:
        with writing_to(path):
            file.write(csv_line(row.get(column) for column in columns))

    with file:
        yield append


class Ledger:
    """The rows that a folder holds, indexed on disk so that memory stays flat."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._index = folder, sqlite3.connect("")
        self._index.execute("create table rows (run text primary key, row text, used integer) without rowid")

    def tidy(self, schedule: Schedule, on_row: Callable[[Row], None]) -> None:
        """Leave in results.csv the schedule's rows, once each, in its order and under its names."""
        self._index.execute("delete from rows")
        for name in (EARLIER, RESULTS):
            rows = ((row["run"], json.dumps(row)) for row in read_rows(self._folder / name))
            self._index.executemany("insert or replace into rows values (?, ?, 0)", rows)
        columns = schedule.columns
        with drafting(self._folder / RESULTS) as file:
            _write(file, columns, self._claimed(schedule, on_row))
            # Until both files are whole, every row stays in one of them.
            self._keep_earlier("")
        self._keep_earlier("where not used")

    def forget(self, schedule: Schedule) -> None:
        self.tidy(schedule, lambda _: None)  # which moves all other rows out of results.csv
        write_atomically(self._folder / RESULTS, csv_line(schedule.columns))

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

    def _keep_earlier(self, condition: str) -> None:
        def rows() -> Iterator[Row]:
            return (json.loads(text) for (text,) in self._index.execute(f"select row from rows {condition}"))

        path = self._folder / EARLIER
        if self._index.execute("select 1 from rows where not used").fetchone():
            with drafting(path) as file:
                _write(file, list(dict.fromkeys(name for row in rows() for name in row)), rows())
        elif condition:
            with writing_to(path):
                path.unlink(missing_ok=True)


def ledger_of(folder: Path) -> closing[Ledger]:
    return closing(Ledger(folder))


def _write(file: BinaryIO, columns: list[str], rows: Iterable[Row]) -> None:
    file.write(csv_line(columns))
    for row in rows:
        file.write(csv_line(row.get(column) for column in columns))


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


def _typed(columns: list[str], fields: list[str]) -> Row | None:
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
