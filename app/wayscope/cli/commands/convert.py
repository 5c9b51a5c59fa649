"""`wayscope convert`: a map from one format to another."""

from argparse import ArgumentParser, Namespace

from wayscope.api import export_with_routes
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.prose import counted
from wayscope.base.settings import Settings
from wayscope.cli.command import Command, Report
from wayscope.cli.console import columns
from wayscope.cli.describing import describe_map
from wayscope.cli.flags import FILE_HELP, add_map_flags, map_keywords, whole_number
from wayscope.cli.waiting import wait_for
from wayscope.formats.exporting import format_for
from wayscope.formats.loading import Opened, as_path, is_scenario, locate, open_map
from wayscope.formats.registry import FORMATS
from wayscope.formats.scenario import read_scenario
from wayscope.search.driver import Budget
from wayscope.world.map import Map


def add_flags(parser: ArgumentParser) -> None:
    extensions = listed(extension for entry in FORMATS for extension in entry.writes)
    parser.add_argument("file", metavar="IN", help=FILE_HELP)
    parser.add_argument("output", metavar="OUT", help=f"its extension gives the format: {extensions}")
    parser.add_argument("--agents", metavar="N", help="only the first N of a scenario's rows, or of the map's agents")
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    output = as_path(flags.output)
    format_for(output)  # before the work of reading
    opened, world = _open(flags)
    opened.refuse_to_replace(output)
    budget, seed = Budget.from_settings(settings.search), settings.search.seed
    exported = wait_for(lambda _: export_with_routes(world, output, budget, seed), "Writing", "files")
    left_out = list(exported.left_out)
    details = [("map", describe_map(world)), ("from", f"{opened.path}, a {opened.format.title}")]
    details += [("guessed" * (place == 0), note) for place, note in enumerate(opened.notes)]
    details += [("left out", "; ".join(left_out))] * bool(left_out)
    data = {
        "from": opened.format.name,
        "to": exported.format.name,
        "files": [str(file) for file in exported.files],
        "guessed": list(opened.notes),
        "left_out": left_out,
    }
    return Report(f"Wrote {listed(exported.files, 'and')}.\n{columns(details)}", data)


def _open(flags: Namespace) -> tuple[Opened, Map]:
    count = None if flags.agents is None else whole_number("--agents", flags.agents, least=1)
    file = locate(flags.file)
    rows = (count or len(read_scenario(file).rows)) if is_scenario(file) else None
    opened = open_map(file, agents=rows, **map_keywords(flags))
    agents = opened.world.agents
    if count is not None and count > len(agents):
        raise WayscopeError(f"--agents asks for {count:,}, and {file} has {counted(len(agents), 'agent')}")
    return opened, opened.world.changed(agents=agents[:count])


CONVERT = Command(
    name="convert",
    summary="Write a map in another format",
    usage="IN OUT [flags]",
    add_flags=add_flags,
    run=run,
)
