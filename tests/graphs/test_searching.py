"""Every algorithm and planner on graphs, judged by NetworkX and by the textbook's figures."""

import random
from itertools import pairwise

import networkx as nx
import pytest

import wayscope as ws
from wayscope.agents.planners import PLANNERS
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig

pytestmark = pytest.mark.usefixtures("interpreted")
ROMANIA = ws.load("romania")
ON_GRAPHS = [one.name for one in ALGORITHMS if not one.refusal(ROMANIA)]
FIND_ANY_ROUTE = {"greedy", "dfs", "rtaa", "bfs"}


def random_graph(seed, costs=(0, 0, 1, 2, 2.5, 7), table=None):
    """Directed, with parallel edges and loops; and the same for NetworkX."""
    dice = random.Random(seed)
    names = [f"n{number}" for number in range(dice.randint(2, 9))]
    edges = [(*dice.choices(names, k=2), dice.choice(costs)) for _ in range(dice.randint(1, 3 * len(names)))]
    positions = {name: (dice.randint(0, 9), dice.randint(0, 9)) for name in names}
    peer = nx.MultiDiGraph()
    peer.add_nodes_from(names)
    peer.add_weighted_edges_from(edges if seed % 3 else edges + [(b, a, cost) for a, b, cost in edges])
    true = nx.shortest_path_length(peer, target=names[-1], weight="weight")
    h = table and {name: round(true.get(name, 5) * dice.uniform(0, table) - 0.005, 2) for name in names}
    h = h and {name: max(value, 0) for name, value in h.items()}
    return ws.Graph.from_edges(edges, bool(seed % 3), positions, h, h and names[-1]), peer


def cost_along(peer, path):
    return sum(1 if a == b else min(edge["weight"] for edge in peer[a][b].values()) for a, b in pairwise(path))


def check(graph, peer, start, goal, name, **settings):
    """Return the result, or None if it is refused for a reason that it declares."""
    try:
        result = ws.solve(graph, start, goal, name, **settings)
    except ws.WayscopeError as error:
        assert any(words in str(error) for words in ("more than 0", "strand it", "consistent", "from the start")), error
        return None
    assert (result.status == "found") == nx.has_path(peer, start, goal), result.reason
    if result.status == "found":
        assert (result.path[0], result.path[-1]) == (start, goal)
        assert result.cost == pytest.approx(cost_along(peer, result.path))
        if result.optimal and name != "bfs":
            assert result.cost == pytest.approx(nx.shortest_path_length(peer, start, goal, "weight"))
    return result


@pytest.mark.parametrize(
    ("name", "cost", "expanded"),
    [
        ("astar", 418, "Arad Sibiu Rimnicu Fagaras Pitesti Bucharest"),
        ("greedy", 450, "Arad Sibiu Fagaras Bucharest"),
        (
            "dijkstra",
            418,
            "Arad Zerind Timisoara Sibiu Oradea Rimnicu Lugoj Fagaras Mehadia Pitesti Craiova Drobeta Bucharest",
        ),
    ],
)
def test_romania_expands_what_the_textbook_does(name, cost, expanded):
    result = find_route(ROMANIA, "Arad", "Bucharest", SolverConfig(name), record=True)
    trace = result.trace
    assert [str(trace.cell(node)) for node in trace.states[trace.step_ends[:-1]]] == expanded.split()
    assert result.cost == cost


@pytest.mark.parametrize("name", ON_GRAPHS)
@pytest.mark.sampled
def test_every_search_agrees_with_networkx(name):
    found = 0
    for seed in range(60):
        graph, peer = random_graph(seed, *[(1, 2, 2.5, 7)] * (seed % 2))
        for start, goal in (random.Random(seed + turn).choices(graph.nodes, k=2) for turn in range(3)):
            if (result := check(graph, peer, start, goal, name)) and result.status == "found":
                found += 1
                assert result.optimal or name in FIND_ANY_ROUTE
                assert name != "bfs" or result.steps == nx.shortest_path_length(peer, start, goal)
    assert found > 20


@pytest.mark.parametrize("name", [name for name in ON_GRAPHS if ALGORITHMS[name].uses_heuristic])
@pytest.mark.parametrize("most", [1, 2], ids=["admissible", "overestimating"])
@pytest.mark.sampled
def test_no_table_makes_a_search_claim_too_much(name, most):
    for seed in range(150):
        graph, peer = random_graph(seed, (1, 2, 2.5, 7, 0)[: 4 + seed % 2], table=most)
        for heuristic in ("auto", "table"):
            result = check(graph, peer, "n0", list(peer)[-1], name, heuristic=heuristic)
            if result and result.status == "found" and most == 1:
                assert result.optimal or name in FIND_ANY_ROUTE


