"""The small models that make up the window's state, used with no window."""

import numpy as np

from tests.support.window import blank_map
from wayscope.base.prose import prose
from wayscope.editor.document import Document
from wayscope.editor.edits.resource_edits import ChargePaint
from wayscope.editor.tools.area import Box
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.editor.tools.selection import Selection
from wayscope.editor.tools.toolbox import Toolbox
from wayscope.editor.tools.tools import BRUSH, ERASER, LINE, PICKER
from wayscope.ui.state.notices import Notices
from wayscope.ui.state.viewport import MapLayers
from wayscope.world.traps import Trap

CORNER = np.array([0])


def test_the_picker_takes_a_paint_and_gives_the_last_tool_back():
    tools, trap = Toolbox(), Trap(5)
    tools.choose(LINE)
    tools.choose(PICKER)
    tools.pick(painted(blank_map(), CORNER, trap), (0, 0))
    assert (tools.current, tools.paint, tools.trap) == (LINE, trap, trap)


def test_choosing_a_paint_leaves_the_eraser_and_a_deleted_paint_becomes_wall():
    tools = Toolbox()
    tools.choose(ERASER)
    tools.choose_paint(ChargePaint("fuel", 1))
    tools.follow(blank_map())
    assert (tools.current, tools.paint) == (BRUSH, WALL_PAINT)


def test_a_pasted_area_is_selected_and_stays_on_its_ground_when_the_map_is_cropped():
    selection, document = Selection(), Document(blank_map())
    selection.select_all(document.world)
    selection.copy(painted(document.world, CORNER, WALL_PAINT))
    selection.begin_paste(document.world)
    selection.place_paste(document, (9, 8), np.empty(0, np.int64))
    assert not document.world.is_free((2, 3))
    selection.crop_to(Box(1, 1, 5, 5))
    assert selection.area.box == Box(1, 2, 4, 3)


def test_a_hidden_layer_is_shown_again_when_it_is_edited():
    layers, world = MapLayers(), blank_map()
    for layer in ("walls", "traps"):
        layers.toggle(layer, world)
    assert layers.reveal_changes(painted(world, CORNER, WALL_PAINT)) == ["walls"]
    assert layers.hidden == {"traps"}


def test_a_notice_goes_when_its_time_is_up_or_else_when_the_timeline_moves():
    notices = Notices()
    notices.show(prose("Saved"), 2)
    notices.pass_time(1, timeline_has_moved=True)
    assert notices.current
    notices.pass_time(1, timeline_has_moved=False)
    assert notices.current is None
    notices.show(prose("Press Space"), None)
    notices.pass_time(1000, timeline_has_moved=False)
    assert notices.current
    notices.pass_time(0, timeline_has_moved=True)
    assert notices.current is None
