"""The quiz: the learner clicks the cell that will be expanded next, and is told why that is right or not."""

import math

import numpy as np
from pygame import Rect

from wayscope.base.prose import Prose, Span, prose
from wayscope.draw.map.graph import shows_names
from wayscope.draw.map.labels import SMALLEST_DETAIL
from wayscope.draw.map.scene import Badge, Scene
from wayscope.draw.primitives.theme import Theme
from wayscope.explain.happenings import expansions, steps_of
from wayscope.explain.quiz import CUT, NO_CHOICE, OVER, Puzzle, puzzle_at
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import button, tag
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.ui.workspaces.search.tools.tool import SearchTool
from wayscope.world.grid import Cell

READABLE_SIZE = SMALLEST_DETAIL + 1  # cells are rounded to whole pixels
POINT = prose("Point at what is open, to read its key in the status line.")
POINT_PRESENTED = "Point at what is open, to read its key."
PLAYING = "Pause the search to be asked which cell comes next."


class QuizTool(SearchTool):
    name, title, icon, key = "quiz", "Quiz", "graduation-cap", "Q"
    summary = "Quiz: click the cell that is expanded next"

    def __init__(self, session: SearchSession) -> None:
        super().__init__(session)
        self.puzzle: Puzzle | str = ""
        self.first_tries: dict[int, bool] = {}  # by step, so that going back does not score twice
        self.said: Prose = ()
        self._wrong: list[Cell] = []
        self._moment: tuple[int, float, bool] | None = None
        self._answered = False  # whether the search has just moved on because of the quiz
        self._is_framed = False

    @property
    def asks(self) -> str:
        return (
            f"Click the {self.puzzle.noun} that is expanded next"
            if isinstance(self.puzzle, Puzzle)
            else "Q ends the quiz"
        )

    @property
    def hides_open_list(self) -> bool:
        return True

    def begin(self, state: AppState) -> None:
        steps = self.session.steps
        state.notices.clear()
        steps.seek(0 if steps.at_end else math.floor(steps.position))
        self.puzzle = ""
        self.first_tries = {}
        self.said = ()
        self._moment = None
        self._is_framed = False

    def follow(self, state: AppState) -> None:
        session, recording = self.session, self.session.recording
        moment = session.recordings_made, session.steps.position, session.steps.playing
        if recording is None:
            self.puzzle = "There is no search to ask about yet."
            self._moment = None
        elif moment != self._moment or (recording.replay.line_step and isinstance(self.puzzle, Puzzle)):
            if self._moment and moment[0] != self._moment[0]:
                self.first_tries = {}
            if session.steps.playing:
                self.puzzle = PLAYING
            elif recording.replay.line_step:
                self.puzzle = "Finish this step, with →, to be asked about the next."
            else:
                self.puzzle = puzzle_at(recording.world, recording.replay)
            self.said = self.said if self._answered else ()
            if self._answered or not self._is_framed:
                self._frame(state)
            self._moment = moment
            self._wrong = []
            self._answered = False

    def press(self, state: AppState, cell: Cell) -> None:
        self.follow(state)
        puzzle = self.puzzle
        if isinstance(puzzle, Puzzle) and puzzle.world.contains(cell) and self._is_current(puzzle):
            is_right, self.said = puzzle.judge(cell)
            self.first_tries.setdefault(puzzle.replay.step, is_right)
            if is_right:
                self._go_to(puzzle.replay.step + 1)
            else:
                self._wrong.append(cell)

    def describe(self, cell: Cell) -> str:
        key = self.puzzle.key_at(cell) if isinstance(self.puzzle, Puzzle) else ""
        return key and f"Open · {key}"

    def add_to_scene(self, scene: Scene, theme: Theme) -> None:
        for cell in filter(scene.world.contains, self._wrong):
            scene.outlines.append((np.array([scene.world.number(cell)]), theme.trap))
            scene.badges.append(Badge(scene.world.geometry.to_axial(*cell), "x", theme.trap))

    def keys(self, theme: Theme, usual: list[Key]) -> list[Key]:
        return ([Key("circle-x", theme.trap, "Wrong guess")] if self._wrong else []) + usual

    def section(self, gui: Gui, state: AppState, column: Column) -> None:
        heading, puzzle = column.heading(f"Which {'node' if state.world.network else 'cell'} is next?"), self.puzzle
        if tries := self.first_tries:
            tag(gui, heading.right, heading.centery, f"{sum(tries.values()):,} of {len(tries):,} right", gui.theme.open)
        row = column.take(28, 8) if isinstance(puzzle, Puzzle) or puzzle in (NO_CHOICE, OVER, CUT) else None
        if row and isinstance(puzzle, Puzzle):
            self._offer_help(gui, row, puzzle)
        elif row and puzzle == NO_CHOICE:
            if button(gui, "quiz.skip", row, "On to the next choice", "step-forward"):
                self._skip()
        elif row and button(gui, "quiz.again", row, "Start again", "rotate-ccw"):
            self.session.steps.seek(0)
            self.begin(state)
        question = puzzle.rule if isinstance(puzzle, Puzzle) else prose(puzzle)
        if state.presenting:  # of a steady height, so that what is beneath it does not move between clicks
            column.prose((*self.said, Span(" "), *question) if self.said else question, 12, least_lines=3)
            self._read_out(gui, state.pointer.cell, column)
        else:
            column.prose(question, 12)
            column.prose(self.said or POINT, least_lines=3)

    def _read_out(self, gui: Gui, cell: Cell | None, column: Column) -> None:
        """Show the key of the cell under the pointer, since a presentation has no status line."""
        row = column.take(18)
        if isinstance(self.puzzle, Puzzle):
            key = self.puzzle.key_at(cell) if cell else ""
            words, ink = (f"{cell} has {key}", gui.theme.text) if key else (POINT_PRESENTED, gui.theme.faint)
            gui.painter.text(words, row.midleft, ink, 12, bold=bool(key), room=row.width)

    def _offer_help(self, gui: Gui, row: Rect, puzzle: Puzzle) -> None:
        left = Rect(row.topleft, (row.width // 2 - 4, row.height))
        step = puzzle.replay.step
        if button(gui, "quiz.hint", left, "Hint", "lightbulb", tip="Say what to look for. It costs the point"):
            self.said = puzzle.hint
            self.first_tries.setdefault(step, False)
        if button(gui, "quiz.show", left.move_to(right=row.right), "Show me", "eye", tip="Give the answer, and go on"):
            self.said = puzzle.solution
            self.first_tries.setdefault(step, False)
            self._go_to(step + 1)

    def _is_current(self, puzzle: Puzzle) -> bool:
        return puzzle.replay.step == self.session.steps.position

    def _skip(self) -> None:
        if recording := self.session.recording:
            trace = recording.replay.trace
            before = steps_of(trace, expansions(trace)) - 1
            self.said = ()
            self._go_to(int(before[before > recording.replay.step].min(initial=trace.steps)))

    def _go_to(self, step: int) -> None:
        self.session.steps.seek(step)
        self._answered = True

    def _frame(self, state: AppState) -> None:
        """Zoom until the numbers show. It centres the cell last expanded, as any other might give the answer away."""
        recording, camera, view = self.session.recording, state.viewport.camera, state.viewport.view
        if recording is None or view is None or (camera.fitted and shows_names(view)):
            return
        replay = recording.replay
        cell = recording.world.cell(int(replay.trace.states[max(replay.current_event, 0)]))
        growth = 1.0 if self._is_framed else max(READABLE_SIZE / camera.size, 1.0)
        if growth > 1:
            camera.zoom(view, growth)
        in_sight = view.rect.scale_by(1 / growth).inflate([-3 * side for side in view.projection.extent])
        if not (camera.fitted or (min(in_sight.size) > 0 and in_sight.collidepoint(view.centre(cell)))):
            camera.target = recording.world.geometry.to_axial(*cell)
        self._is_framed = True
