"""The Race workspace, driven as a user would."""

import random
import time

import numpy as np
import pygame
import pytest

from tests.support.window import GOAL, START, blank_map
from tests.ui.test_monkey import random_move
from wayscope.editor.document import Document
from wayscope.formats.loading import open_map
from wayscope.ui.dialogs.files import FileDialog
from wayscope.world.agent import Agent
from wayscope.world.grid_names import GRIDS
from wayscope.world.map import Map
from wayscope.world.traps import Traps

RACERS = ("astar", "dijkstra")


@pytest.fixture
def race(show):
    return show(blank_map().changed(racers=RACERS))


def racers(window):
    window.settle()
    return window.session.recording.race.line_up


def moments(window):
    window.settle()
    return [runner.moment for runner in window.session.recording.runners]


def with_agents(count):
    return blank_map().changed(agents=tuple(Agent(f"N{y}", (1, y), (12 - y, y)) for y in range(count)))


def test_searches_keep_in_step_and_each_racer_leaves_when_its_own_ends(race):
    race.press("Shift+Right", "Shift+Right", "Shift+Right", "Shift+Left")
    assert [(one.phase, one.expanded) for one in moments(race)] == [("thinking", 2)] * 2
    race.press("Right")
    race.wait(0.5)
    assert [(one.phase, one.expanded) for one in moments(race)] == [("travelling", 12), ("thinking", 20)]


@pytest.mark.parametrize("grid", GRIDS)
def test_painting_and_dragging_in_any_pane_race_again_and_stay_finished(show, grid):
    window = show(blank_map(grid).changed(racers=RACERS))
    window.press("End")
    before, pixels = racers(window)[0].travel, window.pixels("pane.0")
    window.move("pane.1")
    window.drag((6, 1), (6, 8))
    assert racers(window)[0].travel > before
    assert window.pixels("pane.0") != pixels
    window.drag(GOAL, (12, 7))
    assert [racer.path[-1].tolist() for racer in racers(window)] == [[12, 7]] * 2
    assert [one.phase for one in moments(window)] == ["arrived"] * 2


def test_panes_zoom_together_and_one_map_replaces_them(race):
    before = race.pixels("pane.0")
    race.move("pane.1")
    race.hold("Ctrl")
    race.scroll(2)
    race.hold()
    assert race.pixels("pane.0") != before
    race.click("race.layout.one", "race.card.1")
    assert ("map" in race.gui.rects, "pane.0" in race.gui.rects, race.session.chosen) == (True, False, 1)


def test_the_line_up_is_edited_saved_and_undone(race, tmp_path):
    race.click("race.edit", "race.remove.0")
    assert race.world.settings.racers == RACERS
    race.click("race.add", "race.add", "racer.weight.text")
    race.enter(2.5)
    race.click("race.remove.1", "race.racer.2", "racer.algorithm", "racer.algorithm.dfs")
    assert [racer.name for racer in racers(race)] == ["A* (weight 2.5)", "Greedy", "Depth-first"]
    race.press("Ctrl+S")
    assert open_map(tmp_path / "field.yaml").world.settings.racers == ("astar:weight=2.5", "greedy", "dfs")
    race.press(*["Ctrl+Z"] * 5)
    assert (race.world.settings.racers, len(racers(race))) == (RACERS, 2)


def test_agents_race_as_themselves_and_only_the_first_four(show):
    window = show(with_agents(6).changed(racers=RACERS))
    window.click("race.edit", "race.source.agents")
    assert [racer.name for racer in racers(window)] == ["N0", "N1", "N2", "N3"]
    window.move("pane.2")
    window.drag((10, 2), (10, 8))
    window.click("racer.algorithm", "racer.algorithm.greedy")
    agent = window.world.agents[2]
    assert (agent.goal, agent.method.algorithm, window.world.settings.racers) == ((10, 8), "greedy", ())


def test_an_added_agent_gets_a_start_of_its_own_and_algorithms_can_race_instead(show):
    window = show(with_agents(2).changed(racers=RACERS))
    window.click("race.edit", "race.source.agents", "race.add")
    assert len({racer.entrant.start for racer in racers(window)}) == 3
    window.click("race.source.algorithms")
    assert [racer.name for racer in racers(window)] == ["A*", "Greedy", "Dijkstra"]


def test_the_rules_retime_the_race_and_a_hit_stuns(show):
    trap = Traps(np.array([4 * 14 + 3]), np.array([[2, 0, 1]]))
    window = show(blank_map().changed(racers=RACERS, traps=trap), size=(1440, 900))
    for rule, value in (("think_rate", 4), ("trap_penalty", 6)):
        window.click(f"race.{rule}.text")
        window.enter(value)
    assert racers(window)[0].finish == 12 / 4 + 11 + 6
    window.session.clock.seek(7)
    assert (moments(window)[0].phase, moments(window)[0].stun_left) == ("stunned", 4)


def test_d_jumps_to_the_first_difference_where_arrows_step_by_expansions(race):
    race.press("D")
    assert [one.expanded for one in moments(race)] == [2, 2]
    assert race.world.cell(race.session.difference.cells[0]) == (START[0] + 1, START[1])
    race.press("Right")
    assert [one.expanded for one in moments(race)] == [3, 3]
    race.click("race.difference")
    race.press("D")
    assert (race.session.compared, race.session.clock.position) == (None, 2 / 20)


def test_d_says_so_when_the_searches_are_alike(show):
    window = show(blank_map().changed(racers=("astar", "astar")))
    window.press("D")
    assert "same cells" in window.state.notices.current.sentence[0].text


def test_a_long_race_can_be_cancelled(race):
    world = Map.from_array(np.ones((1500, 1500))).changed(agents=(Agent("A", (0, 0), (1499, 1499)),))
    race.state.open_document(Document(world.changed(racers=("dijkstra", "dijkstra"))))
    race.frame()
    while not race.session.background.progress.done:
        time.sleep(0.001)
    race.press("Esc")
    assert racers(race)[1].reason == "cancelled"


def test_a_map_without_agents_races_once_one_is_placed(race):
    race.state.document.amend("no agents", race.world.changed(agents=()))
    race.settle()
    assert "Agent tool" in race.session.refusal
    race.press("A")
    race.drag((2, 2), (5, 5), (9, 6))
    assert [racer.path[[0, -1]].tolist() for racer in racers(race)] == [[[2, 2], [9, 6]]] * 2


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.sampled
@pytest.mark.slow
def test_random_input_raises_nothing_and_leaves_a_map_that_saves(show, tmp_path, seed):
    window, dice = show(with_agents(3).changed(racers=RACERS)), random.Random(seed)
    window.click("race.edit", *["race.source.agents"] * seed)
    for _ in range(80):
        window.state.workspace = window.state.workspaces[1]
        random_move(window, dice)
        if isinstance(window.state.dialog, FileDialog):  # it could save anywhere
            window.state.dialog = None
        window.settle()
    window.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    window.state.document.save(tmp_path / "after.yaml")
    assert open_map(tmp_path / "after.yaml").world == window.world
