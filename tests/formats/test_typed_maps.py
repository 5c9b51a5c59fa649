"""Typed map files are read as meant, and each fault is named with its line."""

import math
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from wayscope.base.errors import WayscopeError
from wayscope.formats.loading import map_from_text, open_map
from wayscope.formats.parsing import yaml_tree
from wayscope.world.agent import Agent, SolverConfig

SAMPLE = (Path(__file__).parent / "samples" / "format-1-plain.yaml").read_text(encoding="utf-8")
ROWS = "terrain: |\n  #..\n  .2#\n"
AGENT = ROWS + "agents:\n  - start: [1, 0]\n    goal: [0, 1]\n"  # ends on line 6


@pytest.fixture(params=["C", "Python"])
def either_parser(request, monkeypatch):
    if request.param == "Python":
        monkeypatch.setattr(yaml_tree, "LOADER", yaml.SafeLoader)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \t\n"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    path = tmp_path / "map.txt"
    path.write_bytes(SAMPLE.replace("\n", line_end).encode(encoding))
    assert open_map(path).world == map_from_text(SAMPLE)


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(
    "text",
    [
        "TERRAIN: |\n\n      \n  #..  \n  .2#\n\n\n",
        "# a note\nterrain: |-  # rows\n    #..\n    .2#\n# another\n##########\n",
        "terrain: ['#..', '.2#']",
        "terrain:\n  - '#..'\n  - .2#  # mud\n",
        "terrain:\n- #..   # unquoted\n- .2#\n",
        '{"terrain": "#..\\n.2#\\n", "layout": null, "agents": [], "resources": {}}',
        "---\n" + ROWS + "legend:\ntraps:\nagents:\n...\n",
    ],
)
def test_ways_to_write_rows(text):
    world = map_from_text(text)
    assert world.costs.tolist() == [[math.inf, 1, 1], [1, 2, math.inf]]
    assert world == map_from_text(ROWS)


def test_the_legend_takes_any_visible_symbol():
    legend = "legend: {1: 1e-3, ~: 4, é: WALL, 🌲: .inf, a: 5, A: 6, '#': {name: rock}}"
    assert map_from_text(f"{legend}\nterrain: 1~é🌲aA#").costs.tolist() == [
        [1e-3, 4, math.inf, math.inf, 5, 6, math.inf]
    ]


def test_rows_of_digits_stay_rows():
    assert map_from_text("legend: {0: wall}\nterrain: [010, 123]").costs[:, 1].tolist() == [1, 2]


