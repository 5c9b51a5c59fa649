"""A node of the constraint tree."""

from dataclasses import dataclass

from wayscope.agents.planners.cbs.low_level_solver import AgentPath, Conflict


@dataclass(slots=True, eq=False)
class ConstraintNode:
    paths: list[AgentPath]  # each with its agent's constraints
    conflicts: list[Conflict]
    cost: int
    bound: int  # no plan beneath it costs less
    is_estimated: bool = False
