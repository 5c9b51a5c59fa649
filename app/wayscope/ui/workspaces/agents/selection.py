"""The selected agent, and the search that it would make alone."""

import math
from contextlib import suppress
from functools import partial

from wayscope.base.errors import WayscopeError
from wayscope.editor.edits.agents import without_agent
from wayscope.ui.state.app_state import AppState
from wayscope.ui.worker import Worker
from wayscope.ui.workspaces.search.recording import Recording, record
from wayscope.ui.workspaces.workspace import is_same_search
from wayscope.world.map import Map


class AgentSelection:
    """Which agent is the desk's to say, so that Search shows the same one."""

    def __init__(self) -> None:
        self.worker: Worker[Recording] = Worker()
        self.active = False
        self.inspected = False  # it was chosen to be looked at, and not only placed
        self.to_reveal = False  # the inspector should scroll to it
        self.recording: Recording | None = None
        self._asked: tuple[Map, int] | None = None

    def index(self, state: AppState) -> int | None:
        return state.agent_index if self.active and state.agent else None

    def select(self, state: AppState, index: int, inspect: bool = False) -> None:
        state.selection.select_agent(index)
        self.active = True
        state.selection.clear_area()  # so that Delete means the agent
        self.inspected = self.to_reveal = inspect

    def clear(self) -> None:
        self.active = False
        self._drop_search()

    def delete(self, state: AppState) -> None:
        if (index := self.index(state)) is not None:
            state.document.amend("deleting an agent", without_agent(state.world, index))
            self.clear()

    def follow(self, state: AppState, wants_search: bool) -> None:
        agent, asked = state.agent, self._asked
        if state.pointer.gesture and state.document.is_editing and self.to_reveal:  # the click has become a drag
            self.inspected = self.to_reveal = False
        if not (self.active and agent and wants_search):
            self._drop_search()
        elif asked is None or asked[0] is not state.world or asked[1] != state.agent_index:
            self._asked = state.world, state.agent_index
            self.worker.submit(partial(record, state.world, agent, math.inf, state.budget, state.seed))
        with suppress(WayscopeError):  # the plan says what is wrong with the agent
            self.recording = self.worker.collect() or self.recording
        if self.recording and not (self.recording.fits(state.world) and is_same_search(self.recording.agent, agent)):
            self.recording = None

    def _drop_search(self) -> None:
        self.worker.forget()
        self.recording = self._asked = None
