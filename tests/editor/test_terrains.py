"""Changing a map's terrains."""

import math

import numpy as np
import pytest

from wayscope.base.errors import WayscopeError
from wayscope.editor.edits.terrains import read_terrain, with_terrain, without_terrain
from wayscope.editor.tools.paints import painted, terrains_on_offer
from wayscope.formats.loading import open_map
from wayscope.formats.saving import save_map

MAP = """\
wayscope: 2
legend:
  "~": {name: water, cost: 9}
  "%": {name: mud, cost: 5}
  T: {name: trees, cost: wall}
  t: {name: trees, cost: wall}
terrain: |
  .~%3
  T~%t
agents:
  - {name: Duck, start: [0, 0], goal: [2, 0], costs: {Water: 1, "%": 7, "3": 2, trees: 4}}
"""


@pytest.fixture
def world(tmp_path):
    (tmp_path / "pond.yaml").write_text(MAP)
    return open_map(tmp_path / "pond.yaml").world


def terrain(world, symbol):
    return next(one for one in world.legend.terrains if one.symbol == symbol)


def saved(world, folder):
    save_map(world, folder / "saved.yaml")
    return open_map(folder / "saved.yaml").world


@pytest.mark.parametrize("old", "~%3Tt")
@pytest.mark.parametrize("symbol", ["x", "-", '"', "é"])
def test_own_costs_follow_a_new_name_and_symbol(world, old, symbol, tmp_path):
    changed = with_terrain(world, terrain(world, old), read_terrain("deep sea", "20", symbol))
    assert (changed.costs == 20).tolist() == [[one == old for one in row] for row in (".~%3", "T~%t")]
    assert (changed.as_seen_by(changed.agents[0]).costs == world.as_seen_by(world.agents[0]).costs).all()
    assert saved(changed, tmp_path) == changed


@pytest.mark.parametrize("old", "~%3Tt")
def test_deleting_leaves_ground_and_every_other_cell_as_it_was(world, old, tmp_path):
    changed, gone = without_terrain(world, terrain(world, old)), np.array([list(".~%3"), list("T~%t")]) == old
    assert (changed.costs == np.where(gone, 1, world.costs)).all()
    before, after = (one.as_seen_by(one.agents[0]).costs for one in (world, changed))
    assert (after == np.where(gone, 1, before)).all()
    assert saved(changed, tmp_path) == changed


def test_a_named_wall_is_offered_and_painted(world):
    trees = terrain(world, "t")
    assert trees in terrains_on_offer(world)
    changed = painted(world, np.array([1]), trees)
    assert changed.legend.terrain(changed.kinds[0, 1]) == trees
    assert changed.cost_at((1, 0)) == math.inf


@pytest.mark.parametrize(
    ("old", "typed", "message"),
    [
        ("~", ("", "2", "~"), "needs a name"),
        ("~", ("MUD", "2", "~"), "called 'mud' already"),
        ("~", ("water", "0", "~"), "above 0"),
        ("~", ("water", "2", "ab"), "one visible character"),
        ("~", ("water", "2", "#"), "stands for wall"),
        (".", ("grass", "wall", "."), "cannot be a wall"),
    ],
)
def test_bad_values_are_refused(world, old, typed, message):
    with pytest.raises(WayscopeError, match=message):
        with_terrain(world, terrain(world, old), read_terrain(*typed))
