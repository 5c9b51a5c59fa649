"""Who races: some algorithms on one start and goal, or a map's agents. Each gets a name of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.search.config import algorithm_of, checked_method, parse_method, settings_of
from wayscope.search.driver import Budget
from wayscope.search.goals import best_goal, listed_goals
from wayscope.search.solver import free_cell_for
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map

FEWEST_RACERS = 2
USUAL_RIVALS = ("astar", "greedy", "dijkstra")


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    world: Map  # with its own terrain costs
    start: Cell
    goal: Cell
    method: SolverConfig
    agent: Agent | None = None  # whose costs those are


def line_up(
    world: Map, start: object = None, goal: object = None, algorithms: Sequence[str] | None = None
) -> tuple[Entrant, ...]:
    """The `algorithms`, or else the map's racers, or else its agents. A start or a goal that is given holds for all."""
    methods = _read_methods(algorithms)
    if not methods and races_its_agents(world):
        entrants = [_entrant(world, agent, start, goal) for agent in world.agents]
    else:
        first = _entrant(world, world.agents[0] if world.agents else None, start, goal)
        entrants = [replace(first, name=name_of(method), method=method) for method in methods or map_methods(world)]
    return _told_apart(entrants)


def races_its_agents(world: Map) -> bool:
    return not world.settings.racers and len(world.agents) >= FEWEST_RACERS


def map_methods(world: Map) -> list[SolverConfig]:
    """The map's racers. One alone, or the map's only agent, is given the usual rivals."""
    methods = [parse_method(text) for text in world.settings.racers] or [agent.method for agent in world.agents[:1]]
    if len(methods) >= FEWEST_RACERS:
        return methods
    taken = {algorithm_of(method).name for method in methods}
    rivals = [SolverConfig(name) for name in USUAL_RIVALS if name not in taken]
    return [*map(checked_method, methods), *rivals][: len(USUAL_RIVALS)]


def name_of(method: SolverConfig) -> str:
    """Such as "A* (euclidean, weight 2)"."""
    words = [text if key not in method.params else f"{key} {text}" for key, text in settings_of(method).items()]
    return algorithm_of(method).title + (f" ({', '.join(words)})" if words else "")


def _read_methods(algorithms: object) -> list[SolverConfig]:
    texts = [] if algorithms is None else [algorithms] if isinstance(algorithms, str) else algorithms
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        example = "['astar', 'astar:weight=2']"
        raise WayscopeError(f"algorithms must be a list of texts, such as {example}, not {quoted(algorithms)}")
    methods = []
    for number, text in enumerate(texts, 1):
        try:
            methods.append(parse_method(text))
        except WayscopeError as error:
            raise WayscopeError(f"racer {number}: {error}") from None
    return methods


def _entrant(world: Map, agent: Agent | None, start: object, goal: object) -> Entrant:
    if agent is None:
        ends = {"a start (--from X,Y)": start, "a goal (--to X,Y)": goal}
        if missing := [words for words, cell in ends.items() if cell is None]:
            raise WayscopeError(f"give {listed(missing, 'and')}: the map has no agent of its own")
    seen = world.as_seen_by(agent) if agent else world

    def end(cell: object, role: str, is_own: bool) -> Cell:
        return free_cell_for(
            agent, seen, cell, f"agent '{agent.name}': its {role}" if agent and is_own else f"the {role}"
        )

    method = checked_method(agent.method) if agent else SolverConfig()
    origin = end(agent.start if agent and start is None else start, "start", start is None)
    goals = agent.goals if agent and goal is None else listed_goals(goal)
    target = best_goal(seen, origin, [end(one, "goal", goal is None) for one in goals], SolverConfig(), Budget())
    return Entrant(agent.name if agent else "", seen, origin, target, method, agent)


def _told_apart(entrants: list[Entrant]) -> tuple[Entrant, ...]:
    named: dict[str, Entrant] = {}
    copies: dict[str, int] = {}
    for entrant in entrants:
        name = entrant.name
        while name in named:
            copies[entrant.name] = copies.get(entrant.name, 1) + 1
            name = f"{entrant.name} #{copies[entrant.name]}"
        named[name] = replace(entrant, name=name)
    return tuple(named.values())
