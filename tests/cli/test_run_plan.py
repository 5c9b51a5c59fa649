"""`run --plan` and `render --plan`: plans from other solvers, with figures worked out by hand."""

import json
from pathlib import Path

import pytest

from tests.support.commands import wayscope

LANE = "moves: 4\nterrain: |\n  ..3.\n  #.##\n"
AGENTS = "agents:\n- {name: Red, start: [0, 0], goal: [3, 0]}\n- {name: Blue, start: [2, 0], goal: [0, 0]}\n"
RED = [(0, 0), (0, 0), (1, 0), (2, 0), (3, 0)]  # a wait, and then 1 + 3 + 1
BLUE = [(2, 0), (1, 0), (1, 1), (1, 0), (0, 0)]


def by_tick(*paths, cell="({},{}),"):
    ticks = range(max(map(len, paths)))
    return "".join(f"{t}:{''.join(cell.format(*path[min(t, len(path) - 1)]) for path in paths)}\n" for t in ticks)


def by_agent(*paths):
    return "".join(f"Agent {n}: {''.join(f'({y},{x})->' for x, y in path)}\n" for n, path in enumerate(paths))


def as_csv(*paths):
    rows = (f"{n},{t},{x},{y}\n" for n, path in enumerate(paths, 1) for t, (x, y) in enumerate(path))
    return "agent,tick,x,y\n" + "".join(rows)


def as_json(*paths):
    return json.dumps({"agents": [{"path": path} for path in paths]}, indent=1)


def checked(text, *flags, map_text=LANE + AGENTS):
    Path("lane.yaml").write_text(map_text)
    Path("plan.dat").write_bytes(text if isinstance(text, bytes) else text.encode())
    return wayscope("run", "lane.yaml", "--plan", "plan.dat", *flags)


def faults_of(text, *flags, **options):
    ran = checked(text, "--json", *flags, **options)
    assert (ran.status, ran.json["status"]) == (1, "invalid")
    return [(fault["kind"], fault["agent"], fault["tick"], fault["line"]) for fault in ran.json["faults"]]


RIGHT = {
    "visualizer": by_tick(RED, BLUE),
    "trailing waits": by_tick(RED + RED[-1:] * 3, BLUE),
    "orientations": by_tick(RED, BLUE, cell="({},{},X_PLUS),"),
    "lacam": "agents=2\nsolved=1\nsoc=99\nstarts=(0,0),(2,0),\ngoals=(3,0),(0,0),\nsolution=\n" + by_tick(RED, BLUE),
    "spaced": by_tick(RED, BLUE, cell=" ({}, {})").replace("\n", "\r\n\r\n").encode("utf-16"),
    "eecbs": by_agent(RED, BLUE),
    "eecbs with a title": "My paths\n" + by_agent(RED, BLUE).replace("->\n", "\n"),
    "json": as_json(RED, BLUE),
    "csv": as_csv(RED, BLUE),
    "spreadsheet": "Run 3;;;\n" + as_csv(RED, BLUE).upper().replace(",", ";").replace(";0\n", ";0,0\n") + ";;;\n",
    "sorted": "agent,tick,x,y\n" + "\n".join(sorted(as_csv(RED, BLUE).split()[1:], reverse=True)),
}


@pytest.mark.parametrize("map_text", [LANE + AGENTS, LANE])
@pytest.mark.parametrize("form", RIGHT)
def test_a_right_plan_has_its_true_figures(form, map_text):
    ran = checked(RIGHT[form], "--json", map_text=map_text)
    assert (ran.status, ran.json["sum_of_costs"], ran.json["makespan"], ran.json["faults"]) == (0, 10, 4, [])
    assert [(list(map(tuple, one["path"])), one["waits"]) for one in ran.json["agents"]] == [(RED, 1), (BLUE, 0)]


@pytest.mark.parametrize("file", ["out.csv", "out.json"])
def test_our_own_plan_is_read_back(file):
    made = checked(by_tick(RED, BLUE), "--json", "-o", file, map_text=LANE + AGENTS.replace("Red", "'=R, \"1\"'")).json
    assert checked(Path(file).read_bytes(), "--json", map_text=LANE).json["agents"] == made["agents"]


@pytest.mark.parametrize(
    ("red", "fault"),
    [
        (RED[2:], ("start", "Red", 0, 1)),
        ([(0, 0), (0, 1), *RED[2:]], ("wall", "Red", 1, 2)),
        ([(0, 0), (0, 0), (0, 0), (3, 0)], ("move", "Red", 3, 4)),
        ([(0, 0), (0, 0), (0, -1)], ("off_map", "Red", 2, 3)),
        (RED[:4], ("goal", "Red", 4, 5)),
        ([(0, 0), *RED[2:]], ("conflict", "Red", 1, 2)),
    ],
)
def test_a_fault_is_named_with_its_agent_tick_and_line(red, fault):
    assert faults_of(by_tick(red, BLUE))[0] == fault


