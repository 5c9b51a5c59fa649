"""The navigation mesh: A* over convex polygons chooses a corridor, and a funnel then pulls the route taut within it.

A* can only guess what crossing a polygon costs: here, the way from its centre to the middle of a portal. So the
corridor that it chooses may not be the one that holds the shortest route.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled.clock import work_clock
from wayscope.base.prose import counted
from wayscope.search.algorithms.polygons.mesh import NO_EDGE, SCALE, Mesh, turn
from wayscope.search.algorithms.polygons.shared import (
    REQUIRES,
    Checkpoint,
    Point,
    astar_over,
    centre_of,
    on_mesh,
    refusal_of_parts,
)
from wayscope.search.algorithms.polygons.view import PolygonView, polyline
from wayscope.search.best_first import ARRIVED, NO_PARENT, PASSED_CLOSED
from wayscope.search.driver import FOUND, drive
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import TIE
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import with_room_for
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.search.trace.view import Areas, Figures, Strokes
from wayscope.world.graphs.space import Arcs, GraphSpace
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map

# The funnel's kinds of event.
NARROWED, UNCHANGED, TURNED, FINISHED = range(PASSED_CLOSED + 1, PASSED_CLOSED + 5)
LEFT, RIGHT = 0, 1
STEPS_PER_CHECKPOINT = 4096


class FunnelStep(NamedTuple):
    kind: int
    portal: int  # the one that was looked at
    apex: Point  # where the route last bent
    left: Point  # all that lies between these two can be seen from there
    right: Point


def funnel(start: Point, portals: list[tuple[Point, Point]]) -> Iterator[FunnelStep]:
    """Each portal is its left and right end, and the last is the goal. The route bends wherever the apex moves."""
    apex, sides, side_portals = start, [start, start], [-1, -1]
    portal = 0
    while portal < len(portals):
        kind = UNCHANGED
        for side, other, inward in ((LEFT, RIGHT, 1), (RIGHT, LEFT, -1)):
            end = portals[portal][side]
            if inward * turn(apex, sides[side], end) < 0:  # it would widen the funnel
                continue
            if inward * turn(apex, sides[other], end) > 0:  # it would cross the other side, so bend round that
                apex = sides[other]
                yield FunnelStep(TURNED, portal, apex, apex, apex)
                portal = side_portals[other]
                sides, side_portals = [apex, apex], [portal, portal]
                break
            kind = NARROWED if end != sides[side] else kind
            sides[side], side_portals[side] = end, portal
        else:
            yield FunnelStep(FINISHED if portal == len(portals) - 1 else kind, portal, apex, *sides)
        portal += 1


class PolygonGraph(NamedTuple):
    """A state for each polygon, and an arc for each portal. The mesh's edges stand in for a graph's."""

    centres: Floats
    places: Floats  # the same, true to scale
    arcs: Arcs
    opposites: Ints  # of each arc
    middles: Floats  # of each arc's portal, true to scale
    halves: Floats  # the length of each arc up to there


def polygon_graph(mesh: Mesh) -> PolygonGraph:
    centres = np.add.reduceat(mesh.vertices[mesh.starts], mesh.firsts[:-1]) / np.diff(mesh.firsts)[:, None]
    portals = np.flatnonzero(mesh.twins != NO_EDGE)
    places = mesh.true_to_scale(centres)
    middles = mesh.true_to_scale((mesh.vertices[mesh.starts[portals]] + mesh.vertices[mesh.ends[portals]]) / 2)
    halves = np.hypot(*(middles - places[mesh.owners[portals]]).T)
    opposites = np.searchsorted(portals, mesh.twins[portals])
    heads = mesh.owners[mesh.twins[portals]].astype(np.int32)
    firsts = np.searchsorted(portals, mesh.firsts)
    arcs = Arcs(firsts, heads, halves + halves[opposites], portals.astype(np.int32), NO_EDGE)
    return PolygonGraph(centres, places, arcs, opposites, middles, halves)


def search_polygons(problem: SearchProblem, mesh: Mesh, checkpoint: Checkpoint) -> SearchOutcome:
    world = problem.world
    graph = world.cache.get("polygon graph", lambda: polygon_graph(mesh))
    start, goal = centre_of(world, problem.start), centre_of(world, problem.goal)
    homes = mesh.polygons_at(start), mesh.polygons_at(goal)
    first, last = next(((one, one) for one in homes[0] if one in homes[1]), (homes[0][0], homes[1][0]))

    # In their own polygons, the start and the goal stand in for the centres.
    places, halves = graph.places.copy(), graph.halves.copy()
    for polygon, point in ((first, start), (last, goal)):
        own = slice(*graph.arcs.firsts[polygon : polygon + 2])
        places[polygon] = mesh.true_to_scale(np.array(point))
        halves[own] = np.hypot(*(graph.middles[own] - places[polygon]).T)
    arcs = graph.arcs._replace(weights=(halves + halves[graph.opposites]) * world.cost_range[0])
    space = GraphSpace(len(mesh), max(int(np.diff(arcs.firsts).max()), 1), arcs, arcs)
    task = astar_over(problem, space, places, first, last)
    ending = drive(task, problem.budget)

    began = work_clock()
    corridor = task.route() if ending.stop == FOUND else np.empty(0, np.int64)
    portals = [*_portals_along(mesh, corridor), (goal, goal)] if len(corridor) else []
    steps = []
    for step in funnel(start, portals):
        steps.append(step)
        if not len(steps) % STEPS_PER_CHECKPOINT:
            checkpoint()
    ending.seconds += work_clock() - began

    if problem.record:
        recorder = with_room_for(task.search.recorder, len(steps), problem.budget.trace_memory)
        for step in steps:
            recorder.note(step.kind, corridor[step.portal], NO_PARENT, 0.0, 0.0)
        task.search = task.search._replace(recorder=recorder)
        centres = graph.centres.copy()
        centres[first], centres[last] = start, goal
        outcome = NavmeshView(mesh, centres, corridor, start, portals, steps).outcome_of(task, ending, NARRATION)
    else:
        outcome = task.outcome(ending, NARRATION)
    outcome.points = np.array([start, *_bends(steps), goal]) if steps else None
    return outcome


def _portals_along(mesh: Mesh, corridor: Ints) -> list[tuple[Point, Point]]:
    counts = mesh.firsts[corridor[:-1] + 1] - mesh.firsts[corridor[:-1]]
    edges = np.repeat(mesh.firsts[corridor[:-1] + 1] - np.cumsum(counts), counts) + np.arange(counts.sum())
    twins = mesh.twins[edges]
    edges = edges[(twins != NO_EDGE) & (mesh.owners[twins] == np.repeat(corridor[1:], counts))]
    lefts, rights = (map(tuple, mesh.vertices[ends[edges]].tolist()) for ends in (mesh.starts, mesh.ends))
    return list(zip(lefts, rights, strict=True))


def _bends(steps: list[FunnelStep]) -> list[Point]:
    return [step.apex for step in steps if step.kind == TURNED]


class NavmeshView(PolygonView):
    noun = "polygon"

    def __init__(
        self,
        mesh: Mesh,
        centres: Floats,
        corridor: Ints,
        start: Point,
        portals: list[tuple[Point, Point]],
        steps: list[FunnelStep],
    ) -> None:
        super().__init__(centres, centres)
        self.mesh, self.corridor, self.start, self.portals, self.steps = mesh, corridor, start, portals, steps
        shown = mesh.twins > np.arange(len(mesh.twins))
        self._vertices = mesh.vertices / SCALE
        self._all_portals = Strokes(self._vertices[mesh.starts[shown]], self._vertices[mesh.ends[shown]], "faint", 1)

    def name_of(self, state: int, cell: int) -> str:
        return f"the polygon at {self.trace.cell(cell)}"

    def entries_on(self, trace: Trace, events: Ints, world: Map, cell: Cell) -> Ints:
        return np.isin(trace.notes[events], self.mesh.polygons_at(centre_of(world, cell)))

    def _step_of(self, event: int) -> int:
        """Its place among the funnel's steps, which are the last events."""
        return event - len(self.trace) + len(self.steps)

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        words = super().values(replay, event) | {"corridor": counted(len(self.corridor), "polygon")}
        if replay.trace.kinds[event] >= NARROWED:
            portal, count = self.steps[self._step_of(event)].portal + 1, len(self.portals) - 1
            words["portal"] = f"Portal {portal:,} of {count:,}" if portal <= count else "The goal"
        return words

    def has_current_cell(self, replay: Replay) -> bool:
        return bool(replay.trace.kinds[replay.current_event] < NARROWED)

    def figures(self, replay: Replay) -> Figures:
        trace, event = replay.trace, replay.current_event
        kind = trace.kinds[event] if event != NO_EVENT else None
        groups = [
            (trace.notes[self.latest(replay.events_done, mark)], tone, strength)
            for mark, tone, strength in ((Mark.CLOSED, "closed_late", 0.55), (Mark.OPEN, "open", 0.16))
        ]
        figures = Figures(strokes=[self._all_portals])
        if kind is not None and (kind == ARRIVED or kind >= NARROWED):
            groups.append((self.corridor, "path", 0.22))
        figures.areas = [Areas(self._vertices, self.mesh.starts, self.mesh.firsts, *group) for group in groups]
        if kind is not None and kind < NARROWED and not replay.at_end:
            figures.strokes.append(polyline(self._guessed_way(self.lineage(event)), "path", 3, dotted=True))
        elif kind is not None and not replay.at_end:
            steps = self.steps[: self._step_of(event) + 1]
            sides = np.array([steps[-1].left, steps[-1].apex, steps[-1].right]) / SCALE
            figures.strokes += [
                polyline(np.array(self.portals[steps[-1].portal]) / SCALE, "ring", 3),
                polyline(sides, "accent_text", 2.5),
                polyline(np.array([self.start, *_bends(steps)]) / SCALE, "path", 3),
            ]
            figures.spots.append((sides[1:2], "path"))
        return figures

    def _guessed_way(self, polygons: list[int]) -> Floats:
        """What g measures: from centre to centre, through the middle of each portal."""
        way = np.repeat(self.points[polygons], 2, axis=0)[:-1]
        way[1::2] = np.reshape(_portals_along(self.mesh, np.array(polygons)), (-1, 2, 2)).mean(axis=1) / SCALE
        return way

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        return [("Polygons in the mesh", f"{len(self.mesh):,}")]


