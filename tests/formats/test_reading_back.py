"""Whatever Wayscope writes, it reads back the same with no flags."""

import math
import random

import numpy as np
import pytest

import wayscope as ws
from wayscope.world.agent import Agent

W = math.inf
PALETTES = [
    [1],
    [W],
    [1, W],
    [2, 3],
    [1, 2, 3],
    [1, 2, 3, 4, W],
    [10, 11, 12, 100, 101],
    [2, 234, 1.234, W],
    [0.5, 1e-5, 1e16, 1e100, W, 1],
]


def random_costs(chance):
    width, height = (chance.choice([1, 1, 2, 2, 3, 3, 4, 5, 12, 40]) for _ in range(2))
    costs = np.array(chance.choices(chance.choice(PALETTES), k=width * height), float).reshape(height, width)
    if chance.random() < 0.2:
        costs[0] = np.arange(width) + chance.choice([1, 2])  # like headings
    if chance.random() < 0.2:
        costs[:, 0] = np.arange(height) + chance.choice([1, 2])
    if chance.random() < 0.2 and height > 1:
        costs[0, :2] = chance.sample([width, height - 1], 2)[:width]  # like the size
    if chance.random() < 0.2:
        costs[chance.choice([0, -1]), 0] = W  # like a comment
    return costs


def random_map(chance):
    world = ws.Map.from_array(random_costs(chance))
    free = [(x, y) for y, x in np.argwhere(world.costs < W).tolist()]
    if not free or chance.random() < 0.4:
        return world
    start = chance.choice(free)
    goal = start if chance.random() < 0.2 else chance.choice(free)
    return world.changed(agents=(Agent("Agent 1", start, goal),))


@pytest.mark.parametrize("extension", ["csv", "tsv", "txt"])
@pytest.mark.sampled
@pytest.mark.slow
def test_a_text_grid_comes_back_with_its_costs_and_its_agent(tmp_path, extension):
    chance, file = random.Random(extension), tmp_path / f"grid.{extension}"
    for _ in range(600):
        world = random_map(chance)
        left_out = " ".join(ws.export(world, file))
        back, expected = ws.load(file), world.costs.copy()
        ends = [(agent.start, agent.goal) for agent in world.agents if agent.start != agent.goal]
        for x, y in ends[0] if ends else ():
            assert expected[y, x] == 1 or "the cost under" in left_out
            expected[y, x] = 1
        assert back.costs.tolist() == expected.tolist(), file.read_text()
        assert [(agent.start, agent.goal) for agent in back.agents] == ends
        assert len(back.agents) == len(world.agents) or "agent" in left_out


@pytest.mark.parametrize("extension", ["map", "png"])
def test_a_format_of_walls_comes_back_with_its_walls(tmp_path, extension):
    chance, file = random.Random(extension), tmp_path / f"grid.{extension}"
    for _ in range(200):
        world = random_map(chance)
        ws.export(world, file)
        assert ws.load(file).costs.tolist() == np.where(world.costs == W, W, 1).tolist()


def test_a_start_beside_a_goal_is_not_a_title(tmp_path):
    world = ws.Map.from_array([[1, 1, 4], [2, 1, W]]).changed(agents=(Agent("Agent 1", (0, 0), (1, 0)),))
    ws.export(world, tmp_path / "grid.txt")
    assert ws.load(tmp_path / "grid.txt").costs.tolist() == world.costs.tolist()
