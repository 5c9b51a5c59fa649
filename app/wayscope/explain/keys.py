"""What each algorithm orders its open list by, before any tie rule: a key of one or more parts."""

from typing import NamedTuple

import numpy as np

from wayscope.explain.happenings import steps_of
from wayscope.search.algorithms.idastar import IdaStarView
from wayscope.search.algorithms.lpa.narration import LpaView
from wayscope.search.algorithms.pareto.narration import ParetoView
from wayscope.search.algorithms.resources.priced import RISK_FIRST, PricedView
from wayscope.search.algorithms.spacetime.hits_ahead import all_after
from wayscope.search.algorithms.spacetime.spacetime import SpaceTimeView
from wayscope.search.heuristics.alt import LandmarkView
from wayscope.search.ranking import LIFO
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace
from wayscope.search.trace.view import TraceView
from wayscope.world.grid import Floats, Ints

JOINED = "step joined"


class KeyPart(NamedTuple):
    name: str
    values: Floats  # one for each event
    highest_first: bool = False


def own_lens(trace: Trace) -> TraceView:
    """The algorithm's, even if the heuristic has wrapped it."""
    lens: TraceView | LandmarkView = trace.view
    return lens.inner if isinstance(lens, LandmarkView) else lens


def is_by_chance(trace: Trace) -> bool:
    """Whether its open list may pass over the best entry that it holds."""
    lists = trace.lists
    return bool(lists and lists.uses and not (lists.open_list.exact or lists.open_list.loses_entries))


def key_parts(replay: Replay, events: Ints) -> list[KeyPart]:
    """The keys of the entries that `events` made. A later part decides only where the earlier ones are equal."""
    trace, lens = replay.trace, own_lens(replay.trace)
    g, h, ranking = trace.g[events], trace.h[events], trace.ranking
    if isinstance(lens, LpaView):
        return _repair_key(replay, lens, events)
    if isinstance(lens, IdaStarView):
        return [KeyPart(JOINED, steps_of(trace, events).astype(float), True), KeyPart("h", h)]
    if isinstance(lens, ParetoView):
        labels = lens.nodes[trace.notes[events]]
        return [
            KeyPart(f"{name} at best", labels[f"g{place + 1}"] + lens.least[place, labels["cell"]])
            for place, name in enumerate(lens.names)
        ]
    if isinstance(lens, SpaceTimeView):
        nodes = lens.nodes[trace.notes[events]]
        hits = nodes["first"] + all_after(lens.bound, nodes["cell"], nodes["tick"])
        return [KeyPart("hits at best", hits.astype(float)), KeyPart("f", g + h)]
    if isinstance(lens, PricedView) and lens.pricing.rule == RISK_FIRST:
        return [KeyPart("hazard", lens.nodes["first"][trace.notes[events]]), KeyPart("f", g + h)]
    if not (ranking.g_weight or ranking.h_weight):  # the order of one step's neighbours is a mere tie rule
        return [KeyPart(JOINED, steps_of(trace, events).astype(float), ranking.tie == LIFO)]
    name = "f" if ranking.g_weight and ranking.h_weight else trace.narration.rank
    return [KeyPart(name, ranking.g_weight * g + ranking.h_weight * h)]


def _repair_key(replay: Replay, lens: LpaView, events: Ints) -> list[KeyPart]:
    """Of equal keys, the cells whose g is too low go first, by that g."""
    trace, heuristic = replay.trace, lens.toward(int(lens.walk[lens.tick(replay)]))
    g, rhs = trace.g[events], trace.h[events]
    h = np.array([heuristic.estimate(cell) for cell in trace.states[events].tolist()], float)
    return [KeyPart("key", np.minimum(g, rhs) + h), KeyPart("too-low g", np.where(rhs < g, np.inf, g))]
