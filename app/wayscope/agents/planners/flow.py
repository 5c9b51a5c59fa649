"""A direction map: for each cell, a vector that has learnt which way agents move through it."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.graph import NOWHERE, Graph
from wayscope.base.compiled import helper, kernel, u
from wayscope.world.grid import Floats, Grid, Ints

LEARNING_RATE = 0.5


class Flow(NamedTuple):
    weight: float  # with 0 the flow costs nothing, and no headings are needed
    headings: Floats  # [cell]: (x, y), no longer than 1
    directions: Floats  # [move]: (x, y), of length 1


def blank_flow(grid: Grid, cells: int, weight: float) -> Flow:
    slant = np.exp(1j * np.pi / 3) if grid.kind == "hex" else 1j  # where the second axial coordinate points
    directions = np.array([q + r * slant for q, r in grid.steps])
    directions /= abs(directions)
    return Flow(float(weight), np.zeros((cells, 2)), np.column_stack([directions.real, directions.imag]))


@helper
def cost_factor(flow: Flow, cell: int, move: int, entered: int) -> float:
    """From 1, with the flow of both cells, to 1 + weight, against it."""
    if flow.weight == 0:
        return 1.0
    agreement = 0.0
    for axis in range(2):
        agreement += (flow.headings[u(cell), axis] + flow.headings[u(entered), axis]) * flow.directions[u(move), axis]
    return 1 + flow.weight * (2 - agreement) / 4


@kernel
def learn(graph: Graph, flow: Flow, views: Ints, cells: Ints, entered: Ints) -> None:
    """Each move turns the headings of the cell left and the cell entered toward its own direction."""
    for place in range(len(cells)):
        move = NOWHERE if cells[place] == NOWHERE else graph.move_between(views[place], cells[place], entered[place])
        if move != NOWHERE:
            for cell in (cells[place], entered[place]):
                for axis in range(2):
                    flow.headings[cell, axis] += LEARNING_RATE * (
                        flow.directions[move, axis] - flow.headings[cell, axis]
                    )
