"""The cards that hold a race's maps: how they are laid out, and what is written above and below each."""

import math

from pygame import Rect

from wayscope.base.prose import figure
from wayscope.draw.map.view import Camera
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.shapes import Point
from wayscope.draw.primitives.theme import Colour, Theme, legible_on, mix
from wayscope.draw.scenes.race import Runner
from wayscope.races.race import Racer
from wayscope.search.config import algorithm_of
from wayscope.world.map import Map

GAP, HEAD, FOOT, EDGE = 12, 38, 30, 6
SHORTEST_NOTE = 160  # cut any shorter, it says nothing
ORDINALS = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}


def pane_rects(world: Map, area: Rect, count: int) -> list[Rect]:
    """Cards of one size, in the number of columns that shows the map largest."""

    def cards(columns: int) -> list[Rect]:
        rows = math.ceil(count / columns)
        width, height = (area.width + GAP) // columns, (area.height + GAP) // rows
        corners = [(area.x + width * (at % columns), area.y + height * (at // columns)) for at in range(count)]
        return [Rect(corner, (width - GAP, height - GAP)) for corner in corners]

    def zoom(rects: list[Rect]) -> float:
        return Camera().view(world, map_rect(rects[0]), 1).projection.size

    return max((cards(columns) for columns in (2, 1) if columns <= count), key=zoom)


def map_rect(card: Rect) -> Rect:
    return Rect(card.x + EDGE, card.y + HEAD, card.width - 2 * EDGE, max(card.height - HEAD - FOOT, 1))


def card_round(area: Rect) -> Rect:
    """The card whose `map_rect` this is."""
    return Rect(area.x - EDGE, area.y - HEAD, area.width + 2 * EDGE, area.height + HEAD + FOOT)


def draw_card(painter: Painter, card: Rect, border: Colour) -> None:
    """Only the rim is blended, as a sprite of the whole card would take most of a frame."""
    theme = painter.theme
    rim = 10
    for strip in (Rect(card.topleft, (card.width, rim)), Rect(card.x, card.bottom - rim, card.width, rim)):
        with painter.clipped(strip):
            painter.box(card, theme.panel, border, rim)
    painter.fill(card.inflate(-2, -2 * rim), theme.panel)
    for x in (card.left, card.right - 1):
        painter.fill(Rect(x, card.y + rim, 1, card.height - 2 * rim), border)


def draw_token(painter: Painter, runner: Runner, centre: Point) -> None:
    colour = runner.colour(painter.theme)
    painter.disc(centre, 18, colour)
    painter.text(runner.letter, centre, legible_on(colour), 11 - 2 * (len(runner.letter) > 1), True, "centre")


def draw_head(painter: Painter, card: Rect, runner: Runner, state: tuple[str, Colour]) -> None:
    theme = painter.theme
    middle = card.y + HEAD // 2 + 1
    label, colour = state
    tag = Rect(0, 0, painter.width_of(label, 11) + 16, 20).move_to(midright=(card.right - 12, middle))
    painter.box(tag, mix(theme.panel, colour, 0.16), radius=5)
    painter.text(label, tag.center, colour, 11, align="centre")
    draw_token(painter, runner, (card.x + 22, middle))
    x = card.x + 39
    name = runner.racer.name
    algorithm = algorithm_of(runner.racer.entrant.method)
    x += painter.text(name, (x, middle), size=13, bold=True, room=tag.x - x - 6) + 10
    note = algorithm.summary if name.startswith(algorithm.title) else algorithm.title
    if tag.x - x > min(painter.width_of(note) + 8, SHORTEST_NOTE):
        painter.text(note, (x, middle), theme.faint, room=tag.x - x - 8)


def draw_foot(painter: Painter, card: Rect, runner: Runner, time: float | None) -> None:
    """Without `time`, it does not give away how much of the racer's race is left."""
    theme = painter.theme
    racer = runner.racer
    moment = runner.moment
    middle = card.bottom - FOOT // 2 - 1
    cost = "–" if moment.phase == "thinking" or racer.travel is None else figure(racer.travel, 1)
    figures = {"Expanded": f"{moment.expanded:,}", "Cost": cost}
    if len(racer.entrant.world.traps):
        figures["Trap hits"] = f"{moment.hits:,}"
    x = card.x + 14
    for label, value in figures.items():
        if x + painter.width_of(f"{label} {value}", 11, True) < card.right - 8:
            x += painter.text(label, (x, middle), theme.faint, 11) + 4
            x += painter.number(value, (x, middle), size=11, bold=True, align="left") + 14
    if racer.finish and time is not None and card.width >= 380:
        share = min(time / racer.finish, 1)
        track = Rect(card.right - 146, middle - 2, 90, 4)
        painter.box(track, theme.hover, radius=2)
        painter.box(Rect(track.topleft, (round(share * track.width), 4)), runner.colour(theme), radius=2)
        painter.number(f"{math.floor(100 * share)}%", (card.right - 14, middle), theme.muted, 11)


def state_of(runner: Runner, theme: Theme) -> tuple[str, Colour]:
    racer = runner.racer
    moment = runner.moment
    return {
        "thinking": ("Thinking", theme.accent_text),
        "travelling": ("Travelling", theme.muted),
        "stunned": (f"Stunned for {math.ceil(moment.stun_left):,}", theme.trap),
        "arrived": (standing(racer), theme.open),
        "out": (standing(racer), theme.trap),
    }[moment.phase]


def standing(racer: Racer) -> str:
    if racer.place is None or racer.finish is None:
        return "No route" if racer.status == "no_path" else "Gave up"
    return f"{ORDINALS.get(racer.place, f'Place {racer.place}')} at {figure(racer.finish)}"
