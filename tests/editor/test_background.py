"""The value that is computed in the background, and the file watcher."""

import threading

import pytest

from wayscope.base.errors import WayscopeError
from wayscope.editor.background import BackgroundValue
from wayscope.editor.files.watch import FileWatcher


@pytest.fixture
def background():
    value = BackgroundValue()
    yield value
    value.close()


def finished(background):
    while background.busy:
        background.wait()
        background.poll()
    return background.value


def test_work_is_done_again_only_for_new_inputs(background):
    runs = []
    for number in (1, 1, 2):
        background.request(lambda _, number=number: runs.append(number) or number, number)
        assert finished(background) == number
    background.invalidate()
    background.request(lambda _: runs.append("again"), 2)
    finished(background)
    assert runs == [1, 2, "again"]


def test_requests_that_are_overtaken_are_skipped(background):
    gate, runs = threading.Event(), []
    background.request(lambda _: gate.wait(60), 0)
    for number in (1, 2, 3):
        background.request(lambda _, number=number: runs.append(number) or number, number)
    gate.set()
    assert (finished(background), runs) == (3, [3])


def test_an_error_replaces_the_value_until_work_succeeds(background):
    def refuse(_):
        raise WayscopeError("no")

    for work, value, error in ((lambda _: 1, 1, "None"), (refuse, None, "no"), (lambda _: 2, 2, "None")):
        background.submit(work)
        assert (finished(background), str(background.error)) == (value, error)


def test_cleared_work_gives_no_value(background):
    background.submit(lambda _: 1)
    background.clear()
    assert finished(background) is None


def test_a_change_to_a_file_is_reported_once_and_only_when_writing_has_stopped(tmp_path):
    path, watcher = tmp_path / "map.yaml", FileWatcher()
    watcher.watch([path])
    assert not watcher.poll(1)
    for now in (2, 3):
        path.write_text("x" * now)
        assert watcher.has_changes and not watcher.poll(now)
    assert [watcher.poll(now) for now in (4, 5)] == [True, False]
    assert not watcher.has_changes
