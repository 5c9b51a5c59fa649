"""Setting a trap's timing, and watching it count down."""

import numpy as np

import wayscope as ws
from wayscope.world.traps import Trap, Traps


def trap_at(window, cell):
    return window.world.traps.at(window.world.number(cell))


def test_the_palette_and_the_cell_card_set_period_phase_and_active(show):
    window = show(ws.Map.from_array(np.ones((8, 12))), size=(1440, 900))
    window.click("paint.trap", "trap.period.more", "trap.phase.more", "trap.active.more", (5, 6))
    assert trap_at(window, (5, 6)) == Trap(4, 1, 2)
    window.press("V")
    window.click((5, 6), *["cell-trap.active.more"] * 3)
    assert trap_at(window, (5, 6)) == Trap(4, 1, 4)
    window.click(*["cell-trap.period.less"] * 4)
    assert trap_at(window, (5, 6)) == Trap(1, 0, 1)
    window.press("Ctrl+Z")
    assert trap_at(window, (5, 6)) == Trap(2, 1, 2)


def test_a_trap_counts_down_to_its_firing():
    traps, cells = Traps(np.array([0]), np.array([[5, 2, 2]])), np.array([0])
    assert [traps.shown_numbers(cells, tick)[0] for tick in (None, *range(8))] == [5, 2, 1, 0, 0, 3, 2, 1, 0]


def test_the_menu_turns_trees_into_traps(launch, tmp_path):
    (tmp_path / "wood.map").write_text("type octile\nheight 2\nwidth 4\nmap\n.TT.\n.@..\n")
    window = launch(tmp_path / "wood.map")
    window.click("menu.map", "menu.map.trees-to-traps")
    paper = ws.load(tmp_path / "wood.map", traps="T:3")
    assert window.world.traps == paper.traps and (window.world.costs == paper.costs).all()
    window.press("Ctrl+Z")
    assert not len(window.world.traps) and not window.world.is_free((1, 0))
