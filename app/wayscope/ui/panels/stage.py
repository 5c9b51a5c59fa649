"""What surrounds the map: the heading and zoom above it, and the legend, a notice or a progress bar below."""

from collections.abc import Callable, Iterable, Sequence, Set
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from pygame import Rect

from wayscope.base.prose import plain
from wayscope.draw.export.animation import draw_caption
from wayscope.draw.map.labels import SMALLEST_DETAIL, SMALLEST_RANKS
from wayscope.draw.map.projection import Projection
from wayscope.draw.map.tiles import SMALLEST_TRAP_ICON, SMALLEST_TRAP_TEXT
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.editor.background import BackgroundValue
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.replay import Replay
from wayscope.ui.actions.table import action_button
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.notices import Notice
from wayscope.ui.widgets.caching import cached_panel
from wayscope.ui.widgets.controls import button, icon_button
from wayscope.ui.widgets.gui import Gui

HEADING_HEIGHT, FOOT_HEIGHT = 42, 48
PRESENTED_HEADING, PRESENTED_FOOT = 30, 36
PROGRESS_HEIGHT = 34
COMPILING = "Compiling faster code, just this once…"


class Key(NamedTuple):
    """An entry of the legend. Its sample is "cell", "outline", "hatch", "line", "dots", "ring" or an icon's name."""

    sample: str
    colour: Colour
    label: str


def map_area(state: AppState, stage: Rect) -> Rect:
    if state.presenting:
        return Rect(
            stage.x, stage.y + PRESENTED_HEADING, stage.width, stage.height - PRESENTED_HEADING - PRESENTED_FOOT
        )
    return Rect(stage.x, stage.y + HEADING_HEIGHT, stage.width, stage.height - HEADING_HEIGHT - FOOT_HEIGHT)


def stage_heading(
    gui: Gui, state: AppState, stage: Rect, title: str, details: str, buttons: Callable[[Rect], int] = lambda _: 0
) -> None:
    """Draw the title and the zoom buttons. `buttons` draws the workspace's own, and returns their width."""
    painter, theme = gui.painter, gui.theme
    if state.presenting:
        width = painter.text(title, (stage.x + 16, stage.y + 16), size=14, bold=True, room=stage.width * 0.6)
        painter.text(details, (stage.x + 30 + width, stage.y + 16), theme.muted, 12, room=stage.width - width - 40)
        return
    taken = buttons(Rect(stage.x, stage.y + 8, stage.width - 168, 28))
    draw_caption(painter, Rect(stage.x + 24, stage.y, stage.width - 190 - taken, HEADING_HEIGHT + 2), title, details)
    fit = Rect(stage.right - 42, stage.y + 8, 28, 28)
    zoom = Rect(fit.x - 114, fit.y, 108, 28)
    for rect in (zoom, fit):
        painter.box(rect, theme.panel, theme.border)
    action_button(gui, state, "zoom-out", Rect(zoom.x + 2, zoom.y + 2, 26, 24), "minus", 14)
    action_button(gui, state, "zoom-in", Rect(zoom.right - 28, zoom.y + 2, 26, 24), "plus", 14)
    action_button(gui, state, "fit", fit.inflate(-4, -4), "scan", 14)
    painter.text(state.viewport.camera.percent, zoom.center, align="centre")


def stage_foot(
    gui: Gui, state: AppState, stage: Rect, keys: Sequence[Key], background: BackgroundValue[Any], doing: str
) -> None:
    """Draw the progress bar, the notice or the legend. `doing` is the bar's text: "Searching: {done:,} expanded"."""
    foot = Rect(stage.x + 12, stage.bottom - FOOT_HEIGHT, stage.width - 24, FOOT_HEIGHT - 6)
    if background.awaits_compiler or (background.is_slow and background.progress.done):
        _progress(gui, foot, background, doing)
        if state.notices.current:  # or it would expire without being seen
            notice_bar(gui, state, foot.move(0, -PROGRESS_HEIGHT - 6), state.notices.current)
    elif state.notices.current:
        notice_bar(gui, state, foot, state.notices.current)
    elif keys:
        foot = Rect(foot.x, stage.bottom - PRESENTED_FOOT, foot.width, PRESENTED_FOOT - 2) if state.presenting else foot
        cached_panel(gui, "legend", foot, keys, partial(_legend, gui, foot, keys))


