"""The search tool "Why not this way?": a drawn route beside the found one, or the walls that block every route."""

from functools import partial

from wayscope.base.prose import counted, prose
from wayscope.draw.map.scene import Scene
from wayscope.draw.primitives.theme import Theme
from wayscope.editor.background import BackgroundValue
from wayscope.editor.tools.paints import ground_of, painted
from wayscope.editor.tools.tools import Gesture
from wayscope.explain.why_not.expected import Filler
from wayscope.explain.why_not.measures import aim_of
from wayscope.explain.why_not.sketch import Sketch
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.recording import Recording
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.ui.workspaces.search.tools.tool import SearchTool
from wayscope.ui.workspaces.search.tools.why_not_answers import (
    Enclosure,
    Judgement,
    enclose,
    enclosure_keys,
    judge,
    judgement_tables,
    mark_enclosure,
    mark_judgement,
    mark_stroke,
    route_keys,
)
from wayscope.world.grid import Cell, Ints
from wayscope.world.terrain import GROUND, WALL_COST

INVITATION = prose(
    "<b>Drag out the route that you expected,</b> or click cells on it. Gaps are filled in by the best route, "
    "and dragging back erases."
)
GAVE_UP = prose(
    "<trap>The search stopped early,</trap> which does not show that there is no route. Once it can finish, "
    "there is something to compare."
)
MOST_WALLS_NAMED = 4


