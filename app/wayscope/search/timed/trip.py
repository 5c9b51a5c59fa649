"""What the two loops over (cell, tick) states share: their question, their counts and their events.

The loops themselves stay apart, so that the search round traps pays for no prices and no chances.
"""

from typing import NamedTuple

from wayscope.base.compiled import helper, u, wide
from wayscope.search.best_first import EXPANSIONS
from wayscope.search.lattice import MOST_MOVES
from wayscope.search.recorder import Recorder
from wayscope.search.timed.states import NONE, TimedStates
from wayscope.world.grid import Ints

# The kinds of event. Each is annotated with its node.
STARTED, EXPANDED, ARRIVED, OPENED, WAITED, IMPROVED = range(6)

LAST_NODE = 2  # a place in `counts`, beside those of the best-first loop
WAIT = MOST_MOVES  # tried as one more move


class Trip(NamedTuple):
    start: int
    goal: int
    counts: Ints


@helper
def note_expansion(trip: Trip, states: TimedStates, recorder: Recorder, current: int, h: float) -> None:
    """Count it and record it. The event has no parent after a wait, as there is no move to draw."""
    trip.counts[EXPANSIONS] += 1
    trip.counts[LAST_NODE] = current
    node = states.nodes[u(current)]
    cell, parent = wide(node["cell"]), wide(node["parent"])
    came_from = cell if parent == NONE else wide(states.nodes[u(parent)]["cell"])
    kind = ARRIVED if cell == trip.goal else EXPANDED
    recorder.note(kind, cell, NONE if came_from == cell else came_from, node["g"], h)
    recorder.annotate(current)
