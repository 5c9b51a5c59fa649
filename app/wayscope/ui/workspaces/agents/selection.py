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


class Selection:
    """Which agent is the desk's to say, so that Search shows the same one."""

    def __init__(self) -> None:
        self.worker: Worker[Recording] = Worker()
        self.active = False
        self.inspected = False  # it was chosen to be looked at, and not only placed
        self.to_reveal = False  # the inspector should scroll to it
        self.recording: Recording | None = None
        self._asked: tuple[Map, int] | None = None

    def index(self, desk: AppState) -> int | None:
        return desk.agent_index if self.active and desk.agent else None

    def select(self, desk: AppState, index: int, inspect: bool = False) -> None:
        desk.chosen_agent, self.active = index, True
        desk.selector.drop()  # so that Delete means the agent
        self.inspected = self.to_reveal = inspect

    def clear(self) -> None:
        self.active = False
        self._drop_search()

    def delete(self, desk: AppState) -> None:
        if (index := self.index(desk)) is not None:
            desk.document.amend("deleting an agent", without_agent(desk.world, index))
            self.clear()

    def follow(self, desk: AppState, wants_search: bool) -> None:
        agent, asked = desk.agent, self._asked
        if desk.pointer.gesture and desk.document.is_editing and self.to_reveal:  # the click has become a drag
            self.inspected = self.to_reveal = False
        if not (self.active and agent and wants_search):
            self._drop_search()
        elif asked is None or asked[0] is not desk.world or asked[1] != desk.agent_index:
            self._asked = desk.world, desk.agent_index
            self.worker.submit(partial(record, desk.world, agent, math.inf, desk.budget, desk.seed))
        with suppress(WayscopeError):  # the plan says what is wrong with the agent
            self.recording = self.worker.collect() or self.recording
        if self.recording and not (self.recording.fits(desk.world) and is_same_search(self.recording.agent, agent)):
            self.recording = None

    def _drop_search(self) -> None:
        self.worker.forget()
        self.recording = self._asked = None
