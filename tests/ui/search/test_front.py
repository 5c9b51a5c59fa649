"""The Pareto front in the window: its chart, and the choice of objectives."""

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.search.test_pareto import charged
from wayscope.ui.workspaces.search.resource_sections import INSET
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid_names import GRIDS


@pytest.fixture(params=GRIDS)
def window(show, request):
    world = charged(ws.Map.from_array(np.ones((10, 14)), request.param), 3)
    window = show(world.changed(agents=(Agent("Scout", (1, 1), (12, 8), SolverConfig("pareto")),)), size=(1440, 900))
    window.press("End")
    window.settle()
    return window


def test_pointing_at_a_dot_lights_its_route(window):
    front, chart, ring = window.session.recording.result.front, window.gui.rects["front"], window.gui.theme.ring

    def lit(route):
        """Between the cells, since their centres hold numbers."""
        centres = np.array([window.state.viewport.view.centre(tuple(cell)) for cell in route.path[2:-2].tolist()])
        between = ((centres[1:] + centres[:-1]) / 2).astype(int).tolist()
        return all(tuple(window.surface.get_at(point))[:3] == tuple(ring) for point in between)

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
    assert window.state.agent.method.params == {"objectives": "cost+fuel+health"}
    assert len(window.session.recording.result.front) > routes


def test_presenting_keeps_the_front(window):
    window.press("F5")
    assert window.gui.rects["front"].width > 100 and window.surface.get_rect().contains(window.gui.rects["front"])
