"""Opening a study's run in the workspace that shows it, exactly as it ran."""

from dataclasses import replace
from functools import partial

import msgspec

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import Span
from wayscope.draw.scenes.race import MOST_SHOWN
from wayscope.editor.background import BackgroundValue
from wayscope.editor.document import Document
from wayscope.lab.report.display import label_named
from wayscope.lab.run.schedule import Run
from wayscope.lab.run.staging import staged
from wayscope.lab.spec.study import Study
from wayscope.search.open_lists.auto import AUTO
from wayscope.ui.actions.file import confirm_unsaved_changes
from wayscope.ui.dialogs.frame import tell
from wayscope.ui.state.app_state import AppState
from wayscope.ui.workspaces.race.workspace import RaceWorkspace
from wayscope.world.map import Map


class RunOpener:
    """Opens a run's map. It is made in the background, as a large one takes a while to generate."""

    def __init__(self) -> None:
        self.background: BackgroundValue[tuple[Run, Map]] = BackgroundValue()

    def open(self, study: Study, run: Run) -> None:
        self.background.clear()
        self.background.submit(lambda _: (run, map_of(study, run)))

    def follow(self, state: AppState) -> None:
        if state.dialog:
            return
        try:
            if made := self.background.collect():
                confirm_unsaved_changes(state, partial(_open_document, state, *made))
        except WayscopeError as error:
            tell(state, "This run has no map to open", f"It was refused: {error}.")


def map_of(study: Study, run: Run) -> Map:
    """The map of a run, set up to repeat it. Runs default to the `auto` open list, so that is written in."""
    world, case = staged(run), run.case
    methods = (replace(agent.method, open_list=agent.method.open_list or AUTO.name) for agent in world.agents)
    agents = tuple(replace(agent, method=method) for agent, method in zip(world.agents, methods, strict=True))
    axes = [label_named(label, name) for name in study.axis_names if (label := case.labels.get(name)) is not None]
    which = ", ".join([case.source.name, *axes, f"query {run.query}"])
    description = f"A run of the study {study.name}, with seed {case.seed}: {which}."
    return world.changed(agents=agents, name=f"{study.name}: {which}", description=description, origin=None)


def _open_document(state: AppState, run: Run, world: Map) -> None:
    case, usual = run.case, state.settings.search
    state.open_document(Document(world))
    state.as_run = msgspec.structs.replace(
        usual, seed=case.seed, time_limit=case.number("time_limit", usual.time_limit)
    )
    workspace = next(one for one in state.workspaces if one.name == case.kind)
    remark = ""
    state.switch_to(workspace)
    if isinstance(workspace, RaceWorkspace):
        workspace.session.chosen = (case.racer or 1) - 1
        if len(world.agents) > MOST_SHOWN:
            remark = f" Only its first {MOST_SHOWN} racers fit on the stage, so the places may differ."
    state.notices.show((Span(world.description + remark),), None)
