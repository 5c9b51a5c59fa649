"""Graphs as files, and through the commands, plug-ins and studies."""

import csv
import random
from pathlib import Path

import networkx as nx
import pytest

import wayscope as ws
from tests.support.commands import wayscope

pytestmark = pytest.mark.usefixtures("interpreted", "own_folder")
AWKWARD = ["São Paulo", "no", "1", "1.0", "a: b", "x,y", "#1", "<&>", "null", '"q"', "=sum", "[z]"]


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arcs_of(graph):
    network = graph.network
    rows = zip(network.ends.tolist(), network.costs.tolist(), network.one_way.tolist(), strict=True)
    arcs = [(a, b, cost) for ends, cost, one_way in rows for a, b in [ends, ends[::-1]][: 2 - one_way]]
    return sorted((network.names[a], network.names[b], cost) for a, b, cost in arcs)


@pytest.mark.parametrize("suffix", [".yaml", ".graphml", ".csv", ".gr"])
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.sampled
def test_a_graph_round_trips(suffix, seed):
    dice = random.Random(seed)
    names = list(map(str, range(1, 9))) if suffix == ".gr" else dice.sample(AWKWARD, 8)
    edges = [(a, b, dice.choice((0, 1, 2.5, 1e-7))) for a, b in zip(names, names[1:] + names[:3], strict=False)]
    positions = {name: (dice.randint(-9, 9), dice.randint(0, 9)) for name in names}
    graph = ws.Graph.from_edges(edges, bool(seed % 2), positions, {names[0]: 1.5}, names[-1], name="g")
    ws.save(graph, "first.yaml")
    assert ws.load("first.yaml") == graph
    assert wayscope("convert", "first.yaml", f"g{suffix}").status == 0
    again = ws.load(f"g{suffix}")
    assert arcs_of(again) == arcs_of(graph)
    assert suffix not in (".yaml", ".graphml") or again.network.has_same_parts(graph.network)


def test_graphml_agrees_with_networkx():
    peer = nx.gnm_random_graph(12, 30, seed=1, directed=True)
    nx.set_edge_attributes(peer, {edge: sum(edge) / 2 for edge in peer.edges}, "weight")
    nx.write_graphml(peer, "theirs.graphml")
    expected = sorted((str(a), str(b), cost) for a, b, cost in peer.edges(data="weight"))
    assert arcs_of(ws.load("theirs.graphml")) == expected
    wayscope("convert", "theirs.graphml", "ours.graphml")
    assert sorted(nx.read_graphml("ours.graphml").edges(data="weight")) == expected


