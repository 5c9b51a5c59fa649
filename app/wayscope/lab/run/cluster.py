"""Workers on other machines, reached through a Dask scheduler. They need Wayscope, and none of this machine's files."""

import logging
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.version import __version__
from wayscope.lab.run.batching import Runner, WorkerLost, rows_of, share_out
from wayscope.lab.run.schedule import Run
from wayscope.lab.spec.measures import Row

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 8
NEXT_WORKER_SECONDS = 60  # once all have left: Dask may be starting them again
COUNT_EVERY_SECONDS = 0.5
BATCHES_A_WORKER = 2  # one is sent while the other runs
DASK_LOGS = ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio")
RESUMING = "The rows so far are kept, and the same command resumes"

_one_batch_at_a_time = threading.Lock()


@contextmanager
def dask_cluster(address: str) -> Iterator[Runner]:
    try:
        distributed: Any = import_module("distributed")
    except ImportError:
        advice = 'pip install "dask[distributed]"'
        raise WayscopeError(f"a cluster needs Dask, of the extra wayscope[cluster]: {advice}") from None
    with _dask_silenced():
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError:
            raise WayscopeError(f"{quoted(address)} is not a scheduler's address, such as tcp://HOST:8786") from None
        except Exception:  # Dask raises many kinds of error for this
            advice = "check the address, and that 'dask scheduler' is running there"
            raise WayscopeError(f"no Dask scheduler answers at {address}: {advice}") from None
        try:
            cluster = _Cluster(client, address)
            cluster.inspect()
            yield partial(share_out, cluster)
        finally:
            with suppress(Exception):
                client.close(timeout=CONNECT_SECONDS)


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._executor = client.get_executor(pure=False)
        self._workers = 0
        self._counted_at = 0.0
        self._had_workers_at = time.monotonic()

    def inspect(self) -> None:
        """Refuse a cluster that cannot do the work, before any is sent."""
        while not self._count():
            if time.monotonic() - self._had_workers_at > FIRST_WORKER_SECONDS:
                raise WayscopeError(f"the cluster has no workers: start some with 'dask worker {self._address}'")
            time.sleep(COUNT_EVERY_SECONDS)
        question = pickle.dumps(_Call(getattr, _Call(import_module, "wayscope"), "__version__"))
        with self._explaining_errors():
            answers = self._client.run(pickle.loads, question, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, str | ImportError) and answer != __version__:  # any other is from one that just left
                raise _unfit(f"the worker at {worker}", answer)

    def capacity(self) -> int:
        if time.monotonic() - self._counted_at > COUNT_EVERY_SECONDS:
            self._count()
            if self._counted_at - self._had_workers_at > NEXT_WORKER_SECONDS:
                raise WayscopeError(f"all workers have left the cluster at {self._address}. {RESUMING}")
        return BATCHES_A_WORKER * max(self._workers, 1)

    def submit(self, batch: list[Run]) -> Future[list[Row]]:
        call = pickle.dumps(_Call(_make_on_worker, __version__, pickle.dumps(batch)))
        with self._explaining_errors():
            future: Future[list[Row]] = self._executor.submit(pickle.loads, call)
        return future

    def result(self, future: Future[list[Row]]) -> list[Row]:
        """Dask itself gives a dead worker's batch to another, and gives up only after several have died with it."""
        with self._explaining_errors():
            try:
                return future.result()
            except import_module("distributed").KilledWorker:
                raise WorkerLost("every worker that tried it died") from None
            except ImportError as error:
                raise _unfit("a worker", error) from None

    def _count(self) -> int:
        with self._explaining_errors():
            self._workers = len(self._client.nthreads(callback_timeout=NEXT_WORKER_SECONDS))
        self._counted_at = time.monotonic()
        if self._workers:
            self._had_workers_at = self._counted_at
        return self._workers

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (WayscopeError, WorkerLost):
            raise
        except Exception as error:
            is_gone = self._client.status != "running" or isinstance(error, OSError)
            cause = "its scheduler no longer answers" if is_gone else " ".join(repr(error).split())
            raise WayscopeError(f"lost the cluster at {self._address}: {cause}. {RESUMING}") from None


class _Call:
    """A call that is made where it is unpickled. The scheduler then sees only bytes, and needs no Wayscope."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self._call


def _make_on_worker(version: str, batch: bytes) -> list[Row]:
    """Workers may join at any time, so each batch checks the version. Threads that ran together would spoil timings."""
    if version != __version__:
        raise _unfit("a worker", __version__, wanted=version)
    with _one_batch_at_a_time:
        return list(rows_of(pickle.loads(batch)))


def _unfit(worker: str, found: str | ImportError, wanted: str = __version__) -> WayscopeError:
    fault = f"has Wayscope {found}" if isinstance(found, str) else f"cannot load Wayscope ({found})"
    return WayscopeError(f"{worker} {fault}: install version {wanted} on every worker")


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Hide Dask's tracebacks, since our own message says the same in a line."""
    levels = {logger: logger.level for logger in map(logging.getLogger, DASK_LOGS)}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="distributed")
        for logger in levels:
            logger.setLevel(logging.CRITICAL + 1)
        try:
            yield
        finally:
            for logger, level in levels.items():
                logger.setLevel(level)
