"""A plug-in in the window: stepped, reloaded, broken and removed."""

import time

import pytest

import wayscope as ws
from tests.support.plugins import written
from tests.support.window import Window
from wayscope.base.prose import plain
from wayscope.editor.files import background_saver
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.trace.trace import NO_EVENT
from wayscope.ui.workspaces.search.open_table import next_out

pytestmark = pytest.mark.slow

CODE = """
    @ws.algorithm("east")
    def east(search, reach=3):
        for x in range(reach):
            search.open((x + 1, 0), (x, 0), x + 1)
            search.close((x, 0))
        return search.route_to(search.goal)
"""
MAP = "terrain: |\n  ....\nagents:\n- {start: [0, 0], goal: [3, 0], algorithm: east, params: {reach: 3}}"


def test_the_window_follows_the_file(tmp_path, monkeypatch):
    def after_saving(code):
        written(file, code)
        window.state.notices.clear()
        deadline = time.monotonic() + 60
        while not window.state.notices.current and time.monotonic() < deadline:
            window.frame(seconds=0.5)
            time.sleep(0.02)
        window.settle()
        return plain(window.state.notices.current.sentence)

    ws.load_plugin(file := written(tmp_path / "mine.py", CODE))
    (tmp_path / "map.yaml").write_text(MAP)
    window = Window(tmp_path / "map.yaml")
    window.press("Right")
    replay = window.session.recording.replay
    assert replay.trace.narration.pseudocode[replay.line - 1].strip().startswith("search.open(")
    assert (replay.open_count(), next_out(replay)) == (2, NO_EVENT)

    assert "line 3: SyntaxError" in after_saving(CODE.replace("reach=3", "3"))
    assert window.session.recording.result.cost == 3

    assert "Reloaded mine.py" in after_saving(CODE.replace(", reach=3", "").replace("(reach)", "(2)"))
    result = window.session.recording.result
    assert (result.reason[:35], result.trace.steps) == ("mine.py, line 7: no way leads back ", 2)

    after_saving(CODE.replace("east", "west"))
    assert "no longer has the algorithm 'east'" in window.session.refusal
    assert "east" not in ALGORITHMS.names
    window.click("method.algorithm")
    assert not window.state.dialog
    assert not window.state.document.modified

    monkeypatch.setattr(background_saver, "MOST_CELLS_FOR_A_THREAD", 0)
    (child := background_saver.BackgroundSaver()).save(window.world, tmp_path / "saved.yaml")
    child.close()
    assert ws.load(tmp_path / "saved.yaml").agents == window.world.agents
    window.app.close()
