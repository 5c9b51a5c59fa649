"""Turns a moment of a plan into a scene, and writes the names and incidents over it."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from pygame import Rect

from wayscope.agents.incidents import Incident, Kind, explained, incidents_at, sentence_of
from wayscope.agents.plan import Plan
from wayscope.base.prose import plain
from wayscope.draw.map.scene import Badge, Crowd, Route, Scene, Segments
from wayscope.draw.map.view import View, piece_lift
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.draw.scenes.agent_styles import AgentStyles
from wayscope.draw.scenes.search import route_points
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

LAYERS = {
    "routes": "Routes",
    "trails": "Trails",
    "goals": "Goals",
    "names": "Names",
    "incidents": "Incidents",
    "search": "Its search",
}
ICONS: dict[Kind, str] = {
    "stuck": "lock",
    "conflict": "x",
    "hit": "hand",
    "trap": "zap",
    "wait": "hourglass",
    "stranded": "ban",
}

# Beyond these numbers of agents, only the selected one's are drawn.
MOST_ROUTES, MOST_GOALS = 10, 99
MOST_BADGES, MOST_EXPLAINED, MOST_CALLOUTS = 40, 3, 2
MOST_RISES = 10  # of a callout, to clear the pawns and other callouts
LANE_WIDTH = 0.11
PATROL_TICKS = 12  # of its route, behind it and ahead


@dataclass(frozen=True)
class TickEvents:
    """What happens at one tick of a plan."""

    plan: Plan
    number: int
    found: dict[Kind, Ints]
    selected: int | None

    @cached_property
    def foremost(self) -> list[Incident]:
        return list(islice(explained(self.plan, self.number, self.found, self.selected), MOST_EXPLAINED))


@dataclass(frozen=True)
class PlanMoment:
    world: Map
    styles: AgentStyles
    plan: Plan | None  # without one, everyone is on its start
    time: float
    tick: TickEvents | None
    selected: int | None

    def places(self) -> tuple[Floats, Ints]:
        """Each agent's axial point, and whether it is on the map."""
        if self.plan is None or self.time == 0:
            return self.styles.starts, np.ones(len(self.styles), bool)
        tracks = self.plan.log.tracks
        whole = int(self.time)
        before, after = (route_points(self.world, tracks.cells_at(tick)) for tick in (whole, whole + 1))
        return before + (after - before) * (self.time - whole), tracks.present_at(round(self.time))

    def headings(self, points: Floats) -> Floats:
        """Each agent faces along its move, or else toward its goal."""
        toward_goals = self.styles.goals - points
        if self.plan is None:
            return toward_goals
        moves = route_points(self.world, self.plan.log.tracks.cells_at(int(self.time) + 1)) - points
        return np.where(moves.any(axis=1, keepdims=True), moves, toward_goals)

    def flags_shown(self) -> Ints:
        """All of them if they are few, and otherwise the shared ones and the selected agent's."""
        flags = self.styles.flags
        if len(flags.owners) <= MOST_GOALS:
            return np.arange(len(flags.owners))
        return np.flatnonzero(
            (flags.is_shared & (flags.is_shared.sum() <= MOST_GOALS)) | (flags.owners == self.selected)
        )

    def chosen(self, most: int) -> list[int]:
        """Every agent if there are at most `most`, and otherwise only the selected one."""
        if len(self.styles) <= most:
            return list(range(len(self.styles)))
        return [] if self.selected is None else [self.selected]


def tick_of(plan: Plan, number: int, selected: int | None) -> TickEvents:
    return TickEvents(plan, number, incidents_at(plan, number), selected)


def colour_of(kind: Kind, theme: Theme) -> Colour:
    return {"wait": theme.muted, "hit": theme.path}.get(kind, theme.trap)


def marks_incidents(moment: PlanMoment, layers: Set[str], close_up: bool) -> bool:
    """Whether to put badges on incidents. Zoomed out, they would hide a large crowd."""
    return "incidents" in layers and (close_up or len(moment.styles) <= MOST_GOALS)


def agents_scene(moment: PlanMoment, theme: Theme, layers: Set[str], close_up: bool = True) -> Scene:
    styles = moment.styles
    points, present = moment.places()
    scene = Scene(moment.world, tick=round(moment.time))
    if moment.plan:
        scene.routes = _routes(moment, moment.plan, points, layers)
    if "trails" in layers and moment.time > 0 and (agents := moment.chosen(MOST_ROUTES)):
        scene.crowds.append(Crowd("spot", styles.starts[agents], styles.look_of[agents], styles.looks))
    if "goals" in layers and len(shown := moment.flags_shown()):
        scene.crowds.append(Crowd("flag", styles.flags.points[shown], styles.flags.look_of[shown], styles.looks))
    if "goals" in layers and moment.world.is_live:
        scene.segments = _orders(moment, points)
    headings = moment.headings(points)[present] if moment.world.grid == "iso" else None
    scene.crowds.append(
        Crowd("pawn", points[present], styles.look_of[present], styles.looks, headings, styles.sizes[present])
    )
    if moment.tick and marks_incidents(moment, layers, close_up):
        marked = [(kind, agent) for kind, rows in moment.tick.found.items() for agent in rows[:MOST_BADGES, 0].tolist()]
        for kind, agent in reversed(marked[:MOST_BADGES]):
            scene.badges.append(Badge((points[agent, 0], points[agent, 1]), ICONS[kind], colour_of(kind, theme)))
    return scene


