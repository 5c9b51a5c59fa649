"""`wayscope generate`: write a map made at random, from a seed."""

from argparse import ArgumentParser, Namespace

from wayscope.api import export_with_routes
from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.registry import choose
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.flags import FILE_HELP, MAP_FLAGS, add_map_flags, read_size, whole_number
from wayscope.cli.map_files import add_force_flag, in_place_of, map_at, open_with_flags
from wayscope.formats.exporting import format_for
from wayscope.formats.loading import as_path
from wayscope.formats.saving import save_map
from wayscope.formats.symbol_traps import read_traps_option, with_symbol_traps
from wayscope.search.config_objectives import with_valid_objectives
from wayscope.search.driver import Budget
from wayscope.world.generators import GENERATORS
from wayscope.world.generators.generator import Generator
from wayscope.world.grid import Grid
from wayscope.world.map import Map
from wayscope.world.resources.random import PERIOD, SCENARIOS, ResourceSpec, refined
from wayscope.world.terrain import WALL

DEFAULT_SIZE = "49x33"
KINDS = (*GENERATORS.names, "resources")
NEW_MAP_FLAGS = ("size", "density")
RESOURCE_FLAGS = ("map", "scenario", "resources", "outcomes", "risk", "dependent", "timed")
IMPORT_FLAGS = tuple(name for name in MAP_FLAGS if name not in ("grid", "layout", "moves", "corners", "traps"))


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("kind", metavar="KIND", help=f"what to generate: {listed(KINDS)}")
    parser.add_argument(
        "-o", "--output", metavar="OUT", required=True, help="the file to write; its extension is the format"
    )
    add_force_flag(parser)
    add = parser.add_argument_group(f"a new map: {listed(GENERATORS.names)}").add_argument
    add("--size", metavar="WxH", help=f"in cells (default: {DEFAULT_SIZE})")
    add("--density", metavar="D", help="from 0 to 1; what it means for each kind is listed below")
    add = parser.add_argument_group("resources: random charges on every free cell of a map").add_argument
    add("--map", metavar="FILE", help=FILE_HELP)
    add("--scenario", metavar="1..12", help="one of Whiston's, which the flags below add to (default: 1)")
    add("--resources", metavar="N", help="how many")
    add("--outcomes", metavar="K", help="of each charge; more than one implies --risk")
    add("--risk", action="store_true", help="amounts are paid by chance")
    add("--dependent", action="store_true", help="each outcome can happen only once on a route; implies --risk")
    add("--timed", action="store_true", help=f"amounts and chances repeat every {PERIOD} ticks")
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    kind = choose("kind", flags.kind, KINDS)
    seed = settings.search.seed
    for name in NEW_MAP_FLAGS if kind == "resources" else (*RESOURCE_FLAGS, *IMPORT_FLAGS):
        if getattr(flags, name) not in (None, False):
            does = "adds to the map that it is given" if kind == "resources" else "makes a new map, with no resources"
            raise WayscopeError(f"generate {kind} {does}, so it has no use for --{name}")
    return _generate_resources(flags, seed) if kind == "resources" else _generate_map(GENERATORS[kind], flags, settings)


def _generate_map(generator: Generator, flags: Namespace, settings: Settings) -> Report:
    seed = settings.search.seed
    width, height = read_size(DEFAULT_SIZE if flags.size is None else flags.size, DEFAULT_SIZE)
    grid = Grid().changed(flags.grid, flags.layout, flags.moves, flags.corners)
    density = generator.read_density(flags.density)
    traps = read_traps_option(flags.traps or ())
    format_for(as_path(flags.output))  # refused before the work, not after
    world = with_symbol_traps(generator.generate(width, height, grid, density, seed), traps)
    world = _safe_to_write(world, flags)
    exported = export_with_routes(world, as_path(flags.output), Budget.from_settings(settings.search), seed)
    walls = int(world.kind_counts[WALL])
    agent = next(iter(world.agents), None)
    ends = f"Its agent goes from {agent.start} to {agent.goal}." if agent else "It has no room for an agent."
    lines = [f"Wrote {flags.output}: {generator.name}, {width} x {height} cells, from seed {seed}. {ends}"]
    if exported.left_out:
        lines.append(f"That format leaves out: {'; '.join(exported.left_out)}.")
    data = {"file": flags.output, "kind": generator.name, "seed": seed, "width": width, "height": height}
    facts = {"grid": grid.kind, "density": density, "walls": walls, "left_out": list(exported.left_out)}
    places = {"start": agent and list(agent.start), "goal": agent and list(agent.goal)}
    return Report("\n".join(lines), {**data, **facts, **places})


def _safe_to_write(world: Map, flags: Namespace) -> Map:
    output = as_path(flags.output)
    existing = None if flags.force else map_at(output)
    return in_place_of(existing, world, output) if existing else world


def epilogue() -> str:
    lines = [
        f"  {one.name:<9}{one.density.meaning} (default: {one.density.default:g})" for one in GENERATORS if one.density
    ]
    return "\n".join(["density:", *lines])


def _generate_resources(flags: Namespace, seed: int) -> Report:
    if flags.map is None:
        raise WayscopeError("generate resources needs --map FILE, the map to put them on")
    recipe = _recipe_from(flags)
    world = with_valid_objectives(refined(open_with_flags(flags.map, flags).world, **recipe, seed=seed))
    save_map(_safe_to_write(world, flags), flags.output)
    rates = {resource.name: resource.rate[0] for resource in world.resources}
    named = ", ".join(f"{name} at rate {rate:g}" for name, rate in rates.items())
    text = f"Wrote {flags.output}: {world.width} x {world.height} cells, from seed {seed}, with {named}."
    data = {"file": flags.output, "kind": "resources", "seed": seed, "width": world.width, "height": world.height}
    return Report(text, {**data, "rates": rates})


def _recipe_from(flags: Namespace) -> ResourceSpec:
    presets = {str(number): recipe for number, recipe in SCENARIOS.items()}
    preset = SCENARIOS[1] if flags.scenario is None else presets.get(flags.scenario)
    if preset is None:
        raise WayscopeError(f"--scenario must be from 1 to {len(SCENARIOS)}, not {quoted(flags.scenario)}")
    return ResourceSpec(
        resources=preset["resources"] if flags.resources is None else whole_number("--resources", flags.resources, 1),
        outcomes=preset["outcomes"] if flags.outcomes is None else whole_number("--outcomes", flags.outcomes, 1),
        risk=preset["risk"] or flags.risk,
        dependent=preset["dependent"] or flags.dependent,
        timed=preset["timed"] or flags.timed,
    )
