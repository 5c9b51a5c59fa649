"""The visibility graph: A* over the walls' convex corners, with an edge between every two that see each other.

A shortest route is a taut string, and a taut string bends only round such corners. The edges are found when a corner is
expanded, by following a cone of sight from polygon to polygon of the mesh (Bungiu and others 2014).
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, routine, u
from wayscope.search.algorithms.polygons.mesh import NO_EDGE, Mesh, turn
from wayscope.search.algorithms.polygons.shared import (
    REQUIRES,
    Checkpoint,
    astar_over,
    centre_of,
    on_mesh,
    refusal_of_parts,
)
from wayscope.search.algorithms.polygons.view import PolygonView, polyline
from wayscope.search.best_first import WORK_LEFT
from wayscope.search.driver import FOUND, drive
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import TIE
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import Mark, Narration
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.search.trace.view import Figures, Strokes
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map

POLYGONS_PER_EXPANSION = 4  # looking through so many takes about as long as an expansion of a grid


@part
class Sightlines(NamedTuple):
    """Its states are the mesh's vertices, and then the start and the goal. Only corners and the goal are successors."""

    state_count: int
    most_edges: int
    points: Ints  # of each state
    places: Floats  # the same, true to scale
    unit_cost: float
    is_corner: Ints
    firsts: Ints  # these five are as in `Mesh`
    starts: Ints
    ends: Ints
    twins: Ints
    owners: Ints
    home_firsts: Ints  # state s touches the polygons from `homes[home_firsts[s]]` up to the next state's
    homes: Ints
    seen_from: Ints  # the state from which each was last seen, so that none is listed twice
    cones: Ints  # a stack: each row is a portal to look through, and the states at the left and right of the view
    counts: Ints  # the search's

    @routine
    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        eye, goal, cones = self.spot(state), self.state_count - 1, self.cones
        goal_homes = self.homes[self.home_firsts[goal]], self.homes[-1]
        self.seen_from[state] = state
        count = waiting = looked_at = 0
        for polygon in self.homes[self.home_firsts[state] : self.home_firsts[state + 1]]:
            # All of a convex polygon is seen from any point of it.
            if polygon in goal_homes:
                count = self.list_seen(state, goal, states, costs, count)
            for edge in range(self.firsts[polygon], self.firsts[polygon + 1]):
                left, right = self.starts[edge], self.ends[edge]
                count = self.list_seen(state, left, states, costs, count)
                if self.twins[edge] != NO_EDGE and turn(eye, self.spot(left), self.spot(right)) > 0:
                    cones[waiting, 0], cones[waiting, 1], cones[waiting, 2] = edge, left, right
                    waiting += 1
        while waiting:
            waiting -= 1
            looked_at += 1
            polygon, left, right = self.owners[self.twins[cones[waiting, 0]]], cones[waiting, 1], cones[waiting, 2]
            if polygon in goal_homes and self.is_in_cone(state, left, right, goal):
                count = self.list_seen(state, goal, states, costs, count)
            for edge in range(self.firsts[polygon], self.firsts[polygon + 1]):
                start, end = self.starts[edge], self.ends[edge]
                if self.is_in_cone(state, left, right, start):
                    count = self.list_seen(state, start, states, costs, count)
                if self.twins[edge] != NO_EDGE and turn(eye, self.spot(start), self.spot(end)) > 0:
                    new_left = start if turn(eye, self.spot(left), self.spot(start)) > 0 else left
                    new_right = end if turn(eye, self.spot(right), self.spot(end)) < 0 else right
                    if self.is_open_cone(state, left, right, new_left, new_right):
                        cones[waiting, 0], cones[waiting, 1], cones[waiting, 2] = edge, new_left, new_right
                        waiting += 1
        self.counts[WORK_LEFT] -= looked_at // POLYGONS_PER_EXPANSION
        return count

    def spot(self, state: int) -> tuple[int, int]:
        return self.points[u(state), 0], self.points[u(state), 1]

    def is_in_cone(self, origin: int, left: int, right: int, state: int) -> bool:
        eye, point = self.spot(origin), self.spot(state)
        return turn(eye, self.spot(left), point) >= 0 and turn(eye, self.spot(right), point) <= 0

    def is_open_cone(self, origin: int, left: int, right: int, new_left: int, new_right: int) -> bool:
        """Whether a narrowed cone has any width. A line that only grazes two corners is two edges of the graph."""
        is_within = self.is_in_cone(origin, left, right, new_left) and self.is_in_cone(origin, left, right, new_right)
        return is_within and turn(self.spot(origin), self.spot(new_left), self.spot(new_right)) > 0

    def list_seen(self, origin: int, state: int, states: Ints, costs: Floats, count: int) -> int:
        if not self.is_corner[u(state)] or self.seen_from[u(state)] == origin:
            return count
        self.seen_from[u(state)] = origin
        across = self.places[u(state), 0] - self.places[u(origin), 0]
        down = self.places[u(state), 1] - self.places[u(origin), 1]
        states[count] = state
        costs[count] = self.unit_cost * np.sqrt(across * across + down * down)
        return count + 1


class Corners(NamedTuple):
    """Of each vertex of a mesh."""

    is_corner: Ints
    outward: Floats  # from a corner, away from its wall
    home_firsts: Ints
    homes: Ints


