"""Making, editing and painting resources in the window, with their heat map and their rates."""

import numpy as np
import pytest

from tests.support.window import blank_map
from wayscope.editor.edits.agents import with_agent_changed
from wayscope.editor.edits.resource_edits import ChargePaint
from wayscope.editor.tools.paints import WALL_PAINT
from wayscope.formats.loading import open_map
from wayscope.ui.input import RIGHT
from wayscope.world.resources.charges import Outcome
from wayscope.world.resources.random import SCENARIOS, refined

ROOMY = 1440, 900
CLEAR_OF_TEXT = 0.25, 0.1


@pytest.fixture
def editing(show):
    """A window with the dialog of a new resource open."""
    window = show(blank_map(), size=ROOMY)
    window.click("resource.add")
    return window


def fill_in(window, id, text):
    window.click(id)
    window.enter(text)


def charges(window):
    table = window.world.resources[0].charges
    return [table[number] for number in range(1, len(table))]


def charged_cells(window):
    return {(x, y) for y, x in np.argwhere(window.world.resources[0].cells).tolist()}


@pytest.mark.slow
def test_a_resource_is_set_up_painted_saved_and_undone(editing):
    window = editing
    fill_in(window, "resource.name", "Lamp oil")
    fill_in(window, "resource.rate", "0.5, 2")
    window.click("resource.dependent", "charges.add", "outcome.add")
    fill_in(window, "outcome.0.amount", "1 2 4")
    fill_in(window, "outcome.1.chance", "25%")
    window.click("dialog.cancel", (5, 6))
    (oil,) = window.world.resources
    assert (oil.name, oil.rate, oil.dependent) == ("Lamp oil", (0.5, 2), True)
    assert oil.charges[oil.cells[6, 5]] == (Outcome((1, 2, 4)), Outcome((1,), (0.25,)))
    window.press("Ctrl+S")
    saved = open_map("field.yaml").world
    assert saved == window.world
    window.press(*["Ctrl+Z"] * 9)
    assert window.world == blank_map() and window.state.tools.paint == WALL_PAINT
    window.press(*["Ctrl+Y"] * 9)
    assert window.world == saved


def test_outcomes_charges_and_the_resource_are_deleted(editing):
    window = editing
    window.click("outcome.add", "outcome.0.delete", "outcome.0.delete")
    assert charges(window) == [(Outcome((1,), (0.5,)),)]
    window.click("dialog.cancel", (5, 6), "resource.0.edit", "charges.delete", "charges.delete")
    assert not charges(window) and not charged_cells(window)
    window.click("dialog.cancel", "resource.0", "charges.add")
    assert len(charges(window)) == 1
    window.click("dialog.delete")
    assert window.world == blank_map() and window.state.tools.paint == WALL_PAINT


@pytest.mark.parametrize("elsewhere", ["charges.1", "charges.add", "outcome.add", "dialog.cancel"])
def test_what_is_typed_stays_with_its_charge_on_a_click_elsewhere(editing, elsewhere):
    editing.click("charges.add", "outcome.0.amount")
    editing.type("8")
    editing.click(elsewhere)
    assert [charge[0].amount for charge in charges(editing)[:2]] == [(3,), (8,)]


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("outcome.0.amount", "-1", "amount must be a number of 0 or more"),
        ("outcome.0.amount", "1, lots", "not 'lots'"),
        ("outcome.0.amount", " ", "a list of at least one"),
        ("outcome.0.chance", "1.5", "chance must be a number from 0 to 1"),
        ("outcome.0.chance", "nan", "chance must be a number from 0 to 1"),
        ("resource.rate", "inf", "rate must be a number"),
        ("resource.name", "risk", "other than cost and risk"),
    ],
)
@pytest.mark.sampled
def test_a_bad_entry_is_refused_and_can_be_put_right(editing, field, text, message):
    before = editing.world
    fill_in(editing, field, text)
    assert editing.world == before and message in editing.state.dialog.text
    editing.click("dialog.ok")
    fill_in(editing, field, "0.5")
    assert editing.world != before


def test_a_bad_entry_is_not_lost_behind_done(editing):
    editing.click("outcome.0.amount")
    editing.type("-1")
    editing.click("dialog.cancel")
    assert "amount" in editing.state.dialog.text
    editing.click("dialog.ok", "dialog.cancel")
    assert editing.state.dialog is None


