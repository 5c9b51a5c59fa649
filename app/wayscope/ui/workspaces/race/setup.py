"""Adding, removing and setting up racers. Changes go to the map's racers, or to its agents if those are racing."""

from dataclasses import replace

from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import prose
from wayscope.draw.primitives.theme import mix
from wayscope.draw.scenes.race import MOST_SHOWN
from wayscope.draw.scenes.race_panes import draw_token, standing
from wayscope.editor.edits.agents import unused_names, with_agent_changed
from wayscope.races.line_up import FEWEST_RACERS, USUAL_RIVALS, map_methods, races_its_agents
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import algorithm_of, method_text, parameters_of
from wayscope.ui.panels.solver_form import solver_form
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, button, icon_button, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.race.session import RaceSession
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map

FARTHEST_NEW_START = 8


def with_method(world: Map, index: int, method: SolverConfig) -> Map:
    if races_its_agents(world):
        return with_agent_changed(world, index, method=method)
    texts = _texts(world)
    texts[index] = method_text(_trimmed(method))
    return world.changed(racers=tuple(texts))


def with_another_racer(world: Map) -> Map:
    """Add a racer, with an algorithm that is not yet in the race if there is one."""
    agents, first = races_its_agents(world), world.agents[0]
    taken = {algorithm_of(one).name for one in ([a.method for a in world.agents] if agents else map_methods(world))}
    names = (*USUAL_RIVALS, *(algorithm.name for algorithm in ALGORITHMS))
    name = next((name for name in names if name not in taken and not ALGORITHMS[name].refusal(world)), names[0])
    if not agents:
        return world.changed(racers=(*_texts(world), name))
    newcomer = replace(first, name=unused_names(world, 1)[0], start=_spare_start(world), method=SolverConfig(name))
    return world.changed(agents=(*world.agents, replace(newcomer, priority=None)))


def without_racer(world: Map, index: int) -> Map:
    if races_its_agents(world):
        return world.changed(agents=world.agents[:index] + world.agents[index + 1 :])
    texts = _texts(world)
    return world.changed(racers=(*texts[:index], *texts[index + 1 :]))


def with_agents_racing(world: Map, agents_race: bool) -> Map:
    return world.changed(racers=() if agents_race else tuple(_texts(world)))


def _texts(world: Map) -> list[str]:
    return [method_text(method) for method in map_methods(world)]


def _trimmed(method: SolverConfig) -> SolverConfig:
    """`method` without the settings that change nothing, which would only lengthen the racer's name."""
    algorithm = algorithm_of(method)
    defaults = {parameter.name: parameter.default for parameter in parameters_of(method)}
    return SolverConfig(
        algorithm.name,
        method.heuristic if algorithm.uses_heuristic and method.heuristic != "auto" else None,
        method.open_list if algorithm.uses_open_list else None,
        {name: value for name, value in method.params.items() if value != defaults.get(name)},
    )


def _spare_start(world: Map) -> Cell:
    """The free cell nearest to the first agent's start. Agents may not share one."""
    first, reach = world.agents[0], range(-FARTHEST_NEW_START, FARTHEST_NEW_START + 1)
    seen = world.as_seen_by(first)
    taken = {cell for agent in world.agents for cell in (agent.start, agent.goal)}
    near = [(first.start[0] + dx, first.start[1] + dy) for dy in reach for dx in reach]
    if spare := [cell for cell in near if seen.is_free(cell) and cell not in taken]:
        return min(spare, key=lambda cell: world.geometry.straight_distance(first.start, cell))
    raise WayscopeError(f"there is no free cell near {first.start} for another racer to start on")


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
