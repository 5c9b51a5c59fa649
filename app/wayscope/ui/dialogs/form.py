"""A dialog's text fields, which keep what is typed, and which Tab moves between."""

from dataclasses import dataclass

from pygame import Rect

from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui


@dataclass
class Form:
    id: str
    texts: dict[str, str]
    _is_new: bool = True

    def begin(self, gui: Gui, names: list[str]) -> None:
        """`names` are the fields of this frame, in order. The first has the focus when the dialog opens."""
        if self._is_new or gui.input.chord in ("Tab", "Shift+Tab"):
            focused = gui.focus.removeprefix(f"{self.id}.")
            place = names.index(focused) + (-1 if gui.input.shift else 1) if focused in names else 0
            name, self._is_new = names[place % len(names)], False
            focus_on(gui, f"{self.id}.{name}", self.texts[name])

    def field(self, gui: Gui, name: str, rect: Rect) -> None:
        if (typed := text_field(gui, f"{self.id}.{name}", rect, self.texts[name], True)) is not None:
            self.texts[name] = typed
