"""The open list's picture, its discards on the map, and its settings in Search and Race."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.window import blank_map
from wayscope.base.prose import plain
from wayscope.draw.scenes.search import USUAL_LAYERS, marks_of
from wayscope.editor.edits.agents import with_agent_changed
from wayscope.formats.loading import open_map
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.trace.replay import OPEN
from wayscope.search.trace.sentences import narrate
from wayscope.ui.workspaces.search.list_panel import why_not_drawn
from wayscope.world.agent import SolverConfig
from wayscope.world.grid_names import GRIDS
from wayscope.world.map import Map

TALL = 1100, 1000
PARTIAL = SolverConfig("astar", open_list="partial-heap", params={"depth": 2})


def with_method(world, method):
    return with_agent_changed(world, 0, method=method)


def pick(window, menu, name):
    window.click(menu, f"{menu}.{name}")
    window.settle()


def drawn_cells(window):
    window.settle()
    states = window.session.recording.replay.trace.states
    return sorted(int(states[spot.event]) for spot in window.state.workspace.list_panel.spots)


def open_cells(window):
    return np.flatnonzero(window.session.recording.replay.shades == OPEN).tolist()


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.sampled
def test_the_picture_holds_the_open_cells_by_step_and_by_line(show, grid):
    window = show(blank_map(grid), size=TALL)
    window.press("O")
    seen = []
    for key in ["Right"] * 3 + ["Shift+Right"] * 12 + ["Shift+Left"] * 5 + ["Left", "Left", "End", "Home"]:
        window.press(key)
        assert drawn_cells(window) == open_cells(window)
        seen.append(window.pixels("list"))
    assert seen[0] != seen[1] == seen[-3]


def test_the_panel_opens_with_a_list_from_the_menu_and_by_its_buttons(show):
    window = show(blank_map(), size=TALL)
    assert "list" not in window.gui.rects
    pick(window, "method.open-list", "auto")
    assert "list" in window.gui.rects
    assert why_not_drawn(window.session).startswith("Auto")
    window.click("list.close")
    assert "list" not in window.gui.rects
    window.click("open.draw")
    pick(window, "method.algorithm", "bfs")
    assert "list" in window.gui.rects
    assert why_not_drawn(window.session).startswith(ALGORITHMS["bfs"].title)


def test_pointing_at_an_entry_lights_its_cell(square):
    square.press("O", "Right", "Right")
    square.settle()
    spot = square.state.workspace.list_panel.spots[2]
    cell = square.world.cell(int(square.session.recording.replay.trace.states[spot.event]))
    square.gui.rects["entry"] = spot.rect
    square.move("entry")
    square.settle()
    assert square.gui.tip.text.startswith(f"{cell} · f ")
    assert square.gui.theme.ring in [square.colour_at(cell, (across / 50, 0)) for across in range(18, 26)]


@pytest.mark.slow
def test_cells_thrown_away_are_crossed_until_they_are_opened_again(show):
    window = show(with_method(blank_map(), replace(PARTIAL, params={"depth": 3, "weight": 0, "retry": False})))
    replay, result = window.session.recording.replay, window.session.recording.result
    trace, thrown, came_back = replay.trace, set(), 0
    while not replay.at_end:
        open_before = len(open_cells(window))
        window.press("Right")
        for event in replay.events_of_step():
            cell, name = int(trace.states[event]), replay.kind(event).name
            came_back += name == "opened" and cell in thrown
            thrown = thrown | {cell} if name == "discarded" else thrown - {cell} if name == "opened" else thrown
        assert set(marks_of(replay, result, USUAL_LAYERS).thrown_away.tolist()) == thrown
        assert len(open_cells(window)) <= 7
        assert replay.at_end or f"{open_before} open cell" in plain(narrate(replay))
    assert came_back
    assert trace.view.counts(replay) == (result.expanded, result.generated)
    assert thrown
    for cell in map(window.world.cell, thrown - {window.world.number(window.state.agent.goal)}):
        assert window.colour_at(cell) == pytest.approx(window.gui.theme.trap, abs=40)
        assert window.state.workspace.describe(window.state, cell).startswith("Thrown away")


def test_turning_retry_off_shows_the_search_that_ran_dry(show):
    costs = np.ones((10, 14))
    costs[3, 2:9] = costs[5, 2:9] = costs[4, 8] = np.inf  # a dead end that points at the goal
    world = Map.from_array(costs).changed(agents=blank_map().agents)
    window = show(with_method(world, PARTIAL), size=TALL)
    window.click("method.depth.text")
    window.enter(1)
    window.settle()
    assert (window.session.recording.result.retried, window.session.recording.result.status) == (True, "found")
    assert "method.count" not in window.gui.rects
    window.click("method.retry")
    window.settle()
    assert window.session.recording.result.status == "gave_up"
    assert len(window.session.recording.replay.trace.discards)
    pick(window, "method.open-list", "binary-heap")
    assert window.state.agent.method.params == {}


def test_every_algorithm_and_open_list_can_be_reached_in_the_smallest_window(square):
    for menu, registry in (("method.algorithm", ALGORITHMS), ("method.open-list", OPEN_LISTS)):
        square.click(menu)
        square.move("menu.card")
        reached = {id for id, rect in square.gui.rects.items() if rect}
        square.scroll(-20)
        reached |= {id for id, rect in square.gui.rects.items() if rect}
        assert reached >= {f"{menu}.{item.name}" for item in square.gui.menu.items if item.run and item.enabled}
        assert [item.name for item in square.gui.menu.items if item.run] == list(registry.names)
        square.press("Esc")


def test_racers_may_differ_by_a_parameter_of_their_open_list_and_are_saved_so(show, tmp_path):
    window = show(blank_map().changed(racers=("astar", "astar:open_list=partial-heap,depth=2")), size=TALL)
    window.click("race.edit")
    pick(window, "racer.open-list", "partial-heap")
    window.click("racer.depth.text")
    window.enter(3)
    window.settle()
    racers = window.session.recording.race.line_up
    assert [racer.name for racer in racers] == ["A* (partial-heap, depth 3)", "A* (partial-heap, depth 2)"]
    assert racers[0].result.discarded < racers[1].result.discarded
    window.press("Ctrl+S")
    saved = open_map(tmp_path / "field.yaml").world.settings.racers
    assert saved == ("astar:open_list=partial-heap,depth=3", "astar:open_list=partial-heap,depth=2")


def test_a_map_that_the_algorithm_refuses_is_explained_until_it_is_undone(show):
    window = show(blank_map(), size=TALL)
    pick(window, "method.algorithm", "jps")
    window.press("O", "End")
    window.settle()
    assert "counter.scanned" in window.gui.rects
    window.state.choose_paint(next(terrain for terrain in window.state.terrains if terrain.name == "mud"))
    window.click((4, 2))
    window.settle()
    assert (window.session.recording, window.state.dialog) == (None, None)
    assert "cost" in window.session.refusal
    window.press("Ctrl+Z")
    assert drawn_cells(window) == open_cells(window)
    assert window.session.refusal == ""


def test_an_algorithm_that_refuses_the_open_list_gets_the_default_and_greys_that_one_out(show):
    window = show(with_method(blank_map(), PARTIAL), size=TALL)
    pick(window, "method.algorithm", "bidirectional")
    assert window.state.agent.method == SolverConfig("bidirectional", open_list="binary-heap")
    window.click("method.open-list")
    item = next(item for item in window.gui.menu.items if item.name == "partial-heap")
    assert not item.enabled
    assert item.detail.startswith(ALGORITHMS["bidirectional"].title)