@pytest.mark.parametrize(
    "settings", [*({"open_list": name} for name in OPEN_LISTS.names), {"heuristic": "alt"}], ids=str
)
@pytest.mark.sampled
def test_every_open_list_takes_a_graph(settings):
    for seed in range(30):
        graph, peer = random_graph(seed, [(0, 0, 1, 2.5, 7), (0,)][seed % 5 == 0], table=seed % 2 or None)
        assert check(graph, peer, "n0", list(peer)[-1], "astar", **settings)


def test_an_inconsistent_table_needs_reopening():
    graph = ws.load("reopening")
    found = [(result.cost, result.optimal) for result in (ws.solve(graph), ws.solve(graph, reopen=False))]
    assert found == [(7, True), (8, False)]
    for name in sorted(set(ON_GRAPHS) - FIND_ANY_ROUTE):
        assert ws.solve(graph, algorithm=name).cost == 7, name


@pytest.mark.parametrize("name", ON_GRAPHS)
def test_every_step_is_narrated_with_names(name):
    replay = Replay(find_route(ROMANIA, "Arad", "Bucharest", SolverConfig(name), record=True).trace)
    said = ""
    while not replay.at_end:
        replay.move_by_line(1)
        said += "".join(span.text for span in narrate(replay))
    assert "Sibiu" in said and ", 0)" not in said


def test_resources_lie_on_edges():
    graph = ws.load("whiston-resources")
    result = ws.solve(graph)
    assert (result.path, result.resources) == (["A", "C", "D"], {"fuel": 6, "food": 3, "toll": 4})
    assert result.weighted_cost == pytest.approx(6 / 10 + 3 / 7 + 4 / 3, rel=1e-5)
    front = ws.solve(graph, algorithm="pareto", objectives=["fuel", "food"]).front
    assert sorted((one.resources["fuel"], one.resources["food"]) for one in front) == [(3, 6), (6, 3)]


@pytest.mark.parametrize("name", [one.name for one in PLANNERS if not one.refusal(ROMANIA)])
def test_every_planner_gives_legal_routes(name):
    solved = 0
    for seed in range(40):
        graph, peer = random_graph(seed)
        starts, goals = (random.Random(f"{seed}{end}").sample(graph.nodes, 2) for end in "ab")
        plan = ws.run(graph, list(zip(starts, goals, strict=True)), planner=name, time_limit=5)
        first, second = routes = [agent.path for agent in plan.agents]
        costs = [cost_along(peer, route) for route in routes]
        ticks = [[route[min(tick, len(route) - 1)] for route in routes] for tick in range(max(len(first), len(second)))]
        meet = any(now[0] == now[1] or now == before[::-1] for before, now in pairwise(ticks))
        assert meet == bool(plan.conflicts) <= (name == "independent")
        if plan.status == "solved":
            solved += 1
            assert (ticks[-1], plan.sum_of_costs) == (goals, pytest.approx(sum(costs)))
    assert solved >= 5


def test_a_race_and_networkx_take_names():
    graph = ws.Graph.from_networkx(nx.grid_2d_graph(3, 3))
    assert ws.solve(graph, (0, 0), (2, 2)).cost == 4
    assert ws.solve(ws.Graph.from_edges([(1, 2, 3)]), "1", 2).path == ["1", "2"]
    race = ws.race(ROMANIA, algorithms=["astar", "greedy"])
    assert sorted(racer.result.cost for racer in race.line_up) == [418, 450]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ws.Graph.from_edges([("A", "B", -1)]), r"edges\[0\]: a cost must be a number of 0 or more"),
        (lambda: ws.Graph.from_edges([("A", "B", float("nan"))]), "a cost must be"),
        (lambda: ws.Graph.from_edges([("A", "B", 1, {"fuel": 1}), ("A", "B", 2)]), "put a node on one"),
        (lambda: ws.solve(ROMANIA, "Arad", "Bucarest"), "did you mean 'Bucharest'"),
        (lambda: ws.solve(ROMANIA, "Arad", "Iasi", heuristic="table"), "to 'Bucharest'.*use the heuristic euclidean"),
        (lambda: ws.solve(ROMANIA, algorithm="jps"), "jps needs the geometry of a grid.*use astar"),
        (lambda: ws.solve(ROMANIA, heuristic="octile"), "octile needs the geometry of a grid"),
        (lambda: ws.load("romania", moves=4), "moves is for a grid"),
        (lambda: ws.flow_field(ROMANIA, "Arad"), "is for a grid"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ws.WayscopeError, match=words):
        call()
