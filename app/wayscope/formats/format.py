"""What a file format declares, what its reader and writer are given and return, and what a format leaves out."""

from collections.abc import Callable, Mapping, Sized
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wayscope.base.errors import WayscopeError, listed
from wayscope.base.prose import counted
from wayscope.base.registry import Entry
from wayscope.formats.legend.applying import ValueLegend
from wayscope.formats.legend.given import Meanings, read_legend
from wayscope.formats.parsing.source import Source
from wayscope.world.agent import SolverConfig, default_name
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map


@dataclass(frozen=True)
class ReadOptions:
    """The user's options for reading a file, with None for those not given. Each is a flag and a keyword of `load`."""

    agents: int | None = None  # how many of a scenario's rows become agents
    legend: Meanings | None = None  # what the file's values mean
    wall: str | None = None  # one more value, which means a wall
    walls: tuple[str, ...] | None = None  # where a Tiled map's walls come from, each such as "layer:Collision"
    costs: tuple[str, ...] | None = None  # and its costs, each such as "property:cost"
    threshold: float | None = None  # in a picture, a pixel darker than this, from 0 to 1, is dark
    cell: int | None = None  # in a picture, the side of a cell in pixels
    level: str | None = None  # of an LDtk project

    @property
    def meanings(self) -> Meanings:
        """`legend` and `wall` together."""
        return read_legend(self.legend, self.wall)


@dataclass(frozen=True)
class Reading:
    """What a reader returns."""

    world: Map
    notes: tuple[str, ...] = ()  # sentences on what was guessed or left out, and how to say otherwise
    options: ReadOptions = field(default_factory=ReadOptions)  # as given, with the guesses filled in
    companions: tuple[Path, ...] = ()  # other files that the map was read from
    legend: ValueLegend | None = None  # of a grid of values: each with the meaning that it was given


@dataclass(frozen=True)
class Target:
    """Where a writer's file will go."""

    path: Path
    routes: Callable[[], list[Ints]]  # plans for the map's agents: for each, an (n, 2) array of one cell a tick


@dataclass(frozen=True)
class Writing:
    """What a writer returns."""

    data: bytes
    left_out: tuple[str, ...] = ()  # of the map, each a phrase such as "3 traps"
    beside: Mapping[str, bytes] = field(default_factory=dict)  # more files for the same folder, by name
    notes: tuple[str, ...] = ()  # sentences on what was done


@dataclass(frozen=True, kw_only=True, eq=False)
class Format(Entry):
    extensions: tuple[str, ...]
    recognises: Callable[[Source], bool] = lambda _: False  # by content alone
    is_binary: bool = False  # so the formats of text are not asked whether they recognise it
    levels: Callable[[Source], list[str]] | None = None  # the names that the option `level` may have
    read: Callable[[Source, ReadOptions], Reading] | None = None
    options: tuple[str, ...] = ()  # the fields of ReadOptions that `read` uses; the others are refused
    write: Callable[[Map, Target], Writing] | None = None
    writes: tuple[str, ...] = ()  # the extensions that choose it for writing
    holds: tuple[str, ...] = ("grid",)  # the kinds of map that it can be written for: a "grid", a "graph" or both

    def takes(self, world: Map) -> bool:
        return ("graph" if world.network else "grid") in self.holds


def check_name(entry: Format, path: Path) -> None:
    """Refuse to write a file whose extension does not match its format."""
    if not path.name.lower().endswith(entry.writes):
        raise WayscopeError(f"the name of the {entry.title} must end in {listed(entry.writes)}, unlike {path.name}")


def _rules_of(world: Map) -> str:
    usual = Grid().changed(world.grid, world.layout)
    rules = {"moves": world.moves, "corners": world.corners, "diagonal": world.diagonal}
    unusual = [f"{name} {value}" for name, value in rules.items() if value != getattr(usual, name)]
    return f"the rules of movement ({', '.join(unusual)})" if unusual else ""


def _has_own_settings(world: Map) -> bool:
    return any(
        one.method != SolverConfig() or one.priority or one.costs or one.rates or one.body or one.other_goals
        for one in world.agents
    )


def _has_set_up(world: Map) -> bool:
    planning = world.settings.scheme, world.settings.planner, world.settings.at_goal, world.settings.params
    return any(
        (*planning, world.settings.ticks, world.settings.racers, world.settings.race_rules, world.distance_rate != 1)
    )


def _count_of(things: Sized, noun: str) -> str:
    return counted(len(things), noun) if len(things) else ""


LEVEL_PARTS = ("heights", "fences", "one_way", "portals")
# For each part of a map: a phrase that names it, or "" if this map does not have it.
PARTS: dict[str, Callable[[Map], str]] = {
    "grid": lambda world: f"the {world.grid} grid" if world.grid != "square" else "",
    "rules": _rules_of,
    "costs": lambda world: "the terrain costs" if world.cost_range != (1.0, 1.0) else "",
    "terrain names": lambda world: "the names of terrains" if any(one.name for one in world.legend.terrains) else "",
    "heights": lambda world: "the heights" if world.level.has_heights else "",
    "fences": lambda world: _count_of(world.level.fences, "fence"),
    "one_way": lambda world: _count_of(world.level.one_way, "one-way edge"),
    "portals": lambda world: _count_of(world.level.portals, "portal"),
    "traps": lambda world: _count_of(world.traps, "trap"),
    "resources": lambda world: _count_of(world.resources, "resource"),
    "agents": lambda world: _count_of(world.agents, "agent"),
    "agent settings": lambda world: "the agents' own settings" if _has_own_settings(world) else "",
    "moving goals": lambda world: "the patrols and chases" if world.is_live else "",
    "set-up": lambda world: "the set-up of planning and racing" if _has_set_up(world) else "",
    "description": lambda world: "the description" if world.description else "",
}


def agent_names(world: Map) -> tuple[str, ...]:
    """The note that names are left out, for a format that only numbers its agents."""
    named = any(agent.name != default_name(number) for number, agent in enumerate(world.agents, 1))
    return ("the agents' names",) if named else ()


def left_out(world: Map, *held: str) -> tuple[str, ...]:
    """Phrases for the parts of a map that a format cannot hold. `held` names the PARTS not to report."""
    wanted = [
        name
        for name in PARTS
        if name not in held and (name not in ("agent settings", "moving goals") or "agents" in held)
    ]
    return tuple(words for name in wanted if (words := PARTS[name](world)))


def left_out_of_graph(world: Map, *held: str) -> tuple[str, ...]:
    """As `left_out`. `held` may name "names", "lone nodes", "positions" and "table"."""
    network = world.network
    assert network
    lone = len(network.names) - len(np.unique(network.ends))
    parts = {
        "names": "the nodes' names",
        "lone nodes": f"{counted(lone, 'node')} with no edge" if lone else "",
        "positions": "" if np.isnan(network.positions).all() else "the nodes' positions",
        "table": "the table of h" if network.has_table else "",
    }
    own = (words for name, words in parts.items() if words and name not in held)
    return (*own, *left_out(world, "grid", "rules", "costs"))
