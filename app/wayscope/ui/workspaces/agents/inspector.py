"""The Agents workspace's inspector: the scheme and its planner, what is happening now, and the totals."""

from functools import partial
from typing import Any

from pygame import Rect

from wayscope.agents.heat import RUN_HEATS
from wayscope.agents.imported_plan import Fault, ImportedPlan
from wayscope.agents.incidents import place_of, sentence_of
from wayscope.agents.plan import Plan
from wayscope.agents.planners import PLANNERS
from wayscope.agents.schemes import SCHEMES, TICKS, planner_of, with_planning
from wayscope.base.errors import listed
from wayscope.base.prose import Prose, Span, counted, figure, prose
from wayscope.draw.charts.throughput import draw_throughput
from wayscope.draw.scenes.agents import ICONS, PlanMoment, colour_of
from wayscope.plugins.narration import traceback_of
from wayscope.ui.actions.plugins import offer_traceback
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.counters import Counter, brief, brief_cost, counters, duration
from wayscope.ui.panels.solver_form import number_row, parameter_rows
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.caching import cached_panel, cached_section
from wayscope.ui.widgets.column import Column, scroll_to, scrolling
from wayscope.ui.widgets.controls import Segment, segmented, tag
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.ui.workspaces.agents.comparison import (
    SPENDING_ROW,
    STATUS_WORDS,
    SchemeComparison,
    comparison_table,
    switch_scheme,
)
from wayscope.ui.workspaces.agents.planning import PlanningTimeline
from wayscope.ui.workspaces.agents.roster_panel import Roster
from wayscope.ui.workspaces.agents.session import AgentsSession, RunHeat
from wayscope.ui.workspaces.agents.spending import has_spending
from wayscope.world.map import USUAL_TICKS, Map

PINNED_HEIGHT, TICK_LINES, LINE = 48, 3, 20
CAPTION_HEIGHT, TABLE_WIDTH = 116, 320
AT_GOAL = {
    "auto": ("Leave if shared", "An agent leaves the map at a goal that it shares, and stays on any other"),
    "stay": ("Stay", "Everyone stays on its goal, and can be in the way"),
    "leave": ("Leave", "Everyone leaves the map on reaching its goal"),
}
IMPORT_NOTE = "This is the plan in <b>{file}</b>. Edit the map or choose a planner to plan afresh."
TIME_NOTE = "Every move takes one tick: mud changes which route is best, not how fast it is walked."


def inspector(
    gui: Gui,
    state: AppState,
    rect: Rect,
    session: AgentsSession,
    comparison: SchemeComparison,
    roster: Roster,
    heat: RunHeat,
    moment: PlanMoment,
    planning: PlanningTimeline | None,
    why_no_search: str,
) -> None:
    """`planning` is given while it is on screen in place of the walk."""
    made = session.plans_made, session.plan is None, session.refusal
    if planning:
        rect = counters(gui, rect, (made, planning.index), lambda: planning.figures(planning.moment(moment)))
    else:
        rect = counters(gui, rect, made, partial(run_figures, session))
    scheme = "" if isinstance(session.plan, ImportedPlan) else planner_of(state.world).scheme  # the one in view
    pinned = Rect(rect.topleft, (rect.width, PINNED_HEIGHT))
    cached_panel(gui, "schemes", pinned, scheme, partial(_schemes, gui, state, pinned, comparison, scheme))
    rest = Rect(rect.x, pinned.bottom, rect.width, rect.height - PINNED_HEIGHT)
    now = made, round(moment.time), session.ticks.playing, session.background.is_slow
    scroll_id = "planning-inspector" if planning else "agents-inspector"
    with scrolling(gui, scroll_id, rest) as column:
        top, group = column.y, roster.selection.group
        if group:  # first, as what is below changes height with every plan
            shows = made, group, roster.selection.orders.asked
            cached_section(column, "group", shows, partial(roster.draw_group_card, gui, state, column))
        if planning and session.plan:  # the step comes first, so that it is in view in a small window too
            planning.section(gui, column, planning.moment(moment), session.background.busy)
        cached_section(column, "planner", made, partial(_planner, gui, state, column, session.plan))
        if not (planning and session.plan):
            cached_section(column, "tick", now, partial(_now, gui, column, session, moment))
        offer_traceback(gui, state, column, traceback_of(session.background.error))
        if session.plan and not planning:
            cached_section(column, "run", (now, heat.name), partial(_over_the_run, gui, column, moment, heat))
        if state.world.agents and not planning:
            compared = made, [*comparison.plans], comparison.wanted
            cached_section(
                column, "comparison", compared, partial(comparison_table, gui, state, column, comparison, scheme)
            )
        cached_section(
            column, "roster", (made, roster.selection.all(state)), partial(roster.draw_list, gui, state, column, moment)
        )
        card_top = column.y
        card = partial(roster.draw_card, gui, state, column, moment, why_no_search)
        cached_section(column, "agent", (made, state.agent, why_no_search, roster.selection.orders.asked), card)
    if roster.selection.to_reveal and (group or moment.selected == state.agent_index) and not gui.input.held:
        if group:
            scroll_to(gui, scroll_id, 0, 0, rest.height)
        elif not planning:  # whose sentence would go out of view
            scroll_to(gui, scroll_id, card_top - top, column.y - top, rest.height)
        roster.selection.to_reveal = False
        gui.wake_in(0)


