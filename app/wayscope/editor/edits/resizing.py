"""Resizing and cropping a map."""

from dataclasses import replace

import numpy as np

from wayscope.base.limits import check_map_size
from wayscope.editor.edits.level_edits import carried
from wayscope.editor.tools.area import Box
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Grid
from wayscope.world.map import Map
from wayscope.world.origin import Origin
from wayscope.world.terrain import WALL_COST
from wayscope.world.traps import Traps

OTHER_PARITY = {"odd-r": "even-r", "even-r": "odd-r", "odd-q": "even-q", "even-q": "odd-q"}


def anchored_box(world: Map, width: int, height: int, anchor: Cell) -> Box:
    """The map's new edges. Each part of `anchor` is 0, 1 or 2, to keep the map at the start, the middle or the end."""
    check_map_size(width, height)
    # Rounded toward zero, so that growing and then shrinking about the middle gives the same map.
    return Box(int((world.width - width) * anchor[0] / 2), int((world.height - height) * anchor[1] / 2), width, height)


def grid_within(grid: Grid, box: Box) -> Grid:
    """The grid after cropping to `box`. If odd rows or columns become even, the layout flips to keep the same shape."""
    flips = grid.layout and grid.parity(box.left, box.top)
    return grid.changed(layout=OTHER_PARITY[grid.layout or ""]) if flips else grid


def ground_within(world: Map, box: Box) -> Map:
    """The part of the map within `box`, without its agents. Cells outside the old map are plain ground."""
    x, y = (world.cells(world.traps.cells) - (box.left, box.top)).T
    kept = (x >= 0) & (x < box.width) & (y >= 0) & (y < box.height)
    heights = box.cut_from(world.heights) if world.level.has_heights else world.level.heights
    return world.changed(
        level=carried(
            world.level, heights, lambda cell: (cell[0] - box.left, cell[1] - box.top) if box.contains(cell) else None
        ),
        kinds=box.cut_from(world.kinds),
        geometry=grid_within(world.geometry, box),
        traps=Traps((y * box.width + x)[kept], world.traps.timings[kept]),
        resources=tuple(replace(one, cells=box.cut_from(one.cells)) for one in world.resources),
        origin=world.origin and _origin_within(world.origin, box),
        agents=(),
    )


def _origin_within(origin: Origin, box: Box) -> Origin:
    terrain = origin.terrain and replace(origin.terrain, kinds=box.cut_from(origin.terrain.kinds))
    return replace(origin, corner=(origin.corner[0] + box.left, origin.corner[1] + box.top), terrain=terrain)


def agents_cut_off(world: Map, box: Box) -> tuple[list[Agent], list[Agent]]:
    """The agents with one end outside `box`, and those with both ends outside."""
    inside = [(agent, box.contains(agent.start) + box.contains(agent.goal)) for agent in world.agents]
    return [agent for agent, ends in inside if ends == 1], [agent for agent, ends in inside if not ends]


def resized(world: Map, box: Box) -> Map:
    """The map resized to `box`.

    An agent whose start and goal are both outside is removed. If only one is, it moves to the nearest free cell.
    """
    check_map_size(box.width, box.height)
    ground, agents = ground_within(world, box), []

    def shifted(cell: Cell) -> Cell:
        return cell[0] - box.left, cell[1] - box.top

    starts = {shifted(agent.start) for agent in world.agents}
    for agent in world.agents:
        start, goal = shifted(agent.start), shifted(agent.goal)
        if not ground.contains(start) and ground.contains(goal):
            start = nearest_free(ground.as_seen_by(agent), start, starts) or start
            starts.add(start)
        elif ground.contains(start) and not ground.contains(goal):
            goal = nearest_free(ground.as_seen_by(agent), goal, set()) or goal
        if ground.contains(start) and ground.contains(goal):
            others = tuple(filter(ground.contains, map(shifted, agent.other_goals)))
            agents.append(replace(agent, start=start, goal=goal, other_goals=others))
    return ground.changed(agents=tuple(agents))


def nearest_free(world: Map, cell: Cell, taken: set[Cell]) -> Cell | None:
    """The free cell nearest to `cell`, which may be off the map, that is not in `taken`."""
    x = min(max(cell[0], 0), world.width - 1)
    y = min(max(cell[1], 0), world.height - 1)
    reach = 1
    while reach < 4 * max(world.width, world.height):
        rows, columns = Box.between((x - reach, y - reach), (x + reach, y + reach)).slices
        is_free = world.legend.costs[world.kinds[rows, columns]] < WALL_COST
        free = np.argwhere(is_free)[:, ::-1] + (columns.start, rows.start)
        for place in np.argsort(((free - (x, y)) ** 2).sum(axis=1), kind="stable"):
            if (found := (int(free[place, 0]), int(free[place, 1]))) not in taken:
                return found
        reach *= 4
    return None