@pytest.mark.parametrize(
    "data",
    [
        b"from,to,cost\nA,B,2.5\nB,C,1\n",
        b"\xef\xbb\xbfFrom;To;Cost\r\nA;B;2,5\r\nB;C;1\r\n;;\r\n",
        "source\ttarget\tweight\nA\tB\t2.5\nB\tC\t1".encode("utf-16"),
        b"A, B, 2.5\nB, C, 1\n\n",
    ],
)
def test_a_csv_reads_as_people_save_it(data):
    Path("roads.csv").write_bytes(data)
    assert ws.solve(ws.load("roads.csv"), "A", "C").cost == 3.5


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.yaml", "wayscope: 2\nedges:\n  - [A, B, 1]\n  - [B, C, -1]\n", "line 4.*0 or more"),
        ("a.yaml", "wayscope: 2\nedges:\n  - [A, B, .nan]\n", "line 3.*0 or more"),
        ("a.yaml", "wayscope: 2\nedges: [[Arad, B]]\nagents:\n  - {start: Arrad, goal: B}\n", "line 4.*mean 'Arad'"),
        ("a.yaml", "wayscope: 2\nmoves: 4\nedges: [[A, B]]\n", "line 2: 'moves' is for a grid"),
        ("a.csv", "from,to,cost\nA,B,1\nB,C,-2\n", "line 3.*0 or more"),
        ("a.gr", "p sp 2 2\na 1 2 3\n", "may be cut short"),
        ("a.gr", "p sp 2 1\na 1 2 -3\n", "line 2.*0 or more"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(name, text, words):
    Path(name).write_text(text)
    with pytest.raises(ws.WayscopeError, match=words):
        ws.load(name)


@pytest.mark.slow
def test_a_road_network_agrees_with_networkx(shared_data):
    path = shared_data / "graphs" / "south_seattle_car.gr"
    peer = nx.MultiDiGraph()
    rows = (line.split() for line in path.read_text().splitlines() if line.startswith("a "))
    peer.add_weighted_edges_from((a, b, float(cost)) for _, a, b, cost in rows)
    start = next(iter(peer))
    graph, least = ws.load(path), nx.single_source_dijkstra_path_length(peer, start)
    goal = list(least)[3000]
    assert ws.solve(graph, start, goal, "dijkstra").cost == pytest.approx(least[goal])
    assert (
        "only a graph of up to 500 is laid out"
        in wayscope("render", path, "--from", start, "--to", goal, "-o", "a.png").refusal
    )


def test_the_commands_take_names():
    assert wayscope("solve", "romania", "--from", "Sibiu", "--to", "Iasi", "--json").json["path"][-2:] == [
        "Vaslui",
        "Iasi",
    ]
    assert wayscope("solve", "romania", "--steps", "steps.csv").status == 0
    rows = list(csv.DictReader(Path("steps.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["node"], row["f"]) for row in rows[:2]] == [("Arad", "366"), ("Sibiu", "393")]
    assert wayscope("run", "junction", "--json").json["agents"][0]["path"][-2:] == ["X", "G1"]
    assert wayscope("race", "romania", "-a", "astar", "-a", "greedy", "--json").status == 0
    for name in ("romania", "junction"):
        assert wayscope("render", name, "-o", f"{name}.png").status == 0
    assert "is for a grid" in wayscope("solve", "romania", "--moves", 4).refusal
    assert "for a graph, the name must end in" in wayscope("convert", "romania", "a.tmx").refusal


def test_a_study_takes_a_graph():
    Path("s.yaml").write_text(
        "study: 1\nname: Roads\nmaps: [romania]\nqueries: 5\ncross: {algorithm: [astar, greedy]}\n"
    )
    assert wayscope("study", "s.yaml", "-o", "out", "--jobs", 1).status == 0
    rows = list(csv.DictReader(Path("out/results.csv").read_text("utf-8-sig").splitlines()))
    assert [row["status"] for row in rows] == ["found"] * 10


def test_a_plug_in_sees_names():
    Path("mine.py").write_text(
        "import wayscope as ws\n\n"
        "@ws.algorithm('downhill')\n"
        "def downhill(search):\n"
        "    route = [search.start]\n"
        "    while route[-1] != search.goal:\n"
        "        route.append(min((node for node, _ in search.neighbours(route[-1])), key=search.h))\n"
        "    assert route[1] == 'Sibiu'\n"
        "    return route\n"
    )
    assert wayscope("solve", "romania", "--plugin", "mine.py", "-a", "downhill", "--json").json["cost"] == 450


@pytest.mark.parametrize(
    ("text", "there", "back"),
    [
        ("Source,Target,Type,Id,Weight\nS,G,Directed,0,4\n", 4, None),
        ("Source,Target,Type,Id\nS,G,Undirected,7\n", 1, 1),
        ("from,to,cost (km)\nS,G,4\n", 4, 4),
        ("from,to,road,minutes\nS,G,A1,4\n", 4, 4),
        (
            '<graphml xmlns:y="y"><graph edgedefault="directed"><node id="S"/><node id="G"/><edge source="S" '
            'target="G"><data key="d"><y:Arrows source="none" target="none"/></data></edge></graph></graphml>',
            1,
            1,
        ),
    ],
)
def test_other_programs_directions_and_costs_are_heeded(text, there, back):
    Path(name := "a.graphml" if text.startswith("<") else "a.csv").write_text(text)
    graph = ws.load(name)
    assert (ws.solve(graph, "S", "G").cost, ws.solve(graph, "G", "S").cost) == (there, back)


def test_a_node_may_be_named_like_a_cell():
    nx.write_graphml(nx.grid_2d_graph(3, 3), "grid.graphml")
    outcome = wayscope("solve", "grid.graphml", "--from", "(0, 0)", "--to", "(2, 2)", "--to", "(2, 1)", "--json")
    assert outcome.json["path"][-1] == "(2, 1)"
