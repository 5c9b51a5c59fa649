"""Writes an animation as one HTML file that steps through it, or one moment of it as SVG.

The page only replays. Every picture, sentence, open list and right answer in it is worked out here.
"""

import base64
import json
import math
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import Any

from markupsafe import Markup

from wayscope.base.errors import WayscopeError
from wayscope.base.files import write_atomically
from wayscope.base.limits import MEGABYTE
from wayscope.base.prose import Prose, counted
from wayscope.base.templates import templates_in
from wayscope.draw.export.animation import Animation, Pane, Slide
from wayscope.draw.export.search import SearchAnimation
from wayscope.draw.export.writing import Export
from wayscope.draw.primitives.theme import Theme, theme_named
from wayscope.draw.vector.drawing import Drawing, whole_scene
from wayscope.draw.vector.shapes import css, safe
from wayscope.explain.exercise import exercise_of
from wayscope.explain.open_rows import open_rows
from wayscope.explain.quiz import Puzzle, puzzle_at
from wayscope.plugins.narration import line_numbers, lit_line

MOST_CELLS, MOST_NODES, MOST_STEPS, MOST_BYTES = 256 * 256, 2000, 10_000, 64 * MEGABYTE
TONES = (
    "canvas",
    "panel",
    "control",
    "border",
    "text",
    "muted",
    "faint",
    "accent",
    "accent_text",
    "open",
    "closed_late",
    "path",
    "trap",
)
TITLE_HEIGHT = 30


def check_drawable(animation: Animation) -> None:
    world = animation.world
    most, noun = (MOST_NODES, "node") if world.network else (MOST_CELLS, "cell")
    if world.kinds.size > most:
        size = counted(world.kinds.size, noun)
        raise WayscopeError(f"this map has {size}, and a page or an SVG holds {most:,}: crop it, or write a PNG")


def check_page(animation: Animation, until: float, is_handout: bool, way_to_shorten: str) -> None:
    """`way_to_shorten` ends the message about a recording that is too long."""
    check_drawable(animation)
    if is_handout:
        if not isinstance(animation, SearchAnimation):
            raise WayscopeError(f"a handout is an exercise on one search, and this is a {animation.subject}")
        animation.check_exercise(until, way_to_shorten)
    if (steps := animation.count_stops(until) - 1) > MOST_STEPS:
        cause = f"this {animation.subject} has {steps:,} steps, and a page holds {MOST_STEPS:,}"
        raise WayscopeError(f"{cause}: {way_to_shorten}")


def export_svg(animation: Animation, path: Path, theme: str, moment: float, size: tuple[int, int] | None) -> Export:
    def steps() -> Generator[int, None, None]:
        yield 0
        check_drawable(animation)
        write_atomically(path, _svg(animation.slide(moment, theme_named(theme)), theme_named(theme), size).encode())

    return Export(steps(), 1, "pictures")


def export_page(
    animation: Animation, path: Path, theme_name: str, until: float, is_handout: bool, way_to_shorten: str
) -> Export:
    check_page(animation, until, is_handout, way_to_shorten)
    theme, stops = theme_named(theme_name), animation.stops(until)

    def steps() -> Generator[int, None, None]:
        recording = _Recording(animation.slide(0, theme), theme)
        for done, moment in enumerate(stops):
            yield done
            recording.add(animation.slide(moment, theme))
            if recording.size > MOST_BYTES:
                cause = f"a page holds {MOST_BYTES // MEGABYTE} MB of drawings, which is full at step {done:,}"
                raise WayscopeError(f"{cause}: {way_to_shorten}")
        page = templates_in("page").get_template("page.html")
        text = page.render(
            title=animation.world.name or animation.subject.capitalize(),
            description="" if is_handout else animation.world.description,
            tones={tone: css(theme.tone(tone)) for tone in TONES},
            scheme="dark" if sum(theme.canvas[:3]) < sum(theme.text[:3]) else "light",
            recording=recording.packed(),
            handout=_handout(animation, until) if is_handout else None,
        )
        write_atomically(path, text.encode(errors="replace"))

    return Export(steps(), len(stops), "steps")


