"""A huge layer's memory is used again, but never while anything can still read it."""

import numpy as np

from wayscope.world.layer_copies import edited_copy
from wayscope.world.map import Map

SHAPE = 2048, 1031


def address(array):
    return array.__array_interface__["data"][0]


def recycled_copy(layer):
    return edited_copy(layer, np.array([0]), layer.flat[0])


def test_copies_of_copies_hold_what_plain_copies_would_whichever_are_dropped():
    dice, first = np.random.default_rng(0), np.zeros(SHAPE, np.uint8)
    alive = [(first, first.copy())]
    for value in range(1, 250):
        layer, plain = alive[-1] if dice.random() < 0.7 else alive[dice.integers(len(alive))]
        top, many = int(dice.integers(SHAPE[0])), 20_000 if value % 50 == 0 else 5
        where, plain = np.s_[top : top + 9, 3:40] if value % 3 else dice.integers(first.size, size=many), plain.copy()
        (plain if value % 3 else plain.ravel())[where] = value
        alive.append((edited_copy(layer, where, value), plain))
        if len(alive) > 4:
            del alive[dice.integers(4)]
        assert all(np.array_equal(*pair) for pair in alive)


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
