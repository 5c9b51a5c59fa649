"""The visibility graph and the navigation mesh, judged by brute force over the corners of every cell."""

import cmath
import heapq
import math
import random
import threading
from collections import defaultdict
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, shape_name
from tests.support.reference import Board, least_costs
from wayscope.explain.quiz import puzzle_at
from wayscope.search.algorithms.polygons import mesh
from wayscope.search.algorithms.polygons import mesh as meshes
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig
from wayscope.world.generators import GENERATORS
from wayscope.world.grid import Grid

NAMES = "visibility-graph", "navmesh"
TINY = 1e-7


def rounded(point):
    return round(point.real, 6) + 0.0, round(point.imag, 6) + 0.0


def side(a, b, point):
    return ((point - a) / (b - a)).imag


class Floor:
    """A board's free ground, by the outlines of its cells."""

    def __init__(self, board):
        self.board = board
        width, height = len(board.costs[0]), len(board.costs)
        cells = list(product(range(-1, width + 1), range(-2, height + 2))) + list(
            product((-2, width + 1), range(height))
        )
        self.outlines = {cell: self.outline(cell) for cell in cells}
        self.around = defaultdict(list)
        for cell, corners in self.outlines.items():
            for corner in corners:
                self.around[rounded(corner)].append(cell)
        self.corners = {rounded(one): one for cell in board.free_cells for one in self.outlines[cell]}
        self.pinches = [one for key, one in self.corners.items() if self.is_pinch(key)]

    def outline(self, cell):
        beside = self.board.ring(cell, 1)
        centre, half = self.board.centre(cell), math.pi / len(beside)
        return [centre + cmath.rect(0.5 / math.cos(half), self.board.angle(cell, other) + half) for other in beside]

    def is_pinch(self, corner):
        free = [self.board.centre(cell) for cell in self.around[corner] if self.board.is_free(cell)]
        return len(free) == 2 and abs(free[0] - free[1]) > 1.1

    def is_clear(self, a, b, cells=None):
        """Whether free cells cover all of the line, and it passes through no point where two walls touch."""
        if abs(a - b) < TINY:
            return True
        if any(abs(side(a, b, one)) < TINY and -TINY < ((one - a) / (b - a)).real < 1 + TINY for one in self.pinches):
            return False
        return covers([self.outlines[cell] for cell in self.board.free_cells], a, b)

    def shortest(self, start, goal):
        turning = [one for key, one in self.corners.items() if not all(map(self.board.is_free, self.around[key]))]
        return shortest_among([self.board.centre(start), self.board.centre(goal), *turning], self.is_clear)

    def point(self, world, axial):
        """Of a waypoint."""
        q, r = axial - np.array(world.geometry.to_axial(0, 0))
        origin = self.board.centre((0, 0))
        first = np.array(world.geometry.to_axial(0, 0))
        across, down = (
            self.board.centre(world.geometry.from_axial(*(first + step).tolist())) for step in np.eye(2, dtype=int)
        )
        return origin + q * (across - origin) + r * (down - origin)


def covers(polygons, a, b):
    stretches = []
    for corners in polygons:
        low, high = 0.0, 1.0
        for one, other in pairwise([*corners, corners[0]]):
            first, last = (side(one, other, end) + TINY for end in (a, b))
            if first < 0 and last < 0:
                break
            low = max(low, first / (first - last)) if first < 0 else low
            high = min(high, first / (first - last)) if last < 0 else high
        else:
            stretches.append((low, high))
    reached = 0.0
    for low, high in sorted(stretches):
        reached = max(reached, high) if low <= reached else reached
    return reached == 1


def shortest_among(points, is_clear):
    """From the first point to the second."""
    frontier, settled = [(0.0, 0.0, 0)], set()
    while frontier:
        _, length, place = heapq.heappop(frontier)
        if place == 1:
            return length
        if place not in settled:
            settled.add(place)
            for other, point in enumerate(points):
                if other not in settled and is_clear(points[place], point):
                    further = length + abs(point - points[place])
                    heapq.heappush(frontier, (further + abs(point - points[1]), further, other))
    return None


