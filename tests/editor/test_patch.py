"""Undo holds only what differs, and brings back everything."""

import tracemalloc

import numpy as np
import pytest

from wayscope.editor.document import Document
from wayscope.editor.edits.resource_edits import ChargePaint
from wayscope.editor.patch import LayerPatch, Patch
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.world.map import Map
from wayscope.world.traps import Trap


def charged_map(width, height):
    world = Map.from_array(np.ones((height, width)))
    return world.with_resource("fuel", np.eye(height, width)).with_resource("health", 2)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint32])
@pytest.mark.parametrize("cells", [[], [0], [7, 8], [13 * 11 - 1], list(range(0, 143, 2))])
def test_a_layer_is_patched_wherever_it_differs(dtype, cells):
    here = np.zeros((11, 13), dtype)
    there = here.copy()
    there.ravel()[cells] = 9
    assert np.array_equal(LayerPatch.between(here, there).applied_to(here), there)


def test_any_map_leads_to_any_other():
    first = charged_map(9, 7)
    worlds = [
        first,
        painted(painted(first, np.arange(5), Trap(3)), np.arange(3, 9), WALL_PAINT),
        painted(first, np.arange(4, 20), Trap(4)),
        painted(first, np.arange(2, 6), ChargePaint("fuel", 1)),
        first.changed(resources=first.resources[::-1], name="Other"),
        first.changed(resources=first.resources[1:]),
        painted(charged_map(4, 12), np.arange(3), Trap(3)),
        Map.from_array(np.arange(63).reshape(7, 9)),
    ]
    for here in worlds:
        for there in worlds:
            patch = Patch.between(here, there)
            assert patch.applied_to(here) == there
            assert patch.is_empty == (here is there)


@pytest.mark.parametrize("paint", [WALL_PAINT, Trap(3), ChargePaint("fuel", 1)])
def test_a_hundred_strokes_take_less_memory_than_one_layer(paint):
    document = Document(charged_map(1024, 1024))
    tracemalloc.start()
    for stroke in range(101):
        document.amend("painting", painted(document.world, 1024 * stroke + np.arange(200, 240), paint))
        document.commit()
        if stroke == 0:
            before = tracemalloc.get_traced_memory()[0]
    held = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert held < document.world.kinds.nbytes
