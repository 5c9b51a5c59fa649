"""Names a key press, such as "Ctrl+Shift+Z", so that a shortcut has one name on every keyboard layout.

An event's `key` is what the layout types with that key, without Shift. Its `scancode` is the key's place on the
keyboard, named after the US key in that place.
"""

import sys

import pygame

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
