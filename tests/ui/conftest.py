"""Headless windows, which work in the test's own folder and are closed after it."""

from contextlib import nullcontext

import pytest

from tests.support.window import Window, blank_map
from wayscope.formats.saving import save_map
from wayscope.lab.run.running import run_here
from wayscope.world.grid_names import GRIDS

SMALL_STUDY = """\
study: 1
name: Weights
question: Does haste pay?
maps: [{generate: random, size: 12, density: 0.1}]
queries: 4
settings: {algorithm: astar, heuristic: octile}
cross:
  pace: [{name: Careful, weight: 1}, {name: Hasty, weight: 3}]
charts: [{y: expanded, x: map, series: pace}]
tables: [{by: [pace], show: [expanded], against: {pace: Careful}}]
quick: {queries: 2}
"""


@pytest.fixture
def small_lab(tmp_path, monkeypatch):
    """A Lab with one small study, which runs in this process. Gives the addresses that it sends to the browser."""
    study, browsed = tmp_path / "weights.yaml", []
    study.write_text(SMALL_STUDY)
    monkeypatch.setattr("wayscope.ui.workspaces.lab.session.bundled_studies", lambda: [study])
    monkeypatch.setattr("wayscope.ui.workspaces.lab.job.local_pool", lambda jobs: nullcontext(run_here))
    monkeypatch.setattr("webbrowser.open", lambda address: browsed.append(address) or True)
    return browsed


@pytest.fixture
def launch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    windows = []

    def open_window(file=None, size=(1024, 640), **options):
        windows.append(Window(file, size, **options))
        return windows[-1]

    yield open_window
    for window in windows:
        window.app.close()


@pytest.fixture
def show(launch, tmp_path):
    """Opens a window on a map, saved as field.yaml."""

    def open_window(world, **options):
        save_map(world, tmp_path / "field.yaml")
        return launch(tmp_path / "field.yaml", **options)

    return open_window


@pytest.fixture
def square(show):
    return show(blank_map())


@pytest.fixture(params=GRIDS)
def window(show, request):
    return show(blank_map(request.param))
