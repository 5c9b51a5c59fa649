"""The examples that test_manual.py and the doctests leave out: those of the README, and those that need a file."""

import base64
import re
import shlex
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
import yaml

import wayscope as ws
from tests.support import tiled_maps
from tests.support.commands import REPOSITORY, wayscope
from wayscope.cli.commands import WINDOW
from wayscope.cli.parsing import parse_flags, split_command
from wayscope.formats.native.read import map_from_text
from wayscope.lab.spec.reading import load_study
from wayscope.plugins.catalogue import unload_all

ARENA = "type octile\nheight 2\nwidth 4\nmap\n.T..\n....\n"


def text_of(page):
    return (REPOSITORY / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def commands(*pages):
    lines = [line for page in pages for line in re.findall("^(?:    )?wayscope (.+)", text_of(page), re.MULTILINE)]
    return [shlex.split(line, comments=True) for line in lines]


COMMANDS = commands("README.md", *(f"docs/{page}.md" for page in ("agents", "formats", "papers", "tiled")))
STUDIES = [words for words in COMMANDS if words[0] == "study"]


@pytest.fixture
def named_files(folder):
    """Small files of the names that the examples use."""
    for name in ("arena", "arena2", "brc101d", "orz701d"):
        Path(f"{name}.map").write_text(ARENA)
    for name in ("arena.scen", "arena.map.scen"):
        Path(name).write_text("version 1\n0 arena.map 4 2 0 1 2 1 2\n")
    Path("paths.txt").write_text("Agent 0: (1,0)->(1,1)->(1,2)->\n")
    Path("maze.csv").write_text("0,1\n0,0\n")
    Path("codes.csv").write_text("2,1,3\n0,0,0\n")
    Path("tiles.csv").write_text("7,7,7,7,7,7\n" + "7,-1,-1,-1,-1,-1\n" * 3)
    Path("office.pgm").write_bytes(b"P5 100 70 255\n" + bytes([254, 205]) * 3500)
    thresholds = "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n"
    Path("office.yaml").write_text(f"image: office.pgm\nresolution: 0.05\norigin: [0, 0, 0]\n{thresholds}")
    ws.export(ws.load("arena.map"), "floor.png")
    rows = " ".join(["0" * 31 + "1"] * 20)
    layers = "".join(tiled_maps.layer(name, rows) for name in ("Collision", "Rocks", "Water"))
    level = tiled_maps.saved(folder, tiled_maps.tmx(layers, 32, 20))
    ws.save(ws.load(level, walls="layer:Rocks"), "level.yaml")


@pytest.mark.parametrize("words", [words for words in COMMANDS if words not in STUDIES], ids=" ".join)
def test_a_command_runs(words, named_files, monkeypatch):
    shown = []
    monkeypatch.setattr("wayscope.ui.launch.open_window", lambda **what: shown.append(what))
    ran = wayscope(*words)
    assert ran.status == 0, ran
    assert shown if split_command(words)[0] is WINDOW else ran.out


@pytest.mark.parametrize("words", STUDIES, ids=" ".join)
def test_a_study_is_named_rightly(words, named_files):
    """Whole studies take minutes, and tests/lab runs the quick form of each."""
    flags = parse_flags(*split_command(words))
    assert load_study(flags.study).quick
    assert all(ws.load(file).width for file in flags.map or [])


@pytest.mark.slow
def test_the_tutorials_commands_run(named_files, monkeypatch):
    monkeypatch.setattr("wayscope.ui.launch.open_window", lambda **what: None)
    shutil.copytree(REPOSITORY / "examples", "examples")
    Path("mine.yaml").write_text(*blocks("docs/tutorials.md", "yaml"))
    try:
        assert [wayscope(*words).status for words in commands("docs/tutorials.md")] == [0] * 6
    finally:
        unload_all()
    assert sorted(path.suffix for path in Path("figures").iterdir()) == [".csv", *[".pdf"] * 2, *[".svg"] * 2, ".tex"]


def test_the_python_in_the_readme(capsys):
    (program,) = blocks("README.md", "python")
    exec(program, {})
    assert capsys.readouterr().out.startswith("6.0 [[0 2]")


@pytest.mark.parametrize("text", blocks("docs/map-format.md", "yaml"), ids=lambda text: text.partition(":")[0])
def test_a_map_file_opens_and_can_be_crossed(text):
    world = map_from_text(text)
    assert ws.solve(world, (0, 0), (world.width - 1, 0)).status == "found"
    assert len(world.agents) + len(world.resources) == (0 if world.origin else 2)


def test_the_recipe_for_a_packed_array_reads_one():
    costs = np.arange(1.5, 101).reshape(10, 10)
    ws.save(ws.Map.from_array(costs), "packed.yaml")
    (recipe,) = blocks("docs/map-format.md", "python")
    array = yaml.safe_load(Path("packed.yaml").read_text())["terrain"]["costs"]
    names = {"numpy": np, "zlib": zlib, "base64": base64, "array": array}
    exec(recipe, names)
    assert set(costs.flat) <= set(names["values"])


@pytest.mark.parametrize(("place", "goals"), [(0, [(7, 2), (3, 1)]), (1, [(2, 1), (0, 0)])])
def test_the_text_grids_open(place, goals):
    rows = [line.split(" " * 8) for line in list(blocks("docs/formats.md", "text"))[place].splitlines()]
    for side, goal in enumerate(goals):
        Path("grid.txt").write_text("\n".join(row[side] for row in rows if len(row) > side))
        assert tuple(wayscope("solve", "grid.txt", "--json").json["path"][-1]) == goal
