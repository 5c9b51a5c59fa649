"""Which plug-ins a study's settings use."""

from collections.abc import Iterator

from wayscope.agents.context import Planner
from wayscope.agents.planners import PLANNERS
from wayscope.base.errors import WayscopeError
from wayscope.base.registry import spelling
from wayscope.lab.spec.measures import RESERVED
from wayscope.lab.spec.study import Settings
from wayscope.lab.spec.vocabulary import own_readers
from wayscope.plugins.catalogue import loaded
from wayscope.plugins.messages import Plugin
from wayscope.search.config import algorithm_of, heuristic_of, parse_method
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.problem import Algorithm
from wayscope.world.agent import SolverConfig

TIMING_NOTE = "A plug-in runs as interpreted Python, so compare its counts with the others', and not its times."


def plugins_for(settings: Settings, method: SolverConfig) -> tuple[Plugin, ...]:
    if not (plugins := loaded()):
        return ()
    used = [entry for entry in _entries(settings, method) if entry.plugin]
    taken = {spelling(name) for name in (*own_readers(), *RESERVED, "trap_penalty")}
    for entry in used:
        for parameter in entry.parameters:
            if spelling(parameter.name) in taken:
                clash = f"the parameter '{parameter.name}' of '{entry.name}' is a study's setting or column too"
                raise WayscopeError(f"{plugins[entry.plugin].name}: {clash}: give it another name")
    return tuple(plugins[path] for path in dict.fromkeys(entry.plugin for entry in used))


def _entries(settings: Settings, method: SolverConfig) -> Iterator[Algorithm | Heuristic | Planner]:
    lists = (settings.get(name) for name in ("team", "racers"))
    for one in (method, *(parse_method(text) for texts in lists if isinstance(texts, tuple) for text in texts)):
        yield from (algorithm_of(one), heuristic_of(one))
    if "planner" in settings:
        yield PLANNERS[settings["planner"]]
