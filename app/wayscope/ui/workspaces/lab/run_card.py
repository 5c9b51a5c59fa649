"""The card that runs, cancels and resumes a study, and says how far it has come."""

import math

from pygame import Rect

from wayscope.base.prose import counted
from wayscope.draw.primitives.theme import Colour, mix
from wayscope.ui.dialogs.frame import Answer, Question
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.lab.history import format_duration
from wayscope.ui.workspaces.lab.job import StudyJob
from wayscope.ui.workspaces.lab.page import Page
from wayscope.ui.workspaces.lab.session import LabSession

BUTTON_WIDTH, DOTS = 104, 8


def press_run(session: LabSession, state: AppState) -> None:
    """Do what the card's button says."""
    page = session.page
    if session.own_job:
        session.cancel()
    elif session.job:
        session.show(session.job.page)
    elif page and page.is_planned and _is_complete(page):
        answers = Answer("cancel", "Cancel"), Answer("again", "Run again", lambda: session.run(afresh=True))
        text = "Every run of this set-up is done. Running them again replaces their results, and only times can differ."
        state.dialog = Question("Run it all again?", text, answers)
    else:
        session.run()


def run_card(gui: Gui, state: AppState, rect: Rect, session: LabSession, page: Page) -> None:
    gui.painter.box(rect, gui.theme.panel, gui.theme.border, 10)
    spot = Rect(rect.right - BUTTON_WIDTH - 12, rect.centery - 14, BUTTON_WIDTH, 28)
    line = Rect(rect.x + 42, rect.y, spot.x - rect.x - 58, rect.height)
    if job := session.own_job:
        _running(gui, line, job)
        label, icon, tip = "Cancel", "x", "Stop. The rows so far are kept"
    elif session.job:
        _say(gui, line, "hourglass", gui.theme.muted, session.job.page.study.name, "is running, and one runs at a time")
        label, icon, tip = "Show it", "arrow-right", "Go to the study that is running"
    else:
        label, icon, tip = _idle(gui, line, page)
    if button(gui, "lab.run", spot, label, icon, label in ("Run", "Resume"), tip, "Space"):
        press_run(session, state)


def _is_complete(page: Page) -> bool:
    return bool(page.shows_its_set_up and page.tally and page.tally.done >= page.tally.total)


def _idle(gui: Gui, line: Rect, page: Page) -> tuple[str, str, str]:
    """Draw the status of a study that is not running. Returns the button's label, icon and tip."""
    theme, tally = gui.theme, page.tally
    if page.trouble:
        gui.touch("lab.trouble", line, page.trouble[:600])
        _say(gui, line, "triangle-alert", theme.trap, "", page.trouble[:300])
    elif not page.plan:
        _say(gui, line, "hourglass", theme.muted, "Reading", "the maps")
    elif tally and _is_complete(page):
        if failed := tally.endings["failed"]:
            gui.touch("lab.failure", line, tally.first_failure[:600])
            words = f"{failed:,} of {counted(tally.done, 'run')}: {tally.first_failure[:300]}"
            _say(gui, line, "triangle-alert", theme.trap, "Failed", words)
        else:
            _say(gui, line, "circle-check", theme.open, "Finished", counted(tally.done, "run"))
        return "Run again", "rotate-cw", "Time every run afresh"
    elif tally and page.shows_its_set_up:
        _say(gui, line, "circle-pause", theme.path, "Stopped", f"after {tally.done:,} of {counted(tally.total, 'run')}")
        return "Resume", "play", "Make the runs that are missing"
    else:
        earlier = " · the results below are of another set-up" if tally else ""
        _say(gui, line, "flask-conical", theme.accent_text, "Ready", counted(page.plan.runs, "run") + earlier)
    return "Run", "play", "Runs that were made before with the same settings are kept"


def _say(gui: Gui, line: Rect, icon: str, colour: Colour, verb: str, rest: str) -> None:
    if icon:
        gui.painter.icon(icon, (line.x - 18, line.centery), 16, colour)
    width = gui.painter.text(verb, line.midleft, size=13, room=line.width) + 6 if verb else 0
    gui.painter.text(rest, (line.x + width, line.centery), gui.theme.muted, 13, room=line.width - width)


def _running(gui: Gui, line: Rect, job: StudyJob) -> None:
    painter, theme, tally = gui.painter, gui.theme, job.tally
    for dot in range(DOTS):
        turn, age = math.tau * dot / DOTS, (int(job.seconds * 5) - dot) % DOTS / DOTS
        centre = line.x - 18 + 6.5 * math.cos(turn), line.centery + 6.5 * math.sin(turn)
        painter.disc(centre, 3, mix(theme.accent_text, theme.panel, age))
    top = Rect(line.x, line.centery - 17, line.width, 20)
    if tally:
        left = "" if job.seconds_left is None or job.is_reporting else f" · {format_duration(job.seconds_left)} left"
        top.width -= painter.text(f" of {tally.total:,}{left}", top.midright, theme.muted, align="right")
        top.width -= painter.number(f"{tally.done:,}", top.midright, bold=True) + 16
    _say(gui, top, "", theme.text, *job.words)
    track = Rect(line.x, line.centery + 8, line.width, 6)
    painter.box(track, theme.hover, radius=3)
    if job.share:
        painter.box(Rect(track.topleft, (max(round(job.share * track.width), 6), 6)), theme.accent, radius=3)
