"""The manuals say what the code does."""

import doctest
import re

import pytest

import wayscope as ws
from tests.support.commands import REPOSITORY
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS

DOCS = REPOSITORY / "docs"


def table_under(heading: str, page: str) -> list[str]:
    section = (DOCS / page).read_text(encoding="utf-8").partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return [line for line in section.splitlines() if line.startswith("| `")]


def row(name: str, *cells: str) -> str:
    return f"| `{name}` | {' | '.join(cells)} |"


def test_the_table_of_algorithms_is_the_registry():
    assert table_under("Algorithms", "algorithms.md") == [
        row(one.name, one.summary, one.guarantee, ", ".join(f"`{p.name}`" for p in one.parameters), one.source)
        for one in ALGORITHMS
    ]


@pytest.mark.parametrize(("heading", "registry"), [("Heuristics", HEURISTICS), ("Open lists", OPEN_LISTS)])
def test_the_tables_of_parts_are_the_registries(heading, registry):
    assert table_under(heading, "algorithms.md") == [row(one.name, one.summary) for one in registry]


def test_the_public_names_are_those_that_the_manual_lists():
    names = [re.findall("`(.+?)`", line)[0] for line in table_under("What is public", "python.md")]
    assert sorted(names) == sorted(ws.__all__)


@pytest.mark.parametrize("page", ["python.md", "levels.md", "graphs.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert attempted and not failed