def random_board(shape, dice, longest):
    width, height, walls = dice.randint(2, longest), dice.randint(2, longest), dice.choice((0.1, 0.2, 0.3))
    cost = dice.choice((1.0, 2.5))
    costs = [[math.inf if dice.random() < walls else cost for _ in range(width)] for _ in range(height)]
    costs[0][0] = cost
    return Board(tuple(map(tuple, costs)), *shape, dice.choice(("never", "one"))), cost


@pytest.fixture(params=["whole", "tiled"])
def tiling(request, monkeypatch):
    if request.param == "tiled":
        monkeypatch.setattr(meshes, "MOST_UNTILED_SIDES", 0)
        monkeypatch.setattr(meshes, "TILE", 3)


@pytest.mark.usefixtures("interpreted", "tiling")
@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_their_routes_equal_brute_force_and_stay_out_of_walls(shape):
    dice = random.Random(shape_name(shape))
    for _ in range(4):
        board, cost = random_board(shape, dice, 7)
        world, floor = map_of(board), Floor(board)
        for start, goal in (dice.choices(board.free_cells, k=2) for _ in range(2)):
            least = floor.shortest(start, goal)
            assert (least is None) == (goal not in least_costs(board, start))
            for name in NAMES:
                result = ws.solve(world, start, goal, name)
                assert result.status == ("no_path" if least is None else "found")
                if least is not None:
                    points = [floor.point(world, one) for one in result.waypoints]
                    assert all(floor.is_clear(*line) for line in pairwise(points))
                    assert result.cost == pytest.approx(cost * sum(abs(a - b) for a, b in pairwise(points)))
                    assert result.cost == pytest.approx(cost * least) or (
                        name == "navmesh" and result.cost > cost * least
                    )
                    assert (tuple(result.path[0]), tuple(result.path[-1])) == (start, goal)
                    assert board.route_cost(result.path) >= 0 and result.optimal == (name != "navmesh")


@pytest.mark.usefixtures("tiling")
@pytest.mark.parametrize("shape", SHAPES[:3], ids=shape_name)
@pytest.mark.sampled
def test_the_funnel_gives_the_shortest_route_through_the_corridor(shape):
    dice = random.Random(7)
    for _ in range(40):
        board, cost = random_board(shape, dice, 11)
        start, goal = dice.choices(board.free_cells, k=2)
        result = find_route(map_of(board), start, goal, SolverConfig("navmesh"), record=True)
        if result.status == "found":
            view, floor = result.trace.view, Floor(board)
            portals = [
                [floor.point(map_of(board), np.array(end) / meshes.SCALE) for end in one] for one in view.portals
            ]
            gates = [[board.centre(start)] * 2, *portals]
            least = {(0, 0): 0.0}  # to each end of each portal, by lines that pass through all the portals between
            for (first, last), (one, other) in product(combinations(range(len(gates)), 2), product((0, 1), repeat=2)):
                a, b = gates[first][one], gates[last][other]
                if (first, one) in least and all(crosses(a, b, *gate) for gate in gates[first + 1 : last]):
                    least[last, other] = min(least.get((last, other), math.inf), least[first, one] + abs(a - b))
            assert result.cost == pytest.approx(cost * least[len(gates) - 1, 0])


def crosses(a, b, left, right):
    if min(abs(one - other) for one in (a, b) for other in (left, right)) < TINY:
        return True
    if abs(a - b) < TINY:
        return False
    is_apart = side(a, b, left) * side(a, b, right) > TINY**2 or side(left, right, a) * side(left, right, b) > TINY**2
    shares = sorted(((end - a) / (b - a)).real for end in (left, right))
    return not is_apart and shares[0] <= 1 and shares[1] >= 0


