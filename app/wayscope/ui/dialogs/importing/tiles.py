"""The Tiled part of the import dialog: rules to tick, and tiles to click."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np
import pygame
from pygame import Rect, Surface

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import figure, prose
from wayscope.draw.artwork.tile_tints import (
    Cut,
    colour_of_tile,
    draw_tints,
    packed,
    terrain_tints,
    tile_colours,
)
from wayscope.draw.artwork.tints import WALL_TINT
from wayscope.draw.artwork.underlay import Underlay, load_underlay
from wayscope.draw.map.relief import draw_fences, draw_ways
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import BLACK, WHITE, Colour
from wayscope.editor.background import BackgroundValue
from wayscope.editor.files.import_draft import PLAIN, WALL, ImportPreview, TiledChoices, title_of_rule
from wayscope.formats.tiled.guessing import Candidate
from wayscope.ui.dialogs.importing.preview import Preview
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import HEIGHT, Segment, checkbox, segmented
from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.world.generators.terrain import STOCK
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST, read_cost

ROOM_FOR_ID, POLL_SECONDS = 20, 0.03


class TileArt:
    """The pictures of a Tiled map's tiles. A tile whose picture is missing gets a flat colour and its id."""

    def __init__(self, survey: ImportPreview) -> None:
        self.survey = survey
        self.background: BackgroundValue[tuple[Underlay, dict[int, Surface]]] = BackgroundValue()

    @property
    def underlay(self) -> Underlay | None:
        return self.background.value[0] if self.background.value else None

    @property
    def images(self) -> dict[int, Surface]:
        return self.background.value[1] if self.background.value else {}

    def follow(self, gui: Gui, world: Map, view: View | None) -> None:
        background = self.background
        background.request(lambda _: self._load(world))  # with no inputs, it is loaded once
        background.poll()  # if the source has gone since it was read, flat colours will do
        underlay, images = self.underlay, self.images
        if view and underlay and underlay.suits(view.grid) and not (background.busy or underlay.is_sharp_in(view)):
            background.submit(lambda _: (underlay.sharpened(view), images))
        if background.busy:
            gui.wake_in(POLL_SECONDS)

    def _load(self, world: Map) -> tuple[Underlay, dict[int, Surface]]:
        underlay = load_underlay(world)
        return underlay, {gid: image for gid in self.survey.gids if (image := underlay.artwork.tile(gid))}

    def draw_map(self, gui: Gui, view: View) -> None:
        if self.underlay and self.underlay.suits(view.grid):
            self.underlay.draw(gui.painter.surface, view, gui.theme.canvas)
        draw_tints(gui.painter.surface, view, lambda cut: tile_colours(self._undrawn(view, self.survey.top_tiles[cut])))

    def draw_ids(self, gui: Gui, view: View) -> None:
        if view.projection.size >= ROOM_FOR_ID * gui.painter.scale:
            cells, centres = view.visible_cells()
            gids = self._undrawn(view, self.survey.top_tiles.ravel()[cells])
            for gid, (x, y) in zip(gids.tolist(), centres / gui.painter.scale, strict=True):
                if gid:
                    gui.painter.text(str(gid), (x, y), BLACK, 9, align="centre")

    def draw_swatch(self, gui: Gui, rect: Rect, gid: int) -> None:
        painter, image = gui.painter, self.images.get(gid)
        painter.box(rect, gui.theme.control if image else colour_of_tile(gid), radius=4)
        if image:
            place = image.get_rect().fit(painter.pixels(rect))
            scale = pygame.transform.smoothscale if place.width < image.width else pygame.transform.scale
            painter.surface.blit(scale(image, place.size), place)
        else:
            painter.text(str(gid), (rect.centerx, rect.centery - 4), BLACK, 11, align="centre")

    def _undrawn(self, view: View, gids: Ints) -> Ints:
        """`gids`, with 0 in place of the tiles that the artwork already shows."""
        is_shown = self.underlay and self.underlay.suits(view.grid)
        return np.where(np.isin(gids, list(self.images)), 0, gids) if is_shown else gids


SWATCH, PITCH = 36, 42
PENS = [
    Segment(WALL, "Wall"),
    *(Segment(one.name, one.name.capitalize(), tip=f"It costs {figure(one.cost)}") for one in STOCK),
    Segment("cost", "Cost", tip="The cost that is typed beside"),
    Segment("plain", "Plain", tip="Take back what a click made of a tile"),
]
HEADINGS = {"layer": "Layers", "property": "Properties", "class": "Classes", "name": "Objects by name"}
SHOWS = [
    Segment("tiles", "Tiles", tip="The map's tiles, with walls in red"),
    Segment("result", "Result", tip="The map as it will be imported"),
]


