"""Turns pygame's events into one frame's input, with one name for each shortcut on every keyboard layout.

A key event's `key` is what the layout types with that key, without Shift. Its `scancode` is the key's place on the
keyboard, named after the US key in that place. A chord is the name of a key press, such as "Ctrl+Shift+Z".
"""

import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import pygame

from wayscope.draw.primitives.shapes import Point

ON_MAC = sys.platform == "darwin"

KEY_NAMES = {
    pygame.K_LEFT: "Left",
    pygame.K_RIGHT: "Right",
    pygame.K_UP: "Up",
    pygame.K_DOWN: "Down",
    pygame.K_HOME: "Home",
    pygame.K_END: "End",
    pygame.K_PAGEUP: "PageUp",
    pygame.K_PAGEDOWN: "PageDown",
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Backspace",
    pygame.K_DELETE: "Delete",
    pygame.K_F1: "F1",
    pygame.K_F5: "F5",
}
KEYPAD = {
    pygame.K_KP_PLUS: "+",
    pygame.K_KP_MINUS: "-",
    pygame.K_KP_EQUALS: "=",
    **{getattr(pygame, f"K_KP_{digit}"): str(digit) for digit in range(10)},
}
SYMBOLS = ("?", "+", "-", "=", "[", "]")  # known by what they type, since layouts put them on different keys
BRACKETS = {pygame.KSCAN_LEFTBRACKET: "[", pygame.KSCAN_RIGHTBRACKET: "]"}
OTHER_SCRIPTS = range(0x370, 0x2000)  # Unicode's Greek, Cyrillic, Hebrew, Arabic, Indic scripts and Thai

# While Ctrl is held, Windows and macOS do not say what a key would type. So these are listed by name and by Shift.
SYMBOL_ON_KEY = {
    ("=", True): "+",  # US and French
    ("+", True): "+",  # German and Spanish, for those who hold Shift from habit
    ("6", False): "-",  # French
    ("1", True): "+",  # Swiss
    ("0", True): "=",  # Swiss and German
}

# Indexed by a key, it gives that key's scancode in the layout now in use, or 0 if the layout has no such key.
_SCANCODE_OF = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]


def is_command(mods: int) -> bool:
    """Whether Ctrl is held, or Cmd on a Mac. Windows reports AltGr as Ctrl with the right Alt."""
    return bool(mods & (pygame.KMOD_GUI if ON_MAC else pygame.KMOD_CTRL)) and not mods & pygame.KMOD_RALT


def chord_of(event: pygame.Event) -> str:
    """The name of a key press, or "" for a key that no shortcut can use."""
    command = is_command(event.mod)
    if event.unicode in SYMBOLS and not command:
        return str(event.unicode)
    name = _key_name(event)
    if not name:
        return ""
    shift = bool(event.mod & pygame.KMOD_SHIFT)
    if command:
        name, shift = _as_typed(name, shift, event.scancode)
    held = ("Ctrl+", command), ("Alt+", event.mod & pygame.KMOD_ALT), ("Shift+", shift)
    return "".join(prefix for prefix, down in held if down) + name


def _key_name(event: pygame.Event) -> str:
    key, scancode = event.key, event.scancode
    if name := KEY_NAMES.get(key) or KEYPAD.get(key):
        return name
    if pygame.K_a <= key <= pygame.K_z:  # AZERTY, QWERTZ and Dvorak go by their own letters
        return chr(key).upper()
    if pygame.KSCAN_A <= scancode <= pygame.KSCAN_Z:
        us_key = pygame.K_a + scancode - pygame.KSCAN_A
        # Greek and Hebrew have punctuation on Q or W. So has Dvorak, but it has those letters elsewhere.
        if key in OTHER_SCRIPTS or not _SCANCODE_OF[us_key]:
            return chr(us_key).upper()
    if pygame.KSCAN_1 <= scancode <= pygame.KSCAN_0:  # on a French keyboard the digits need Shift
        return str((scancode - pygame.KSCAN_1 + 1) % 10)
    if key in OTHER_SCRIPTS:
        return BRACKETS.get(scancode, "")
    return chr(key) if 32 < key < 127 else ""


