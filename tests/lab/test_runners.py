"""One process, a pool and a real cluster give the same rows, whatever dies or is interrupted on the way."""

import csv
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path

import psutil
import pytest

from tests.support.commands import PATIENCE_SECONDS, REPOSITORY, WAYSCOPE, wayscope
from wayscope.lab.run import batching, cluster
from wayscope.lab.run.pool import local_pool
from wayscope.lab.run.running import Watcher, run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="they send signals")]

ROOM = "type octile\nheight 6\nwidth 8\nmap\n" + "........\n..@@@...\n" * 3
STUDY = """
study: 1
maps: [room.map]
parts:
  - {name: searches, queries: 1000, cross: {heuristic: [octile, euclidean]}}
  - {name: agents, queries: 5, settings: {agents: 3, planner: wait}}
  - {name: race, queries: 3, settings: {racers: [astar, "astar:heuristic=euclidean"]}}
"""
RUNS = 2000 + 5 + 6


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "room.map").write_text(ROOM)
    (folder / "study.yaml").write_text(STUDY)
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def expected(study):
    run_study(schedule_of(load_study(study)), study.parent / "alone")
    rows = untimed_rows(study.parent / "alone")
    assert len(rows) == RUNS and {row["part"] for row in rows} == {"searches", "agents", "race"}
    assert not {row["status"] for row in rows} & {"failed", "refused"}
    return rows


@pytest.fixture
def mishaps(monkeypatch):
    """Under a name that workers can import too."""
    monkeypatch.syspath_prepend(REPOSITORY / "tests" / "support")
    return import_module("mishaps")


def untimed_rows(folder):
    with (folder / "results.csv").open(newline="") as file:
        return [{name: row[name] for name in row if not name.endswith("_ms")} for row in csv.DictReader(file)]


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def pool_workers(parent):
    workers = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.NoSuchProcess):
            workers += [child] * ("wayscope.lab.run.pool" in child.cmdline())
    return workers


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_jobs_give_the_rows_of_one_process(study, expected, tmp_path):
    ran = wayscope("study", study, "-o", tmp_path, "--jobs", 2, "--json")
    assert (ran.status, ran.json["made"]) == (0, RUNS)
    assert all(Path(path).is_file() for path in (ran.json["report"], *ran.json["charts"]))
    assert untimed_rows(tmp_path) == expected
    assert not pool_workers(os.getpid())


@pytest.mark.parametrize(
    ("program", "flags", "ending"),
    [
        (WAYSCOPE, [], signal.SIGINT),
        ((sys.executable, REPOSITORY / "main.py"), ["--jobs", "2"], signal.SIGINT),
        (WAYSCOPE, ["--jobs", "1"], signal.SIGKILL),
    ],
)
@pytest.mark.sampled
def test_an_interrupted_study_leaves_no_worker_and_resumes_to_the_same_rows(
    study, expected, tmp_path, program, flags, ending
):
    endless, results = study.with_name(f"{tmp_path.name}.yaml"), tmp_path / "results.csv"
    endless.write_text(STUDY.replace("study: 1", "study: 1\nrepeats: 30"))  # so that it cannot end before the signal
    command = [*program, "study", endless, "-o", tmp_path, *flags]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed) as child:
        until(lambda: child.poll() is not None or (results.exists() and results.read_bytes().count(b"\n") > 20))
        workers = pool_workers(child.pid)
        os.killpg(child.pid, ending)  # as a terminal does
        complaint = child.communicate(timeout=PATIENCE_SECONDS)[1]
    assert bool(workers) == bool(flags)
    until(lambda: all(map(has_ended, workers)))
    if ending == signal.SIGINT:
        assert child.returncode == 130 and "Traceback" not in complaint
        assert complaint.endswith(f"the rows so far are kept in {tmp_path}, and the same command resumes\n")
    assert run_study(schedule_of(load_study(study)), tmp_path).made <= RUNS - 20
    assert untimed_rows(tmp_path) == expected


def test_a_run_that_kills_its_worker_fails_alone(study, expected, mishaps):
    runs = list(schedule_of(load_study(study)))[:60]
    runs[40] = runs[40]._replace(query=mishaps.Fatal())
    with local_pool(1) as runner:
        rows = list(runner(iter(runs), threading.Event()))
    assert sorted(row["run"] for row in rows) == sorted(run.key for run in runs)
    [failed] = [row for row in rows if row["status"] == "failed"]
    assert failed["run"] == runs[40].key and "signal 9" in failed["reason"]


def test_a_worker_imports_nothing_from_the_current_folder(study, expected, tmp_path, monkeypatch):
    runs = list(schedule_of(load_study(study)))[:3]
    (tmp_path / "random.py").write_text("raise ImportError('a student wrote this')")
    monkeypatch.chdir(tmp_path)
    with local_pool(1) as runner:
        statuses = [row["status"] for row in runner(iter(runs), threading.Event())]
    assert statuses == [row["status"] for row in expected[:3]]


def test_cancel_ends_a_worker_in_the_middle_of_a_run(study, mishaps, tmp_path):
    run = next(iter(schedule_of(load_study(study))))._replace(query=mishaps.Endless(tmp_path / "began"))
    cancel = threading.Event()
    threading.Thread(target=lambda: (until((tmp_path / "began").exists), cancel.set()), daemon=True).start()
    with local_pool(1) as runner:
        assert list(runner(iter([run]), cancel)) == []
    assert not pool_workers(os.getpid())


