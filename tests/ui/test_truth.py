"""What the window says agrees with what it shows: its timeline, its titles, its legend and its colours."""

import threading

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.support.window import blank_map
from wayscope.agents.schemes import with_planning
from wayscope.base.folders import bundled
from wayscope.base.prose import plain
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import theme_named
from wayscope.draw.scenes.agent_styles import agent_styles_of
from wayscope.draw.scenes.race import runners_of
from wayscope.draw.scenes.search import USUAL_LAYERS, search_scene
from wayscope.editor.background import BackgroundValue
from wayscope.editor.edits.agents import with_agent_changed, with_new_agent, without_agents
from wayscope.search.trace.replay import OPEN
from wayscope.ui.panels import stage
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid_names import GRIDS

TRADE = """\
wayscope: 1
name: Tradeoff
terrain: |
  .............
  .............
  .............
  .............
  .............
  .............
  .............
  .............
  .............
traps:
  - {at: [6, 0], period: 3}
  - {at: [6, 1], period: 3}
resources:
  fuel:
    legend:
      a: 3
    cells: |
      .............
      .............
      ....aaaaa....
      ....aaaaa....
      ....aaaaa....
      ....aaaaa....
      .............
      .............
      .............
  health:
    legend:
      a: 3
    cells: |
      .............
      .............
      .............
      .............
      .............
      .............
      .....aaa.....
      .....aaa.....
      .............
agents:
  - {name: Red, start: [1, 3], goal: [11, 5], algorithm: spacetime}
"""
DOORWAY = """\
wayscope: 1
name: Doorway
moves: 4
terrain: |
  .....#.....
  .....#.....
  .....#.....
  ...........
  .....#.....
  .....#.....
  .....#.....
scheme: non-cooperative
agents:
  - {name: Red, start: [1, 3], goal: [10, 3]}
  - {name: Blue, start: [9, 3], goal: [0, 3]}
  - {name: Yellow, start: [2, 1], goal: [8, 5]}
  - {name: Green, start: [8, 1], goal: [2, 5]}
"""
DARK = theme_named("dark")


@pytest.fixture
def typed(launch, tmp_path):
    def open_window(text):
        (tmp_path / "typed.yaml").write_text(text)
        return launch(tmp_path / "typed.yaml", size=(1440, 1100))

    return open_window


@pytest.fixture
def read(monkeypatch):
    """Gives all that is written in a frame that is drawn afresh."""
    written = []
    for name in ("text", "number", "prose"):
        real = getattr(Painter, name)

        def note(painter, words, *rest, draw=real, **options):
            written.append(words if isinstance(words, str) else plain(words))
            return draw(painter, words, *rest, **options)

        monkeypatch.setattr(Painter, name, note)

    def frame(window):
        written.clear()
        window.gui.kept.clear()
        window.frame(seconds=0)
        return list(written)

    return frame


@pytest.fixture
def gate(monkeypatch):
    """Once it is cleared, no work begins until it is set."""
    gate, submit = threading.Event(), BackgroundValue.submit
    gate.set()
    monkeypatch.setattr(
        BackgroundValue, "submit", lambda self, work: submit(self, lambda given: gate.wait(60) and work(given))
    )
    yield gate
    gate.set()


def amend(window, world):
    window.state.document.amend("the test's change", world)


def crowd():
    return with_new_agent(blank_map(), (12, 6), (1, 2))


# For each workspace: its key, a map, and a change that makes the timeline another length.
CHANGES = {
    "search": ("Ctrl+1", blank_map, lambda world: with_agent_changed(world, 0, method=SolverConfig("dijkstra"))),
    "race": ("Ctrl+2", blank_map, lambda world: world.changed(racers=("astar", "greedy"))),
    "agents": ("Ctrl+3", crowd, lambda world: with_agent_changed(world, 1, start=(13, 9), goal=(0, 0))),
}


@pytest.mark.parametrize("workspace", CHANGES)
def test_the_timeline_has_a_result_in_the_frame_that_it_arrives(show, read, workspace):
    key, make, change = CHANGES[workspace]
    window = show(make(), size=(1440, 900))
    window.press(key)
    window.settle()
    window.press("End")
    playhead = window.state.workspace.playhead
    before = playhead.end
    amend(window, change(window.world))
    written = read(window)
    while window.state.workspace.busy:
        written = read(window)
    assert playhead.end != before
    assert f" / {playhead.end:,.0f}" in written


