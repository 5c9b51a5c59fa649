"""The animation of a planning. Its moments are steps, and each has its sentence and its diagram beneath the map."""

from dataclasses import replace

from pygame import Rect

from wayscope.agents.plan import Plan
from wayscope.agents.planners import PLANNERS
from wayscope.base.prose import counted
from wayscope.draw.charts.planning import SENTENCE_HEIGHT, draw_diagram, draw_sentence
from wayscope.draw.export.animation import Act, Animation, Pane, Slide, Staging, describe_map, paced
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.agent_styles import agent_styles_of
from wayscope.draw.scenes.agents import LAYERS
from wayscope.draw.scenes.planning import (
    PlanningMoment,
    WatchedSearch,
    draw_over_planning,
    planning_scene,
    route_search_scene,
)
from wayscope.explain.ties import step_sentence
from wayscope.search.trace.replay import Replay
from wayscope.world.map import Map

SMALLEST_WITH_PANEL = 480, 360
DIAGRAM_SHARE = 0.27


class PlanningAnimation(Animation):
    subject = "planning"
    usual_layers = frozenset(LAYERS)

    def __init__(self, plan: Plan, staging: Staging | None = None, selected: int | None = None) -> None:
        assert plan.log.trace is not None
        super().__init__(plan.log.world, len(plan.log.trace), staging)
        self.plan, self.trace, self.selected = plan, plan.log.trace, selected

    def acts(self, until: float) -> list[Act]:
        return [Act(0, 0, 0.5), paced(0, until, 1, 16)]

    def draw(self, painter: Painter, moment: float) -> None:
        (now, details), area = self._moment(moment, painter.theme), painter.bounds.copy()
        if area.width >= SMALLEST_WITH_PANEL[0] and area.height >= SMALLEST_WITH_PANEL[1]:
            area.height -= SENTENCE_HEIGHT + round(DIAGRAM_SHARE * area.height)
            panel = Rect(0, area.bottom, area.width, painter.bounds.height - area.height)
            painter.fill(panel, painter.theme.panel)
            painter.rule(panel.x, panel.y, panel.width)
            draw_diagram(painter, draw_sentence(painter, panel, now.step.sentence if now.step else ()), now)
        scene = planning_scene(now, painter.theme, self.layers)
        view = self._draw_captioned(painter, scene, self.world.name or "Planning", details, area)
        if "agents" not in scene.hidden:
            draw_over_planning(painter, view, now)

    def _slide(self, moment: float, theme: Theme) -> Slide:
        now, details = self._moment(moment, theme)
        scene, code = planning_scene(now, theme, self.layers), self.trace.stage_at(max(int(moment) - 1, 0)).pseudocode
        sentence, line = (now.step.sentence, now.step.line) if now.step else ((), 0)
        return Slide(details, [Pane(scene, sentence=sentence, code=code, line=line)])

    def _moment(self, moment: float, theme: Theme) -> tuple[PlanningMoment, str]:
        world, number = self.world, int(moment)
        step, picture = (self.trace.step(number - 1), self.trace.picture(number - 1)) if number else (None, None)
        styles = agent_styles_of(world, theme)
        now = PlanningMoment(world, styles, step, picture, step.tick if step else 0, self.selected)
        facts = (
            counted(len(world.agents), "agent"),
            PLANNERS[self.plan.planner].title,
            f"step {number:,} of {self.length:,}",
            f"at tick {now.tick:,}",
            describe_map(world),
        )
        return now, " · ".join(facts)


class RouteSearchAnimation(Animation):
    """The search that made one agent's route. Its moments are the search's steps."""

    subject = "search"
    usual_layers = frozenset(LAYERS)

    def __init__(self, world: Map, search: WatchedSearch, staging: Staging | None = None) -> None:
        super().__init__(world, search.replay.trace.steps, staging)
        self.search = replace(search, replay=Replay(search.replay.trace))  # the window goes on using its own

    def acts(self, until: float) -> list[Act]:
        return [Act(0, 0, 0.5), paced(0, until, 5, 12)]

    def draw(self, painter: Painter, moment: float) -> None:
        details, (pane,) = self._slide(moment, painter.theme)
        self._draw_captioned(painter, pane.scene, pane.title, details)

    def _slide(self, moment: float, theme: Theme) -> Slide:
        world, search = self.world, self.search
        search.replay.go_to_step(int(moment))
        scene = route_search_scene(world, agent_styles_of(world, theme), search, theme, self.layers)
        details = f"step {search.replay.step:,} of {self.length:,} · {describe_map(world)}"
        title = f"The search for {world.agents[search.agent].name}"
        return Slide(details, [Pane(scene, title, step_sentence(search.replay), search.replay)])
