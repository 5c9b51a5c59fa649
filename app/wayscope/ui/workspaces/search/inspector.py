"""The Search workspace's inspector: settings, the current step, the outcome, the open list and the counters."""

import math
from functools import partial

import numpy as np
from pygame import Rect

from wayscope.base.prose import Prose, counted, figure, prose
from wayscope.editor.edits.agents import with_agent_changed
from wayscope.explain.keys import is_by_chance
from wayscope.explain.ties import step_sentence
from wayscope.plugins.narration import lit_line, traceback_of
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import algorithm_of
from wayscope.search.result import Result
from wayscope.ui.actions.plugins import offer_traceback
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.counters import Counter, brief, brief_cost, counters, duration
from wayscope.ui.panels.solver_form import solver_form, with_title
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.caching import cached_section
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button, icon_button, tag
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.ui.workspaces.search.code_card import CODE_PITCH, PRESENTED_CODE_PITCH, code_card
from wayscope.ui.workspaces.search.list_panel import ListPanel
from wayscope.ui.workspaces.search.open_table import open_table
from wayscope.ui.workspaces.search.recording import Recording
from wayscope.ui.workspaces.search.resource_sections import front_section, rates_section, spending_section
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.ui.workspaces.search.tools.tool import SearchTool
from wayscope.ui.workspaces.search.tools.toolbar import has_band
from wayscope.ui.workspaces.search.tools.why_not import WhyNot, offer_why_not
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.scorer import score, trap_hit_ticks

MOST_AGENTS_LISTED = 100
TIME_NOTE = prose("Every move takes one tick: mud changes which route is best, not how fast the agent walks.")
BY_CHANCE = prose("<path>Lowest only of those that the list looked at:</path> a better cell may be waiting in it.")
RETRIED = prose(
    "<path>This is the second search,</path> with a full heap: the first emptied its open list. "
    "The final counts are of both. "
    "Turn <b>Retry</b> off to watch the first."
)


def inspector(
    gui: Gui, state: AppState, rect: Rect, session: SearchSession, panel: ListPanel, tool: SearchTool | None
) -> int | Result | None:
    """Draw the inspector, and return what the pointer is on: a cell's number, or a route of the Pareto front."""
    recording, agent = session.recording, state.agent
    moment = session.recordings_made, session.steps.position, session.steps.playing, recording is None
    pointed_at: list[int | Result | None] = []
    shows_search = not (tool and tool.playhead)
    if shows_search and not state.presenting:
        rect = counters(gui, rect, moment, partial(search_figures, session))
    with scrolling(gui, "presented" if state.presenting else "inspector", rect) as column:
        if agent is None:
            column.heading("No agent yet")
            how = "Choose the <b>Agent</b> tool, and drag on the map from a start to a goal."
            is_bare = state.world.network and not len(state.world.network.ends)
            column.prose(
                prose("Click to add nodes, and <b>drag from one to another</b> to join them." if is_bare else how)
            )
            return None
        if tool and not has_band(state, tool):
            tool.section(gui, state, column)
            if not shows_search:
                return None
            column.divider()
        if not state.presenting:
            cheapest = state.world.as_seen_by(agent, sized=False).cost_range[0]
            shows = agent.name, agent.method, state.world.geometry, cheapest
            cached_section(column, "settings", shows, partial(_settings, gui, state, column, agent, panel))
            column.divider()
        if recording is None:
            column.heading("Cannot search" if session.refusal else "Getting ready…")
            column.prose(as_sentence(with_title(session.refusal, algorithm_of(agent.method))))
            offer_traceback(gui, state, column, traceback_of(session.background.error))
        elif session.walking:
            _walk(gui, column, session, recording)
        else:
            cached_section(column, "step", moment, partial(_step, gui, column, session, recording, state.presenting))
            offer_traceback(gui, state, column, traceback_of(recording.replay.trace.narration))
        if state.world.resources and not state.presenting:  # after the sentence, which they would push out of sight
            column.y += 6
            cached_section(column, "rates", None, partial(rates_section, gui, state, column, session, agent))
        if recording and recording.result.front and recording.replay.at_end and not session.walking:
            cached_section(column, "front", moment, lambda: pointed_at.append(front_section(gui, column, recording)))
        if state.world.resources and not state.presenting:
            if session.walking or (recording and recording.replay.at_end):
                spent = moment, round(session.ticks.position)
                cached_section(
                    column, "spent", spent, lambda: pointed_at.append(spending_section(gui, column, session))
                )
            column.y += 10
        if recording and not session.walking:
            replay = recording.replay
            pitch = PRESENTED_CODE_PITCH if state.presenting else CODE_PITCH
            if (
                replay.at_end
                and recording.result.status == "no_path"
                and not (isinstance(tool, WhyNot) or state.world.network)
            ):
                offer_why_not(gui, state, column)
            cached_section(
                column,
                "pseudocode",
                (replay.trace.narration, lit_line(replay)),
                lambda: code_card(gui, column, replay, pitch),
            )
            if not (tool and tool.hides_open_list):
                table = partial(open_table, gui, state, column, replay)
                cached_section(column, "open list", moment, lambda: pointed_at.append(table()))
    return next((one for one in pointed_at if one is not None), None)


