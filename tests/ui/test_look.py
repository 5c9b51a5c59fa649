"""The scale, the theme, and the presentation."""

import pytest
from msgspec.structs import replace

from tests.support.window import blank_map
from wayscope.base.folders import state_folder
from wayscope.draw.map.labels import G_AND_H_SHARE, font_size
from wayscope.draw.map.tiles import tiles_for
from wayscope.formats.config import load_settings
from wayscope.ui.state.look import FILE_NAME


def test_the_scale_changes_while_running_as_far_as_the_window_allows(show):
    window = show(blank_map(), size=(1600, 1000))
    for percent, shown in ((125, 1.25), (200, 1.5), (75, 0.75)):
        window.click("menu.view", "menu.view.scale", f"menu.view.scale-{percent}")
        assert window.gui.painter.scale == shown
    window.click((3, 1))
    assert window.walls == {(3, 1)}


def test_choices_are_remembered_until_the_settings_change(square, launch):
    def look(**changes):
        settings = load_settings()
        state = launch("field.yaml", settings=replace(settings, window=replace(settings.window, **changes))).state
        return state.look.theme, state.look.ui_scale

    square.click("theme", "menu.view", "menu.view.scale", "menu.view.scale-150")
    assert look() == ("light", 1.5)
    assert look(ui_scale=2.0) == ("light", 2.0)
    assert look() == ("light", 1.0)
    for damaged in (b"", b"\xff", b'{"chosen": {"theme": "pink"}}'):
        (state_folder() / FILE_NAME).write_bytes(damaged)
        assert look() == ("dark", 1.0)


@pytest.mark.parametrize(("grid", "size"), [("square", (1024, 640)), ("iso", (1366, 768)), ("hex", (1920, 1080))])
def test_a_presented_search_is_legible_and_follows_the_current_cell(show, grid, size):
    window = show(blank_map(grid), size=size)
    window.press("F5", "PageDown", "PageDown", "PageUp")
    ids, steps = set(window.gui.rects), window.session.steps
    assert steps.position == 1
    assert {"map", "pseudocode", "open.0"} <= ids and not ids & {"menu.file", "method.algorithm", "tool.brush", "play"}
    assert font_size(tiles_for(window.state.viewport.view.projection, window.gui.theme), G_AND_H_SHARE) >= 16
    window.click((2, 3))
    assert window.walls == {(2, 3)}
    window.settle()
    steps.seek(steps.end - 1)
    window.settle()
    replay = window.session.recording.replay
    y, x = divmod(int(replay.trace.states[replay.current_event]), window.world.width)
    assert window.state.viewport.view.rect.collidepoint(window.state.viewport.view.centre((x, y)))
    window.press("Esc")
    assert "menu.file" in window.gui.rects and window.state.viewport.camera.fitted and window.gui.painter.scale == 1


def test_a_presented_race_keeps_its_timeline_and_leaderboard(launch):
    window = launch("marsh-race")
    window.press("F5", "End")
    ids = set(window.gui.rects)
    assert {"pane.0", "timeline", "race.card.0"} <= ids and not ids & {"menu.file", "race.edit", "race.layout.one"}
