"""Drawing a graph, and watching its search beside the tree."""

import numpy as np
import pygame
import pytest

import wayscope as ws
from wayscope.base.prose import plain
from wayscope.draw.map.view import piece_lift
from wayscope.explain.estimates import estimates_for
from wayscope.explain.search_tree import search_tree_of, shown_part
from wayscope.explain.tightness import finding, tightness_of
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.ui.input import LEFT, RIGHT
from wayscope.world.agent import Agent, SolverConfig

pytestmark = pytest.mark.usefixtures("interpreted")


def gesture(window, *pixels, button=LEFT):
    window.frame(seconds=0.5)
    window.send(pygame.Event(pygame.MOUSEMOTION, pos=pixels[0]))
    window.send(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button))
    for pixel in pixels[1:]:
        window.send(pygame.Event(pygame.MOUSEMOTION, pos=pixel))
    window.up(button)
    window.settle()


def at(window, *names):
    """The pixel of a node, or of the middle of an edge."""
    return tuple(np.mean([window.point(window.world.cell_on_map(name, "it")) for name in names], axis=0))


def tree_of(window):
    window.settle()
    return [(node.title, node.label, node.state, node.edge_label) for node in window.state.workspace.tree_panel.nodes]


@pytest.mark.slow
def test_a_graph_is_drawn_searched_saved_and_undone(launch, tmp_path):
    window = launch("five-nodes", (1280, 800))
    window.press("Ctrl+N")
    window.click("new.grid.graph", "dialog.create")
    for name, pixel in (("S", (300, 400)), ("M", (550, 200)), ("G", (800, 400))):
        gesture(window, pixel)
        window.enter(name)
    for first, second, cost in (("S", "M", 2), ("M", "G", 3), ("S", "G", 9)):
        gesture(window, at(window, first), at(window, second))
        window.enter(cost)
    window.settle()
    assert window.session.recording.result.with_names().path == ["S", "M", "G"]

    gesture(window, at(window, "M"))
    window.press("Tab")
    window.enter(50)
    window.settle()
    assert (window.session.recording.result.cost, window.session.recording.result.optimal) == (9, False)
    gesture(window, at(window, "S", "G"))
    window.press("Tab")
    window.type("fuel: 3")
    window.click("graph.direction", "graph.direction")
    window.settle()
    assert window.session.recording.result.cost == 5 and window.world.resources[0].name == "fuel"

    before = at(window, "M")
    window.hold("Shift")
    gesture(window, before, (before[0] + 90, before[1]))
    window.hold()
    assert at(window, "M")[0] == pytest.approx(before[0] + 90, abs=4)
    flag = np.subtract(at(window, "G"), (0, piece_lift(window.state.viewport.view)))
    gesture(window, tuple(flag), at(window, "M"))
    assert str(window.state.agent.goal) == "M"
    window.state.document.save(tmp_path / "drawn.yaml")
    assert ws.load(tmp_path / "drawn.yaml") == (drawn := window.world)

    gesture(window, at(window, "S"), button=RIGHT)
    assert (window.world.nodes, len(window.world.network.ends), window.world.agents) == (["M", "G"], 1, ())
    window.press("Ctrl+Z")
    assert window.world == drawn
    while window.state.document.undo_label:
        window.press("Ctrl+Z")
    assert window.world.nodes == []


def test_a_bad_value_is_refused_in_place(launch):
    window = launch("five-nodes")
    before = window.world
    for names, typed, words in ((("S", "A"), "-1", "0 or more"), (("A",), "B", "already")):
        gesture(window, at(window, *names))
        window.enter(typed)
        assert words in plain(window.state.notices.current.sentence) and window.world == before
        window.press("Esc")


def test_the_tree_grows_with_the_timeline_and_lights_the_map(launch):
    window = launch("romania", (1440, 900))
    assert tree_of(window) == [("Arad", "366", "open", "")]
    window.press("Right")
    assert [node[:3] for node in tree_of(window)[1:]] == [
        ("Zerind", "449", "open"),
        ("Sibiu", "393", "open"),
        ("Timisoara", "447", "open"),
    ]
    window.press("End")
    assert [node for node in tree_of(window) if node[0] == "Bucharest"] == [
        ("Bucharest", "450", "replaced", ""),
        ("Bucharest", "418", "current", "improved"),
    ]
    before = window.pixels("map")
    window.move("tree.node.2")
    window.frame()
    assert window.pixels("map") != before
    window.click("tree.node.3")
    assert window.session.steps.position == 2


def test_the_tree_shows_a_reopening(launch):
    window = launch("reopening", (1440, 900))
    window.press("End")
    assert ("C", "3", "closed", "reopened") in tree_of(window)


