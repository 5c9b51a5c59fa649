"""The window, the commands and the API make the same search, and the same race, with their default settings."""

import csv

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.formats.loading import map_from_text
from wayscope.world.agent import Agent, SolverConfig

GRIDS = [{"grid": "square"}, {"grid": "square", "moves": 4}, {"grid": "iso", "layout": "odd-r"}, {"grid": "hex"}]
ALGORITHMS = ("astar", "dijkstra", "greedy", "bidirectional", "theta", "hpa", "multi-objective")
SEARCH_KEYS = ("status", "cost", "path", "expanded", "generated", "max_open")

EXERCISE = """
moves: 4
terrain: ["......", "..##..", "...#..", "...#..", "......"]
agents: [{start: [0, 2], goal: [5, 2]}]
"""
CLOSE_RACE = """
terrain: ["...#......#.", "..#.......#.", ".....#......", ".#..........",
          ".#.....##...", "#....#.#...#", "............", "#...#....#.."]
agents: [{start: [0, 0], goal: [11, 7]}]
"""


def random_map(seed, rules):
    dice = np.random.default_rng(seed)
    costs = dice.choice([(1, 1, 1), (1, 2, 3), (0.1, 0.2, 0.3)][seed % 3], (12, 16)) * (dice.random((12, 16)) > 0.2)
    costs[0, 0] = costs[-1, -1] = 1
    agent = Agent("Scout", (0, 0), (15, 11), SolverConfig(ALGORITHMS[seed % len(ALGORITHMS)]))
    return ws.Map.from_array(costs, **rules).changed(agents=(agent,))


def search_of(data):
    return {key: data[key] for key in SEARCH_KEYS}


def race_of(data):
    return [(one["name"], one["place"], one["finish"], one["expanded"], one["path"]) for one in data["racers"]]


def check_agreement(show, world):
    window, expected = show(world), search_of(ws.solve(world).to_json())
    assert search_of(window.session.recording.result.to_json()) == expected
    for command in (["solve"], ["solve", "--steps", "steps.csv"], ["render", "-o", "search.png", "--size", "320x240"]):
        assert search_of(wayscope(*command, "field.yaml", "--json").json) == expected, command
    with open("steps.csv", encoding="utf-8-sig", newline="") as steps:  # noqa: PTH123
        assert len(list(csv.DictReader(steps))) == expected["expanded"]

    window.press("Ctrl+2")
    window.settle()
    raced = race_of(ws.race(world).to_json())
    assert race_of(window.session.recording.race.to_json()) == raced
    assert race_of(wayscope("race", "field.yaml", "--json").json) == raced


@pytest.mark.parametrize("rules", GRIDS, ids=str)
@pytest.mark.parametrize("seed", range(len(ALGORITHMS)))
@pytest.mark.sampled
@pytest.mark.usefixtures("compiled_with_all")
def test_on_random_maps_of_every_grid(show, rules, seed):
    check_agreement(show, random_map(seed, rules))


@pytest.mark.parametrize("text", [EXERCISE, CLOSE_RACE], ids=["exercise", "close race"])
def test_where_ties_decide(show, text):
    check_agreement(show, map_from_text(text, "test"))
