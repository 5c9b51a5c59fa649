"""Whether the cell that a step expanded was tied with others, and which rule chose it."""

import numpy as np

from wayscope.base.prose import Prose, counted, prose
from wayscope.explain.happenings import CLOSED, happening_of
from wayscope.explain.keys import is_by_chance
from wayscope.search.ranking import all_rounded
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate

MOST_COUNTED = 100


def step_sentence(replay: Replay) -> Prose:
    """The narration of this moment, plus a sentence on the tie if the expanded cell tied with others."""
    return (*narrate(replay), *_tie_sentence(replay))


def _tie_sentence(replay: Replay) -> Prose:
    trace = replay.trace
    if replay.step == 0 or not trace.narration.knows_order or is_by_chance(trace):
        return ()
    taken = int(trace.step_ends[replay.step - 1])
    is_between_steps = replay.line_step is None
    has_just_taken = replay.line_step == (taken, replay.acting_line_step(taken))
    if happening_of(replay.kind(taken)) != CLOSED or not (is_between_steps or has_just_taken):
        return ()
    with replay.at_step(replay.step - 1):
        rivals = _count_tied(replay, taken) - 1
    if rivals < 1:
        return ()
    others = counted(rivals, "other") if rivals < MOST_COUNTED else f"{MOST_COUNTED} or more others"
    return prose(" It <b>tied</b> with {others}, and {rule}.", others=others, rule=trace.view.tie_rule(trace))


def _count_tied(replay: Replay, taken: int) -> int:
    """How many entries of the open list have the best key, when the event `taken` is about to happen."""
    entries = replay.trace.view.candidates(replay, taken, MOST_COUNTED + 1)
    parts = replay.trace.view.sort_key(replay, entries)
    if not len(entries) or parts[0].is_step_joined:  # a queue or a stack has no ties
        return 0
    keys = np.array([all_rounded(np.asarray(part.values, float)) for part in parts])
    return int((keys == keys[:, :1]).all(axis=0).sum())
