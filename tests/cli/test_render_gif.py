"""`wayscope render` to a GIF, read back by Pillow."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.support.commands import wayscope
from wayscope import load
from wayscope.draw.export.encoders import GifWriter
from wayscope.draw.export.search import SearchAnimation
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig
from wayscope.world.traps import Traps

SIZE = "--size", "480x360"


def decoded(file):
    with Image.open(file) as image:
        frames = [
            (np.array(one.convert("RGB"), int), one.info.get("duration")) for one in ImageSequence.Iterator(image)
        ]
    return [pixels for pixels, _ in frames], [duration for _, duration in frames]


def animated(*flags):
    ran = wayscope("render", *flags, "-o", "out.gif", *SIZE, "--json")
    assert ran.status == 0
    return ran.json, *decoded("out.gif")


def is_like_png(frame, *flags):
    wayscope("render", *flags, "-o", "out.png", *SIZE)
    errors = np.abs(decoded("out.png")[0][0] - frame).max(axis=2)
    return (errors == 0).mean() > 0.9 and (errors > 16).mean() < 0.002


@pytest.mark.parametrize(("view", "grid"), [("search", "square"), ("agents", "hex"), ("race", "iso")])
def test_it_loops_for_as_long_as_asked_and_ends_on_the_final_picture(view, grid):
    flags = "yard.yaml", "--view", view, "--grid", grid
    report, frames, durations = animated(*flags, "--seconds", "1", "--fps", "7")
    assert (report["seconds"], report["fps"], sum(durations), frames[0].shape) == (1, 7, 1000, (360, 480, 3))
    assert 4 <= len(frames) <= 6
    assert set(durations[1:-1]) <= {140, 150, 280, 290}  # two frames that are alike become one
    with Image.open("out.gif") as image:
        assert image.info["loop"] == 0
    assert is_like_png(frames[-1], *flags, "--step", "99999")
    assert not is_like_png(frames[0], *flags, "--step", "99999")


def test_it_stops_at_the_step_and_shows_each_on_the_way():
    _, frames, _ = animated("yard.yaml", "--view=search", "--step", "3")
    assert len(frames) == 4
    assert all(
        is_like_png(frame, "yard.yaml", "--view=search", "--step", str(step)) for step, frame in enumerate(frames)
    )


def test_the_route_is_walked_where_there_are_traps():

    trapped = load("trap-gauntlet")
    ends = trapped.agents[0].start, trapped.agents[0].goal
    for world, walks in ((trapped, True), (trapped.changed(traps=Traps()), False)):
        result = find_route(world, *ends, SolverConfig(), Budget(), True)
        animation = SearchAnimation(world, result, ends, SolverConfig())
        moments = animation.moments(animation.length, 10, 200)
        assert (len(moments), moments[0], moments[-1]) == (200, 0, animation.length)
        assert max(moments) == animation.length + walks * result.steps


def test_a_frame_of_few_colours_is_exact_and_costs_only_its_changes():
    random, file = np.random.default_rng(1), io.BytesIO()
    first = random.integers(0, 1 << 24, 255, np.uint32)[random.integers(0, 255, (600, 500))]
    second = first.copy()
    second[520:530, 7], second[599, 499] = 0x123456, 0
    writer, sizes = GifWriter(file, (500, 600)), []
    for pixels in (first, first, second):
        list(writer.add(pixels, 5))
        sizes.append(file.tell())
    writer.finish()
    assert file.tell() - sizes[-1] < 1000
    frames, durations = decoded(file)
    assert durations == [100, 50]
    assert np.array_equal(np.array(frames) @ [1 << 16, 1 << 8, 1], [first, second])


def test_ctrl_c_leaves_the_old_file_and_no_draft(monkeypatch):
    def interrupted(work, *_):
        def note(done):
            if done:
                assert len(set(Path().iterdir()) - before) == 1
                raise KeyboardInterrupt

        work(note)

    Path("out.gif").write_text("old")
    before, at_exit = set(Path().iterdir()), []
    monkeypatch.setattr("wayscope.cli.commands.render.wait_for", interrupted)
    monkeypatch.setattr("os._exit", lambda _: (at_exit.append(set(Path().iterdir())), sys.exit(130)))
    with pytest.raises(SystemExit):
        wayscope("render", "yard.yaml", "-o", "out.gif", *SIZE)
    assert (at_exit, Path("out.gif").read_text()) == ([before], "old")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("yard.yaml -o out.png --fps 5", "--fps is for an animation"),
        ("yard.yaml -o out.gif --fps 51", "--fps must be a number from 1 to 50"),
        ("yard.yaml -o out.gif --seconds nan", "--seconds must be a number from 0.1 to 600"),
        ("bare.yaml -o out.gif", "nothing moves on a bare map"),
    ],
)
def test_what_cannot_be_animated_is_refused(flags, cause):
    ran = wayscope("render", *flags.split())
    assert (ran.status, cause in ran.err, list(Path().glob("out.*"))) == (2, True, [])
