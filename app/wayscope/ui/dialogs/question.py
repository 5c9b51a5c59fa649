"""A message, or a question with a few answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wayscope.ui.dialogs.frame import as_sentence, button_width, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState, Dialog
from wayscope.ui.widgets.gui import Gui

WIDTH = 420


@dataclass(frozen=True)
class Answer:
    name: str
    label: str
    run: Callable[[], object] | None = None


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    answers: Sequence[Answer]
    beneath: Dialog | None = None  # the dialog to go back to

    def draw(self, gui: Gui, state: AppState) -> None:
        sentence = as_sentence(self.text[:1500])
        width = max(WIDTH, sum(button_width(gui, answer.label) + 8 for answer in self.answers))
        body = dialog_card(gui, self.title, width, gui.painter.prose_height(sentence, width))
        gui.painter.prose(sentence, body)
        chosen = dialog_buttons(gui, body, [(answer.name, answer.label) for answer in self.answers])
        for answer in self.answers:
            if answer.name == chosen:
                state.dialog = self.beneath
                if answer.run:
                    answer.run()


def tell(state: AppState, title: str, text: str) -> None:
    if not (isinstance(state.dialog, Question) and state.dialog.text == text):
        state.dialog = Question(title, text, [Answer("ok", "OK")], state.dialog)
