"""Two searches side by side at the first expansion where they differ: the jump, the marks and the inspector's page."""

from functools import partial

import numpy as np

from wayscope.base.prose import prose
from wayscope.draw.map.projection import FULL_SIZE
from wayscope.draw.map.scene import Badge, Scene
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.race_panes import draw_token
from wayscope.explain.ties import step_sentence
from wayscope.races.difference import Difference, describe
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.ui.workspaces.race.session import RaceRecording, RaceSession

FORK_ICON = "split"
NEAR = 4  # cells: two that are this close can be seen together at full size
ALIKE = prose("These searches expand the same cells in the same order.")


def toggle_comparing(session: RaceSession, state: AppState) -> None:
    """Jump to the first difference; from there, go back to the race."""
    found = session.recording.differences if session.recording else []
    if session.compared and not is_away_from_difference(session):
        back_to_race(session, state)
    elif difference := session.difference or next(iter(found), None):
        _jump(session, state, difference)
    else:
        state.notices.show(ALIKE if session.recording else prose("There is no race to compare yet."))


def back_to_race(session: RaceSession, state: AppState) -> None:
    session.stop_comparing()
    state.viewport.fit()


def is_away_from_difference(session: RaceSession) -> bool:
    return session.difference is not None and session.difference.step != session.steps.position


def mark_difference(scene: Scene, session: RaceSession, theme: Theme) -> None:
    """Each of the two cells is marked in the colour of the racer that expands it."""
    if difference := session.difference:
        for runner, cell in zip(map(session.runner, difference.pair), difference.cells, strict=True):
            if runner and cell is not None:
                at = scene.world.geometry.to_axial(*scene.world.cell(cell))
                scene.outlines.append((np.array([cell]), runner.colour(theme)))
                scene.badges.append(Badge(at, FORK_ICON, runner.colour(theme)))


def comparing_page(gui: Gui, state: AppState, column: Column, session: RaceSession, recording: RaceRecording) -> None:
    def title(pair: tuple[int, ...]) -> str:
        return " and ".join(recording.race.line_up[index].name for index in pair)

    def pairs() -> list[Item]:
        return [
            Item(
                title(one.pair),
                partial(_jump, session, state, one),
                "{}-{}".format(*one.pair),
                f"Differ at expansion {one.step:,}",
                checked=one is difference,
            )
            for one in recording.differences
        ]

    difference = session.difference
    runners = list(filter(None, map(session.runner, session.on_stage)))
    column.heading("First difference", f"at expansion {difference.step:,}" if difference else "")
    if any(one is not difference for one in recording.differences):
        label = title(tuple(runner.index for runner in runners))
        dropdown(gui, "race.pair", column.take(28, 8), label, pairs, "Which two searches to compare")
    column.prose(describe(recording.race, difference) if difference else ALIKE)
    column.divider()
    column.heading(f"Expansion {int(session.steps.position):,}", "← → to step")
    for runner in runners:
        row = column.take(24, 2)
        draw_token(gui.painter, runner, (row.x + 9, row.centery))
        gui.painter.text(runner.racer.name, (row.x + 26, row.centery), bold=True, room=row.width - 26)
        if runner.replay and runner.replay.step == int(session.steps.position):
            column.prose(step_sentence(runner.replay), least_lines=4)
        else:
            over = "Its search is over." if runner.moment.phase != "thinking" else "Its recording outgrew trace_mb."
            column.prose(prose(over), least_lines=4)


def _jump(session: RaceSession, state: AppState, difference: Difference) -> None:
    """Go to a difference, and zoom in so that the values which decided it can be read."""
    session.compare(difference)
    world, camera = state.world, state.viewport.camera
    points = np.array([world.geometry.to_axial(*world.cell(cell)) for cell in difference.cells if cell is not None])

    q, r = points.mean(axis=0).tolist()
    state.viewport.look_at((q, r), max(camera.size, FULL_SIZE))
    if np.ptp(points, axis=0).max() > NEAR:
        state.viewport.fit()