def _funnel_kind(name: str, line: int, sentence: str) -> EventKind:
    return EventKind(name, Mark.UNCHANGED, (PseudocodeStep(line, sentence),), step_sentence=sentence)


WHY = "it has the lowest <b>{f_sum}</b> of {open_cells}"
CORRIDOR = "It holds the goal, so <path>the corridor is {corridor}.</path>"
NARRATION = Narration(
    pseudocode=(
        "while open is not empty:",
        "    n = pop the lowest f; close n",
        "    if n holds the goal: stop",
        "    for each polygon m beside n:",
        *RELAXING_LINES[2:],
        "for each portal of the corridor:",
        "    narrow the funnel to it",
        "    if its sides cross: bend there",
        "go straight to the goal",
    ),
    kinds=(
        *expansion_kinds(WHY)[:ARRIVED],
        EventKind(
            "arrived",
            Mark.CLOSED,
            (*expansion_kinds(WHY)[ARRIVED].line_steps[:2], PseudocodeStep(3, CORRIDOR)),
            step_sentence="Took <b>{cell}:</b> " + WHY + ". " + CORRIDOR,
        ),
        *relaxing_kinds(),
        _funnel_kind("narrowed", 9, "<b>{portal}</b> <open>narrows the funnel</open> of what its apex can see."),
        _funnel_kind("unchanged", 9, "<b>{portal}</b> is no narrower than the funnel, which stays as it is."),
        _funnel_kind(
            "turned",
            10,
            "<b>{portal}</b> lies beyond one side, so the funnel closes. "
            "<path>The route bends round that side's corner,</path> and a new funnel starts there.",
        ),
        _funnel_kind("finished", 11, "<path>The goal is inside the funnel,</path> so the last line is straight."),
    ),
    order="lowest f first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(("cell", "path", "Corridor"), ("line", "accent_text", "Funnel")),
)

NAVMESH = Algorithm(
    name="navmesh",
    title="Navigation mesh",
    summary="A* over convex polygons, and then a funnel that pulls the route taut",
    group="Any angle",
    guarantee="the shortest route through the polygons that it chose",
    source="Hertel and Mehlhorn 1983; Lee and Preparata 1984",
    narration=NARRATION,
    run=partial(on_mesh, search_polygons),
    is_optimal=lambda _: False,
    parameters=(TIE,),
    uses_heuristic=True,
    uses_open_list=False,
    requires=REQUIRES,
    refusal_of_parts=refusal_of_parts,
    any_angle=True,
    why_suboptimal="It chooses its polygons by the ways between their centres, which the route does not take.",
)
