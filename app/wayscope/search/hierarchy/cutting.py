"""Cuts a plan into legs, at every second cluster that it enters.

A leg may use any cell of the box round the clusters that it visits. So it need not pass the entrance in its middle,
which takes out most of the detours that entrances cause.
"""

import numpy as np

from wayscope.base.compiled import kernel
from wayscope.search.hierarchy.clusters import Clusters
from wayscope.search.hierarchy.legs import BOX, COLUMNS, GOAL, OTHER_BOX, START
from wayscope.world.grid import Ints

CROSSINGS_A_LEG = 2


def legs_along(clusters: Clusters, plan: Ints) -> Ints:
    legs = np.empty((len(plan), COLUMNS), np.int64)
    return legs[: _cut(clusters, plan, legs)]


@kernel
def _cut(clusters: Clusters, plan: Ints, legs: Ints) -> int:
    count, crossings, start = 0, 0, plan[0]
    box = last = clusters.box_of(clusters.cluster_at(start % clusters.width, start // clusters.width))
    for cell in plan:
        own = clusters.box_of(clusters.cluster_at(cell % clusters.width, cell // clusters.width))
        box = min(box[0], own[0]), min(box[1], own[1]), max(box[2], own[2]), max(box[3], own[3])
        crossings, last = crossings + (own != last), own
        if crossings == CROSSINGS_A_LEG or cell == plan[-1]:
            legs[count, START], legs[count, GOAL] = start, cell
            for side in range(len(box)):
                legs[count, BOX + side] = legs[count, OTHER_BOX + side] = box[side]
            count, crossings, start, box = count + 1, 0, cell, own
    return count
