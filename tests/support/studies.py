"""Writing a study, running it in this process, and reading its rows with nothing of the Lab's."""

import csv
from pathlib import Path

from wayscope.lab.run.running import run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study


def study_of(text: str, folder: Path):
    (folder / "mine.yaml").write_text(text, encoding="utf-8")
    return load_study(folder / "mine.yaml")


def run_text(text: str, folder: Path):
    return run_study(schedule_of(study_of(text, folder)), folder / "out")


def rows_in(folder: Path, name: str = "results.csv") -> list[dict[str, str]]:
    with (folder / "out" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def rows_of(text: str, folder: Path) -> list[dict[str, str]]:
    run_text(text, folder)
    return rows_in(folder)


def untimed(rows):
    return [{column: value for column, value in row.items() if not column.endswith("_ms")} for row in rows]
