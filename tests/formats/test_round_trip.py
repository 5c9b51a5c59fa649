"""What is saved opens as the same map, and files of format 1 open for ever."""

import base64
import math
import zlib
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from wayscope.agents.planners import PLANNERS
from wayscope.base.errors import WayscopeError
from wayscope.base.parameters import Choice, Flag
from wayscope.formats.loading import map_from_text, map_to_text, open_map
from wayscope.formats.native import packing
from wayscope.formats.saving import save_map
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Grid
from wayscope.world.grid_names import LAYOUTS
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.terrain import Legend, Terrain
from wayscope.world.traps import Trap, Traps

# Never rewrite the samples: they stand for the files that users already have.
SAMPLES = Path(__file__).parent / "samples"

TEXTS = st.one_of(
    st.text(max_size=8),
    st.text("ab #:,-'\"\n\\{}?*", max_size=8),
    st.sampled_from(["No", "007", "null", "~", "1e3", "true", "<<", "a\nb\n", "a\n  b", "a #: b", "\x85\u2028\ufeff"]),
)
SYMBOLS = st.sampled_from("#19~-:|>'\"\\*&!%@,[{é€🌲")
COSTS = st.floats(1e-100, 1e100) | st.just(math.inf)
GRIDS = st.one_of(
    st.builds(Grid().changed, st.just("hex"), st.sampled_from(LAYOUTS)),
    st.builds(Grid().changed, st.just("iso"), st.sampled_from([None, *LAYOUTS]), st.sampled_from([None, 4, 8])),
    st.builds(Grid().changed, corners=st.sampled_from(["one", "always"]), diagonal=st.floats(1, 2)),
)
METHODS = st.sampled_from(
    [SolverConfig(), SolverConfig("bfs"), SolverConfig("astar", "euclidean", "binary-heap", {"weight": 1.5})]
)


def values_of(parameter):
    if isinstance(parameter, Choice):
        return st.sampled_from(parameter.options)
    if isinstance(parameter, Flag):
        return st.booleans()
    span = parameter.least, parameter.most
    return st.integers(*map(int, span)) if parameter.whole else st.floats(*span)


@st.composite
def maps(draw):
    legend = Legend().with_terrains(draw(st.lists(st.builds(Terrain, SYMBOLS, COSTS, TEXTS), max_size=4)))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    kinds = rng.integers(0, len(legend.terrains), rng.integers(1, 6, 2)).astype(np.uint8)
    kinds[-1, -1] = 0
    cell = st.just((kinds.shape[1] - 1, kinds.shape[0] - 1))
    costs = st.dictionaries(st.just("2"), COSTS)
    agents = st.lists(st.builds(Agent, TEXTS, cell, cell, METHODS, st.none() | st.integers(1, 9), costs), max_size=2)
    trapped = np.flatnonzero(rng.random(kinds.size) < 0.2)
    planner = draw(st.sampled_from(list(PLANNERS)))
    return Map(
        Ground(kinds, legend, draw(GRIDS)),
        Traps(trapped, rng.integers([2, -2, 1], [9, 3, 3], (len(trapped), 3))),
        agents=tuple(draw(agents)),
        name=draw(TEXTS),
        description=draw(TEXTS),
        distance_rate=draw(st.floats(0, 10)),
    ).changed(
        scheme=draw(st.sampled_from([None, planner.scheme])),
        planner=planner.name,
        at_goal=draw(st.sampled_from([None, "auto", "stay", "leave"])),
        params=draw(st.fixed_dictionaries({}, optional={one.name: values_of(one) for one in planner.parameters})),
        racers=draw(st.sampled_from([(), ("A*", "astar:weight=2,tie=fifo")])),
    )


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(maps())
@pytest.mark.slow
def test_any_map_comes_back_the_same(world):
    text = map_to_text(world)
    assert map_from_text(text) == world
    assert map_to_text(map_from_text(text)) == text
    plain = yaml.safe_load(text)  # and any other reader sees the same
    assert (plain.get("name", ""), plain.get("params", {})) == (world.name, world.settings.params)


def test_defaults_are_left_out():
    assert map_to_text(Map.from_array([[0, 1, 3]], "hex")) == "wayscope: 2\ngrid: hex\nterrain: |\n  #.3\n"


def test_the_plain_sample_opens_and_is_saved_as_it_is():
    path = SAMPLES / "format-1-plain.yaml"
    world = open_map(path).world
    assert (world.name, world.grid, world.layout) == ("Ambush at the ford", "hex", "even-q")
    assert world.costs[1].tolist() == [1, 1, math.inf, 1, 1, 12.5, 12.5, math.inf]
    assert world.traps.at(world.number((4, 1))) == Trap(4, 1, 2)
    assert world.agents[2] == Agent(
        "Café", (1, 0), (6, 2), SolverConfig(open_list="binary-heap"), None, {"water": math.inf}
    )
    assert map_to_text(world) == path.read_text(encoding="utf-8").replace("wayscope: 1", "wayscope: 2")


