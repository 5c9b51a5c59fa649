"""A search setting that a study gives reaches its racers and its team, or the study says that it was not used."""

import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.studies import rows_of


def expanded(algorithm, **settings):
    return ws.solve(ws.load("old-quarry"), algorithm=algorithm, **settings).expanded


def study(settings):
    return f"{{maps: [old-quarry], queries: own, settings: {{{settings}}}}}"


def test_racers_take_the_settings_that_they_do_not_give_themselves(tmp_path):
    rows = rows_of(study("weight: 3, racers: [astar, 'astar:weight=1', dijkstra]"), tmp_path)
    assert expanded("astar", weight=3) != expanded("astar")
    assert [int(row["expanded"]) for row in rows] == [
        expanded("astar", weight=3),
        expanded("astar"),
        expanded("dijkstra"),
    ]


def test_a_team_takes_them_too(tmp_path):
    (row,) = rows_of(study("heuristic: zero, planner: independent, team: [astar]"), tmp_path)
    assert int(row["expanded"]) == expanded("astar", heuristic="zero") != expanded("astar")


def test_what_is_written_on_another_algorithm_stays_with_it(tmp_path):
    rows = rows_of(study("algorithm: 'astar:weight=3', racers: [astar, dijkstra]"), tmp_path)
    assert int(rows[0]["expanded"]) == expanded("astar")


@pytest.mark.parametrize(("algorithm", "warned"), [("dijkstra", True), ("astar", False)])
def test_a_setting_that_no_run_uses_is_named(tmp_path, algorithm, warned):
    (tmp_path / "mine.yaml").write_text(study(f"algorithm: {algorithm}, weight: 2"))
    ran = wayscope("study", str(tmp_path / "mine.yaml"), "-o", str(tmp_path / "out"))
    assert ("no run has a use for the setting: 'weight'" in ran.out + ran.err) == warned