def corners_of(mesh: Mesh) -> Corners:
    """A corner is where one wall juts out. Where two walls touch, there is no way round either."""
    walls = np.flatnonzero(mesh.twins == NO_EDGE)
    along = mesh.vertices[mesh.ends[walls]] - mesh.vertices[mesh.starts[walls]]
    arriving, leaving = np.zeros((2, len(mesh.vertices), 2))
    arriving[mesh.ends[walls]] = leaving[mesh.starts[walls]] = along / abs(along).max(axis=1, keepdims=True)
    is_alone = np.bincount(mesh.starts[walls], minlength=len(mesh.vertices)) == 1
    is_corner = is_alone & (turn((0, 0), arriving.T, leaving.T) < 0)
    home_firsts = np.append(0, np.cumsum(np.bincount(mesh.starts)))
    return Corners(is_corner, arriving - leaving, home_firsts, mesh.owners[np.argsort(mesh.starts, kind="stable")])


def search_corners(problem: SearchProblem, mesh: Mesh, _: Checkpoint) -> SearchOutcome:
    world = problem.world
    corners = world.cache.get("corners", lambda: corners_of(mesh))
    ends = [centre_of(world, cell) for cell in (problem.start, problem.goal)]
    points, homes = np.vstack([mesh.vertices, ends]), [mesh.polygons_at(end) for end in ends]
    start, goal = len(points) - 2, len(points) - 1
    space = Sightlines(
        len(points),
        int(np.count_nonzero(corners.is_corner)) + 1,
        points,
        mesh.true_to_scale(points),
        world.cost_range[0],
        np.append(corners.is_corner, [False, True]),
        *(mesh.firsts, mesh.starts, mesh.ends, mesh.twins, mesh.owners),
        np.append(corners.home_firsts, len(corners.homes) + np.cumsum([len(one) for one in homes])),
        np.concatenate([corners.homes, *homes]),
        np.full(len(points), -1),
        np.empty((len(mesh.starts) + len(points), 3), np.int64),  # cones that wait do not overlap
        np.empty(0, np.int64),
    )
    task = astar_over(problem, space, space.places, start, start if problem.start == problem.goal else goal)
    task.space = space._replace(counts=task.search.counts)
    ending = drive(task, problem.budget)
    if problem.record:
        outcome = VisibilityView(points, corners).outcome_of(task, ending, NARRATION)
    else:
        outcome = task.outcome(ending, NARRATION)
    outcome.points = points[outcome.route] if ending.stop == FOUND else None
    return outcome


class VisibilityView(PolygonView):
    noun = "corner"

    def __init__(self, points: Ints, corners: Corners) -> None:
        super().__init__(points, points + np.vstack([corners.outward, np.zeros((2, 2))]))
        self.corners = self.points[:-2][corners.is_corner]

    def name_of(self, state: int, cell: int) -> str:
        ends = {len(self.points) - 2: str(self.trace.cell(cell)), len(self.points) - 1: "the goal"}
        return ends.get(state) or f"the corner by {self.trace.cell(cell)}"

    def entries_on(self, trace: Trace, events: Ints, world: Map, cell: Cell) -> Ints:
        """A corner is drawn on every cell that it is a corner of."""
        is_there: Ints = abs(self.points[trace.notes[events]] - world.geometry.to_axial(*cell)).max(axis=1) < 0.7
        return is_there

    def figures(self, replay: Replay) -> Figures:
        trace, event = replay.trace, replay.current_event
        opened = self.points[trace.notes[self.latest(replay.events_done, Mark.OPEN)]]
        figures = Figures(spots=[(self.corners, "muted"), (opened, "open")])
        if event != NO_EVENT and not replay.at_end:
            seen = replay.events_of_step()[1:]
            for events, tone in ((seen[trace.marks(seen) == 0], "faint"), (seen[trace.marks(seen) > 0], "open")):
                figures.strokes.append(
                    Strokes(self.points[self.parents[events]], self.points[trace.notes[events]], tone)
                )
            figures.strokes.append(polyline(self.points[self.lineage(event)], "path", 3))
            figures.spots.append((self.points[trace.notes[[event]]], "ring"))
        return figures

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        return [("Corners on the map", f"{len(self.corners):,}")]


NARRATION = Narration(
    pseudocode=(
        "while open is not empty:",
        "    n = pop the lowest f; close n",
        RELAXING_LINES[0],
        "    for each corner m seen from n:",
        "        new = g(n) + distance(n, m)",
        *RELAXING_LINES[3:],
    ),
    kinds=(*expansion_kinds("it has the lowest <b>{f_sum}</b> of {open_cells}"), *relaxing_kinds()),
    order="lowest f first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(("dot", "muted", "Corner"), ("line", "open", "Sight line")),
)

VISIBILITY_GRAPH = Algorithm(
    name="visibility-graph",
    title="Visibility graph",
    summary="A* over the walls' corners, joined by lines of sight",
    group="Any angle",
    guarantee="the shortest route at any angle",
    source="Lozano-Pérez and Wesley 1979",
    narration=NARRATION,
    run=partial(on_mesh, search_corners),
    is_optimal=lambda _: True,
    parameters=(TIE,),
    uses_heuristic=True,
    uses_open_list=False,
    requires=REQUIRES,
    refusal_of_parts=refusal_of_parts,
    any_angle=True,
)
