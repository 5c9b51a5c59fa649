"""Editing resources, judged by what each cell charges before and after."""

import itertools

import numpy as np
import pytest

from wayscope.base.errors import WayscopeError
from wayscope.editor.edits.resource_edits import (
    SYMBOLS,
    ChargePaint,
    with_charge,
    with_new_charge,
    with_new_resource,
    with_resource_changed,
    with_resource_renamed,
    without_charge,
    without_resource,
)
from wayscope.editor.tools.paints import eraser_for, painted
from wayscope.formats.loading import map_from_text, map_to_text
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.map import Map
from wayscope.world.resources.charges import Charges, Outcome
from wayscope.world.resources.resource import Resource

SURE = (Outcome((3.0,)),)
RISKY = (Outcome((1.0,), (0.25,)), Outcome((6.0, 0.0), (0.5, 0.1, 0.2)))
TIDAL = (Outcome((9.0, 9.0, 0.0)),)


def small_map():
    """A row of four free cells and a wall."""
    fuel = Resource("fuel", np.array([[0, 1, 2, 3, 0]], np.uint8), Charges.of([SURE, RISKY, TIDAL]), ".abc")
    toll = Resource("toll", np.array([[1, 1, 0, 0, 0]], np.uint8), Charges.of([SURE]), ".a")
    ada = Agent("Ada", (0, 0), (3, 0), rates={"fuel": (2.0,), "toll": (0.5,)})
    return Map.from_array([[1, 1, 1, 1, 0]]).changed(resources=(fuel, toll), agents=(ada,))


def by_cell(world, place=0):
    resource = world.resources[place]
    return [resource.charges[number] for number in resource.cells.ravel().tolist()]


@pytest.mark.parametrize("middle", [[], [RISKY], [(), TIDAL, RISKY]])
def test_a_splice_does_what_it_does_to_a_list(middle):
    listed = [(), SURE, RISKY, (), TIDAL]
    for first, end in itertools.combinations_with_replacement(range(1, len(listed) + 1), 2):
        assert Charges.of(listed[1:]).spliced(first, end, middle) == Charges.of(listed[1:first] + middle + listed[end:])


def test_new_resources_have_names_of_their_own_up_to_the_limit():
    world = with_resource_renamed(small_map(), "fuel", "Health")
    for _ in range(14):
        world = with_new_resource(world)
    assert len({one.name.lower() for one in world.resources}) == 16
    with pytest.raises(WayscopeError, match="limited to 16 resources"):
        with_new_resource(world)


def test_own_rates_follow_a_renaming_and_a_deletion():
    world = with_resource_renamed(small_map(), "fuel", "  lamp   oil ")
    assert [one.name for one in world.resources] == ["lamp oil", "toll"]
    assert world.agents[0].rates == {"lamp oil": (2.0,), "toll": (0.5,)}
    world = without_resource(world, "lamp oil")
    assert [one.name for one in world.resources] == list(world.agents[0].rates) == ["toll"]


def test_objectives_follow_a_renaming_and_a_deletion():
    def objectives(world):
        (given,) = world.agents[0].method.params.values()
        assert world.settings.racers == ("astar:weight=2", f"pareto:objectives={given},open_list=heap")
        return given

    ada = Agent("Ada", (0, 0), (3, 0), SolverConfig("pareto", params={"objectives": "cost+Fuel+toll"}))
    racers = "astar:weight=2", "pareto:objectives=cost,Fuel,toll,open_list=heap"
    constant = with_resource_changed(small_map(), "fuel", charges=Charges.of([SURE] * 3))  # as objectives are
    world = with_resource_renamed(constant.changed(agents=(ada,), racers=racers), "fuel", "oil")
    assert objectives(world) == "cost+oil+toll"
    world = without_resource(world, "toll")
    assert objectives(world) == "cost+oil"
    assert objectives(without_resource(world, "oil")) == "auto"


@pytest.mark.parametrize("name", ["", "  ", "Cost", "risk", "a,b", "a+b", "TOLL"])
def test_a_name_that_would_be_ambiguous_is_refused(name):
    with pytest.raises(WayscopeError, match=r"needs a name|already"):
        with_resource_renamed(small_map(), "fuel", name)


def test_changing_adding_and_deleting_a_charge_leaves_the_other_cells_alone():
    world = small_map()
    assert by_cell(with_charge(world, "fuel", 1, RISKY)) == [(), RISKY, RISKY, TIDAL, ()]
    world = without_charge(world, "fuel", 2)
    assert by_cell(world) == [(), SURE, (), TIDAL, ()]
    world = with_new_charge(world, "fuel", RISKY)
    assert by_cell(world) == [(), SURE, (), TIDAL, ()]
    assert (world.resources[0].symbols, world.resources[0].charges[3]) == (".acb", RISKY)


def test_a_layer_grows_past_a_byte_and_shrinks_again():
    charges = Charges.of([(Outcome((float(amount),)),) for amount in range(1, 256)])
    fuel = Resource("fuel", np.arange(256, dtype=np.uint8).reshape(16, 16), charges)
    world = Map.from_array(np.ones((16, 16))).changed(resources=(fuel,))
    grown = with_new_charge(world, "fuel", RISKY)
    assert by_cell(grown) == by_cell(world)
    assert without_charge(grown, "fuel", 1) == world


def test_a_full_legend_is_refused():
    world = small_map()
    for _ in range(len(SYMBOLS) - 3):
        world = with_new_charge(world, "fuel", SURE)
    with pytest.raises(WayscopeError, match="no symbol left"):
        with_new_charge(world, "fuel", SURE)


def test_painting_spares_walls_and_other_resources():
    world, paint = small_map(), ChargePaint("fuel", 3)
    after = painted(world, np.arange(5), paint)
    assert by_cell(after) == [TIDAL] * 4 + [()]
    assert after.resources[1] == world.resources[1] and world == small_map()
    assert painted(after, np.arange(5), paint) is after


def test_erasing_takes_the_resource_in_hand_or_else_all():
    one, every = (painted(small_map(), np.array([1]), eraser_for(paint)) for paint in (ChargePaint("fuel", 2), None))
    assert (by_cell(one)[1], by_cell(one, 1)[1]) == ((), SURE)
    assert (by_cell(every)[1], by_cell(every, 1)[1]) == ((), ())


@pytest.mark.parametrize(
    "edit",
    [
        with_new_resource,
        lambda world: with_new_charge(without_charge(world, "fuel", 1), "fuel", TIDAL),
        lambda world: without_charge(world, "toll", 1),
        *(lambda world, name=name: with_resource_renamed(world, "fuel", name) for name in ("no", "1", "a: #")),
    ],
)
def test_an_edited_map_is_saved_exactly(edit):
    world = edit(small_map())
    assert map_from_text(map_to_text(world)) == world