def test_a_worker_that_cannot_start_is_one_message_and_no_failed_row(study, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise ImportError('a broken install')")
    monkeypatch.syspath_prepend(tmp_path)
    ran = wayscope("study", study, "-o", tmp_path / "out", "--jobs", 1)
    assert "cannot start a worker process: ImportError: a broken install" in ran.refusal
    assert untimed_rows(tmp_path / "out") == []


class Flaky:
    """Workers that make at most 50 runs of a batch, die once for no reason, and always die on run 500."""

    def __init__(self):
        self.sizes = []

    def capacity(self):
        return 3

    def submit(self, batch):
        self.sizes.append(len(batch))
        future = Future()
        if len(self.sizes) == 7 or any(run.number == 500 for run in batch[:50]):
            future.set_exception(batching.WorkerLost("it died"))
        else:
            future.set_result([run.row({"status": "found"}) for run in batch[:50]])
        return future

    def result(self, future):
        return future.result()


class Numbered:
    def __init__(self, number):
        self.number = number

    def row(self, measures):
        return {"run": self.number, **measures}


def test_batches_follow_the_pace_and_only_a_few_are_drawn_ahead():
    drawn, workers, rows = count(), Flaky(), []
    runs = (Numbered(number) for number, _ in zip(range(3000), drawn, strict=False))
    for row in batching.share_out(workers, runs, threading.Event()):
        rows.append(row)
        if len(rows) == 1000:
            assert next(drawn) < 2000
    assert sorted(row["run"] for row in rows) == list(range(3000))
    assert [row["run"] for row in rows if row["status"] == "failed"] == [500]
    assert (workers.sizes[0], max(workers.sizes)) == (1, 100)


def test_a_worker_hands_back_what_it_has_no_time_for(study, expected, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_SECONDS", -1)
    runs = list(schedule_of(load_study(study)))[:5]
    assert [row["run"] for row in batching.rows_of(runs)] == [runs[0].key]


def test_the_commonest_reason_is_shown_and_nothing_but_refusals_is_status_1(tmp_path):
    (tmp_path / "room.map").write_text(ROOM)
    (tmp_path / "full.yaml").write_text("maps: [room.map]\nqueries: 2\nsettings: {agents: 99}")
    ran = wayscope("study", tmp_path / "full.yaml", "-o", tmp_path / "out")
    assert ran.status == 1 and "too few for 99 agents (2 of 2)" in " ".join(ran.out.split())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--jobs", 2, "--scheduler", "tcp://127.0.0.1:1"], "give only one"),
        (["--jobs", 0], "--jobs must be a whole number from 1"),
        (["--scheduler", ""], "is not a scheduler's address"),
        (["--scheduler", "carrier-pigeon://127.0.0.1:1"], "is not a scheduler's address"),
    ],
)
def test_bad_flags_are_refused(study, tmp_path, flags, message):
    assert message in wayscope("study", study, "-o", tmp_path, *flags).refusal


def test_a_missing_extra_is_one_message(study, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in wayscope("study", study, "-o", tmp_path, "--scheduler", "tcp://127.0.0.1:1").refusal


def test_an_unreachable_scheduler_is_one_message(study, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        ran = wayscope("study", study, "-o", tmp_path / "out", "--scheduler", address)
    assert f"no Dask scheduler answers at {address}" in ran.refusal and not (tmp_path / "out").exists()


@contextmanager
def dask(folder, *arguments, imports=None):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    variables = (
        os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)} | ({"PYTHONPATH": str(imports)} if imports else {})
    )
    with subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def dask_worker(folder, address, imports=None):
    return dask(folder, "worker", address, "--no-nanny", "--nthreads", "2", imports=imports)


@pytest.fixture
def scheduler(tmp_path):
    """It cannot import Wayscope, which is in no way needed there."""
    (tmp_path / "bare").mkdir()
    (tmp_path / "bare" / "wayscope.py").write_text("raise ModuleNotFoundError(\"No module named 'wayscope'\")")
    card = tmp_path / "scheduler.json"
    with dask(tmp_path, "scheduler", "--port", "0", "--scheduler-file", card, imports=tmp_path / "bare"):
        until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        yield json.loads(card.read_text())["address"]


def await_workers(address, number):
    from distributed import Client

    with Client(address, set_as_default=False) as client:
        until(lambda: len(client.nthreads()) == number)


def test_a_cluster_that_loses_a_worker_gives_every_row_once(study, expected, scheduler, tmp_path):
    address, made, schedule = scheduler, [], schedule_of(load_study(study))
    with dask_worker(tmp_path, address) as doomed, dask_worker(tmp_path, address):
        await_workers(address, 2)

        def note(row):
            made.append(row["run"])
            if len(made) == 100:
                doomed.kill()

        hidden = (study.parent / "room.map").rename(study.parent / "hidden")  # the workers have no shared disk
        try:
            run_study(schedule, tmp_path / "out", cluster.dask_cluster(address), Watcher(on_made=note))
        finally:
            hidden.rename(study.parent / "room.map")
        assert doomed.wait(PATIENCE_SECONDS) == -signal.SIGKILL
    assert sorted(made) == sorted(row["run"] for row in expected)
    assert untimed_rows(tmp_path / "out") == expected


def test_a_cluster_that_cannot_do_the_work_is_one_message(study, scheduler, tmp_path, monkeypatch):
    def refusal():
        return wayscope("study", study, "-o", tmp_path / "out", "--scheduler", address).refusal

    address = scheduler
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0)
    assert f"no workers: start some with 'dask worker {address}'" in refusal()
    with dask_worker(tmp_path, address, imports=tmp_path / "bare"):
        await_workers(address, 1)
        assert "cannot load Wayscope (No module named 'wayscope')" in refusal()
        (tmp_path / "bare" / "wayscope.py").write_text("__version__ = '0.0.1'")
        assert "has Wayscope 0.0.1: install version" in refusal()
