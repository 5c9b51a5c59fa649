"""Refines a plan with Theta*, leg by leg. Each leg sets off at the tick on which the last one arrived."""

import numpy as np

from wayscope.search.best_first import ARRIVED, EXPANDED, NO_PARENT, OPENED
from wayscope.search.driver import FOUND, PAUSED
from wayscope.search.hierarchy.graph import Hierarchy
from wayscope.search.hierarchy.legs import BOX, GOAL, OTHER_BOX, START
from wayscope.search.query import Query
from wayscope.search.recorder import Recorder, with_room_for
from wayscope.search.theta.loop import PENALISED
from wayscope.search.theta.task import AnyAngleTask
from wayscope.world.grid import Ints
from wayscope.world.sight import walk_along

DROPPED = PENALISED + 1  # one more kind of event: a cell was still open when its leg ended


class StraightLegsTask:
    """With a `trap_penalty` of None it ignores traps."""

    def __init__(
        self, query: Query, _: Hierarchy, legs: Ints, recorder: Recorder, trap_penalty: float | None = None
    ) -> None:
        self.query, self.legs, self.theta = query, legs, AnyAngleTask(query, recorder, trap_penalty)
        self.waypoints = [legs[:1, START]]
        self._aim(0)

    @property
    def recorder(self) -> Recorder:
        return self.theta.recorder

    def advance(self, allowance: int) -> int:
        stop = self.theta.advance(allowance)
        if stop != FOUND:
            return stop
        self.waypoints.append(self.theta.waypoints()[1:])
        if len(self.waypoints) > len(self.legs):
            return FOUND
        if self.recorder.on:
            self._drop_open_cells()
        self._aim(self.theta.arrival_tick())
        return PAUSED

    def make_room(self) -> None:
        self.theta.make_room()

    def bytes_held(self) -> int:
        return self.theta.bytes_held()

    def work_done(self) -> int:
        return self.theta.work_done()

    def totals(self) -> tuple[int, int, int]:
        return self.theta.totals()

    def refined(self) -> tuple[Ints, Ints]:
        waypoints = np.concatenate(self.waypoints)
        return walk_along(self.query.world, waypoints)[0], waypoints

    def _aim(self, tick: int) -> None:
        leg = self.legs[len(self.waypoints) - 1].tolist()
        self.theta.aim(leg[START], leg[GOAL], tuple(leg[BOX:OTHER_BOX]), tick)
        self._first_event = int(self.recorder.size[0])

    def _drop_open_cells(self) -> None:
        events = slice(self._first_event, self.recorder.size[0])
        kinds, cells = self.recorder.kinds[events], self.recorder.states[events]
        for cell in np.setdiff1d(cells[kinds == OPENED], cells[(kinds == EXPANDED) | (kinds == ARRIVED)]).tolist():
            self.theta.recorder = with_room_for(self.recorder, 1, self.query.budget.trace_memory)
            self.recorder.note(DROPPED, cell, NO_PARENT, 0.0, 0.0)
