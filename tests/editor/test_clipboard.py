"""Moving, pasting and resizing keep a shape, bring what it needs, and leave a map that can be saved."""

import itertools
import math
from pathlib import Path

import numpy as np
import pytest

import wayscope as ws
from wayscope.base.errors import WayscopeError
from wayscope.draw.map.projection import projection_of
from wayscope.editor.document import Document
from wayscope.editor.edits.clearing import LAYERS, cleared, contents
from wayscope.editor.edits.resizing import anchored_box, resized
from wayscope.editor.tools.area import Box, combined
from wayscope.editor.tools.clipboard import Clip
from wayscope.editor.tools.paints import WALL_PAINT, painted, paints_at
from wayscope.editor.tools.selection import Move, Paste, Selection
from wayscope.formats.loading import open_map
from wayscope.formats.saving import save_map
from wayscope.world.agent import Agent
from wayscope.world.generators.terrain import STOCK
from wayscope.world.grid_names import LAYOUTS
from wayscope.world.map import Map
from wayscope.world.origin import Origin
from wayscope.world.terrain import Terrain
from wayscope.world.traps import Trap

HEXES = [("hex", layout) for layout in LAYOUTS]
FOUR_SIDED = [("square", None), ("iso", None), *(("iso", layout) for layout in LAYOUTS)]
NOBODY, BLOCK, MUD = np.empty(0, np.int64), Box(5, 4, 3, 3), STOCK[1]


def field(grid="square", layout=None, size=16, agents=()):
    return Map.from_array(np.ones((size, size)), grid, layout=layout).changed(agents=tuple(agents))


def paint(world, what, *cells):
    return painted(world, np.array([world.number(cell) for cell in cells]), what)


def labelled(grid, layout):
    """Each cell of BLOCK has a number of its own: as its cost, its trap's period and its fuel."""
    labels = np.zeros((16, 16))
    labels[BLOCK.slices] = np.arange(11, 20).reshape(3, 3)
    world = Map.from_array(np.maximum(labels, 1), grid, layout=layout).with_resource("fuel", labels)
    for y, x in np.argwhere(labels).tolist():
        world = paint(world, Trap(int(labels[y, x])), (x, y))
    return world


def places(world):
    """Where each label is, after checking that its three layers are together."""
    found = {int(world.costs[y, x]): (x, y) for y, x in np.argwhere(world.costs > 1).tolist()}
    fuel = world.resources[0].expected(0)[world.resources[0].cells]
    assert len(world.traps) == np.count_nonzero(fuel) == len(found)
    assert all(world.traps.at(world.number(c)).period == fuel[c[::-1]] == label for label, c in found.items())
    return found


def neighbours(world):
    """The pairs of labels whose cells are drawn with two corners in common."""
    projection = projection_of(world.geometry, 36.0, 1.0)

    def corners(cell):
        x, y = projection.to_pixels(*world.geometry.to_axial(*cell))
        return {(round(x + dx, 3), round(y + dy, 3)) for dx, dy in projection.outline}

    pairs = itertools.combinations(sorted(places(world).items()), 2)
    return {(a, b) for (a, here), (b, there) in pairs if len(corners(here) & corners(there)) == 2}


def area_of(world, box):
    return combined(None, box, "replace", world.kinds.shape)


def moved(world, box, anchor, cell, protected=NOBODY):
    document, area = Document(world), area_of(world, box)
    Move(document, Selection(area), anchor, area, protected).reach(cell)
    return document.world


def pasted(source, box, world, cell, protected=NOBODY):
    paste = Paste(world, Clip.of(source, area_of(source, box)))
    paste.hover(cell, protected)
    return paste.world


def reopened(world, folder):
    save_map(world, folder / "map.yaml")
    return open_map(folder / "map.yaml").world


@pytest.mark.parametrize("grid", HEXES + FOUR_SIDED)
def test_moving_and_resizing_keep_neighbours_across_parity(grid):
    world = labelled(*grid)
    assert len(neighbours(world)) >= 8
    for dx, dy in itertools.product((-1, 0, 1, 4), repeat=2):
        after = moved(world, BLOCK, (5, 4), (5 + dx, 4 + dy))
        assert (places(after)[11], neighbours(after)) == ((5 + dx, 4 + dy), neighbours(world))
        after = resized(world, Box(dx, dy, 11, 20))
        assert (places(after)[11], neighbours(after)) == ((5 - dx, 4 - dy), neighbours(world))


@pytest.mark.parametrize("family", [HEXES, FOUR_SIDED])
def test_a_paste_keeps_neighbours_in_any_layout_of_the_same_cells(family):
    for source in itertools.starmap(labelled, family):
        for grid, cell in itertools.product(family, [(7, 7), (8, 8)]):
            assert neighbours(pasted(source, BLOCK, field(*grid), cell)) == neighbours(source)


def test_between_squares_and_hexagons_rows_and_columns_are_kept():
    source = labelled("square", None)
    assert places(pasted(source, BLOCK, field("hex"), (6, 7))) == {
        n: (x, y + 2) for n, (x, y) in places(source).items()
    }


@pytest.mark.parametrize("grid", HEXES + FOUR_SIDED)
def test_a_paste_is_clipped_at_the_edges(grid):
    source, small = labelled(*grid), field(*grid, size=2)
    for x, y in itertools.product(range(-2, 4), repeat=2):
        whole = places(pasted(source, BLOCK, field(*grid), (x + 6, y + 6)))
        inside = {n: (x - 6, y - 6) for n, (x, y) in whole.items() if small.contains((x - 6, y - 6))}
        after = pasted(source, BLOCK, small, (x, y))
        assert places(after) == inside if inside else after is small


