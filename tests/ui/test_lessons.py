"""The examples as lessons, and what presenting keeps of a lesson."""

import re

import pygame
import pytest

import wayscope as ws
from wayscope.formats.loading import bundled_lessons, bundled_maps

pytestmark = pytest.mark.usefixtures("interpreted")
PROJECTOR = (1280, 720)


@pytest.fixture
def words_in(monkeypatch):
    """All the single lines that a window paints as some keys are pressed, and in the next frame."""

    def painted(window, *chords):
        seen, painter = [], type(window.gui.painter)
        text = painter.text
        with monkeypatch.context() as patch:
            patch.setattr(
                painter, "text", lambda self, words, *a, **k: seen.append(words) or text(self, words, *a, **k)
            )
            window.press(*chords)
            window.send(pygame.Event(pygame.MOUSEMOTION, pos=(1200, 200)))
        return " | ".join(seen)

    return painted


def test_every_example_is_in_one_lesson():
    assert sorted(path for paths in bundled_lessons().values() for path in paths) == sorted(bundled_maps())


def test_the_lessons_on_ties_and_overestimates_say_what_happens():
    ties, over = ws.load("ties"), ws.load("overestimate")
    counts = [ws.solve(ties, tie=tie).expanded for tie in ("lifo", "fifo")]
    assert re.findall(r"\d+", ties.description) == [str(count) for count in counts]
    assert f"{ws.solve(over).cost:.2f} in place of {ws.solve(over, algorithm='dijkstra').cost:.2f}" in over.description


def test_presenting_names_the_search_and_keeps_its_counters_and_legend(launch, words_in):
    window = launch("first-steps", PROJECTOR)
    window.press("Right", "Right")
    painted = words_in(window, "F5")
    assert [words for words in ("A* · Manhattan", "Expanded 2", "Open", "Closed") if words not in painted] == []


@pytest.mark.parametrize("example", ["old-quarry", "castle-road", "river-delta"])
def test_the_end_of_a_presented_search_shows_the_whole_route(launch, example):
    window = launch(example, PROJECTOR)
    window.press("F5", "Right", "End")
    window.wait(1)
    route = window.session.recording.result.path.tolist()
    assert all(window.state.viewport.view.rect.collidepoint(window.point(tuple(cell))) for cell in route)


def test_a_presented_race_tells_its_result_only_as_it_happens(launch, words_in):
    window = launch("marsh-race", PROJECTOR)
    window.press("F5", "Home", "Right")
    assert "Who will win?" in words_in(window) and "Leaderboard" not in words_in(window)
    window.press("End")
    assert "Leaderboard" in words_in(window)


def test_presented_agents_keep_the_table_of_schemes(launch, words_in):
    window = launch("corridor", PROJECTOR)
    window.press("F5")
    assert all(scheme in words_in(window) for scheme in ("Cooperative", "Non-cooperative", "Competitive"))


def test_help_opens_the_manual(launch, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    window = launch("first-steps")
    window.press("Ctrl+Shift+P")
    window.enter("Manual")
    assert [address.rpartition("/")[2] for address in opened] == ["README.html"]
