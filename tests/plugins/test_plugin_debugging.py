"""What a student gets to find a fault in a plug-in."""

import pytest

from tests.support.commands import wayscope
from tests.support.plugins import written
from tests.support.window import Window
from wayscope.plugins.narration import lit_line
from wayscope.search.algorithms import ALGORITHMS

pytestmark = pytest.mark.slow

PADDING = "\n".join(["        x = 0"] * 30)
CODE = f"""
    def share(x, fails_at):
        return 1 / (fails_at - x)

    @ws.algorithm("east")
    def east(search, fails_at=2):
{PADDING}
        search.open((0, 0), None, 0)
        for x in range(3):
            search.open((x + 1, 0), (x, 0), x + 1)
            search.count("looks", 2)
            search.show(column=x)
            search.close((x, 0))
            share(x, fails_at)
        return search.route_to(search.goal)
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "map.yaml").write_text("terrain: |\n  ....\nagents:\n- {start: [0, 0], goal: [3, 0]}")
    return tmp_path / "map.yaml", written(tmp_path / "mine.py", CODE)


def test_the_command_gives_the_traceback_and_the_counts(files):
    solve = "solve", files[0], "--plugin", files[1], "-a", "east"
    assert "ZeroDivisionError" in wayscope(*solve).refusal
    error = wayscope(*solve, "--traceback").err
    assert error.count('File "') == 2 and error.index("in east") < error.index("in share")
    assert wayscope(*solve, "-p", "fails_at=9", "--json").json["operation_counts"] == {"looks": 6}
    assert "6: 6 looks" in wayscope(*solve, "-p", "fails_at=9").out


def test_the_window_loads_it_and_shows_its_whole_function_its_variables_and_its_traceback(files):
    window = Window(files[0])
    window.press("Ctrl+Shift+P")
    window.enter("Load a plug-in")
    window.enter(str(files[1]))
    assert "east" in ALGORITHMS.names
    window.press("Ctrl+Shift+P")
    window.enter("East")
    window.settle()
    window.press("Home", "Right")
    replay = window.session.recording.replay
    early = dict(replay.trace.view.facts(replay))
    window.press("End")
    assert int(early["column"]) < 2 and dict(replay.trace.view.facts(replay)) == {"looks": "6", "column": "2"}
    code, (line, failed) = replay.trace.narration.pseudocode, lit_line(replay)
    assert (len(code), code[line - 1].strip(), failed) == (39, "share(x, fails_at)", True)
    window.click("traceback")
    assert "return 1 / (fails_at - x)" in window.state.dialog.text
    window.app.close()
