"""The leaderboard: a card for each racer, with its time as a bar of thinking, travel and stuns."""

import re
from collections.abc import Sequence

from pygame import Rect

from wayscope.base.prose import Prose, Span, figure
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.draw.scenes.race import Runner
from wayscope.draw.scenes.race_panes import draw_token, standing, state_of
from wayscope.races.race import Racer
from wayscope.ui.panels.counters import duration
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.race.session import RaceRecording, RaceSession

CARD_HEIGHT, INDENT, NOTE_PITCH = 74, 36, 16
LONGEST_NAME = 104  # beside the time and the trophy
COLUMNS = {"Thinking": 0, "Travel": 62, "Penalty": 116}  # each column's offset from the first


def leaderboard(gui: Gui, column: Column, session: RaceSession, recording: RaceRecording) -> None:
    painter, theme, race = gui.painter, gui.theme, recording.race
    column.heading("Leaderboard", "at the finish, in ticks")
    titles = column.take(16, 6).inflate(16, 0)
    for title, offset in COLUMNS.items():
        painter.text(title, (titles.x + INDENT + offset, titles.centery), theme.faint, 11)
    painter.text("Real search", (titles.right - 12, titles.centery), theme.faint, 11, align="right")
    for racer in race.racers:
        runner = recording.runners[race.line_up.index(racer)]
        (name, notes) = _name_and_notes(gui, racer, race.racers)
        room = column.width + 4 - INDENT
        card = column.take(CARD_HEIGHT + painter.prose_height(notes, room, 11, NOTE_PITCH), 6).inflate(16, 0)
        _card(gui, card, session, runner, name)
        painter.prose(notes, Rect(card.x + INDENT, card.y + 31, room, 0), 11, NOTE_PITCH)
        _bar(gui, Rect(card.x + INDENT, card.bottom - 16, card.width - INDENT - 12, 5), runner, race.duration)
    keys = column.take(22)
    x = keys.x + INDENT - 8
    for label, colour in zip(("Thinking", "Moving", "Stunned"), _colours(theme), strict=True):
        painter.box(Rect(x, keys.centery - 4, 8, 8), colour, radius=2)
        x += painter.text(label, (x + 13, keys.centery), theme.muted, 11) + 28


def standings(gui: Gui, column: Column, session: RaceSession, recording: RaceRecording) -> None:
    """Only what has happened so far, so that a class can guess the rest. Those who have arrived come first."""
    painter, theme = gui.painter, gui.theme
    column.heading("Who will win?", f"tick {figure(session.time, 1)}")
    for runner in sorted(recording.runners, key=lambda one: (one.moment.phase == "arrived" and one.racer.place) or 99):
        card, (words, ink) = column.take(CARD_HEIGHT - 16, 6).inflate(16, 0), state_of(runner, theme)
        painter.box(card, theme.control, radius=8)
        draw_token(painter, runner, (card.x + 21, card.y + 19))
        painter.text(
            runner.racer.name, (card.x + INDENT, card.y + 19), size=13, bold=True, room=card.width - INDENT - 8
        )
        painter.text(words, (card.x + INDENT, card.y + 40), ink)
        painter.text(f"{runner.moment.expanded:,} expanded", (card.right - 12, card.y + 40), theme.muted, align="right")


def _name_and_notes(gui: Gui, racer: Racer, rivals: Sequence[Racer]) -> tuple[str, Prose]:
    """A racer's name, and the notes beneath it. Settings that do not fit in the name move to the notes."""
    name, notes = racer.name, []
    if gui.painter.width_of(name, 13, True) > LONGEST_NAME and (parts := re.fullmatch(r"(.+?) \((.+)\)(.*)", name)):
        name, notes = parts[1] + parts[3], [parts[2]]
    if any(one.result.scanned is not None for one in rivals):
        scanned = "" if racer.result.scanned is None else f", {racer.result.scanned:,} scanned"
        notes.append(f"{racer.expanded:,} expanded{scanned}")
    if racer.result.retried:
        notes.append("Emptied its open list, and retried")
    return name, (Span("\n".join(notes)),)


def _card(gui: Gui, card: Rect, session: RaceSession, runner: Runner, name: str) -> None:
    painter, theme, racer, top = gui.painter, gui.theme, runner.racer, card.y + 19
    does = "show its search and its traps" if session.one_map else "set it up"
    tip = f"{racer.name} expands {racer.expanded:,} cells. Real time does not decide the race. Click to {does}"
    touch = gui.touch(f"race.card.{runner.index}", card, tip)
    if touch.clicked:
        session.chosen = runner.index
        session.editing = not session.one_map
    wins, fill = racer.place == 1, theme.hover if touch.hovered else theme.control
    painter.box(card, mix(fill, theme.accent, 0.16 * wins), mix(fill, theme.accent, 0.7) if wins else None, 8)
    painter.text(str(racer.place or "–"), (card.x + 18, top), theme.text if wins else theme.muted, 15, True, "centre")
    draw_token(painter, runner, (card.x + INDENT + 9, top))
    right = card.right - 12
    if racer.finish is None:
        right -= painter.text(standing(racer), (right, top), theme.trap, align="right")
    else:
        right -= painter.text(_time(racer.finish), (right, top), size=15, bold=True, align="right")
    if racer.interpreted:
        right -= 8 + painter.text("interpreted", (right - 8, top), theme.faint, 10, align="right")
    x = card.x + INDENT + 24
    x += painter.text(name, (x, top), size=13, bold=True, room=right - x - 8 - 22 * wins)
    if wins:
        painter.icon("trophy", (x + 14, top), 14, theme.accent_text)
    figures = card.bottom - 32
    inks = theme.text, theme.text, theme.trap if racer.penalty else theme.text
    for offset, time, ink in zip(COLUMNS.values(), (racer.thinking, racer.travel, racer.penalty), inks, strict=True):
        painter.text("–" if time is None else _time(time), (card.x + INDENT + offset, figures), ink, room=54)
    painter.text(duration(racer.search_ms), (card.right - 12, figures), theme.muted, align="right")


def _bar(gui: Gui, rect: Rect, runner: Runner, longest: float) -> None:
    """Draw a racer's time as a bar, with each stun at the time when it happens."""
    racer, (thinking, moving, stunned) = runner.racer, _colours(gui.theme)

    def pixels(start: float, end: float) -> tuple[int, int]:
        return round(rect.width * start / (longest or 1)), round(rect.width * end / (longest or 1))

    stretches = {pixels(0, racer.finish or 0): moving, pixels(0, racer.thinking): thinking}
    stretches |= {pixels(start, end): stunned for start, end in runner.course.stuns if end > start}
    for (left, right), colour in stretches.items():
        gui.painter.box(Rect(rect.x + left, rect.y, max(right - left, 2), rect.height), colour, radius=2)


def _colours(theme: Theme) -> tuple[Colour, Colour, Colour]:
    return theme.accent_text, mix(theme.faint, theme.panel, 0.25), theme.trap


def _time(ticks: float) -> str:
    return figure(ticks, 2 if ticks < 1000 else 0)
