"""report.html, from studies that are really run."""

import base64
import csv
import shutil
from html.parser import HTMLParser

import pytest
import yaml

from wayscope.base.version import __version__
from wayscope.lab.report.endings import Endings
from wayscope.lab.report.page import write_report
from wayscope.lab.run.running import run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study

STUDY = {
    "study": 1,
    "name": "Small",
    "seed": 77,
    "maps": [{"generate": "random", "size": 12}],
    "queries": 3,
    "cross": {"density": [0, 0.1]},
    "charts": [{"title": "Work", "y": "expanded", "x": "density"}],
    "tables": [{"by": ["density"], "show": ["expanded", "success"]}],
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def reported(folder, **changes):
    (folder / "study.yaml").write_text(yaml.safe_dump(STUDY | changes), encoding="utf-8")
    schedule = schedule_of(load_study(folder / "study.yaml"))
    return write_report(schedule, run_study(schedule, folder).summary, folder)


def test_the_page_holds_its_charts_method_tables_and_versions(tmp_path):
    written = reported(tmp_path)
    page = Page(written.report)
    (image,) = page.all("img")
    assert base64.b64decode(image["src"].removeprefix("data:image/png;base64,")) == written.charts[0].read_bytes()
    links = [value for _, attributes in page.tags for name, value in attributes.items() if name in ("src", "href")]
    assert all(link.startswith(("#", "data:")) for link in links)
    for words in ("3 on each map", "0%, 10%", "77.", "4,096", "wayscope study as-run.yaml -o .", __version__, "Numba"):
        assert words in page.text
    assert [cell["data-number"] for cell in page.all("td")][::3] == ["0", "0.1"]
    assert "Rows made by" not in page.text


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "</script>", '"><b>'])
def test_a_name_stays_text(tmp_path, name):
    written = reported(
        tmp_path,
        **dict.fromkeys(("name", "question", "description", "after"), name),
        maps=[{"generate": "random", "size": 12, "name": name}],
        cross={"way": [{"name": name, "density": 0}, {"name": "other", "density": 0.2}]},
        charts=[{"title": name, "y": "cost", "x": "map", "series": "way"}],
        tables=[
            {"title": name, "by": ["map", "way"], "show": ["cost"], "against": {"way": name}},
            {"rank": "cost", "of": "way", "within": ["map"]},
        ],
    )
    page = Page(written.report)
    assert not page.all("b")
    assert written.report.read_text(encoding="utf-8").count("</script>") == 1
    assert page.texts.count(name) >= 8
    assert page.all("img")[0]["alt"] == name
    with (tmp_path / "results.csv").open(encoding="utf-8", newline="") as file:
        row = next(csv.DictReader(file))
    assert row["map"] == row["way"] == ("'=1+1" if name == "=1+1" else name)


def test_parts_with_no_names_are_described_apart(tmp_path):
    text = Page(reported(tmp_path, parts=[{"queries": 1}, {"queries": 2}], charts=[]).report).texts
    assert [words.split(",")[0] for words in text if "on each map" in words] == ["1 on each map", "2 on each map"]


def test_only_an_earlier_reports_charts_are_removed(tmp_path):
    (old,) = reported(tmp_path).charts
    shutil.copy(old, tmp_path / "chart-kept.png")
    (tmp_path / "chart-mine.png").write_bytes(b"mine")
    reported(tmp_path, charts=[{"title": "Cost", "y": "cost", "x": "density"}])
    assert {path.name for path in tmp_path.glob("*.png")} == {"chart-cost.png", "chart-kept.png", "chart-mine.png"}


def test_a_study_with_no_figures_says_why(tmp_path):
    written = reported(tmp_path, settings={"agents": 500})
    assert written.charts == []
    for words in ("No run gave a figure", "Refused: 6 runs", "too few for 500 agents"):
        assert words in Page(written.report).text


def test_rows_of_another_version_are_owned_up_to(tmp_path):
    reported(tmp_path, charts=[])
    results = tmp_path / "results.csv"
    results.write_bytes(results.read_bytes().replace(f'"{__version__}"'.encode(), b'"0.0.1"', 1))
    assert f"Wayscope 0.0.1, {__version__}" in Page(reported(tmp_path, charts=[]).report).text


def test_reasons_that_differ_only_in_figures_are_counted_together():
    reasons = [f"only {cells} cells" for cells in range(1000)] + list("abcdef")
    endings = Endings({"status": "refused", "reason": reason, "version": "1"} for reason in reasons)
    commonest = endings.commonest("refused")
    assert (commonest[0], commonest[-1]) == (("only 0 cells (and the like)", 1000), ("other reasons", 2))