def caption(
    gui: Gui, state: AppState, rect: Rect, session: AgentsSession, comparison: SchemeComparison, moment: PlanMoment
) -> None:
    """Draw the current tick's section and the table of schemes, which are all that a presentation shows of this."""
    table = Rect(rect.right - TABLE_WIDTH, rect.y, TABLE_WIDTH, rect.height)
    _now(gui, Column(gui, Rect(rect.topleft, (table.x - rect.x, rect.height))), session, moment)
    if state.world.agents:
        comparison_table(gui, state, Column(gui, table), comparison, planner_of(state.world).scheme)


def caption_height(world: Map) -> int:
    return CAPTION_HEIGHT + len(SCHEMES.names) * SPENDING_ROW * has_spending(world)


def _schemes(gui: Gui, state: AppState, rect: Rect, comparison: SchemeComparison, chosen: str) -> None:
    segments = [Segment(scheme.name, scheme.title, tip=scheme.summary) for scheme in SCHEMES]
    place = Rect(rect.x + 8, rect.y + 10, rect.width - 16, 30)
    if name := segmented(gui, "scheme", place, segments, chosen):
        switch_scheme(state, comparison, name)


def _planner(gui: Gui, state: AppState, column: Column, plan: Plan | None) -> None:
    world = state.world
    planner = planner_of(state.world)
    is_imported = isinstance(plan, ImportedPlan)
    scheme, at_goal = SCHEMES[planner.scheme], world.settings.at_goal or "auto"

    def change(setting: str, value: Any) -> None:
        state.document.amend("the planner's settings", with_planning(world, scheme.name, **{setting: value}))

    def planners() -> list[Item]:
        return [
            Item(
                one.title,
                partial(change, "planner", one.name),
                one.name,
                one.refusal(world) or one.summary,
                checked=one is planner and not is_imported,
                enabled=not one.refusal(world),
            )
            for one in scheme.planners
        ]

    def endings() -> list[Item]:
        return [
            Item(label, partial(change, "at_goal", name), name, detail, checked=name == at_goal)
            for name, (label, detail) in AT_GOAL.items()
        ]

    if isinstance(plan, ImportedPlan):
        column.prose(prose(IMPORT_NOTE, file=plan.file.name), 12, least_lines=2)
        dropdown(gui, "planner", column.labelled("Planner"), "Imported plan", planners, str(plan.file))
    else:
        column.prose((Span(f"{scheme.summary}."),), 12, least_lines=2)
        dropdown(gui, "planner", column.labelled("Planner"), planner.title, planners, planner.summary)
        parameter_rows(gui, column, "planner", planner.parameters, world.settings.params, partial(change, "params"))
    dropdown(gui, "at-goal", column.labelled("At the goal"), AT_GOAL[at_goal][0], endings, AT_GOAL[at_goal][1])
    if world.is_live:
        number_row(
            gui, "ticks", column.labelled("Ticks"), TICKS, world.settings.ticks or USUAL_TICKS, partial(change, "ticks")
        )
    for note in plan.notes if plan else ():
        column.prose(as_sentence(f"{note}."), 11)


def _over_the_run(gui: Gui, column: Column, moment: PlanMoment, heat: RunHeat) -> None:
    """The choice of a heat map, and with patrols the chart of goals reached."""
    choices = {"": ("None", "No heat map of the run"), **RUN_HEATS}

    def items() -> list[Item]:
        return [
            Item(title, partial(setattr, heat, "name", name), name or "none", detail, checked=name == heat.name)
            for name, (title, detail) in choices.items()
        ]

    dropdown(gui, "run-heat", column.labelled("Heat map"), choices[heat.name][0], items, "Where do they queue?")
    plan = moment.plan
    if plan and plan.log.reached is not None and any(agent.patrols for agent in moment.world.agents):
        draw_throughput(
            gui.painter, column.take(86, 4), plan.log.reached[:, 0], plan.log.tracks.end, round(moment.time)
        )


