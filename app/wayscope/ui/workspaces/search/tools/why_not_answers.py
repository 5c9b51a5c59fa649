"""The answers of "Why not this way?": computing them in the background, and drawing them on the map and in tables."""

from dataclasses import dataclass

import numpy as np

from wayscope.base.prose import Prose, figure, prose
from wayscope.draw.map.scene import Badge, Marks, Route, Scene, Segments, Tag
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.search import MOST_BADGES, route_points, trap_badges
from wayscope.editor.background import Progress
from wayscope.explain.why_not.breach import Breach, find_breach
from wayscope.explain.why_not.comparison import Comparison, compare
from wayscope.explain.why_not.expected import Expected, Filler
from wayscope.explain.why_not.measures import aim_of
from wayscope.explain.why_not.sketch import Stroke
from wayscope.explain.why_not.verdict import obstacles, overlooked, signed, verdict
from wayscope.search.driver import Budget
from wayscope.ui.panels.stage import Key
from wayscope.ui.widgets.column import Column
from wayscope.ui.workspaces.search.recording import Recording
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.scorer import Score, score


@dataclass(frozen=True)
class Judgement:
    """A drawn route, compared with the found one."""

    recording: Recording
    expected: Expected
    score: Score
    comparison: Comparison
    sentences: list[Prose]


@dataclass(frozen=True)
class Enclosure:
    """Why there is no route: what the start can reach, and the fewest walls to remove."""

    recording: Recording
    breach: Breach
    shading: Marks


def judge(
    recording: Recording, filler: Filler, strokes: tuple[Stroke, ...], budget: Budget, progress: Progress
) -> Judgement:
    world, method, result = recording.world, recording.agent.method, recording.result
    aim = aim_of(method)
    expected = filler.complete(strokes, progress.watching(budget))
    figures = score(world, expected.path)
    comparison = compare(world, aim, expected.path, result)
    sentences = obstacles(world, expected)
    if expected.drawn:
        sentences += [verdict(world, method, aim, comparison, result), *overlooked(aim, figures, result)]
    return Judgement(recording, expected, figures, comparison, sentences)


def enclose(recording: Recording, budget: Budget, progress: Progress) -> Enclosure:
    breach = find_breach(recording.world, recording.agent.start, recording.agent.goal, progress.watching(budget))
    return Enclosure(recording, breach, Marks(breach.reached.view(np.uint8), 1, np.empty(0, np.int64)))


LANE = 0.12
MOST_TAGS, MOST_OBSTACLES, MOST_ROUTES = 40, 12, 24