def _progress(gui: Gui, foot: Rect, background: BackgroundValue[Any], doing: str) -> None:
    painter, theme = gui.painter, gui.theme
    text = doing.format(done=background.progress.done)
    width = 460
    if background.awaits_compiler:
        width = 640
        both = f"{text}. {COMPILING}"
        text = both if painter.width_of(both) <= min(width, foot.width) - 160 else COMPILING
    rect = Rect(0, 0, min(width, foot.width), PROGRESS_HEIGHT).move_to(center=foot.center)
    painter.box(rect, theme.panel, theme.border, 17)
    track = Rect(rect.x + 16, rect.centery - 2, 44, 4)
    painter.box(track, theme.hover, radius=2)
    painter.box(Rect(track.x + round(28 * abs(gui.now * 1.5 % 2 - 1)), track.y, 16, 4), theme.accent_text, radius=2)
    painter.text(text, (track.right + 12, rect.centery), theme.muted, room=rect.width - 160)
    if button(gui, "cancel", Rect(rect.right - 82, rect.y + 5, 66, 24), "Cancel", keys="Esc"):
        background.cancel()


def notice_bar(gui: Gui, state: AppState, foot: Rect, notice: Notice) -> None:
    painter, theme = gui.painter, gui.theme
    sentence = notice.sentence if len(plain(notice.sentence)) < 700 else notice.sentence[:1]
    width = min(sum(painter.width_of(span.text, 12, bool(span.tone)) for span in sentence) + 8, foot.width - 72)
    width = foot.width - 72 if len(plain(sentence)) > 300 else width
    height = min(painter.prose_height(sentence, width, 12, 16), 6 * 16)
    rect = Rect(0, 0, width + 72, max(height + 10, 32)).move_to(center=foot.center)
    rect.bottom = min(rect.bottom, foot.bottom)
    painter.box(rect, mix(theme.panel, theme.accent, 0.1), mix(theme.panel, theme.accent, 0.5), 10)
    gui.cover("notice", rect)
    painter.icon(notice.icon, (rect.x + 19, rect.centery), 15, theme.accent_text)
    with painter.clipped(rect.inflate(0, -8)):
        painter.prose(sentence, Rect(rect.x + 36, rect.centery - height // 2, width, height), 12, 16)
    if icon_button(gui, "notice.close", Rect(rect.right - 30, rect.centery - 11, 22, 22), "x", "Dismiss", size=13):
        state.notices.clear()


def _legend(gui: Gui, foot: Rect, keys: Sequence[Key]) -> None:
    painter, theme = gui.painter, gui.theme
    widths = [painter.width_of(key.label, 11) + 38 for key in keys]
    if sum(widths) + 16 > foot.width:  # without the details
        keys = [key._replace(label=key.label.partition(":")[0]) for key in keys]
        widths = [painter.width_of(key.label, 11) + 38 for key in keys]
    while sum(widths) + 16 > foot.width and widths:
        widths.pop()
    rect = Rect(0, 0, sum(widths) + 16, 30).move_to(center=foot.center)
    painter.box(rect, theme.panel, theme.border, 15)
    x = rect.x + 16
    for key, width in zip(keys, widths, strict=False):
        _sample(gui, Rect(x, rect.centery - 7, 14, 14), key)
        painter.text(key.label, (x + 22, rect.centery), theme.muted, 11)
        x += width


def _sample(gui: Gui, rect: Rect, key: Key) -> None:
    painter = gui.painter
    if key.sample == "cell":
        painter.box(rect, key.colour, radius=3)
    elif key.sample == "outline":
        painter.box(rect, mix(gui.theme.grass, key.colour, 0.17), key.colour, 3)
    elif key.sample == "hatch":
        for x, y in product(range(rect.width), range(rect.height)):
            if (x + y) % 5 < 2:
                painter.fill(Rect(rect.x + x, rect.y + y, 1, 1), key.colour)
    elif key.sample == "line":
        painter.box(Rect(rect.x, rect.centery - 2, rect.width, 4), key.colour, radius=2)
    elif key.sample == "ring":
        painter.disc(rect.center, 14, None, key.colour)
    else:
        painter.icon("ellipsis" if key.sample == "dots" else key.sample, rect.center, 14, key.colour)


def open_key(theme: Theme, projection: Projection, label: str = "Open") -> Key:
    """The legend's entry for open cells, which are filled when they are too small for an outline."""
    return Key("outline", theme.open, label) if projection.close_up else Key("cell", theme.open_far, label)


def set_keys(theme: Theme, projection: Projection, layers: Set[str], narration: Narration) -> list[Key]:
    """The legend's entries for open and closed cells, naming the values that are written in them."""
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