def test_with_the_pointer_still_the_last_frame_is_up_to_date(launch):
    window = launch(bundled("maps", "old-quarry.yaml"), size=(1440, 900))
    window.press("End")
    before = window.session.steps.end
    window.click("method.heuristic", "method.heuristic.manhattan")
    while window.state.workspace.busy or window.app.idle_seconds == 0:  # as the real window's loop does
        window.frame(seconds=0)
    at_rest = pygame.image.tobytes(window.surface, "RGB")
    window.gui.kept.clear()
    window.frame(seconds=0)
    assert window.session.steps.end != before
    assert pygame.image.tobytes(window.surface, "RGB") == at_rest


def test_a_search_goes_as_soon_as_another_algorithm_is_chosen(square, read, gate):
    square.press("End")
    gate.clear()
    square.click("method.algorithm", "method.algorithm.dijkstra")
    written = read(square)
    assert square.session.recording is None
    assert "Route found" not in written
    gate.set()
    square.settle()
    assert square.session.recording.result.algorithm == "dijkstra"
    assert square.session.previous.algorithm == "astar"
    assert square.session.steps.at_end


def test_a_search_stays_while_a_wall_or_a_parameter_changes(square, gate):
    recording = square.session.recording
    gate.clear()
    square.click((5, 4))
    amend(square, with_agent_changed(square.world, 0, method=SolverConfig(params={"weight": 2})))
    square.frame()
    assert square.session.recording is recording
    gate.set()


def test_a_race_goes_as_soon_as_a_racer_has_another_algorithm(show, gate):
    window = show(blank_map().changed(racers=("astar", "greedy")))
    assert window.session.recording
    gate.clear()
    amend(window, window.world.changed(racers=("astar", "dijkstra")))
    window.frame()
    assert window.session.recording is None
    gate.set()
    window.settle()
    assert [one.racer.result.algorithm for one in window.session.recording.runners] == ["astar", "dijkstra"]


@pytest.mark.parametrize(
    "change",
    [
        lambda world: with_planning(world, "non-cooperative"),
        lambda world: with_planning(world, "cooperative", "pibt"),
        lambda world: with_agent_changed(world, 0, method=SolverConfig("greedy")),
    ],
    ids=["scheme", "planner", "algorithm"],
)
def test_a_plan_goes_as_soon_as_it_is_to_be_made_another_way(show, gate, change):
    window = show(with_planning(crowd(), "cooperative"))
    assert window.session.plan
    gate.clear()
    amend(window, change(window.world))
    window.frame()
    assert window.session.plan is None
    gate.set()
    window.settle()
    assert window.session.plan.status == "solved"


def legend_at(window, monkeypatch, size):
    window.state.viewport.camera.zoom(
        window.state.viewport.view, size / window.state.viewport.view.projection.size, None
    )
    shown = []
    with monkeypatch.context() as patch:
        patch.setattr(stage, "_legend", lambda gui, foot, keys: shown.extend(keys))
        window.gui.kept.clear()
        window.frame()
    return {key.label: key for key in shown}


@pytest.mark.parametrize("grid", GRIDS)
def test_the_legend_has_only_what_is_drawn_at_this_zoom(show, monkeypatch, grid):
    window = show(blank_map(grid, 90, 70))
    window.press("Right", "Right")
    bare = ["Open", "Closed: stronger is later", "Route so far", "Current"]
    ranked = ["Closed: f, stronger is later", "Route so far", "Current", "Parent"]
    assert list(legend_at(window, monkeypatch, 40)) == ["Open: g top, f middle, h bottom", *ranked]
    assert list(legend_at(window, monkeypatch, 32)) == ["Open: f", *ranked]
    assert list(legend_at(window, monkeypatch, 22)) == [*bare, "Parent"]
    assert list(legend_at(window, monkeypatch, 14)) == bare
    assert legend_at(window, monkeypatch, 8)["Open"][:2] == ("cell", window.gui.theme.open_far)


def test_the_legend_leaves_out_hidden_layers(square, monkeypatch):
    square.press("End")
    square.click("show.numbers", "show.parents", "show.closed")
    assert list(legend_at(square, monkeypatch, 40)) == ["Open", "Route"]


def colours_on(world):
    cast = agent_styles_of(world, DARK)
    return {agent.name: cast.look(place)[0] for place, agent in enumerate(world.agents)}


@pytest.mark.parametrize("names", [("Scout",), ("Scout", "Cart"), ("Agent 1", "Agent 2"), ("Blue", "Scout")])
def test_an_agent_keeps_its_colour_as_others_are_added(names):
    world = blank_map().changed(agents=tuple(Agent(name, (x, 0), (x, 5)) for x, name in enumerate(names)))
    for x in range(10):
        before, world = colours_on(world), with_new_agent(world, (x, 1), (x, 6))
        after = colours_on(world)
        assert after.items() >= before.items()
        assert len(set(after.values())) == min(len(after), len(DARK.agents))


