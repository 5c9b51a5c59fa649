"""An animation is something that can be drawn at any moment. A PNG shows one moment of it, and a GIF many."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect

from wayscope.base.prose import Prose
from wayscope.draw.artwork.underlay import Underlay, underlay_for_picture
from wayscope.draw.map.heatmap import WEIGHT, Heat, HeatmapCache
from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.rulers import RULER, draw_rulers
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import LARGEST_SIZE, Camera, View
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Colour, Theme, theme_named
from wayscope.search.trace.replay import Replay
from wayscope.world.map import Map

CAPTION_HEIGHT = 40


def scale_for(size: tuple[int, int]) -> int:
    """A large picture is drawn at a larger scale, like a dense screen."""
    return max(1, min(size[0] // 1440, size[1] // 900))


def new_picture(size: tuple[int, int], theme: str, scale: float | None = None) -> Painter:
    painter = Painter(pygame.Surface(size, depth=32), scale or scale_for(size), theme_named(theme))
    painter.surface.fill(painter.theme.canvas)
    return painter


def draw_caption(painter: Painter, rect: Rect, title: str, details: str) -> None:
    width = painter.text(title, rect.midleft, size=13, bold=True, room=rect.width / 2)
    painter.text(details, (rect.x + width + 12, rect.centery), painter.theme.faint, room=rect.width - width - 12)


def describe_map(world: Map) -> str:
    size = "" if world.network else f"{world.width} × {world.height} · "
    return f"{size}{world.geometry.describe()}"


SMALLEST_WITH_CAPTION = 320, 240
LAST_HOLD_SECONDS = 2.0


class Act(NamedTuple):
    """A stretch of an animation that plays at one speed. If it ends where it begins, it is a pause."""

    first: float
    last: float
    seconds: float  # unless the whole is made longer or shorter


@dataclass(frozen=True)
class Staging:
    """What the window may have changed. The defaults are those of `wayscope render`."""

    layers: Set[str] | None = None
    hidden: frozenset[str] = frozenset()  # of the map's own layers
    artwork: bool = True
    heat: Callable[[int], Heat | None] | None = None  # at a tick


@dataclass(frozen=True)
class Pane:
    """One map of a slide, with what is said beside it. A search has its `replay`, and a planning its `code`."""

    scene: Scene
    title: str = ""
    sentence: Prose = ()
    replay: Replay | None = None
    code: Sequence[str] = ()
    line: int = 0


class Slide(NamedTuple):
    """A moment as it is on a page."""

    caption: str
    panes: list[Pane]


class Animation(ABC):
    subject: str
    usual_layers: Set[str] = frozenset()

    def __init__(self, world: Map, length: float, staging: Staging | None) -> None:
        self.world = world
        self.staging = staging or Staging()
        self.layers = frozenset(self.usual_layers if self.staging.layers is None else self.staging.layers)
        self.length = length  # the moment at which it ends
        self.close_up: View | None = None  # show what this does, and not the whole map
        self._heatmaps = HeatmapCache()
        self._underlay: tuple[object, Underlay | None] = None, None

    @abstractmethod
    def draw(self, painter: Painter, moment: float) -> None:
        """The painter's surface has been cleared."""

    @abstractmethod
    def acts(self, until: float) -> Sequence[Act]:
        """How it plays from the beginning to the moment `until`."""

    def slide(self, moment: float, theme: Theme) -> Slide:
        """It is good until the next is asked for."""
        slide = self._slide(moment, theme)
        for pane in slide.panes:
            self._stage(pane.scene)
        return slide

    def stops(self, until: float) -> Sequence[float]:
        """The moments that a page steps through."""
        return range(int(until) + 1)

    def count_stops(self, until: float) -> int:
        return len(self.stops(until))

    @abstractmethod
    def _slide(self, moment: float, theme: Theme) -> Slide: ...

    def usual_seconds(self, until: float) -> int:
        return round(sum(act.seconds for act in self.acts(until)) + LAST_HOLD_SECONDS)

    def moments(self, until: float, seconds: float, frames: int) -> list[float]:
        """The moment of each frame. The last few all show `until`."""
        acts = self.acts(until)
        moving = max(frames - max(1, round(frames * min(LAST_HOLD_SECONDS / seconds, 0.25))), 1)
        ends = np.cumsum([0, *(act.seconds for act in acts)])
        times = np.arange(moving) * ends[-1] / moving
        played: list[float] = np.interp(times, ends, [acts[0].first, *(act.last for act in acts)]).tolist()
        return played + [until] * (frames - moving)

    def _view(self, painter: Painter, area: Rect, margin: int = 0) -> View:
        camera = Camera(LARGEST_SIZE)
        rect = painter.pixels(area)
        shown = self.close_up
        if shown:
            growth = min(rect.width / shown.rect.width, rect.height / shown.rect.height)
            camera.fitted = False
            camera.target = shown.axial_at(*shown.rect.center)
            camera.size = min(shown.projection.size * growth / painter.scale, LARGEST_SIZE)
        return camera.view(self.world, rect, painter.scale, painter.px(margin))

    def _stage(self, scene: Scene) -> None:
        staging, tick = self.staging, scene.tick or 0
        resources = () if self.world.network else self.world.resources  # a graph's are written on its edges
        if not scene.heat:
            scene.heat = staging.heat(tick) if staging.heat else self._heatmaps.heat(resources, WEIGHT, tick)
        scene.hide(staging.hidden)

    def _draw_map(self, painter: Painter, view: View, scene: Scene, background: Colour | None = None) -> None:
        key = view.projection, painter.surface.size, self.close_up
        if self.staging.artwork and self._underlay[0] != key:
            self._underlay = key, underlay_for_picture(self.world, view)
        scene.underlay = self._underlay[1]
        self._stage(scene)
        draw_scene(painter.surface, view, scene, painter.theme, background)

    def _draw_captioned(
        self, painter: Painter, scene: Scene, title: str, details: str, area: Rect | None = None
    ) -> View:
        """`area` begins at the top left, and is by default the whole picture."""
        area = area or painter.bounds
        roomy = area.width >= SMALLEST_WITH_CAPTION[0] and area.height >= SMALLEST_WITH_CAPTION[1]
        if roomy:
            draw_caption(painter, Rect(RULER, 0, area.width - 2 * RULER, CAPTION_HEIGHT + 4), title, details)
            area = Rect(0, CAPTION_HEIGHT, area.width, area.height - CAPTION_HEIGHT)
        view = self._view(painter, area, RULER + 4 if roomy else 0)
        self._draw_map(painter, view, scene)
        if roomy:
            with painter.clipped(area):
                draw_rulers(painter.surface, view, painter.theme)
        return view


def paced(first: float, last: float, per_second: float, most_seconds: float) -> Act:
    """At a pace that the eye can follow, or faster if that would take too long."""
    return Act(first, last, min(max((last - first) / per_second, 1), most_seconds))
