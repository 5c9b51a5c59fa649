"""Caching the pixels of panels between frames, so that most of a frame's time is left for the map."""

from collections.abc import Callable

from pygame import Rect

from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.gui import CachedPixels, Gui

# During play or a drag, a changing panel is redrawn about this often, and only one panel in each frame.
SHORTEST_LIFE_SECONDS, LONGEST_LIFE_SECONDS = 0.08, 0.25


def cached_panel(gui: Gui, id: str, rect: Rect, shows: object, draw: Callable[[], object]) -> None:
    """Call `draw`, which must cover all of `rect`, or reuse its pixels from an earlier frame.

    It is drawn again after a click or a key, and when `shows` changes. So `shows` must hold all else that it depends
    on.
    """

    def whole() -> Rect:
        draw()
        return rect

    _keep(gui, id, tuple(rect), shows, whole)


def cached_section(column: Column, id: str, shows: object, draw: Callable[[], object]) -> None:
    """As `cached_panel`, for as much of a column as `draw` takes."""
    top = column.y

    def section() -> Rect:
        draw()
        return Rect(column.rect.x, top, column.rect.width, column.y - top)

    column.y = _keep(column.gui, id, (top, *column.rect), shows, section).bottom


def _keep(gui: Gui, id: str, place: tuple[int, ...], shows: object, draw: Callable[[], Rect]) -> Rect:
    painter, kept = gui.painter, gui.kept.get(id)
    gui.kept_in_use.add(id)
    setting = place, painter.scale, gui.theme, gui.clicks_and_keys
    if kept and kept.setting == setting and not _is_in_use(gui, kept) and (kept.shows == shows or _can_wait(gui, kept)):
        painter.surface.blit(kept.pixels, kept.corner)
        gui.rects |= kept.rects
        gui.wheel_areas |= kept.wheel_areas
        return kept.rect
    first_rect = len(gui.rects)
    first_area = len(gui.wheel_areas)
    wake_at = gui.wake_at
    rect = draw()
    area = painter.pixels(rect).clip(painter.surface.get_clip())
    pixels = painter.surface.subsurface(area if area else Rect()).copy()
    rects = dict([*gui.rects.items()][first_rect:])
    areas = dict([*gui.wheel_areas.items()][first_area:])
    kept = gui.kept[id] = CachedPixels(setting, shows, gui.now, rect, pixels, area.topleft, rects, areas)
    if _is_in_use(gui, kept) or gui.wake_at < wake_at:  # it will look different once the pointer has left
        del gui.kept[id]
    return rect


def _is_in_use(gui: Gui, kept: CachedPixels) -> bool:
    pointed_at = not gui.active and kept.rect.collidepoint(gui.input.mouse)
    return pointed_at or gui.menu is not None or gui.active in kept.rects or gui.focus in kept.rects


def _can_wait(gui: Gui, kept: CachedPixels) -> bool:
    age = gui.now - kept.drawn_at
    waits = gui.hurried and (
        age < SHORTEST_LIFE_SECONDS or (gui.refreshed_at == gui.now and age < LONGEST_LIFE_SECONDS)
    )
    if waits:
        gui.wake_in(0)
    else:
        gui.refreshed_at = gui.now
    return waits
