"""The animation of a plan for many agents. Its moments are ticks, between which the agents glide."""

from pygame import Rect

from wayscope.agents.heat import RUN_HEATS, counts_over
from wayscope.agents.imported_plan import ImportedPlan
from wayscope.agents.incidents import place_of, sentence_of
from wayscope.agents.plan import Plan
from wayscope.agents.planners import PLANNERS
from wayscope.base.prose import Prose, Span, counted, prose
from wayscope.draw.charts.throughput import draw_throughput
from wayscope.draw.export.animation import Act, Animation, Pane, Slide, Staging, describe_map, paced
from wayscope.draw.map.heatmap import heat_of
from wayscope.draw.map.scene import Marks, Tag
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.agent_styles import AgentStyles, agent_styles_of
from wayscope.draw.scenes.agents import (
    LAYERS,
    MOST_ROUTES,
    PlanMoment,
    TickEvents,
    agents_scene,
    draw_captions,
    tick_of,
)

CHART_HEIGHT = 92


class PlanAnimation(Animation):
    subject = "run"
    usual_layers = frozenset(LAYERS)

    def __init__(
        self, plan: Plan, staging: Staging | None = None, selected: int | None = None, heat: str | None = None
    ) -> None:
        super().__init__(plan.log.world, plan.log.tracks.end, staging)
        self.plan = plan
        self.selected = selected
        self.heat_title = RUN_HEATS[heat][0].lower() if heat else ""
        self.heat = heat_of(counts_over(plan, heat)) if heat else None
        self.marks: Marks | None = None  # of the selected agent's own search
        self._styles: dict[str, AgentStyles] = {}
        self._tick: TickEvents | None = None

    def acts(self, until: float) -> list[Act]:
        return [Act(0, 0, 0.5), paced(0, until, 3, 14)]

    def draw(self, painter: Painter, moment: float) -> None:
        world, plan, tick = self.world, self.plan, round(moment)
        now, details = self._moment(moment, painter.theme)
        scene = agents_scene(now, painter.theme, self.layers)
        scene.marks, scene.heat, area = self.marks, self.heat, painter.bounds.copy()
        if plan.log.reached is not None and any(one.patrols for one in world.agents) and area.height > 4 * CHART_HEIGHT:
            area.height -= CHART_HEIGHT + 8
            chart = Rect(24, area.bottom, area.width - 48, CHART_HEIGHT)
            draw_throughput(painter, chart, plan.log.reached[:, 0], plan.log.tracks.end, tick)
        view = self._draw_captioned(painter, scene, world.name or "Agents", details, area)
        if "agents" not in scene.hidden:
            draw_captions(painter, view, now, self.layers)

    def _slide(self, moment: float, theme: Theme) -> Slide:
        plan, (now, details) = self.plan, self._moment(moment, theme)
        scene, (points, present) = agents_scene(now, theme, self.layers), now.places()
        scene.marks, scene.heat = self.marks, self.heat
        for agent in now.chosen(MOST_ROUTES if "names" in self.layers else 0):
            name = Tag(tuple(points[agent]), self.world.agents[agent].name, now.styles.look(agent)[0])
            scene.tags += [name] if present[agent] else []
        sentence: Prose = (Span(f"{plan.reason}. "),) if plan.reason and moment == self.length else ()
        for incident in now.tick.foremost if now.tick else ():
            sentence += (*sentence_of(plan, incident), Span(f" {place_of(plan, incident, round(moment))}. "))
        arrived = sum(agent.steps is not None and agent.steps <= moment for agent in plan.agents)
        sentence += prose("<b>{arrived} of {count}</b> have arrived.", arrived=arrived, count=len(plan.agents))
        return Slide(details, [Pane(scene, sentence=sentence)])

    def _moment(self, moment: float, theme: Theme) -> tuple[PlanMoment, str]:
        world = self.world
        plan = self.plan
        tick = round(moment)
        if theme.name not in self._styles:
            self._styles[theme.name] = agent_styles_of(world, theme)
        if self._tick is None or self._tick.number != tick:
            self._tick = tick_of(plan, tick, self.selected)
        now = PlanMoment(world, self._styles[theme.name], plan, moment, self._tick, self.selected)
        facts = (
            counted(len(plan.agents), "agent"),
            f"imported from {plan.file.name}"
            if isinstance(plan, ImportedPlan)
            else f"{plan.scheme}, {PLANNERS[plan.planner].title}",
            f"tick {tick:,} of {self.length:,}",
            plan.status.replace("_", " "),
            *([f"{self.heat_title} up to {self.heat.most:,.0f} a cell"] if self.heat else []),
            describe_map(world),
        )
        return now, " · ".join(facts)
