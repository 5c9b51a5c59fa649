"""Seeded random clicks, drags, keys and resizes raise nothing, and undoing them all gives back the first map.

WAYSCOPE_MONKEY is the number of moves, shared among the pairs of a grid and a workspace to start in.
"""

import os
import random
from itertools import product

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.support.window import blank_map
from wayscope.base.folders import state_folder
from wayscope.formats.loading import open_map
from wayscope.ui.actions.table import actions_of
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.input import LEFT, MIDDLE, RIGHT
from wayscope.world.grid_names import GRIDS

pytestmark = pytest.mark.slow

STARTS = [
    *product(GRIDS, ("Ctrl+1", "Ctrl+2", "Ctrl+3")),
    ("square", "Ctrl+4"),
    ("graph", "Ctrl+1"),
    ("graph", "Ctrl+3"),
]
MOVES = -(-int(os.environ.get("WAYSCOPE_MONKEY", 600)) // len(STARTS))
FIRST_SEED = int(os.environ.get("WAYSCOPE_MONKEY_SEED", 0))
TEXTS = ("3", "12", "0", "-1", "nan", "é<b>{x}", " ", "a")
OTHER_CHORDS = ("Enter", "Enter", "Esc", "Esc", "Tab", "Down", "Up", "Backspace", "End", "W")
SIZES = ((1024, 640), (1024, 640), (1280, 720), (1111, 777), (1440, 900))
MOST_CELLS = 100 * 100  # on a larger map the planners would take minutes over these moves


def resize(window, size):
    window.surface = pygame.Surface(size, depth=32)
    window.send(pygame.Event(pygame.WINDOWRESIZED, x=size[0], y=size[1]))


def random_move(window, dice):
    ids, world = [id for id, rect in window.gui.rects.items() if rect], window.world

    def target():
        cell = dice.randint(-1, world.width), dice.randint(-1, world.height)
        return dice.choice(ids) if dice.random() < 0.2 or not window.state.viewport.view else cell

    def point():
        if not world.network:
            return window.point(target())
        if world.width and window.state.viewport.view and dice.random() < 0.6:  # on a node, or half way to another
            return tuple(
                window.state.viewport.view.centres(
                    np.array(dice.choices(range(world.width), k=dice.randint(1, 2)))
                ).mean(axis=0)
            )
        return dice.randrange(window.surface.width), dice.randrange(window.surface.height)

    def drag():
        button = dice.choice((LEFT, LEFT, LEFT, RIGHT, MIDDLE))
        first, *others = (point() for _ in range(dice.randint(1, 3)))
        window.send(pygame.Event(pygame.MOUSEMOTION, pos=first))
        window.send(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=first, button=button))
        for other in others:
            window.send(pygame.Event(pygame.MOUSEMOTION, pos=other))
        if dice.random() < 0.8:  # or else the next moves come in the middle of the drag
            window.up(button)

    chords = [key for action in actions_of(window.state) for key in action.keys if not key.endswith("++")]
    is_covered = window.gui.menu or window.state.dialog
    clicked = dice.choice(ids[-12:] if is_covered and dice.random() < 0.7 else ids)
    moves = (
        (12, lambda: (window.down(clicked), window.up())),
        (1 if is_covered else 8, drag),
        (8, lambda: window.press(dice.choice(OTHER_CHORDS if is_covered else [*chords, *OTHER_CHORDS]))),
        (2, lambda: window.scroll(dice.randint(-9, 9), dice.randint(-2, 2))),
        (1, lambda: window.hold(*dice.choice(((), (), ("Shift",), ("Ctrl",))))),
        (2, lambda: window.type(dice.choice(TEXTS))),
        (1, lambda: resize(window, dice.choice(SIZES))),
        (1, lambda: window.frame(seconds=dice.uniform(0, 2))),
    )
    if window.gui.input.held and dice.random() < 0.5:
        window.up(window.gui.input.held)
    else:
        dice.choices([move for _, move in moves], [weight for weight, _ in moves])[0]()


@pytest.mark.parametrize(("grid", "workspace"), STARTS)
@pytest.mark.sampled
def test_random_input(show, tmp_path, monkeypatch, small_lab, grid, workspace):
    monkeypatch.setattr("secrets.randbelow", random.Random(FIRST_SEED).randrange)  # the generators' "another seed"
    world = ws.load("whiston-resources") if grid == "graph" else blank_map(grid)
    window, dice = show(world), random.Random(FIRST_SEED + STARTS.index((grid, workspace)))
    window.press(workspace)
    state = window.state
    first_maps = {state.document: window.world}  # it may well open others
    for _ in range(MOVES):
        random_move(window, dice)
        first_maps.setdefault(state.document, state.document.base)
        if isinstance(state.dialog, FileDialog):  # it could save anywhere
            state.dialog = None
        if window.world.kinds.size > MOST_CELLS:
            state.document.undo() if state.document.undo_label else state.open_document(next(iter(first_maps)))
        state.closed = False
        window.settle()  # or the moves would depend on the pace of background work
    window.send(pygame.Event(pygame.WINDOWFOCUSLOST))

    assert not (state_folder() / "errors.log").exists()
    for document, first in first_maps.items():
        document.save(tmp_path / "after.yaml")
        assert open_map(tmp_path / "after.yaml").world == document.world
        while document.undo_label:
            document.undo()
        assert document.world == first
