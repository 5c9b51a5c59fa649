"""A huge layer's memory is used again, but never while anything can still read it."""

import numpy as np

from wayscope.world.cache import recycled_copy
from wayscope.world.map import Map

SHAPE = 2048, 1031


def address(array):
    return array.__array_interface__["data"][0]


def test_memory_is_used_again_only_when_no_view_of_it_is_left():
    first = recycled_copy(np.full(SHAPE, 1, np.uint8))
    place, row = address(first), first.ravel()[5:].T[:9]
    del first
    others = [recycled_copy(np.full(SHAPE, 2, np.uint8)) for _ in range(5)]
    assert row.tolist() == [1] * 9 and place not in map(address, others)
    del row
    assert address(recycled_copy(others[0])) == place


def test_each_revision_of_a_huge_map_keeps_its_own_cells_and_costs():
    worlds = [Map.from_array(np.ones(SHAPE))]
    for cell in range(8):
        assert worlds[-1].costs.sum() == worlds[0].kinds.size + 2 * cell
        worlds[-1].with_kinds(np.array([99]), 1)  # one that is dropped at once
        worlds.append(worlds[-1].with_kinds(np.array([cell]), worlds[0].legend.costs.tolist().index(3)))
    assert [np.count_nonzero(world.costs != 1) for world in worlds] == list(range(9))
    assert [np.count_nonzero(world.kinds) for world in worlds] == list(range(9))
