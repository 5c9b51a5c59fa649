"""`run --steps` and `render --view planning`, and what `run` reports of resources."""

import csv

import pytest
from PIL import Image

from tests.agents.test_planning_trace import RECORDED
from tests.agents.test_weights import CASES
from tests.support.commands import wayscope

DOORWAY = CASES / "doorway.yaml"


@pytest.mark.parametrize("planner", RECORDED)
def test_there_is_a_row_for_each_step_and_the_last_has_the_plans_cost(planner, tmp_path):
    ran = wayscope("run", "macgregor-open-field", "--planner", planner, "--steps", tmp_path / "steps.csv", "--json")
    rows = list(csv.DictReader((tmp_path / "steps.csv").read_text().splitlines()))
    assert [row["step"] for row in rows] == [str(number + 1) for number in range(len(rows))]
    assert all(row["agents"] and row["sentence"] for row in rows)
    assert rows[-1]["cost"] == ("" if planner in ("whca", "pibt", "lacam") else f"{ran.json['weighted_cost']:g}")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--planner", "wait", "--steps", "s.csv"], "wait has no steps of planning for --steps: use auto,"),
        (["--planner", "cbs", "--steps", "s.txt"], "ends in .csv"),
        (["--planner", "cbs", "--steps", "s.csv", "-o", "s.csv"], "would write over the plan of -o"),
        (["--plan", "p.csv", "--steps", "s.csv"], "--steps is for making a plan"),
        (["--planner", "auto", "-p", "effort=-2"], "effort must be a number from 0 to 1,000"),
        (["--planner", "hca", "-p", "plain=true"], "unknown parameter 'plain' (hca takes none)"),
    ],
)
def test_what_cannot_be_done_is_refused_and_leaves_no_file(flags, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert words in wayscope("run", DOORWAY, *flags).refusal
    assert not list(tmp_path.glob("*s.*"))


def test_the_report_has_the_spending_and_the_settings_that_were_not_used():
    text = " ".join(wayscope("run", CASES / "resources-ignored.yaml").out.split())
    for words in ("spent health 0", "weighted cost 9", "lower bound 7", "does not use the algorithm of 'A' and 'B'"):
        assert words in text


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_render_draws_a_step_of_the_planning(grid, tmp_path):
    flags = DOORWAY, "--view", "planning", "--planner", "cbs", "--agents", 2, "--grid", grid
    answers = [
        wayscope("render", *flags, "--step", step, "-o", tmp_path / f"{step}.png", "--json").json for step in (1, 2)
    ]
    assert [(answer["view"], answer["step"]) for answer in answers] == [("planning", 1), ("planning", 2)]
    assert (tmp_path / "1.png").read_bytes() != (tmp_path / "2.png").read_bytes()


def test_render_animates_the_planning(tmp_path):
    wayscope("render", DOORWAY, "--view", "planning", "--planner", "hca", "-o", tmp_path / "a.gif", "--seconds", 1)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames >= 5
