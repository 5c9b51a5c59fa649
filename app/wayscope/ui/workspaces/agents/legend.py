"""The legends of the walk and of the planning, and the markers on the walk's timeline."""

from collections.abc import Set

import numpy as np

from wayscope.agents.imported_plan import ImportedPlan
from wayscope.agents.incidents import Kind
from wayscope.agents.replanning import ReplannedRun
from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.theme import Colour, Theme
from wayscope.draw.scenes.agents import ICONS, MOST_ROUTES, PlanMoment, colour_of, marks_incidents
from wayscope.draw.scenes.planning import PlanningMoment
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState
from wayscope.world.scorer import trap_hit_ticks

INCIDENT_KEYS: dict[Kind, str] = {"wait": "Wait", "hit": "Blocked move", "conflict": "Conflict", "stuck": "Deadlock"}


def walk_markers(run: ReplannedRun | None, theme: Theme) -> list[tuple[float, Colour]]:
    if run is None:
        return []
    log, markers = run.plan.log, []
    if len(log.tracks) <= MOST_ROUTES:
        for agent in run.plan.agents if len(log.world.traps) else ():
            markers += [(float(tick), theme.trap) for tick in trap_hit_ticks(log.world, agent.path)[:60].tolist()]
        for rows, colour in ((log.hits, theme.path), (log.conflicts, theme.trap)):
            markers += [(float(tick), colour) for tick in np.unique(rows[:, 0])[:60].tolist()]
    if isinstance(run.plan, ImportedPlan):
        markers += [(float(fault.tick), theme.trap) for fault in run.plan.faults if fault.tick]
    return markers + ([(run.replanned_at, theme.accent_text)] if run.replanned_at else [])


def walk_keys(
    state: AppState, moment: PlanMoment, theme: Theme, projection: Projection, layers: Set[str], shows_search: bool
) -> list[Key]:
    if len(moment.styles) < 2 and not moment.world.is_live:
        return [Key("chess-pawn", theme.accent_text, "With the Agent tool (A), click the map to add an agent")]
    shows_pieces = "agents" not in state.layers.hidden
    keys = [Key("cell", theme.closed_late, "Its search")] if shows_search else []
    if shows_pieces and "goals" in layers and len(moment.flags_shown()):
        keys.append(Key("flag" if projection.kind == "iso" and projection.close_up else "ring", theme.muted, "Goal"))
    if shows_pieces and marks_incidents(moment, layers, projection.close_up):
        keys += [Key(ICONS[kind], colour_of(kind, theme), label) for kind, label in INCIDENT_KEYS.items()]
    if moment.plan and moment.chosen(MOST_ROUTES):
        lines = {"routes": Key("line", theme.muted, "Route ahead"), "trails": Key("dots", theme.muted, "Trail")}
        keys += [key for layer, key in lines.items() if layer in layers]
    return keys


def planning_keys(moment: PlanningMoment, theme: Theme, layers: Set[str]) -> list[Key]:
    """The legend, of only what this step draws."""
    picture = moment.picture
    if picture is None:
        return []
    has_routes = (
        picture.shows_routes and "routes" in layers and bool(moment.in_focus or len(moment.styles) <= MOST_ROUTES)
    )
    icons = {mark.icon for mark in picture.marks}
    keys = {
        Key("line", theme.muted, "Route"): has_routes,
        Key("dots", theme.muted, "Route given up"): has_routes and bool(picture.former),
        Key("ring", theme.muted, "No route yet"): len(picture.routes) < len(moment.styles),
        Key("x", theme.trap, "Conflict"): "x" in icons,
        Key("ban", theme.muted, "Constraint"): "ban" in icons,
        Key("arrow-right", theme.muted, "Chosen move"): any(not arrow.is_refused for arrow in picture.arrows),
        Key("arrow-right", theme.trap, "Move taken back"): any(arrow.is_refused for arrow in picture.arrows),
        Key("hourglass", theme.muted, "Stays"): "hourglass" in icons,
    }
    return [key for key, is_drawn in keys.items() if is_drawn]
