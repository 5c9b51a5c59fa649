"""On levels, every search and every field is right by its guarantee, or refuses by name."""

import math
import random

import numpy as np
import pytest
import yaml

import wayscope as ws
from tests.support.levels import FEATURES, random_level
from tests.support.reference import fewest_steps, least_costs
from wayscope.base.compiled.tiers import COMPILED, using_tier
from wayscope.formats.loading import map_from_text
from wayscope.formats.scenario import read_scenario
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.world.generators import GENERATORS
from wayscope.world.grid import Grid
from wayscope.world.moves import legal_on

pytestmark = pytest.mark.usefixtures("interpreted")

MIXES = [*((feature,) for feature in FEATURES), FEATURES[:-1], FEATURES]
REFUSE = {"jps", "theta", "lazy-theta", "mod-theta", "hpa", "hpt", "mod-hpt", "visibility-graph", "navmesh"}
FIND_ANY_ROUTE = {"greedy", "dfs", "rtaa"}
SEARCHES = [(name, {}) for name in ALGORITHMS.names if name not in REFUSE]
SEARCHES += [(name, {"heuristic": "alt", "landmarks": 2}) for name in ("astar", "bidirectional", "dstar-lite")]


def trip_on(seed, features, count=2):
    board, world = random_level(seed, features)
    cells = random.Random(seed).sample(sorted(board.neighbours), count)
    return board, world.with_agent("Unit", *cells[:2], size=board.size), *cells


def test_the_known_answers(shared_data):
    for case in yaml.safe_load((shared_data.parent / "cases" / "levels.yaml").read_text()):
        world = map_from_text(yaml.safe_dump(case["map"]))
        start, goal = world.agents[0].start, world.agents[0].goal
        for name, settings in SEARCHES:
            if name not in {*FIND_ANY_ROUTE, "bfs"}:
                costs = [ws.solve(world, *ends, name, **settings).cost for ends in ((start, goal), (goal, start))]
                assert costs == [pytest.approx(case[key]) for key in ("cost", "cost_back")], (case["name"], name)


@pytest.mark.parametrize("features", MIXES, ids="+".join)
def test_every_search_meets_its_guarantee(features):
    for seed in range(16):
        board, world, start, goal = trip_on(seed, features)
        least = least_costs(board, start).get(goal)
        a_list = ("astar", {"open_list": OPEN_LISTS.names[seed % len(OPEN_LISTS.names)]})
        for name, settings in (*SEARCHES, a_list):
            if name == "rtaa" and world.level.has_one_way_moves:
                with pytest.raises(ws.WayscopeError, match="rtaa moves before it knows its route"):
                    ws.solve(world, algorithm=name)
                continue
            result, told = ws.solve(world, algorithm=name, **settings), (seed, name, settings)
            assert result.status == ("no_path" if least is None else "found"), told
            if least is not None:
                assert result.cost == pytest.approx(board.route_cost(result.path)), told
                assert name != "bfs" or result.steps == fewest_steps(board, start)[goal], told
                if result.optimal or not (name in {*FIND_ANY_ROUTE, "bfs"} or "open_list" in settings):
                    assert result.cost == pytest.approx(least), told


@pytest.mark.parametrize("feature", FEATURES)
def test_the_rest_refuse_by_name(feature):
    _, world, *_ = trip_on(0, (feature,))
    for name, settings in (*((name, {}) for name in REFUSE), ("dstar-lite", {"sight": 2})):
        with pytest.raises(ws.WayscopeError, match=f"{name}.* cannot take .*{feature}"):
            ws.solve(world, algorithm=name, **settings)


def test_tolls_are_weighed_with_portals_and_size():
    for seed in range(8):
        board, world, start, goal = trip_on(seed, FEATURES)
        least = least_costs(board, start, lambda cost: cost + 5).get(goal)
        for name in ("multi-objective", "pareto"):
            assert ws.solve(world.with_resource("toll", 5), algorithm=name).weighted_cost == pytest.approx(least)


def test_with_portals_the_heuristic_still_guides():
    world = ws.Map.from_array(np.ones((40, 40))).with_portal((2, 2), (37, 37))
    guided, blind = (ws.solve(world, (8, 8), (30, 30), name) for name in ("astar", "dijkstra"))
    assert guided.cost == pytest.approx(blind.cost) == 1 + 13 * math.sqrt(2)
    assert guided.expanded < blind.expanded / 20


