"""`wayscope race`. Its rules are tested with `agents`."""

import pytest

from tests.support.commands import wayscope
from tests.support.window import blank_map
from wayscope.formats.saving import save_map

KEYS = {"name", "algorithm", "status", "place", "finish", "thinking", "travel", "penalty", "expanded", "trap_hits"}


def racers(*arguments):
    ran = wayscope("race", *arguments, "--json")
    assert (ran.status, ran.err) == (0, "")
    return ran.json["racers"]


def test_the_maps_agents_race_and_the_best_is_first():
    bo, ada = racers("yard.yaml")
    assert KEYS | {"search_ms", "path"} <= set(bo)
    assert [(one["name"], one["place"]) for one in (bo, ada)] == [("Bo", 1), ("Ada", 2)]


def test_flags_set_the_racers_and_the_rules():
    flags = "--from 0,0 --to 2,0 -a greedy -a astar:heuristic=zero,weight=2 --think-rate 4 --trap-penalty 7"
    entered = racers("yard.yaml", *flags.split())
    assert {one["algorithm"] for one in entered} == {"greedy", "astar"}
    assert all(one["finish"] == one["expanded"] / 4 + 8 + 7 for one in entered)


def test_the_summary_says_why_the_winner_wins():
    lines = wayscope("race", "marsh-race").out.splitlines()
    assert lines[0].startswith("A* beats Dijkstra")
    assert [line.split()[:2] for line in lines[-3:]] == [["1", "A*"], ["2", "Dijkstra"], ["3", "Greedy"]]


def test_it_is_status_1_when_nobody_arrives():
    ran = wayscope("race", "yard.yaml", "--to", "5,0")
    assert (ran.status, ran.err) == (1, "") and ran.out.startswith("Nobody arrives")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bare.yaml -a astar -a bfs", "give a start (--from X,Y) and a goal (--to X,Y)"),
        ("yard.yaml -a astar -a gredy", "racer 2: unknown algorithm 'gredy'"),
        ("yard.yaml --from 1,0", "the start (1, 0) is in a wall"),
        ("yard.yaml --think-rate 0", "think_rate must be a number"),
    ],
)
def test_bad_input_is_named(arguments, message):
    assert message in wayscope("race", *arguments.split()).refusal


def test_only_a_racer_that_scans_reports_it(tmp_path):
    save_map(blank_map(), tmp_path / "field.yaml")
    flags = [str(tmp_path / "field.yaml"), "-a", "jps", "-a", "astar"]
    assert {one["algorithm"]: "scanned" in one for one in racers(*flags)} == {"jps": True, "astar": False}
    assert "scanned" in wayscope("race", *flags).out
    assert "scanned" not in wayscope("race", "yard.yaml").out


def test_a_map_keeps_its_rules_and_flags_override_them(folder):
    yard = (folder / "yard.yaml").read_text()
    (folder / "slow.yaml").write_text(yard + "Think rate: 2.5\ntrap_penalty: 0\n")
    assert wayscope("convert", "slow.yaml", "saved.yaml").status == 0
    own, given = (wayscope("race", "saved.yaml", "--json", *flags).json for flags in ((), ("--think-rate", "20")))
    assert [(race["think_rate"], race["trap_penalty"]) for race in (own, given)] == [(2.5, 0), (20, 0)]
    (folder / "slow.yaml").write_text(yard + "think_rate: 0\n")
    assert f"line {yard.count(chr(10)) + 1}: think_rate must be" in wayscope("race", "slow.yaml").refusal


def test_a_near_miss_of_a_capitalised_name_is_corrected():
    assert "did you mean 'Ada'" in wayscope("solve", "yard.yaml", "--agent", "Ad").refusal
