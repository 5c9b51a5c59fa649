"""A space that the engine has never seen, with one-way moves. Everything meets its guarantee on it, or refuses it."""

import heapq
import itertools
import random
from typing import NamedTuple

import numpy as np
import pytest

import wayscope as ws
from wayscope.agents.planners import PLANNERS
from wayscope.base.compiled import part
from wayscope.base.compiled.tiers import COMPILED, using_tier
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.world.ground import Ground
from wayscope.world.traps import Traps

pytestmark = pytest.mark.usefixtures("interpreted")


@part
class Streets(NamedTuple):
    """`lengths[a, b]` is that of the street from a to b, or 0 if there is none."""

    state_count: int
    most_edges: int
    lengths: np.ndarray

    def successors(self, state, states, costs):
        return self.streets_in(self.lengths[state, :], states, costs)

    def predecessors(self, state, states, costs):
        return self.streets_in(self.lengths[:, state], states, costs)

    def streets_in(self, line, states, costs):
        count = 0
        for other in range(self.state_count):
            if line[other]:
                states[count], costs[count] = other, line[other]
                count += 1
        return count


NEED_A_GRID = {"jps", "theta", "lazy-theta", "mod-theta", "hpa", "hpt", "mod-hpt", "direction-map"}
NEED_A_GRID |= {"visibility-graph", "navmesh"}
FIND_ANY_ROUTE = {"greedy", "dfs", "rtaa"}
# These go round traps or weigh resources. With none, the least cost is their optimum too.
SEARCHES = [(name, {}) for name in ALGORITHMS.names if name not in NEED_A_GRID]
SEARCHES += [(name, {"heuristic": "alt", "landmarks": 3}) for name in ("astar", "bidirectional", "dstar-lite")]


def town(seed, size=14):
    """Odd seeds have a one-way ring road, and so no dead ends. Junction 0 has more streets than any grid's cell."""
    dice = np.random.default_rng(seed)
    lengths = dice.choice([0.5, 1, 1, 2, 3.25], (size, size)) * (dice.random((size, size)) < 1.6 / size)
    lengths[0, dice.permutation(size)[: size - 3]] = 4
    if seed % 2:
        lengths[np.arange(size), np.roll(np.arange(size), -1)] = 1
    np.fill_diagonal(lengths, 0)
    return ws.Map(Ground.from_space(Streets(size, size, lengths))), lengths


def least_between(lengths):
    """Floyd and Warshall."""
    least = np.where(lengths > 0, lengths, np.inf)
    np.fill_diagonal(least, 0)
    for via in range(len(least)):
        least = np.minimum(least, least[:, [via]] + least[[via]])
    return least


def cost_along(lengths, states):
    costs = [1 if a == b else lengths[a, b] for a, b in itertools.pairwise(states)]
    assert all(costs), f"{states} goes against a one-way street"
    return sum(costs)


@pytest.mark.parametrize(("name", "settings"), SEARCHES, ids=str)
def test_every_search_meets_its_guarantee(name, settings):
    statuses = set()
    for seed in range(1, 12, 2) if name == "rtaa" else range(12):
        world, lengths = town(seed)
        least, fewest = least_between(lengths), least_between(np.sign(lengths))
        for start, goal in random.Random(seed).sample(list(itertools.product(range(len(least)), repeat=2)), 25):
            result = ws.solve(world, (start, 0), (goal, 0), name, **settings)
            statuses.add(result.status)
            assert result.status == ("found" if least[start, goal] < np.inf else "no_path")
            if result.status == "found":
                states = result.path[:, 0].tolist()
                assert (states[0], states[-1], result.cost) == (start, goal, cost_along(lengths, states))
                if name == "bfs":
                    assert result.steps == fewest[start, goal]
                elif name not in FIND_ANY_ROUTE:
                    assert result.cost == least[start, goal]
    assert statuses == ({"found"} if name == "rtaa" else {"found", "no_path"})


def test_it_compiles_as_a_grid_does():
    world, lengths = town(1)
    with using_tier(COMPILED):
        assert ws.solve(world, (1, 0), (0, 0)).cost == least_between(lengths)[1, 0]
        assert ws.run(world, [((1, 0), (2, 0)), ((2, 0), (3, 0))], planner="ca").status == "solved"


