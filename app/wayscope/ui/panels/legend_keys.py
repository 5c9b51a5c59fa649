"""The legend's entries that depend on the zoom and on the layers shown. A legend lists only what is drawn."""

from collections.abc import Iterable, Set

from wayscope.draw.map.labels import SMALLEST_DETAIL, SMALLEST_RANKS
from wayscope.draw.map.projection import Projection
from wayscope.draw.map.tiles import SMALLEST_TRAP_ICON, SMALLEST_TRAP_TEXT
from wayscope.draw.primitives.theme import Theme, mix
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.replay import Replay
from wayscope.ui.panels.stage import Key
from wayscope.ui.state.app_state import AppState


def open_key(theme: Theme, projection: Projection, label: str = "Open") -> Key:
    """Far out, an open cell is too small for an outline, and is filled."""
    return Key("outline", theme.open, label) if projection.close_up else Key("cell", theme.open_far, label)


def set_keys(theme: Theme, projection: Projection, layers: Set[str], narration: Narration) -> list[Key]:
    """The open and the closed cells, with the values that are written in them."""
    opened, closed = "Open", "Closed: stronger is later"
    if "numbers" in layers and projection.zoom >= SMALLEST_RANKS:
        opened, closed = f"Open: {narration.rank}", f"Closed: {narration.rank}, stronger is later"
        if narration.shows_g and projection.zoom >= SMALLEST_DETAIL:
            opened = f"Open: g top, {narration.rank} middle" + (", h bottom" if narration.shows_h else "")
    keys = {"open": open_key(theme, projection, opened), "closed": Key("cell", theme.closed_late, closed)}
    return [key for layer, key in keys.items() if layer in layers]


def discard_keys(theme: Theme, projection: Projection, layers: Set[str], replays: Iterable[Replay | None]) -> list[Key]:
    if "open" in layers and any(replay and len(replay.trace.discards) for replay in replays):
        return [Key("x" if projection.close_up else "dot", theme.trap, "Thrown away")]
    return []


def shows_traps(state: AppState) -> bool:
    return len(state.world.traps) > 0 and "traps" not in state.layers.hidden


def trap_key(theme: Theme, projection: Projection, counts_down: bool) -> Key:
    is_numbered = projection.zoom >= SMALLEST_TRAP_TEXT
    label = "Trap, and the ticks until it is armed" if counts_down and is_numbered else "Trap"
    if projection.zoom >= SMALLEST_TRAP_ICON:
        return Key("zap", theme.trap, label)
    return Key("cell", mix(theme.trap_idle, theme.trap, 0.35), label)
