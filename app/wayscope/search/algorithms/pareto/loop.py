"""Label setting in lexicographic order: NAMOA*-dr, which for two objectives is BOA*."""

from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.search.algorithms.pareto.labels import COMPARED, NONE, WAITING, Labels, Vector
from wayscope.search.algorithms.pareto.objectives import Tolls
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.trace.recorder import Recorder
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import Space

# The kinds of event. Each is annotated with its label; PASSED, which makes none, with the one being expanded.
STARTED, EXPANDED, ARRIVED, DROPPED, OPENED, PASSED = range(6)

EXPANSIONS, MOST_OPEN = range(2)  # places in `counts`
COMPARISONS_PER_EXPANSION = 64  # long lists of rivals use up the slice too, so that a slice stays short


@kernel(sliced=True)
def set_labels(
    start: int,
    goal: int,
    space: Space,
    edges: tuple[Ints, Floats],
    tolls: Tolls,
    least: Floats,
    labels: Labels,
    recorder: Recorder,
    counts: Ints,
    max_expansions: int,
) -> int:
    """Take up to `max_expansions` labels, and say why it stopped. Call it again to go on."""
    states, costs = edges
    labels.sizes[COMPARED] = 0
    while labels.sizes[WAITING]:
        if max_expansions <= labels.sizes[COMPARED] // COMPARISONS_PER_EXPANSION:
            return PAUSED
        if not (labels.has_room(space.most_edges) and recorder.has_room(space.most_edges + 1)):
            return NEEDS_ROOM
        label, max_expansions = labels.take_first(), max_expansions - 1
        node = labels.nodes[u(label)]
        cell, paid = wide(node["cell"]), (node["g1"], node["g2"], node["g3"])
        dominated = labels.is_dominated(cell, paid) or labels.is_dominated(goal, at_best(least, cell, paid))
        came_from = NONE if node["parent"] == NONE else wide(labels.nodes[u(node["parent"])]["cell"])
        kind = DROPPED if dominated else ARRIVED if cell == goal else EXPANDED
        recorder.note(kind, cell, came_from, paid[0], least[0, u(cell)])
        recorder.annotate(label)
        if dominated:
            continue
        labels.close_label(label)
        counts[EXPANSIONS] += 1
        if cell == goal:
            if labels.is_dominated(goal, at_best(least, start, (0.0, 0.0, 0.0))):  # no later route can spend less
                return FOUND
            continue

        for edge in range(space.successors(cell, states, costs)):
            there = states[edge]
            site = tolls.sites.site_of(cell, there)
            g = (
                paid[0] + tolls.added(0, costs[edge], site),
                paid[1] + tolls.added(1, costs[edge], site),
                paid[2] + tolls.added(2, costs[edge], site),
            )
            f = at_best(least, there, g)
            if not (labels.is_dominated(there, g) or labels.is_dominated(goal, f)):
                child = labels.open_label(there, label, g, f, node["walked"] + costs[edge])
                recorder.note(OPENED, there, cell, g[0], least[0, u(there)])
                recorder.annotate(child)
            elif recorder.wants_detail():
                recorder.note(PASSED, there, cell, g[0], least[0, u(there)])
                recorder.annotate(label)
        counts[MOST_OPEN] = max(counts[MOST_OPEN], labels.sizes[WAITING])
    return EXHAUSTED if labels.closed[u(goal)] == NONE else FOUND


@helper
def at_best(least: Floats, cell: int, g: Vector) -> Vector:
    """f: what has been paid, and the least that is left to pay, of each objective."""
    second = least[1, u(cell)] if len(least) > 1 else 0.0
    third = least[2, u(cell)] if len(least) > 2 else 0.0
    return g[0] + least[0, u(cell)], g[1] + second, g[2] + third
