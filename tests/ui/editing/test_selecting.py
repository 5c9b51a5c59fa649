"""Selecting, moving, pasting, picking, resizing and clearing, in the real app."""

import numpy as np
import pytest

from tests.support.window import GOAL, START, blank_map
from wayscope.base.prose import plain
from wayscope.editor.document import Document
from wayscope.editor.edits.agents import with_new_agent
from wayscope.editor.edits.resource_edits import ChargePaint, with_new_resource
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.editor.tools.tools import LINE, PICKER
from wayscope.formats.loading import open_map
from wayscope.formats.saving import save_map
from wayscope.ui.actions.table import ACTIONS
from wayscope.ui.input import MIDDLE, RIGHT
from wayscope.ui.panels.status_line import cell_words
from wayscope.world.generators.terrain import STOCK
from wayscope.world.traps import Trap

MUD, TRAP, FUEL = STOCK[1], Trap(5, 2, 3), ChargePaint("fuel", 1)


def furnished(grid="square"):
    world = with_new_resource(blank_map(grid))
    for cell, paint in (((3, 1), WALL_PAINT), ((4, 2), MUD), ((4, 2), FUEL), ((4, 2), TRAP)):
        world = painted(world, np.array([world.number(cell)]), paint)
    return world


@pytest.fixture
def room(show):
    return show(furnished())


def select(window, corner, opposite):
    window.press("V")
    window.drag(corner, opposite)


def selected(window):
    area = window.state.selection.area
    return {(x, y) for y, x in np.argwhere(area.mask).tolist()} if area else set()


def run(window, action):
    ACTIONS[action].run(window.state)
    window.send()
    window.send()


def resize(window, width, height, anchor):
    run(window, "resize")
    window.type(width)
    window.press("Tab")
    window.type(height)
    window.click(f"resize.{anchor}")
    return plain(window.state.dialog.forecast)


def test_a_drag_selects_shift_adds_and_ctrl_takes_away(window):
    untouched = window.colour_at((4, 8))
    select(window, (3, 7), (4, 8))
    assert selected(window) == {(3, 7), (4, 7), (3, 8), (4, 8)}
    assert "Selected 2 × 2, 4 cells" in cell_words(window.state)
    window.hold("Shift")
    window.drag((5, 8), (6, 8))
    assert window.colour_at((4, 8)) != untouched
    window.hold("Ctrl")
    window.drag((4, 7), (4, 8))
    window.hold()
    assert selected(window) == {(3, 7), (3, 8), (5, 8), (6, 8)}
    window.move((9, 9))
    assert window.colour_at((4, 8)) == untouched
    window.drag((8, 8), (9, 8), button=MIDDLE)
    assert (len(selected(window)), window.state.viewport.camera.fitted, window.state.selection.cell) == (4, False, None)
    window.press("Esc")
    assert (selected(window), window.state.document.modified) == (set(), False)


def test_a_move_is_shown_at_once_undone_in_one_step_and_abandoned_by_esc(room):
    before = room.world
    select(room, (1, 1), (4, 4))
    chosen = selected(room)
    room.down((2, 2))
    room.move((4, 5))
    assert room.walls == {(5, 4)}
    room.press("Esc")
    room.up()
    assert (room.world, selected(room)) == (before, chosen)
    room.drag((2, 2), (3, 3), (4, 5))
    assert (room.walls, room.state.agent.start, room.state.agent.goal) == ({(5, 4)}, (3, 7), GOAL)
    assert selected(room) == {(x + 2, y + 3) for x, y in chosen}
    room.press("Ctrl+Z")
    assert (room.world, selected(room), room.state.document.undo_label) == (before, chosen, "")
    room.press("Ctrl+Y")
    assert min(selected(room)) == (3, 4)


def test_a_paste_is_only_a_preview_until_a_click(room):
    select(room, (3, 1), (5, 3))
    wall = room.colour_at((3, 1))
    room.press("Ctrl+C", "Ctrl+V")
    room.move((9, 8))
    assert (room.colour_at((8, 7)), room.state.document.modified) == (wall, False)
    room.press("Esc")
    assert room.colour_at((8, 7)) != wall
    room.press("Ctrl+V")
    room.drag((9, 8), button=RIGHT)
    assert (room.state.selection.paste, room.state.document.modified) == (None, False)
    room.press("Ctrl+X", "Ctrl+V")
    room.click((9, 8))
    assert (room.walls, room.world.traps.cells.tolist()) == ({(8, 7)}, [room.world.number((9, 8))])
    room.press("Delete")
    assert (room.walls, len(room.world.traps), room.world.resources[0].cells.any()) == (set(), 0, False)


