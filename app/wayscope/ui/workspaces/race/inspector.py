"""The Race workspace's inspector: the outcome and the rules, or one of its two other pages."""

from functools import partial

from pygame import Rect

from wayscope.base.parameters import Value
from wayscope.base.prose import prose
from wayscope.races.race import RULES, Race, Racer, with_rules
from wayscope.races.verdict import verdict
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.solver_form import parameter_rows
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.caching import cached_panel, cached_section
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.race.comparing import (
    FORK_ICON,
    back_to_race,
    comparing_page,
    is_away_from_difference,
    toggle_comparing,
)
from wayscope.ui.workspaces.race.leaderboard import leaderboard, standings
from wayscope.ui.workspaces.race.session import RaceSession
from wayscope.ui.workspaces.race.setup import setup_page

FOOT_HEIGHT = 56
SUM = prose(
    "A racer's time is its expansions ÷ the think rate, plus its route's cost, plus the penalty for each trap hit."
)


def inspector(gui: Gui, state: AppState, rect: Rect, session: RaceSession) -> None:
    recording = session.recording
    foot = Rect(rect.x, rect.bottom - FOOT_HEIGHT, rect.width, FOOT_HEIGHT)
    has_foot = bool(session.entrants) and not state.presenting
    page = "setup" if session.editing and has_foot else "compare" if session.compared else "outcome"
    with scrolling(
        gui, f"race.{page}", Rect(rect.topleft, (rect.width, rect.height - FOOT_HEIGHT * has_foot))
    ) as column:
        if session.refusal:
            column.heading("Cannot race")
            column.prose(as_sentence(session.refusal))
        if page == "setup":
            shows = recording, session.entrants
            cached_section(column, "race.setup", shows, partial(setup_page, gui, state, column, session))
        elif recording is None:
            column.heading("" if session.refusal else "Getting ready…")
        elif page == "compare":
            moment = recording, int(session.steps.position)
            cached_section(
                column, "race.compare", moment, partial(comparing_page, gui, state, column, session, recording)
            )
        elif state.presenting and not session.clock.at_end:
            standings(gui, column, session, recording)
        else:
            cached_section(column, "race.board", recording, partial(leaderboard, gui, column, session, recording))
            if state.presenting:
                column.prose(verdict(recording.race))
            else:
                cached_section(column, "race.rules", recording, partial(_reasons, gui, state, column, session))
    if has_foot:
        cached_panel(
            gui, "race.foot", foot, (page, is_away_from_difference(session)), partial(_foot, gui, state, foot, session)
        )


def _reasons(gui: Gui, state: AppState, column: Column, session: RaceSession) -> None:
    column.divider()
    column.heading("Why it ends this way")
    # The sliders below must not move from under the pointer as the sentence changes.
    column.prose(verdict(session.recording.race) if session.recording else (), least_lines=5, gap=0)
    for racer in _unmentioned_failures(session.recording.race) if session.recording else ():
        column.prose(prose("<trap>{name} stopped:</trap> {reason}", name=racer.name, reason=racer.reason), 12)
    column.divider()
    column.heading("Rules")

    def change(rules: dict[str, Value]) -> None:
        state.document.amend("the race's rules", with_rules(state.world, rules))

    parameter_rows(gui, column, "race", RULES, state.world.settings.race_rules, change)
    column.prose(SUM, 11, gap=12)


def _unmentioned_failures(race: Race) -> list[Racer]:
    """The racers that gave up and that the verdict does not mention."""
    return [racer for racer in race.racers[2 if race.racers[0].place else 1 :] if racer.status == "gave_up"]


def _foot(gui: Gui, state: AppState, rect: Rect, session: RaceSession) -> None:
    gui.painter.rule(rect.x, rect.y, rect.width)
    left = Rect(rect.x + 16, rect.y + 13, (rect.width - 40) // 2, 30)
    right = left.move(left.width + 8, 0)
    if session.compared:
        if button(gui, "race.back", left, "Back to the race", "trophy", tip="Show every racer, on the race's clock"):
            back_to_race(session, state)
    elif session.editing:
        session.editing ^= button(gui, "race.edit", left, "Leaderboard", "trophy", tip="Show how the race ends")
    else:
        session.editing ^= button(gui, "race.edit", left, "Edit racers", "list-ordered", tip="Add, remove or set up")
    tip = "Jump to the first expansion at which two searches differ"
    can_jump = not session.compared or is_away_from_difference(session)
    if can_jump and button(gui, "race.difference", right, "First difference", FORK_ICON, True, tip, "D"):
        toggle_comparing(session, state)
