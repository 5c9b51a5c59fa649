"""The registry of planners, in the order of the menu."""

from wayscope.agents.planners.independent import INDEPENDENT
from wayscope.agents.planners.lacam import LACAM
from wayscope.agents.planners.pibt import PIBT
from wayscope.agents.planners.wait import WAIT
from wayscope.base.registry import Registry

PLANNERS = Registry(
    "planner",
    [
        INDEPENDENT,
        WAIT,
        PIBT,
        LACAM,
    ],
)
