"""`wayscope generate`: write a map made at random, from a seed."""

from argparse import ArgumentParser, Namespace

from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.registry import choose
from wayscope.base.settings import Settings
from wayscope.cli.command import Command, Report
from wayscope.cli.flags import FILE_HELP, add_map_flags, open_with_flags, whole_number
from wayscope.formats.loading import save_map
from wayscope.search.pareto.validity import with_valid_objectives
from wayscope.world.refinement import PERIOD, SCENARIOS, Recipe, refined


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("kind", metavar="KIND", help=f"what to generate: {listed(KINDS)}")
    parser.add_argument("-o", "--output", metavar="OUT.yaml", required=True, help="the file to write")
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
    return KINDS[choose("kind", flags.kind, KINDS)](flags, settings.search.seed)


def _generate_resources(flags: Namespace, seed: int) -> Report:
    if flags.map is None:
        raise WayscopeError("generate resources needs --map FILE, the map to put them on")
    recipe = _recipe_from(flags)
    world = with_valid_objectives(refined(open_with_flags(flags.map, flags).world, **recipe, seed=seed))
    save_map(world, flags.output)
    rates = {resource.name: resource.rate[0] for resource in world.resources}
    named = ", ".join(f"{name} at rate {rate:g}" for name, rate in rates.items())
    text = f"Wrote {flags.output}: {world.width} x {world.height} cells, from seed {seed}, with {named}."
    data = {"file": flags.output, "kind": "resources", "seed": seed, "width": world.width, "height": world.height}
    return Report(text, {**data, "rates": rates})


def _recipe_from(flags: Namespace) -> Recipe:
    presets = {str(number): recipe for number, recipe in SCENARIOS.items()}
    preset = SCENARIOS[1] if flags.scenario is None else presets.get(flags.scenario)
    if preset is None:
        raise WayscopeError(f"--scenario must be from 1 to {len(SCENARIOS)}, not {quoted(flags.scenario)}")
    return Recipe(
        resources=preset["resources"] if flags.resources is None else whole_number("--resources", flags.resources, 1),
        outcomes=preset["outcomes"] if flags.outcomes is None else whole_number("--outcomes", flags.outcomes, 1),
        risk=preset["risk"] or flags.risk,
        dependent=preset["dependent"] or flags.dependent,
        timed=preset["timed"] or flags.timed,
    )


KINDS = {"resources": _generate_resources}

GENERATE = Command(
    name="generate",
    summary="Put random resources on a map, and save it",
    usage="resources --map FILE -o OUT.yaml [flags]",
    add_flags=add_flags,
    run=run,
)
