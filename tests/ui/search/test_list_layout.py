"""Each kind of figure fits its room, whatever its size, and owns up to what it leaves out."""

import numpy as np
import pytest
from pygame import Rect

from wayscope.draw.scenes.open_list import EMPTY, lay_out
from wayscope.search.open_lists.pictures import MOST_SHOWN, Bin, Bins, Forest, Row, Tree

AREAS = Rect(10, 20, 940, 178), Rect(10, 20, 524, 104), Rect(10, 20, 200, 104)


def figures(size):
    events = np.arange(min(size, MOST_SHOWN))
    binomial = np.where(events % 16, events & (events - 1), -1)
    bins = tuple(Bin(float(place), len(part), part) for place, part in enumerate(np.array_split(events, 7)))
    return (
        Tree("Heap", size, events),
        Forest("Trees", size, events, binomial, events % 5 == 1),
        Row("Array", size, events),
        Bins("Bins", size, bins),
    )


@pytest.mark.parametrize("area", AREAS, ids=str)
@pytest.mark.parametrize("size", [0, 1, 7, 100, 5000])
def test_entries_stay_inside_and_apart_and_the_rest_are_counted(area, size):
    for figure in figures(size):
        layout = lay_out([figure], area)
        rects = [spot.rect for spot in layout.spots]
        assert all(area.contains(rect) and len(rect.collidelistall(rects)) == 1 for rect in rects)
        assert len({spot.event for spot in layout.spots}) == len(rects) >= min(size, 1)
        assert (f"and {size - len(rects):,} more" in layout.captions[0].note) == (len(rects) < size)


def test_a_child_hangs_from_its_parent():
    tree, forest, *_ = figures(14)
    for figure, parents in ((tree, [(place - 1) // 2 for place in range(14)]), (forest, forest.parents)):
        layout = lay_out([figure], AREAS[0])
        rects = [spot.rect for spot in layout.spots]
        assert layout.links == [(rects[parent], rects[place]) for place, parent in enumerate(parents) if parent >= 0]
        assert all(parent.bottom < child.top for parent, child in layout.links)


def test_a_heap_of_fixed_size_shows_its_free_places():
    layout = lay_out([Tree("Heap", 2, np.array([8, 9]), capacity=7)], AREAS[0], "From the goal")
    assert [spot.event for spot in layout.spots] == [8, 9, *[EMPTY] * 5]
    assert layout.captions[0][1:] == ("From the goal: Heap", "2 of 7")


def test_a_heap_stands_on_its_bins_where_there_is_the_height():
    tree, *_, bins = figures(7)
    (heap, beneath), (left, right) = ([one.rect for one in lay_out([tree, bins], area).captions] for area in AREAS[:2])
    assert heap.x == beneath.x
    assert heap.y < beneath.y
    assert left.right < right.x
