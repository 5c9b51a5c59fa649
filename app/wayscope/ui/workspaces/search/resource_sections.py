"""The inspector's sections on resources: the rates, what the route spends, and the Pareto front."""

import numpy as np
import pygame
from pygame import Rect

from wayscope.base.prose import counted, figure, prose
from wayscope.draw.map.heatmap import resource_colour
from wayscope.draw.primitives.theme import Colour, mix
from wayscope.search.algorithms.pareto.objectives import COST, checked_objectives
from wayscope.search.config import algorithm_of
from wayscope.search.result import Result
from wayscope.ui.panels.resource_forms import rates_form
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.recording import Recording
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.world.agent import Agent
from wayscope.world.grid import Floats
from wayscope.world.map import Map
from wayscope.world.resources.resource import spending

ROW, LABEL, TOTAL = 26, 70, 54


def rates_section(gui: Gui, state: AppState, column: Column, session: SearchSession, agent: Agent) -> None:
    before, algorithm = state.world, algorithm_of(agent.method)
    column.divider(2)
    column.heading("Rates")
    rates_form(gui, state, column)
    if (
        state.world is not before and not session.walking
    ):  # jump to the end, so that the slider is seen to move the route
        session.steps.seek(session.steps.end)
    if not algorithm.reads_rates:
        words = (
            "<path>{title} takes no notice of rates.</path> Choose <b>Multi-objective</b> to see them move the route."
        )
        column.prose(prose(words, title=algorithm.title), 11, gap=0)


def spending_section(gui: Gui, column: Column, session: SearchSession) -> int | None:
    """Draw what the route spends, and return the number of the cell whose move is under the pointer."""
    recording, painter, theme = session.recording, gui.painter, gui.theme
    if recording is None or recording.result.weighted_cost is None:
        return None
    result, pointed_at = recording.result, None
    spent = spending(recording.world.resources, recording.world.sites_along(result.path))
    moves = len(result.path) - 1
    until = round(session.ticks.position) if session.walking else moves
    column.divider(2)
    column.heading("The route spends", f"up to tick {until:,}" if session.walking else "from start to goal")
    for place, (name, amounts) in enumerate(spent.amounts.items()):
        row = column.take(ROW)
        chart = Rect(row.x + LABEL, row.y + 3, row.width - LABEL - TOTAL, ROW - 6)
        move = min(int((gui.input.mouse[0] - chart.x) * moves / chart.width), moves - 1)
        tip = f"{figure(amounts[move])} at tick {move + 1:,}" if 0 <= move < moves else ""
        if gui.touch(f"spent.{place}", chart, tip).hovered and tip:
            pointed_at = recording.world.number(tuple(result.path[move + 1].tolist()))
        painter.text(name, row.midleft, theme.muted, room=LABEL - 6)
        _running_total(gui, chart, np.append(0, amounts.cumsum()), until, resource_colour(place, theme))
        painter.number(figure(amounts[:until].sum()), row.midright, bold=True)
    column.fact("Weighted cost", figure(result.weighted_cost or 0))
    column.fact("Risk of any loss by chance", f"{figure(100 * (result.risk or 0), 1)}%")
    return pointed_at


def _running_total(gui: Gui, rect: Rect, totals: Floats, until: int, colour: Colour) -> None:
    painter, theme, area = gui.painter, gui.theme, gui.painter.pixels(rect)
    painter.rule(rect.x, rect.bottom - 1, rect.width)
    if totals[-1] > 0:
        xs = np.linspace(0, area.width - 1, min(len(totals), area.width))
        heights = np.interp(xs, np.linspace(0, area.width - 1, len(totals)), totals / totals[-1]) * (area.height - 2)
        points = np.column_stack([area.x + xs, area.bottom - 1 - heights]).tolist()
        pygame.draw.polygon(
            painter.surface, mix(theme.panel, colour, 0.25), [*points, (area.right - 1, area.bottom - 1)]
        )
        pygame.draw.aalines(painter.surface, colour, False, points)
    if until < len(totals) - 1:
        painter.fill(Rect(rect.x + rect.width * until // (len(totals) - 1), rect.y, 1, rect.height), theme.text)


CHART_HEIGHT, LEFT, TOP, BOTTOM, INSET = 168, 38, 18, 20, 10
DOT, SMALLEST_DOT, LARGEST_DOT = 7, 4, 12
REACH = 24  # how near to a dot the pointer must be


def front_section(gui: Gui, column: Column, recording: Recording) -> Result | None:
    """Draw the Pareto front, a dot for each route, and return the route under the pointer."""
    result, painter, theme = recording.result, gui.painter, gui.theme
    names = checked_objectives(recording.world, recording.agent.method.params) if result.front else []
    if not result.front or len(names) < 2:
        return None
    column.divider(2)
    column.heading("The front", counted(len(result.front), "route"))
    rect, (vectors, own) = column.take(CHART_HEIGHT, 4), _vectors(result, names)
    frame = Rect(rect.x + LEFT, rect.y + TOP, rect.width - LEFT, CHART_HEIGHT - TOP - BOTTOM)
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
        words = prose("<b>This route:</b> {figures}.", figures=_spending_of(result.front[nearest], recording.world))
    else:
        best = "<path>Best of this front:</path> {figures}. Point at a dot to see its route."
        words = prose(best, figures=_spending_of(result, recording.world))
    column.prose(words, 11, 3, 0)
    return result.front[nearest] if is_pointed_at else None


def _spending_of(route: Result, world: Map) -> str:
    """All that a route spends, whether or not it is an objective, since the weighted cost counts it all."""
    paid = (COST, route.cost), *route.resources.items(), ("weighted cost", route.weighted_cost)
    hits = [counted(route.trap_hits or 0, "trap hit")] if len(world.traps) else []
    return ", ".join([*(f"{name} {figure(amount or 0)}" for name, amount in paid), *hits])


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
