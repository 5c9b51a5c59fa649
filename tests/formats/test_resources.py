"""Resources in the map file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.formats.loading import map_from_text, map_to_text
from wayscope.formats.native.packing import packed_lines
from wayscope.world.resources.charges import Outcome
from wayscope.world.scorer import score

CASES = yaml.safe_load((Path(__file__).parents[1] / "cases" / "resources.yaml").read_text())
WAYS = {
    "upper_way": [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2)],
    "lower_way": [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (3, 2)],
}
SAVED = """\
wayscope: 2
terrain: |
  ....
  #...
resources:
  fuel:
    rate: [0.1, 2]
    legend:
      a: 3
      b: {amount: [1, 3, 3, 2]}
      "#": [{amount: 6, chance: 0.4}, {amount: 1, chance: [0.15, 0]}]
      "n": []
    cells: |
      .ab.
      #n..
  health:
    dependent: true
    legend:
      x: {amount: 20, chance: 0.3}
    cells: |
      ..xx
      ....
agents:
  - {name: Tank, start: [0, 0], goal: [3, 0], rates: {fuel: 2, health: [1, 0]}}
"""
FUEL = "terrain: |\n  ...\n  ...\nresources:\n  fuel:\n"


def reopened(world):
    text = map_to_text(world)
    again = map_from_text(text)
    assert map_to_text(again) == text
    return again


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_worked_examples_round_trip_and_score_as_stated(case):
    world = map_from_text(yaml.safe_dump(case["map"]))
    assert world.resources
    assert reopened(world) == world
    for way in WAYS.keys() & case.keys():
        assert score(world, np.array(WAYS[way])).weighted_cost == pytest.approx(case[way], abs=1e-6)


def test_every_form_of_charge_is_read_and_written_back():
    world = map_from_text(SAVED)
    fuel, health = world.resources
    assert (fuel.rate, fuel.dependent, health.rate, health.dependent) == ((0.1, 2), False, (1,), True)
    assert fuel.cells.tolist() == [[0, 1, 2, 0], [3, 4, 0, 0]]
    assert fuel.charges[2] == (Outcome((1, 3, 3, 2)),)
    assert fuel.charges[3] == (Outcome((6,), (0.4,)), Outcome((1,), (0.15, 0)))
    assert world.agents[0].rates == {"fuel": (2,), "health": (1, 0)}
    assert map_to_text(world) == SAVED


@pytest.mark.parametrize(
    ("usual", "typed"),
    [
        ("{amount: [1, 3, 3, 2]}", "[1, 3, 3, 2]"),
        ("a: 3", "a: [{Amount: 3.0, CHANCE: 1}]"),
        ("dependent: true", "Dependent: Yes"),
        ("|\n      .ab.\n      #n..", "\n      - .ab.\n      - #n.."),
        ("      ..xx\n      ....\n", "\n      ..xx  \n      ....\n\n"),
        ("\n", "\r\n"),
    ],
)
def test_typed_resources_are_read_as_meant(usual, typed):
    assert usual in SAVED
    assert map_from_text(SAVED.replace(usual, typed)) == map_from_text(SAVED)


FAULTS = [
    (FUEL + "    rate: -1", 6, "rate must be a number of 0 or more, not -1"),
    (FUEL + "    rate: []", 6, "a list of at least one"),
    (FUEL + "    rats: 1", 6, "did you mean 'rate'"),
    (FUEL + "    dependent: maybe", 6, "true or false"),
    (FUEL + "    legend:\n      a:\n        - 1\n        - -2", 9, "amount must be a number of 0 or more"),
    (FUEL + "    legend:\n      a:\n        amount: 1\n        chance: 1.5", 9, "from 0 to 1, not 1.5"),
    (FUEL + "    legend: {a: {chance: 0.5}}", 6, "needs 'amount'"),
    (FUEL + "    legend: {a: [2, {amount: 1}]}", 6, "each outcome in a list"),
    (FUEL + f"    legend: {{a: [{'{amount: 1},' * 65}]}}", 6, "limit of 64"),
    (FUEL + "    legend: {.: 1}", 6, "always means no charge"),
    (FUEL + "    legend: {ab: 1}", 6, "one visible character"),
    (FUEL + "    cells: |\n      ....\n      ....", 7, "4 cells long, and the map is 3 wide"),
    (FUEL + "    cells: |\n      ...", 6, "the map is 2 high"),
    (FUEL + "    cells: |\n      ...\n      .q.", 8, "unknown symbol 'q'"),
    (FUEL + "    cells:\n      ...\n      ...", 7, "write 'cells: |'"),
    (FUEL + "    legend: {'#': 1}\n    cells: |\n      ...\n    #..", 9, "for a comment"),
    (FUEL + "".join(f"  r{number}:\n" for number in range(16)), 21, "17 resources are past the limit of 16"),
    (FUEL + "  Fuel:", 6, "given twice"),
    (FUEL + "  a,b:", 6, "comma or a plus"),
    (FUEL + "  a+b:", 6, "as 'a+b' has"),
    (FUEL + "  Risk:", 6, "cannot be called 'Risk'"),
    (FUEL + "agents:\n  - start: [0, 0]\n    goal: [1, 0]\n    rates: {fule: 2}", 9, "did you mean 'fuel'"),
    (FUEL + "agents:\n  - start: [0, 0]\n    goal: [1, 0]\n    rates: {fuel: -2}", 9, "0 or more, not -2"),
]


@pytest.mark.parametrize(("text", "line", "cause"), FAULTS, ids=[cause for _, _, cause in FAULTS])
def test_a_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(ws.WayscopeError, match=rf"^my\.yaml, line {line}\b") as caught:
        map_from_text(text, "my.yaml")
    assert cause in str(caught.value)


@pytest.mark.parametrize("axes", [(), (3,), (2, 4)])
@pytest.mark.parametrize("sure", [True, False])
def test_many_different_charges_are_packed_and_round_trip(axes, sure):
    amounts, chances = np.random.default_rng(1).random((2, 20, 30, *axes))
    world = ws.Map.from_array(np.ones((20, 30))).with_resource("fuel", amounts.round(3), None if sure else chances)
    assert "    charges:" in map_to_text(world)
    assert reopened(world) == world


def test_charges_with_symbols_stay_readable_beside_packed_ones():
    world = map_from_text(SAVED)
    for symbols in (".a", ".ab#"):
        mixed = world.changed(resources=(replace(world.resources[0], symbols=symbols), world.resources[1]))
        assert "      a: 3\n" in map_to_text(mixed)
        assert reopened(mixed) == mixed


@pytest.mark.parametrize(
    ("key", "values", "cause"),
    [
        ("outcomes", [65], "from 0 to 64 outcomes"),
        ("amount_lengths", [0], "at least one amount"),
        ("amounts", [-1.0], "0 or more"),
        ("amounts", [np.nan], "not nan"),
        ("chances", [1.5], "from 0 to 1"),
        ("chances", [0.5, 0.5], "damaged"),
        ("cells", [0, 0, 0, 0, 0, 2], "none of the charges"),
    ],
)
def test_packed_charges_are_checked(key, values, cause):
    arrays = {"outcomes": [1], "amount_lengths": [1], "amounts": [2.0], "chance_lengths": [1], "chances": [0.5]}
    arrays |= {"cells": [0] * 6, key: values}
    lines = ["    charges:", "      count: 1"]
    for name, array in arrays.items():
        lines += [("  " if name == "cells" else "    ") + line for line in packed_lines(name, np.array(array))]
    with pytest.raises(ws.WayscopeError, match=cause):
        map_from_text(FUEL + "\n".join(lines))


def test_solve_prints_what_the_route_spends(tmp_path):
    (tmp_path / "tank.yaml").write_text(SAVED)
    words = " ".join(wayscope("solve", tmp_path / "tank.yaml").out.split())
    # Fuel is 3 + 3 at rate 2. Health is 6 at tick 2, at rate 1, and 4.2 at tick 3, at rate 0.
    assert "spends fuel 6, health 10.2 weighted cost 21 risk 51%" in words
