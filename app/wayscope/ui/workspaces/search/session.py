"""Keeps a recorded search up to date with the map, and its replay at the timeline's position."""

import math
from functools import partial

from wayscope.editor.background import BackgroundValue
from wayscope.editor.document import EditTracker
from wayscope.explain.breakpoints import Breakpoints, go_to_event, why_stopped
from wayscope.search.result import Result
from wayscope.search.trace.replay import Replay
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.notices import Notice
from wayscope.ui.state.playhead import INSTANT, Playhead
from wayscope.ui.workspaces.search.recording import Recording, record
from wayscope.ui.workspaces.workspace import is_same_search
from wayscope.world.agent import Agent

SEARCH_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000, 10_000, 50_000, INSTANT)
MOST_CELLS_BY_HAND = 40  # a map that could be worked on paper plays slowly enough to be followed
WALK_SPEEDS = (0.5, 1, 2, 4, 8, 16, 64, 256)
BREAKPOINT_ICON, NOTICE_SECONDS = "pause", 10


class SearchSession:
    def __init__(self, steps_per_second: float) -> None:
        self.background: BackgroundValue[Recording] = BackgroundValue()
        self.steps = Playhead("step", SEARCH_SPEEDS, steps_per_second, on_played=self._stop_at_breakpoint)
        self.ticks = Playhead("tick", WALK_SPEEDS, 4, glides=True)
        self.earlier: Recording | None = None  # from before the last edit
        self.recordings_made = 0
        self.walking = False
        self.breakpoints = Breakpoints()
        self._stop_notice: Notice | None = None
        self._requested_agent: Agent | None = None
        self._edits = EditTracker()
        self._shown_position = 0.0
        self._usual_speed = steps_per_second

    @property
    def recording(self) -> Recording | None:
        return self.background.value

    @property
    def refusal(self) -> str:
        return str(self.background.error or "")

    @property
    def previous(self) -> Result | None:
        return self.earlier.result if self.earlier else None

    @property
    def can_walk(self) -> bool:
        return self.recording is not None and self.recording.result.status == "found"

    def reset(self) -> None:
        self.background.clear()
        self.earlier = None
        self.walking = False
        self.breakpoints.clear()
        for playhead in (self.steps, self.ticks):
            playhead.seek(0)
            playhead.set_end(0)

    def follow(self, state: AppState) -> None:
        world, ticks = state.world, self.ticks
        ticks.hold(self.walking and (self.background.busy or bool(state.pointer.gesture)))
        is_under_way = self.background.busy or (self.walking and ticks.position > 0)
        if self.recording and self.recording.repaired_at and self.can_walk and not is_under_way:
            self.background.invalidate()  # it is back at its start, so search from there
        if not self.background.is_for(world, state.agent_index):
            self._request(state)
        if fresh := self.background.poll():
            self._show(fresh)
        if self.background.error:
            self.walking = False
        self.background.keep_if(lambda old: old.fits(world) and is_same_search(old.agent, state.agent))
        if self.recording and self.steps.position != self._shown_position:
            self.recording.replay.go_to_step(int(self.steps.position))
            self._shown_position = self.steps.position
        if self._stop_notice:
            state.notices.post(self._stop_notice)
            self._stop_notice = None

    def drop_if_large(self, state: AppState) -> None:
        """It is made again when it is next shown."""
        if self.earlier and state.is_too_large_to_keep(self.earlier.replay.trace.nbytes):
            self.earlier = None
        if self.recording and state.is_too_large_to_keep(self.recording.replay.trace.nbytes):
            self.background.clear()

    def toggle_walk(self) -> None:
        self.walking = not self.walking and self.can_walk
        self.ticks.seek(0)
        if self.walking:
            self.steps.seek(self.steps.end)
            self.ticks.toggle()

    def move_by_line(self, direction: int) -> None:
        if self.recording and not self.walking:
            self.recording.replay.move_by_line(direction)
            self._pause_within_step(self.recording.replay)

    def _pause_within_step(self, replay: Replay) -> None:
        """Put the playhead just short of the step's end, so that → finishes the step and ← undoes it."""
        self.steps.seek(replay.step - (0 if replay.at_end else 0.25))
        self._shown_position = self.steps.position

    def _stop_at_breakpoint(self, before: float) -> None:
        if self.recording is None:
            return
        replay, reached = self.recording.replay, int(self.steps.position)
        step_ends, resumes = replay.trace.step_ends, replay.line_step is not None and before == self._shown_position
        first = replay.events_done if resumes else int(step_ends[int(before)])
        if hit := self.breakpoints.first_between(replay.trace, first, int(step_ends[reached])):
            go_to_event(replay, hit[0])
            self._pause_within_step(replay)
            self._stop_notice = Notice(why_stopped(replay, *hit), NOTICE_SECONDS, BREAKPOINT_ICON)
        elif (
            resumes and reached < replay.step
        ):  # do not rewind to the step's start, which would hit the breakpoint again
            self._shown_position = self.steps.position

    def _request(self, state: AppState) -> None:
        agent = state.agent
        is_new_edit = self._edits.is_new_edit(state.document)
        if agent is None:
            self.reset()
            return
        self.drop_if_large(state)
        if self.recording and is_new_edit:
            self.earlier = self.recording
        if self._requested_agent and not is_same_search(self._requested_agent, agent):
            self.background.error = None  # it was about another algorithm
        self._requested_agent = agent
        step = math.inf if self.steps.end and self.steps.at_end else self.steps.position
        tick = self.ticks.replan_from if self.walking else 0
        work = partial(record, state.world, agent, step, state.budget, state.seed, earlier=self.earlier, tick=tick)
        self.background.request(work, state.world, state.agent_index)

    def _show(self, recording: Recording) -> None:
        if not self.steps.end:  # the first search on this map
            is_by_hand = recording.world.network or recording.world.kinds.size <= MOST_CELLS_BY_HAND
            self.steps.choose_speed(recording.replay.trace.steps, 1 if is_by_hand else self._usual_speed)

        self._shown_position = -1.0
        self.recordings_made += 1
        self.steps.set_end(recording.replay.trace.steps)
        self.ticks.set_end(recording.result.steps or 0)
        if recording.result.status == "gave_up":
            self.steps.seek(self.steps.end)
        self.walking = self.walking and self.can_walk
