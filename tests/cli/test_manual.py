"""The pages on the commands have every flag, and their examples run."""

import re

import pytest

from tests.support.commands import REPOSITORY, wayscope
from wayscope.cli.commands import COMMANDS

MANUAL = "".join((REPOSITORY / "docs" / page).read_text(encoding="utf-8") for page in ("command-line.md", "studies.md"))
FLAG = re.compile("--[a-z][a-z-]+")


def test_the_manual_and_the_help_have_the_same_flags():
    helps = " ".join(wayscope(command, "--help").out for command in COMMANDS)
    assert set(FLAG.findall(re.sub("^dask .*", "", MANUAL, flags=re.MULTILINE))) == set(FLAG.findall(helps))


@pytest.mark.parametrize("example", re.findall("^wayscope (?!.*HOST)(.+)", MANUAL, re.MULTILINE))
def test_an_example_runs(example):
    ran = wayscope(*example.split())
    assert (ran.status, ran.err) == (0, "")
