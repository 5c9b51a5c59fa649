"""Objectives in a map file: read, blamed on their line, saved, and kept valid through edits."""

import pytest

import wayscope as ws
from wayscope.editor.edits.resource_edits import with_resource_changed, with_resource_renamed, without_resource
from wayscope.formats.native.read import map_from_text

MAP = """\
terrain: "..."
resources:
  fuel: {rate: 1}
  health: {rate: 1}
  tide: {rate: [1, 2]}
agents:
  - start: [0, 0]
    goal: [2, 0]
    algorithm: pareto
    params:
      objectives: %s
racers:
  - astar
  - "pareto:objectives=%s"
"""


def world_with(agent="[cost, health, Fuel]", racer="cost,fuel"):
    return map_from_text(MAP % (agent, racer))


def objectives(world):
    return world.agents[0].method.params.get("objectives"), world.settings.racers[1]


def test_a_list_of_objectives_survives_saving(tmp_path):
    ws.save(world_with(), tmp_path / "map.yaml")
    assert objectives(ws.load(tmp_path / "map.yaml")) == ("cost+health+Fuel", "pareto:objectives=cost,fuel")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"agent": "[cost, gold]"}, r"11.*unknown objective 'gold'"),
        ({"agent": "[cost]"}, r"line 11.*2 or 3 different names"),
        ({"agent": "cost+tide"}, r"11.*'tide' is timed.*multi-objective"),
        ({"racer": "cost+gold"}, r"14.*unknown objective 'gold'"),
    ],
)
def test_a_bad_objective_is_named_with_its_line(given, message):
    with pytest.raises(ws.WayscopeError, match=message):
        world_with(**given)


def test_objectives_follow_their_resources():
    world = with_resource_renamed(world_with(), "fuel", "oil")
    assert objectives(world) == ("cost+health+oil", "pareto:objectives=cost+oil")
    world = without_resource(world, "oil")
    assert objectives(world) == ("cost+health", "pareto:objectives=auto")
    assert objectives(with_resource_changed(world, "health", dependent=True)) == (None, "multi-objective")
    bare = without_resource(without_resource(world, "tide"), "health")
    assert objectives(bare) == ("auto", "pareto:objectives=auto")
