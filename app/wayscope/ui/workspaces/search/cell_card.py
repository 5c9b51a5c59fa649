"""The card beside the selected cell: its terrain, its trap, and what the search has done to it."""

from typing import NamedTuple

import numpy as np
from pygame import Rect

from wayscope.base.prose import Prose, Span, figure, prose
from wayscope.draw.map.view import View
from wayscope.editor.tools.paints import painted
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import event_values
from wayscope.ui.panels.side_bars import trap_form
from wayscope.ui.panels.status_line import ground_words
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.recording import Recording
from wayscope.ui.workspaces.search.run_until import BUTTONS_HEIGHT, run_until_buttons
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.world.bodies import why_no_fit
from wayscope.world.grid import Cell
from wayscope.world.map import Map

WIDTH, PADDING, MOST_EVENTS = 276, 12, 8
TRAP_FORM_HEIGHT = 3 * 34 + 4


class Searcher(NamedTuple):
    name: str
    world: Map  # as it sees it
    replay: Replay


def searcher_in(recording: Recording | None) -> Searcher | None:
    return Searcher(recording.agent.name, recording.world, recording.replay) if recording else None


def cell_card(
    gui: Gui, state: AppState, view: View, cell: Cell, searcher: Searcher | None, session: SearchSession | None = None
) -> None:
    """Draw the card. If it is given the `session` that plays the search, it also offers breakpoints."""
    painter, world = gui.painter, state.world
    can_run_until = bool(session and searcher and searcher.world.is_free(cell))
    lines: list[Prose] = [(Span(words[:200]),) for words in ground_words(world, cell)]
    if searcher:
        lines += _seen_by(searcher, world, cell)
    height = 46 + sum(painter.prose_height(line, WIDTH - 2 * PADDING, 12, 17) + 3 for line in lines)
    trap = world.traps.at(world.number(cell))
    height += TRAP_FORM_HEIGHT * bool(trap) + BUTTONS_HEIGHT * can_run_until
    area = Rect([round(side / painter.scale) for side in view.area]).inflate(-16, -16)
    x, y = (round(side / painter.scale) for side in view.centre(cell))
    gap = round(view.projection.extent[0] / painter.scale / 2) + 12
    card = Rect(x + gap if x + gap + WIDTH < area.right else x - gap - WIDTH, y - 24, WIDTH, height).clamp(area)
    if card.inflate(gap, 0).collidepoint(x, y):  # there is room on neither side, and it must not hide its cell
        card = card.move_to(y=y + gap if y < area.centery else y - gap - height).clamp(painter.bounds)
    painter.floating_card(card)
    gui.cover("cell-card", card)
    column = Column(gui, card, PADDING)
    heading = column.heading(f"{'Node' if world.network else 'Cell'} {cell}")
    for line in lines:
        column.prose(line, 12, gap=3)
    if session and can_run_until:
        run_until_buttons(gui, state, column, session, cell)
    if trap:
        column.y += 6
        if (changed := trap_form(gui, "cell-trap", trap, column.labelled)) != trap:
            state.document.amend("the trap's timing", painted(world, np.array([world.number(cell)]), changed))
    if icon_button(
        gui, "cell-card.close", Rect(heading.right - 18, heading.y + 4, 22, 22), "x", "Close", "Esc", size=13
    ):
        state.selection.select_cell(None)


def _seen_by(searcher: Searcher, world: Map, cell: Cell) -> list[Prose]:
    name, seen, replay = searcher
    is_own = seen.kinds is world.kinds and seen.cost_at(cell) != world.cost_at(cell)
    if seen.unsized.is_free(cell) and not seen.is_free(cell):
        why = why_no_fit(seen.unsized.ground, seen.ground.size, cell)
        return [prose("<b>{name}</b> does not fit here: {why}.", name=name, why=why)]
    if not seen.is_free(cell):
        return [prose("To <b>{name}</b> it is a wall.", name=name)] if is_own else []
    own = [prose("To <b>{name}</b> it costs {cost}.", name=name, cost=figure(seen.cost_at(cell)))] if is_own else []
    return own + (_history(replay, world.number(cell)) or [prose("The search has not reached it.")])


def _history(replay: Replay, cell: int) -> list[Prose]:
    trace, lines = replay.trace, []
    for event in replay.history(cell)[-MOST_EVENTS:]:
        kind, values = replay.kind(event), event_values(replay, event)
        step = int(np.searchsorted(trace.step_ends, event, "right"))
        detail = "{rank} = {f}" if kind.mark == Mark.CLOSED or trace.parents[event] < 0 else "g = {g}, from {parent}"
        lines.append(
            prose(
                "<b>Step {step:,}</b> {name}: " + detail, step=step, name=kind.name, rank=trace.narration.rank, **values
            )
        )
    return lines
