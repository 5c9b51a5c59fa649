"""A typed map keeps its comments when it is saved."""

import pickle
import random
import re
from dataclasses import replace

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.editor.edits.resizing import resized
from wayscope.editor.tools.area import Box
from wayscope.formats.loading import bundled_maps, map_from_text, map_to_text
from wayscope.formats.native.write import map_to_bytes
from wayscope.world.agent import Agent
from wayscope.world.terrain import WALL

HOMEWORK = """\
# Week 3 homework. DO NOT change the river: the answer key depends on it.
moves: 8   # default, stated for the students
terrain: |
  ......
  ......
  ......
agents:
  - {start: [0,0], goal: [5,2]}   # answer: 5.83
#  - {start: [0,2], goal: [5,0]}  # second exercise, switch on next week
"""
HOMEWORK_SAVED = """\
# Week 3 homework. DO NOT change the river: the answer key depends on it.
wayscope: 2
moves: 8   # default, stated for the students
terrain: |
  ..#...
  ......
  ......
agents:
  - {name: Agent 1, start: [0, 0], goal: [5, 2]}   # answer: 5.83
#  - {start: [0,2], goal: [5,0]}  # second exercise, switch on next week
"""
ROWS = "terrain: |\n  ....\n  ....\n"
CROWD = f"""{ROWS}traps:
  - {{at: [1, 0], period: 2}}  # slow
  - {{at: [2, 0], period: 2}}  # quick
agents:
  # the first
  - {{name: Ada, start: [0, 0], goal: [3, 0]}}  # east
  # the second
  - {{name: Bo, start: [0, 1], goal: [3, 1]}}  # south
"""
EVERY_STYLE = """\
---
Name: "A # in quotes"
description: |
  Two lines,
  # and this is no comment
grid: square
corners: never
legend:
  ".": 1
  "~":
    name: water
    cost: 8
terrain:
  - "..~."
  - #..#
  - ....
traps:
- at: [1, 0]
  period: 3
  phase: 0
resources:
  fuel:
    rate: 1
    legend: {a: 3}
    cells: |
      .a..
      ....
      ....
agents: [
  &ada {name: Ada, start: [0, 0],
    goal: [3, 0]},
  {<<: *ada, name: Bo},
  ]
racers:
  - astar
  - greedy
think_rate:
  20
...
"""


def saved(world):
    """Its text, which reads as the same map and is saved again as the same text."""
    text = map_to_bytes(world).decode()
    again = map_from_text(text)
    assert again == world
    assert map_to_bytes(again).decode() == text
    return text


def test_every_way_of_writing_yaml_keeps_them(tmp_path):
    typed = tmp_path / "typed.yaml"
    typed.write_text(HOMEWORK)
    world = pickle.loads(pickle.dumps(ws.load(typed).with_kinds(np.array([2]), WALL)))
    ws.save(world, typed)
    ws.save(world, tmp_path / "saved.yaml")
    ws.export(world, tmp_path / "exported.yaml")
    assert wayscope("convert", typed, tmp_path / "converted.yaml").status == 0
    assert [file.read_text() for file in tmp_path.glob("*.yaml")] == [HOMEWORK_SAVED] * 4
    assert saved(world) == HOMEWORK_SAVED


def test_comments_are_no_part_of_the_map():
    world = map_from_text(HOMEWORK)
    plain = map_from_text(map_to_text(world))
    assert (plain == world, plain.commented_text) == (True, "")
    assert not map_from_text(EVERY_STYLE).commented_text


@pytest.mark.parametrize(
    "default",
    [
        "grid: square  # as in the book\n",
        "# no cutting\ncorners: never\n",
        'legend:\n  ".": 1  # grass\n',
        "traps: []  # none yet\n",
        "agents:  # yours go here\n",
        "think_rate: 20  # the usual\n",
    ],
)
def test_a_stated_default_with_a_comment_stays(default):
    assert saved(map_from_text(ROWS + default)) == f"wayscope: 2\n{ROWS}{default}"


def test_a_key_that_is_no_longer_true_is_commented_out():
    world = map_from_text(f"grid: hex  # bees\nlayout: odd-r  # usual\ncorners: never  # always\n{ROWS}")
    text = saved(world.changed(geometry=map_from_text(ROWS).geometry))
    assert text == f"wayscope: 2\ncorners: never  # always\n{ROWS}# grid: hex  # bees\n# layout: odd-r  # usual\n"