@pytest.mark.parametrize("name", ALGORITHMS.names)
def test_every_algorithm_has_a_tree_that_folds(name):
    world = ws.Map.from_array([[1] * 8, [1, 1, 1, 0, 0, 0, 1, 1], *[[1, 1, 1, 1, 1, 0, 1, 1]] * 3, [1] * 8])
    world = world.with_resource("fuel", 1)
    replay = Replay(find_route(world, (0, 3), (7, 3), SolverConfig(name), record=True).trace)
    trace, tree = replay.trace, search_tree_of(replay.trace)
    for step in range(0, trace.steps + 1, 1 + trace.steps // 25):
        replay.go_to_step(step)
        events, nodes = shown_part(tree, replay, 4, 6)
        assert 0 < len(nodes) < 40 and sum(node.state == "current" for node in nodes) <= 1
        for event, node in zip(events, nodes, strict=True):
            assert node.parent is None or trace.states[events[node.parent]] == trace.parents[event]


def test_the_heuristic_view_marks_where_consistency_fails(launch):
    window = launch("reopening")
    window.press("H")
    window.settle()
    overlays = window.state.workspace.search_tools.current.overlays
    assert [[window.world.nodes[node] for node in edge] for edge in overlays.inconsistent.tolist()] == [["A", "C"]]
    assert plain(finding(overlays.estimates, overlays.tightness)).startswith("h is admissible")
    assert "not consistent: along 1 edge" in plain(finding(overlays.estimates, overlays.tightness))

    grid = ws.Map.from_array(np.ones((2, 2))).with_agent("A", (0, 0), (1, 1))
    for heuristic, edges in (("manhattan", [[0, 3]]), ("octile", [])):
        estimates = estimates_for(grid, Agent("A", (0, 0), (1, 1), SolverConfig(heuristic=heuristic)), Budget())
        assert estimates.inconsistent_edges(np.arange(4), 9).tolist() == edges
        assert ("not admissible" in plain(finding(estimates, tightness_of(estimates)))) == bool(edges)


@pytest.mark.slow
def test_the_quiz_and_breakpoints_take_nodes(launch):
    window = launch("romania")
    window.press("Q")
    for name in ("Arad", "Zerind", "Sibiu"):
        gesture(window, at(window, name))
    assert window.state.workspace.search_tools.current.first_tries == {0: True, 1: False}
    window.press("Q", "Ctrl+0")
    window.move(window.world.cell_on_map("Pitesti", "it"))
    window.press("Shift+K")
    window.wait(20)
    assert window.session.recording.replay.step == 5


def test_a_graph_without_positions_is_laid_out_unless_it_is_large(show):
    small = show(ws.Graph.from_edges([(n, (n + 1) % 12) for n in range(12)]))
    points = small.world.network.points
    assert min(np.hypot(*(a - b)) for n, a in enumerate(points) for b in points[:n]) > 2
    large = show(ws.Graph.from_edges([(n, n + 1) for n in range(600)]))
    assert large.session.recording.result.cost == 600 and "up to 500" in large.world.network.why_not_drawn


def test_a_click_elsewhere_keeps_what_was_typed(launch):
    window = launch("romania", (1280, 800))
    gesture(window, at(window, "Arad"))
    window.press("Tab")
    window.type(3)
    gesture(window, at(window, "Sibiu"))
    network = window.world.network
    assert [network.h[network.number_of[name]] for name in ("Arad", "Sibiu")] == [3, 253]


def test_a_small_graph_stays_in_view_in_the_quiz_and_a_presentation(launch):
    window = launch("five-nodes", (1280, 800))
    window.press("Q", "F5")
    window.settle()
    assert window.state.viewport.camera.fitted


@pytest.mark.parametrize("name", ["romania", "whiston-resources"])
def test_racers_move_along_a_graph(launch, name):
    window = launch(name)
    window.press("Ctrl+2")
    window.settle()
    playhead, pictures = window.state.workspace.playhead, set()
    for share in (0.3, 0.6, 0.9):
        playhead.seek(share * playhead.end)
        window.settle()
        pictures.add(pygame.image.tobytes(window.surface, "RGB"))
    assert len(pictures) == 3


def test_a_graph_that_is_all_in_view_stays_so_when_the_tree_opens(launch):
    window = launch("romania")
    window.press("T")
    window.state.viewport.camera.fitted = False  # as after an edit
    window.press("T")
    window.frame()
    assert window.state.workspace.tree_panel.shown
    view = window.state.viewport.view
    assert all(view.rect.collidepoint(point) for point in view.points(window.world.network.points).tolist())