def test_a_paste_brings_only_what_it_needs_and_only_once(tmp_path):
    source = paint(paint(labelled("square", None), MUD, (5, 4)), STOCK[0], (0, 0))
    source = source.with_resource("toll", np.eye(16) * (np.arange(16) < 2))
    target = paint(field(), Terrain("%", 3.0, "ice"), (0, 0)).with_resource("Fuel", np.eye(16) * 15)
    once = pasted(source, BLOCK, target, (10, 2))
    twice = pasted(source, BLOCK, once, (2, 10))
    assert (twice.legend, twice.resources[0].charges) == (once.legend, once.resources[0].charges)
    world = reopened(twice, tmp_path)
    assert ({one.name for one in world.legend.terrains}, len(world.resources)) == ({"", "ice", "mud"}, 1)
    fuel = world.resources[0].expected(0)[world.resources[0].cells]
    assert (world.cost_at((0, 0)), world.cost_at((9, 1)), fuel[0, 0], fuel[1, 9], fuel[3, 11]) == (3, 5, 15, 11, 19)


def test_hundreds_of_costs_and_charges_can_be_pasted_and_saved(tmp_path):
    values = np.arange(400).reshape(20, 20) + 1.5
    source = Map.from_array(values).with_resource("fuel", values)
    target = field(size=30).with_resource("fuel", np.eye(30))
    world = reopened(pasted(source, Box(0, 0, 20, 20), target, (10, 10)), tmp_path)
    assert (world.costs[:20, :20] == values).all()
    assert (world.resources[0].expected(0)[world.resources[0].cells][:20, :20] == values).all()
    picked = paints_at(source, (3, 3))[-1]
    assert paint(paint(source, picked, (0, 0)), picked, (1, 0)).legend == paint(source, picked, (0, 0)).legend


def test_too_many_resources_are_refused():
    target = field()
    for number in range(16):
        target = target.with_resource(f"r{number}", 1)
    with pytest.raises(WayscopeError, match="17 resources, past the limit of 16"):
        pasted(labelled("square", None), BLOCK, target, (3, 3))


def test_nobody_is_buried(tmp_path):
    source = paint(paint(field(), WALL_PAINT, (5, 4), (6, 4), (7, 4)), MUD, (5, 5), (6, 5))
    target = paint(field(), MUD, (9, 9)).changed(agents=(Agent("a", (0, 0), (0, 1), costs={"mud": math.inf}),))
    world = reopened(pasted(source, BLOCK, target, (1, 1), np.array([2])), tmp_path)
    assert world.costs[:2, :3].tolist() == [[1, math.inf, 1], [1, 5, 1]]


def test_ends_move_with_the_selection_unless_they_would_leave_the_map_or_share_a_start():
    agents = [Agent("a", (1, 1), (2, 2)), Agent("b", (2, 1), (9, 9)), Agent("c", (3, 1), (9, 8))]
    world = field(agents=agents)

    def ends(cell):
        return [(one.start, one.goal) for one in moved(world, Box(1, 1, 2, 2), (1, 1), cell).agents[:2]]

    assert ends((1, 5)) == [((1, 5), (2, 6)), ((2, 5), (9, 9))]
    assert ends((2, 1)) == [((1, 1), (3, 2)), ((2, 1), (9, 9))]
    assert ends((-1, 1)) == [((1, 1), (0, 2)), ((0, 1), (9, 9))]


def test_resizing_moves_the_origin_and_sees_to_the_agents():
    agents = [Agent("a", (0, 5), (6, 6)), Agent("b", (4, 4), (15, 5)), Agent("gone", (0, 0), (1, 1))]
    world = paint(field(agents=agents), WALL_PAINT, (4, 5), (4, 6), (5, 5))
    world = world.changed(origin=Origin(Path("/level.tmx"), corner=(-16, 0)))
    document = Document(world)
    document.amend("resizing", after := resized(world, anchored_box(world, 8, 8, (1, 1))))
    assert (after.origin.corner, after.agents) == ((-12, 4), (Agent("a", (1, 0), (2, 2)), Agent("b", (0, 0), (7, 1))))
    document.undo()
    assert document.world == world


@pytest.mark.parametrize("layer", LAYERS)
def test_clearing_a_layer_leaves_the_others(layer, tmp_path):
    world = paint(labelled("hex", "odd-r"), WALL_PAINT, (0, 0)).changed(agents=(Agent("a", (1, 1), (2, 2)),))
    world = world.changed(racers=("astar", "dijkstra"))
    world = world.with_heights(world.kinds == 1).with_fences([((1, 0), (2, 0))]).with_portal((1, 1), (2, 1))
    counts = {"heights": 1, "edges": 1, "portals": 1, "walls": 1, "terrain": 9, "traps": 9, "resources": 9, "agents": 1}
    assert contents(reopened(cleared(world, [layer]), tmp_path)) == counts | {layer: 0}


@pytest.mark.parametrize("grid", HEXES)
def test_a_fence_that_is_pasted_onto_hexagons_stays_closed(grid):
    source = ws.Map.from_array(np.ones((6, 6)))
    source = source.changed(level=source.level.with_edges([((x, 2), (x, 3)) for x in range(6)], False, False))
    hexes = Clip.of(source, area_of(source, Box(0, 0, 6, 6))).laid_on(field(*grid).geometry).piece
    assert [ws.solve(hexes, (3, 0), (3, y)).status for y in (2, 3)] == ["found", "no_path"]
