"""The flags that choose a search and its two ends."""

from argparse import ArgumentParser, Namespace, _ArgumentGroup

from wayscope.api import SolveRequest, ask
from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.search.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from wayscope.search.config import method_from, read_assignments
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map


def add_search_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("search")
    group.add_argument(
        "-a", "--algorithm", metavar="A", help=f"{listed(ALGORITHMS.names)} (default: {DEFAULT_ALGORITHM})"
    )
    add_part_flags(group)
    add_parameter_flag(group, "the algorithm")


def add_part_flags(group: _ArgumentGroup) -> None:
    group.add_argument("--heuristic", metavar="H", help=listed(HEURISTICS.names))
    group.add_argument("--open-list", metavar="O", help=listed(OPEN_LISTS.names))


def add_parameter_flag(parser: ArgumentParser | _ArgumentGroup, owner: str) -> None:
    parser.add_argument(
        "-p", "--param", metavar="KEY=VALUE", action="append", help=f"a parameter of {owner}; may be repeated"
    )


def method_from_flags(flags: Namespace) -> SolverConfig:
    method = method_from(flags.algorithm, read_assignments(flags.param or []))
    return SolverConfig(
        method.algorithm,
        _given_once("--heuristic", flags.heuristic, method.heuristic),
        _given_once("--open-list", flags.open_list, method.open_list),
        method.params,
    )


def add_route_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("route, by default that of the map's first agent")
    add_end_flags(group)
    group.add_argument("--agent", metavar="NAME", help="take the start, goal and settings from this agent")


def add_end_flags(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add("--from", metavar="X,Y", dest="start", help="the start: column and row, from 0; or a node's name")
    add(
        "--to",
        metavar="X,Y",
        dest="goal",
        action="append",
        help="the goal; if repeated, the best of them",
    )


def question_from(world: Map, flags: Namespace) -> SolveRequest:
    return ask(world, flags.start, goal_from(flags), method_from_flags(flags), flags.agent)


def goal_from(flags: Namespace) -> object:
    """One goal as it was typed, or a list of several."""
    goals = flags.goal or [None]
    return goals[0] if len(goals) == 1 else goals


def _given_once(flag: str, as_flag: str | None, as_parameter: str | None) -> str | None:
    if None not in (as_flag, as_parameter) and as_flag != as_parameter:
        raise WayscopeError(f"{flag} says {quoted(as_flag)} and -p says {quoted(as_parameter)}: give only one")
    return as_parameter if as_flag is None else as_flag
