"""The inspector's rates, and what the route spends: in total, and along its length."""

import numpy as np
import pygame
from pygame import Rect

from wayscope.base.prose import figure, prose
from wayscope.draw.primitives.theme import mix
from wayscope.search.config import algorithm_of
from wayscope.ui.panels.rates_form import rates_form
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.world.agent import Agent
from wayscope.world.grid import Floats
from wayscope.world.resources.resource import spending

ROW, LABEL, TOTAL = 26, 70, 54


def rates_section(gui: Gui, state: AppState, column: Column, session: SearchSession, agent: Agent) -> None:
    before, algorithm = state.world, algorithm_of(agent.method)
    column.divider(2)
    column.heading("Rates")
    rates_form(gui, state, column)
    if state.world is not before and not session.walking:  # the point of a slider is to see the route move
        session.steps.seek(session.steps.end)
    if not algorithm.reads_rates:
        words = (
            "<path>{title} takes no notice of rates.</path> Choose <b>Multi-objective</b> to see them move the route."
        )
        column.prose(prose(words, title=algorithm.title), 11, gap=0)


def spending_section(gui: Gui, column: Column, session: SearchSession) -> int | None:
    """The number of the cell whose move is under the pointer."""
    recording, painter, theme = session.recording, gui.painter, gui.theme
    if recording is None or recording.result.weighted_cost is None:
        return None
    result, pointed_at = recording.result, None
    spent = spending(recording.world.resources, result.path)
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
        _running_total(gui, chart, np.append(0, amounts.cumsum()), until)
        painter.number(figure(amounts[:until].sum()), row.midright, bold=True)
    column.fact("Weighted cost", figure(result.weighted_cost or 0))
    column.fact("Risk of any loss by chance", f"{figure(100 * (result.risk or 0), 1)}%")
    return pointed_at


def _running_total(gui: Gui, rect: Rect, totals: Floats, until: int) -> None:
    painter, theme, area = gui.painter, gui.theme, gui.painter.pixels(rect)
    painter.rule(rect.x, rect.bottom - 1, rect.width)
    if totals[-1] > 0:
        xs = np.linspace(0, area.width - 1, min(len(totals), area.width))
        heights = np.interp(xs, np.linspace(0, area.width - 1, len(totals)), totals / totals[-1]) * (area.height - 2)
        points = np.column_stack([area.x + xs, area.bottom - 1 - heights]).tolist()
        pygame.draw.polygon(
            painter.surface, mix(theme.panel, theme.heat, 0.25), [*points, (area.right - 1, area.bottom - 1)]
        )
        pygame.draw.aalines(painter.surface, theme.heat, False, points)
    if until < len(totals) - 1:
        painter.fill(Rect(rect.x + rect.width * until // (len(totals) - 1), rect.y, 1, rect.height), theme.text)
