"""Worker processes on this machine.

Each is a fresh Python that runs `pool_worker.py`. With `multiprocessing` it would run the user's script again, and
one that calls `wayscope.show` would open a window for every worker.
"""

import pickle
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from wayscope.base.child import start_worker
from wayscope.base.errors import WayscopeError
from wayscope.lab.run import pool_worker
from wayscope.lab.run.batching import WorkerLost, share_out
from wayscope.lab.run.running import Runner
from wayscope.lab.run.schedule import Run
from wayscope.lab.spec.measures import Row

PIPE_BROKE = (OSError, EOFError, ValueError, pickle.UnpicklingError)


@contextmanager
def local_pool(jobs: int) -> Iterator[Runner]:
    """Up to `jobs` processes, each started when there is work for it. Cancelling a study ends them at once."""
    yield partial(_run_in_pool, jobs)


def _run_in_pool(jobs: int, runs: Iterator[Run], cancel: threading.Event) -> Iterator[Row]:
    with closing(_Pool(jobs)) as pool:
        yield from share_out(pool, runs, cancel)


class _Pool:
    def __init__(self, jobs: int) -> None:
        self._jobs, self._lock, self._is_closed = jobs, threading.Lock(), False
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()

    def room(self) -> int:
        return self._jobs

    def make(self, batch: list[Run]) -> Iterator[Row]:
        process = self._hire()
        try:
            yield from process.make(batch)
        except BaseException:
            with self._lock:
                self._all.discard(process)
            process.close()
            raise
        with self._lock:
            self._idle.append(process)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._all:
                process.kill()
            for process in self._idle:  # a busy one is closed by the thread that waits for it
                process.close()

    def _hire(self) -> "_Process":
        with self._lock:
            if self._is_closed:
                raise WayscopeError("the study has been stopped")
            try:
                process = self._idle.pop() if self._idle else _Process()
            except OSError as error:
                raise WayscopeError(f"cannot start a worker process: {error.strerror}") from None
            self._all.add(process)
            return process


class _Process:
    def __init__(self) -> None:
        self._is_ready, self._complaints = False, tempfile.TemporaryFile()  # noqa: SIM115
        self._child = start_worker(pool_worker.__name__, stderr=self._complaints)  # it ends when this process does

    def make(self, batch: list[Run]) -> Iterator[Row]:
        """Rows come one by one, so none waits for a slow run, and it is known which run a worker died in."""
        orders, answers = self._child.stdin, self._child.stdout
        assert orders and answers
        try:
            self._is_ready = self._is_ready or pickle.load(answers) == pool_worker.READY
            pickle.dump(batch, orders)
            orders.flush()
            while (row := pickle.load(answers)) != pool_worker.READY:
                yield row
        except PIPE_BROKE:
            if not self._is_ready:
                raise WayscopeError(f"cannot start a worker process: {self._cause_of_death()}") from None
            raise WorkerLost(f"its worker process died: {self._cause_of_death()}", suspects=1) from None

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()

    def close(self) -> None:
        self.kill()
        for file in filter(None, (self._child.stdin, self._child.stdout, self._complaints)):
            with suppress(OSError):
                file.close()

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self.kill()
        if (status := self._child.returncode) < 0:
            return f"it was ended by signal {-status}"
        self._complaints.seek(0)
        last_words = self._complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        return last_words or f"it ended with status {status}"
