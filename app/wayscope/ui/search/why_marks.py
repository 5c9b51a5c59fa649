"""What "Why not this way?" lays on the map, and its legend."""

import numpy as np

from wayscope.draw.scene import Badge, Route, Scene, Segments, Tag
from wayscope.draw.search_scene import MOST_BADGES, route_points, trap_badges
from wayscope.draw.theme import Theme
from wayscope.explain.sketch import Stroke
from wayscope.explain.verdict import signed
from wayscope.ui.search.why_answers import Enclosure, Judgement
from wayscope.ui.stage import Key
from wayscope.world.grid import Ints
from wayscope.world.map import Map

LANE = 0.12
MOST_TAGS, MOST_OBSTACLES, MOST_ROUTES = 40, 12, 24


def mark_judgement(scene: Scene, judgement: Judgement, theme: Theme) -> None:
    world, expected, comparison = judgement.recording.world, judgement.expected, judgement.comparison
    blocked = [*expected.walls, *expected.corners, *expected.cut_off][:MOST_OBSTACLES]
    scene.badges += _badges(world, np.array(blocked, int), "ban", theme)
    if not expected.drawn:
        return
    path, colour, numbering = expected.path, theme.accent_text, np.array([1, world.width])
    if len(expected.drawn) <= MOST_ROUTES:
        scene.routes += [Route(route_points(world, leg), colour, 4.0, True, LANE) for leg in expected.filled]
        scene.routes += [Route(route_points(world, run), colour, 4.0, lane=LANE) for run in expected.drawn]
    else:  # a route for each part would cost a frame
        starts, ends = (np.vstack([run[part] for run in expected.drawn]) for part in (np.s_[:-1], np.s_[1:]))
        scene.routes.append(Route(route_points(world, path), colour, dotted=True))
        scene.segments.append(Segments(route_points(world, starts), route_points(world, ends), colour, 4.0))
    if clicks := [run for run in expected.drawn if len(run) == 1]:
        scene.outlines.append((np.vstack(clicks) @ numbering, colour))
    scene.outlines.append((path[comparison.dear_ticks] @ numbering, theme.trap))
    scene.badges += trap_badges(world, path, len(path), theme)
    stretches = sorted(comparison.stretches, key=lambda one: -abs(one.difference))[:MOST_TAGS]
    forks = [tick for one in stretches if one.apart for tick in (one.first, one.last)]
    scene.dots.append((path[forks] @ numbering, theme.ring))
    for one in stretches:
        q, r = route_points(world, path[[(one.first + one.last + 1) // 2]])[0].tolist()
        tone = theme.trap if one.difference > 0 else theme.open if one.difference else theme.muted
        scene.tags.append(Tag((q, r), signed(one.difference) if one.difference else "tie", tone))


def mark_stroke(scene: Scene, stroke: Stroke, theme: Theme) -> None:
    """As the hand drew it, for as long as its judgement takes."""
    scene.routes.append(Route(route_points(scene.world, np.array(stroke)), theme.accent_text, 2.0, lane=LANE))


def mark_enclosure(scene: Scene, enclosure: Enclosure, theme: Theme) -> None:
    world, breach = enclosure.recording.world, enclosure.breach
    scene.marks = enclosure.shading
    scene.routes.append(Route(route_points(world, breach.route), theme.accent_text, dotted=True))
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
        keys += [Key("diff", theme.trap, "Difference")] * bool(judgement.comparison.stretches)
        keys += [Key("circle-small", theme.ring, "Part or rejoin")] * bool(judgement.comparison.stretches)
        keys += [Key("outline", theme.trap, "Dear cell")] * bool(len(judgement.comparison.dear_ticks))
        keys += [Key("ban", theme.trap, "Blocked")] * bool(expected.walls or expected.corners or expected.cut_off)
        keys += [Key("circle-x", theme.trap, "Hit")] * bool(judgement.score.trap_hits)
    return keys


def enclosure_keys(theme: Theme) -> list[Key]:
    return [
        Key("cell", theme.closed_late, "The start can reach"),
        Key("pickaxe", theme.trap, "Wall to remove"),
        Key("dots", theme.accent_text, "A way through"),
    ]


def _badges(world: Map, cells: Ints, icon: str, theme: Theme) -> list[Badge]:
    points = route_points(world, cells.reshape(-1, 2)[:MOST_BADGES])
    return [Badge((q, r), icon, theme.trap) for q, r in points.tolist()]
