"""Places for the nodes of a small graph, by stress majorization (Gansner, Koren and North 2004).

Two nodes are drawn about as far apart as there are edges between them.
"""

import numpy as np

from wayscope.world.grid import Floats, Ints

MOST_LAID_OUT = 500
EDGE_LENGTH = 3.5  # in cells, of which a node is about one across
ROUNDS = 80


def laid_out(points: Floats, ends: Ints) -> Floats:
    """`points` with a place for each that is NaN. The others stay where they are."""
    count = len(points)
    wanted = EDGE_LENGTH * _edges_between(count, ends)
    is_free = np.isnan(points[:, 0])
    turns = np.arange(count) * 2.4  # so that no two begin on one spot
    scatter = 0.1 * np.column_stack([np.cos(turns), np.sin(turns)])
    first = _by_main_axes(wanted) if is_free.all() else points[~is_free].mean(axis=0)
    points = np.where(is_free[:, None], first + scatter, points)
    weights = 1 / np.where(wanted > 0, wanted, np.inf) ** 2
    for _ in range(ROUNDS if count > 1 else 0):
        apart = np.hypot(*(axis[:, None] - axis for axis in points.T))
        pushes = weights * wanted / np.maximum(apart, 1e-9)
        moved = ((weights - pushes) @ points + pushes.sum(axis=1)[:, None] * points) / weights.sum(axis=1)[:, None]
        points = np.where(is_free[:, None], (points + 3 * moved) / 4, points)
    return np.asarray(points.round(2))


def _edges_between(count: int, ends: Ints) -> Floats:
    """The fewest, either way, by Floyd and Warshall. Nodes that nothing joins count as just beyond the farthest."""
    hops = np.full((count, count), np.inf, np.float32)
    hops[ends[:, 0], ends[:, 1]] = hops[ends[:, 1], ends[:, 0]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        np.minimum(hops, hops[:, [via]] + hops[[via]], out=hops)
    return np.where(np.isinf(hops), hops[np.isfinite(hops)].max() + 1, hops).astype(float)


def _by_main_axes(distances: Floats) -> Floats:
    """Classical scaling. The longest extent runs across, with the first node at its left."""
    squares = distances**2
    values, vectors = np.linalg.eigh(
        (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()) / 2
    )
    points = (vectors * np.sqrt(values.clip(0))).take([-1, -2], axis=1, mode="wrap")
    return np.asarray(points * np.where(points[0] > 0, -1, 1))