def test_they_match_the_published_any_angle_lengths(shared_data):
    """Those are between cells' corners, which are each up to √2 / 2 from a centre."""
    world = ws.load(shared_data / "anyangle" / "AcrosstheCape.map")
    lines = (shared_data / "anyangle" / "AcrosstheCape.map.scen").read_text().splitlines()[1:]
    assert len(lines) > 100
    for *_, x, y, to_x, to_y, length in map(str.split, lines):
        shortest, by_mesh = (ws.solve(world, (int(x), int(y)), (int(to_x), int(to_y)), name) for name in NAMES)
        assert abs(shortest.cost - float(length)) <= math.sqrt(2)
        assert by_mesh.cost >= shortest.cost * (1 - 1e-9)


def test_waypoints_are_floats_at_the_walls_corners():
    world = ws.Map.from_array([[1, 0, 1], [1, 1, 1]])
    for name in NAMES:
        result = ws.solve(world, (0, 0), (2, 0), name)
        assert result.to_json()["waypoints"] == [[0, 0], [0.5, 0.5], [1.5, 0.5], [2, 0]]
        assert result.cost == pytest.approx(1 + math.sqrt(2))
        assert ws.solve(ws.Map.from_array([[1, 0], [0, 1]], corners="one"), (0, 0), (1, 1), name).status == "no_path"


def test_the_example_shows_a_mesh_missing_the_shortest_route():
    world = ws.load("pillared-hall")
    shortest, by_mesh = (ws.solve(world, algorithm=name).cost for name in NAMES)
    assert by_mesh > 1.2 * shortest


@pytest.mark.parametrize("name", NAMES)
def test_what_they_cannot_take_is_named(name):
    for world, settings, words in (
        (ws.Map.from_array([[1, 2]]), {}, "needs all ground to cost the same.*use astar"),
        (ws.Map.from_array([[1, 1]], corners="always"), {}, "corners is always"),
        (ws.Map.from_array([[1, 1]]).with_heights([[0, 1]]), {}, "cannot take heights"),
        (ws.Map.from_array([[1, 1]]), {"heuristic": "manhattan"}, "use the heuristic euclidean"),
    ):
        with pytest.raises(ws.WayscopeError, match=words):
            ws.solve(world, (0, 0), (1, 0), name, **settings)


@pytest.mark.parametrize("name", NAMES)
def test_they_keep_to_their_budgets(name):
    world, cancel = ws.load("pillared-hall"), threading.Event()
    cancel.set()
    for budget, words in (
        (Budget(1e-9), "time limit"),
        (Budget(memory=99), "memory"),
        (Budget(cancel=cancel), "cancel"),
    ):
        result = find_route(world, (1, 7), (18, 4), SolverConfig(name), budget)
        assert result.status == "gave_up" and words in result.reason


@pytest.mark.parametrize(("name", "words"), [(NAMES[0], "the corner by"), (NAMES[1], "the funnel closes")])
def test_they_are_narrated_in_their_own_terms(name, words):
    result = find_route(ws.load("pillared-hall"), (1, 7), (18, 4), SolverConfig(name), record=True)
    replay, sentences = Replay(result.trace), []
    while not replay.at_end:
        replay.move_by_line(1)
        replay.trace.view.figures(replay)
        sentences.append("".join(span.text for span in narrate(replay)))
    assert any(words in sentence for sentence in sentences)
    assert replay.trace.view.counts(replay) == (result.expanded, result.generated)


@pytest.mark.slow
def test_a_mesh_is_made_where_holes_touch():
    world = GENERATORS["random"].generate(256, 256, Grid(), seed=3)
    made = mesh.mesh_of(world, lambda: None)
    (x, y), (next_x, next_y) = made.vertices[made.starts].T, made.vertices[made.ends].T
    assert (x * next_y - next_x * y).sum() == 2 * mesh.SCALE**2 * np.isfinite(world.costs).sum()


@pytest.mark.parametrize(("algorithm", "step", "cell"), [("navmesh", 0, (0, 2)), ("visibility-graph", 2, (13, 5))])
def test_the_quiz_takes_any_cell_that_a_state_is_drawn_on(algorithm, step, cell):
    world = ws.load("pillared-hall")
    agent = world.agents[0]
    replay = Replay(find_route(world, agent.start, agent.goal, SolverConfig(algorithm), record=True).trace)
    replay.go_to_step(step)
    assert puzzle_at(world, replay).judge(cell).is_right
