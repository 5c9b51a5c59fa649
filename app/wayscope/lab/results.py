"""results.csv: a row a run, written as the study goes, and the record that it resumes from."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file, writing_to
from wayscope.base.parameters import Value
from wayscope.base.spreadsheets import inert
from wayscope.formats.yaml_node import plain_value
from wayscope.lab.measures import MEASURES, Row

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
    """Each row is handed to the system at once, so it outlives whatever ends this process."""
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
