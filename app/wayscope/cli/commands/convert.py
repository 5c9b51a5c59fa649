"""`wayscope convert`: a map from one format to another."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from wayscope.api import export_with_routes
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.prose import counted
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.console import columns
from wayscope.cli.describing import describe_map
from wayscope.cli.flags import FILE_HELP, add_map_flags, map_keywords, whole_number
from wayscope.cli.map_files import FORCE_ADVICE, add_force_flag, in_place_of, map_at
from wayscope.cli.waiting import wait_for
from wayscope.editor.files.reimport import merged, saved_rules
from wayscope.formats.exporting import format_for
from wayscope.formats.format import Reading
from wayscope.formats.loading import Opened, as_path, is_scenario, locate, only_said, open_map
from wayscope.formats.parsing.source import is_same_file
from wayscope.formats.registry import FORMATS
from wayscope.formats.scenario import read_scenario
from wayscope.search.driver import Budget
from wayscope.world.map import Map


def add_flags(parser: ArgumentParser) -> None:
    extensions = listed(dict.fromkeys(extension for entry in FORMATS for extension in entry.writes))
    parser.add_argument("file", metavar="IN", help=FILE_HELP)
    parser.add_argument("output", metavar="OUT", help=f"its extension gives the format: {extensions}")
    parser.add_argument("--agents", metavar="N", help="only the first N of a scenario's rows, or of the map's agents")
    add_force_flag(parser)
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    output = as_path(flags.output)
    format_for(output)  # before the work of reading
    count = None if flags.agents is None else whole_number("--agents", flags.agents, least=1)
    file = locate(flags.file)
    existing = None if flags.force or is_same_file(file, output) else map_at(output)
    earlier = existing if existing and existing.origin and is_same_file(existing.origin.file, file) else None
    opened = _import_again(file, earlier, flags) if earlier else _open(file, count, flags)
    opened.refuse_to_replace(output)
    world = _with_first_agents(opened.world, count, output if earlier else file)
    if existing and not earlier:
        world = in_place_of(existing, world, output)
    budget = Budget.from_settings(settings.search)
    seed = settings.search.seed
    exported = wait_for(lambda _: export_with_routes(world, output, budget, seed), "Writing", "files")

    headline = " ".join([f"Wrote {listed(exported.files, 'and')}.", *exported.notes])
    if earlier:
        headline = f"Imported {file} again into {output}, which keeps its paint, traps, agents and comments."
    details = [("map", describe_map(world)), ("from", f"{opened.path}, a {opened.format.title}")]
    label = "notes" if earlier else "guessed"
    details += [("" if place else label, note) for place, note in enumerate(opened.notes)]
    if exported.left_out:
        details.append(("left out", "; ".join(exported.left_out)))
    data = {
        "from": opened.format.name,
        "to": exported.format.name,
        "files": [str(file) for file in exported.files],
        "imported_again": earlier is not None,
        "guessed": list(opened.notes),
        "left_out": list(exported.left_out),
    }
    return Report(f"{headline}\n{columns(details)}", data)


def _open(file: Path, count: int | None, flags: Namespace) -> Opened:
    rows = (count or len(read_scenario(file).rows)) if is_scenario(file) else None
    return open_map(file, agents=rows, **map_keywords(flags))


def _import_again(file: Path, earlier: Map, flags: Namespace) -> Opened:
    """Import a Tiled map again, over `earlier`. The flags override the rules that `earlier` has saved."""
    assert earlier.origin
    opened = open_map(file, **saved_rules(earlier.origin) | only_said(map_keywords(flags)))
    fresh = opened.world
    if fresh.origin is None:
        raise WayscopeError(f"{file} is no longer a Tiled map, so it cannot be imported again: {FORCE_ADVICE}")
    reading = merged(earlier, Reading(fresh, opened.notes))
    world = reading.world
    world = world.changed(geometry=world.geometry.changed(moves=flags.moves, corners=flags.corners))
    if flags.traps:
        assert world.origin
        x, y = (fresh.cells(fresh.traps.cells) + fresh.origin.corner - world.origin.corner).T
        world = world.changed(traps=world.traps.with_timings(y * world.width + x, fresh.traps.timings))
    return replace(opened, world=world, notes=reading.notes)


def _with_first_agents(world: Map, count: int | None, file: Path) -> Map:
    if count is not None and count > len(world.agents):
        raise WayscopeError(f"--agents asks for {count:,}, and {file} has {counted(len(world.agents), 'agent')}")
    return world.changed(agents=world.agents[:count])
