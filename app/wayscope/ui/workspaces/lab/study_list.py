"""The Lab's left panel: the studies, the recent runs, and the button that opens a benchmark file."""

import time

from pygame import Rect

from wayscope.base.prose import counted, prose
from wayscope.draw.primitives.theme import WHITE, mix
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button, icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.lab import files
from wayscope.ui.workspaces.lab.history import ago
from wayscope.ui.workspaces.lab.page import Page
from wayscope.ui.workspaces.lab.session import LabSession

FOOT, MOST_RECENT = 58, 8
ICONS = {
    "schemes": "users",
    "open-lists": "list-ordered",
    "traps": "zap",
    "resources": "fuel",
    "algorithms": "route",
    "crowds": "users-round",
}


def study_list(gui: Gui, state: AppState, rect: Rect, session: LabSession) -> None:
    painter = gui.painter
    painter.fill(rect, gui.theme.panel)
    with scrolling(gui, "lab.studies", Rect(rect.topleft, (rect.width, rect.height - FOOT))) as column:
        heading = column.heading("Studies")
        spot = Rect(heading.right - 20, heading.centery - 12, 24, 24)
        if icon_button(gui, "lab.open-study", spot, "plus", "Open a study file of your own", "Ctrl+Shift+O"):
            files.ask_for_study(session, state)
        for page in list(session.pages.values()):
            _study(gui, column, session, page)
        column.divider()
        _recent(gui, column, session)
    painter.rule(rect.x, rect.bottom - FOOT, rect.width)
    painter.rule(rect.right - 1, rect.y, 1, rect.height)
    spot = Rect(rect.x + 16, rect.bottom - FOOT + 13, rect.width - 32, 32)
    tip = "Run this study on a map of your own, with its .scen if it has one"
    if button(gui, "lab.benchmark", spot, "Open benchmark file", "folder-open", tip=tip) and session.page:
        files.ask_for_map(session, session.page, state)


def _study(gui: Gui, column: Column, session: LabSession, page: Page) -> None:
    painter, theme, study, chosen = gui.painter, gui.theme, page.form, page is session.page
    has_tile, is_tall = column.width > 190, column.rect.height > 640
    question = study.question or (page.source.name if page.source else "From an earlier run")
    room = column.width - 4 - 42 * has_tile
    lines = _in_two_lines(gui, question, room) if is_tall else [question]
    rect = column.take((39 if is_tall else 33) + 15 * len(lines), 3).inflate(16, 0)
    touch = gui.touch(f"lab.study.{page.folder.name}", rect, question if painter.width_of(lines[-1], 11) > room else "")
    if touch.clicked:
        session.show(page)
    if chosen:
        painter.box(rect, mix(theme.panel, theme.accent, 0.2), mix(theme.panel, theme.accent, 0.7), 8)
    else:
        painter.box(rect, theme.control if touch.hovered else None, radius=8)
    left = rect.x + 10
    if has_tile:
        tile = Rect(rect.x + 9, rect.centery - 16, 32, 32)
        painter.box(tile, theme.accent if chosen else theme.hover if touch.hovered else theme.control, radius=8)
        painter.icon(ICONS.get(page.folder.name, "file-text"), tile.center, 15, WHITE if chosen else theme.muted)
        left = tile.right + 11
    right = rect.right - 10
    y = rect.y + (18 if is_tall else 15)
    painter.text(study.name, (left, y), size=13, room=room - _progress(gui, (right, y), session, page))
    for place, line in enumerate(lines):
        painter.text(line, (left, y + 19 + 15 * place), theme.muted if chosen else theme.faint, 11, room=room)


def _in_two_lines(gui: Gui, text: str, room: int) -> list[str]:
    words = text[:200].split() or [""]
    fits = max(count for count in range(len(words) + 1) if gui.painter.width_of(" ".join(words[:count]), 11) <= room)
    return [" ".join(part) for part in (words[:fits], words[fits:]) if part]


def _progress(gui: Gui, at: tuple[int, int], session: LabSession, page: Page) -> int:
    """Draw how much of a study has been run, and return the width that this took."""
    job = session.job if session.job and session.job.page is page else None
    last = session.last_runs.get(page.folder)
    if not (job or last):
        return 0
    share = job.share if job else last.done / max(last.total, 1) if last else 0
    if share >= 1 and not job:
        gui.painter.icon("circle-check", (at[0] - 7, at[1]), 14, gui.theme.open)
        return 20
    return gui.painter.number(f"{int(100 * share)}%", at, gui.theme.accent_text if job else gui.theme.faint, 11) + 6


def _recent(gui: Gui, column: Column, session: LabSession) -> None:
    painter, theme = gui.painter, gui.theme
    column.heading("Recent runs")
    if not session.last_runs:
        column.prose(prose("None yet."), 11)
        return
    gui.wake_in(60)
    for folder, run in sorted(session.last_runs.items(), key=lambda pair: -pair[1].ended)[:MOST_RECENT]:
        rect, runs = column.take(28), counted(run.done, "run")
        touch = gui.touch(f"lab.recent.{folder.name}", rect.inflate(16, 0), f"{run.name}: {runs}, kept in {folder}")
        painter.box(rect.inflate(16, 0), theme.control if touch.hovered else None)
        room = rect.width - painter.text(ago(time.time() - run.ended), rect.midright, theme.faint, 11, align="right")
        words = f"{run.name} · {runs}"
        painter.text(
            words if painter.width_of(words) < room - 8 else run.name, rect.midleft, theme.muted, room=room - 8
        )
        if touch.clicked:
            session.open_recent(folder)
