"""Keeps a plan in step with the document: made afresh, or in the middle of a run from where the agents stand."""

from functools import partial

from wayscope.agents.imported_plan import GivenPlan, ImportedPlan, judge_plan
from wayscope.agents.plan import Plan
from wayscope.agents.replanning import ReplannedRun
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import planner_of
from wayscope.base.errors import WayscopeError
from wayscope.editor.document import EditTracker
from wayscope.search.driver import Budget
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.worker import Progress, Worker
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
    return ReplannedRun(run_agents(world, progress.watching(budget), seed, offer))


class AgentsSession:
    def __init__(self) -> None:
        self.worker: Worker[ReplannedRun] = Worker()
        self.ticks = Playhead("tick", SPEEDS, USUAL_SPEED, glides=True)
        self.run: ReplannedRun | None = None
        self.previous: Plan | None = None  # from before the last edit
        self.plans_made = 0
        self.refusal = ""
        self._asked: Map | None = None
        self._given: tuple[Map, GivenPlan] | None = None  # it is played for as long as the map is that one
        self._edits = EditTracker()

    @property
    def plan(self) -> Plan | None:
        return self.run.plan if self.run else None

    def reset(self) -> None:
        self.worker.forget()
        self.run = self.previous = self._asked = self._given = None
        self.refusal = ""
        self.ticks.seek(0)
        self.ticks.set_end(0)

    def show(self, world: Map, given: GivenPlan) -> None:
        self.reset()
        self._given = world, given

    def follow(self, state: AppState) -> None:
        world, ticks = state.world, self.ticks
        rewound = self.run and self.run.replanned_at and not ticks.position and not self.worker.busy
        if self._asked is not world or rewound:
            self._ask(state)
        try:
            if fresh := self.worker.collect() or self.worker.take_draft():
                self._adopt(fresh)
        except WayscopeError as error:
            self.reset()
            self._asked = world
            self.refusal = str(error)
        if self.plan and not _fits(self.plan, world):
            self.run = None
        ticks.hold(self.worker.busy or bool(state.pointer.gesture))

    def _ask(self, state: AppState) -> None:
        is_new_edit = self._edits.is_new_edit(state.document)
        if not state.world.agents:
            self.reset()
        elif self._given and self._given[0] is state.world:
            world, given = self._given
            self.worker.submit(lambda _: ReplannedRun(judge_plan(world, given)))
        else:
            self._given = None
            if self._asked and planner_of(self._asked).name != planner_of(state.world).name:
                self.refusal = ""
            if self.plan and is_new_edit:
                self.previous = self.plan
            tick = self.ticks.replan_from
            self.worker.submit(partial(plan_run, state.world, self.run, tick, state.budget, state.seed))
        self._asked = state.world

    def _adopt(self, run: ReplannedRun) -> None:
        if not self.ticks.end:
            self.ticks.choose_speed(run.plan.log.tracks.end, USUAL_SPEED)
        self.run = run
        self.refusal = ""
        self.plans_made += 1
        self.ticks.set_end(run.plan.log.tracks.end)


def _fits(plan: Plan, world: Map) -> bool:
    """Whether it can stand in, for the moment, for a plan made on `world`."""
    old = plan.log.world
    if len(old.agents) != len(world.agents) or old.geometry != world.geometry:
        return False
    if isinstance(plan, ImportedPlan):  # it is shown under its file's name
        return True
    pairs = () if old.agents is world.agents else zip(old.agents, world.agents, strict=True)
    return planner_of(old).name == planner_of(world).name and all(has_same_parts(a.method, b.method) for a, b in pairs)
