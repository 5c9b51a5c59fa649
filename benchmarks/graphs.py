"""Dijkstra on a road network against other libraries, the mesh against Theta*, and frames on a large graph."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pygame

import wayscope as ws
from benchmarks.window import frame_times, panning, playing, print_frames, zooming
from wayscope.editor.edits.agents import with_an_agent
from wayscope.formats.config import load_settings

QUERIES, REPEATS, SIDE = 40, 3, 224


def run(data: Path) -> None:
    _roads(data / "graphs" / "south_seattle_car.gr")
    _mesh(data / "anyangle" / "AcrosstheCape.map")
    _frames()


def _race(sides: dict[str, Callable[..., Any]], queries: Sequence[Any]) -> tuple[dict[str, float], dict[str, Any]]:
    """Each side's mean milliseconds, with every query at its best; and its answers."""
    times, answers = ({name: np.full(len(queries), np.inf) for name in sides} for _ in range(2))
    for _ in range(REPEATS):
        for name, side in sides.items():
            for place, query in enumerate(queries):
                began = time.perf_counter()
                answers[name][place] = side(*query)
                times[name][place] = min(times[name][place], 1000 * (time.perf_counter() - began))
    return {name: one.mean() for name, one in times.items()}, answers


def _roads(path: Path) -> None:
    import networkx
    import rustworkx
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    graph = ws.load(path)
    network = graph.network
    assert network
    arcs, names = network.space.outgoing, network.names
    edges = list(zip(network.arc_tails.tolist(), arcs.heads.tolist(), arcs.weights.tolist(), strict=True))
    plain, rusty = networkx.DiGraph(), rustworkx.PyDiGraph()
    plain.add_weighted_edges_from(edges)
    rusty.extend_from_weighted_edge_list(edges)
    matrix = csr_array((arcs.weights, arcs.heads, arcs.firsts.astype(np.int32)), shape=(len(names),) * 2)
    joined = sorted(max(networkx.strongly_connected_components(plain), key=len))
    sides: dict[str, Callable[..., Any]] = {
        "Wayscope": lambda a, b: ws.solve(graph, names[a], names[b], "dijkstra").cost,
        "NetworkX": lambda a, b: networkx.single_source_dijkstra(plain, a, b)[0],
        "rustworkx": lambda a, b: rustworkx.dijkstra_shortest_path_lengths(rusty, a, float, b)[b],
        "SciPy": lambda a, b: dijkstra(matrix, indices=a)[b],
    }
    times, costs = _race(sides, np.random.default_rng(0).choice(joined, (QUERIES, 2), replace=False).tolist())
    print(f"Dijkstra between {QUERIES} random pairs of {path.stem} ({graph.geometry.describe()}), in ms:")
    for name, ms in times.items():
        assert np.allclose(costs[name], costs["Wayscope"]), f"{name} finds other costs"
        print(f"{name:<12}{ms:>8.2f}{ms / times['Wayscope']:>8.1f}x")


def _mesh(path: Path) -> None:
    rows = [line.split()[4:8] for line in path.with_suffix(".map.scen").read_text().splitlines()[1:]]
    queries = np.array(rows, int).reshape(-1, 2, 2).tolist()
    ws.solve(ws.load(path), queries[0][0], queries[0][1], "navmesh")  # which loads the compiled code
    world, began = ws.load(path), time.perf_counter()
    ws.solve(world, queries[0][0], queries[0][1], "navmesh")
    print(f"\nThe mesh of {path.stem} takes {time.perf_counter() - began:.2f} s. Its {len(queries)} queries, in ms:")
    names = "theta", "navmesh", "visibility-graph"
    times, costs = _race({name: lambda a, b, name=name: ws.solve(world, a, b, name).cost for name in names}, queries)
    for name, ms in times.items():
        excess, ratio = costs[name] / costs["visibility-graph"] - 1, times["theta"] / ms
        print(f"{name:<18}{ms:>6.2f}{ratio:>6.1f}x, {excess.mean():.1%} longer, {excess.max():.0%} at most")


def _frames() -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    points = np.indices((SIDE, SIDE)).reshape(2, -1).T + np.random.default_rng(0).uniform(-0.3, 0.3, (SIDE**2, 2))
    edges = [
        (node, node + step) for node in range(SIDE**2 - SIDE) for step in (1, SIDE) if (node + step) % SIDE or step > 1
    ]
    graph = with_an_agent(ws.Graph.from_edges(edges, positions=dict(enumerate(points.tolist()))))
    print(f"\n{graph.geometry.describe():<32}{'median':>8}{'99th':>8}{'worst':>8}{'under':>8}")
    for activity in (panning, zooming, playing):
        print_frames(activity.__name__, frame_times(load_settings(), graph, activity))
