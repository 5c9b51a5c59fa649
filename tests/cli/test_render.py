"""`wayscope render`. What the pictures show is tested with `draw`."""

import struct
from pathlib import Path

import pytest

from tests.support.commands import WAYSCOPE, in_child, wayscope


def size_of(file: str) -> tuple[int, int]:
    data = Path(file).read_bytes()
    assert data.startswith(b"\x89PNG")
    return struct.unpack(">II", data[16:24])


def picture(*flags: str) -> bytes:
    assert wayscope("render", "yard.yaml", "-o", "out.png", "--size", "320x200", *flags).status == 0
    return Path("out.png").read_bytes()


def test_it_needs_no_display_and_prints_only_json():
    command = (*WAYSCOPE, "render", "yard.yaml", "-o", "out.png", "--json")
    ran = in_child(*command, DISPLAY="", WAYLAND_DISPLAY="", SDL_VIDEODRIVER="")
    assert (ran.status, ran.err, ran.json["view"], ran.json["cost"]) == (0, "", "search", 8)
    assert size_of("out.png") == (1440, 900)


def test_a_map_with_no_agent_is_drawn_alone():
    ran = wayscope("render", "bare.yaml", "-o", "bare.PNG", "--size", "100x64", "--json")
    assert (ran.status, ran.json["view"], size_of("bare.PNG")) == (0, "map", (100, 64))


def test_each_flag_changes_the_picture():
    choices = ["--view=search", "--view=map", "--step=0", "--step=2", "--theme=light", "--grid=iso", "--grid=hex"]
    assert len({picture(flag) for flag in choices}) == len(choices)


def test_a_step_past_the_end_shows_the_end():
    assert picture("--step", "9999") == picture()


@pytest.mark.parametrize(("view", "key"), [("agents", "sum_of_costs"), ("race", "racers")])
def test_a_plan_or_a_race_is_drawn_at_any_step(view, key):
    assert len({picture("--view", view, "--step", step) for step in ("0", "3", "9998", "9999")}) == 3
    assert key in wayscope("render", "yard.yaml", "-o", "out.png", "--size=64x64", "--view", view, "--json").json


@pytest.mark.parametrize(
    ("arguments", "view"),
    [
        ("yard.yaml --planner wait", "agents"),
        ("yard.yaml -a astar -a bfs", "race"),
        ("yard.yaml --think-rate 3", "race"),
        ("yard.yaml", "search"),  # though its agents search differently
        ("crossroads", "agents"),
        ("crossroads --agent Red", "search"),
        ("marsh-race", "race"),
        ("marsh-race -a greedy", "search"),
    ],
)
def test_the_flags_or_the_map_imply_the_view(arguments, view):
    assert wayscope("render", *arguments.split(), "-o", "out.png", "--size=64x64", "--json").json["view"] == view


def test_a_search_with_no_route_is_drawn_and_is_status_1():
    assert wayscope("render", "yard.yaml", "--to", "5,0", "-o", "out.png", "--size", "64x64").status == 1
    assert size_of("out.png") == (64, 64)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "missing -o/--output"),
        ("-o out.jpg", "must end in .png, .gif, .svg or .html"),
        ("-o nowhere/out.png", "its folder does not exist"),
        ("-o out.png --size big", "--size is written WxH"),
        ("-o out.png --size 9000x100", "from 64 to 8192 pixels"),
        ("-o out.png --theme drak", "did you mean 'dark'?"),
        ("-o out.png --step -1", "--step must be a whole number from 0"),
        ("-o out.png --view race --planner cbs", "--planner is for --view agents or planning, and this is --view race"),
        ("-o out.png --scheme competitive --to 0,1", "--to is for --view search or race"),
        ("-o out.png --view search -a bfs -a dfs", "give -a once"),
        ("-o out.png --view map --step 1", "--view map shows none"),
        ("-o out.png --view map --from 1,0", "the start (1, 0) is in a wall"),
    ],
)
def test_a_bad_flag_is_refused_and_nothing_is_written(folder, flags, message):
    assert message in wayscope("render", "yard.yaml", *flags.split()).refusal
    assert not list(folder.glob("out.*"))


def test_what_an_import_guessed_is_said_once():
    Path("level.csv").write_text("0,0,0\n0,1,0\n0,0,0\n")
    once = wayscope("render", "level.csv", "-o", "out.png", "--size", "100x64").err.splitlines()
    ran = wayscope("render", "level.csv", "-o", "out.png", "--view", "agents")
    assert ran.err.count(once[0]) == 1