def _as_typed(name: str, shift: bool, scancode: int) -> tuple[str, bool]:
    """The digit or zoom symbol that is meant by a key held with Ctrl, and whether Shift still counts."""
    is_azerty = _SCANCODE_OF[pygame.K_a] == pygame.KSCAN_Q
    if is_azerty and shift and name.isdigit():
        return name, False
    if name == ";" and scancode == pygame.KSCAN_SEMICOLON:  # Japanese, with or without Shift as in a browser
        return "+", False
    if name == "-" and shift and scancode == pygame.KSCAN_MINUS and not _SCANCODE_OF[pygame.K_EQUALS]:  # Japanese
        return "=", False
    if (name, shift) in SYMBOL_ON_KEY:
        return SYMBOL_ON_KEY[name, shift], False
    return name, shift


def shown_chord(chord: str) -> str:
    """A chord as menus and tooltips write it."""
    chord = chord.replace("Left", "←").replace("Right", "→")
    return chord.replace("Ctrl", "Cmd") if ON_MAC else chord


LEFT, MIDDLE, RIGHT = 1, 2, 3
NOWHERE = (-1e4, -1e4)
DOUBLE_CLICK_SECONDS = 0.4


@dataclass
class Input:
    """The mouse and keyboard input of one frame. Positions are in logical units."""

    mouse: Point = NOWHERE
    trail: list[Point] = field(default_factory=list)  # every position since the last frame
    pressed: int = 0
    double: bool = False
    held: int = 0
    released: bool = False
    wheel: tuple[int, int] = (0, 0)  # in notches
    chord: str = ""  # such as "Ctrl+Shift+Z". The widget that acts on it clears it
    repeat: bool = False
    text: str = ""
    shift: bool = False
    ctrl: bool = False  # Cmd on a Mac
    alt: bool = False
    space: bool = False
    dropped: str = ""
    quit: bool = False
    leaves_field: bool = False  # the next frame has a press outside the field that is being typed in
    decisive: bool = False  # this frame has a click or a key
    settling: bool = False  # this is the frame with no input that follows one


