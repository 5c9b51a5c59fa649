"""The Pareto front as a chart: a dot for each route, its first objective across and its second up."""

import numpy as np
import pygame
from pygame import Rect

from wayscope.base.prose import counted, figure, prose
from wayscope.draw.primitives.theme import mix
from wayscope.search.algorithms.pareto.objectives import COST, checked_objectives
from wayscope.search.result import Result
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.recording import Recording
from wayscope.world.grid import Floats

HEIGHT, LEFT, TOP, BOTTOM, INSET = 168, 38, 18, 20, 10
DOT, SMALLEST_DOT, LARGEST_DOT = 7, 4, 12
REACH = 24  # how near to a dot the pointer must be


def front_section(gui: Gui, column: Column, recording: Recording) -> Result | None:
    """The route whose dot is under the pointer."""
    result, painter, theme = recording.result, gui.painter, gui.theme
    names = checked_objectives(recording.world, recording.agent.method.params) if result.front else []
    if not result.front or len(names) < 2:
        return None
    column.divider(2)
    column.heading("The front", counted(len(result.front), "route"))
    rect, (vectors, own) = column.take(HEIGHT, 4), _vectors(result, names)
    frame = Rect(rect.x + LEFT, rect.y + TOP, rect.width - LEFT, HEIGHT - TOP - BOTTOM)
    plot, spans = frame.inflate(-2 * INSET, -2 * INSET), np.ptp(vectors, axis=0)
    shares = np.divide(vectors - vectors.min(axis=0), spans, out=np.full_like(vectors, 0.5), where=spans > 0)
    points = np.column_stack([plot.x + shares[:, 0] * plot.width, plot.bottom - shares[:, 1] * plot.height])
    sizes = SMALLEST_DOT + shares[:, 2] * (LARGEST_DOT - SMALLEST_DOT) if len(names) > 2 else np.full(len(points), DOT)

    _axes(gui, rect, frame, names, vectors, points)
    if len(names) == 2 and len(points) > 1:  # whatever lies above these stairs is dominated
        stairs = np.column_stack([points[:, 0].repeat(2)[1:], points[:, 1].repeat(2)[:-1]]) * painter.scale
        pygame.draw.lines(painter.surface, mix(theme.panel, theme.heat, 0.45), False, stairs.tolist())
    for x, y, size in np.unique(np.column_stack([points, sizes]).round(), axis=0).tolist():
        painter.disc((x, y), size, theme.heat, theme.panel if size > DOT else None)
    painter.disc(tuple(points[own]), DOT + 4, theme.path, theme.panel)

    distances = np.hypot(*(points - gui.input.mouse).T)
    nearest = int(distances.argmin())
    is_pointed_at = gui.touch("front", frame).hovered and distances[nearest] <= REACH
    if is_pointed_at:
        painter.disc(tuple(points[nearest]), LARGEST_DOT + 2, theme.ring, theme.panel)
    if is_pointed_at:
        words = prose("<b>This route:</b> {figures}.", figures=_spending_of(result.front[nearest]))
    else:
        best = "<path>Best of this front:</path> {figures}. Point at a dot to see its route."
        words = prose(best, figures=_spending_of(result))
    column.prose(words, 11, 3, 0)
    return result.front[nearest] if is_pointed_at else None


def _spending_of(route: Result) -> str:
    """All that it spends, whether or not it is an objective: the weighted cost counts it all."""
    paid = (COST, route.cost), *route.resources.items(), ("weighted cost", route.weighted_cost)
    return ", ".join(f"{name} {figure(amount or 0)}" for name, amount in paid)


def _axes(gui: Gui, rect: Rect, frame: Rect, names: list[str], vectors: Floats, points: Floats) -> None:
    painter, theme, below = gui.painter, gui.theme, frame.bottom + BOTTOM // 2
    painter.rule(frame.x, frame.y, height=frame.height)
    painter.rule(frame.x, frame.bottom, frame.width)
    painter.text(names[1], (rect.x, rect.y + 6), theme.muted, 11, room=rect.width // 3)
    for third in names[2:]:
        note = f"larger dots: more {third}"
        painter.text(note, (rect.right, rect.y + 6), theme.faint, 11, align="right", room=rect.width * 0.6)
    painter.text(names[0], (frame.centerx, below), theme.muted, 11, align="centre", room=frame.width // 2)
    painter.number(figure(vectors[:, 0].min(), 1), (frame.x + 2, below), theme.faint, 11, align="left")
    painter.number(figure(vectors[:, 0].max(), 1), (frame.right, below), theme.faint, 11)
    for end in {int(vectors[:, 1].argmin()), int(vectors[:, 1].argmax())}:
        painter.number(figure(vectors[end, 1], 1), (frame.x - 5, points[end, 1]), theme.faint, 11)


def _vectors(result: Result, names: list[str]) -> tuple[Floats, int]:
    """The objectives of each route of the front, and the place of the result's own."""
    front = result.front or []
    vectors = np.array([[one.cost if name == COST else one.resources[name] for name in names] for one in front])
    own = result.cost, result.resources
    return vectors, next(place for place, one in enumerate(front) if (one.cost, one.resources) == own)