def test_the_packed_sample_opens():
    world = open_map(SAMPLES / "format-1-packed.yaml").world
    costs = [math.inf, math.inf, 12.5] + [cell % 300 / 8 or math.inf for cell in range(3, 1200)]
    cells = [cell for cell in range(1200) if cell % 10]
    assert (world.width, world.costs.ravel().tolist()) == (40, costs)
    assert world.legend.terrain(world.kinds[0, 2]).name == "water"
    assert world.traps.cells.tolist() == cells
    assert world.traps.timings.tolist() == [[cell * 100 + 2, cell % 5 - 2, cell % 2 + 1] for cell in cells]
    assert map_from_text(map_to_text(world)) == world


@pytest.mark.parametrize("side", [10, 300])
def test_different_costs_come_back_exactly(side):
    world = Map.from_array(np.random.default_rng(0).random((side, side)))
    text = map_to_text(world)
    assert map_from_text(text) == world
    assert map_to_text(map_from_text(text)) == text


def test_the_largest_map_comes_back(tmp_path):
    world = Map(Ground(np.random.default_rng(0).integers(0, 11, (4096, 4096), np.uint8)))
    save_map(world, tmp_path / "large.yaml")
    assert open_map(tmp_path / "large.yaml").world == world


def array(values, kind="uint8"):
    """A packed array, made as the manual describes it."""
    values = np.array(values, np.dtype(kind).newbyteorder("<"))
    planes = b"".join(values.tobytes()[place :: values.itemsize] for place in range(values.itemsize))
    return {"type": kind, "data": base64.b64encode(zlib.compress(planes)).decode()}


def packed(terrain=(), traps=()):
    ground = {"width": 2, "height": 1, "symbols": "#", "cost_count": 1, "costs": array([2.5], "float64")}
    timings = {"period": array([3, 4]), "phase": array([0, -1], "int32"), "active": array([1, 1])}
    return yaml.safe_dump(
        {
            "terrain": {**ground, "cells": array([1, 0], "uint16"), **dict(terrain)},
            "traps": {"count": 2, "gaps": array([0, 1]), **timings, **dict(traps)},
        }
    )


def test_another_program_can_write_the_packed_form():
    world = map_from_text(packed())
    assert (world.costs.tolist(), world.traps.at(1)) == ([[2.5, math.inf]], Trap(4, -1))


@pytest.mark.parametrize(
    ("terrain", "traps", "cause"),
    [
        ({"width": 5000, "height": 5000}, {}, "4096 x 4096"),
        ({"symbols": "?"}, {}, "symbols of the legend"),
        ({"cost_count": 10**9}, {}, "cost_count"),
        ({"costs": array([math.nan], "float64")}, {}, "not nan"),
        ({"costs": array([-1], "float64")}, {}, "not -1"),
        ({"cells": array([0, 2])}, {}, "neither"),
        ({"cells": array([0, 1], "float64")}, {}, "unknown type"),
        ({"cells": array([0])}, {}, "damaged"),
        ({"cells": array(np.zeros(100_000))}, {}, "damaged"),
        ({"cells": {"type": "uint8", "data": "not base64 é"}}, {}, "damaged"),
        ({"cells": {"type": "uint8", "data": array([0, 1])["data"][:-4]}}, {}, "damaged"),
        ({}, {"count": 3}, "count"),
        ({}, {"gaps": array([1, 0])}, "different cells"),
        ({}, {"gaps": array([1, 1])}, "different cells"),
        ({}, {"period": array([3, 0])}, "period"),
        ({}, {"active": array([4, 1])}, "active"),
    ],
)
def test_packed_contents_are_checked(terrain, traps, cause):
    with pytest.raises(WayscopeError, match=rf"line \d+: .*{cause}"):
        map_from_text(packed(terrain, traps))


def test_the_unpacked_size_is_bounded_over_all_arrays(monkeypatch):
    monkeypatch.setattr(packing, "MAX_FILE_BYTES", 20)
    with pytest.raises(WayscopeError, match="unpacked, the map is past the limit"):
        map_from_text(packed())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"agents": (Agent("Red", (0, 0), (1, 0)),)}, "in a wall"),
        ({"agents": (Agent("Red", (0, 0), (0, 0), SolverConfig("magic")),)}, "unknown algorithm"),
        ({"legend": Legend().with_terrains([Terrain(" ", 2)])}, "visible character"),
        ({"legend": Legend().with_terrains([Terrain("a", math.nan)])}, "above 0"),
        ({"scheme": "chaos"}, "unknown scheme"),
        ({"scheme": "cooperative", "planner": "wait"}, "'wait' is competitive"),
        ({"planner": "wait", "params": {"window": 8}}, "wait takes none"),
    ],
)
def test_a_save_never_writes_what_a_load_would_refuse(tmp_path, changes, cause):
    with pytest.raises(WayscopeError, match=f"cannot save .*{cause}"):
        save_map(Map.from_array([[1, 0]]).changed(**changes), tmp_path / "map.yaml")
    assert not list(tmp_path.iterdir())
