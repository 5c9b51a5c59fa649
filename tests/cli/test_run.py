"""`wayscope run`."""

import csv
import json

import pytest

from tests.support.commands import wayscope

KEYS = ["status", "reason", "scheme", "planner", "sum_of_costs", "makespan", "conflicts", "hits", "plan_ms", "agents"]
KEYS += ["interpreted", "agent", "notes", "weighted_cost", "resources", "trap_hits", "lower_bound"]
KEYS += ["goals_reached", "movement"]
AGENT_KEYS = ["name", "priority", "arrived", "path", "steps", "cost", "waits", "hits", "trap_hits"]
AGENT_KEYS += ["weighted_cost", "resources", "goals_reached"]
ROWS = ("0 0 2 2", "2 0 0 2", "0 0 1 0", "3 0 0 0")


@pytest.fixture(autouse=True)
def scenario(folder):
    (folder / "lot.map").write_text("type octile\nheight 3\nwidth 4\nmap\n...@\n....\n....\n")
    (folder / "lot.scen").write_text("version 1\n" + "".join(f"0 lot.map 4 3 {row} 2.8\n" for row in ROWS))


def test_json_has_the_promised_keys():
    ran = wayscope("run", "yard.yaml", "--json")
    assert (ran.status, ran.err, list(ran.json), ran.json["scheme"]) == (0, "", KEYS, "cooperative")
    assert [list(agent) for agent in ran.json["agents"]] == [AGENT_KEYS] * 2


def test_the_summary_names_the_planner_and_each_agent():
    lines = wayscope("run", "yard.yaml", "--planner", "WHCA*", "-p", "window=6").out.splitlines()
    assert lines[0] == "Solved for 2 agents: sum of costs 12, makespan 7."
    assert "whca, window=6" in lines[3]
    assert [line.split()[:4] for line in lines[-2:]] == [["Ada", "1", "7", "9"], ["Bo", "2", "3", "3"]]


def test_a_deadlock_is_status_1_and_names_who_is_stuck():
    ran = wayscope("run", "corridor")
    assert (ran.status, ran.err) == (1, "")
    assert ran.out.startswith("Deadlock:") and "'Red' and 'Blue' are stuck. 0 of 2 agents arrived" in ran.out


def test_a_crowd_is_summarised():
    assert wayscope("run", "warehouse", "--scheme", "noncooperative").out.endswith("48 more, which --json lists\n")


def test_a_scheme_or_a_planner_overrides_the_maps():
    assert wayscope("run", "corridor", "--scheme", "competitive", "--json").json["planner"] == "wait"
    assert wayscope("run", "corridor", "--planner", "LaCAM", "--json").json["scheme"] == "cooperative"
    assert wayscope("run", "corridor", "--agents", "1").status == 0


@pytest.mark.parametrize("source", ["lot.map --scen lot.scen", "lot.scen"])
@pytest.mark.parametrize(("flags", "steps"), [("", 4), ("--moves 8", 2), ("--grid hex", 3)])
def test_a_scenario_has_4_moves_unless_told_otherwise(source, flags, steps):
    ran = wayscope("run", *source.split(), "--agents", "2", "--planner", "independent", *flags.split(), "--json")
    assert [agent["steps"] for agent in ran.json["agents"]] == [steps] * 2


def test_the_plan_is_written_as_json_or_csv(folder):
    printed = wayscope("run", "yard.yaml", "-o", "plan.json", "--json").json
    assert json.loads((folder / "plan.json").read_text()) == printed
    assert wayscope("run", "yard.yaml", "-o", "plan.CSV").out.endswith("Wrote plan.CSV.\n")
    assert list(csv.reader((folder / "plan.CSV").read_text().splitlines())) == [
        ["agent", "name", "tick", "x", "y"],
        *(
            [str(value) for value in (number, agent["name"], tick, *cell)]
            for number, agent in enumerate(printed["agents"], 1)
            for tick, cell in enumerate(agent["path"])
        ),
    ]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1"])
def test_a_name_cannot_start_a_formula(folder, name):
    agent = {"name": name, "start": [0, 0], "goal": [0, 0]}
    (folder / "named.yaml").write_text(json.dumps({"terrain": ["."], "agents": [agent]}))
    assert wayscope("run", "named.yaml", "-o", "plan.csv").status == 0
    assert list(csv.reader((folder / "plan.csv").read_text().splitlines()))[1][1] == f"'{name}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bare.yaml", "there are no agents"),
        ("lot.scen --agents 3", "agents 'Agent 1' and 'Agent 3' both start on (0, 0)"),
        ("lot.scen", "lot.scen, line 5: agent 'Agent 4': the start (3, 0) is in a wall"),
        ("lot.scen --agents 9", "it has 4: there is none for 'Agent 5'"),
        ("lot.scen --agents 0", "--agents must be a whole number from 1"),
        ("lot.scen --scen lot.scen", "give the map first"),
        ("yard.yaml --scen lot.scen --agents 1", "the scenario is for 'lot.map'"),
        ("yard.yaml --agents 3", "yard.yaml has 2 agents"),
        ("yard.yaml --scheme competitive --planner cbs", "'cbs' is cooperative, not competitive: use wait or repair"),
        ("yard.yaml --scheme coop", "unknown scheme 'coop'"),
        ("yard.yaml --planner lacan", "did you mean 'lacam'?"),
        ("yard.yaml --at-goal wait", "use auto, stay or leave"),
        ("yard.yaml --planner wait -p window=3", "wait takes none"),
        ("yard.yaml -o plan.txt", "must end in .csv or .json"),
        ("yard.yaml -o nowhere/plan.csv", "its folder does not exist"),
    ],
)
def test_bad_input_is_named(arguments, message):
    assert message in wayscope("run", *arguments.split()).refusal
