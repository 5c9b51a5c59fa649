"""The registry of planners, in the order of the menu."""

from wayscope.agents.planners.auto.auto import AUTO
from wayscope.agents.planners.ca import CA, HCA
from wayscope.agents.planners.cbs.cbs import CBS
from wayscope.agents.planners.direction_map import DIRECTION_MAP
from wayscope.agents.planners.independent import INDEPENDENT
from wayscope.agents.planners.lacam import LACAM
from wayscope.agents.planners.pibt import PIBT
from wayscope.agents.planners.priority_wait import PRIORITY_WAIT
from wayscope.agents.planners.repair import REPAIR
from wayscope.agents.planners.wait import WAIT
from wayscope.agents.planners.whca import WHCA
from wayscope.base.registry import Registry

PLANNERS = Registry(
    "planner",
    [
        AUTO,
        PRIORITY_WAIT,
        CA,
        HCA,
        WHCA,
        DIRECTION_MAP,
        CBS,
        PIBT,
        LACAM,
        INDEPENDENT,
        WAIT,
        REPAIR,
    ],
)
