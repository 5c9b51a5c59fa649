"""Pages and SVG as files: their size, their content, and what is refused."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.base.compiled.tiers import COMPILED, INTERPRETED, using_tier
from wayscope.formats.loading import bundled_maps
from wayscope.search.algorithms import ALGORITHMS
from wayscope.ui.actions.manual import write_manual


@pytest.mark.parametrize("path", bundled_maps(), ids=lambda path: path.stem)
@pytest.mark.sampled
def test_the_page_of_a_bundled_map_is_under_a_megabyte(path, compiled_if_crowded):
    assert wayscope("render", path, "-o", "page.html").status in (0, 1)
    assert 10_000 < Path("page.html").stat().st_size < 1_000_000


@pytest.fixture
def compiled_if_crowded(path):
    with using_tier(COMPILED if len(ws.load(path).agents) > 3 else INTERPRETED):
        yield


@pytest.mark.parametrize("algorithm", ALGORITHMS.names)
@pytest.mark.sampled
def test_every_algorithm_makes_a_page_and_a_handout(algorithm):
    flags = "render", "first-steps", "--moves", 8, "-a", algorithm, "-o", "page.html"
    assert wayscope(*flags).status == 0
    ran = wayscope(*flags, "--handout")
    assert (ran.status == 0 and 'id="answers"' in Path("page.html").read_text("utf-8")) or "handout" in ran.refusal


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_an_svg_has_the_figures_of_its_step_as_text(grid):
    ws.save(ws.Map.from_array([[1, 37, 1]], grid), "lane.yaml")
    texts = []
    for step in (0, 2):
        wayscope("render", "lane.yaml", "--from", "0,0", "--to", "2,0", "-a", "dijkstra", "--step", step, "-o", "a.svg")
        texts.append({one.text for one in ElementTree.parse("a.svg").iter("{http://www.w3.org/2000/svg}text")})
    assert texts[1] - texts[0] == {"37", "38"}


def test_a_recording_that_is_too_long_is_refused_with_a_way_to_shorten_it():
    ws.save(ws.Map.from_array(np.ones((101, 101)), moves=4), "open.yaml")
    flags = "render", "open.yaml", "--from", "0,0", "--to", "100,100", "-a", "bfs", "-o", "page.html"
    assert "10,201 steps, and a page holds 10,000: end it sooner with --step N" in wayscope(*flags).refusal
    assert not Path("page.html").exists()
    assert wayscope(*flags, "--step", 3).status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("first-steps -o a.png --handout", "--handout is for a page"),
        ("first-steps -o a.html --size 400x300", "--size is for a picture"),
        ("junction -o a.html --handout", "one search"),
        ("old-quarry -o a.html --handout", "--step"),
    ],
)
def test_what_a_page_cannot_do_is_refused(arguments, cause):
    assert cause in wayscope("render", *arguments.split()).refusal


def test_every_link_in_the_manual_leads_to_a_heading(tmp_path):
    pages = {path.name: path.read_text("utf-8") for path in write_manual(tmp_path).parent.glob("*.html")}
    links = [(name, *link) for name in pages for link in re.findall(r'href="([\w.-]*)#([^"]*)"', pages[name])]
    broken = [
        (name, page, heading)
        for name, page, heading in links
        if (page or name) not in pages or (heading and f'id="{heading}"' not in pages[page or name])
    ]
    assert len(links) > 100 and not broken
