"""The timeline: transport buttons, a track to scrub, the position and the speed."""

from collections.abc import Iterable
from functools import partial

from pygame import Rect

from wayscope.draw.map.rulers import round_stride
from wayscope.draw.primitives.theme import WHITE, Colour, mix
from wayscope.ui.actions.table import action_button
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.controls import slider
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown

TIMELINE_HEIGHT = 60


def split_off_timeline(gui: Gui, stage: Rect, height: int = TIMELINE_HEIGHT) -> tuple[Rect, Rect]:
    """What is left of the stage, and the timeline's panel beneath it."""
    panel = Rect(stage.x, stage.bottom - height, stage.width, height)
    gui.painter.fill(panel, gui.theme.panel)
    gui.painter.rule(panel.x, panel.y, panel.width)
    return Rect(stage.topleft, (stage.width, stage.height - height)), panel


def timeline(gui: Gui, state: AppState, rect: Rect, markers: Iterable[tuple[float, Colour]], has_result: bool) -> None:
    """Draw the timeline. Call it after the inspector, so that both show the same result.

    Without a result it is blank, but the playhead keeps its position for the next one.
    """
    painter, theme, playhead = gui.painter, gui.theme, state.workspace.playhead
    middle, roomy = rect.y + TIMELINE_HEIGHT // 2, rect.width > 620
    pitch = 36 if roomy else 28
    spots = [Rect(0, 0, 28, 28).move_to(center=(rect.x + 28 + place * pitch, middle)) for place in range(5)]
    action_button(gui, state, "to-start", spots[0], "skip-back")
    action_button(gui, state, "back", spots[1], "step-back")
    _play_button(gui, state, spots[2].inflate(6, 6) if roomy else spots[2])
    action_button(gui, state, "forward", spots[3], "step-forward")
    action_button(gui, state, "to-end", spots[4], "skip-forward")

    def speeds() -> list[Item]:
        choose = partial(setattr, playhead, "speed")
        return [
            Item(playhead.speed_label(speed), partial(choose, speed), f"{speed:g}", checked=speed == playhead.speed)
            for speed in playhead.speeds
        ]

    width = max(128 if roomy else 108, painter.width_of(playhead.speed_label(playhead.speed)) + 34)
    speed = Rect(rect.right - width - (12 if roomy else 8), middle - 14, width, 28)
    dropdown(gui, "speed", speed, playhead.speed_label(playhead.speed), speeds, "Speed: + and − change it")
    position, end = (f"{value:,.0f}" if has_result else "–" for value in (playhead.position, playhead.end))
    right = speed.x - 12
    if roomy:
        label = f"{playhead.unit.capitalize()} "
        right -= painter.width_of(f"{label}{end} / {end}") + 2 * len(end) + 4
        x = right + painter.text(label, (right, middle), theme.muted)
        x += painter.number(position, (x, middle), bold=True, align="left")
        painter.text(f" / {end}", (x, middle), theme.faint)
    left = rect.x + 28 + 4 * pitch + (40 if roomy else 28)
    track = Rect(left, middle - 16, right - (24 if roomy else 6) - left, 22)
    if has_result:
        _track(gui, state, track, markers)
    else:
        slider(gui, "timeline", track, 0)


def _play_button(gui: Gui, state: AppState, rect: Rect) -> None:
    playhead = state.workspace.playhead
    touch = gui.touch("play", rect, "Pause" if playhead.playing else "Play", "Space")
    if touch.clicked:
        playhead.toggle()
    gui.painter.disc(rect.center, rect.width, mix(gui.theme.accent, WHITE, 0.12 * touch.hovered))
    gui.painter.icon("pause" if playhead.playing else "play", rect.center, 14, WHITE, filled=True)


def _track(gui: Gui, state: AppState, rect: Rect, markers: Iterable[tuple[float, Colour]]) -> None:
    painter, playhead = gui.painter, state.workspace.playhead
    end = playhead.end or 1
    if (share := slider(gui, "timeline", rect, playhead.position / end)) is not None:
        playhead.seek(playhead.end if share == 1 else round(share * playhead.end))
    stride = round_stride(end * (painter.width_of(f"{end:,.0f}", 10) + 36) / max(rect.width, 1))
    for value in range(0, int(playhead.end) + 1, stride):
        at = rect.x + rect.width * value / end, rect.bottom + 8
        painter.number(f"{value:,}", at, gui.theme.faint, 10, align="centre")
    for x, colour in {round(rect.width * position / end): colour for position, colour in markers}.items():
        painter.icon("chevron-down", (rect.x + x, rect.y), 11, colour, filled=True)