def mark_judgement(scene: Scene, judgement: Judgement, theme: Theme) -> None:
    world, expected, comparison = judgement.recording.world, judgement.expected, judgement.comparison
    blocked = [*(one.at for one in expected.barriers), *expected.walls, *expected.corners, *expected.cut_off][
        :MOST_OBSTACLES
    ]
    scene.badges += _badges(world, np.array(blocked, int), "ban", theme)
    if not expected.drawn:
        return
    path = expected.path
    colour = theme.accent_text
    numbering = np.array([1, world.width])
    if len(expected.drawn) <= MOST_ROUTES:
        scene.routes += [Route(route_points(world, leg), colour, 4.0, True, LANE) for leg in expected.filled]
        scene.routes += [Route(route_points(world, run), colour, 4.0, lane=LANE) for run in expected.drawn]
    else:  # a route for each part would cost a frame
        starts, ends = (np.vstack([run[part] for run in expected.drawn]) for part in (np.s_[:-1], np.s_[1:]))
        scene.routes.append(Route(route_points(world, path), colour, dotted=True))
        scene.segments.append(Segments(route_points(world, starts), route_points(world, ends), colour, 4.0))
    if clicks := [run for run in expected.drawn if len(run) == 1]:
        scene.outlines.append((np.vstack(clicks) @ numbering, colour))
    scene.outlines.append((path[comparison.expensive_ticks] @ numbering, theme.trap))
    scene.badges += trap_badges(world, path, len(path), theme)
    stretches = sorted(comparison.stretches, key=lambda one: -abs(one.difference))[:MOST_TAGS]
    forks = [tick for one in stretches if one.apart for tick in (one.first, one.last)]
    scene.dots.append((path[forks] @ numbering, theme.ring))
    for one in stretches:
        q, r = route_points(world, path[[(one.first + one.last + 1) // 2]])[0].tolist()
        tone = theme.trap if one.difference > 0 else theme.open if one.difference else theme.muted
        scene.tags.append(Tag((q, r), signed(one.difference) if one.difference else "tie", tone))


def mark_stroke(scene: Scene, stroke: Stroke, theme: Theme) -> None:
    """Show a stroke as it was drawn, until its judgement is ready."""
    scene.routes.append(Route(route_points(scene.world, np.array(stroke)), theme.accent_text, 2.0, lane=LANE))


def mark_enclosure(scene: Scene, enclosure: Enclosure, theme: Theme) -> None:
    world, breach = enclosure.recording.world, enclosure.breach
    scene.marks = enclosure.shading
    scene.routes.append(Route(route_points(world, breach.route), theme.accent_text, dotted=True))
    if breach.barriers:
        scene.badges += _badges(world, np.array([barrier.at for barrier in breach.barriers]), "ban", theme)
    if breach.walls is not None:
        scene.outlines.append((breach.walls, theme.trap))
        scene.badges += _badges(world, world.cells(breach.walls), "pickaxe", theme)


def route_keys(theme: Theme, judgement: Judgement | None) -> list[Key]:
    keys = [
        Key("line", theme.path, "Found"),
        Key("line", theme.accent_text, "Yours"),
        Key("dots", theme.accent_text, "Filled in"),
    ]
    if judgement:
        expected = judgement.expected
        if judgement.comparison.stretches:
            keys.append(Key("diff", theme.trap, "Difference"))
        if judgement.comparison.stretches:
            keys.append(Key("circle-small", theme.ring, "Split or rejoin"))
        if len(judgement.comparison.expensive_ticks):
            keys.append(Key("outline", theme.trap, "Expensive cell"))
        if expected.barriers or expected.walls or expected.corners or expected.cut_off:
            keys.append(Key("ban", theme.trap, "Impassable"))
        if judgement.score.trap_hits:
            keys.append(Key("circle-x", theme.trap, "Trap hit"))
    return keys


def enclosure_keys(theme: Theme, is_plain: bool) -> list[Key]:
    return [
        Key("cell", theme.closed_late, "The start can reach"),
        Key("pickaxe", theme.trap, "Wall to remove") if is_plain else Key("ban", theme.trap, "In the way"),
        Key("dots", theme.accent_text, "A way through"),
    ]


def _badges(world: Map, cells: Ints, icon: str, theme: Theme) -> list[Badge]:
    points = route_points(world, cells.reshape(-1, 2)[:MOST_BADGES])
    return [Badge((q, r), icon, theme.trap) for q, r in points.tolist()]


ROW_HEIGHT, FIGURE_WIDTH = 21, 76


def judgement_tables(column: Column, judgement: Judgement) -> None:
    """Draw the two routes' figures side by side, and their difference by cause."""
    theme, comparison = column.gui.theme, judgement.comparison
    for place, (label, yours, found) in enumerate([("", "Yours", "Found"), *_rows(judgement)]):
        row, painter = column.take(ROW_HEIGHT), column.gui.painter
        inks = (theme.text, theme.text) if place else (theme.accent_text, theme.path)
        painter.text(label, row.midleft, theme.muted, room=row.width - 2 * FIGURE_WIDTH)
        for text, right, ink in zip((yours, found), (row.right - FIGURE_WIDTH, row.right), inks, strict=True):
            painter.text(text, (right, row.centery), ink, bold=not place, align="right", room=FIGURE_WIDTH - 4)
    if comparison.parts:
        column.heading(f"Difference in {comparison.measure.name}", signed(comparison.difference))
        for cause, difference in comparison.parts.items():
            column.fact(cause.name, signed(difference))
    column.y += 6
    if comparison.measure.meaning:
        column.prose(prose(comparison.measure.meaning), 11)


def _rows(judgement: Judgement) -> list[tuple[str, str, str]]:
    world, yours, found = judgement.recording.world, judgement.score, judgement.recording.result
    rows: list[tuple[str, float, float | None]] = [
        ("Moves", yours.steps, found.steps),
        ("Cost", yours.cost, found.cost),
    ]
    if len(world.traps):
        rows.append(("Trap hits", yours.trap_hits, found.trap_hits))
    rows += [(name, amount, found.resources[name]) for name, amount in yours.resources.items()]
    if world.resources or world.distance_rate != 1:
        rows.append(("Weighted cost", yours.weighted_cost, found.weighted_cost))
    if yours.risk or found.risk:
        rows.append(("Risk, %", 100 * yours.risk, 100 * (found.risk or 0)))
    return [(label, figure(one), figure(other or 0)) for label, one, other in rows]
