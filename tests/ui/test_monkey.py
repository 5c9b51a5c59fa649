"""Seeded random input raises nothing, and leaves a map that can be saved."""

import random

import pygame
import pytest

from tests.support.window import blank_map
from wayscope.formats.loading import open_map
from wayscope.ui.actions import actions_of
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.input import LEFT, MIDDLE, RIGHT
from wayscope.world.grid import GRIDS

MOVES = 100
TEXTS = ("3", "12", "0", "-1", "nan", "é<b>{x}", " ")  # no number that would make a large map
OTHER_CHORDS = ("Enter", "Esc", "Esc", "Tab", "Down", "Up", "Backspace", "End", "W")


def random_move(window, dice):
    ids, world = [id for id, rect in window.gui.rects.items() if rect], window.world
    cell = dice.randint(-1, world.width), dice.randint(-1, world.height)
    target = dice.choice(ids) if dice.random() < 0.2 or not window.desk.view else cell
    chords = [key for action in actions_of(window.desk) for key in action.keys if key != "Ctrl++"]
    clicked = dice.choice(ids[-12:] if window.gui.menu or window.desk.dialog else ids)
    moves = (
        (6, lambda: (window.down(clicked), window.up())),
        (2, lambda: window.down(target, dice.choice((LEFT, LEFT, RIGHT, MIDDLE)))),
        (4, lambda: window.press(dice.choice([*chords, *OTHER_CHORDS]))),
        (1, lambda: window.scroll(dice.uniform(-9, 9), dice.uniform(-2, 2))),
        (1, lambda: window.hold(*dice.choice(((), ("Shift",), ("Ctrl",))))),
        (1, lambda: window.type(dice.choice(TEXTS))),
    )
    if window.gui.input.held and dice.random() < 0.8:
        window.move(target) if dice.random() < 0.6 else window.up()
    else:
        dice.choices([move for _, move in moves], [weight for weight, _ in moves])[0]()


@pytest.mark.parametrize(("seed", "grid"), list(enumerate(GRIDS)))
def test_random_input(show, tmp_path, seed, grid):
    window, dice = show(blank_map(grid)), random.Random(seed)
    for _ in range(MOVES):
        random_move(window, dice)
        if isinstance(window.desk.dialog, FileDialog):  # it could save anywhere
            window.desk.dialog = None
        window.settle()  # or the moves would depend on the worker's pace
    window.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    window.desk.document.save(tmp_path / "after.yaml")
    assert open_map(tmp_path / "after.yaml").world == window.world
