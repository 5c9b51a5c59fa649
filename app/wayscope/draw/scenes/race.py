"""Turns a moment of a race into scenes: one for each racer, or one for them all."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from wayscope.draw.map.scene import Badge, Piece, Route, Scene
from wayscope.draw.primitives.theme import Colour, Theme
from wayscope.draw.scenes.agent_styles import agent_colours
from wayscope.draw.scenes.search import (
    LOOK_AHEAD,
    MOST_BADGES,
    add_figures,
    heading_along,
    marks_of,
    point_along,
    route_points,
    search_scene,
)
from wayscope.races.line_up import races_its_agents
from wayscope.races.progress import RacerState, RacerTimeline, timeline_of
from wayscope.races.race import Race, Racer
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.view import Figures
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

LAYERS = {
    "open": "Open set",
    "closed": "Closed set",
    "numbers": "Numbers",
    "parents": "Parents",
    "path": "Routes",
    "workings": "Workings",
}
USUAL_LAYERS = frozenset(LAYERS) - {"parents"}
MOST_SHOWN = 4
COLOURS = ("Blue", "Pink", "Yellow", "White")  # none is that of open cells or of traps
LANE_WIDTH = 0.16


@dataclass(eq=False)
class Runner:
    """A racer as it is shown, with a cursor on its search and its run."""

    index: int  # in the line-up
    letter: str
    colour_name: str
    course: RacerTimeline
    replay: Replay | None
    points: Floats  # where it is after each move
    moment: RacerState

    @property
    def racer(self) -> Racer:
        return self.course.racer

    def colour(self, theme: Theme) -> Colour:
        return theme.agents[self.colour_name]

    def go_to(self, time: float, search_only: bool = False) -> None:
        """With `search_only` it stays on its start once its search has ended."""
        self.moment = self.course.at(min(time, self.racer.thinking) if search_only else time)
        if self.replay:
            trace = self.replay.trace
            total = max(self.racer.expanded, 1)
            # Where a search walks as it goes, its steps are not all expansions, so it plays in proportion.
            step = self.moment.expanded * trace.steps // total if trace.complete else self.moment.expanded
            step = step if self.moment.phase == "thinking" else trace.steps
            if step != self.replay.step:
                self.replay.go_to_step(step)


def runners_of(race: Race, replays: Sequence[Replay | None] = ()) -> list[Runner]:
    """The first few of the line-up. A map's agents race in their own colours."""
    racers = race.line_up[:MOST_SHOWN]
    replays = replays or [Replay(racer.result.trace) if racer.result.trace else None for racer in racers]
    names = [racer.name for racer in racers]
    colours = agent_colours(names) if races_its_agents(racers[0].entrant.world) else agent_colours(names, COLOURS)
    initials = [name.strip()[:1].upper() for name in names]
    runners = []
    for index, (racer, replay, initial) in enumerate(zip(racers, replays, initials, strict=True)):
        letter = initial if initial and initials.count(initial) == 1 else f"{initial}{index + 1}"
        course = timeline_of(race, racer)
        points = points_on_lines(racer.entrant.world, racer.path, racer.result.waypoints)
        runners.append(Runner(index, letter, colours[index], course, replay, points, course.at(0)))
    return runners


def points_on_lines(world: Map, path: Ints, waypoints: Ints) -> Floats:
    """A point for each cell of `path`, spread evenly over the straight lines: those are what a racer pays for."""
    if waypoints.dtype.kind == "f":  # its lines bend between cells
        shares = np.append(0, np.cumsum(np.hypot(*np.diff(waypoints, axis=0).T)))
        return np.column_stack([np.interp(np.linspace(0, shares[-1], len(path)), shares, axis) for axis in waypoints.T])
    corners = route_points(world, waypoints)
    if len(waypoints) == len(path):
        return corners
    cells = path.tolist()
    ticks = [0]
    for waypoint in waypoints[1:].tolist():
        ticks.append(cells.index(waypoint, ticks[-1] + 1))
    return np.column_stack([np.interp(np.arange(len(path)), ticks, axis) for axis in corners.T])


