"""One line of text being edited, with its caret and selection. It does no drawing."""

import re

LONGEST_TEXT = 400


class TextBuffer:
    def __init__(self, text: str = "") -> None:
        """It starts all selected, so that typing replaces it."""
        self.text = text
        self.anchor = 0
        self.caret = len(text)

    @property
    def span(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.span)]

    def insert(self, text: str) -> None:
        start, end = self.span
        room = LONGEST_TEXT - len(self.text) + end - start
        text = "".join(filter(str.isprintable, text[: max(room, 0)]))
        self.text = self.text[:start] + text + self.text[end:]
        self.move_to(start + len(text))

    def move_to(self, place: int, selecting: bool = False) -> None:
        self.caret = min(max(place, 0), len(self.text))
        self.anchor = self.anchor if selecting else self.caret

    def press(self, chord: str) -> None:
        *held, key = chord.split("+")
        selecting, by_word = "Shift" in held, "Ctrl" in held or "Alt" in held
        direction = -1 if key in ("Left", "Backspace") else 1
        if chord == "Ctrl+A":
            self.anchor = 0
            self.caret = len(self.text)
        elif key in ("Home", "End"):
            self.move_to(0 if key == "Home" else len(self.text), selecting)
        elif key in ("Left", "Right"):
            collapses = self.selected and not selecting
            self.move_to(self.span[direction > 0] if collapses else self._next_stop(direction, by_word), selecting)
        elif key in ("Backspace", "Delete"):
            if not self.selected:
                self.move_to(self._next_stop(direction, by_word), selecting=True)
            self.insert("")

    def _next_stop(self, direction: int, by_word: bool) -> int:
        ahead = self.text[self.caret :] if direction > 0 else self.text[: self.caret][::-1]
        word = re.match(r"\W*\w*", ahead)
        return self.caret + direction * (word.end() if by_word and word else 1)