@pytest.mark.parametrize("features", [(), *MIXES], ids="+".join)
@pytest.mark.sampled
def test_fields_ranges_several_goals_and_the_closest_cell(features):
    for seed in range(16):
        board, world, start, *goals = trip_on(seed, features, 4)
        from_start, field = least_costs(board, start), ws.flow_field(world, goals)
        for cell in board.neighbours:
            least = min(least_costs(board, cell).get(goal, math.inf) for goal in goals)
            assert field.cost[cell[::-1]] == pytest.approx(least)
            route = field.route(cell)
            assert (board.route_cost(route) if len(route) else math.inf) == pytest.approx(least)
        within = {(x, y): cost for (y, x), cost in np.ndenumerate(ws.reachable(world, start, 4.1)) if cost < math.inf}
        assert within == pytest.approx({cell: cost for cell, cost in from_start.items() if cost <= 4.1})
        assert (ws.solve(world, start, goals).cost or math.inf) == pytest.approx(field.cost[start[::-1]])
        fewest = min((steps for cell, steps in fewest_steps(board, start).items() if cell in goals), default=None)
        assert ws.solve(world, start, goals, "bfs").steps == fewest

        target = next((cell for cell in np.ndindex(world.width, world.height) if cell not in from_start), goals[0])
        result = ws.solve(world, start, target, closest=True)
        gaps = {cell: round(abs(board.centre(cell) - board.centre(target)), 9) for cell in from_start}
        assert result.status == ("found" if target in from_start else "partial")
        assert (gaps[tuple(result.path[-1])], result.cost) == pytest.approx(
            min((gaps[one], from_start[one]) for one in gaps)
        )


@pytest.mark.parametrize("algorithm", ["lpa", "dstar-lite"])
@pytest.mark.sampled
@pytest.mark.slow
def test_a_repair_follows_changed_costs(algorithm):
    for seed in range(16):
        board, world, start, goal = trip_on(seed, FEATURES[: 4 + seed % 2])
        replanner, dice = ws.Replanner(world, start, goal, algorithm), random.Random(seed)
        spare = sorted(set(board.free_cells) - {*board.covered(start), *board.covered(goal)})
        for _ in range(5):
            changes = {dice.choice(spare): dice.choice((0, 1, 2.5, 7))}
            replanner.solve()
            replanner.set_costs(changes)
            world = world.with_costs(changes)
            afresh = world.changed(kinds=world.kinds.copy())
            assert replanner.solve().cost == pytest.approx(ws.solve(afresh).cost)
            assert ws.solve(world).cost == pytest.approx(ws.solve(afresh).cost)
            assert (legal_on(world.ground, backward=True) == legal_on(afresh.ground, backward=True)).all()


def test_with_costs_keeps_the_rest_and_the_tables():
    world = ws.load("minefield").with_resource("fuel", 2)
    before, cell = ws.solve(world).cost, tuple(ws.solve(world).path[2])
    changed = world.with_costs({cell: 2.75})
    assert (changed.traps, changed.resources, changed.agents) == (world.traps, world.resources, world.agents)
    assert (changed.cost_at(cell), ws.solve(world).cost) == (2.75, before)
    kept = world.cache.get("table", lambda: "built", lambda old, cells: cells.tolist())
    assert (kept, world.with_costs({cell: 2.75}).cache.get("table", list, lambda old, cells: cells.tolist())) == (
        "built",
        [world.number(cell)],
    )


def test_a_field_gives_the_published_lengths(shared_data):
    scenario = read_scenario(shared_data / "movingai" / "den520d.map.scen")
    world = ws.load(scenario.find_map())
    with using_tier(COMPILED):
        for row in scenario.rows[::20]:
            assert ws.flow_field(world, row.goal).cost[row.start[::-1]] == pytest.approx(row.length, rel=1e-5)


def test_a_level_is_searched_alike_when_compiled():
    _, world, *_ = trip_on(3, FEATURES[:-1])
    interpreted = ws.solve(world)
    with using_tier(COMPILED):
        compiled = ws.solve(world)
    assert (compiled.path.tolist(), compiled.expanded) == (interpreted.path.tolist(), interpreted.expanded)


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_generated_hills_have_cliffs_and_a_route(grid):
    for seed in range(6):
        world = GENERATORS["hills"].generate(24, 20, Grid().changed(grid), seed=seed)
        assert abs(np.diff(world.heights.astype(int))).max() >= 2
        assert ws.solve(world).steps >= 10
