"""What `convert` and `generate` do to a map that is there already, and what Ctrl+C leaves."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import PATIENCE_SECONDS, wayscope
from tests.support.tiled_maps import layer, saved, tmx, walls_of
from wayscope.editor.tools.paints import WALL_PAINT, painted

WRITERS = ["convert bare.yaml", "generate maze --size 9x7 -o", "generate resources --map bare.yaml -o"]


def level(folder, walls):
    return saved(folder, tmx(layer("Ground", "1111 1111 3111") + layer("Rocks", walls)))


@pytest.fixture
def work(folder):
    """A map that was converted from level.tmx, then painted and added to."""
    wayscope("convert", level(folder, "0800 0000 0000"), "level.yaml", "--walls", "layer:Rocks")
    file = Path("level.yaml")
    more = "traps: [{at: [0, 1], period: 2}]  # spikes\nagents: [{start: [0, 0], goal: [3, 0]}]\n"
    file.write_text(file.read_text() + more)
    world = ws.load(file)
    ws.save(painted(world, np.array([11]), WALL_PAINT), file)
    return file


def test_converting_onto_its_own_map_imports_again(folder, work):
    level(folder, "0080 0000 0000")
    assert "Imported level.tmx again into level.yaml" in wayscope("convert", "level.tmx", work).out
    world, text = ws.load(work), work.read_text()
    assert (walls_of(world), len(world.traps), len(world.agents)) == ("..#. .... ...#", 1, 1)
    assert "# spikes" in text
    assert wayscope("convert", folder / "level.tmx", work, "--json").json["imported_again"]
    assert work.read_text() == text


def test_flags_take_the_place_of_what_was_saved(work):
    for _ in range(2):
        flags = "--walls", "none", "--moves", "4", "--traps", "a:5"
        assert wayscope("convert", "level.tmx", work, *flags).status == 0
        world = ws.load(work)
        assert (walls_of(world), world.moves, world.origin.walls) == (".... .... ...#", 4, ("none",))
        assert world.cells(world.traps.cells).tolist() == [[0, 1], [0, 2]]


def test_force_imports_afresh(work):
    assert not wayscope("convert", "level.tmx", work, "--walls", "layer:Rocks", "--force", "--json").json[
        "imported_again"
    ]
    assert (walls_of(ws.load(work)), ws.load(work).agents) == (".#.. .... ....", ())


def test_another_source_does_not_import_again(folder, work):
    other = saved(folder, (folder / "level.tmx").read_text(), "other.tmx")
    assert "a different map" in wayscope("convert", other, work).refusal


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("mistake", ["", "corner: one\n"])
def test_a_different_map_is_replaced_only_by_force(command, mistake):
    file = Path("yard.yaml")
    file.write_text(before := file.read_text() + mistake)
    assert "--force" in wayscope(*command.split(), file).refusal
    assert file.read_text() == before
    assert wayscope(*command.split(), file, "--force").status == 0
    assert ws.load(file).name != "Yard"


@pytest.mark.parametrize("command", WRITERS)
def test_the_same_map_is_written_again_and_keeps_its_comments(command):
    file = Path("out.yaml")
    wayscope(*command.split(), file)
    file.write_text(before := f"# mine\n{file.read_text()}")
    assert wayscope(*command.split(), file).status == 0
    assert file.read_text() == before


def test_other_comments_are_not_replaced():
    text = Path("bare.yaml").read_text()
    Path("a.yaml").write_text(f"# one\n{text}")
    Path("b.yaml").write_text(f"# two\n{text}")
    assert "other comments" in wayscope("convert", "a.yaml", "b.yaml").refusal


# Runs the real command, but says when a file is nearly written and stops there.
HALFWAY = """
import os, sys, time
from wayscope.__main__ import start

def stall(_):
    print("writing", flush=True)
    for _ in range(600):
        time.sleep(0.05)

os.fsync = stall
sys.exit(start())
"""


@pytest.mark.skipif(os.name == "nt", reason="it needs POSIX signals")
@pytest.mark.parametrize(
    "command",
    [
        "convert yard.yaml out.yaml",
        "convert yard.yaml out.tmj",
        "generate maze -o out.yaml",
        "solve yard.yaml --steps out.csv --trace out.trace.json",
        "run yard.yaml -o out.csv",
    ],
)
@pytest.mark.sampled
def test_ctrl_c_leaves_no_temporary_file(folder, command):
    before = set(folder.iterdir())
    with subprocess.Popen(
        [sys.executable, "-c", HALFWAY, *command.split()],
        env=os.environ | {"WAYSCOPE_KERNELS": "auto"},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as child:
        try:
            assert child.stdout.readline() == b"writing\n"
            assert list(folder.glob(".wayscope-*.tmp"))
            child.send_signal(signal.SIGINT)
            assert child.wait(PATIENCE_SECONDS) == 130
        finally:
            child.kill()
    assert set(folder.iterdir()) == before
