"""Repairs and fog in the Search workspace."""

import numpy as np
import pytest

import wayscope as ws
from wayscope.draw.primitives.theme import theme_named
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid_names import GRIDS


def field(grid, algorithm):
    costs = np.ones((11, 18))
    costs[2:, 6] = 0
    return ws.Map.from_array(costs, grid).changed(agents=(Agent("Red", (1, 8), (16, 8), SolverConfig(algorithm)),))


def recording_in(window):
    window.settle()
    return window.state.workspace.session.recording


@pytest.mark.parametrize("grid", GRIDS)
def test_a_painted_wall_shows_only_what_is_searched_again(show, grid):
    window = show(field(grid, "lpa"))
    first = recording_in(window)
    window.press("End")
    window.click(tuple(first.result.path[-4].tolist()))
    repair = recording_in(window)
    assert repair.result.cost == pytest.approx(ws.solve(window.world, algorithm="dijkstra").cost)
    assert first.fresh_expanded is None and 0 < repair.result.expanded < repair.fresh_expanded / 2
    assert np.count_nonzero(repair.replay.shades) < np.count_nonzero(first.replay.shades) / 2


@pytest.mark.parametrize("grid", GRIDS)
def test_a_walking_agent_repairs_from_where_it_stands(show, grid):
    window = show(field(grid, "dstar-lite"))
    before = recording_in(window).result.path.tolist()
    window.press("W")
    window.state.workspace.playhead.seek(11)
    window.click(tuple(before[11]), tuple(before[13]))
    repair = recording_in(window)
    after = repair.result.path.tolist()
    assert (repair.repaired_at, after[:12], after[-1]) == (11, before[:12], [16, 8]) and before[13] not in after
    window.press("W")
    assert recording_in(window).repaired_at == 0


@pytest.mark.parametrize("grid", ["square", "iso"])
def test_fog_hides_a_wall_until_it_is_seen(launch, grid):
    window, fog = launch("fog-maze", (1440, 900)), pytest.approx(theme_named("dark").fog, abs=3)
    window.click(f"grid.{grid}", "show.open", "show.closed")
    window.settle()
    assert window.colour_at((22, 7)) == fog
    window.press("End")
    window.settle()
    assert window.colour_at((22, 7)) != fog
