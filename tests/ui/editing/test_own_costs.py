"""An agent's own terrain costs, set and shown in the window, and terrains that can be told apart."""

import math

import pytest

import wayscope as ws
from wayscope.base.errors import WayscopeError
from wayscope.base.prose import plain
from wayscope.draw.map.ground import PLAIN, look_of, style_of
from wayscope.draw.primitives.theme import THEMES, theme_named
from wayscope.editor.edits.terrains import cost_for, with_own_costs
from wayscope.ui.workspaces.search import cell_card
from wayscope.world.agent import Agent
from wayscope.world.terrain import Legend, Terrain

MUD = Terrain("m", 9.0, "mud")
FORD = """
legend: {m: {name: mud, cost: 9}}
terrain: |
  ..m..
  ..m..
  .....
moves: 4
"""


@pytest.fixture
def ford(tmp_path):
    (tmp_path / "ford.yaml").write_text(FORD)
    return ws.load(tmp_path / "ford.yaml").changed(agents=(Agent("Pig", (0, 0), (4, 0)),))


def test_a_typed_cost_changes_the_route_and_an_empty_field_gives_it_back(show, ford):
    window = show(ford.changed(scheme="non-cooperative"), size=(1440, 1300))
    window.press("Ctrl+3")
    window.settle()
    window.click("roster.0")
    for typed, costs, steps in (("2", {"mud": 2}, 4), ("wall", {"mud": math.inf}, 8), (" ", {}, 8)):
        window.click("agent.cost.m")
        window.type(typed)
        window.press("Enter")
        window.settle()
        assert (window.world.agents[0].costs, window.session.plan.agents[0].steps) == (costs, steps)


def test_an_own_cost_never_buries_its_agent(ford):
    with pytest.raises(WayscopeError, match=r"the start of Pig, at \(0, 0\), would be in a wall"):
        with_own_costs(ford, [0], ford.legend.terrains[0], math.inf)


def test_terrains_that_share_a_name_are_costed_apart(ford):
    deep = Terrain("M", 20.0, "mud")
    agent = Agent("Pig", (0, 0), (4, 0), costs={"mud": 2.0})
    world = with_own_costs(ford.changed(legend=ford.legend.with_terrains([deep]), agents=(agent,)), [0], deep, 20.0)
    seen = world.as_seen_by(world.agents[0]).legend.called("mud")
    assert [one.cost for one in seen] == [cost_for(world, world.agents[0], one) for one in (MUD, deep)] == [2, 20]


@pytest.mark.parametrize("workspace", ["Ctrl+1", "Ctrl+2"])
def test_a_cells_card_gives_the_searchers_own_cost(show, ford, workspace, monkeypatch):
    said, seen_by = [], cell_card._seen_by
    monkeypatch.setattr(cell_card, "_seen_by", lambda *given: said.append(seen_by(*given)) or said[-1])
    window = show(with_own_costs(ford, [0], MUD, 2.0))
    window.press(workspace, "V")
    window.settle()
    window.press("End")
    window.click((2, 0))
    window.settle()
    cost, opened, *_ = map(plain, said[-1])
    assert cost.endswith("it costs 2.") and "opened" in opened


@pytest.mark.parametrize("theme", THEMES)
def test_named_terrains_of_one_cost_look_different(theme):
    named = [("door", 1), ("rubble", 3), ("crops", 3), ("thorns", 3), ("lava", 3), ("thin ice", 3), ("grass", 1)]
    terrains = [Terrain(symbol, cost, name) for symbol, (name, cost) in zip("abcdefg", named, strict=True)]
    styles = [style_of(one, Legend().with_terrains(terrains)) for one in terrains]
    assert len({look_of(style, theme_named(theme)).colour for style in styles}) == len(named)
    assert styles[-1] == PLAIN
