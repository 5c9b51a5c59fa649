"""What a study costs beside its searches, and whether its memory grows with its rows."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from wayscope.lab.run.results import RESULTS, read_rows

STUDY = """
maps: [{{generate: random, size: 16}}]
queries: {queries}
cross: {{heuristic: [octile, euclidean]}}
charts: [{{y: time_ms, x: heuristic}}]
tables: [{{by: [heuristic], show: [expanded, time_ms]}}]
"""
FEW, MANY = 10_000, 100_000
TARGET_MS = 1
LOOK_EVERY_SECONDS = 0.1


def run(_: Path) -> None:
    print("Whole `wayscope study` commands of short searches. The times are for one run, without its search.")
    print(f"{'':<14}{'runs':>9}{'CPU ms':>9}{'clock ms':>10}{'peak MB':>9}{'a worker':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        _command(Path(scratch, "compiling"), 2, [])
        for name, flags in (("one process", []), ("--jobs 2", ["--jobs", "2"])):
            for runs in (FEW, MANY):
                print(_line(name, Path(scratch, f"{name} {runs}"), runs, flags), flush=True)
        for runs in (FEW, MANY):
            print(_line("resuming", Path(scratch, f"one process {runs}"), runs, []), flush=True)


def _line(name: str, folder: Path, runs: int, flags: list[str]) -> str:
    searched_before, began = _searching_ms(folder), time.perf_counter()
    cpu_seconds, own, worker = _command(folder, runs, flags)
    clock_ms, searching = 1000 * (time.perf_counter() - began), _searching_ms(folder) - searched_before
    cpu_ms, clock_ms = (1000 * cpu_seconds - searching) / runs, (clock_ms - searching / (2 if flags else 1)) / runs
    verdict = f"   target {TARGET_MS} ms: {'met' if cpu_ms < TARGET_MS else 'MISSED'}" * (runs == MANY)
    return f"{name:<14}{runs:>9,}{cpu_ms:>9.2f}{clock_ms:>10.2f}{own / 1e6:>9.0f}{worker / 1e6:>10.0f}{verdict}"


def _searching_ms(folder: Path) -> float:
    return sum(float(row["time_ms"] or 0) for row in read_rows(folder / RESULTS))


def _command(folder: Path, runs: int, flags: list[str]) -> tuple[float, int, int]:
    """The CPU seconds of the command with its workers, its peak memory, and that of its largest worker."""
    study = folder.with_suffix(".yaml")
    study.write_text(STUDY.format(queries=runs // 2))
    before, own, worker = _cpu_of_children(), 0, 0
    command = [sys.executable, "-m", "wayscope", "study", str(study), "-o", str(folder), *flags]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                own = max(own, process.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in process.children())])
            time.sleep(LOOK_EVERY_SECONDS)
    if process.returncode:
        raise SystemExit(f"the study ended with status {process.returncode}")
    return _cpu_of_children() - before, own, worker


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system
