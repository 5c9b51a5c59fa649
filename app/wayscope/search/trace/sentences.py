"""The sentence that explains a moment of a replay, filled in from the algorithm's narration."""

import numpy as np

from wayscope.base.prose import Prose, Span, counted, figure, prose
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT


def narrate(replay: Replay) -> Prose:
    if replay.line_step or replay.step == 0:
        event, line_step = replay.current_line_step
        return prose(replay.kind(event).line_steps[line_step].sentence, **event_values(replay, event))
    first, *rest = replay.events_of_step().tolist()
    sentence = prose(replay.kind(first).step_sentence, **event_values(replay, first))
    tallies = []
    for number, kind in enumerate(replay.trace.narration.kinds):
        if kind.tally and (count := int(np.count_nonzero(replay.trace.kinds[rest] == number))):
            tallies.append(prose(kind.tally, count=count, neighbours=counted(count, "neighbour")))
    if not tallies:
        return (*sentence, Span(replay.trace.narration.quiet_step)) if rest else sentence
    for place, tally in enumerate(tallies):
        sentence += (Span(", " if place else " "), *tally)
    return (*sentence, Span("."))


def event_values(replay: Replay, event: int) -> dict[str, str]:
    """What a narration's sentences may say of an event."""
    trace = replay.trace
    weight, previous = trace.ranking.h_weight, int(trace.previous[event])
    g, h, f = figure(trace.g[event]), figure(trace.h[event]), figure(trace.ranks(np.array([event]))[0])
    times = "" if weight == 1 else f"{figure(weight)} × "
    return {
        "cell": str(trace.cell(trace.states[event])),
        "parent": str(trace.cell(trace.parents[event])),
        "g": g,
        "h": h,
        "f": f,
        "f_sum": f"f = g + {times}h = {g} + {times}{h} = {f}",
        "old_g": figure(trace.g[previous]) if previous != NO_EVENT else "∞",
        "open_cells": counted(_open_before_step(replay), "open node" if trace.grid.kind == "graph" else "open cell"),
    } | trace.view.values(replay, event)


def _open_before_step(replay: Replay) -> int:
    trace, events = replay.trace, replay.events_of_step()
    marks, previous = trace.marks(events), trace.previous[events]
    was_open = (previous != NO_EVENT) & (trace.marks(previous) == Mark.OPEN)
    leaves = (marks == Mark.CLOSED) | (marks == Mark.CLEARED)
    gained = np.count_nonzero((marks == Mark.OPEN) & ~was_open) - np.count_nonzero(leaves & was_open)
    return replay.open_count() - int(gained)
