"""Turns a moment of a search, or of the walk along its route, into a scene."""

from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from wayscope.draw.map.scene import Badge, Marks, Piece, Route, Scene, Segments, Values
from wayscope.draw.map.view import axial_points
from wayscope.draw.primitives.shapes import Point
from wayscope.draw.primitives.theme import Theme
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.route_states import Ending, ShownStates
from wayscope.search.trace.trace import NO_EVENT
from wayscope.search.trace.view import Figures
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.scorer import trap_hit_ticks

LAYERS = {
    "open": "Open set",
    "closed": "Closed set",
    "numbers": "Numbers",
    "parents": "Parents",
    "path": "Path",
    "workings": "Workings",
    "edges": "Edges",
}
USUAL_LAYERS = frozenset(LAYERS) - {"edges"}
MOST_BADGES = 300
LOOK_AHEAD = 32  # ticks
MOST_DISCARDS = 50_000  # the latest; more would cost a frame


def search_scene(world: Map, result: Ending | None, replay: Replay | None, theme: Theme, layers: Set[str]) -> Scene:
    scene = Scene(world, show_edges="edges" in layers)
    if result is None or replay is None:
        return scene
    trace = replay.trace
    current = replay.current_event
    shown = ShownStates(replay, result)
    scene.marks = marks_of(replay, result, layers)
    scene.values_of = lambda cells: _values(shown, cells, layers)
    if current != NO_EVENT and not replay.at_end and trace.view.has_current_cell(replay):
        scene.current = int(trace.states[current])
    if "workings" in layers:
        add_figures(scene, trace.view.figures(replay), theme)
    if "path" in layers:
        if replay.at_end and result.status == "found":
            if result.waypoints.dtype.kind == "f":  # its lines bend between cells
                scene.routes.append(Route(result.waypoints, theme.path))
            else:
                scene.route_cells = result.waypoints[:, 1] * world.width + result.waypoints[:, 0]
            scene.badges += trap_badges(world, result.path, len(result.path), theme)
            scene.values_of = scene.values_of if trace.complete else None
        elif scene.current is not None:
            scene.route_cells = trace.view.route_so_far(replay, current)
        scene.routes.append(Route(route_points(world, world.cells(scene.route_cells)), theme.path))
    return scene


def add_figures(scene: Scene, figures: Figures, theme: Theme) -> None:
    world = scene.world

    def points(cells: Ints) -> Floats:
        return route_points(world, world.cells(cells))

    for lines in figures.lines:
        starts, ends = points(lines.ends[:, 0]), points(lines.ends[:, 1])
        scene.segments.append(Segments(starts, ends, theme.tone(lines.tone), lines.width, lines.dotted))
    scene.segments += [
        Segments(one.starts, one.ends, theme.tone(one.tone), one.width, one.dotted) for one in figures.strokes
    ]
    scene.spots += [(spots, theme.tone(tone)) for spots, tone in figures.spots]
    scene.areas = figures.areas
    scene.fog_mask = figures.fog_mask
    scene.outlines += [(cells, theme.tone(tone)) for cells, tone in figures.outlines]
    scene.dots += [(cells, theme.tone(tone)) for cells, tone in figures.dots]
    scene.pips += [(cells, theme.tone(tone)) for cells, tone in figures.pips]
    for cell, icon, tone in figures.badges:
        scene.badges.append(Badge(world.geometry.to_axial(*world.cell(cell)), icon, theme.tone(tone)))
    if figures.walker is not None:
        scene.pieces.append(Piece("pawn", world.geometry.to_axial(*world.cell(figures.walker)), theme.path))
    scene.blocks = figures.blocks
    scene.tick = figures.tick


def walk_scene(world: Map, path: Ints, time: float, theme: Theme, layers: Set[str]) -> Scene:
    """The agent at `time` ticks along `path`. Its goal's flag is left to the caller."""
    points = route_points(world, path)
    tick = round(time)
    here = point_along(points, time)
    scene = Scene(world, tick=tick, show_edges="edges" in layers, badges=trap_badges(world, path, tick, theme))
    if "path" in layers:
        scene.routes.append(Route(np.vstack([here, points[int(time) + 1 :]]), theme.path, dotted=True))
        scene.routes.append(Route(np.vstack([points[: int(time) + 1], here]), theme.path))
    scene.pieces.append(Piece("pawn", here, theme.path, heading=heading_along(points, time)))
    return scene


def end_pieces(world: Map, start: Cell, goal: Cell, theme: Theme) -> list[Piece]:
    """The pawn faces the flag."""
    (q, r), (goal_q, goal_r) = world.geometry.to_axial(*start), world.geometry.to_axial(*goal)
    return [
        Piece("flag", (goal_q, goal_r), theme.path),
        Piece("pawn", (q, r), theme.path, heading=(goal_q - q, goal_r - r)),
    ]


def add_ends(scene: Scene, start: Cell, goal: Cell, theme: Theme, other_goals: Sequence[Cell] = ()) -> None:
    """The goals' flags; and on the start the pawn, or a ring if the pawn has set off."""
    flag, pawn = end_pieces(scene.world, start, goal, theme)
    if scene.pieces:
        scene.outlines.append((np.array([scene.world.number(start)]), theme.path))
    flags = [flag, *(replace(flag, at=scene.world.geometry.to_axial(*other)) for other in other_goals)]
    scene.pieces = [replace(piece, size=scene.agent_size) for piece in (*flags, *(scene.pieces or [pawn]))]


def marks_of(replay: Replay, result: Ending, layers: Set[str]) -> Marks:
    events = replay.events_of_step()
    changed = replay.trace.states[events[replay.trace.marks(events) > 0]]
    discarded = replay.trace.states[replay.discards()[-MOST_DISCARDS:] if "open" in layers else events[:0]]
    thrown_away = discarded[replay.is_thrown_away(discarded)]
    shown = "open" in layers, "closed" in layers
    shades = ShownStates(replay, result).shades()
    return Marks(shades, replay.latest_shade, changed, *shown, thrown_away, replay.box)


def route_points(world: Map, path: Ints) -> Floats:
    return axial_points(world.geometry, path[:, 0], path[:, 1])


def point_along(points: Floats, time: float) -> Point:
    before = min(int(time), len(points) - 1)
    q, r = points[before] + (points[min(before + 1, len(points) - 1)] - points[before]) * (time - before)
    return float(q), float(r)


def heading_along(points: Floats, time: float) -> Point:
    """That of the move under way; or of the next, in a wait; or of the last, at the end."""
    moves = np.diff(points[max(min(int(time), len(points) - 2), 0) :][:LOOK_AHEAD], axis=0)
    q, r = next((move for move in moves.tolist() if any(move)), (0.0, 0.0))
    return q, r


def trap_badges(world: Map, path: Ints, until: int, theme: Theme) -> list[Badge]:
    ticks = trap_hit_ticks(world, path[: until + 1])[-MOST_BADGES:]
    return [Badge((q, r), "x", theme.trap) for q, r in route_points(world, path[ticks]).tolist()]


def _values(shown: ShownStates, cells: Ints, layers: Set[str]) -> Values:
    trace = shown.replay.trace
    events = shown.events(cells)
    numbered = "numbers" in layers
    return Values(
        trace.ranks(events) if numbered else None,
        trace.g[events] if numbered and trace.narration.shows_g else None,
        trace.h[events] if numbered and trace.narration.shows_h else None,
        trace.parents[events] if "parents" in layers else None,
    )
