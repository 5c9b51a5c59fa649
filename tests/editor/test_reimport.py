"""Importing a map again keeps what was painted since."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.tiled_maps import chunked, saved, tmx, walls_of
from wayscope.editor.files.reimport import merged
from wayscope.formats.format import Reading
from wayscope.formats.loading import map_from_text, map_to_text, open_map
from wayscope.world.agent import Agent
from wayscope.world.terrain import Terrain
from wayscope.world.traps import Traps


def level(folder, x, rows):
    return saved(folder, tmx(chunked("Ground", (x, 0, rows)), infinite=1))


def reimported(world, walls=None):
    origin = world.origin
    fresh = open_map(origin.file, walls=walls or origin.walls or None, costs=origin.costs or None)
    return merged(world, Reading(fresh.world, fresh.notes, fresh.options))


@pytest.fixture
def painted(tmp_path):
    world = open_map(level(tmp_path, 0, "1211 1131"), moves=4).world.with_resource("fuel", [[1, 0, 0, 2], [0] * 4])
    agents = Agent("Red", (0, 0), (2, 0), costs={"mud": 9}), Agent("Blue", (3, 0), (3, 1))
    traps = Traps().with_timings(np.array([4, 7]), np.array([3, 0, 1]))
    return world.changed(agents=agents, traps=traps, name="Mine", racers=("greedy",))


def test_an_unchanged_source_changes_nothing(painted):
    assert reimported(painted).world == painted
    renamed = painted.legend.with_terrains([replace(painted.legend.called("mud")[0], name="bog"), Terrain("~", 7)])
    world = painted.changed(legend=renamed, agents=())
    assert reimported(world).world == world


def test_new_rules_are_used_and_remembered(painted):
    world = reimported(painted, walls=("class:mud",)).world
    assert walls_of(world) == walls_of(reimported(world).world) == ".... ..#."


def test_what_was_painted_follows_its_tiles(tmp_path, painted):
    level(tmp_path, -2, "11112 11111")
    reading = reimported(painted)
    world, said = reading.world, " ".join(reading.notes)
    assert (walls_of(world), world.name, world.moves, world.settings.racers) == ("....# .....", "Mine", 4, ("greedy",))
    assert world.cells(world.traps.cells).tolist() == [[2, 1]]
    assert np.argwhere(world.resources[0].cells).tolist() == [[0, 2]]
    assert world.agents == (replace(painted.agents[0], start=(2, 0), goal=(3, 0)),)
    for words in ("moved by (2, 0)", "Dropped 1 trap", "1 cell of 'fuel'", "map: 'Red'", "stand: 'Blue'"):
        assert words in said
    assert map_from_text(map_to_text(world)) == world


def test_traps_that_new_walls_cover_are_counted(painted):
    assert "Kept 2 traps where there are now walls." in reimported(painted, walls=("tiles:1",)).notes
