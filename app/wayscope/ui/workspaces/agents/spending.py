"""What a plan or an agent pays beyond its moves, in a few words."""

from wayscope.agents.plan import AgentPlan, Plan
from wayscope.base.prose import counted
from wayscope.ui.panels.counters import brief_cost
from wayscope.world.map import Map


def has_spending(world: Map) -> bool:
    return bool(len(world.traps) or world.resources or world.distance_rate != 1)


def spending_words(world: Map, paid: Plan | AgentPlan) -> str:
    words = [counted(paid.trap_hits, "trap hit")] if len(world.traps) else []
    if paid.weighted_cost is not None and (world.resources or world.distance_rate != 1):
        words.append(f"weighted cost {brief_cost(paid.weighted_cost, 1)}")
    return " · ".join(words + [f"{name} {brief_cost(amount, 1)}" for name, amount in paid.resources.items()])