def _now(gui: Gui, column: Column, session: AgentsSession, moment: PlanMoment) -> None:
    plan, tick, theme = moment.plan, moment.tick, gui.theme
    column.divider(4)
    if plan is None or tick is None:
        title = "Cannot run" if session.refusal else "Planning…" if moment.world.agents else "No agents yet"
        advice = prose(
            "Choose the <b>Agent</b> tool (A). Click the map to add one, or drag from its start to its goal."
        )
        column.heading(title)
        column.prose(as_sentence(session.refusal) if moment.world.agents else advice, 12, least_lines=3, gap=9)
        return
    heading = column.heading(f"Tick {tick.number:,}")
    bottom = column.y + TICK_LINES * LINE
    at_either_end = tick.number == 0 or session.ticks.at_end
    if session.background.is_slow:
        tag(gui, heading.right, heading.centery, "Planning…")
    elif at_either_end:
        tag(gui, heading.right, heading.centery, STATUS_WORDS[plan.status], theme.trap if plan.reason else theme.open)
    else:
        tag(gui, heading.right, heading.centery, "Playing" if session.ticks.playing else "Paused")
    if fault := None if at_either_end else _wrong_step(plan, tick.number):
        column.prose(as_sentence(f"{fault}.", "trap"), 12, gap=0)
    elif at_either_end or not tick.foremost:
        column.prose(_summary(session, plan, tick.number), 12, gap=0)
    else:
        count = sum(map(len, tick.found.values()))
        for incident in tick.foremost[: TICK_LINES - (count > TICK_LINES)]:
            row = column.take(LINE)
            gui.painter.icon(ICONS[incident.kind], (row.x + 7, row.centery), 13, colour_of(incident.kind, theme))
            with gui.clipped(row):
                words = (*sentence_of(plan, incident), Span(f" {place_of(plan, incident, tick.number)}"))
                gui.painter.prose(words, Rect(row.x + 22, row.y, 4 * row.width, LINE), 12)
        if count > TICK_LINES:
            gui.painter.text(f"and {count - TICK_LINES + 1:,} more", column.take(LINE).move(22, 0).midleft, theme.faint)
    column.y = max(column.y, bottom)


def _wrong_step(plan: Plan, tick: int) -> Fault | None:
    faults = plan.faults if isinstance(plan, ImportedPlan) else ()
    return next((fault for fault in faults if fault.tick == tick and fault.kind != "conflict"), None)


def _summary(session: AgentsSession, plan: Plan, tick: int) -> Prose:
    if plan.reason and (tick == 0 or session.ticks.at_end):
        return as_sentence(f"{plan.reason}.")
    if tick == 0 and isinstance(plan, ImportedPlan):
        return prose("Checked: every move is legal, everyone arrives, and there is no conflict.")
    if tick == 0:
        took = duration(plan.plan_ms) + (", interpreted" if plan.interpreted else "")
        asked, used = planner_of(plan.log.world), PLANNERS[plan.planner]
        helper = "" if used is asked else f", with {used.title},"
        planned = prose("Planned by <b>{asked}</b>{helper} in {took}. ", asked=asked.title, helper=helper, took=took)
        bound = session.run.lower_bound if session.run else None
        if bound is None or plan.weighted_cost is None or plan.weighted_cost <= bound * (1 + 1e-9):
            return planned + prose(TIME_NOTE)
        kind = "weighted cost" if plan.weighted_cost != plan.sum_of_costs else "cost"
        return planned + prose(
            f"Its {kind} is {figure(plan.weighted_cost)}, against {figure(bound)} if nobody were in the way."
        )
    arrived = sum(agent.steps is not None and agent.steps <= tick for agent in plan.agents)
    bound_for_goals = sum(not agent.patrols for agent in plan.log.world.agents)
    words = f"<b>{arrived:,} of {bound_for_goals:,}</b> have arrived." if bound_for_goals else "They are on patrol."
    if session.ticks.at_end:
        counts = {
            "wait": sum(agent.waits for agent in plan.agents),
            "blocked move": plan.hits,
            "conflict": plan.conflicts,
        }
        words += f" On the way: {listed((counted(count, noun) for noun, count in counts.items()), 'and')}."
    if session.run and 0 < session.run.replanned_at <= tick:
        words += f" They planned again at tick {session.run.replanned_at:,}, from where they stood."
    return prose(words)


def run_figures(session: AgentsSession) -> list[Counter]:
    def values(plan: Plan | None, missing: str) -> list[str]:
        if plan is None:
            return [missing] * 4
        cost = "–" if plan.sum_of_costs is None else brief_cost(plan.sum_of_costs, 1)
        return ["–" if plan.makespan is None else brief(plan.makespan), cost, brief(plan.hits), brief(plan.conflicts)]

    tips = {
        "Makespan": "The tick of the last arrival",
        "Total cost": "The sum of every agent's moves and waits",
        "Blocked": "Blocked moves: those that were cancelled because someone was in the way",
        "Conflicts": "Two agents on one cell, swapping or crossing",
    }
    now, before = values(session.plan, "–"), values(session.previous, "")
    return [Counter(label, now[at], before[at], tip) for at, (label, tip) in enumerate(tips.items())]
