"""The Pareto front in the window: its chart, and the choice of objectives."""

import pygame
import pytest

import wayscope as ws
from tests.search.test_pareto import charged
from tests.support.window import Window
from wayscope.ui.search.front_chart import INSET
from wayscope.world.agent import Agent, Method


@pytest.fixture(params=["square", "hex", "iso"])
def window(request, tmp_path):
    world = ws.Map.from_array([[1] * 14] * 10, request.param)
    agent = Agent("Scout", (1, 1), (12, 8), Method("pareto"))
    ws.save(charged(world, 3).changed(agents=(agent,)), tmp_path / "front.yaml")
    window = Window(tmp_path / "front.yaml")
    window.press("End")
    window.settle()
    yield window
    window.desk.workspace.close()


def test_pointing_at_a_dot_lights_its_route(window):
    front, chart, ring = window.session.recording.result.front, window.gui.rects["front"], window.gui.theme.ring

    def lit(route):
        return all(window.colour_at(tuple(cell)) == tuple(ring) for cell in route.path[3:-3].tolist())

    plot = chart.inflate(-2 * INSET, -2 * INSET)
    for dot, route, other in ((plot.topleft, front[0], front[-1]), (plot.bottomright, front[-1], front[0])):
        window.send(pygame.Event(pygame.MOUSEMOTION, pos=dot))
        window.frame()
        assert lit(route) and not lit(other)
    window.move("method.objectives")
    window.frame()
    assert not any(map(lit, front))


def test_the_menu_adds_a_third_objective(window):
    routes = len(window.session.recording.result.front)
    window.click("method.objectives", "method.objectives.health")
    window.settle()
    assert window.desk.agent.method.params == {"objectives": "cost+fuel+health"}
    assert len(window.session.recording.result.front) > routes
