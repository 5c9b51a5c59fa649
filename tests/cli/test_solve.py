"""`wayscope solve`."""

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.base.folders import config_folder
from wayscope.formats.loading import bundled_maps

KEYS = {
    *("status", "reason", "algorithm", "optimal", "cost", "steps", "path", "waypoints", "trap_hits", "resources"),
    *("weighted_cost", "risk", "expanded", "generated", "max_open", "search_ms", "agent", "movement", "interpreted"),
}
ACROSS_THE_FIELD = ("solve", "field.yaml", "--from", "0,0", "--to", "399,399", "-a", "dijkstra", "--json")


@pytest.fixture
def field(folder):
    ws.save(ws.Map.from_array(np.ones((400, 400))), folder / "field.yaml")


def test_the_summary_gives_the_cost_the_route_and_the_trap_hits():
    ran = wayscope("solve", "yard.yaml")
    assert (ran.status, ran.err) == (0, "")
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    assert lines[0] == "Found a route of cost 8 in 6 moves: optimal."
    assert {"route 0,0 0,1 0,2 1,2 2,2 2,1 2,0", "trap hits 1"} <= set(lines)


def test_a_dearer_route_is_called_optimal_only_by_the_measure_of_its_search():
    lines = [" ".join(line.split()) for line in wayscope("solve", "yard.yaml", "-a", "spacetime").out.splitlines()]
    assert lines[0] == "Found a route of cost 9 in 7 moves: optimal by its own measure."
    assert any(line.startswith("guarantee fewest trap hits") for line in lines)


def test_json_has_the_public_keys_and_the_figures_of_the_python_api():
    ran = wayscope("solve", "yard.yaml", "--json")
    assert (ran.status, ran.err, set(ran.json)) == (0, "", KEYS)
    assert ran.json | {"search_ms": 0} == ws.solve(ws.load("yard.yaml")).to_json() | {"search_ms": 0}


def test_no_route_is_status_1_with_a_null_cost():
    ran = wayscope("--json", "solve", "yard.yaml", "--to", "5,0")
    assert (ran.status, set(ran.json)) == (1, KEYS)
    assert (ran.json["status"], ran.json["cost"], ran.json["path"]) == ("no_path", None, [])
    assert wayscope("solve", "yard.yaml", "--to", "5,0").out.startswith("No route: walls cut the goal (5, 0) off")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--agent", "bo"], {"algorithm": "bfs", "steps": 3}),
        (["--agent", "Bo", "-a", "A*"], {"algorithm": "astar", "steps": 3}),
        (["--from", "(3, 2)", "--to=[3,0]"], {"path": [[3, 2], [3, 1], [3, 0]]}),
        (["--to", "0,0"], {"cost": 0, "path": [[0, 0]]}),
        (["-p", "weight=2", "-p", "tie=lifo", "--open-list", "binary-heap"], {"optimal": False}),
        (["--moves", "8", "--corners", "always", "--to", "1,2"], {"cost": pytest.approx(1 + 2**0.5)}),
        (["--grid", "hex", "--layout", "odd-r", "--to", "1,2"], {"steps": 2}),
        (["--traps", "#:1"], {"steps": 2, "trap_hits": 1}),
    ],
)
def test_flags_override_the_map(flags, expected):
    answer = wayscope("solve", "yard.yaml", *flags, "--json").json
    assert {key: answer[key] for key in expected} == expected


def test_the_summary_says_when_a_choice_loses_the_guarantee_or_is_not_used():
    out = wayscope("solve", "yard.yaml", "--moves", "8", "--heuristic", "manhattan").out
    assert "not guaranteed optimal" in out and "inadmissible" in out
    assert "hex was not used" in wayscope("solve", "yard.yaml", "-a", "bfs", "--heuristic", "hex").out


@pytest.mark.parametrize("name", [path.stem for path in bundled_maps()])
@pytest.mark.usefixtures("compiled_with_all")
def test_every_bundled_map_has_a_route(name):
    assert wayscope("solve", name, "--json").json["status"] == "found"


@pytest.mark.usefixtures("field")
def test_a_flag_overrides_the_users_settings_which_override_the_defaults():
    assert wayscope(*ACROSS_THE_FIELD).status == 0
    config_folder().mkdir(parents=True)
    (config_folder() / "config.yaml").write_text("search: {time_limit: 1e-9}")
    ran = wayscope(*ACROSS_THE_FIELD)
    assert (ran.status, ran.json["status"]) == (1, "gave_up")
    assert wayscope(*ACROSS_THE_FIELD, "--time-limit", "600").status == 0


@pytest.mark.usefixtures("field")
def test_a_named_config_sets_the_memory_budget(folder):
    (folder / "small.yaml").write_text("search: {memory_mb: 1}")
    assert wayscope("--config", "small.yaml", *ACROSS_THE_FIELD).json["reason"] == "the memory budget of 1 MB ran out"


def test_one_flag_takes_several_parameters_and_leaves_the_file_after_them(folder):
    (folder / "w=2.yaml").write_text((folder / "yard.yaml").read_text())
    result = wayscope("solve", "-p", "tie=fifo", "weight=2", "count=true", "w=2.yaml", "--json").json
    assert (result["optimal"], result["operations"] > 0) == (False, True)
