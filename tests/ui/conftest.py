"""Headless windows, which work in the test's own folder and are closed after it."""

import pytest

from tests.support.window import Window, blank_map
from wayscope.formats.loading import save_map
from wayscope.world.grid import GRIDS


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
