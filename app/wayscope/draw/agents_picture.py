"""A moment of a plan as a PNG, made without a window."""

from wayscope.agents.judging import ImportedPlan
from wayscope.agents.plan import Plan
from wayscope.agents.planners import PLANNERS
from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.draw.agents_scene import LAYERS, Moment, agents_scene, draw_captions, tick_of
from wayscope.draw.cast import cast_of
from wayscope.draw.picture import describe_map, draw_captioned, new_picture, png_of


def render_agents_png(plan: Plan, *, step: int | None, size: tuple[int, int], theme: str) -> bytes:
    """`step` is a tick. Without one it is the start, with every route ahead."""
    painter, world, end, tick = new_picture(size, theme), plan.log.world, plan.log.tracks.end, step or 0
    if not 0 <= tick <= end:
        raise WayscopeError(f"there is no tick {tick}: this run has ticks 0 to {end}")
    moment = Moment(world, cast_of(world, painter.theme), plan, tick, tick_of(plan, tick, None), None)
    facts = (
        counted(len(plan.agents), "agent"),
        f"imported from {plan.file.name}"
        if isinstance(plan, ImportedPlan)
        else f"{plan.scheme}, {PLANNERS[plan.planner].title}",
        f"tick {tick:,} of {end:,}",
    )
    details = " · ".join([*facts, plan.status.replace("_", " "), describe_map(world)])
    view = draw_captioned(painter, agents_scene(moment, painter.theme, set(LAYERS)), world.name or "Agents", details)
    draw_captions(painter, view, moment, set(LAYERS))
    return png_of(painter)
