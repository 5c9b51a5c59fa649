"""Finding a map, telling its format, the options for opening it and the names it may be saved under."""

from pathlib import Path

import pytest

from wayscope.base.errors import WayscopeError
from wayscope.formats import loading
from wayscope.formats.loading import locate, open_map
from wayscope.formats.saving import save_map
from wayscope.world.traps import Trap


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder with two maps, and one bundled map."""
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "river-ford.yaml").write_text("terrain: ...")
    (tmp_path / "mine.yaml").write_text("legend: {T: wall, ':': 2}\nterrain: '.T:T'\ntraps: [{at: [0, 0], period: 9}]")
    (tmp_path / "wood.map").write_text("type octile\nheight 1\nwidth 4\nmap\n.T@T")
    monkeypatch.setattr(loading, "bundled", tmp_path.joinpath)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["river-ford", "River Ford", "RIVER-FORD.yaml"])
def test_a_bundled_map_is_found_by_name(tmp_path, name):
    assert locate(name) == tmp_path / "maps" / "river-ford.yaml"


def test_a_file_comes_before_a_bundled_map():
    Path("river-ford").write_text("terrain: .")
    opened = open_map("river-ford")
    assert (opened.path, opened.native, opened.world.name) == (Path("river-ford"), True, "")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("river-frod", "did you mean 'river-ford'"),
        ("mien.yaml", "did you mean 'mine.yaml'"),
        ("zzz", "those are river-ford"),
        ("gone/mine.yaml", "no such file"),
        ("x" * 5000, "no such file"),
        ("a\0b/c", "no such file"),
        ("maps", "is a folder"),
        ("", "name of a file"),
        (7, "name of a file"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_name_that_leads_to_no_map_is_explained(name, message):
    with pytest.raises(WayscopeError, match=message):
        open_map(name)


@pytest.mark.parametrize("name", ["a.yaml", "a.map", "a.scen", "a.png"])
@pytest.mark.parametrize("data", [b"", b" \n", b"\x89PNG\r\n\x1a\n\0\0", b"\xff\xfe\0", b"\x81\x8d", b"hello"])
def test_a_file_that_is_no_map_is_refused_by_name(name, data):
    Path(name).write_bytes(data)
    with pytest.raises(WayscopeError, match=name):
        open_map(name)


def test_flags_override_the_grid():
    assert open_map("wood.map", grid="hex", layout="even-q").world.layout == "even-q"
    world = open_map("mine.yaml", moves=4, corners="one", diagonal=1.5).world
    assert (world.moves, world.corners, world.diagonal) == (4, "one", 1.5)


@pytest.mark.parametrize("name", ["mine.yaml", "wood.map"])
@pytest.mark.parametrize("traps", ["T:3", ["T:3"], {"T": 3}])
def test_a_symbol_becomes_ground_with_a_trap(name, traps):
    world = open_map(name, traps=traps).world
    assert [(world.cost_at((x, 0)), world.traps.at(x)) for x in (1, 3)] == [(1, Trap(3))] * 2


def test_several_symbols_become_traps_beside_those_of_the_file():
    assert open_map("mine.yaml", traps=["T:3", "::2"]).world.traps.timings[:, 0].tolist() == [9, 3, 2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"traps": "T"}, "SYMBOL:PERIOD"),
        ({"traps": 3}, "SYMBOL:PERIOD"),
        ({"traps": "T:x"}, "whole number"),
        ({"traps": "T:0"}, "period must be from 1"),
        ({"traps": ["T:2", "T:3"]}, "twice"),
        ({"traps": "t:3"}, "the map uses . @ T"),
        ({"agents": 0}, "from 1"),
        ({"agents": 2}, "for a Moving AI scenario"),
        ({"grid": "hx"}, "did you mean 'hex'"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(WayscopeError, match=message):
        open_map("wood.map", **options)


@pytest.mark.parametrize("name", ["a.map", "a.scen", "a.PNG", "a.json", "a.csv", "a.txt", "a.tmx"])
def test_yaml_is_not_saved_under_another_formats_extension(name):
    with pytest.raises(WayscopeError, match=r"use \.yaml"):
        save_map(open_map("wood.map").world, name)
    assert not Path(name).exists()