@pytest.mark.parametrize("name", ["multi-objective", "pareto", "spacetime"])
def test_tolls_and_traps_are_weighed(name):
    for seed in range(8):
        world, lengths = town(seed)
        tolls = np.random.default_rng(seed).choice([0, 0, 100], len(lengths))
        trapped = np.flatnonzero(tolls)
        world = world.with_resource("toll", tolls[None]).changed(traps=Traps(trapped, np.full((len(trapped), 3), 2)))
        least = least_between((lengths + tolls) * (lengths > 0))
        for goal in np.flatnonzero(least[1] < np.inf).tolist():
            assert ws.solve(world, (1, 0), (goal, 0), name).weighted_cost == least[1, goal]


def test_only_what_needs_a_grid_refuses():
    world, _ = town(1)
    assert {entry.name for entry in (*ALGORITHMS, *PLANNERS) if entry.refusal(world)} == NEED_A_GRID
    assert {entry.name for entry in HEURISTICS if not entry.refusal(world)} == {"auto", "zero", "alt", "alt-best"}
    for name, settings in (("theta", {}), ("astar", {"heuristic": "manhattan"}), ("dstar-lite", {"sight": 2})):
        with pytest.raises(ws.WayscopeError, match="needs the geometry of a grid"):
            ws.solve(world, (0, 0), (1, 0), name, **settings)
    with pytest.raises(ws.WayscopeError, match="direction-map needs the geometry"):
        ws.run(world, [((0, 0), (1, 0))], planner="direction-map")


def test_an_agent_that_moves_as_it_searches_refuses_dead_ends():
    with pytest.raises(ws.WayscopeError, match="rtaa moves before it knows its route"):
        ws.solve(town(0)[0], (0, 0), (1, 0), "rtaa")


def meet(before, after):
    swaps = any((a, b) == (d, c) for (a, b), (c, d) in itertools.combinations(zip(before, after, strict=True), 2))
    return swaps or len(set(after)) < len(after)


def least_sum_of_costs(lengths, starts, goals):
    """Dijkstra over where all agents stand, and which of them have stopped for good. None if there is no plan."""
    heap, closed = [(0, starts, (False,) * len(starts))], set()
    while heap:
        cost, places, stopped = heapq.heappop(heap)
        if all(stopped):
            return cost
        if (places, stopped) in closed:
            continue
        closed.add((places, stopped))
        options = [
            [(place, 0, True)] * bool(place == goal)
            + [(to, lengths[place, to] or 1, False) for to in (place, *np.flatnonzero(lengths[place]))] * (not done)
            for place, goal, done in zip(places, goals, stopped, strict=True)
        ]
        for choice in itertools.product(*options):
            after, costs, stopping = zip(*choice, strict=True)
            if not meet(places, after):
                heapq.heappush(heap, (cost + sum(costs), after, stopping))
    return None


@pytest.mark.parametrize("name", [name for name in PLANNERS.names if name not in NEED_A_GRID])
@pytest.mark.sampled
@pytest.mark.slow
def test_every_planner_meets_its_guarantee(name):
    solved = 0
    for seed in range(40):
        world, lengths = town(seed, size=8)
        starts, goals = (tuple(random.Random(f"{seed}{end}").sample(range(8), 3)) for end in "ab")
        least = least_sum_of_costs(lengths, starts, goals)
        plan = ws.run(world, [((a, 0), (b, 0)) for a, b in zip(starts, goals, strict=True)], planner=name)
        routes = [agent.path[:, 0].tolist() for agent in plan.agents]
        costs = [cost_along(lengths, route) for route in routes]
        ticks = [tuple(route[min(tick, len(route) - 1)] for route in routes) for tick in range(max(map(len, routes)))]
        has_conflict = any(itertools.starmap(meet, itertools.pairwise(ticks)))
        assert has_conflict == bool(plan.conflicts) <= (name == "independent")
        if name in ("auto", "cbs", "lacam"):
            assert plan.status == ("no_path" if least is None else "solved")
        if plan.status == "solved":
            solved += 1
            assert (ticks[0], ticks[-1], plan.sum_of_costs) == (starts, goals, sum(costs))
            assert name != "cbs" or plan.sum_of_costs == least
    assert solved >= 5
