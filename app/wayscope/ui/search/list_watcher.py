"""Keeps a picture of the open list in step with a replay. Its playback is made off the frame loop."""

from dataclasses import dataclass

from wayscope.search.open_lists.entry import Counts
from wayscope.search.open_lists.playback import Moment, Playback
from wayscope.search.open_lists.supply import Supply
from wayscope.search.replay import Replay
from wayscope.search.trace import Trace
from wayscope.ui.search.open_table import next_out
from wayscope.ui.worker import Worker
from wayscope.world.grid import Ints


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It holds its trace, so it can stay on show until the next recording's is ready."""

    trace: Trace
    events_done: int
    events_of_step: Ints
    next_out: int
    moments: list[Moment]
    counts: Counts


class ListWatcher:
    def __init__(self) -> None:
        self.worker: Worker[Playback] = Worker()
        self.snapshot: Snapshot | None = None
        self._playback: Playback | None = None
        self._moment: object = None

    def rest(self) -> None:
        self.snapshot = self._playback = None
        self.worker.forget()
        self.worker.collect()

    def follow(self, replay: Replay, lists: Supply) -> None:
        self._playback = self.worker.collect() or self._playback
        if self._playback is None or self._playback.supply is not lists:
            if not self.worker.busy:
                self.worker.submit(lambda _: Playback(lists))
            return
        last, moment = self.snapshot, (replay.trace, replay.step, replay.beat)
        if last is None or moment != self._moment:
            done, self._moment = replay.events_done, moment
            self.snapshot = Snapshot(
                replay.trace, done, replay.events_of_step(), next_out(replay), *self._playback.at(done)
            )
