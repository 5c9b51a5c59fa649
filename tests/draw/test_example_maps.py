"""The example maps load, save, and teach what their descriptions say."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import expansion_order
from wayscope.api import ask
from wayscope.search.driver import Budget
from wayscope.world.agent import SolverConfig
from wayscope.world.scorer import trap_hit_ticks
from wayscope.world.traps import Traps

FOLDER = Path(__file__).resolve().parents[2] / "maps"
FILES = sorted(FOLDER.glob("*.yaml"))


def example(name):
    return ws.load(FOLDER / f"{name}.yaml")


def recorded(world, algorithm=None):
    return ask(world, None, None, SolverConfig(algorithm, None, None, {})).answer(Budget(60), record=True)


def terrains_of(world, cells):
    return {world.legend.terrains[world.kinds[y, x]].name for x, y in cells}


def jumps(result):
    """How many expansions are not beside the one before, on a grid with four moves."""
    return int((np.abs(np.diff(expansion_order(result), axis=0)).sum(axis=1) > 1).sum())


def test_there_are_several_to_a_grid():
    counts = Counter(ws.load(file).grid for file in FILES)
    assert min(counts[grid] for grid in ("square", "iso", "hex")) >= 4


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
@pytest.mark.sampled
@pytest.mark.usefixtures("compiled_with_all")
def test_an_example_has_a_route_and_saves_to_the_same_map(file, tmp_path):
    world = ws.load(file)
    ws.save(world, tmp_path / "copy.yaml")
    assert ws.load(tmp_path / "copy.yaml") == world
    assert world.name and world.description
    assert ws.solve(world).status == "found"


def test_old_quarry_leads_straight_to_the_pit_then_round_its_shore_to_the_gap():
    world = example("old-quarry")
    result, (x, y) = recorded(world), world.agents[0].start
    assert result.algorithm == "astar"
    assert expansion_order(result)[:8] == [(x + step, y) for step in range(8)]
    assert "water" in terrains_of(world, [(column, y) for column in range(world.width)])
    assert not {"water", "mud"} & terrains_of(world, result.path)
    assert "mud" in terrains_of(world, result.path - (0, 1))
    assert [19, 11] in result.path.tolist()


def test_greedy_trap_more_than_doubles_the_cost():
    world = example("greedy-trap")
    greedy, best = ws.solve(world), ws.solve(world, algorithm="astar")
    assert greedy.algorithm == "greedy"
    assert greedy.cost > 2 * best.cost
    assert not any(6 <= x <= 20 and 3 <= y <= 12 for x, y in best.path)


def test_hedge_maze_makes_depth_first_back_out_of_many_dead_ends():
    world = example("hedge-maze")
    deep, broad = recorded(world), recorded(world, "bfs")
    assert deep.algorithm == "dfs"
    assert 6 <= jumps(deep) < deep.expanded / 5
    assert deep.expanded > 2 * deep.steps
    assert jumps(broad) > broad.expanded / 2


def test_castle_road_is_longer_and_cheaper_than_swimming():
    world = example("castle-road")
    cheap, short = ws.solve(world), ws.solve(world, algorithm="bfs")
    assert cheap.algorithm == "astar"
    assert cheap.steps > short.steps and cheap.cost < short.cost
    assert "road" in terrains_of(world, cheap.path) and "water" not in terrains_of(world, cheap.path)
    assert "water" in terrains_of(world, short.path)


def test_river_delta_is_crossed_at_the_ford_and_astar_looks_at_far_less():
    world = example("river-delta")
    even, aimed = recorded(world), ws.solve(world, algorithm="astar")
    assert even.algorithm == "dijkstra"
    assert terrains_of(world, even.path) & {"sand", "marsh", "water"} == {"sand"}
    order = expansion_order(even)
    assert order.index((11, 2)) < order.index((8, 7))  # over the ford before it is through the much nearer marsh
    assert aimed.cost == even.cost and aimed.expanded < even.expanded / 2


def test_blinking_pass_has_traps_that_fire_and_do_not_bend_the_route():
    world = example("blinking-pass")
    result = ws.solve(world)
    crossed = sum(world.traps.at(world.number(cell)) is not None for cell in result.path.tolist())
    assert result.algorithm == "astar"
    assert 0 < result.trap_hits < crossed
    assert np.array_equal(result.path, ws.solve(world.changed(traps=Traps())).path)


def test_skerries_are_passed_in_a_few_lines_for_less_than_the_grids_best():
    world = example("skerries")
    straight, on_the_grid = ws.solve(world), ws.solve(world, algorithm="astar")
    assert straight.algorithm == "theta" and 3 <= len(straight.waypoints) <= 5
    assert on_the_grid.optimal and straight.cost < on_the_grid.cost


def test_trap_gauntlet_is_run_through_swerved_round_or_waited_out():
    world = example("trap-gauntlet")
    racers = {racer.algorithm: racer for racer in ws.race(world).racers}
    blind, swerving, waiting = (racers[name].path for name in ("astar", "mod-hpt", "spacetime"))
    gate = {(7, 7), (9, 7)}
    assert len(blind) == ws.solve(world, algorithm="bfs").steps + 1
    assert {tuple(cell) for cell in blind[trap_hit_ticks(world, blind)]} > gate
    assert {tuple(cell) for cell in swerving[trap_hit_ticks(world, swerving)]} == gate
    assert np.diff(swerving, axis=0).any(axis=1).all() and not np.diff(waiting, axis=0).any(axis=1).all()
    assert racers["spacetime"].trap_hits == 0
