"""A dialog's text fields, which keep what is typed, and which Tab moves between."""

from dataclasses import dataclass

from pygame import Rect

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.parameters import as_number
from wayscope.ui.widgets.column import Column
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
