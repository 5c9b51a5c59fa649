"""The inspector's page for adding, removing and setting up racers."""

from pygame import Rect

from wayscope.base.prose import prose
from wayscope.draw.primitives.theme import mix
from wayscope.draw.scenes.race import MOST_SHOWN
from wayscope.draw.scenes.race_panes import draw_token, standing
from wayscope.races.line_up import FEWEST_RACERS, races_its_agents
from wayscope.ui.panels.solver_form import solver_form
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, button, icon_button, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.race.entries import with_agents_racing, with_another_racer, with_method, without_racer
from wayscope.ui.workspaces.race.session import RaceSession
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map

SOURCES = (
    Segment("algorithms", "Algorithms", tip="Several algorithms, all on the first agent's start and goal"),
    Segment("agents", "The map's agents", tip="Each agent, with its own start, goal, algorithm and costs"),
)


def entered(world: Map) -> int:
    """How many racers the map lists. Only the first few may be on stage."""
    return len(world.settings.racers or world.agents)


def setup_page(gui: Gui, state: AppState, column: Column, session: RaceSession) -> None:
    world, amend, count = state.world, state.document.amend, len(session.entrants)
    column.heading("Racers", f"the first {count} of {entered(world):,}" if entered(world) > count else "two to four")
    if len(world.agents) >= FEWEST_RACERS:
        chosen = "agents" if races_its_agents(world) else "algorithms"
        if source := segmented(gui, "race.source", column.take(30, 8), SOURCES, chosen):
            amend("the line-up", with_agents_racing(world, source == "agents"))
    for index in range(count):
        _row(gui, state, column.take(34, 4).inflate(16, 0), session, index)
    column.y += 4
    if count < MOST_SHOWN and button(gui, "race.add", column.take(28, 4), "Add a racer", "plus"):
        amend("adding a racer", with_another_racer(world))
    column.divider()
    entrant = session.entrants[session.chosen]

    def change(method: SolverConfig) -> None:
        amend("a racer's settings", with_method(state.world, session.chosen, method))

    column.heading(entrant.name)
    solver_form(gui, column, "racer", entrant.world, entrant.method, change)
    if races_its_agents(world):
        column.prose(prose("These are the map's agents: a change here holds in every workspace."), 11)


def _row(gui: Gui, state: AppState, rect: Rect, session: RaceSession, index: int) -> None:
    painter, theme, runner = gui.painter, gui.theme, session.runner(index)
    touch = gui.touch(f"race.racer.{index}", rect, "Set up this racer")
    if touch.clicked:
        session.chosen = index
    if index == session.chosen:
        painter.box(rect, mix(theme.panel, theme.accent, 0.16), mix(theme.panel, theme.accent, 0.7), 8)
    else:
        painter.box(rect, theme.hover if touch.hovered else theme.control, radius=8)
    right = rect.right - 36
    if runner:
        draw_token(painter, runner, (rect.x + 18, rect.centery))
        right -= painter.text(standing(runner.racer), (right, rect.centery), theme.faint, 11, align="right") + 8
    painter.text(session.entrants[index].name, (rect.x + 35, rect.centery), bold=True, room=right - rect.x - 35)
    spare = len(session.entrants) > FEWEST_RACERS
    tip = "Delete this agent from the map" if races_its_agents(state.world) else "Remove this racer"
    spot = Rect(rect.right - 30, rect.y + 5, 24, 24)
    if icon_button(gui, f"race.remove.{index}", spot, "x", tip if spare else "A race needs two", "", False, spare, 13):
        state.document.amend("removing a racer", without_racer(state.world, index))
        session.chosen -= session.chosen > index
