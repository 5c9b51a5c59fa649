"""Setting breakpoints from the cell card or by key, and marking them on the map and the timeline."""

from functools import partial

import numpy as np
from pygame import Rect

from wayscope.base.prose import prose
from wayscope.draw.map.scene import Badge, Scene
from wayscope.draw.primitives.theme import Colour, Theme
from wayscope.explain.breakpoints import Breakpoint
from wayscope.explain.happenings import CLOSED, IMPROVED, OPENED, steps_of
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.session import BREAKPOINT_ICON, NOTICE_SECONDS, SearchSession
from wayscope.world.grid import Cell

KEYS = {OPENED: "K", CLOSED: "Shift+K", IMPROVED: "Ctrl+K"}
LABEL, BUTTON, GAP = 22, 26, 4
BUTTONS_HEIGHT = LABEL + BUTTON + GAP
MOST_MARKERS = 100  # of one breakpoint: IDA* may open a cell thousands of times


def run_until(session: SearchSession, state: AppState, point: Breakpoint) -> None:
    """Set a breakpoint and play, or clear it if it is already set."""
    recording = session.recording
    if not session.breakpoints.toggle(point):
        sentence = prose("Cleared the breakpoint on <b>{cell}</b> being {what}.", cell=point.cell, what=point.happening)
        state.notices.show(sentence, icon=BREAKPOINT_ICON)
    elif recording and (why := session.breakpoints.why_unreachable(recording.replay, point)):
        state.notices.show(why, NOTICE_SECONDS, BREAKPOINT_ICON)
    else:
        session.walking = False
        session.steps.playing = True
        state.notices.clear()


def breakpoint_actions(session: SearchSession) -> list[Action]:
    def at_pointer(happening: str, state: AppState) -> None:
        if cell := state.pointer.cell or state.selection.cell:
            run_until(session, state, Breakpoint(cell, happening))
        else:
            state.notices.show(prose("Point at a cell and press <b>{key}</b>.", key=KEYS[happening]))

    return [
        *(
            Action(
                f"until-{happening}",
                f"Run until the cell is {happening}",
                partial(at_pointer, happening),
                (key,),
                enabled=lambda _: session.recording is not None,
                in_menu=False,
            )
            for happening, key in KEYS.items()
        ),
        Action(
            "clear-breakpoints",
            "Clear all breakpoints",
            lambda _: session.breakpoints.clear(),
            ("Ctrl+Shift+K",),
            enabled=lambda _: bool(session.breakpoints.all),
        ),
    ]


def run_until_buttons(gui: Gui, state: AppState, column: Column, session: SearchSession, cell: Cell) -> None:
    gui.painter.text("Run until this cell is", column.take(LABEL).midleft, gui.theme.faint, 11)
    row = column.take(BUTTON, GAP)
    width = (row.width + GAP) // len(KEYS)
    for place, (happening, key) in enumerate(KEYS.items()):
        point = Breakpoint(cell, happening)
        rect = Rect(row.x + place * width, row.y, width - GAP, BUTTON)
        is_set = point in session.breakpoints.all
        tip = "Clear this breakpoint" if is_set else f"Play, and stop when this cell is {happening}"
        if button(gui, f"until.{happening}", rect, happening, "check" if is_set else "", is_set, tip, key):
            run_until(session, state, point)


def mark_breakpoints(session: SearchSession, scene: Scene, theme: Theme) -> list[Key]:
    """Mark the breakpoints in the scene, and return their entry for the legend."""
    world = scene.world
    cells = sorted({point.cell for point in session.breakpoints.all if world.contains(point.cell)})
    if not cells or session.walking:
        return []
    scene.outlines.append((np.array([world.number(cell) for cell in cells]), theme.trap))
    scene.badges += [Badge(world.geometry.to_axial(*cell), BREAKPOINT_ICON, theme.trap) for cell in cells]
    return [Key(BREAKPOINT_ICON, theme.trap, "Breakpoint")]


def breakpoint_markers(session: SearchSession, theme: Theme) -> list[tuple[float, Colour]]:
    if session.recording is None:
        return []
    trace, points = session.recording.replay.trace, session.breakpoints
    steps = (steps_of(trace, points.events(trace, point)[:MOST_MARKERS]) for point in points.all)
    return [(step, theme.trap) for some in steps for step in some.tolist()]
