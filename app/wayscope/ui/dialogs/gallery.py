"""The examples, as cards with a picture of each map and what it teaches."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pygame
from pygame import Rect

from wayscope.base.prose import Span, counted
from wayscope.draw.map.heatmap import WEIGHT, HeatmapCache
from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import Camera
from wayscope.draw.primitives.theme import Theme, mix
from wayscope.draw.scenes.agent_styles import agent_styles_of
from wayscope.draw.scenes.agents import LAYERS, PlanMoment, agents_scene
from wayscope.draw.scenes.search import add_ends
from wayscope.formats.loading import bundled_lessons, open_map
from wayscope.ui.actions.file import open_file
from wayscope.ui.dialogs.frame import MARGIN, dialog_buttons, dialog_card
from wayscope.ui.dialogs.new_map import KINDS
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import scroll_to, scrolling
from wayscope.ui.widgets.gui import Gui
from wayscope.world.map import Map

CARD_WIDTH, PICTURE_HEIGHT, TEXT_TOP, GAP, PADDING, PITCH = 232, 128, 182, 10, 10, 15
MOST_COLUMNS, PICTURES_A_FRAME, LESSON_HEIGHT = 5, 2, 34
GRIDS = {segment.name: segment for segment in KINDS}

_pictures: dict[Path, tuple[object, pygame.Surface]] = {}  # each with the size and theme that it was drawn for


@cache
def example_at(path: Path) -> Map:
    return open_map(path).world


class Gallery:
    def __init__(self) -> None:
        self.lessons = bundled_lessons()
        self.paths = [path for paths in self.lessons.values() for path in paths]
        self.lit = 0
        self._is_new = True
        self._pictures_left = 0

    def draw(self, gui: Gui, state: AppState) -> None:
        across = max(min((gui.painter.bounds.width - 2 * MARGIN - 16) // (CARD_WIDTH + GAP), MOST_COLUMNS), 1)
        titles, rows = zip(
            *(
                ("" if first else title, paths[first : first + across])
                for title, paths in self.lessons.items()
                for first in range(0, len(paths), across)
            ),
            strict=True,
        )
        heights = [
            max(_card_height(gui, example_at(path)) for path in row) + GAP + LESSON_HEIGHT * bool(title)
            for title, row in zip(titles, rows, strict=True)
        ]
        body = dialog_card(
            gui, "Examples", across * (CARD_WIDTH + GAP), min(sum(heights), gui.painter.bounds.height - 150)
        )
        if self._move(gui, state, rows):
            line = self._place_among(rows)[0]
            scroll_to(gui, "gallery", sum(heights[:line]), sum(heights[: line + 1]), body.height)
        clicked = False
        self._pictures_left = PICTURES_A_FRAME
        with scrolling(gui, "gallery", body, 0) as column:
            for title, row, height in zip(titles, rows, heights, strict=True):
                if title:
                    gui.painter.text(title, column.take(LESSON_HEIGHT).midleft, size=13, bold=True)
                band = column.take(height - GAP - LESSON_HEIGHT * bool(title), GAP)
                for place, path in enumerate(row if gui.shows(band) else ()):
                    clicked |= self._card(gui, band.move_to(x=band.x + place * (CARD_WIDTH + GAP), w=CARD_WIDTH), path)
        hint = "Click a card, or choose with the arrows and Enter"
        gui.painter.text(hint, (body.x, body.bottom + 31), gui.theme.faint)
        chosen = dialog_buttons(gui, body, [("cancel", "Cancel"), ("open", "Open")])
        if chosen == "cancel":
            state.dialog = None
        elif chosen or clicked:
            open_file(state, self.paths[self.lit])

    def _place_among(self, rows: Sequence[list[Path]]) -> tuple[int, int]:
        """The row and the column of the highlight."""
        lit = self.paths[self.lit]
        return next((line, row.index(lit)) for line, row in enumerate(rows) if lit in row)

    def _move(self, gui: Gui, state: AppState, rows: Sequence[list[Path]]) -> bool:
        """Move the highlight by the arrow keys, and return whether it moved. It starts on the open map."""
        count = len(self.paths)
        if self._is_new:
            self._is_new = False
            source = state.document.source
            self.lit = self.paths.index(source) if source in self.paths else 0
            gui.scrolls.pop("gallery", None)
            return True
        steps = {"Right": 1, "Left": -1, "End": count, "Home": -count}
        lines = {"Down": 1, "Up": -1, "PageDown": 2, "PageUp": -2}
        if gui.input.chord in lines:
            line, place = self._place_among(rows)
            row = rows[min(max(line + lines[gui.input.chord], 0), len(rows) - 1)]
            self.lit = self.paths.index(row[min(place, len(row) - 1)])
        self.lit = min(max(self.lit + steps.get(gui.input.chord, 0), 0), count - 1)
        return gui.take(*steps, *lines)

    def _card(self, gui: Gui, card: Rect, path: Path) -> bool:
        painter, theme, world = gui.painter, gui.theme, example_at(path)
        touch = gui.touch(f"gallery.{path.stem}", card)
        self.lit = self.paths.index(path) if touch.clicked else self.lit
        lit = path == self.paths[self.lit]
        fill = theme.hover if touch.hovered else theme.control
        painter.box(card, mix(fill, theme.accent, 0.14 * lit), theme.accent_text if lit else theme.border, 8)
        self._picture(gui, Rect(card.x + 5, card.y + 5, card.width - 10, PICTURE_HEIGHT), path)
        left, room, grid = card.x + PADDING, card.width - 2 * PADDING, GRIDS[world.grid]
        painter.text(world.name, (left, card.y + TEXT_TOP - 32), size=13, bold=True, room=room)
        painter.icon(grid.icon, (left + 6, card.y + TEXT_TOP - 13), 12, theme.accent_text)
        facts = f"{grid.label} · " + (
            counted(world.width, "node") if world.network else f"{world.width} × {world.height}"
        )
        facts += f" · {counted(len(world.settings.racers), 'racer')}" if world.settings.racers else ""
        facts += f" · {len(world.agents)} agents" if len(world.agents) > 1 else ""
        painter.text(facts, (left + 17, card.y + TEXT_TOP - 13), theme.accent_text, 11, room=room - 17)
        painter.prose((Span(world.description),), Rect(left, card.y + TEXT_TOP, room, 0), 11, PITCH)
        return touch.clicked

    def _picture(self, gui: Gui, rect: Rect, path: Path) -> None:
        painter = gui.painter
        size = painter.px(rect.width), painter.px(rect.height)
        drawn_for, picture = _pictures.get(path, (None, None))
        if picture is None or drawn_for != (size, gui.theme):
            gui.wake_in(0)
            if not self._pictures_left:
                painter.fill(rect, gui.theme.canvas)
                return
            self._pictures_left -= 1
            picture = thumbnail(example_at(path), size, painter.scale, gui.theme)
            _pictures[path] = (size, gui.theme), picture
        painter.surface.blit(picture, painter.pixels(rect))


def _card_height(gui: Gui, world: Map) -> int:
    lesson = gui.painter.prose_height((Span(world.description),), CARD_WIDTH - 2 * PADDING, 11, PITCH)
    return TEXT_TOP + lesson + PADDING


def thumbnail(world: Map, size: tuple[int, int], scale: float, theme: Theme) -> pygame.Surface:
    """A small picture of a map. It is drawn large and shrunk, so that walls and pieces keep their proportions."""
    scene = Scene(world)
    if len(world.agents) > 1:
        scene = agents_scene(PlanMoment(world, agent_styles_of(world, theme), None, 0, None, None), theme, set(LAYERS))
    elif world.agents:
        agent = world.agents[0]
        scene.agent_size = agent.size
        add_ends(scene, agent.start, agent.goal, theme, agent.other_goals)
    scene.heat = None if world.network else HeatmapCache().heat(world.resources, WEIGHT, 0)
    large = pygame.Surface((3 * size[0], 3 * size[1]), depth=32)
    large.fill(theme.canvas)
    draw_scene(large, Camera().view(world, large.get_rect(), scale, round(12 * scale)), scene, theme)
    return pygame.transform.smoothscale(large, size)