def test_agents_that_wayscope_named_keep_their_colours_when_one_is_deleted():
    world = blank_map()
    for x in range(9):
        world = with_new_agent(world, (x, 1), (x, 6))
    for index in range(len(world.agents)):
        assert colours_on(without_agents(world, [index])).items() <= colours_on(world).items()


def test_agents_race_in_their_own_colours():
    agents = tuple(Agent(name, (x, 0), (x, 5)) for x, name in enumerate(("Scout", "Blue", "Cart")))
    world = blank_map().changed(agents=agents)
    assert {one.racer.name: one.colour(DARK) for one in runners_of(ws.race(world))} == colours_on(world)


def route_on_show(window):
    """The values and the shades of the cells of the route that is drawn."""
    recording = window.session.recording
    scene = search_scene(window.world, recording.result, recording.replay, DARK, USUAL_LAYERS)
    return scene.route_cells, scene.values_of(scene.route_cells), scene.marks.shades.take(scene.route_cells)


def test_space_time_astar_labels_its_route_with_the_routes_own_values(typed):
    window = typed(TRADE)
    window.press("End")
    cells, values, shades = route_on_show(window)
    assert values.rank == pytest.approx(8 + 2 * 2**0.5)
    assert OPEN not in shades
    for cell in cells.tolist():
        assert window.state.workspace.describe(window.state, window.world.cell(cell)).startswith("Closed · f 10.83")


@pytest.mark.parametrize("heuristic", [None, "alt"])
@pytest.mark.parametrize("algorithm", ["spacetime", "multi-objective", "strategic", "survivability", "pareto"])
def test_with_several_states_a_cell_the_route_shows_its_own_at_every_step(typed, algorithm, heuristic, interpreted):
    text = TRADE.replace("spacetime", algorithm)
    if algorithm != "pareto":  # which takes no timed resource
        text = text.replace("  fuel:\n", "  fuel:\n    rate: [1, 2, 3]\n")
    if heuristic:
        text = text.replace(f": {algorithm}", f": {algorithm}, heuristic: {heuristic}")
    window = typed(text)
    replay = window.session.recording.replay
    for step in (*range(1, replay.trace.steps, 3), replay.trace.steps):
        replay.go_to_step(step)
        cells, values, shades = route_on_show(window)
        moved = np.flatnonzero(cells[1:] != cells[:-1]) + 1
        assert OPEN not in shades
        if len(set(cells.tolist())) == len(cells):  # a cell that is visited twice can show only one visit
            assert values.parents[moved].tolist() == cells[moved - 1].tolist()
            assert (np.diff(values.g) >= 0).all()


def test_the_best_of_a_front_is_told_with_all_that_it_spends(typed, read):
    window = typed(TRADE.replace("spacetime", "pareto"))
    window.press("End")
    (words,) = [line for line in read(window) if line.startswith("Best ")]
    assert words.startswith("Best of this front: cost 11.66, fuel 0, health 9, weighted cost 20.66, 0 trap")


def test_a_swap_is_told_as_a_swap(typed, read, tmp_path):
    window = typed(DOORWAY)
    paths = [agent.path.tolist() for agent in window.session.plan.agents]
    told = set()
    for tick, one, other in window.session.plan.log.conflicts.tolist():
        window.session.ticks.seek(tick)
        is_swap = paths[one][tick] != paths[other][tick]
        names = [window.world.agents[agent].name for agent in (one, other)]
        words = f"{'Swap' if is_swap else 'Vertex'} conflict: {names[0]} and {names[1]}"
        assert any(line.startswith(words) for line in read(window))
        told.add(is_swap)
    assert True in told


@pytest.mark.parametrize(
    ("trips", "words"),
    [
        ([((0, 0), (2, 0)), ((2, 0), (0, 0))], "Vertex conflict: Red and Blue at (1, 0)"),
        ([((0, 0), (3, 0)), ((1, 0), (0, 0))], "Swap conflict: Red and Blue (0, 0) ↔ (1, 0)"),
        ([((0, 0), (2, 2)), ((1, 0), (0, 1))], "Crossing conflict: Red and Blue before (1, 1)"),
    ],
)
def test_each_kind_of_conflict_has_its_own_words(show, read, trips, words):
    agents = tuple(Agent(name, *trip) for name, trip in zip(("Red", "Blue"), trips, strict=True))
    window = show(with_planning(blank_map().changed(agents=agents), "non-cooperative"))
    window.session.ticks.seek(1)
    assert words in read(window)