@pytest.mark.parametrize("key", "BLRF")
@pytest.mark.sampled
def test_a_tool_charges_the_cells_that_it_would_make_sand(window, key):
    def stroke():
        window.press(key)
        window.drag((3, 6), (6, 8), (9, 7))

    window.click("paint.sand")
    stroke()
    sand = {(x, y) for y, x in np.argwhere(window.world.costs == 2).tolist()}
    window.press("Ctrl+Z")
    window.click("resource.add", "dialog.cancel")
    stroke()
    assert charged_cells(window) == sand and (3, 6) in sand
    window.press("Ctrl+Z")
    assert not charged_cells(window)


def test_the_eraser_and_the_right_button_take_only_the_current_charge(square):
    square.click("paint.sand", (4, 6), "resource.add", "dialog.cancel")
    square.drag((3, 6), (6, 6))
    square.drag((6, 6), button=RIGHT)
    square.press("E")
    square.click((4, 6))
    assert charged_cells(square) == {(3, 6), (5, 6)}
    assert square.world.cost_at((4, 6)) == 2


def test_the_palette_chooses_among_charges(editing):
    editing.click("charges.add", "dialog.cancel", "charge.1")
    assert editing.state.tools.paint == ChargePaint("fuel", 1)


def test_the_heat_map_follows_the_walk(window):
    window.click("resource.add")
    fill_in(window, "outcome.0.amount", "9, 0, 3")
    window.click("dialog.cancel", (6, 8))
    window.move((1, 1))
    window.settle()
    window.press("W")
    colours = []
    for tick in range(4):
        window.session.ticks.seek(tick)
        window.frame(seconds=0)
        colours.append(window.colour_at((6, 8), CLEAR_OF_TEXT))
    assert len(set(colours[:3])) == 3 and colours[3] == colours[0]
    assert colours[1] == pytest.approx(window.colour_at((8, 8), CLEAR_OF_TEXT), abs=8 * (window.world.grid == "iso"))


def test_the_heat_map_shows_an_amount_a_weight_or_a_risk(editing):
    for field, text in (("resource.rate", 2), ("outcome.0.amount", 6), ("outcome.0.chance", 0.25)):
        fill_in(editing, field, text)
    editing.click("dialog.cancel", (5, 6))
    for layer, value in (("weight", 3), ("risk", 0.25), ("fuel", 1.5)):
        editing.click("heat", f"heat.{layer}")
        assert editing.state.heat(0).values[6, 5] == editing.state.heat(0).values.sum() == value
    editing.click("heat", "heat.none")
    assert editing.state.heat(0) is None


def test_a_timed_rate_keeps_its_shape_through_a_drag_to_nothing_and_back(editing):
    fill_in(editing, "resource.rate", "1, 4")
    editing.click("dialog.cancel")
    editing.settle()
    editing.drag("rate.0", (0, 0), "rate.0")
    assert editing.world.resources[0].rate == pytest.approx((0.625, 2.5))
    editing.press("Ctrl+Z")
    assert editing.world.resources[0].rate == (1, 4)


def test_an_agent_with_its_own_rates_leaves_those_of_the_map_alone(show):
    world = refined(blank_map())
    window = show(with_agent_changed(world, 0, rates={"r1": (2.0,)}), size=ROOMY)
    fill_in(window, "rate.0.text", 4)
    assert window.world.agents[0].rates == {"r1": (4,)}
    assert window.world.resources == world.resources
    fill_in(window, "rate.0.text", -1)
    assert window.world.agents[0].rates == {"r1": (4,)} and window.state.dialog
    window.click("dialog.ok", "rate.own")
    assert window.world == world


@pytest.mark.sampled
def test_the_menu_generates_resources_and_draws_new_rates(window):
    plain = window.world
    window.click("menu.map", "menu.map.generate-resources", "generate.scenario", "generate.scenario.6")
    window.click("generate.timed")
    fill_in(window, "generate.seed", "seven")
    assert window.world == plain and "the seed must be a whole number" in window.state.dialog.error
    window.press("Ctrl+A")
    window.enter(7)
    generated = window.world
    assert generated == refined(plain, **SCENARIOS[12], seed=7)
    rates = set()
    for _ in range(3):
        rates.add(tuple(one.rate for one in window.world.resources))
        window.click("menu.map", "menu.map.new-rates")
    assert len(rates) == 3
    window.press(*["Ctrl+Z"] * 3)
    assert window.world == generated
    window.press("Ctrl+Z")
    assert window.world == plain


def test_without_risk_a_generated_charge_has_one_sure_outcome(square):
    square.click("menu.map", "menu.map.generate-resources", "generate.dependent", "generate.risk")
    square.click("generate.resources.less", "dialog.generate")
    assert square.world == refined(blank_map(), resources=2, seed=square.state.settings.search.seed)
