"""The Search workspace's aids, and the buttons that turn them on."""

from functools import partial

from pygame import Rect

from wayscope.ui.desk import Action, Desk
from wayscope.ui.search.aid import Aid
from wayscope.ui.search.heuristic_aid import HeuristicAid
from wayscope.ui.search.quiz_aid import QuizAid
from wayscope.ui.search.session import Session
from wayscope.ui.search.why_not import WhyNot
from wayscope.ui.widgets.controls import button, icon_button
from wayscope.ui.widgets.gui import Gui

AIDS: tuple[type[Aid], ...] = (
    WhyNot,
    #
    HeuristicAid,
    #
    QuizAid,
)
ICON_BUTTON, GAP, LABELLED_FROM = 28, 6, 700


class Aids:
    def __init__(self, session: Session) -> None:
        self.all = [kind(session) for kind in AIDS]
        self.current: Aid | None = None
        self.actions = [self._action(aid) for aid in self.all]

    @property
    def busy(self) -> bool:
        return bool(self.current and self.current.worker and self.current.worker.busy)

    def toggle(self, aid: Aid, desk: Desk) -> None:
        was_on = aid is self.current
        self.turn_off()
        if not was_on:
            self.current, aid.session.walking, desk.selected_cell = aid, False, None
            aid.begin(desk)

    def turn_off(self) -> None:
        if self.current and self.current.worker:
            self.current.worker.forget()
        self.current = None

    def close(self) -> None:
        for worker in filter(None, (aid.worker for aid in self.all)):
            worker.close()

    def buttons(self, gui: Gui, desk: Desk, row: Rect) -> int:
        """They end at the row's right. Gives the width that they take."""
        x, labelled = row.right, row.width >= LABELLED_FROM
        for aid in reversed(self.all):
            width, is_on = gui.painter.width_of(aid.title) + 44 if labelled else ICON_BUTTON, aid is self.current
            rect, id = Rect(x - width, row.y, width, row.height), f"aid.{aid.name}"
            if labelled:
                clicked = button(gui, id, rect, aid.title, aid.icon, is_on, aid.summary, aid.key)
            else:
                gui.painter.box(rect, gui.theme.panel, gui.theme.border)
                clicked = icon_button(gui, id, rect, aid.icon, aid.summary, aid.key, is_on, size=14)
            if clicked:
                self.toggle(aid, desk)
            x -= width + GAP
        return row.right - x

    def _action(self, aid: Aid) -> Action:
        return Action(aid.name, aid.title, partial(self.toggle, aid), (aid.key,), checked=lambda _: self.current is aid)
