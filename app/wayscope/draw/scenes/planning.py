"""Turns a step of a planning into a scene, and draws its arrows and labels over it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np
import pygame
from pygame import Rect

from wayscope.agents import planning_trace
from wayscope.agents.instance import leavers
from wayscope.agents.planning_trace import Arrow, CellMark, Picture, Step
from wayscope.agents.route_words import cell_at
from wayscope.draw.map.scene import Badge, Crowd, Route, Scene, Segments
from wayscope.draw.map.view import View, within
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.draw.scenes.agent_styles import AgentStyles
from wayscope.draw.scenes.agents import LANE_WIDTH, MOST_GOALS, MOST_ROUTES, draw_callout, pawn_height
from wayscope.draw.scenes.search import USUAL_LAYERS, route_points, search_scene
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.route_states import Ending
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

Routes = Mapping[int, planning_trace.Route]

MOST_ARROWS, MOST_MARKS, MOST_LABELS = 600, 200, 4
SHORT_OF_CONFLICT = 0.36  # of a move: agents that meet on a cell are drawn just before, so that neither is hidden
SMALLEST_WITH_ARROWS = 7  # the side of a cell, in logical units


@dataclass(frozen=True)
class PlanningMoment:
    world: Map
    styles: AgentStyles
    step: Step | None  # None before the first
    picture: Picture | None
    tick: int  # at which the agents are shown
    selected: int | None

    @property
    def last_tick(self) -> int:
        return max((len(route) - 1 for route in self.picture.routes.values()), default=0) if self.picture else 0

    @property
    def in_focus(self) -> list[int]:
        """The agents that the step is about, unless they are a whole crowd; and the selected one."""
        agents = self.step.agents if self.step and len(self.step.agents) <= MOST_ROUTES else ()
        more = self.picture.in_the_way if self.picture else None, self.selected
        return [agent for agent in dict.fromkeys([*agents, *more]) if agent is not None]


def planning_scene(moment: PlanningMoment, theme: Theme, layers: Set[str]) -> Scene:
    world, styles, picture, focus = moment.world, moment.styles, moment.picture, moment.in_focus
    scene, everyone = Scene(world, tick=moment.tick), list(range(len(styles)))
    routes: Routes = picture.routes if picture else {}
    if picture and picture.shows_routes and "routes" in layers:
        shown = [agent for agent in (everyone if len(everyone) <= MOST_ROUTES else focus) if agent in routes]
        for place, agent in enumerate(shown):
            lane = min(LANE_WIDTH, 0.6 / len(shown)) * (place - (len(shown) - 1) / 2)
            colour, is_focus = styles.look(agent)[0], agent in focus
            ink = colour if is_focus else mix(theme.canvas, colour, 0.6)
            scene.routes.append(Route(_points(world, routes[agent]), ink, 3.4 if is_focus else 2, False, lane))
        scene.routes += [
            Route(_points(world, route), styles.look(agent)[0], 2.6, True) for agent, route in picture.former.items()
        ]
        scene.routes.sort(key=lambda route: route.width)
    if "goals" in layers and (flagged := everyone if len(everyone) <= MOST_GOALS else focus):
        scene.crowds.append(Crowd("flag", styles.goals[flagged], styles.look_of[flagged], styles.looks))
    if waiting := [agent for agent in everyone if agent not in routes]:  # those with no route yet
        shape = "spot" if picture else "pawn"
        scene.crowds.append(Crowd(shape, styles.starts[waiting], styles.look_of[waiting], styles.looks))
    _add_pawns(scene, styles, routes, moment.tick)
    _add_marks(scene, styles, picture.marks if picture else (), theme)
    return scene


@dataclass(frozen=True, eq=False)
class WatchedSearch:
    """The search that made one agent's route, and what it had to go round."""

    agent: int
    replay: Replay
    result: Ending
    others: Routes
    marks: Sequence[CellMark]


def route_search_scene(world: Map, styles: AgentStyles, search: WatchedSearch, theme: Theme, layers: Set[str]) -> Scene:
    """The others stand where they are at the tick that the search is expanding."""
    scene, own = search_scene(world, search.result, search.replay, theme, USUAL_LAYERS), [search.agent]
    if "goals" in layers:
        scene.crowds.append(Crowd("flag", styles.goals[own], styles.look_of[own], styles.looks))
    scene.crowds.append(Crowd("spot", styles.starts[own], styles.look_of[own], styles.looks))
    _add_pawns(scene, styles, search.others, scene.tick or 0)
    _add_marks(scene, styles, [mark._replace(label="") for mark in search.marks], theme)
    return scene


