"""The selected agent, and the search that it would make alone."""

import math
from functools import partial

from wayscope.editor.background import BackgroundValue
from wayscope.editor.edits.agents import without_agent
from wayscope.ui.state.app_state import AppState
from wayscope.ui.workspaces.search.recording import Recording, record
from wayscope.ui.workspaces.workspace import is_same_search


class AgentSelection:
    """Which agent is the desk's to say, so that Search shows the same one."""

    def __init__(self) -> None:
        self.background: BackgroundValue[Recording] = BackgroundValue()
        self.active = False
        self.inspected = False  # it was chosen to be looked at, and not only placed
        self.to_reveal = False  # the inspector should scroll to it

    @property
    def recording(self) -> Recording | None:
        return self.background.value

    def index(self, state: AppState) -> int | None:
        return state.agent_index if self.active and state.agent else None

    def select(self, state: AppState, index: int, inspect: bool = False) -> None:
        state.selection.select_agent(index)
        self.active = True
        state.selection.clear_area()  # so that Delete means the agent
        self.inspected = self.to_reveal = inspect

    def clear(self) -> None:
        self.active = False
        self.background.clear()

    def delete(self, state: AppState) -> None:
        if (index := self.index(state)) is not None:
            state.document.amend("deleting an agent", without_agent(state.world, index))
            self.clear()

    def follow(self, state: AppState, wants_search: bool) -> None:
        world, agent = state.world, state.agent
        if state.pointer.gesture and state.document.is_editing and self.to_reveal:  # the click has become a drag
            self.inspected = self.to_reveal = False
        if self.active and agent and wants_search:
            work = partial(record, world, agent, math.inf, state.budget, state.seed)
            self.background.request(work, world, state.agent_index)
        else:
            self.background.clear()
        self.background.poll()  # an error is not shown: the plan already says what is wrong with the agent
        self.background.keep_if(lambda old: old.fits(world) and is_same_search(old.agent, agent))