class _Recording:
    """The slides as JSON. A text that comes more than once is kept once, and referred to by its number."""

    def __init__(self, first: Slide, theme: Theme) -> None:
        self.size = 0
        self._numbers: dict[str, int] = {}
        self._drawings = [Drawing(pane.scene, theme) for pane in first.panes]
        self._frames: list[Any] = []
        self._last: list[tuple[object, dict[str, Any]]] = [(None, {})] * len(first.panes)
        world = first.panes[0].scene.world
        self._map = {
            "size": self._drawings[0].size,
            "centres": self._drawings[0].centres.round().astype(int).tolist(),
            "width": world.width,
            "names": world.network and world.network.names,
            "grounds": [[self._kept(one.ground), self._kept(one.markings)] for one in self._drawings],
        }

    def add(self, slide: Slide) -> None:
        panes = [self._pane(place, pane) for place, pane in enumerate(slide.panes)]
        self._frames.append({"caption": self._kept(safe(slide.caption)), "panes": panes})

    def packed(self) -> str:
        whole = {**self._map, "texts": list(self._numbers), "frames": self._frames}
        return base64.b64encode(zlib.compress(json.dumps(whole, separators=(",", ":")).encode(), 9)).decode()

    def _pane(self, place: int, pane: Pane) -> dict[str, Any]:
        drawing, kept = self._drawings[place], self._kept
        cells = drawing.changed_cells(pane.scene)
        step = pane.replay and pane.replay.step
        if step is None or step != self._last[place][0]:
            self._last[place] = step, self._of_search(pane)
        return {
            "title": kept(safe(pane.title)),
            "layers": list(map(kept, drawing.layers(pane.scene))),
            "cells": [[cell, state, kept(fill), kept(label)] for cell, (state, fill, label) in cells.items()],
            "sentence": kept(_html(pane.sentence)),
            **self._last[place][1],
        }

    def _of_search(self, pane: Pane) -> dict[str, Any]:
        """Its pseudocode; and for a search, its open list and the quiz."""
        replay, kept = pane.replay, self._kept
        if replay is None:
            return {"code": kept(json.dumps(list(enumerate(pane.code, 1)))), "line": pane.line}
        narration, table = replay.trace.narration, open_rows(replay)
        puzzle = puzzle_at(pane.scene.world, replay)
        quiz: object = kept(safe(str(puzzle)) if isinstance(puzzle, str) else "")
        if isinstance(puzzle, Puzzle):
            words = (kept(_html(one)) for one in (puzzle.rule, puzzle.hint, puzzle.solution))
            quiz = [*words, puzzle.right_cells]
        return {
            "code": kept(json.dumps(list(zip(line_numbers(narration), narration.pseudocode, strict=True)))),
            "line": lit_line(replay)[0],
            "open": [table.total, *(kept(json.dumps(row)) for row in (table.headings, *table.rows))],
            "quiz": quiz,
        }

    def _kept(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self._numbers)
            self.size += len(text)
        return self._numbers[text]


def _html(sentence: Prose) -> str:
    return "".join(
        f'<b class="{safe(tone)}">{safe(words)}</b>' if tone else safe(words) for words, tone in sentence if words
    )


def _svg(slide: Slide, theme: Theme, size: tuple[int, int] | None = None) -> str:
    """With no caption, as a figure gets its own. Several panes are named, two to a row."""
    drawings = [Drawing(pane.scene, theme) for pane in slide.panes]
    (width, height), across = drawings[0].size, min(len(drawings), 2)
    top = TITLE_HEIGHT * (across > 1)
    panes = [
        (place % across * width, place // across * (height + top) + top, pane.title, whole_scene(drawing, pane.scene))
        for place, (pane, drawing) in enumerate(zip(slide.panes, drawings, strict=True))
    ]
    whole = across * width, math.ceil(len(drawings) / across) * (height + top)
    return (
        templates_in("page")
        .get_template("picture.svg")
        .render(
            size=size or whole,
            whole=whole,
            caption=Markup(safe(slide.caption)),
            background=drawings[0].background,
            ink=css(theme.text),
            panes=[(x, y, Markup(safe(title if top else "")), Markup(body)) for x, y, title, body in panes],
        )
    )


def _handout(animation: Animation, until: float) -> dict[str, Any]:
    """It is for paper, and so always light."""
    assert isinstance(animation, SearchAnimation) and animation.result.trace
    theme = theme_named("light")
    exercise = exercise_of(animation.seen_world, animation.ends, animation.method, animation.result, int(until))
    bare, worked = (
        Markup(_svg(slide, theme)) for slide in (animation.bare_slide(theme), animation.slide(until, theme))
    )
    code, is_graph = animation.result.trace.narration.pseudocode, bool(animation.world.network)
    return {"exercise": exercise, "bare": bare, "worked": worked, "code": code, "is_graph": is_graph}
