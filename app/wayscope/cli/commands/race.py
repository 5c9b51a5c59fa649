"""`wayscope race`: algorithms against each other, where thinking takes time."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from wayscope.base.errors import listed
from wayscope.base.prose import figure, plain
from wayscope.base.settings import Settings
from wayscope.cli.command import DONE, UNSOLVED, Report
from wayscope.cli.console import columns, table
from wayscope.cli.describing import describe_agent, describe_map, describe_parameters
from wayscope.cli.flags import FILE_HELP, add_map_flags
from wayscope.cli.map_files import open_with_flags
from wayscope.cli.search_flags import add_end_flags, goal_from
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.races.race import THINK_RATE, TRAP_PENALTY, Race, Racer, run_race
from wayscope.races.verdict import verdict
from wayscope.search.driver import Budget
from wayscope.world.map import Map

RACER_HELP = "a racer, such as astar or astar:heuristic=euclidean,weight=2; give one -a for each"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    group = parser.add_argument_group("racers, by default the map's racers or else its agents")
    group.add_argument(
        "-a", "--algorithm", metavar="A[:KEY=VALUE,...]", dest="racers", action="append", help=RACER_HELP
    )
    add_end_flags(group)
    add_rule_flags(parser)
    add_map_flags(parser)


def add_rule_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the race's rules").add_argument
    for flag, rule in (("--think-rate", THINK_RATE), ("--trap-penalty", TRAP_PENALTY)):
        add(flag, metavar="N", help=f"{rule.summary.lower()} (default: the map's, or {rule.default})")


def run(flags: Namespace, settings: Settings) -> Report:
    world = open_with_flags(flags.file, flags).world
    return report_on(world, answer(world, flags, settings))


def answer(world: Map, flags: Namespace, settings: Settings, record: bool = False) -> Race:
    def race(on_progress: OnProgress) -> Race:
        return run_race(
            world,
            flags.start,
            goal_from(flags),
            flags.racers,
            think_rate=flags.think_rate,
            trap_penalty=flags.trap_penalty,
            budget=replace(Budget.from_settings(settings.search), on_progress=on_progress),
            seed=settings.search.seed,
            record=record,
        )

    return wait_for(race, "Racing", "expanded")


def report_on(world: Map, race: Race) -> Report:
    rules = f"think rate {figure(race.think_rate)}, trap penalty {figure(race.trap_penalty)}"
    failures = [(racer.name, racer.reason) for racer in race.racers if racer.reason]
    plain_python = [racer.name for racer in race.racers if racer.interpreted]
    timing = [("timing", f"interpreted for {listed(plain_python, 'and')}")] if plain_python else []
    owners = {racer.agent for racer in race.racers}
    shared_agent = describe_agent(race.racers[0].entrant.agent if len(owners) == 1 else None)
    details = columns([("map", describe_map(world)), *shared_agent, ("rules", rules), *timing, *failures])
    rows = [_row(racer) for racer in race.racers]
    headings = [name for name in rows[0] if name != "scanned" or any(row[name] is not None for row in rows)]
    text = f"{plain(verdict(race))}\n{details}\n\n{table(headings, [[row[name] for name in headings] for row in rows])}"
    return Report(text, race.to_json(), DONE if race.racers[0].place else UNSOLVED)


def _row(racer: Racer) -> dict[str, str | float | None]:
    return {
        "place": racer.place,
        "racer": racer.name,
        "finish": racer.finish,
        "thinking": racer.thinking,
        "travel": racer.travel,
        "penalty": racer.penalty,
        "expanded": racer.expanded,
        "scanned": racer.result.scanned,
        "search ms": racer.search_ms,
    }


def epilogue() -> str:
    return describe_parameters()
