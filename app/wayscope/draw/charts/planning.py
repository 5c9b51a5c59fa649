"""The diagram beneath a step of a planning: a reservation table, a constraint tree, priorities, or a falling cost."""

import numpy as np
from pygame import Rect

from wayscope.agents.instance import leavers
from wayscope.agents.planning_trace import CostCurve, Priorities, Timetable, Tree
from wayscope.base.prose import Prose, figure, in_one_paragraph
from wayscope.draw.charts.plot import Pen, draw_line, draw_marker
from wayscope.draw.charts.tree import draw_tree
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import mix
from wayscope.draw.scenes.agent_styles import draw_chip
from wayscope.draw.scenes.planning import PlanningMoment
from wayscope.world.graphs.network import as_typed

TITLE_HEIGHT, ROW, NAMES, CHIP_PITCH = 26, 22, 104, 26
SENTENCE_HEIGHT = 62
MOST_POINTS = 200


def draw_sentence(painter: Painter, rect: Rect, sentence: Prose) -> Rect:
    """Across the top of `rect`, where there is no inspector to hold it. Returns the rest of `rect`."""
    with painter.clipped(Rect(rect.topleft, (rect.width, SENTENCE_HEIGHT))):
        painter.prose(in_one_paragraph(sentence), Rect(rect.x + 16, rect.y + 7, rect.width - 32, 0), 13, 18)
    return Rect(rect.x, rect.y + SENTENCE_HEIGHT, rect.width, rect.height - SENTENCE_HEIGHT)


def draw_diagram(painter: Painter, rect: Rect, moment: PlanningMoment) -> None:
    if moment.picture is None:
        return
    diagram = moment.picture.diagram
    area = Rect(rect.x + 16, rect.y + TITLE_HEIGHT, rect.width - 32, rect.height - TITLE_HEIGHT - 4)
    with painter.clipped(rect):
        if isinstance(diagram, Timetable):
            title, note = diagram.title, "the cell that each agent has at each tick"
            _timetable(painter, area, moment, diagram)
        elif isinstance(diagram, Tree):
            title, note = (
                "Constraint tree",
                "each node's number and cost; an edge is a constraint on the agent of its colour",
            )
            draw_tree(painter, area, diagram.nodes, lambda agent: moment.styles.look(agent)[0])
        elif isinstance(diagram, Priorities):
            title, note = "Priorities", "the highest first; those with a check mark have chosen their moves"
            _priorities(painter, area, moment, diagram)
        else:
            title, note = "Cost of the plan", "after each improvement"
            _cost_curve(painter, area, diagram)
        x = area.x + painter.text(title, (area.x, rect.y + 15), bold=True) + 10
        painter.text(note, (x, rect.y + 15), painter.theme.faint, 11, room=area.right - x)