class TileChoices:
    def __init__(self, survey: ImportPreview, choices: TiledChoices, guesses: list[str]) -> None:
        self.survey = survey
        self.choices = choices
        self.notes = guesses
        self.pen = WALL
        self.cost = "3"
        self.shown = "tiles"
        self.remark = ""
        self._walls = _listed(survey.walls, choices.walls)
        self._costs = _listed(survey.costs, choices.costs)
        self.art = TileArt(survey)
        self._pointed_at = 0

    @property
    def rules(self) -> dict[str, tuple[str, ...]]:
        return self.choices.rules(self.survey.gids)

    def draw_rules(self, gui: Gui, column: Column) -> None:
        for what, offered, ticked in (
            ("walls", self._walls, self.choices.walls),
            ("costs", self._costs, self.choices.costs),
        ):
            column.heading(f"{what.capitalize()} from", "cells" if offered else "")
            if not offered:
                column.prose(prose(f"Nothing in the map gives {what}. Click tiles to set them."), 11)
            for rule, cells in offered.items():
                row, title = column.take(24), title_of_rule(rule)
                row.width -= gui.painter.text(cells, row.midright, gui.theme.faint, 11, align="right") + 6
                if checkbox(gui, f"import.{what}.{rule}", row, title, rule in ticked, title if len(title) > 30 else ""):
                    ticked.remove(rule) if rule in ticked else ticked.append(rule)
            self._draw_adder(gui, column, what)

    def _draw_adder(self, gui: Gui, column: Column, what: str) -> None:
        """A menu that makes a rule of anything in the map."""
        row = column.take(HEIGHT, 6)
        if what == "costs":
            field = Rect(row.right - 56, row.y, 56, row.height)
            row.width -= field.width + 6
            typed = text_field(gui, "import.rule-cost", field, self.cost, live=True, tip="The cost for a new rule")
            self.cost = self.cost if typed is None else typed
        dropdown(gui, f"import.add-{what}", row, "Add a layer, property or name…", partial(self._items, what))

    def _items(self, what: str) -> list[Item]:
        items = []
        for kind, rules in groupby(self.survey.rules, lambda rule: rule.partition(":")[0]):
            usable = [rule for rule in rules if what == "walls" or kind != "property" or "=" not in rule]
            items.append(Item(HEADINGS[kind]))
            items += [Item(rule.partition(":")[2], partial(self._add, what, rule), rule) for rule in usable]
        return items or [Item("The map has no names")]

    def _add(self, what: str, rule: str) -> None:
        offered, ticked = (self._walls, self.choices.walls) if what == "walls" else (self._costs, self.choices.costs)
        if what == "costs" and not rule.startswith("property:"):
            rule = f"{rule}={self.cost.strip()}"
        offered.setdefault(rule, "")
        if rule not in ticked:
            ticked.append(rule)

    def draw_stage(self, gui: Gui, rect: Rect, preview: Preview, world: Map | None) -> None:
        across = max(1, (rect.width - 10) // PITCH)
        rows = -(-len(self.survey.gids) // across)
        height = min(rows * PITCH, (3 if rect.height < 600 else 5) * PITCH // 2)  # half a row shows that there are more
        palette = Rect(rect.x, rect.bottom - height, rect.width, height)
        bar = Rect(rect.x, palette.y - 36, rect.width, 28)
        stage = Rect(rect.x, rect.y, rect.width, bar.y - rect.y - 28)
        paint = partial(self._paint, gui, world, self._pointed_at) if world and self.shown == "tiles" else None
        if world:
            self.art.follow(gui, world, preview.view)
        clicked = preview.draw(gui, stage, world, paint, paint and (self._pointed_at, self.art.underlay))
        pointed_at = self.survey.tile_at(preview.cell) if preview.cell else 0
        if clicked and pointed_at:
            self._mark(pointed_at)
        self._draw_bar(gui, bar)
        pointed_at = self._draw_palette(gui, palette, rows, across) or pointed_at
        words = self._words_for(pointed_at, world, preview)
        ink = gui.theme.trap if self.remark else gui.theme.muted
        gui.painter.text(self.remark or words, (rect.x, stage.bottom + 14), ink, 11, room=rect.width)
        if pointed_at != self._pointed_at:
            self._pointed_at = pointed_at
            gui.wake_in(0)

    def _mark(self, gid: int) -> None:
        meaning = PLAIN if self.pen == "plain" else self.pen
        try:
            if self.pen == "cost":
                meaning = WALL if (cost := read_cost(self.cost)) == WALL_COST else repr(cost).removesuffix(".0")
        except WayscopeError as error:
            self.remark = f"The tile was not changed: {error}"
        else:
            self.choices.mark(gid, meaning)

    def _words_for(self, gid: int, world: Map | None, preview: Preview) -> str:
        if not gid:
            return "Click a tile, above or below, to change every cell that has it. Scroll to zoom, and drag to pan."
        tileset = self.survey.tiled.tileset_of(gid)
        meaning = self.choices.tiles.get(gid, PLAIN)
        words = f"Tile {gid}" + (f" of {tileset.name}" if tileset and tileset.name else "")
        words += f": {'cost ' * meaning[0].isdigit()}{meaning}" if meaning else ""
        if world and preview.cell and meaning != WALL and not world.is_free(preview.cell):
            words += ". This cell is a wall for another reason: a ticked rule, or a tile beneath."
        return words

    def _draw_bar(self, gui: Gui, bar: Rect) -> None:
        pens = Rect(bar.topleft, (min(360, bar.width - 200), bar.height))
        field = Rect(pens.right + 6, bar.y, 56, bar.height)
        if pen := segmented(gui, "import.pen", pens, PENS, self.pen):
            self.pen = pen
            self.remark = ""
            if pen == "cost":
                focus_on(gui, "import.cost", self.cost)
        if self.pen == "cost" and (typed := text_field(gui, "import.cost", field, self.cost, live=True)) is not None:
            self.cost = typed
            self.remark = ""
        shows = Rect(bar.right - 130, bar.y, 130, bar.height)
        self.shown = segmented(gui, "import.show", shows, SHOWS, self.shown) or self.shown

    def _draw_palette(self, gui: Gui, rect: Rect, rows: int, across: int) -> int:
        """Draw the tiles, and return the one under the pointer, or 0."""
        painter, pointed_at = gui.painter, 0
        with scrolling(gui, "import.palette", rect, 0) as column:
            for index, row in column.rows(rows, PITCH):
                for place, gid in enumerate(self.survey.gids[index * across : (index + 1) * across]):
                    swatch = Rect(row.x + 2 + place * PITCH, row.y + 2, SWATCH, SWATCH)
                    touch = gui.touch(f"import.tile.{gid}", swatch)
                    if touch.clicked:
                        self._mark(gid)
                    pointed_at = gid if touch.hovered else pointed_at
                    if gid == self._pointed_at:
                        painter.box(swatch.inflate(4, 4), gui.theme.text)
                    self._draw_swatch(gui, swatch, gid)
        return pointed_at

    def _draw_swatch(self, gui: Gui, rect: Rect, gid: int) -> None:
        painter, meaning = gui.painter, self.choices.tiles.get(gid, PLAIN)
        self.art.draw_swatch(gui, rect, gid)
        if meaning:
            band = Rect(rect.x, rect.bottom - 13, rect.width, 13)
            colour: Colour = WALL_TINT if meaning == WALL else gui.theme.accent
            painter.box(band, colour, radius=3)
            painter.text(meaning, band.center, WHITE, 10, True, "centre", band.width)

    def _paint(self, gui: Gui, world: Map, pointed_at: int, view: View) -> None:
        surface = gui.painter.surface
        self.art.draw_map(gui, view)
        if pointed_at:
            draw_tints(surface, view, partial(self._highlight, pointed_at))
        draw_tints(surface, view, partial(terrain_tints, world))
        if world.level.barred:
            draw_fences(surface, view, Scene(world), gui.theme)
            draw_ways(surface, view, Scene(world), gui.theme)
        self.art.draw_ids(gui, view)

    def _highlight(self, gid: int, cut: Cut) -> Ints:
        return np.asarray(self.survey.cells_of(gid, cut) * np.uint32(packed(WHITE, 90)))


def _listed(candidates: Sequence[Candidate], ticked: Sequence[str]) -> dict[str, str]:
    """Each rule with its count of cells. A rule from a flag or an earlier import may have no count."""
    return dict.fromkeys(ticked, "") | {one.rule: one.amount if one.edges else f"{one.cells:,}" for one in candidates}
