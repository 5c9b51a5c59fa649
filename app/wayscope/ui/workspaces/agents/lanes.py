"""A lane of the timeline for each agent: its moves, waits, blocked moves and conflicts, tick by tick."""

from functools import lru_cache, partial

import numpy as np
import pygame
from pygame import Rect

from wayscope.agents.incidents import Kind
from wayscope.agents.plan import Plan
from wayscope.draw.map.rulers import round_stride
from wayscope.draw.primitives.theme import Colour, legible_on, mix
from wayscope.draw.scenes.agent_styles import draw_chip
from wayscope.draw.scenes.agents import ICONS, PlanMoment, colour_of
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.caching import cached_panel
from wayscope.ui.widgets.column import scrolling
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.agents.roster_panel import AgentSelection
from wayscope.world.grid import Ints
from wayscope.world.scorer import trap_hit_ticks

LANE, HEADER, NAMES = 23, 22, 116
NARROWEST_BLOCK, NARROWEST_ICON = 8, 14


def lanes_height(stage: Rect) -> int:
    """The height of the lanes. It does not depend on the number of agents, so adding one does not move the map."""
    return HEADER + LANE * (5 if stage.height > 700 else 2) + 4


def lanes(
    gui: Gui, state: AppState, rect: Rect, moment: PlanMoment, selection: AgentSelection, plans_made: int
) -> None:
    plan, playhead = moment.plan, state.workspace.playhead
    gui.painter.rule(rect.x, rect.y, rect.width)
    if plan is None:
        return
    track = Rect(rect.x + NAMES, rect.y, rect.width - NAMES - 36, rect.height)
    pitch = track.width / max(plan.log.tracks.end, 1)
    cached_panel(gui, "lanes", rect, plans_made, partial(_draw, gui, state, rect, track, moment, plan, selection))
    if gui.active.startswith("lane."):
        playhead.seek(round((gui.input.mouse[0] - track.x) / pitch))
    x = track.x + round(pitch * playhead.position)
    ahead = gui.painter.pixels(Rect(x, rect.y + HEADER, track.right + 26 - x, rect.height - HEADER))
    gui.painter.surface.blit(_fade(gui.painter.pixels(rect).size, gui.theme.panel), ahead, ((0, 0), ahead.size))
    label = f"{playhead.position:,.0f}"
    knob = Rect(0, 0, gui.painter.width_of(label, 10, True) + 14, 16).move_to(center=(x, rect.y + 12))
    gui.painter.fill(Rect(x - 1, knob.bottom, 2, rect.bottom - knob.bottom - 3), gui.theme.text)
    gui.painter.box(knob, gui.theme.text, radius=5)
    gui.painter.number(label, knob.center, gui.theme.panel, 10, True, "centre")


def _draw(
    gui: Gui, state: AppState, rect: Rect, track: Rect, moment: PlanMoment, plan: Plan, selection: AgentSelection
) -> None:
    painter, theme, end = gui.painter, gui.theme, plan.log.tracks.end
    pitch = track.width / max(end, 1)
    for tick in range(0, end + 1, round_stride(34 / pitch)):
        painter.number(f"{tick:,}", (track.x + pitch * tick, rect.y + 12), theme.faint, 10, align="centre")
    with scrolling(gui, "lanes", Rect(rect.x, rect.y + HEADER, rect.width, rect.height - HEADER - 2), 0) as column:
        for agent, row in column.rows(len(plan.agents), LANE):
            if gui.touch(f"lane-name.{agent}", Rect(row.topleft, (NAMES - 6, LANE))).clicked:
                selection.select(state, agent, inspect=True)
            gui.touch(f"lane.{agent}", Rect(track.x - 6, row.y, track.width + 30, LANE))
            if agent == moment.selected:
                painter.fill(row, theme.control)
            draw_chip(painter, moment.styles, agent, (row.x + 24, row.centery))
            painter.text(plan.agents[agent].name, (row.x + 40, row.centery), theme.muted, room=NAMES - 48)
            _lane(gui, Rect(track.x, row.y, track.width, LANE), pitch, plan, agent, moment.styles.look(agent)[0])


def _lane(gui: Gui, row: Rect, pitch: float, plan: Plan, agent: int, colour: Colour) -> None:
    painter, theme, own = gui.painter, gui.theme, plan.agents[agent]
    last = len(own.path) - 1

    def block(first: int, end: int, height: int) -> Rect:
        left, gap = row.x + round(pitch * first), 2 * (pitch >= NARROWEST_BLOCK)
        return Rect(left, row.centery - height // 2, max(row.x + round(pitch * end) - left - gap, 2), height)

    for first in range(last) if pitch >= NARROWEST_BLOCK else range(min(last, 1)):
        painter.box(block(first, first + 1 if pitch >= NARROWEST_BLOCK else last, 8), colour, radius=3)
    for kind, ticks in _marked_ticks(plan, agent).items():
        fill = mix(theme.panel, colour, 0.15) if kind == "wait" else colour_of(kind, theme)
        if pitch < NARROWEST_BLOCK:
            for left, right in _spans(np.unique((pitch * (ticks - 1)).astype(int) // 2), int(pitch / 2) + 1):
                mark = Rect(row.x + 2 * left, row.centery - 6, 2 * (right - left) + max(2, round(pitch)), 12)
                painter.fill(mark, theme.muted if kind == "wait" else fill)
            continue
        for tick in ticks.tolist():
            rect = block(tick - 1, tick, 16)
            painter.box(rect, fill, colour if kind == "wait" else None, 4)
            if pitch >= NARROWEST_ICON:
                painter.icon(ICONS[kind], rect.center, 10, colour if kind == "wait" else legible_on(fill))
    is_well = own.cost is not None and agent not in plan.log.stranded
    icon = (
        "flag" if own.arrived else "repeat" if is_well else ICONS["stranded" if agent in plan.log.stranded else "stuck"]
    )
    painter.icon(icon, (row.x + pitch * last + 11, row.centery), 12, colour if is_well else theme.trap, own.arrived)


def _marked_ticks(plan: Plan, agent: int) -> dict[Kind, Ints]:
    """The ticks of each kind of incident. The most serious kind comes last, so that it is drawn on top."""
    path, hits, conflicts = plan.agents[agent].path, plan.log.hits, plan.log.conflicts
    return {
        "wait": np.flatnonzero((path[1:] == path[:-1]).all(axis=1)) + 1,
        "trap": trap_hit_ticks(plan.log.world, path),
        "hit": hits[hits[:, 1] == agent, 0],
        "conflict": conflicts[(conflicts[:, 1] == agent) | (conflicts[:, 2] == agent), 0],
    }


def _spans(places: Ints, reach: int) -> list[tuple[int, int]]:
    """The first and last of each run of sorted places that are within `reach` of the next."""
    runs = np.split(places, np.flatnonzero(np.diff(places) > reach) + 1)
    return [(int(run[0]), int(run[-1])) for run in runs if len(run)]


@lru_cache(maxsize=2)
def _fade(size: tuple[int, int], colour: Colour) -> pygame.Surface:
    fade = pygame.Surface(size, pygame.SRCALPHA)
    fade.fill((*colour, 120))
    return fade