def _timetable(painter: Painter, rect: Rect, moment: PlanningMoment, table: Timetable) -> None:
    """As many of the latest rows as fit, and the ticks round the one that the map shows."""
    assert moment.picture
    theme, world, routes = painter.theme, moment.world, moment.picture.routes
    longest = max(world.network.names, key=len) if world.network else f"{world.width - 1},{world.height - 1}"
    pitch = painter.width_of(longest, 10) + 14
    columns = max((rect.width - NAMES) // pitch, 1)
    first = max(min(moment.tick - columns // 2, moment.last_tick + 1 - columns), min(table.first_tick, moment.tick))
    ticks = range(first, min(first + columns, moment.last_tick + 1))
    rows = max(rect.height // ROW - 1, 1)
    kept = {*[agent for agent in moment.in_focus if agent in routes][:rows]}
    kept |= {*[agent for agent in reversed(list(routes)) if agent not in kept][: rows - len(kept)]}
    agents = [agent for agent in routes if agent in kept]

    if len(agents) < len(routes):
        painter.text(f"{len(agents)} of {len(routes):,}", (rect.x, rect.y + ROW // 2), theme.faint, 10)
    for column, tick in enumerate(ticks):
        band = Rect(rect.x + NAMES + column * pitch, rect.y + 2, pitch, ROW * (len(agents) + 1) - 1)
        if tick == moment.tick:
            painter.box(band, mix(theme.panel, theme.accent, 0.3), radius=5)
        ink = theme.text if tick == moment.tick else theme.faint
        painter.number(f"{tick:,}", (band.centerx, rect.y + ROW // 2), ink, 10, align="centre")
    leaves = leavers(world.agents, world.settings.at_goal or "auto")
    for row, agent in enumerate(agents, 1):
        y, route, colour = rect.y + row * ROW + ROW // 2, routes[agent], moment.styles.look(agent)[0]
        ink = theme.text if agent in moment.in_focus else theme.muted
        draw_chip(painter, moment.styles, agent, (rect.x + 9, y))
        painter.text(world.agents[agent].name, (rect.x + 24, y), ink, room=NAMES - 30)
        has_left = leaves[agent] and world.cell(route[-1]) == world.agents[agent].goal
        for column, tick in enumerate(ticks):
            box = Rect(rect.x + NAMES + column * pitch + 2, y - 9, pitch - 4, 18)
            if tick < len(route):
                waits = tick > 0 and route[tick] == route[tick - 1]
                painter.box(box, None if waits else mix(theme.panel, colour, 0.25), colour if waits else None, 4)
            if tick < len(route) or not has_left:
                words = as_typed(world.cell(route[min(tick, len(route) - 1)]))
                painter.number(words, box.center, ink if tick < len(route) else theme.faint, 10, align="centre")


def _priorities(painter: Painter, rect: Rect, moment: PlanningMoment, priorities: Priorities) -> None:
    theme, (order, chosen, chain) = painter.theme, priorities
    is_named = len(order) * 96 <= rect.width
    pitch = 96 if is_named else CHIP_PITCH
    room = max(rect.width // pitch - (not is_named) * 3, 1)
    first = max(min(order.index(chain[0]) - room // 2, len(order) - room), 0) if chain else 0
    y = rect.y + 22
    for place, agent in enumerate(order[first : first + room]):
        x = rect.x + place * pitch
        if agent in chain:
            painter.box(Rect(x, y - 14, pitch - 2, 44), mix(theme.panel, theme.accent, 0.3))
        draw_chip(painter, moment.styles, agent, (x + 12, y))
        if is_named:
            painter.text(moment.world.agents[agent].name, (x + 26, y), room=pitch - 32)
        if agent in chosen:
            painter.icon("check", (x + 12, y + 19), 12, theme.open)
    if room < len(order):
        shown = f"{first + 1:,} to {first + room:,}"
        painter.text(shown, (rect.right, y - 7), theme.faint, 10, align="right")
        painter.text(f"of {len(order):,}", (rect.right, y + 7), theme.faint, 10, align="right")

    x, y = rect.x, y + 52
    for link, agent in enumerate(chain if len(chain) > 1 else ()):
        if link:
            x += painter.text("pushes", (x, y), theme.faint, 11) + 8
        draw_chip(painter, moment.styles, agent, (x + 9, y))
        x += 24 + painter.text(moment.world.agents[agent].name, (x + 24, y), room=110) + 10


def _cost_curve(painter: Painter, rect: Rect, curve: CostCurve) -> None:
    theme, (costs, steps, bound) = painter.theme, curve
    highest = float(costs.max())
    left = rect.x + painter.width_of(figure(highest, 1), 10) + 14
    plot = Rect(left, rect.y + 10, rect.right - left - 70, rect.height - 28)

    def point(step: int, cost: float) -> tuple[float, float]:
        share = (cost - bound) / (highest - bound) if highest > bound else 0.0
        return plot.x + plot.width * step / max(steps - 1, 1), plot.bottom - plot.height * share

    for cost in {bound, highest}:
        painter.number(figure(cost, 1), (plot.x - 8, point(0, cost)[1]), theme.faint, 10)
    draw_line(painter, [plot.bottomleft, plot.bottomright], Pen(theme.open, "", (3, 3)))
    painter.text("lower bound", (plot.right + 6, plot.bottom), theme.open, 10)
    shown = np.unique(np.append(np.linspace(0, len(costs) - 1, MOST_POINTS).astype(int), [0, min(1, len(costs) - 1)]))
    points = [point(step, float(costs[step])) for step in shown.tolist()]
    pen = Pen(theme.accent_text, "", ())
    draw_line(painter, points, pen)
    draw_marker(painter, points[-1], pen)
    painter.number(
        figure(float(costs[-1]), 1), (points[-1][0] + 9, points[-1][1] - 9), size=11, bold=True, align="left"
    )
