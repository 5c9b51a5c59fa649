"""Agents and racers name resources, in their rates and objectives. Those names follow a renaming or a deletion."""

import re
from collections.abc import Mapping
from dataclasses import replace

from wayscope.world.agent import Agent
from wayscope.world.map import Map

RACERS_OBJECTIVES = re.compile(r"(?<=objectives=).*?(?=,[^,]*=|$)", re.IGNORECASE)  # up to the next KEY=, if any


def with_mentions_moved(world: Map, moves: Mapping[str, str | None]) -> Map:
    """`moves` gives a resource's new name, or None if it is gone."""
    by_lower_case = {old.lower(): new for old, new in moves.items()}

    def moved(name: str) -> str | None:
        return by_lower_case.get(name.strip().lower(), name)

    def objectives(text: str) -> str:
        names = [new for old in re.split("[,+]", text) if (new := moved(old))]
        return "+".join(names) if len(names) > 1 else "auto"  # one alone is no trade-off

    def agent(old: Agent) -> Agent:
        rates = {new: rate for name, rate in old.rates.items() if (new := moved(name))}
        params = {key: objectives(value) if key == "objectives" else value for key, value in old.method.params.items()}
        return replace(old, rates=rates, method=replace(old.method, params=params))

    racers = (RACERS_OBJECTIVES.sub(lambda match: objectives(match[0]), racer) for racer in world.settings.racers)
    return world.changed(agents=tuple(map(agent, world.agents)), racers=tuple(racers))
