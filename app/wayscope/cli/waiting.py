"""Waiting for long work, so that Ctrl+C acts at once and a terminal shows a progress bar."""

import sys
import threading
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

OnProgress = Callable[[int], None]

POLL_SECONDS = 0.1
QUIET_SECONDS = 0.5  # work that ends sooner shows no bar


@dataclass
class _Job(Generic[T]):
    work: Callable[[OnProgress], T]
    done: int = 0
    outcome: tuple[T] | BaseException | None = None

    def run(self) -> None:
        try:
            self.outcome = (self.work(self.note_progress),)
        except BaseException as error:
            self.outcome = error

    def note_progress(self, done: int) -> None:
        self.done = done


def wait_for(
    work: Callable[[OnProgress], T], label: str, unit: str, total: int | None = None, remark: Callable[[], str] = str
) -> T:
    """Do `work`, which reports how many `unit`s it has done. What `remark` gives is shown after the bar.

    It runs in a thread, since Python cannot interrupt the compiler, and Numba may swallow a KeyboardInterrupt.
    """
    job = _Job(work)
    worker = threading.Thread(target=copy_context().run, args=(job.run,), daemon=True)
    worker.start()
    worker.join(QUIET_SECONDS)
    if worker.is_alive() and sys.stderr is not None and sys.stderr.isatty():
        _show_progress(worker, job, label, unit, total, remark)
    while job.outcome is None:
        worker.join(POLL_SECONDS)  # on Windows Ctrl+C cannot interrupt a wait that has no timeout
    if isinstance(job.outcome, BaseException):
        raise job.outcome
    return job.outcome[0]


def _show_progress(
    worker: threading.Thread, job: _Job[T], label: str, unit: str, total: int | None, remark: Callable[[], str]
) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    count = "{task.completed:,} " + ("" if total is None else f"of {total:,} ") + unit
    parts = TextColumn(label), BarColumn(), TextColumn(count), TimeElapsedColumn(), TextColumn("{task.fields[remark]}")
    with Progress(*parts, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=total, remark="")
        while worker.is_alive():
            bar.update(task, completed=job.done, remark=remark(), refresh=True)
            worker.join(POLL_SECONDS)
