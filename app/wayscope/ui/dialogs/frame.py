"""What dialogs share: the card, the row of buttons and text fields. Also the simplest dialog, a question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import pygame
from pygame import Rect

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.parameters import as_number
from wayscope.base.prose import Prose, Span
from wayscope.ui.state.app_state import AppState, Dialog
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui, Touch

MARGIN, TITLE_HEIGHT, BUTTONS_HEIGHT = 20, 52, 64


def dim_window(gui: Gui) -> Touch:
    gui.painter.surface.blit(_shade(gui.painter.surface.size))
    return gui.cover("dialog", gui.painter.bounds)


def dialog_card(gui: Gui, title: str, width: int, body_height: int) -> Rect:
    """Draw the card, and return the place of its body."""
    painter = gui.painter
    dim_window(gui)
    height = min(body_height + TITLE_HEIGHT + BUTTONS_HEIGHT, painter.bounds.height - 16)
    card = Rect(0, 0, min(width + 2 * MARGIN, painter.bounds.width - 16), height).move_to(center=painter.bounds.center)
    painter.floating_card(card)
    painter.text(title, (card.x + MARGIN, card.y + 28), size=15, bold=True, room=width)
    return Rect(card.x + MARGIN, card.y + TITLE_HEIGHT, card.width - 2 * MARGIN, height - TITLE_HEIGHT - BUTTONS_HEIGHT)


def button_width(gui: Gui, label: str) -> int:
    return max(84, gui.painter.width_of(label, bold=True) + 28)


def dialog_buttons(gui: Gui, body: Rect, buttons: Sequence[tuple[str, str]]) -> str:
    """Draw the buttons, and return the chosen one's name. Enter is the last. Esc is `cancel`, or the only one."""
    right, chosen = body.right, ""
    for place, (name, label) in enumerate(reversed(buttons)):
        width = button_width(gui, label)
        rect = Rect(right - width, body.bottom + 16, width, 30)
        keys = (["Enter"] if place == 0 else []) + (["Esc"] if name == "cancel" or len(buttons) == 1 else [])
        if button(gui, f"dialog.{name}", rect, label, primary=place == 0) or (not gui.input.repeat and gui.take(*keys)):
            chosen = name
        right -= width + 8
    return chosen


def as_sentence(message: str, tone: str = "") -> Prose:
    return (Span(message[:1].upper() + message[1:] if message.split(" ")[0].isalpha() else message, tone),)


@lru_cache(maxsize=1)
def _shade(size: tuple[int, int]) -> pygame.Surface:
    shade = pygame.Surface(size, pygame.SRCALPHA)
    shade.fill((5, 6, 10, 130))
    return shade


@dataclass
class Form:
    """A dialog's text fields. It keeps what is typed, and moves the focus on Tab."""

    id: str
    texts: dict[str, str]
    _is_new: bool = True

    def begin(self, gui: Gui, names: list[str]) -> None:
        """`names` are the fields of this frame, in order. The first has the focus when the dialog opens."""
        if self._is_new or gui.input.chord in ("Tab", "Shift+Tab"):
            focused = gui.focus.removeprefix(f"{self.id}.")
            place = names.index(focused) + (-1 if gui.input.shift else 1) if focused in names else 0
            name = names[place % len(names)]
            self._is_new = False
            focus_on(gui, f"{self.id}.{name}", self.texts[name])

    def field(self, gui: Gui, name: str, rect: Rect) -> None:
        if (typed := text_field(gui, f"{self.id}.{name}", rect, self.texts[name], True)) is not None:
            self.texts[name] = typed

    def rows(self, column: Column) -> None:
        """The whole form, for a dialog whose fields are plain labelled rows."""
        self.begin(column.gui, list(self.texts))
        for name in self.texts:
            self.field(column.gui, name, column.labelled(name.capitalize()))

    def size(self) -> tuple[int, int]:
        return self._side("width"), self._side("height")

    def seed(self) -> int:
        text = self.texts["seed"].strip()
        if not (text.isdecimal() and len(text) <= 18):
            raise WayscopeError(f"the seed must be a whole number of at most 18 digits, not {quoted(text)}")
        return int(text)

    def _side(self, name: str) -> int:
        side = as_number(self.texts[name])
        if not (side >= 1 and side.is_integer()):
            raise WayscopeError(
                f"the {name} must be a whole number of cells, 1 or more, not {quoted(self.texts[name])}"
            )
        return int(side)


QUESTION_WIDTH = 420


@dataclass(frozen=True)
class Answer:
    name: str
    label: str
    run: Callable[[], object] | None = None


@dataclass(frozen=True)
class Question:
    """A dialog with a message and a button for each answer."""

    title: str
    text: str
    answers: Sequence[Answer]
    beneath: Dialog | None = None  # the dialog to go back to

    def draw(self, gui: Gui, state: AppState) -> None:
        sentence = as_sentence(self.text[:1500])
        width = max(QUESTION_WIDTH, sum(button_width(gui, answer.label) + 8 for answer in self.answers))
        body = dialog_card(gui, self.title, width, gui.painter.prose_height(sentence, width))
        gui.painter.prose(sentence, body)
        chosen = dialog_buttons(gui, body, [(answer.name, answer.label) for answer in self.answers])
        for answer in self.answers:
            if answer.name == chosen:
                state.dialog = self.beneath
                if answer.run:
                    answer.run()


def tell(state: AppState, title: str, text: str) -> None:
    """Show a message with an OK button, unless it is already shown."""
    if not (isinstance(state.dialog, Question) and state.dialog.text == text):
        state.dialog = Question(title, text, [Answer("ok", "OK")], state.dialog)
