"""Keeps the plan up to date with the map, or plays a plan that another solver made."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from wayscope.agents.heat import counts_over
from wayscope.agents.imported_plan import GivenPlan, ImportedPlan, editable_cast, judge_plan
from wayscope.agents.plan import Plan
from wayscope.agents.replanning import ReplannedRun
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import planner_of
from wayscope.base.errors import WayscopeError
from wayscope.draw.map.heatmap import Heat, heat_of
from wayscope.editor.background import BackgroundValue, Progress
from wayscope.editor.document import EditTracker
from wayscope.editor.edits.agents import with_an_agent
from wayscope.formats.plans import PLAN_EXTENSIONS, read_plan
from wayscope.search.driver import Budget
from wayscope.ui.actions.file import folder_of
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.workspaces.workspace import has_same_parts
from wayscope.world.map import Map

SPEEDS = (0.5, 1, 2, 4, 8, 16, 32, 64, 256)
USUAL_SPEED = 4


def plan_run(
    world: Map, so_far: ReplannedRun | None, tick: int, budget: Budget, seed: int, progress: Progress
) -> ReplannedRun:
    def offer(first: Plan) -> None:
        progress.draft = ReplannedRun(first)

    is_sound = so_far and not (isinstance(so_far.plan, ImportedPlan) and so_far.plan.faults)
    if so_far and is_sound and tick and so_far.can_go_on(world, tick):
        return so_far.replanned(world, tick, progress.watching(budget), seed)
    plan = run_agents(world, progress.watching(budget), seed, offer, record=True)
    offer(plan)
    return ReplannedRun(plan, lower_bound=plan.lower_bound)


class RunHeat:
    """The heat map of the run that is chosen, if one is."""

    def __init__(self) -> None:
        self.name = ""
        self._made: tuple[Plan, str, Heat] | None = None

    def of(self, plan: Plan | None) -> Heat | None:
        if plan is None or not self.name:
            return None
        if self._made is None or self._made[0] is not plan or self._made[1] != self.name:
            self._made = plan, self.name, heat_of(counts_over(plan, self.name))
        return self._made[2]


class AgentsSession:
    def __init__(self) -> None:
        self.background: BackgroundValue[ReplannedRun] = BackgroundValue()
        self.ticks = Playhead("tick", SPEEDS, USUAL_SPEED, glides=True)
        self.previous: Plan | None = None  # from before the last edit
        self.plans_made = 0
        self._requested_planner = ""
        self._given: tuple[Map, GivenPlan] | None = None  # an imported plan, played until its map is edited
        self._edits = EditTracker()

    @property
    def run(self) -> ReplannedRun | None:
        return self.background.value

    @property
    def refusal(self) -> str:
        return str(self.background.error or "")

    @property
    def plan(self) -> Plan | None:
        return self.run.plan if self.run else None

    def reset(self) -> None:
        self.background.clear()
        self._rewind()

    def show(self, world: Map, given: GivenPlan) -> None:
        self.reset()
        self._given = world, given

    def follow(self, state: AppState) -> None:
        world, background = state.world, self.background
        if self.run and self.run.replanned_at and not self.ticks.position and not background.busy:
            background.invalidate()  # it is back at its start, so plan from there
        if not background.is_for(world):
            self._request(state)
        try:
            if fresh := background.collect():
                self._show(fresh)
        except WayscopeError:  # it is shown as the refusal
            self._rewind()
        background.keep_if(lambda old: _fits(old.plan, world))
        self.ticks.hold(background.busy or bool(state.pointer.gesture))

    def _rewind(self) -> None:
        self.previous = self._given = None
        self.ticks.seek(0)
        self.ticks.set_end(0)

    def _request(self, state: AppState) -> None:
        world = state.world
        is_new_edit = self._edits.is_new_edit(state.document)
        if not world.agents:
            self.reset()
        elif self._given and self._given[0] is world:
            given = self._given[1]
            self.background.request(lambda _: ReplannedRun(judge_plan(world, given)), world)
        else:
            self._given = None
            if self._requested_planner != planner_of(world).name:
                self._requested_planner = planner_of(world).name
                self.background.error = None  # it was about another planner
            if self.plan and is_new_edit:
                self.previous = replace(self.plan, log=replace(self.plan.log, trace=None))  # which may be large
            work = partial(plan_run, world, self.run, self.ticks.replan_from, state.budget, state.seed)
            self.background.request(work, world)

    def _show(self, run: ReplannedRun) -> None:
        if not self.ticks.end:
            self.ticks.choose_speed(run.plan.log.tracks.end, USUAL_SPEED)

        self.plans_made += 1
        self.ticks.set_end(run.plan.log.tracks.end)


def _fits(plan: Plan, world: Map) -> bool:
    """Whether an outdated plan can stay on screen until the one for `world` is ready."""
    old = plan.log.world
    if len(old.agents) != len(world.agents) or old.geometry != world.geometry:
        return False
    if isinstance(plan, ImportedPlan):  # it is shown under its file's name
        return True
    pairs = () if old.agents is world.agents else zip(old.agents, world.agents, strict=True)
    return planner_of(old).name == planner_of(world).name and all(has_same_parts(a.method, b.method) for a, b in pairs)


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
    """Show an imported plan. `world` is the open map with the plan's agents, which one undo removes."""
    state.document.commit()
    state.document.amend("taking the plan's agents", world)
    state.document.commit()
    state.notices.clear()
    session.show(world, given)
