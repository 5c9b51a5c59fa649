"""The state that widgets share: which is under the pointer, which is being dragged, and which has the focus."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import pygame
from pygame import Rect

from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Theme
from wayscope.ui.input import LEFT, Input
from wayscope.ui.widgets.text_buffer import TextBuffer


@dataclass(frozen=True)
class Touch:
    hovered: bool = False
    pressed: bool = False
    held: bool = False  # from the press to the release, both included
    clicked: bool = False


@dataclass(frozen=True)
class Item:
    """A line of a menu. Without `run` it is a heading, or a divider if it has no label either."""

    label: str = ""
    run: Callable[[], object] | None = None
    name: str = ""  # the last part of its id
    detail: str = ""
    keys: str = ""
    checked: bool = False
    enabled: bool = True


@dataclass
class Menu:
    owner: str
    anchor: Rect
    items: Sequence[Item]
    lit: int = -1
    compact: bool = False  # one line an item, because two would not fit


@dataclass(frozen=True)
class Tip:
    rect: Rect
    text: str
    keys: str


@dataclass(frozen=True)
class CachedPixels:
    """A part of the window as it was last drawn."""

    setting: object
    shows: object
    drawn_at: float
    rect: Rect
    pixels: pygame.Surface
    corner: tuple[int, int]
    rects: dict[str, Rect]
    wheel_areas: dict[str, Rect]


UNTOUCHED = Touch()


class Gui:
    """Passed to every widget.

    The hovered widget is the last one drawn under the pointer in the previous frame, so popups get input first.
    """

    painter: Painter

    def __init__(self) -> None:
        self.input = Input()
        self.now = 0.0
        self.rects: dict[str, Rect] = {}  # every widget of this frame, by id, in the order drawn
        self.hot = self.active = self.scrolled = self.focus = ""
        self.hot_since = 0.0
        self.buffer = TextBuffer()  # of the field that has the focus
        self.fields: list[str] = []
        self.menu: Menu | None = None
        self.tip: Tip | None = None
        self.cursor = pygame.SYSTEM_CURSOR_ARROW
        self.scrolls: dict[str, tuple[float, int]] = {}  # each scroll area's offset and the height of its content
        self.wake_at = float("inf")  # when something will look different without any input
        self.wheel_areas: dict[str, Rect] = {}
        self.kept: dict[str, CachedPixels] = {}
        self.followed: dict[str, object] = {}  # what each area last scrolled to by itself
        self.kept_in_use: set[str] = set()
        self.canvases: set[str] = set()  # the ids of the maps that can be painted on
        self.clicks_and_keys = 0  # counts each twice: in its frame, and in the next, when it has taken effect
        self.hurried = False  # something is playing or being dragged
        self.refreshed_at = -1.0
        self._clip = Rect()

    @property
    def theme(self) -> Theme:
        return self.painter.theme

    def begin(self, painter: Painter, frame: Input, now: float) -> None:
        self.painter = painter
        self.input = frame
        self.now = now
        self._clip = painter.bounds
        hot = _topmost(self.rects, frame)
        if hot != self.hot or frame.held:
            self.hot = hot
            self.hot_since = now
        if frame.pressed:
            self.active = hot
        elif not frame.held and not frame.released:
            self.active = ""
        # Panels are not redrawn during a stroke, to keep it smooth. They catch up when it ends.
        in_stroke = self.active in self.canvases and not frame.chord
        self.clicks_and_keys += (frame.decisive or frame.settling) and not in_stroke
        for id in self.kept.keys() - self.kept_in_use:  # what it showed may be large
            del self.kept[id]
        self.kept_in_use.clear()
        if self.focus not in self.fields:
            self.focus = ""
        self.scrolled = _topmost(self.wheel_areas, frame)
        self.rects = {}
        self.wheel_areas = {}
        self.fields = []
        self.tip = None
        self.cursor = pygame.SYSTEM_CURSOR_ARROW
        self.wake_at = float("inf")

    def touch(self, id: str, rect: Rect, tip: str = "", keys: str = "") -> Touch:
        """Register a widget for this frame, and return what the pointer is doing to it."""
        self.rects[id] = rect.clip(self._clip)
        if id != self.hot and id != self.active:
            return UNTOUCHED
        frame, held = self.input, id == self.active
        hovered = id == self.hot and (held or not self.active)
        if hovered and tip:
            self.tip = Tip(rect, tip, keys)
        return Touch(hovered, held and frame.pressed == LEFT, held, held and hovered and frame.released)

    def wheel(self, id: str, rect: Rect) -> tuple[int, int]:
        self.wheel_areas[id] = rect.clip(self._clip)
        return self.input.wheel if id == self.scrolled else (0, 0)

    def cover(self, id: str, rect: Rect) -> Touch:
        """Keep the pointer and the wheel from what is beneath."""
        self.wheel(id, rect)
        return self.touch(id, rect)

    def take(self, *chords: str) -> bool:
        """Whether one of these keys was pressed. If so it is consumed, and no other widget sees it."""
        taken = self.input.chord in chords
        if taken:
            self.input.chord = ""
        return taken

    def wake_in(self, seconds: float) -> None:
        """Ask for another frame within this time, even if there is no input."""
        self.wake_at = min(self.wake_at, self.now + seconds)

    def shows(self, rect: Rect) -> bool:
        return self._clip.colliderect(rect)

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        outer = self._clip
        self._clip = self._clip.clip(rect)
        try:
            with self.painter.clipped(rect):
                yield
        finally:
            self._clip = outer


def _topmost(rects: dict[str, Rect], frame: Input) -> str:
    return next((id for id in reversed(rects) if rects[id].collidepoint(frame.mouse)), "")
