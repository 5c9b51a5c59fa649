"""Worker processes on this machine. Run as a program, this module is one of them.

Each thread of a `ThreadPoolExecutor` waits on one child process. A process pool, whether the standard one or loky's,
would fail every worker's batch when one worker died.
"""

import os
import subprocess
import tempfile
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from queue import SimpleQueue

from wayscope.base.child import Child, Parent
from wayscope.base.errors import WayscopeError
from wayscope.lab.run.batching import Runner, WorkerLost, rows_of, share_out
from wayscope.lab.run.schedule import Run
from wayscope.lab.spec.measures import Row


@contextmanager
def local_pool(jobs: int) -> Iterator[Runner]:
    """Up to `jobs` processes, each started when there is work for it. Cancelling a study ends them at once."""
    yield partial(_run_in_pool, jobs)


def _run_in_pool(jobs: int, runs: Iterator[Run], cancel: threading.Event) -> Iterator[Row]:
    with closing(_Pool(jobs)) as pool:
        yield from share_out(pool, runs, cancel)


class _Pool:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._executor = ThreadPoolExecutor(jobs, "wayscope-pool")
        self._workers: dict[int, _Worker] = {}  # by the thread that waits on each
        self._lock = threading.Lock()
        self._is_closed = False

    def capacity(self) -> int:
        return self._jobs

    def submit(self, batch: list[Run]) -> Future[list[Row]]:
        return self._executor.submit(self._run_batch, batch)

    def result(self, future: Future[list[Row]]) -> list[Row]:
        return future.result()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self._workers.values():
            worker.kill()
        self._executor.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.close()

    def _run_batch(self, batch: list[Run]) -> list[Row]:
        thread = threading.get_ident()
        with self._lock:
            if self._is_closed:
                return []
            worker = self._workers.get(thread)
            if worker is None or worker.process.returncode is not None:
                worker = self._workers[thread] = _Worker()
        return worker.run_batch(batch)


class _Worker(Child):
    def __init__(self) -> None:
        self._has_started = False
        try:
            self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
            super().__init__(__name__, self._stderr)
        except OSError as error:
            raise WayscopeError(f"cannot start a worker process: {error.strerror}") from None

    def run_batch(self, batch: list[Run]) -> list[Row]:
        try:
            if not self._has_started:
                self.ask([])  # so that a broken install is not blamed on a run
                self._has_started = True
            rows: list[Row] = self.ask(batch)
        except ChildProcessError:
            cause = self._cause_of_death()
            self.close()
            if not self._has_started:
                raise WayscopeError(f"cannot start a worker process: {cause}") from None
            raise WorkerLost(f"its worker process died: {cause}") from None
        return rows

    def close(self) -> None:
        super().close()
        self._stderr.close()

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        self.kill()
        if (status := self.process.returncode) < 0:
            return f"it was ended by signal {-status}"
        self._stderr.seek(0)
        last_line = self._stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        return last_line or f"it ended with status {status}"


def _serve() -> None:
    """The worker's program. A second thread listens, so that it ends with its parent even in the middle of a run."""
    parent = Parent()
    batches = SimpleQueue[list[Run]]()

    def listen() -> None:
        try:
            for batch in parent.requests():
                batches.put(batch)
        except Exception:
            traceback.print_exc()  # the parent quotes the last line
        finally:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        parent.send(list(rows_of(batches.get())))


if __name__ == "__main__":
    _serve()
