"""Where a run's agents walk, wait and take trap hits, counted for each cell."""

import numpy as np

from wayscope.agents.plan import Plan
from wayscope.world.grid import Floats
from wayscope.world.scorer import trap_hit_ticks

# Each one's title, and what it counts.
RUN_HEATS = {
    "traffic": ("Traffic", "Moves into each cell"),
    "waits": ("Waits", "Ticks that agents on their way spend standing on each cell"),
    "trap-hits": ("Trap hits", "Trap hits on each cell"),
}


def counts_over(plan: Plan, name: str) -> Floats:
    """[y, x], over the whole run."""
    world, counted = plan.log.world, []
    for place, agent in enumerate(plan.agents):
        cells = agent.path @ np.array([1, world.width])
        if name == "trap-hits":
            counted.append(cells[trap_hit_ticks(world, agent.path)])
        elif name == "traffic":
            counted.append(cells[1:][cells[1:] != cells[:-1]])
        elif place not in plan.log.stranded:
            own = cells if agent.steps is None else cells[: agent.steps + 1]
            counted.append(own[1:][own[1:] == own[:-1]])
    cells = np.concatenate([np.empty(0, np.int64), *counted])
    return np.bincount(cells, minlength=world.kinds.size).reshape(world.kinds.shape).astype(float)
