"""A moment of a race as a PNG, made without a window."""

import math

from pygame import Rect

from wayscope.agents.race import Race
from wayscope.agents.race_verdict import verdict
from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted, figure, plain
from wayscope.draw.map_layers import draw_scene
from wayscope.draw.painter import Painter
from wayscope.draw.picture import CAPTION_HEIGHT, describe_map, draw_caption, new_picture, png_of
from wayscope.draw.race_panes import GAP, draw_card, draw_foot, draw_head, map_rect, pane_rects, state_of
from wayscope.draw.race_scene import USUAL_LAYERS, Runner, pane_scene, runners_of, shared_scene
from wayscope.draw.underlay import Underlay, underlay_for_picture
from wayscope.draw.view import Camera, View
from wayscope.world.map import Map

SMALLEST_WITH_PANES = 480, 360


def render_race_png(world: Map, race: Race, *, step: int | None, size: tuple[int, int], theme: str) -> bytes:
    """`step` counts expansions on the race's clock; None is the finish. A recorded race shows its searches too."""
    last = math.ceil(race.duration * race.think_rate)
    if step is not None and not 0 <= step <= last:
        raise WayscopeError(f"there is no step {step}: this race has steps 0 to {last}")
    painter = new_picture(size, theme)
    time = race.duration if step is None else min(step / race.think_rate, race.duration)
    runners, area = runners_of(race), painter.bounds
    for runner in runners:
        runner.go_to(time)
    if area.width < SMALLEST_WITH_PANES[0] or area.height < SMALLEST_WITH_PANES[1]:
        scene = shared_scene(world, runners, runners[0], painter.theme, USUAL_LAYERS)
        view = Camera().view(world, painter.pixels(area), painter.scale)
        scene.underlay = underlay_for_picture(world, view)
        draw_scene(painter.surface, view, scene, painter.theme)
        return png_of(painter)
    clock = f"tick {figure(time)} of {figure(race.duration)} · {describe_map(world)}"
    details = plain(verdict(race)) if time == race.duration else clock
    if len(runners) < len(race.racers):
        details = f"the first {len(runners)} of {counted(len(race.racers), 'racer')} · {details}"
    draw_caption(painter, Rect(2 * GAP, 0, area.width - 4 * GAP, CAPTION_HEIGHT + 4), world.name or "Race", details)
    area = Rect(GAP, CAPTION_HEIGHT, area.width - 2 * GAP, area.height - CAPTION_HEIGHT - GAP)
    cards = pane_rects(world, area, len(runners))
    underlay = underlay_for_picture(world, _view_in(painter, world, cards[0]))
    for runner, card in zip(runners, cards, strict=True):
        _draw_pane(painter, world, card, runner, time, underlay)
    return png_of(painter)


def _view_in(painter: Painter, world: Map, card: Rect) -> View:
    return Camera().view(world, painter.pixels(map_rect(card)), painter.scale, painter.px(2))


def _draw_pane(
    painter: Painter, world: Map, card: Rect, runner: Runner, time: float, underlay: Underlay | None
) -> None:
    theme = painter.theme
    draw_card(painter, card, theme.border)
    draw_head(painter, card, runner, state_of(runner, theme))
    draw_foot(painter, card, runner, time)
    scene = pane_scene(world, runner, theme, USUAL_LAYERS)
    scene.underlay = underlay
    draw_scene(painter.surface, _view_in(painter, world, card), scene, theme, theme.panel)
