"""Opening another solver's plan in the Agents workspace."""

from pathlib import Path

from wayscope.agents.imported_plan import GivenPlan, editable_cast
from wayscope.editor.edits.agents import with_an_agent
from wayscope.formats.plans import PLAN_EXTENSIONS, read_plan
from wayscope.ui.actions.file import folder_of
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.state.app_state import AppState
from wayscope.ui.workspaces.agents.session import AgentsSession
from wayscope.world.map import Map


def ask_for_plan(session: AgentsSession, state: AppState) -> None:
    def open_plan(path: Path) -> None:
        given, world = read_plan(path), state.world
        bare = world.changed(agents=())
        # A map with no agents is given one as it opens, and a scenario opens with only its first.
        is_stand_in = len(world.agents) == 1 and (len(given.paths) > 1 or with_an_agent(bare).agents == world.agents)
        play_plan(session, state, editable_cast(bare if is_stand_in else world, given), given)
        state.dialog = None

    state.dialog = FileDialog(folder_of(state.document), open_plan, noun="plan", extensions=PLAN_EXTENSIONS)


def play_plan(session: AgentsSession, state: AppState, world: Map, given: GivenPlan) -> None:
    """`world` is the open map with the plan's agents. If they are new to it, one undo takes them away."""
    state.document.commit()
    state.document.amend("taking the plan's agents", world)
    state.document.commit()
    state.notices.clear()
    session.show(world, given)
