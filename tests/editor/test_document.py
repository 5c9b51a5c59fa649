"""Undo, redo and saving, over random edits."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.boards import map_of, problems
from wayscope.base.errors import WayscopeError
from wayscope.editor.document import Document
from wayscope.editor.edits.agents import EndDrag, with_new_agent
from wayscope.editor.tools.paints import WALL_PAINT
from wayscope.editor.tools.tools import BRUSH, LINE, TOOLS, BrushOptions, Stroke
from wayscope.formats.loading import bundled_maps, open_map
from wayscope.world.generators.terrain import STOCK
from wayscope.world.grid_names import GRIDS
from wayscope.world.map import Map
from wayscope.world.traps import Trap

PAINTS = (None, WALL_PAINT, WALL_PAINT, *STOCK, Trap(3), Trap(5, 1, 2))
SEEDS = st.integers(0, 2**32)


def document_for(problem):
    return Document(with_new_agent(map_of(problem.board), problem.start, problem.goal))


def blank():
    return Document(Map.from_array(np.ones((6, 6))))


def drag(document, *cells, tool=BRUSH):
    stroke = Stroke(document, tool, WALL_PAINT, BrushOptions(), cells[0])
    for cell in cells:
        stroke.reach(cell)


def edit_at_random(document, dice):
    world, choice = document.world, dice.random()
    cells = [(dice.randint(-1, world.width), dice.randint(-1, world.height)) for _ in range(dice.randint(1, 4))]
    if choice < 0.1:
        document.amend("the grid", world.changed(geometry=world.geometry.changed(dice.choice(GRIDS))))
    else:
        tool, brush = (
            dice.choice([tool for tool in TOOLS if tool.covers]),
            BrushOptions(dice.randint(1, 3), dice.random() < 0.5),
        )
        stroke = Stroke(document, tool, dice.choice(PAINTS), brush, cells[0])
        gesture = EndDrag(document, 0, dice.choice(("start", "goal"))) if choice < 0.3 else stroke
        for cell in cells:
            gesture.reach(cell)
    document.commit()


@given(problems(), SEEDS)
@pytest.mark.slow
def test_undo_and_redo_walk_a_list_of_snapshots(tmp_path_factory, problem, seed):
    document, dice, file = document_for(problem), random.Random(seed), tmp_path_factory.getbasetemp() / "undo.yaml"
    history, place, saved = [document.world], 0, document.world
    for action in dice.choices(("edit", "undo", "redo", "save"), (8, 6, 4, 1), k=25):
        if action == "edit":
            edit_at_random(document, dice)
            if document.world != history[place]:
                history, place = [*history[: place + 1], document.world], place + 1
        elif action == "save":
            document.save(file)
            saved = history[place]
        else:
            getattr(document, action)()
            place = max(place - 1, 0) if action == "undo" else min(place + 1, len(history) - 1)
        assert document.world == history[place]
        assert np.array_equal(document.world.costs, document.world.legend.costs[document.world.kinds])
        assert document.modified == (history[place] is not saved)
        assert (bool(document.undo_label), bool(document.redo_label)) == (place > 0, place < len(history) - 1)


def assert_edits_survive_saving(document, seed, file):
    dice = random.Random(seed)
    for _ in range(8):
        edit_at_random(document, dice)
        document.world.check_agents()
    document.save(file)
    assert open_map(file).world == document.world


@settings(max_examples=60)
@given(problems(), SEEDS)
def test_an_edited_map_reopens_equal(tmp_path_factory, problem, seed):
    assert_edits_survive_saving(document_for(problem), seed, tmp_path_factory.getbasetemp() / "edited.yaml")


# A random change of grid would be refused where there are fences.
@pytest.mark.parametrize(
    "example",
    [one for one in bundled_maps() if not ((world := open_map(one).world).level.barred or world.network)],
    ids=lambda path: path.stem,
)
def test_so_does_an_edited_example(example, tmp_path):
    assert_edits_survive_saving(Document(open_map(example).world), 1, tmp_path / "edited.yaml")


@pytest.mark.parametrize("seed", range(5))
def test_a_map_of_many_costs_keeps_them_when_edited(seed, tmp_path):
    document = Document(with_new_agent(Map.from_array(np.arange(1, 401).reshape(20, 20) / 7), (0, 0), (9, 9)))
    dice = random.Random(seed)
    for _ in range(4):
        edit_at_random(document, dice)
    document.save(tmp_path / "many.yaml")
    reopened = open_map(tmp_path / "many.yaml").world
    assert np.array_equal(reopened.costs, document.world.costs)
    assert (reopened.traps, reopened.agents) == (document.world.traps, document.world.agents)


def test_one_drag_is_one_undo():
    document = blank()
    drag(document, (0, 0), (5, 0), (5, 5))
    assert document.modified
    assert np.isinf(document.world.costs).sum() == 11
    document.undo()
    assert (document.world, document.undo_label, document.modified) == (blank().world, "", False)


def test_a_line_follows_the_pointer_and_can_be_abandoned():
    document = blank()
    drag(document, (0, 0), (5, 5), (2, 0), tool=LINE)
    assert np.flatnonzero(np.isinf(document.world.costs)).tolist() == [0, 1, 2]
    document.abandon()
    assert (document.world, document.modified) == (blank().world, False)


def test_a_drag_that_ends_where_it_began_is_no_edit():
    document = Document(with_new_agent(blank().world, (0, 0), (5, 5)))
    gesture = EndDrag(document, 0, "goal")
    gesture.reach((3, 3))
    gesture.reach((5, 5))
    document.commit()
    assert (document.undo_label, document.modified) == ("", False)


def test_a_failed_save_leaves_it_modified(tmp_path):
    document = blank()
    drag(document, (1, 1))
    with pytest.raises(WayscopeError, match="another format"):
        document.save(tmp_path / "level.map")
    assert (document.modified, document.source) == (True, None)
