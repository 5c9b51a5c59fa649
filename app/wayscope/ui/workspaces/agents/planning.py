"""The timeline of the planning, which comes before that of the walk."""

from collections.abc import Set
from functools import partial

from pygame import Rect

from wayscope.agents.imported_plan import ImportedPlan
from wayscope.agents.plan import Plan
from wayscope.agents.planners import PLANNERS
from wayscope.agents.planning_trace import Picture, PlanningTrace, Step
from wayscope.agents.schemes import planner_of
from wayscope.base.prose import Prose, counted, prose
from wayscope.draw.charts.planning import draw_diagram, draw_sentence
from wayscope.draw.map.view import View
from wayscope.draw.scenes.agents import PlanMoment
from wayscope.draw.scenes.planning import PlanningMoment, draw_over_planning, planning_scene
from wayscope.formats.format import Format
from wayscope.ui.canvas import draw_canvas
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.counters import Counter, brief_cost
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.playhead import INSTANT, Playhead
from wayscope.ui.widgets.caching import cached_panel, cached_section
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import slider, tag
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.agents.comparison import STATUS_WORDS
from wayscope.ui.workspaces.agents.legend import planning_keys
from wayscope.ui.workspaces.search.code_card import CODE_PITCH, draw_code

SPEEDS = (0.5, 1, 2, 5, 10, 50, 200, 1000, 10_000, INSTANT)
USUAL_SPEED = 1
CUT_SHORT = prose("<path>The recording stopped here,</path> as it outgrew trace_mb. The planning went on.")
PLANNING_STEPS = Format(
    name="steps",
    title="table of the planning",
    summary="Each step of the planning with its sentence, for a spreadsheet",
    extensions=(),
    writes=(".csv",),
)


def diagram_height(stage: Rect) -> int:
    return 216 if stage.height > 700 else 150


class PlanningTimeline:
    """Position 0 is before the first step, and position n after step n."""

    def __init__(self) -> None:
        self.steps = Playhead("step", SPEEDS, USUAL_SPEED)
        self._plan: Plan | None = None
        self._shown: tuple[int, Step, Picture] | None = None
        self._tick: int | None = None  # if the user has chosen one in this step

    @property
    def trace(self) -> PlanningTrace | None:
        return self._plan.log.trace if self._plan else None

    @property
    def index(self) -> int | None:
        """Of the trace's step on screen."""
        return int(self.steps.position) - 1 if self.trace and self.steps.position >= 1 else None

    def follow(self, plan: Plan | None, is_final: bool) -> None:
        """A plan that is not final has no trace yet, so the position is kept for the one that will come."""
        if plan is not self._plan:
            self._plan, self._shown, self._tick = plan, None, None
            length = len(self.trace) if self.trace else 0
            if length and not self.steps.end:
                self.steps.choose_speed(length, USUAL_SPEED)
            if length or is_final:
                self.steps.set_end(length)

    def reset(self) -> None:
        self.follow(None, True)
        self.steps.seek(0)

    def moment(self, walk: PlanMoment) -> PlanningMoment:
        trace, index = self.trace, self.index
        if trace is None or index is None or walk.plan is None:
            return PlanningMoment(walk.world, walk.styles, None, None, 0, walk.selected)
        if self._shown is None or self._shown[0] != index:
            self._shown, self._tick = (index, trace.step(index), trace.picture(index)), None
        _, step, picture = self._shown
        tick = step.tick if self._tick is None else self._tick
        return PlanningMoment(walk.world, walk.styles, step, picture, tick, walk.selected)

    def sentence(self, moment: PlanningMoment, is_busy: bool) -> Prose:
        plan, trace = self._plan, self.trace
        if moment.step:
            return moment.step.sentence
        if plan is None or (is_busy and not trace):
            return prose("Planning…" if is_busy else "There is no plan.")
        if isinstance(plan, ImportedPlan):
            return prose("This plan was imported, so there is no planning to show.")
        title = (planner_of(plan.log.world) if plan.failure else PLANNERS[plan.planner]).title
        if trace:
            words = "<b>{planner}</b> took {steps}. Press → for the first."
            return prose(words, planner=title, steps=counted(len(trace), trace.stage_at(0).unit))
        if trace is not None:
            return prose("The planning took no step.") if trace.complete else CUT_SHORT
        if plan.log.world.is_live:
            return prose("Patrols and chases are planned as they go, so there is no planning to step through.")
        words = (
            "Under <b>{planner}</b> the agents sort things out as they walk, so there is no planning to step through."
        )
        return prose(words, planner=title)

    def draw(
        self, gui: Gui, state: AppState, view: View, lower: Rect, walk: PlanMoment, layers: Set[str], is_busy: bool
    ) -> list[Key]:
        """Draw the map, and the diagram in `lower`. Returns the legend."""
        moment = self.moment(walk)
        scene = planning_scene(moment, gui.theme, layers)
        draw_canvas(gui, state, view, scene)
        if "agents" not in scene.hidden:
            draw_over_planning(gui.painter, view, moment)
        gui.painter.rule(lower.x, lower.y, lower.width)
        if state.presenting:
            lower = draw_sentence(gui.painter, lower, self.sentence(moment, is_busy))
        shows = self._plan, self.index, moment.tick, moment.selected
        cached_panel(gui, "diagram", lower, shows, partial(draw_diagram, gui.painter, lower, moment))
        return planning_keys(moment, gui.theme, layers)

    def section(self, gui: Gui, column: Column, moment: PlanningMoment, is_busy: bool) -> None:
        """The inspector's part about the step: its sentence, the tick that the map shows, and the pseudocode."""
        shows = self._plan, self.index, moment.tick, self.steps.playing, is_busy
        cached_section(column, "planning", shows, partial(self._draw_section, gui, column, moment, is_busy))

    def figures(self, moment: PlanningMoment) -> list[Counter]:
        trace = self.trace
        labels = (moment.step or trace.step(0)).counters if trace else {"Cost": None}
        values = moment.step.counters if moment.step else {}
        return [Counter(label, "–" if (value := values.get(label)) is None else brief_cost(value)) for label in labels]

    def _draw_section(self, gui: Gui, column: Column, moment: PlanningMoment, is_busy: bool) -> None:
        trace = self.trace
        heading = column.heading(f"Step {int(self.steps.position):,}" if trace else "Planning")
        if self._plan and self._plan.reason:
            tag(gui, heading.right, heading.centery, STATUS_WORDS[self._plan.status], gui.theme.trap)
        elif trace:
            tag(gui, heading.right, heading.centery, "Playing" if self.steps.playing else "Paused")
        column.prose(
            self.sentence(moment, is_busy), 12, least_lines=(9 if column.rect.height > 600 else 5) if trace else 0
        )
        if self._plan and self._plan.reason and self.steps.at_end:
            column.prose(as_sentence(f"{self._plan.reason}.", "trap"), 11)
        if not trace:
            return
        if self.steps.at_end and not trace.complete:
            column.prose(CUT_SHORT, 11)
        row = column.labelled(f"At tick {moment.tick:,}")
        last = max(moment.last_tick, moment.step.tick if moment.step else 0, 1)
        track = Rect(row.x + 7, row.y, row.width - 14, row.height)
        if (
            share := slider(gui, "planning.tick", track, moment.tick / last, "The tick that the map shows")
        ) is not None:
            self._tick = round(share * last)
            gui.wake_in(0)
        pseudocode = trace.stage_at(self.index or 0).pseudocode
        draw_code(
            gui, column, pseudocode, range(1, len(pseudocode) + 1), moment.step.line if moment.step else 0, CODE_PITCH
        )
        column.y += 6
