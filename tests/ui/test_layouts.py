"""Shortcuts on other keyboard layouts than the US one."""

import json
import shutil
import subprocess
import sys

import pygame
import pytest

from tests.support.commands import REPOSITORY
from tests.support.window import MODS
from tests.ui.test_real_window import PATIENCE_SECONDS, screen  # noqa: F401
from wayscope.formats.loading import open_map

# X's key codes, by the US key in that place.
ROWS = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'", 52: "zxcvbnm,./"}
CODES = {name: code for first, row in ROWS.items() for code, name in enumerate(row, first)}
CODES |= {"ctrl": 37, "shift": 50, "altgr": 108, "pad+": 86, "pad-": 82, "pad0": 90, "pad2": 88}

EVERYWHERE = {
    **{"ctrl pad+": "Ctrl++", "ctrl pad-": "Ctrl+-", "ctrl pad0": "Ctrl+0", "ctrl pad2": "Ctrl+2"},
    **{"pad+": "+", "pad-": "-", "ctrl 1": "Ctrl+1", "ctrl 4": "Ctrl+4", "ctrl 0": "Ctrl+0"},
}
AS_IN_THE_US = {
    **{f"ctrl {letter}": f"Ctrl+{letter.upper()}" for letter in "sqzyacv"},
    **{"q": "Q", "w": "W", "b": "B", "shift k": "Shift+K", "ctrl shift p": "Ctrl+Shift+P"},
    **{"ctrl =": "Ctrl+=", "ctrl shift =": "Ctrl++", "ctrl -": "Ctrl+-", "ctrl shift -": "Ctrl+Shift+-"},
}
# The layout and its variant, the chord of each key, and what the key in the place of S types.
LAYOUTS = [
    ("us", "", AS_IN_THE_US | {"[": "[", "]": "]", "shift /": "?"}, "s"),
    ("ru", "", AS_IN_THE_US | {"[": "[", "]": "]", "shift 7": "?"}, "ы"),
    ("gr", "", AS_IN_THE_US | {"[": "[", "]": "]", "shift /": "?"}, "σ"),  # noqa: RUF001
    ("il", "", AS_IN_THE_US | {"]": "[", "[": "]", "shift /": "?"}, "ד"),
    (
        "fr",
        "",
        {"ctrl w": "Ctrl+Z", "ctrl q": "Ctrl+A", "ctrl a": "Ctrl+Q", ";": "M", "m": ",", "shift m": "?"}
        | {"ctrl 6": "Ctrl+-", "ctrl =": "Ctrl+=", "ctrl shift =": "Ctrl++", "6": "-", "shift =": "+"}
        | {"ctrl shift 1": "Ctrl+1", "ctrl shift 0": "Ctrl+0", "altgr 5": "[", "altgr -": "]"},
        "s",
    ),
    (
        "ch",
        "",
        {"ctrl y": "Ctrl+Z", "ctrl shift 1": "Ctrl++", "ctrl shift 0": "Ctrl+=", "ctrl /": "Ctrl+-"}
        | {"shift 1": "+", "/": "-", "shift -": "?", "altgr [": "[", "altgr ]": "]"},
        "s",
    ),
    ("de", "", {"ctrl y": "Ctrl+Z", "ctrl z": "Ctrl+Y", "ctrl ]": "Ctrl++", "ctrl /": "Ctrl+-", "altgr 8": "["}, "s"),
    (
        "jp",
        "",
        {"ctrl ;": "Ctrl++", "ctrl shift ;": "Ctrl++", "ctrl shift -": "Ctrl+=", "ctrl -": "Ctrl+-"}
        | {"shift ;": "+", "-": "-", "]": "[", "shift /": "?"},
        "s",
    ),
    (
        "us",
        "dvorak",
        {"ctrl ;": "Ctrl+S", "ctrl x": "Ctrl+Q", "ctrl q": "Ctrl+'", "ctrl z": "Ctrl+;", "ctrl ]": "Ctrl+="},
        "o",
    ),
]


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="a real layout needs setxkbmap")
@pytest.mark.parametrize(("layout", "variant", "chords", "typed"), LAYOUTS, ids=[row[1] or row[0] for row in LAYOUTS])
@pytest.mark.sampled
@pytest.mark.slow
def test_real_keys_under_a_real_layout(screen, layout, variant, chords, typed):  # noqa: F811
    chords = EVERYWHERE | chords
    keys = ["+".join(str(CODES[name]) for name in names.split()) for names in (*chords, "s")]
    command = [sys.executable, REPOSITORY / "tests/support/keyboard.py", layout, variant, *keys]
    environment = screen.environment | {"PYTHONPATH": str(REPOSITORY / "app")}
    printed = subprocess.check_output(command, env=environment, text=True, timeout=PATIENCE_SECONDS)
    *pressed, (_, text) = json.loads(printed.splitlines()[-1])
    assert dict(zip(chords, (chord for chord, _ in pressed), strict=True)) == chords
    assert text == typed
    assert not any(text for chord, text in pressed if chord.startswith("Ctrl+"))


def press(window, key, scancode, *mods, text=""):
    """As on Windows and macOS, where a key that is held with Ctrl types nothing."""
    fields = {"key": key, "scancode": scancode, "unicode": text}
    down = pygame.Event(pygame.KEYDOWN, mod=sum(MODS[mod] for mod in mods), **fields)
    typed = [pygame.Event(pygame.TEXTINPUT, text=text)] if text else []
    window.send(down, *typed, pygame.Event(pygame.KEYUP, mod=0, **fields))


def test_ctrl_s_saves_on_a_russian_layout(square):
    square.click((4, 1))
    press(square, ord("ы"), pygame.KSCAN_S, "Ctrl")
    assert not open_map("field.yaml").world.is_free((4, 1))


def test_a_russian_letter_chooses_a_tool_but_types_itself_in_a_field(square):
    press(square, ord("д"), pygame.KSCAN_L, text="д")
    assert square.state.tools.current.name == "line"
    square.press("Ctrl+Shift+S")
    press(square, ord("и"), pygame.KSCAN_B, text="и")
    assert (square.state.dialog.name, square.state.tools.current.name) == ("и", "line")


@pytest.mark.parametrize(
    ("key", "scancode", "mods", "direction"),
    [
        (pygame.K_6, pygame.KSCAN_6, ["Ctrl"], -1),
        (pygame.K_MINUS, pygame.KSCAN_6, ["Ctrl"], -1),
        (pygame.K_1, pygame.KSCAN_1, ["Ctrl", "Shift"], 1),
        (pygame.K_SEMICOLON, pygame.KSCAN_SEMICOLON, ["Ctrl", "Shift"], 1),
        (pygame.K_KP_PLUS, pygame.KSCAN_KP_PLUS, ["Ctrl"], 1),
        (pygame.K_KP_MINUS, pygame.KSCAN_KP_MINUS, ["Ctrl"], -1),
    ],
    ids=["French", "French with an older SDL", "Swiss", "Japanese", "keypad +", "keypad -"],
)
def test_the_zoom_keys_zoom(square, key, scancode, mods, direction):
    size = square.state.viewport.camera.size
    press(square, key, scancode, *mods)
    assert (square.state.viewport.camera.size - size) * direction > 0
