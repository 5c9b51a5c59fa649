"""An algorithm, a heuristic and a planner. Try `wayscope --plugin examples/plugin.py`, and edit this as it runs."""

from heapq import heappop, heappush
from math import inf

import numpy as np

import wayscope as ws


@ws.algorithm("my-astar", title="My A*")
def my_astar(search, weight=1.0):
    """A* in plain Python."""
    g, done = {search.start: 0}, set()
    heap = [(0, search.start)]
    search.open(search.start, None, 0)
    while heap:
        _, n = heappop(heap)
        if n in done:
            continue
        done.add(n)
        search.close(n)
        if n == search.goal:
            return search.route_to(n)
        for m, cost in search.neighbours(n):
            if m not in done and g[n] + cost < g.get(m, inf):
                g[m] = g[n] + cost
                search.open(m, n, g[m])
                heappush(heap, (g[m] + weight * search.h(m), m))
                search.count("pushes")
        search.show(heap=len(heap))
    return None


@ws.heuristic("rings")
def rings(world, goal):
    """The rows or columns to the goal, at the cheapest terrain."""
    if world.grid == "graph":  # it has no rows, and `goal` is a name
        return lambda node: 0
    y, x = np.indices((world.height, world.width))
    crossed = np.maximum(abs(x - goal[0]), abs(y - goal[1]))
    most_in_one_move = 2 if world.grid == "iso" and world.layout else 1
    return crossed / most_in_one_move * world.costs.min()


@ws.planner("one-by-one", scheme="cooperative")
def one_by_one(job):
    """Each agent waits until the one before it has arrived."""
    standing, routes, tick = {agent.start for agent in job.agents}, [], 0
    for agent in job.agents:
        standing.remove(agent.start)
        ways, queue = {agent.start: [agent.start]}, [agent.start]
        for here in queue:  # breadth first, round those who stand still
            for cell, _ in job.neighbours(here, agent):
                if cell not in ways and cell not in standing:
                    ways[cell] = [*ways[here], cell]
                    queue.append(cell)
        if agent.goal not in ways:
            return None
        routes.append([agent.start] * tick + ways[agent.goal])
        tick = len(routes[-1])
        if not agent.leaves:
            standing.add(agent.goal)
    return routes
