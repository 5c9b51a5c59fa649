"""Maps, methods and parameters in the words that several commands print."""

from collections.abc import Iterable, Mapping

from wayscope.agents.context import Planner
from wayscope.agents.planners import PLANNERS
from wayscope.base.errors import listed
from wayscope.base.parameters import Choice, Flag, Names, Parameter, Value
from wayscope.base.prose import figure
from wayscope.cli.console import columns
from wayscope.explain.heuristic_words import meaning_of_auto, scale_of_heuristic
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import algorithm_of, can_overestimate, checked_method, heuristic_of
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.heuristics.on_graphs import heuristic_on
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.open_lists.entry import COUNT, OpenList
from wayscope.search.problem import Algorithm
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST


def describe_time(ms: float, interpreted: bool) -> str:
    return f"{figure(ms)} ms, interpreted" if interpreted else f"{figure(ms)} ms"


def describe_map(world: Map) -> str:
    parts = [
        "a graph" if world.network else f"{world.width} x {world.height} {world.grid}",
        *world.geometry.describe().split(" · "),
    ]
    return (f"{world.name}: " if world.name else "") + ", ".join(parts)


def describe_agent(agent: Agent | None) -> list[tuple[str, str]]:
    """A row for the agent whose own costs or rates were used, if it has any."""
    if not (agent and (agent.costs or agent.rates or agent.has_own_body)):
        return []
    own = [f"{name} {'a wall' if cost == WALL_COST else f'costing {cost:g}'}" for name, cost in agent.costs.items()]
    own += [f"its own rate for {name}" for name in agent.rates]
    own += [f"{name} {value}" for name, value in agent.body.items()]
    return [("agent", f"{agent.name}, with {listed(own, 'and')}")]


def describe_method(method: SolverConfig, world: Map, goal: Cell | None = None) -> list[tuple[str, str]]:
    """Rows for a summary. They say so when a choice was not used, or gives up the guarantee."""
    method = checked_method(method)
    algorithm = algorithm_of(method)
    rows = [("algorithm", ", ".join([algorithm.title, *describe_settings(method.params)]))]
    if algorithm.uses_heuristic:
        heuristic = heuristic_on(world, heuristic_of(method), algorithm, goal or (-1, 0))
        text = describe_heuristic(method, world, goal)
        if can_overestimate(algorithm, heuristic, world.geometry):
            text += " (inadmissible here: it can overestimate)"
        elif world.network and heuristic.may_be_inconsistent and not heuristic.plugin:
            text += " (admissible, but not consistent)"
        rows.append(("heuristic", text))
    elif method.heuristic:
        rows.append(("heuristic", f"{method.heuristic} was not used: {algorithm.title} takes no heuristic"))
    if method.open_list:
        unused = "" if algorithm.uses_open_list else f" was not used: {algorithm.title} has its own"
        rows.append(("open list", method.open_list + unused))
    return rows


def describe_heuristic(method: SolverConfig, world: Map, goal: Cell | None = None) -> str:
    name = heuristic_of(method).name
    if meaning := meaning_of_auto(method, world, goal):
        name += f" ({meaning.lower()})"
    scale = scale_of_heuristic(method, world)
    return name if scale == 1 else f"{name}, times {scale:g}, the cost of the cheapest terrain"


def describe_settings(params: Mapping[str, Value]) -> list[str]:
    return [f"{name}={_shown(value)}" for name, value in params.items()]


def describe_parameters() -> str:
    counting = f"{COUNT.name}=true adds the open list's operations to the result."
    return (
        f"parameters of algorithms:\n{_parameters_of(ALGORITHMS)}\n\n"
        f"parameters of heuristics and open lists:\n{_parameters_of([*HEURISTICS, *OPEN_LISTS])}\n  {counting}"
    )


def describe_planner_parameters() -> str:
    return f"parameters of planners:\n{_parameters_of(PLANNERS)}"


def _parameters_of(owners: Iterable[Algorithm | Heuristic | OpenList | Planner]) -> str:
    owners_of: dict[Parameter, list[str]] = {}
    for owner in owners:
        for parameter in owner.parameters:
            owners_of.setdefault(parameter, []).append(owner.name)
    rows = [
        (one.name, f"{one.summary}. For {listed(names, 'and')}: {_values(one)}") for one, names in owners_of.items()
    ]
    return columns(rows)


def _values(parameter: Parameter) -> str:
    if isinstance(parameter, Choice):
        return f"{listed(parameter.options)} (default: {parameter.default})"
    if isinstance(parameter, Flag):
        return f"true or false (default: {_shown(parameter.default)})"
    if isinstance(parameter, Names):
        return f"{parameter.fewest} to {parameter.most} names joined by + (default: {parameter.default})"
    return f"{parameter.least:,.10g} to {parameter.most:,.10g} (default: {_shown(parameter.default)})"


def _shown(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)