def test_names_stay_names_and_spellings_are_mended():
    world = map_from_text(
        ROWS
        + """Grid: Isometric
Scheme: Co-operative
At-Goal: STAY
Planner: WHCA*
params: {Window: "8"}
racers: A*:weight=2
Agents:
  - {Name: No, START: "1,0", goal: [0.0, 1], Algorithm: A*, Open List: Binary Heap, params: {Weight: 2}}
  - &bond {name: 007, start: "(2, 0)", goal: [1, 1]}
  - {<<: *bond, Name: 1e3}
  - {start: [1, 0], goal: [1, 0], rates: {}}
"""
    )
    assert (world.grid, world.settings.scheme, world.settings.at_goal, world.settings.planner) == (
        "iso",
        "cooperative",
        "stay",
        "whca",
    )
    assert world.settings.params == {"window": 8}
    assert world.settings.racers == ("A*:weight=2",)
    assert world.agents == (
        Agent("No", (1, 0), (0, 1), SolverConfig("astar", None, "binary-heap", {"weight": 2})),
        Agent("007", (2, 0), (1, 1)),
        Agent("1e3", (2, 0), (1, 1)),
        Agent("Agent 4", (1, 0), (1, 0)),
    )


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
FAULTS = [
    ("", "line 1", "no map"),
    ("..#\n...", "line 1", "terrain: |"),
    ("name: x", "line 1", "no terrain"),
    ("wayscope: 3\nportals: []", "line 1", "update Wayscope"),
    ("wayscope: 0\n" + ROWS, "line 1", "from 1 to 2"),
    (ROWS + "  ..\n", "line 4", "2 cells long, and the map is 3 wide"),
    ("terrain: |\n  ..\n  ...\n  ...", "line 2", "2 cells long"),
    (ROWS + "\n  ...\n", "line 4", "0 cells long"),
    ("terrain: |\n\n  ...\n  .?.", "line 4, column 4", "unknown symbol '?'"),
    ("terrain:\n  - '..é'", "line 2, column 8", "unknown symbol 'é'"),
    ("legend: {X: wall}\nterrain: .x", "line 2, column 11", "did you mean 'X'"),
    ("terrain: |\n  . .\n  . .", "line 2, column 4", "a blank is not a symbol"),
    (ROWS + " #.#\n", "line 4", "for a comment"),
    ("terrain: |\n   ###\n  #.#\n  ###\nname: x", "line 3", "for a comment"),
    ("terrain:\n  ###\n  ..#\n  ###", "line 2", "for a comment"),
    ("terrain: [..., #..,\n  ...]", "line 1", "for a comment"),
    ("terrain: |\n###\n#.#", "line 1", "no rows"),
    ("terrain:\n  ...\n  .#.", "line 2", "terrain: |"),
    ("terrain: >\n  ...\n  .#.", "line 1", "terrain: |"),
    ("terrain: [[1, 2]]", "line 1", "a row of terrain"),
    (ROWS + "corner: one", "line 4", "did you mean 'corners'"),
    (ROWS + "grid: hx", "line 4", "did you mean 'hex'"),
    (ROWS + "grid: hex\nmoves: 8", "line 5", "always has 6"),
    (ROWS + "grid: hex\nGrid: iso", "line 5", "twice in the map, first on line 4"),
    (ROWS + "grid hex\nname: x", "line 4", "colon"),
    (ROWS + "distance_rate: -1", "line 4", "from 0"),
    (ROWS + "name: x\nplanner: wiat", "line 5", "did you mean 'wait'"),
    (ROWS + "scheme: cooperative\nplanner: wait", "line 5", "'wait' is competitive, not cooperative"),
    (ROWS + "name: x\nat_goal: vanish", "line 5", "use auto, stay or leave"),
    (ROWS + "planner: whca\nparams:\n  window: 0", "line 6", "window must be a whole number"),
    (ROWS + "planner: whca\nparams:\n  window: 8\n  patience: 2", "line 7", "whca takes window"),
    (ROWS + "scheme: coperative", "line 4", "did you mean 'cooperative'"),
    (ROWS + "racers:\n  - astar\n  - gredy", "line 6", "did you mean 'greedy'"),
    (ROWS + "legend:\n  a: 1\n  b: .nan", "line 6", "above 0"),
    (ROWS + "legend:\n  a: {cost: -2}", "line 5", "above 0"),
    (ROWS + "legend:\n  a: {cost: 2,5}", "line 5", "0.5"),
    (ROWS + "legend:\n  a: {name: ash}", "line 5", "needs 'cost'"),
    (ROWS + "legend:\n  ab: 2", "line 5", "one visible character"),
    (ROWS + "legend:\n  1: 2\n  '1': 3", "line 6", "twice"),
    (ROWS + "legend:\n  #: 5", "line 5", "for a comment"),
    (ROWS + "legend:\n\ta: 5", "line 5", "tab"),
    (ROWS + "traps:\n  - {at: [3, 0], period: 2}", "line 5", "off the map"),
    (ROWS + "traps:\n  - {at: [1, 0], period: 2}\n  - {at: '1,0', period: 3}", "line 6", "already, from line 5"),
    (ROWS + "traps:\n  - at: [1, 0]\n    period: 2\n    active: 3", "line 7", "active"),
    (ROWS + "traps:\n  - {at: [1, 0], period: 2.5}", "line 5", "whole number"),
    (ROWS + "traps:\n  - {at: [1, 0]}", "line 5", "needs 'period'"),
    (AGENT.replace("[0, 1]", "[0, 0]"), "line 6", "agent 'Agent 1': its goal (0, 0) is in a wall"),
    (AGENT.replace("[1, 0]", "[-1, 0]"), "line 5", "off the map"),
    (AGENT.replace("[1, 0]", "[1, 0, 0]"), "line 5", "two whole numbers"),
    (AGENT + "    algorithm: dijkstr", "line 7", "did you mean 'dijkstra'"),
    (AGENT + "    params:\n      tie: fifo\n      wieght: 2", "line 9", "did you mean 'weight'"),
    (AGENT + "    priority: 0", "line 7", "1 or more"),
    (AGENT + "    costs: {lava: 2}", "line 7", "unknown terrain 'lava'"),
    (AGENT + "    rates: {fuel: 2}", "line 7", "unknown resource 'fuel'"),
    (ROWS + "name: [a\ngrid: hex", "line 5", "from line 4"),
    (ROWS + r'name: "C:\Users\x"', "line 4", "takes a backslash for an escape"),
    (ROWS + r'name: "D:\maps"', "line 4", "use single quotes"),
    (ROWS + "name: a\x07", "line 4, column 8", "control character"),
    (ROWS + "name: !!python/name:os.getcwd", "line 4", "tag"),
    (ROWS + "name: &a [*a]", "line 4", "no anchor"),
    (ROWS + "---\n" + ROWS, "line 5", "second YAML document"),
    (ROWS + "name: " + "[" * 40 + "]" * 40, "line 4", "limit of 32 levels"),
    (ROWS + "name: " + "[" * 100_000, "line 4", " nest"),
    ("name:\xa0x\n" + ROWS, "line 1", "no-break space"),
    (ALIAS_BOMB, "line 18", "limit of 1,000,000 values"),
]


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(("text", "place", "cause"), FAULTS, ids=[cause for _, _, cause in FAULTS])
def test_a_fault_is_named_with_its_place(text, place, cause):
    with pytest.raises(WayscopeError) as caught:
        map_from_text(text, "my.yaml")
    assert str(caught.value).startswith(f"my.yaml, {place}: ")
    assert cause in str(caught.value)


def test_too_many_cells_are_refused():
    with pytest.raises(WayscopeError, match="4096 x 4096"):
        map_from_text(f"terrain: [&row '{'.' * 4097}'{', *row' * 4095}]")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 12), st.text("[]{}:,-#&*!|>?'\"\\ \n\t0.9e~é\0", max_size=4))
def test_a_damaged_file_opens_or_gets_a_message(place, cut, inserted):
    try:
        map_from_text(SAMPLE[:place] + inserted + SAMPLE[place + cut :], "my.yaml")
    except WayscopeError as error:
        assert str(error).startswith("my.yaml")