def pane_scene(world: Map, runner: Runner, theme: Theme, layers: Set[str]) -> Scene:
    scene = _ground(world, runner, theme, layers)
    _add_runner(scene, runner, theme, theme.path, 0.0, layers)
    return scene


def shared_scene(world: Map, runners: Sequence[Runner], followed: Runner, theme: Theme, layers: Set[str]) -> Scene:
    """Every route, over the search and the traps of the racer that is followed."""
    scene = _ground(world, followed, theme, layers - {"path"})
    for runner in sorted(runners, key=lambda one: one is followed):
        lane = LANE_WIDTH * (runner.index - (len(runners) - 1) / 2)
        _add_runner(scene, runner, theme, runner.colour(theme), lane, layers)
    scene.pieces.sort(key=lambda piece: piece.shape == "pawn")
    return scene


def _ground(world: Map, runner: Runner, theme: Theme, layers: Set[str]) -> Scene:
    """The racer's search, and the traps as they are at its own count of moves."""
    if runner.moment.phase in ("thinking", "out"):
        scene = search_scene(world, runner.racer.result, runner.replay, theme, layers)
        scene.routes.clear()
        scene.pieces.clear()
        return scene
    marks = marks_of(runner.replay, runner.racer.result, layers) if runner.replay else None
    figures = runner.replay.trace.view.figures(runner.replay) if runner.replay and "workings" in layers else Figures()
    scene = Scene(world, marks, tick=round(runner.moment.moves))
    add_figures(
        scene, Figures(areas=figures.areas, strokes=figures.strokes, blocks=figures.blocks, tick=scene.tick), theme
    )
    return scene


def _add_runner(scene: Scene, runner: Runner, theme: Theme, ink: Colour, lane: float, layers: Set[str]) -> None:
    moment = runner.moment
    points = runner.points
    entrant = runner.racer.entrant
    world = scene.world
    here: tuple[float, float] = world.geometry.to_axial(*entrant.start)
    routes = []
    if moment.phase == "thinking":
        routes.append(Route(_route_so_far(world, runner.replay), ink, 2.0, lane=lane))
    elif moment.phase != "out":
        here = point_along(points, moment.moves)
        passed = int(moment.moves) + 1
        behind, ahead = points[:passed], points[passed:]
        if (bends := runner.racer.result.waypoints).dtype.kind == "f":  # `points` would cut its corners
            along = np.append(0, np.cumsum(np.hypot(*np.diff(bends, axis=0).T)))
            behind, ahead = np.split(
                bends, [np.searchsorted(along, along[-1] * moment.moves / max(len(points) - 1, 1))]
            )
        routes.append(Route(np.vstack([here, ahead]), ink, dotted=True, lane=lane))
        routes.append(Route(np.vstack([behind, here]), ink, lane=lane))
        hits = route_points(world, runner.racer.path[runner.course.hit_moves[: moment.hits][-MOST_BADGES:]])
        scene.badges += [Badge((q, r), "x", theme.trap) for q, r in hits.tolist()]
        scene.outlines.append((np.array([world.number(entrant.start)]), ink))
    scene.routes += routes if "path" in layers else []
    scene.pieces.append(Piece("flag", world.geometry.to_axial(*entrant.goal), ink))
    path = runner.racer.path[max(int(moment.moves) - 1, 0) :][:LOOK_AHEAD]
    heading = heading_along(route_points(world, path), min(moment.moves, 1))
    at, size = (here[0] + 2 * lane, here[1]), entrant.world.ground.size
    scene.pieces.append(Piece("pawn", at, runner.colour(theme), runner.letter, heading, size))


def _route_so_far(world: Map, replay: Replay | None) -> Floats:
    if replay is None or replay.step == 0:
        return np.empty((0, 2))
    return route_points(world, world.cells(replay.trace.view.route_so_far(replay, replay.current_event)))