def _settings(gui: Gui, state: AppState, column: Column, agent: Agent, panel: ListPanel) -> None:
    def change(method: SolverConfig) -> None:
        state.document.amend("the search's settings", with_agent_changed(state.world, state.agent_index, method=method))

    def agents() -> list[Item]:
        first = max(0, state.agent_index - MOST_AGENTS_LISTED // 2)
        return [
            Item(one.name, partial(state.selection.select_agent, index), str(index), checked=one is agent)
            for index, one in enumerate(state.world.agents[first : first + MOST_AGENTS_LISTED], first)
        ]

    heading = column.heading("Settings")
    reset = Rect(heading.right - 20, heading.y + 3, 24, 24)
    if icon_button(
        gui, "reset", reset, "rotate-ccw", "Back to plain A*", enabled=agent.method != SolverConfig(), size=14
    ):
        change(SolverConfig())
    if len(state.world.agents) > 1:
        dropdown(gui, "agent", column.labelled("Agent"), agent.name, agents, "Whose search to show")
    solver_form(gui, column, "method", state.world.as_seen_by(agent), agent.method, change, panel.show)


def _step(gui: Gui, column: Column, session: SearchSession, recording: Recording, presenting: bool) -> None:
    replay, result, theme = recording.replay, recording.result, gui.theme
    heading = column.heading(f"Step {replay.step:,}")
    if replay.at_end:
        label = {"found": "Route found", "no_path": "No route", "gave_up": "Stopped"}[result.status]
        tag(gui, heading.right, heading.centery, label, theme.open if result.status == "found" else theme.trap)
        column.prose(_outcome(recording), least_lines=2)
        if replay.trace.last_words:
            column.prose(as_sentence(replay.trace.last_words), 11)
        if session.can_walk and button(
            gui, "walk", column.take(28, 12), "Walk the route", "footprints", tip="Watch the agent follow it", keys="W"
        ):
            session.toggle_walk()
    else:
        tag(gui, heading.right, heading.centery, "Playing" if session.steps.playing else "Paused")
        column.prose(step_sentence(replay), least_lines=4, gap=0)
    if presenting and not replay.at_end:  # the open list needs the room
        return
    if result.retried:
        column.prose(RETRIED, 11)
    elif is_by_chance(replay.trace) and not replay.at_end:
        column.prose(BY_CHANCE, 11)
    elif len(replay.trace.discards):
        column.fact("Thrown away", f"{len(replay.discards()):,}")
    if len(replay.trace.reopenings):
        column.fact("Reopened", f"{replay.reopened_count():,}")
    for label, value in replay.trace.view.facts(replay):
        column.fact(label, value)
    _repair_facts(column, recording)


def _repair_facts(column: Column, recording: Recording) -> None:
    if recording.fresh_expanded is not None:
        when = f" at tick {recording.repaired_at:,}" if recording.repaired_at else ""
        column.fact(f"Expanded by the repair{when}", f"{recording.result.expanded:,}")
        column.fact("Expanded by a fresh A*", f"{recording.fresh_expanded:,}")


def _outcome(recording: Recording) -> Prose:
    result, optimum = recording.result, recording.optimum
    cut = "" if recording.replay.trace.complete else " The recording ends early: it outgrew trace_mb."
    if result.cost is None:
        return as_sentence(f"{result.reason}{'.' * (not str(result.reason).endswith('?'))}{cut}")
    moves = f"in {counted(result.steps or 0, 'move')}"
    if any_angle := ALGORITHMS[result.algorithm].any_angle:
        moves = f"along {counted(len(result.waypoints) - 1, 'straight line')}, walked {moves}"
    if optimum is not None and ALGORITHMS[result.algorithm].reads_resources:
        verdict = f"By terrain alone, the cheapest route costs {figure(optimum)}."
    elif optimum is None:
        verdict = "The optimum is not known."
    elif any_angle:
        verdict = _compare_with_grid(result.cost, optimum)
    elif result.cost > optimum * (1 + 1e-9):
        excess = figure(100 * (result.cost / optimum - 1), 1)
        verdict = f"<path>That is {excess}% above the optimum,</path> {figure(optimum)}."
    else:
        verdict = "<open>That is the optimum</open>" + ("." if result.optimal else ", though not by guarantee.")
    hits = f", with <trap>{counted(result.trap_hits, 'trap hit')}</trap>" if result.trap_hits else ""
    return prose(f"<b>Cost {figure(result.cost)}</b> {moves}{hits}. {verdict}{cut}")


def _compare_with_grid(cost: float, optimum: float) -> str:
    """Compare an any-angle route with the grid's optimum, which straight lines can beat."""
    if math.isclose(cost, optimum):
        return "That equals the best route by the grid's moves."
    tone, side = ("open", "below") if cost < optimum else ("path", "above")
    percent = 100 * abs(cost / optimum - 1)
    gap = f"{figure(percent, 1)}%" if percent >= 0.1 else "just"
    return f"<{tone}>That is {gap} {side} the best route by the grid's moves,</{tone}> {figure(optimum)}."


def _walk(gui: Gui, column: Column, session: SearchSession, recording: Recording) -> None:
    tick, world = round(session.ticks.position), recording.world
    path = recording.result.path[: tick + 1]
    hits, (x, y) = trap_hit_ticks(world, path), path[-1].tolist()
    heading = column.heading(f"Tick {tick:,}")
    tag(
        gui,
        heading.right,
        heading.centery,
        "Arrived" if session.ticks.at_end else "Walking" if session.ticks.playing else "Paused",
    )
    if np.any(hits == tick):
        words = "<trap>Trap hit:</trap> the trap at <b>{cell}</b> is armed at this tick."
    elif world.traps.at(world.number((x, y))):
        words = "<b>{name}</b> is on the trap at <b>{cell}</b> while it is idle."
    else:
        words = "<b>{name}</b> is at <b>{cell}</b>."
    column.prose(prose(words, name=recording.agent.name, cell=world.geometry.cell_at(x, y)), least_lines=2)
    paid, in_all = (figure(score(world, cells).cost) for cells in (path, recording.result.path))
    any_angle = ALGORITHMS[recording.result.algorithm].any_angle
    column.fact("Cost so far, cell by cell" if any_angle else "Cost so far", f"{paid} of {in_all}")
    if any_angle:
        column.fact("Cost of the straight lines", figure(recording.result.cost or 0))
    column.fact("Trap hits so far", f"{len(hits)} of {recording.result.trap_hits}")
    _repair_facts(column, recording)
    column.y += 8
    column.prose(TIME_NOTE, 11, gap=12)
    if button(gui, "walk", column.take(28, 12), "Back to the search", "search", tip="Show the search again", keys="W"):
        session.toggle_walk()


def search_figures(session: SearchSession) -> list[Counter]:
    recording, previous = session.recording, session.previous
    now, before = ["–"] * 4, [""] * 4
    if recording:
        replay, result = recording.replay, recording.result
        counts = (result.expanded, result.generated) if replay.at_end else replay.trace.view.counts(replay)
        now = [
            *map(brief, counts),
            "–" if result.cost is None or not replay.at_end else brief_cost(result.cost),
            duration(result.search_ms),
        ]
    if previous:
        cost = "none" if previous.cost is None else brief_cost(previous.cost)
        before = [brief(previous.expanded), brief(previous.generated), cost, duration(previous.search_ms)]
        if recording and previous.interpreted != recording.result.interpreted:  # the two times cannot be compared
            before[3] = ""
    tips = {
        "Expanded": "Cells taken from the open list and closed",
        "Generated": "Cells that have been opened",
        "Cost": "Of the route found",
        "Time": "Of the whole search, at full speed",
    }
    again = ". Beneath it: the run before the last change" if previous else ""
    figures = [Counter(label, now[at], before[at], tips[label] + again) for at, label in enumerate(tips)]
    if recording and recording.result.interpreted:
        tip = "The search's time in plain Python, as a plug-in or a short search runs. Compiled code is far faster"
        figures[3] = figures[3]._replace(label="Interpreted", tip=tip)
    if recording and (scanned := recording.result.scanned) is not None:  # there is room for four
        scanned = scanned if replay.at_end else replay.trace.view.scanned(replay)
        tip = f"Cells looked at between expansions. It has generated {now[1]}"
        earlier = brief(previous.scanned) if previous and previous.scanned is not None else ""
        figures[1] = Counter("Scanned", brief(scanned), earlier, tip)
    return figures
