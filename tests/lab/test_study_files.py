"""Reading and writing a study's file."""

import re
from dataclasses import replace

import pytest

from tests.support.commands import REPOSITORY
from tests.support.studies import run_text, study_of
from wayscope import WayscopeError
from wayscope.lab.spec.measures import MEASURES, RESERVED
from wayscope.lab.spec.reading import BUNDLED_ORDER, bundled_studies, load_study
from wayscope.lab.spec.vocabulary import _parameters, readers
from wayscope.lab.spec.writing import study_to_text, with_fitting_figures

MANUAL = (REPOSITORY / "docs" / "studies.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1]
MAPS = "maps: [old-quarry]\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("name: x\n", 1, "needs 'maps'"),
        (MAPS + "querys: 3\n", 2, "did you mean 'queries'"),
        (MAPS + "queries: lots\n", 2, "a number, 'own', or a list"),
        (MAPS + "queries: 0\n", 2, "from 1 to"),
        (MAPS + "repeats: 1.5\n", 2, "a whole number"),
        ("study: 2\nnew key: 1\n", 1, "update Wayscope"),
        ("terrain: |\n  ..\n", 1, "give it to --map"),
        ("maps:\n  - old-quarry\n  - old-quary\n", 3, "did you mean 'old-quarry'"),
        ("maps:\n  - {generate: cave}\n", 2, "did you mean 'caves'"),
        ("maps:\n  - {generate: maze,\n     density: 0.3}\n", 3, "maze has no density"),
        ("maps:\n  - {generate: random, size: [8, 9]}\n", 2, "list them under 'cross'"),
        ("maps:\n  - {generate: random, size: 99999}\n", 2, "limit"),
        ("maps:\n  - {size: 9}\n", 2, "either 'file' or 'generate'"),
        (MAPS + "settings:\n  wieght: 2\n", 3, "did you mean 'weight'"),
        (MAPS + "settings:\n  moves: 5\n", 3, "moves"),
        (MAPS + "cross:\n  algorithm:\n    - astar\n    - astra\n", 5, "did you mean 'astar'"),
        (MAPS + "cross:\n  weight:\n    - 1\n    - -2\n", 5, "weight must be"),
        (MAPS + "cross:\n  algoritm: [astar]\n", 3, "did you mean 'algorithm'"),
        (MAPS + "cross:\n  weight: []\n", 3, "no values"),
        (MAPS + "cross:\n  weight: [1, 1.0]\n", 3, "twice"),
        (MAPS + "cross:\n  weight: {from: 3, to: 1}\n", 3, "must go up"),
        (MAPS + "cross:\n  weight: {from: 0, to: 1000, by: 0.0001}\n", 3, "at most 200,000"),
        (MAPS + "cross:\n  cost: [{weight: 2}]\n", 3, "cannot be called 'cost'"),
        (MAPS + "cross:\n  algorithm: [{name: A, weight: 2}]\n", 3, "takes plain values"),
        (MAPS + "cross:\n  weight: {from: 1, to: 999}\n  copy: {from: 1, to: 999}\n", 1, "limit of 200,000"),
        (MAPS + "settings: {racers: [astar]}\n", 2, "2 or more"),
        (MAPS + "charts:\n  - {y: expandd, x: map}\n", 3, "did you mean 'expanded'"),
        (MAPS + "charts:\n  - {y: expanded, x: weight}\n", 3, "unknown column 'weight'"),
        (MAPS + "charts:\n  - {y: expanded, x: cost, series: cost}\n", 3, "cannot be grouped"),
        (MAPS + "cross: {algorithm: [astar]}\ncharts:\n  - {y: cost, x: map, where: {algorithm: bfs}}\n", 4, "'bfs'"),
        (MAPS + "tables:\n  - {by: map, show: cost, against: {query: 1}}\n", 3, "listed in 'by'"),
        (MAPS + "quick:\n  cross: {weight: [1]}\n", 3, "only narrow"),
    ],
)
def test_an_error_gives_its_line(tmp_path, text, line, words):
    with pytest.raises(WayscopeError, match=rf"mine\.yaml, line {line}\b.*{re.escape(words)}"):
        study_of(text, tmp_path)


def test_a_near_miss_of_a_bundled_name_is_corrected():
    with pytest.raises(WayscopeError, match="did you mean 'open-lists'"):
        load_study("open-list")


def test_ranges_are_exact_and_lists_within_an_option_are_crossed(tmp_path):
    text = MAPS + "cross:\n  density: {from: 0, to: 0.3, by: 0.1}\n  list:\n"
    text += "    - {name: 'Depth {depth}', open_list: Partial Heap, depth: [6, 7], retry: [yes, no]}\n"
    study = study_of(text, tmp_path)
    assert study.labels("density") == [0, 0.1, 0.2, 0.3]
    assert study.labels("list")[1:3] == ["Depth 6, retry False", "Depth 7, retry True"]
    assert study.parts[0].axes[1].options[1].settings == {"open_list": "partial-heap", "depth": 6, "retry": False}


@pytest.mark.parametrize("path", [*bundled_studies(), *(REPOSITORY / "tests/lab/samples").glob("*.yaml")], ids=str)
def test_a_written_study_reads_back_the_same(tmp_path, path):
    study = load_study(path)
    for form in (replace(study, quick=None), study.quick):
        assert replace(study_of(study_to_text(form), tmp_path), quick=None) == with_fitting_figures(form)
    assert with_fitting_figures(study) == study


def test_a_study_of_format_1_runs_as_it_did(tmp_path):
    """The sample uses every key. It is never changed, as files like it are in people's hands."""
    summary = run_text((REPOSITORY / "tests/lab/samples/format-1.yaml").read_text(), tmp_path).summary
    assert summary.statuses == {"found": 2 * (2 * 2 * 3 + 2), "solved": 2}
    assert [len(sheet.lines) for sheet in summary.sheets()] == [2, 3]


def test_a_map_is_found_from_the_study_and_not_from_where_it_is_run(tmp_path, monkeypatch):
    (tmp_path / "yard.yaml").write_text("terrain: ['...']\n")
    monkeypatch.chdir(tmp_path.parent)
    assert study_of("maps: [yard.yaml]\n", tmp_path).parts[0].maps[0].file == str(tmp_path / "yard.yaml")


def test_the_manuals_example_runs(tmp_path):
    summary = run_text(EXAMPLE, tmp_path).summary
    assert summary.statuses == {"found": 2 * 20 * 2 * 5 * 2}
    assert len(summary.panels()) == 3


def test_the_manual_names_every_study_setting_and_column():
    assert {path.stem for path in (REPOSITORY / "studies").iterdir()} == set(BUNDLED_ORDER)
    own = set(readers()) - {parameter.name for parameter in _parameters()}
    assert [name for name in (*BUNDLED_ORDER, *own, *RESERVED) if f"`{name}`" not in MANUAL] == []
    assert not set(readers()) & set(RESERVED)
    assert [name for name in MEASURES if name.endswith("_ms")] == ["time_ms"]
