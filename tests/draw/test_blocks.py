"""The borders of blocks run between the cells of different blocks, on every grid."""

import numpy as np
import pytest

from tests.support.pictures import GRIDS, drawn, field, view_of
from wayscope.draw.map.scene import Scene
from wayscope.search.trace.view import Blocks

SIZE = 3


@pytest.mark.parametrize(("grid", "layout"), GRIDS)
def test_a_border_parts_two_neighbours_only_if_their_blocks_differ(grid, layout):
    world = field(grid, layout, 7, 5)
    view, geometry = view_of(world, 26), world.geometry
    blocks = Blocks(SIZE, "accent_text", np.empty((0, 2), int), "text")
    changed = (drawn(view, Scene(world, blocks=blocks)) != drawn(view, Scene(world))).any(axis=-1)
    for x, y in np.ndindex(world.width, world.height):
        for dx, dy in geometry.offsets[geometry.parity(x, y), : 6 if grid == "hex" else 4].tolist():
            if world.contains((x + dx, y + dy)):
                across, down = np.add(view.centre((x, y)), view.centre((x + dx, y + dy))).astype(int) // 2
                apart = (x // SIZE, y // SIZE) != ((x + dx) // SIZE, (y + dy) // SIZE)
                assert changed[across - 1 : across + 2, down - 1 : down + 2].any() == apart
