"""Wayscope: pathfinding on square, isometric and hex grids.

The names in `__all__` are the public Python API. The modules beneath are not, and may change.
"""

from wayscope.agents.plan import AgentPlan, Plan
from wayscope.agents.race import Race, Racer
from wayscope.api import checked_map as _checked_map
from wayscope.api import export, load, race, run, save, solve, solve_many
from wayscope.base.errors import WayscopeError
from wayscope.base.version import __version__
from wayscope.plugins.catalogue import load_plugin
from wayscope.plugins.decorators import algorithm, heuristic, planner
from wayscope.replanner import Replanner
from wayscope.search.result import Result
from wayscope.world.map import Map

__all__ = [
    "AgentPlan",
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
    "heuristic",
    "load",
    "load_plugin",
    "planner",
    "race",
    "run",
    "save",
    "show",
    "solve",
    "solve_many",
]


def show(world: Map) -> None:
    """Open a map in the window, and return when the window is closed."""
    from wayscope.ui.launch import open_window  # pygame loads only for those who want a window

    open_window(world=_checked_map(world))
