"""Scenarios, YAML and plans as spreadsheets, web pages and terminals hand them on."""

import pytest

from wayscope.base.errors import WayscopeError
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import parse_yaml
from wayscope.formats.plans import plan_from
from wayscope.formats.scenario import read_scenario


def scenario_ending_in(row, folder):
    (folder / "a.scen").write_text(f"version 1\n0\ta.map\t4\t3\t0\t0\t3\t0\t3\n{row}\n")
    return read_scenario(folder / "a.scen")


@pytest.mark.parametrize(
    "row",
    [
        "1;a.map;4;3;1;0;0;2;2,4142",
        "1,a.map,4,3,1,0,0,2,2.4142,",
        "1\ta.map\t4\t3\t1\t0\t0\t2\t2,4142",
        '"1"\t"a.map"\t"4"\t"3"\t"1"\t"0"\t"0"\t"2"\t"2.4142"',
    ],
)
def test_a_scenario_row_from_a_spreadsheet_is_read(row, tmp_path):
    last = scenario_ending_in(row, tmp_path).rows[-1]
    assert (last.line, last.start, last.goal, last.length) == (3, (1, 0), (0, 2), 2.4142)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1.0 a.map 4.0 3.0 1.0 0.0 0.0 2.0 2.5", "line 3: bucket must be a whole number"),
        ("1;a.map;4;3;1;0;0;2;2,414", "line 3: length must be a number"),
        ("1;a.map;4;3;1;0;0;2", "line 3: a row has 9 columns"),
    ],
)
def test_a_doubtful_last_row_is_not_dropped_as_text(row, words, tmp_path):
    with pytest.raises(WayscopeError, match=words):
        scenario_ending_in(row, tmp_path)


def test_a_code_fence_round_yaml_is_named():
    with pytest.raises(WayscopeError, match="line 1: the ```"):
        parse_yaml(Source.from_text("```yaml\nterrain: ..\n```\n", "pasted"))


def test_a_name_in_a_plan_stays_on_one_line():
    assert plan_from(Source.from_text('agent,name,tick,x,y\n1,"Red\n\x1bone",0,0,0', "plan")).names == ["Red one"]
