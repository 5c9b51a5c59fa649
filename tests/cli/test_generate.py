"""`wayscope generate resources`."""

from pathlib import Path

import pytest

from tests.support.commands import wayscope
from wayscope.formats.loading import open_map
from wayscope.world.generators import GENERATORS
from wayscope.world.grid import Grid
from wayscope.world.resources.random import SCENARIOS, refined


def generate(*flags):
    return wayscope("generate", "resources", "--map", "yard.yaml", "-o", "out.yaml", *flags)


@pytest.mark.parametrize("number", SCENARIOS)
def test_a_scenario_is_saved_exactly(number):
    assert generate("--scenario", number, "--seed", 5).status == 0
    assert open_map("out.yaml").world == refined(open_map("yard.yaml").world, **SCENARIOS[number], seed=5)


def test_flags_change_and_add_to_a_scenario():
    report = generate("--scenario", 4, "--resources", 2, "--outcomes", 5, "--dependent", "--timed", "--json").json
    resources = open_map("out.yaml").world.resources
    assert [(one.charges.most_outcomes, one.dependent, one.periods) for one in resources] == [(5, True, {4})] * 2
    assert report["rates"] == {one.name: one.rate[0] for one in resources}
    assert (report["file"], report["width"], report["height"]) == ("out.yaml", 6, 3)


def test_risk_makes_a_lone_outcome_uncertain():
    generate("--risk")
    assert open_map("out.yaml").world.resources[0].risks(0)[1:].all()


def test_the_seed_decides_the_file():
    def text(seed):
        assert f"from seed {seed}" in generate("--seed", seed, "--force").out
        return Path("out.yaml").read_text()

    assert text(1) == text(1) != text(2)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--scenario 13", "--scenario must be from 1 to 12, not '13'"),
        ("--resources 0", "--resources must be a whole number from 1"),
        ("--resources 17", "the number of resources must be from 1 to 16, not 17"),
        ("--outcomes -1", "--outcomes must be a whole number from 1"),
        ("--outcomes 65", "the number of outcomes must be from 1 to 64, not 65"),
        ("--map missing.yaml", "no such file"),
        ("-o out.png", "maps are saved as YAML"),
    ],
)
def test_bad_input_writes_nothing(flags, message):
    assert message in generate(*flags.split()).refusal
    assert not list(Path().glob("out.*"))


def test_it_needs_a_known_kind_and_a_map():
    assert "unknown kind 'resorces'" in wayscope("generate", "resorces", "-o", "out.yaml").refusal
    assert "needs --map FILE" in wayscope("generate", "resources", "-o", "out.yaml").refusal


@pytest.mark.parametrize("kind", GENERATORS.names)
def test_a_new_map_is_saved_exactly(kind):
    report = wayscope(
        "generate", kind, "-o", "out.yaml", "--size", "21x14", "--grid", "hex", "--seed", 4, "--json"
    ).json
    world = open_map("out.yaml").world
    assert world == GENERATORS[kind].generate(21, 14, Grid().changed("hex"), seed=4)
    assert (report["kind"], tuple(report["start"])) == (kind, world.agents[0].start)


def test_a_new_map_can_be_solved_at_once():
    wayscope("generate", "caves", "-o", "out.yaml")
    assert wayscope("solve", "out.yaml", "--json").json["status"] == "found"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("maze --density 0.2", "maze has no density"),
        ("random --density 30", "must be a number from 0 to 1"),
        ("rooms --size 30", "--size is written WxH"),
        ("rooms --size 0x4", "at least one cell"),
        ("rooms --size 5000x5000", "past the limit"),
        ("maze --size 100000x1", "cells a side"),
        ("caves --timed", "no use for --timed"),
        ("resources --map yard.yaml --size 4x4", "no use for --size"),
        ("caves -o out.doc", "the name must end in"),
    ],
)
def test_a_bad_new_map_is_refused(words, message):
    assert message in wayscope("generate", "-o", "out.yaml", *words.split()).refusal
    assert not list(Path().glob("out.*"))