def _add_pawns(scene: Scene, styles: AgentStyles, routes: Routes, tick: int) -> None:
    """Each where its route has it at `tick`, unless it has left the map by then."""
    world = scene.world
    leaves = leavers(world.agents, world.settings.at_goal or "auto")
    present = [
        agent
        for agent, route in routes.items()
        if not (leaves[agent] and (route[:tick] == world.number(world.agents[agent].goal)).any())
    ]
    if present:
        cells, origins = (
            np.array([cell_at(routes[agent], at) for agent in present]) for at in (tick, max(tick - 1, 0))
        )
        _, places, counts = np.unique(cells, return_inverse=True, return_counts=True)
        short = SHORT_OF_CONFLICT * (counts[places] > 1)[:, None]
        points = (1 - short) * _points(world, cells) + short * _points(world, origins)
        scene.crowds.append(Crowd("pawn", points, styles.look_of[present], styles.looks))


def _add_marks(scene: Scene, styles: AgentStyles, marks: Sequence[CellMark], theme: Theme) -> None:
    """A conflict is outlined and has a badge. A constraint is outlined in its agent's colour, and has a label."""
    for mark in reversed(marks[:MOST_MARKS]):
        colour = _colour_of(mark, styles, theme)
        cells = np.array([mark.cell] if mark.origin is None else [mark.origin, mark.cell])
        points = _points(scene.world, cells)
        if mark.label or mark.agent is None:
            scene.outlines.append((cells if mark.agent is None else cells[-1:], colour))
        if mark.origin is not None:
            scene.segments.append(Segments(points[:1], points[1:], colour, 3))
        if not mark.label:
            q, r = points.mean(axis=0).tolist()
            scene.badges.append(Badge((q, r), mark.icon, colour))


def _draw_arrows(painter: Painter, view: View, world: Map, styles: AgentStyles, arrows: Sequence[Arrow]) -> None:
    size = view.projection.size
    if not arrows or size < SMALLEST_WITH_ARROWS * painter.scale:
        return
    tails, heads = (view.points(_points(world, np.array([arrow[end] for arrow in arrows]))) for end in (0, 1))
    with painter.clipped(Rect([side / painter.scale for side in view.area])):
        for place in np.flatnonzero(within(heads, view.rect))[-MOST_ARROWS:].tolist():
            arrow, origin, cell = arrows[place], pygame.Vector2(*tails[place]), pygame.Vector2(*heads[place])
            colour = painter.theme.trap if arrow.is_refused else styles.look(arrow.agent)[0]
            tail, tip = origin.lerp(cell, 0.3), origin.lerp(cell, 0.8)
            back = (tail - tip).normalize() * min(0.26 * size, 16 * painter.scale)
            for ink, extra in ((painter.theme.canvas, 3), (colour, 0)):
                width = max(1, round(min(size / 14, 4 * painter.scale))) + extra
                for end in (tail, tip + back.rotate(35), tip + back.rotate(-35)):
                    pygame.draw.aaline(painter.surface, ink, tip, end, width)


def _draw_labels(painter: Painter, view: View, world: Map, styles: AgentStyles, marks: Sequence[CellMark]) -> None:
    """What each constraint forbids: by turns above its cell and below it, so that two on one cell both show."""
    labelled = list({(mark.agent, mark.label): mark for mark in marks if mark.label}.values())
    if len({mark.agent for mark in labelled}) > 1:  # the two of a split. A barrier has a tick for each of its cells
        labelled = list({mark.agent: mark for mark in reversed(labelled)}.values())[::-1]
    area, zoom = Rect([side / painter.scale for side in view.area]), view.projection.size / painter.scale
    taken: list[Rect] = []
    with painter.clipped(area):
        for place, mark in enumerate(labelled[:MOST_LABELS]):
            assert mark.agent is not None
            x, y = (view.points(_points(world, np.array([mark.cell])))[0] / painter.scale).tolist()
            if not area.collidepoint(x, y):
                continue
            text = f"{world.agents[mark.agent].name}: {mark.label}"
            rect = Rect(0, 0, min(painter.width_of(text, 11, True), 320) + 34, 22)
            direction = 1 if place % 2 else -1
            reach = 0.5 * zoom if direction > 0 else max(pawn_height(view, painter.scale), 0.5 * zoom)
            rect.center = round(x), round(y + direction * (reach + 22))
            while rect.collidelist(taken) >= 0:
                rect.y += direction * 6
            rect = rect.clamp(area)
            colour = styles.look(mark.agent)[0]
            top, bottom = sorted((rect.centery, round(y + direction * reach)))
            painter.fill(Rect(x, top, 1, bottom - top), colour)
            draw_callout(painter, rect, text, mark.icon, colour, colour)
            taken.append(rect)


def draw_over_planning(painter: Painter, view: View, moment: PlanningMoment) -> None:
    if picture := moment.picture:
        if moment.step and moment.tick == moment.step.tick:  # the arrows begin where the agents stand at that tick
            _draw_arrows(painter, view, moment.world, moment.styles, picture.arrows)
        _draw_labels(painter, view, moment.world, moment.styles, picture.marks)


def _colour_of(mark: CellMark, styles: AgentStyles, theme: Theme) -> Colour:
    return theme.trap if mark.agent is None else styles.look(mark.agent)[0]


def _points(world: Map, cells: Ints) -> Floats:
    return route_points(world, world.cells(cells))