class WhyNot(SearchTool):
    name, title, icon, key = "why-not", "Why not?", "route", "Y"
    needs_grid = True
    summary = "Why not this way? Score your own route beside the found one, or see what walls it off"
    doing = "Working out why: {done:,} cells looked at"
    is_about_routes = True
    background: BackgroundValue[Judgement | Enclosure]

    def __init__(self, session: SearchSession) -> None:
        super().__init__(session)
        self.background = BackgroundValue()
        self.sketch = Sketch()
        self._recording: Recording | None = None
        self._filler: Filler | None = None
        self._drawn_on: object = None

    @property
    def status(self) -> str:
        return self.session.recording.result.status if self.session.recording else ""

    @property
    def asks(self) -> str:
        """It asks even before the first search is ready, or a drag that was meant as a route would paint."""
        is_wanted = self.status == "found" or (self.session.recording is None and not self.session.refusal)
        return "Drag out the route that you expected, or click cells on it" if is_wanted else ""

    @property
    def answer(self) -> Judgement | Enclosure | None:
        return self.background.value

    @property
    def failure(self) -> str:
        return str(self.background.error or "")

    def begin(self, state: AppState) -> None:
        self.background.clear()
        self._recording = None

    def press(self, state: AppState, cell: Cell) -> Gesture | None:
        if not state.world.contains(cell):
            return None
        self._show_end()
        self.sketch.begin(state.world.geometry, cell)
        return self.sketch

    def follow(self, state: AppState) -> None:
        recording = self.session.recording
        ground = state.document, state.agent_index, state.world.kinds.shape, state.world.geometry
        if ground != self._drawn_on:
            self._drawn_on = ground
            self.sketch.strokes = ()
            self.background.clear()
        if recording is not self._recording:
            self._show_end()
            self._recording = recording
            self._filler = None
        if not self.background.is_for(recording, self.sketch.strokes):
            self._request(state)
        self.background.poll()
        self.background.keep_if(
            lambda old: old.recording.result.status == self.status and old.recording.fits(state.world)
        )

    def _show_end(self) -> None:
        self.session.steps.seek(self.session.steps.end)
        if recording := self.session.recording:  # now, or this frame's panels would be kept with the old step's figures
            recording.replay.go_to_step(recording.replay.trace.steps)

    def _request(self, state: AppState) -> None:
        recording, strokes = self._recording, self.sketch.strokes
        self.background.error = None
        if recording and self.status == "no_path":
            self.background.request(partial(enclose, recording, state.budget), recording, strokes)
        elif recording and self.status == "found" and strokes:
            agent = recording.agent
            if self._filler is None:
                self._filler = Filler(recording.world, agent.start, agent.goal, aim_of(agent.method).best_by)
            self.background.request(partial(judge, recording, self._filler, strokes, state.budget), recording, strokes)
        else:
            self.background.clear()

    def add_to_scene(self, scene: Scene, theme: Theme) -> None:
        if self.status == "found" and not self.session.steps.at_end:
            return  # the search is being replayed
        if self.status in ("found", "no_path"):  # the search's own marks would hide the answer
            scene.marks = scene.values_of = scene.blocks = scene.fog_mask = scene.current = None
            scene.segments = []
            scene.dots = []
            scene.pips = []
        if isinstance(self.answer, Judgement):
            mark_judgement(scene, self.answer, theme)
        elif self.answer:
            mark_enclosure(scene, self.answer, theme)
        if self.status == "found" and self.sketch.strokes and self.background.busy:
            mark_stroke(scene, self.sketch.strokes[-1], theme)

    def keys(self, theme: Theme, usual: list[Key]) -> list[Key]:
        if self.status == "found" and self.session.steps.at_end:
            return route_keys(theme, self.answer if isinstance(self.answer, Judgement) else None)
        recording = self.session.recording
        return (
            enclosure_keys(theme, recording.world.ground.is_plain) if recording and self.status == "no_path" else usual
        )

    def describe(self, cell: Cell) -> str:
        if isinstance(self.answer, Enclosure) and (world := self.answer.recording.world).is_free(cell):
            reached = self.answer.breach.reached.flat[world.number(cell)]
            return "The start can reach it" if reached else "Cut off from the start"
        return ""

    def section(self, gui: Gui, state: AppState, column: Column) -> None:
        heading = column.heading("Why is there no route?" if self.status == "no_path" else "Why not this way?")
        if self.status == "found" and self.sketch.strokes:
            clear = heading.move_to(width=60, height=24).move_to(midright=heading.midright)
            if button(gui, "why.clear", clear, "Clear", tip="Erase all of your route"):
                self.sketch.strokes = ()
        if self.failure:
            column.prose(as_sentence(f"no answer: {self.failure}"))
            if button(gui, "why.again", column.take(28, 6), "Try again", "rotate-ccw"):
                self.background.invalidate()
        elif isinstance(self.answer, Judgement):
            for sentence in self.answer.sentences:
                column.prose(sentence)
            if self.answer.expected.drawn:
                judgement_tables(column, self.answer)
        elif self.answer:
            self._enclosure(gui, state, column, self.answer)
        elif self.status == "gave_up":
            column.prose(GAVE_UP)
        elif self.status == "found" and not self.sketch.strokes:
            column.prose(INVITATION)
        else:
            column.prose(prose("Working it out…" if self.status else "It needs a finished search."))

    def _enclosure(self, gui: Gui, state: AppState, column: Column, enclosure: Enclosure) -> None:
        world, walls = enclosure.recording.world, enclosure.breach.walls
        reach = f"The start can reach <b>{counted(enclosure.breach.reached_count, 'cell')}</b>, shaded."
        if barriers := enclosure.breach.barriers:
            named = "; ".join(barrier.words for barrier in barriers[:MOST_WALLS_NAMED])
            named += f"; and {len(barriers) - MOST_WALLS_NAMED:,} more" if len(barriers) > MOST_WALLS_NAMED else ""
            column.prose(prose(f"{reach} The dotted way has the fewest blocked moves. It meets <trap>{named}.</trap>"))
        elif walls is None and not len(enclosure.breach.route):
            column.prose(prose(f"{reach} No moves would join it to the goal even without walls: the map is too thin."))
        elif walls is None or not len(walls):
            column.prose(prose(f"{reach} <trap>The goal is among them:</trap> the search has missed a route."))
        else:
            named = ", ".join(str(world.cell(wall)) for wall in walls[:MOST_WALLS_NAMED])
            if len(walls) > MOST_WALLS_NAMED:
                named += f" and {len(walls) - MOST_WALLS_NAMED:,} more"
            count = counted(len(walls), "wall")
            column.prose(prose(f"{reach} Removing <trap>{count}</trap> opens a route, and no fewer will do: {named}."))
            if enclosure.recording.agent.costs and state.world.legend.costs[world.kinds.take(walls)].min() < WALL_COST:
                column.prose(prose("Terrain that this agent's own costs forbid counts as wall."), 11)
            clicked = button(gui, "why.remove", column.take(28, 6), f"Remove {count}", "pickaxe", tip="One undo step")
            if clicked and enclosure.recording is self.session.recording and not self.session.background.busy:
                _remove(state, enclosure.recording, walls)


def offer_why_not(gui: Gui, state: AppState, column: Column) -> None:
    tip = "Shade what the start can reach, and mark the fewest walls to remove"
    if button(gui, "why.offer", column.take(28, 12), "Why is there no route?", WhyNot.icon, tip=tip, keys=WhyNot.key):
        next(action for action in state.workspace.actions if action.name == WhyNot.name).run(state)


def _remove(state: AppState, recording: Recording, walls: Ints) -> None:
    """Turn these walls into ground. If the agent cannot cross ground, use the terrain that it starts on."""
    world, (x, y) = state.world, recording.agent.start
    if recording.world.legend.costs[GROUND] < WALL_COST:
        opened = painted(world, walls, ground_of(world.legend))
    else:
        opened = world.with_kinds(walls, int(world.kinds[y, x]))
    state.document.amend("removing walls", opened)