class InputQueue:
    """Hands out events frame by frame.

    A click or a key gets a frame to itself and then a frame with no input, so the next one finds the screen up to date.
    """

    def __init__(self) -> None:
        self._events: deque[pygame.Event] = deque()
        self._last = Input()
        self._settling = False
        self._keys_down: set[int] = set()
        self._space_is_tap = self._has_left_field = False
        self._mods = 0
        self._last_click = -1.0, NOWHERE

    @property
    def waiting(self) -> bool:
        return bool(self._events) or self._settling

    def settle(self) -> None:
        """Ask for a quiet frame, to show what has changed without a click or a key."""
        self._settling = True

    def next(
        self, events: Iterable[pygame.Event], now: float, unit: float, typed_in: pygame.Rect | None = None
    ) -> Input:
        """`unit` is the length of a logical unit in the events' coordinates.

        While a field is `typed_in`, all the characters that are waiting come in one frame. A press elsewhere waits for
        the field to give its text, as it may select something else.
        """
        self._events.extend(events)
        frame = Input(self._last.mouse, held=self._last.held)
        settling = self._settling
        self._settling = False
        while self._events and not settling and not self._settling:
            if self._events[0].type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN) and any(frame.wheel):
                break
            if typed_in is not None and not self._has_left_field and self._is_press_outside(typed_in, unit):
                frame.leaves_field = self._has_left_field = self._settling = True
                break
            self._has_left_field = False
            self._settling = self._read(self._events.popleft(), frame, now, unit)
        while typed_in is not None and frame.text and self._is_text_next():
            more = Input()
            self._read(self._events.popleft(), more, now, unit)
            frame.text += more.text
        frame.shift = bool(self._mods & pygame.KMOD_SHIFT)
        frame.ctrl = is_command(self._mods)
        frame.alt = bool(self._mods & pygame.KMOD_ALT)
        frame.space = pygame.K_SPACE in self._keys_down
        frame.decisive = self._settling
        frame.settling = settling
        self._last = frame
        return frame

    def _is_press_outside(self, rect: pygame.Rect, unit: float) -> bool:
        event = self._events[0]
        is_press = event.type == pygame.MOUSEBUTTONDOWN and event.button <= RIGHT
        return is_press and not rect.collidepoint(event.pos[0] / unit, event.pos[1] / unit)

    def _is_text_next(self) -> bool:
        """Whether the next event is a part of plain typing."""
        kinds = [event.type for event in islice(self._events, 2)]
        if kinds == [pygame.KEYDOWN, pygame.TEXTINPUT]:
            return not is_command(self._events[0].mod)
        return kinds[:1] in ([pygame.KEYUP], [pygame.TEXTINPUT])

    def _read(self, event: pygame.Event, frame: Input, now: float, unit: float) -> bool:
        """Whether the event needs the frame to itself."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            frame.mouse = event.pos[0] / unit, event.pos[1] / unit
            frame.trail.append(frame.mouse)
            return event.type != pygame.MOUSEMOTION and self._read_button(event, frame, now)
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            return self._read_key(event, frame)
        if event.type == pygame.MOUSEWHEEL:
            # SDL adds a trackpad's fractions up into x and y. pygame drops the events in which both are still 0,
            # so the sum of precise_x or precise_y would miss most of the scrolling.
            frame.wheel = frame.wheel[0] + event.x, frame.wheel[1] + event.y
        elif event.type == pygame.TEXTINPUT:
            frame.text = event.text
        elif event.type == pygame.DROPFILE:
            frame.dropped = event.file
        elif event.type == pygame.QUIT:
            frame.quit = True
        elif event.type == pygame.WINDOWLEAVE and not frame.held:
            frame.mouse = NOWHERE
        elif event.type == pygame.WINDOWFOCUSLOST:  # the releases will go to another window
            self._keys_down = set()
            self._mods = 0
            frame.held = 0
        return bool(frame.text or frame.dropped or frame.quit)

    def _read_button(self, event: pygame.Event, frame: Input, now: float) -> bool:
        if event.button > RIGHT:  # the wheel, which also has events of its own
            return False
        if event.type == pygame.MOUSEBUTTONUP:
            frame.released = bool(frame.held)
            frame.held = 0
        elif not frame.held:
            control_click = ON_MAC and event.button == LEFT and self._mods & pygame.KMOD_CTRL
            frame.pressed = frame.held = RIGHT if control_click else event.button
            when, where = self._last_click
            frame.double = now - when < DOUBLE_CLICK_SECONDS and pygame.Vector2(where).distance_to(frame.mouse) < 5
            frame.trail = [frame.mouse]
            self._space_is_tap = False
            self._last_click = (-1.0, NOWHERE) if frame.double else (now, frame.mouse)
        return True

    def _read_key(self, event: pygame.Event, frame: Input) -> bool:
        if any(frame.wheel) and event.mod != self._mods:  # the scrolling so far belongs to the old modifiers
            self._events.appendleft(event)
            return True
        self._mods = event.mod
        if event.type == pygame.KEYUP:
            self._keys_down.discard(event.key)
            if event.key == pygame.K_SPACE and self._space_is_tap:
                frame.chord = "Space"
                self._space_is_tap = False
        else:
            frame.repeat = event.key in self._keys_down
            self._keys_down.add(event.key)
            if event.key == pygame.K_SPACE and not frame.repeat:
                self._space_is_tap = True
            frame.chord = chord_of(event)
            if self._events and self._events[0].type == pygame.TEXTINPUT:  # of the same key press
                text = self._events.popleft().text
                is_shortcut = is_command(event.mod) and not event.mod & pygame.KMOD_ALT
                frame.text = "" if is_shortcut else text  # X11 sends a Russian letter even while Ctrl is held
        return bool(frame.chord or frame.text)