def test_the_clipboard_outlives_the_map(room, tmp_path):
    select(room, (3, 1), (5, 3))
    room.press("Ctrl+C")
    room.state.open_document(Document(blank_map("hex")))
    room.settle()
    room.press("Ctrl+V")
    room.click((6, 6))
    save_map(room.world, tmp_path / "pasted.yaml")
    world = open_map(tmp_path / "pasted.yaml").world
    assert (world.cost_at((6, 6)), world.traps.at(world.number((6, 6)))) == (MUD.cost, TRAP)
    assert (world.resources[0].name, world.resources[0].cells[6, 6]) == ("fuel", 1)


def test_a_text_field_keeps_its_own_keys(room):
    select(room, (3, 1), (5, 3))
    run(room, "resize")
    room.press("Ctrl+A", "Ctrl+X", "Backspace")
    assert (room.state.selection.clip, len(selected(room)), room.state.document.modified) == (None, 9, False)


def test_the_picker_takes_each_paint_in_turn_and_gives_the_tool_back(room):
    room.press("L", "I")
    assert room.state.tools.current is PICKER
    room.click((4, 2))
    assert (room.state.tools.paint, room.state.tools.trap, room.state.tools.current) == (TRAP, TRAP, LINE)
    room.hold("Alt")
    for cell, paint in (((4, 2), FUEL), ((4, 2), MUD), ((3, 1), WALL_PAINT)):
        room.click(cell)
        assert room.state.tools.paint == paint
    room.state.layers.hidden = {"traps", "resources"}
    room.click((4, 2))
    assert room.state.tools.paint == MUD
    assert not room.state.document.modified


def test_resize_says_what_it_will_cut_off_and_refuses_what_is_too_large(room):
    assert "past the limit" in resize(room, 5000, 5000, "middle")
    room.press("Enter")
    assert room.world.width == 14
    room.press("Esc")
    words = resize(room, 10, 9, "bottom-right")
    assert words == "4 columns and 1 row will be cut off, with 1 wall. The start or goal of 'Red' will be moved inside."
    room.press("Enter")
    assert (room.world.width, room.state.agent.start, room.state.agent.goal) == (10, (0, 3), (8, 3))


@pytest.mark.parametrize("workspace", ["Ctrl+1", "Ctrl+2"])
def test_a_playing_search_and_the_selection_outlast_changes_of_size(show, workspace):
    window = show(furnished("hex"))
    before = window.world
    window.press(workspace)
    window.settle()
    select(window, (3, 3), (12, 7))
    chosen = selected(window)
    window.press("Space")
    run(window, "crop")
    assert (window.world.kinds.shape, window.world.layout, len(selected(window))) == ((5, 10), "even-r", 0)
    for key in ("Ctrl+Z", "Ctrl+Y", "Ctrl+Z"):
        window.press(key)
        window.move((1, 1))
        window.settle()
        window.wait(0.1)
    assert (window.world, selected(window), window.state.workspace.playhead.playing) == (before, chosen, True)


def test_agents_plan_afresh_on_a_cropped_map_and_delete_spares_them(show):
    window = show(with_new_agent(furnished(), (2, 2), (10, 5)))
    window.click((2, 2))
    select(window, (0, 0), (12, 5))
    window.press("Delete", "Right", "Right")
    assert (len(window.world.agents), window.walls) == (2, set())
    run(window, "crop")
    window.settle()
    assert (window.session.plan.log.world.kinds.shape, window.session.run.replanned_at) == ((6, 13), 0)


def test_clear_takes_only_what_is_ticked(room):
    run(room, "clear")
    room.click("clear.terrain", "clear.resources", "dialog.clear")
    assert (room.walls, len(room.world.traps), room.world.cost_at((4, 2))) == (set(), 0, MUD.cost)
    assert (room.state.agent.start, room.world.resources[0].cells.any()) == (START, True)
    run(room, "clear")
    room.click("clear.everything", "dialog.clear")
    assert (room.world.kinds.any(), room.world.resources[0].cells.any(), room.world.agents) == (False, False, ())
    room.press("Ctrl+Z", "Ctrl+Z")
    assert not room.state.document.modified
