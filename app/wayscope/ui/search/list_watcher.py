"""Keeps a picture of the open list in step with a replay. What could cost a frame is done off the frame loop."""

from dataclasses import dataclass
from functools import partial

from wayscope.search.open_lists.entry import Counts
from wayscope.search.open_lists.playback import Moment, Playback
from wayscope.search.open_lists.supply import Supply
from wayscope.search.replay import Replay
from wayscope.search.trace import NO_EVENT, Trace
from wayscope.ui.search.open_table import next_out
from wayscope.ui.warming import warm_playback
from wayscope.ui.worker import Progress, Worker
from wayscope.world.grid import Ints

MOST_EVENTS_IN_A_FRAME = 20_000


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It holds its trace, so it can stay on show until the next recording's is ready."""

    trace: Trace
    events_done: int
    events_of_step: Ints
    next_out: int
    playback: Playback
    moments: list[Moment]
    counts: Counts


class ListWatcher:
    def __init__(self) -> None:
        self.worker: Worker[Snapshot] = Worker()
        self.snapshot: Snapshot | None = None

    def rest(self) -> None:
        self.snapshot = None
        self.worker.forget()
        self.worker.collect()

    def follow(self, replay: Replay, lists: Supply) -> None:
        self.snapshot = self.worker.collect() or self.snapshot
        trace, done, events = replay.trace, replay.events_done, replay.events_of_step()
        last = self.snapshot if self.snapshot and self.snapshot.trace is trace else None
        if self.worker.busy or (last and last.events_done == done and len(last.events_of_step) == len(events)):
            return
        take = partial(_snapshot, trace, done, events, NO_EVENT if done == len(trace) else next_out(replay))
        if last is None:
            self.worker.submit(lambda progress: take(_playback(lists, progress)))
        elif done - last.events_done * (done >= last.events_done) <= MOST_EVENTS_IN_A_FRAME:  # going back starts over
            self.snapshot = take(last.playback)
        else:
            self.worker.submit(lambda _: take(last.playback))


def _playback(lists: Supply, progress: Progress) -> Playback:
    progress.load(warm_playback, lists.open_list.name)
    return Playback(lists)


def _snapshot(trace: Trace, done: int, events_of_step: Ints, next_event: int, playback: Playback) -> Snapshot:
    return Snapshot(trace, done, events_of_step, next_event, playback, *playback.at(done))