@pytest.mark.parametrize(("write", "line"), [(by_agent, 2), (as_csv, 8), (as_json, 33)])
def test_each_format_knows_its_lines(write, line):
    assert faults_of(write(RED, [(2, 0), (2, 1), *BLUE[2:]])) == [("wall", "Blue", 1, line)]


def test_a_swap_is_a_conflict_and_the_plan_is_still_scored():
    out = checked(by_agent(RED, [(2, 0), (1, 0), (0, 0)])).out
    assert "line 1, tick 2: 'Red' (the file's 'Agent 0') and 'Blue' (the file's 'Agent 1') swap (0, 0) and" in out
    assert "sum of costs 8, makespan 4" in out
    assert "look swapped" not in out


def test_an_agent_is_in_the_way_after_its_row_ends():
    plan = by_agent([(1, 0)], [(0, 0), (0, 0), (1, 0), (2, 0)])
    assert faults_of(plan, map_text=LANE) == [("conflict", "Agent 1", 2, 2)]
    assert "leave the map" in checked(plan, map_text=LANE).out
    assert checked(plan, "--at-goal", "leave", map_text=LANE).status == 0


@pytest.mark.parametrize("map_text", [LANE + AGENTS, LANE])
def test_swapped_coordinates_are_pointed_out(map_text):
    ran = checked(by_tick(RED, BLUE, cell="({1},{0}),"), map_text=map_text)
    assert (ran.status, "x and y look swapped" in ran.out) == (1, True)


def test_the_numbers_of_agents_must_agree():
    assert faults_of(by_tick(RED)) == faults_of(by_tick(RED, BLUE), "--agents", 1) == [("agents", None, None, None)]
    assert checked(by_tick(RED), "--agents", 1).status == 0


def test_a_scenario_gives_as_many_rows_as_the_plan_has_agents():
    rows = (f"0\tlane.map\t4\t2\t{ends}\t3\n" for ends in ("0 0 3 0", "2 0 0 0", "1 1 1 0"))
    Path("lane.scen").write_text("version 1\n" + "".join(rows))
    assert checked(by_agent(RED, BLUE), "--scen", "lane.scen", "--json", map_text=LANE).json["sum_of_costs"] == 10
    assert faults_of(by_agent(BLUE, RED), "--scen", "lane.scen", map_text=LANE)[0] == ("start", "Agent 1", 0, 1)


def test_the_goals_in_a_header_show_a_plan_that_was_cut_short():
    assert faults_of(RIGHT["lacam"].partition("4:")[0], map_text=LANE)[0] == ("goal", "Agent 1", 3, 10)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hello", "not a plan"),
        ("agents=2\nsolved=0\nsolution=\n", "found no plan"),
        ("0:(0,0),(2,0),\n1:(0,0),\n", "line 2: this row has 1 cell"),
        ("0:(0,0),\n2:(0,0),\n", "line 2: expected the row numbered 1"),
        ("0:(0,0),\n(1,0),\n", "line 2: expected a row"),
        ("Agent 0: (0,0)->(0,1", "line 1, column 17: expected a cell"),
        ("Agent 0: (0,0,1)->", "expected a cell"),
        ("agent,tick,x,y\n1,0,0,0\n1,2,0,0", "line 3: agent 1 has no row for tick 1"),
        ("agent,tick,x,y\n1,0,0,0\n1,0,0,0", "line 3: agent 1 has a second row for tick 0"),
        ("agent,tick,x,y\n1,0,0.5,0", "line 2: x must be a whole number"),
        ("agent,tick,x,y\n1,0,0,0\n1e0,1e0,1e0,0e0", "line 3: agent must be a whole number"),
        ("agent,tick,x,y\n1,0,0,0\n1;1;1;0", "line 3: agent must be a whole number"),
        ('{"agents": [{"path": [[0]]}]}', "agents[0].path[0]"),
        ('{"agents":\n[,', "line 2: this is not valid JSON"),
    ],
)
def test_a_plan_that_cannot_be_read_is_refused(text, words):
    assert words in checked(text).refusal


def test_a_planner_cannot_be_asked_for_too():
    assert "--planner is for making a plan" in checked(RIGHT["csv"], "--planner", "cbs").refusal


@pytest.mark.parametrize(("red", "status"), [(RED, 0), ([(0, 0), (3, 1), (9, 9)], 1)])
def test_render_draws_a_plan_even_if_it_is_wrong(red, status):
    checked(by_tick(red, BLUE))
    pictures = set()
    for step in (0, 1):
        ran = wayscope("render", "lane.yaml", "--plan", "plan.dat", "-o", "out.png", "--step", step, "--json")
        assert (ran.status, ran.json["view"], ran.json["planner"]) == (status, "agents", "imported")
        pictures.add(Path("out.png").read_bytes())
    assert len(pictures) == 2
