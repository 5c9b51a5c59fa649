"""Wayscope: pathfinding on square, isometric and hex grids.

The names in `__all__` are the public Python API. The modules beneath are not, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from wayscope.base.errors import WayscopeError
from wayscope.base.version import __version__

if TYPE_CHECKING:
    from wayscope.agents.plan import AgentPlan, Plan
    from wayscope.api import export, flow_field, load, race, reachable, run, save, solve, solve_many
    from wayscope.crowd import Crowd
    from wayscope.plugins.catalogue import load_plugin
    from wayscope.plugins.decorators import algorithm, heuristic, planner
    from wayscope.races.race import Race, Racer
    from wayscope.replanner import Replanner
    from wayscope.search.fields import FlowField
    from wayscope.search.result import Result
    from wayscope.warming import warm
    from wayscope.world.graphs.graph import Graph
    from wayscope.world.map import Map

__all__ = [
    "AgentPlan",
    "Crowd",
    "FlowField",
    "Graph",
    "Map",
    "Plan",
    "Race",
    "Racer",
    "Replanner",
    "Result",
    "WayscopeError",
    "__version__",
    "algorithm",
    "export",
    "flow_field",
    "heuristic",
    "load",
    "load_plugin",
    "planner",
    "race",
    "reachable",
    "run",
    "save",
    "show",
    "solve",
    "solve_many",
    "warm",
]

_HOMES = {
    "agents.plan": ("AgentPlan", "Plan"),
    "races.race": ("Race", "Racer"),
    "api": ("export", "flow_field", "load", "race", "reachable", "run", "save", "solve", "solve_many"),
    "plugins.catalogue": ("load_plugin",),
    "plugins.decorators": ("algorithm", "heuristic", "planner"),
    "crowd": ("Crowd",),
    "replanner": ("Replanner",),
    "search.fields": ("FlowField",),
    "search.result": ("Result",),
    "warming": ("warm",),
    "world.graphs.graph": ("Graph",),
    "world.map": ("Map",),
}

if not TYPE_CHECKING:  # a checker would take any misspelt name for one of these

    def __getattr__(name):
        """The engine loads on first use, so that the command can catch a Ctrl+C that comes while it does."""
        for module, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"{__name__}.{module}"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


def show(world: "Map") -> None:
    """Open a map in the window, and return when the window is closed."""
    from wayscope.api import checked_map
    from wayscope.ui.launch import open_window  # pygame loads only for those who want a window

    open_window(world=checked_map(world))
