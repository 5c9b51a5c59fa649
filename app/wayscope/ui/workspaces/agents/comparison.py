"""The table that compares the schemes. The other schemes are planned in the background, after the main plan."""

from pygame import Rect

from wayscope.agents.imported_plan import ImportedPlan
from wayscope.agents.plan import Plan
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import SCHEMES, planner_of, with_planning
from wayscope.base.errors import WayscopeError
from wayscope.draw.primitives.theme import mix
from wayscope.editor.background import BackgroundValue
from wayscope.ui.panels.counters import brief, brief_cost
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.agents.session import AgentsSession
from wayscope.ui.workspaces.agents.spending import has_spending, spending_words
from wayscope.world.map import Map

MOST_COMPARED_UNASKED = 100  # agents: with more, planning the other schemes would slow the playback
STATUS_WORDS = {
    "solved": "Solved",
    "deadlock": "Deadlock",
    "no_path": "No route",
    "gave_up": "Gave up",
    "invalid": "Invalid",
}
ROW, SPENDING_ROW = 25, 15
# Each column's heading, and how far its right edge is from the table's.
COLUMNS = {"Makespan": 143, "Cost": 104, "Blocked": 54, "Conflicts": 0}


class SchemeComparison:
    def __init__(self) -> None:
        self.background: BackgroundValue[Plan] = BackgroundValue()
        self.plans: dict[str, Plan] = {}  # by scheme, each from the start
        self.wanted = False
        self._world: Map | None = None
        self._planners: dict[str, str] = {}  # the one that was last chosen under each scheme

    def reset(self) -> None:
        self.background.clear()
        self.plans = {}
        self._world = None
        self._planners = {}

    def under(self, world: Map, scheme: str) -> Map:
        is_own = planner_of(world).scheme == scheme
        return world if is_own else with_planning(world, scheme, self._planners.get(scheme))

    def cancel(self) -> None:
        self.background.clear()
        self.wanted = False

    def follow(self, state: AppState, session: AgentsSession) -> None:
        world, run, own = state.world, session.run, planner_of(state.world)
        if world is not self._world:
            self.background.clear()
            self.plans = {}
            self._world = world
            self.wanted = len(world.agents) <= MOST_COMPARED_UNASKED
            self._planners[own.scheme] = own.name
        try:
            if plan := self.background.collect():
                self.plans[plan.scheme] = plan
        except WayscopeError:  # do not retry. Choosing that scheme shows the reason
            self.wanted = False
        if run is None or session.background.busy or state.document.is_editing:
            return
        if not (run.replanned_at or isinstance(run.plan, ImportedPlan)):
            self.plans[own.scheme] = run.plan
        missing = [name for name in SCHEMES.names if name not in self.plans]
        if missing and self.wanted and not self.background.busy:
            other, budget, seed = self.under(world, missing[0]), state.budget, state.seed
            self.background.submit(lambda progress: run_agents(other, progress.watching(budget), seed))


def switch_scheme(state: AppState, comparison: SchemeComparison, scheme: str) -> None:
    """Change the scheme. This makes a new map even for the current scheme, so that an imported plan is replaced."""
    state.document.amend("the change of scheme", comparison.under(state.world, scheme).changed())


def comparison_table(gui: Gui, state: AppState, column: Column, comparison: SchemeComparison, chosen: str) -> None:
    painter, theme = gui.painter, gui.theme
    column.divider(4)
    column.y += 6
    header = column.take(22)
    rights = [header.right - offset for offset in COLUMNS.values()]
    painter.text("Compared", header.midleft, size=13, bold=True)
    for heading, right in zip(COLUMNS, rights, strict=True):
        painter.text(heading, (right, header.centery), theme.faint, 11, align="right")
    height = ROW + SPENDING_ROW * has_spending(state.world)
    for scheme in SCHEMES:
        band, plan = column.take(height), comparison.plans.get(scheme.name)
        row = Rect(band.topleft, (band.width, ROW))
        planner = planner_of(comparison.under(state.world, scheme.name))
        tip = f"A whole run from the start, with the planner {planner.title}" + (
            f": {plan.reason}" if plan and plan.reason else ""
        )
        spent = spending_words(state.world, plan) if plan else ""
        touch = gui.touch(f"compare.{scheme.name}", band.inflate(16, 0), f"{tip}. {spent}" if spent else tip)
        is_own = scheme.name == chosen
        painter.box(
            band.inflate(16, -1),
            mix(theme.panel, theme.accent, 0.18) if is_own else theme.hover if touch.hovered else None,
        )
        painter.text(scheme.title, row.midleft, theme.text if is_own else theme.muted, 11)
        if plan:
            _figures(gui, row, rights, plan)
            if spent:
                painter.text(spent, (row.x, row.bottom + 4), theme.faint, 10, room=row.width)
        elif comparison.wanted:
            painter.text("planning…", row.midright, theme.faint, 11, align="right")
        if touch.clicked:
            switch_scheme(state, comparison, scheme.name)
    if not comparison.wanted and len(comparison.plans) < len(SCHEMES.names):
        column.y += 4
        comparison.wanted = button(gui, "compare", column.take(26), "Plan the other schemes too")


def _figures(gui: Gui, row: Rect, rights: list[int], plan: Plan) -> None:
    painter, theme = gui.painter, gui.theme
    if plan.sum_of_costs is None or plan.makespan is None:
        painter.text(STATUS_WORDS[plan.status], (rights[1], row.centery), theme.trap, align="right")
    else:
        painter.number(brief_cost(round(plan.sum_of_costs, plan.sum_of_costs < 100)), (rights[1], row.centery), size=11)
        painter.number(brief(plan.makespan), (rights[0], row.centery), size=11)
    for count, right, colour in ((plan.hits, rights[2], theme.path), (plan.conflicts, rights[3], theme.trap)):
        painter.number(
            brief(count) if count < 1e4 else f"{count // 1000}k",
            (right, row.centery),
            colour if count else theme.faint,
            11,
        )