def test_a_comment_follows_its_agent():
    world = map_from_text(CROWD)
    ada, bo = world.agents
    agents = Agent("New", (1, 1), (2, 1)), replace(bo, name="Bob"), replace(ada, goal=(2, 0))
    assert saved(world.changed(agents=agents)).endswith(
        "  - {name: New, start: [1, 1], goal: [2, 1]}\n"
        "  # the second\n  - {name: Bob, start: [0, 1], goal: [3, 1]}  # south\n"
        "  # the first\n  - {name: Ada, start: [0, 0], goal: [2, 0]}  # east\n"
    )


def test_the_comments_of_an_agent_that_is_gone_end_the_list():
    world = map_from_text(CROWD)
    assert saved(world.changed(agents=world.agents[1:], racers=("bfs",))).endswith(
        "agents:\n  # the second\n  - {name: Bo, start: [0, 1], goal: [3, 1]}  # south\n"
        '  # the first\n# - {name: Ada, start: [0, 0], goal: [3, 0]}  # east\nracers: ["bfs"]\n'
    )


def test_comments_follow_their_traps_through_a_resize():
    text = saved(resized(map_from_text(CROWD), Box(-1, 0, 5, 2)))
    assert "  - {at: [2, 0], period: 2}  # slow\n  - {at: [3, 0], period: 2}  # quick\n" in text


def test_no_comment_becomes_a_row():
    world = map_from_text('terrain: ["....", "...."] ######\n     # deep\n###### Agents\nagents: []\n')
    text = saved(resized(world, Box(0, 0, 6, 1)))
    assert text == "wayscope: 2\nterrain: | # ######\n  ......\n# deep\n# ###### Agents\nagents: []\n"


def with_random_comments(text, chance):
    """A comment may go anywhere but within a block of text."""
    lines = []
    block_indent = None
    for line in text.splitlines():
        indent = len(line) - len(line.lstrip())
        if block_indent is not None and indent > block_indent:
            lines.append(line)
            continue
        if chance.random() < 0.3:
            margin = " " * chance.randrange(6) if block_indent is None else ""
            lines += [*chance.choice([[], [""]]), f"{margin}# {chance.choice(['', '- '])}<{len(lines)}>"]
            lines += chance.choice([[], [""]])
        lines.append(f"{line}  # <{len(lines)}> é: [" if chance.random() < 0.3 else line)
        block_indent = indent if line.endswith("|") else None
    return "\n".join([*lines, "# <99999>"])


@pytest.mark.parametrize("case", [*range(40), *(path.stem for path in bundled_maps())])
def test_no_comment_is_lost_wherever_it_is(case):
    plain = EVERY_STYLE if isinstance(case, int) else map_to_text(ws.load(case))
    typed = with_random_comments(plain, random.Random(case))
    world = map_from_text(typed)
    bare = ws.Map.from_array([[1]]).changed(commented_text=world.commented_text)
    unsized = world.changed(agents=tuple(agent for agent in world.agents if agent.size == 1))
    cropped = [] if world.network else [resized(unsized, Box(-1, -1, 4, 3))]
    fewer = world.changed(agents=world.agents if world.is_live else world.agents[1:])  # one may be chased
    for changed in (world, fewer, *cropped, bare):
        assert sorted(re.findall(r"<\d+>", saved(changed))) == sorted(re.findall(r"<\d+>", typed))


def test_a_comment_follows_its_edge_of_a_graph():
    typed = map_from_text("edges:\n  - [S, A, 2]\n  - [A, G, 5]  # the bridge\n  - [S, G, 9]\n")
    fewer = ws.Graph.from_edges([("A", "G", 5), ("S", "G", 9)]).changed(commented_text=typed.commented_text)
    assert "[A, G, 5]  # the bridge" in saved(fewer)


def test_the_comments_inside_an_agent_go_to_its_line():
    text = saved(map_from_text(f"{ROWS}agents:\n  - start: [0, 0]  # door\n    # far\n    goal: [3, 1]  # exit\n"))
    assert text.endswith("agents:\n  # far\n  - {name: Agent 1, start: [0, 0], goal: [3, 1]}  # door  # exit\n")