def _orders(moment: PlanMoment, points: Floats) -> list[Segments]:
    """Dotted lines round a patrol, and from a chaser to its quarry."""
    world, lines = moment.world, []
    for place in moment.chosen(MOST_ROUTES):
        agent, colour = world.agents[place], moment.styles.look(place)[0]
        if agent.patrols:
            cells = route_points(world, np.array(agent.goals))
            lines.append(Segments(cells, np.roll(cells, -1, axis=0), colour, 1, dotted=True))
        elif agent.chase and (quarries := [n for n, one in enumerate(world.agents) if one.name == agent.chase]):
            lines.append(Segments(points[[place]], points[quarries[:1]], colour, 1, dotted=True))
    return lines


def _routes(moment: PlanMoment, plan: Plan, points: Floats, layers: Set[str]) -> list[Route]:
    agents = moment.chosen(MOST_ROUTES)
    routes = []
    for place, agent in enumerate(agents):
        passed, cells = int(moment.time) + 1, plan.agents[agent].path
        if moment.world.agents[agent].patrols:  # whose whole walk would go over itself again and again
            cells, passed = cells[max(passed - PATROL_TICKS, 0) : passed + PATROL_TICKS], min(passed, PATROL_TICKS)
        path = route_points(moment.world, cells)
        colour = moment.styles.look(agent)[0]
        lane = min(LANE_WIDTH, 0.6 / len(agents)) * (place - (len(agents) - 1) / 2)
        if "trails" in layers and moment.time > 0:
            routes.append(Route(np.vstack([path[:passed], points[agent]]), colour, 2, True, lane))
        if "routes" in layers and passed < len(path) and (moment.time > 0 or (path[0] == points[agent]).all()):
            width = 3.4 if agent == moment.selected else 2.2
            routes.append(Route(np.vstack([points[agent], path[passed:]]), colour, width, False, lane))
    return sorted(routes, key=lambda route: (not route.dotted, route.width))


def draw_captions(painter: Painter, view: View, moment: PlanMoment, layers: Set[str]) -> None:
    """Each agent's name above it; or, for the foremost incidents, what is happening to it."""
    points, present = moment.places()
    captions: dict[int, tuple[str, Kind | None]] = {}
    if moment.plan and moment.tick and "incidents" in layers and moment.chosen(MOST_GOALS):
        for incident in moment.tick.foremost[:MOST_CALLOUTS]:
            if len(points) <= MOST_GOALS or moment.selected in (incident.agent, incident.other):
                captions.setdefault(incident.agent, (plain(sentence_of(moment.plan, incident)), incident.kind))
    named = moment.chosen(MOST_ROUTES if "names" in layers and view.projection.close_up else 0)
    for agent in sorted(named, key=lambda agent: agent != moment.selected):
        captions.setdefault(agent, (moment.world.agents[agent].name, None))
    if not captions:
        return
    area = Rect([side / painter.scale for side in view.area])
    zoom = view.projection.size / painter.scale
    lift = pawn_height(view, painter.scale)
    spots = view.points(points) / painter.scale
    near = np.flatnonzero(present).tolist() if len(points) <= MOST_GOALS else []
    figures = [Rect(x - 0.3 * zoom, y - lift + 2, 0.6 * zoom, lift) for x, y in spots[near].tolist()]
    taken: list[Rect] = []
    with painter.clipped(area):
        for agent, (text, kind) in captions.items():
            x, y = spots[agent]
            colour = moment.styles.look(agent)[0]
            if present[agent] and area.collidepoint(x, y):
                size = min(painter.width_of(text, 11, True), 280) + (34 if kind else 12), 22 if kind else 17
                rect = Rect((0, 0), size).move_to(midbottom=(x, y - lift - 3)).clamp(area)
                for _ in range(MOST_RISES if kind else 0):
                    rect.y -= 8 * (rect.collidelist(taken + figures) >= 0)
                if rect.collidelist(taken if kind else taken + figures) < 0:
                    painter.fill(Rect(x, rect.bottom, 1, max(y - lift - rect.bottom, 0) * bool(kind)), colour)
                    _caption(painter, rect, text, kind, colour, agent == moment.selected)
                    taken.append(rect)


def pawn_height(view: View, scale: float) -> float:
    """Above the centre of its cell, in logical units."""
    zoom = view.projection.size / scale
    return (
        1.25 * zoom
        if view.grid.kind == "iso" and view.projection.close_up
        else max(0.45 * zoom, 7) + piece_lift(view) / scale
    )


def draw_callout(painter: Painter, rect: Rect, text: str, icon: str, icon_colour: Colour, border: Colour) -> None:
    painter.box(rect, painter.theme.panel, border, 6)
    painter.icon(icon, (rect.x + 14, rect.centery), 12, icon_colour)
    painter.text(text, (rect.x + 26, rect.centery), size=11, bold=True, room=rect.width - 30)


def _caption(painter: Painter, rect: Rect, text: str, kind: Kind | None, colour: Colour, selected: bool) -> None:
    theme = painter.theme
    if kind:
        draw_callout(painter, rect, text, ICONS[kind], colour_of(kind, theme), colour)
    else:
        painter.box(rect, theme.panel, colour if selected else None, 6)
        painter.text(text, (rect.x + 6, rect.centery), mix(colour, theme.text, 0.15), 11, True, room=rect.width - 10)
