"""`wayscope study`: run an experiment into a folder, or go on with one that was begun there."""

from argparse import ArgumentParser, Namespace

from wayscope.base.errors import listed
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.flags import add_map_flags
from wayscope.lab.spec.reading import BUNDLED_ORDER


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("study", metavar="NAME|FILE", help=f"a study's YAML file, or a bundled one: {listed(BUNDLED_ORDER)}")
    add("-o", "--output", metavar="DIR", required=True, help="the folder for the results, the charts and the report")
    add("--figures", metavar="DIR", help="also write each chart as SVG and PDF, and each table as CSV and LaTeX")
    add("--quick", action="store_true", help="run a small form of the study")
    add("--map", metavar="FILE", action="append", help="use this map, with its .scen if it has one; may be repeated")
    add("--jobs", metavar="N", help="share the runs among N processes on this machine")
    add("--scheduler", metavar="ADDRESS", help="share the runs among the workers of a Dask cluster")
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    from wayscope.cli.studying import (
        run_study_command,
    )  # no other command should wait for the runners and the report to load

    return run_study_command(flags, settings)
