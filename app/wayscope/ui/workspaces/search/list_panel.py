"""The panel beneath the map that draws the open list's data structure, and counts its operations."""

from dataclasses import dataclass

import numpy as np
from pygame import Rect

from wayscope.base.prose import cell_text, figure
from wayscope.draw.scenes.open_list import (
    EMPTY,
    NODE_HEIGHT,
    NODE_WIDTH,
    EntryBox,
    Role,
    draw_entry,
    draw_layout,
    draw_mark,
    lay_out,
    side_by_side,
)
from wayscope.editor.background import BackgroundValue
from wayscope.explain.keys import is_by_chance
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.entry import Counts
from wayscope.search.open_lists.playback import ListSnapshot, Playback
from wayscope.search.open_lists.supply import Supply
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.ui.widgets.caching import cached_panel
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.open_table import PANEL_KEY, next_out
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.world.grid import Ints


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The open list at one moment. It holds its trace, so that it can be shown until the next search's is ready."""

    trace: Trace
    events_done: int
    events_of_step: Ints
    next_out: int
    moments: list[ListSnapshot]
    counts: Counts


class ListWatcher:
    """Keeps a snapshot of the open list at the replay's position. The playback is built in the background."""

    def __init__(self) -> None:
        self.background: BackgroundValue[Playback] = BackgroundValue()
        self.snapshot: Snapshot | None = None
        self._moment: object = None

    def rest(self) -> None:
        self.snapshot = None
        self.background.clear()
        self.background.collect()

    def follow(self, replay: Replay, lists: Supply) -> None:
        self.background.collect()
        playback = self.background.value
        if playback is None or playback.supply is not lists:
            if not self.background.busy:
                self.background.submit(lambda _: Playback(lists))
            return
        last, moment = self.snapshot, (replay.trace, replay.step, replay.line_step)
        if last is None or moment != self._moment:
            done = replay.events_done
            self._moment = moment
            self.snapshot = Snapshot(replay.trace, done, replay.events_of_step(), next_out(replay), *playback.at(done))


LEAST_HEIGHT, MOST_HEIGHT, SHARE_OF_STAGE = 164, 240, 0.31
BUILT_FOR_SPEED = "{} is built for speed, and is not drawn. Choose another open list to watch it."
HEAD, FOOT, MARGIN = 32, 28, 16
TRAY_WIDTH = 2 * (NODE_WIDTH + 4) + 4
OUTGROWN = "The record of this list's operations ends before this step. Go back to see it."
WORK = ("comparisons", "moves", "swaps", "refills", "discards", "inserts", "removals", "updates", "membership_tests")


class ListPanel:
    def __init__(self) -> None:
        self.shown = False
        self.watcher = ListWatcher()
        self.spots: list[EntryBox] = []  # the entries as last drawn

    def show(self) -> None:
        self.shown = True

    def toggle(self) -> None:
        self.shown = not self.shown

    def split_off(self, stage: Rect) -> tuple[Rect, Rect | None]:
        """What is left of the stage, and the panel beneath it."""
        if not self.shown:
            self.watcher.rest()
            return stage, None
        height = min(max(round(SHARE_OF_STAGE * stage.height), LEAST_HEIGHT), MOST_HEIGHT)
        rest = Rect(stage.topleft, (stage.width, stage.height - height))
        return rest, Rect(rest.bottomleft, (stage.width, height))

    def draw(self, gui: Gui, rect: Rect, session: SearchSession) -> int | None:
        """Draw the panel, and return the number of the cell whose entry is under the pointer."""
        recording = session.recording
        watcher = self.watcher
        why_empty = why_not_drawn(session)
        if recording and recording.replay.trace.lists and not why_empty:
            watcher.follow(recording.replay, recording.replay.trace.lists)
        else:
            watcher.rest()
        if watcher.background.awaits_compiler:
            why_empty = "Compiling this open list's picture, just this once…"
        snapshot = None if why_empty else watcher.snapshot
        retried = bool(recording and recording.result.retried)
        cached_panel(
            gui, "list", rect, (snapshot, why_empty), lambda: self._draw(gui, rect, snapshot, why_empty, retried)
        )
        return self._pointed_at(gui, rect, snapshot.trace) if snapshot else None

    def _draw(self, gui: Gui, rect: Rect, snapshot: Snapshot | None, why_empty: str, retried: bool) -> None:
        painter, theme = gui.painter, gui.theme
        painter.fill(rect, theme.panel)
        painter.rule(rect.x, rect.y, rect.width)
        gui.cover("list", rect)
        close = Rect(rect.right - 34, rect.y + 6, 22, 22)
        if icon_button(gui, "list.close", close, "x", "Close", PANEL_KEY, size=13):
            self.toggle()
        head = Rect(rect.x + MARGIN, rect.y + 1, close.x - rect.x - MARGIN - 8, HEAD)
        body = Rect(head.x, head.bottom, rect.width - 2 * MARGIN, rect.height - HEAD - FOOT)
        self.spots = []
        if snapshot is None or snapshot.trace.lists is None:
            painter.text("Open list", head.midleft, size=13, bold=True)
            painter.text(why_empty, body.center, theme.muted, align="centre", room=body.width)
            return
        open_list, roles = snapshot.trace.lists.open_list, _roles(snapshot)
        if len(snapshot.trace.discards):
            body.width -= TRAY_WIDTH + MARGIN
        self._draw_lists(gui, body, snapshot, roles)
        if len(snapshot.trace.discards):
            self._draw_tray(gui, Rect(body.right + MARGIN, body.y, TRAY_WIDTH, body.height), snapshot)
        left = head.x + painter.text(open_list.title, head.midleft, size=13, bold=True) + 12
        right = _legend(gui, head, any(spot.marked for spot in self.spots), not is_by_chance(snapshot.trace))
        summary = "The second search: the first emptied its open list" if retried else open_list.summary
        painter.text(summary, (left, head.centery), theme.path if retried else theme.faint, room=right - left)
        gui.touch("list.summary", Rect(left, head.y, right - left, HEAD), summary)
        _work(gui, Rect(head.x, rect.bottom - FOOT + 4, rect.width - 2 * MARGIN, FOOT - 6), snapshot.counts)

    def _draw_lists(self, gui: Gui, body: Rect, snapshot: Snapshot, roles: dict[int, Role]) -> None:
        if not snapshot.moments:
            gui.painter.text(OUTGROWN, body.center, gui.theme.muted, align="centre", room=body.width)
        for moment, area in zip(snapshot.moments, side_by_side(body, len(snapshot.moments)), strict=True):
            layout = lay_out(moment.picture, area, moment.title)
            spots = [spot for spot in layout.spots if spot.event != EMPTY]
            events = [spot.event for spot in spots]
            values = dict(zip(events, snapshot.trace.ranks(np.array(events, np.int64)).tolist(), strict=True))
            draw_layout(gui.painter, layout, values, roles, snapshot.next_out)
            self.spots += spots

    def _draw_tray(self, gui: Gui, rect: Rect, snapshot: Snapshot) -> None:
        """The entries that were thrown away last. Those of this step stand out."""
        painter, trace, pitch = gui.painter, snapshot.trace, NODE_HEIGHT + 4
        painter.rule(rect.x - MARGIN // 2, rect.y, height=rect.height)
        painter.text(Role.THROWN_AWAY.value, (rect.x, rect.y + 7), gui.theme.muted, 11, True)
        discards = trace.discards[: np.searchsorted(trace.discards, snapshot.events_done)]
        latest = discards[::-1][: 2 * ((rect.height - 18) // pitch)]
        entries = trace.previous[latest]
        for place, value in enumerate(trace.ranks(entries).tolist()):
            spot = Rect(
                rect.x + place % 2 * (NODE_WIDTH + 4), rect.y + 18 + place // 2 * pitch, NODE_WIDTH, NODE_HEIGHT
            )
            role = Role.THROWN_AWAY if latest[place] in snapshot.events_of_step else Role.LONG_GONE
            draw_entry(painter, spot, role, cell_text(value))
            self.spots.append(EntryBox(int(entries[place]), spot))

    def _pointed_at(self, gui: Gui, rect: Rect, trace: Trace) -> int | None:
        if not rect.collidepoint(gui.input.mouse):
            return None
        for event, spot, is_round, _ in self.spots:
            if spot.inflate(2, 2).collidepoint(gui.input.mouse) and event < len(trace):
                if gui.touch(f"list.entry.{event}", spot.inflate(2, 2), _describe(trace, event)).hovered:
                    gui.painter.box(spot.inflate(4, 4), None, gui.theme.accent_text, 10 if is_round else 5)
                    return int(trace.states[event])
                if gui.hot == "list":  # it is hovered from the next frame on
                    gui.wake_in(0)
        return None


def why_not_drawn(session: SearchSession) -> str:
    if (recording := session.recording) is None:
        return "There is no search to show." if not session.background.busy else "Getting ready…"
    algorithm, lists = ALGORITHMS[recording.result.algorithm], recording.replay.trace.lists
    if algorithm.uses_open_list and recording.agent.method.open_list == AUTO.name:
        return BUILT_FOR_SPEED.format(AUTO.title)
    if not (algorithm.uses_open_list and lists and lists.uses):
        return f"{algorithm.title} does not use one of the open lists that can be drawn. The table shows what is open."
    if lists.open_list.picture_of is None:
        return BUILT_FOR_SPEED.format(lists.open_list.title)
    return ""


def _roles(snapshot: Snapshot) -> dict[int, Role]:
    trace, events = snapshot.trace, snapshot.events_of_step
    events = events[trace.marks(events) == Mark.OPEN]
    previous = trace.previous[events]
    was_open = (previous != NO_EVENT) & (trace.marks(previous) == Mark.OPEN)
    # A cell that is open for one of two searches is still new to the other.
    was_open &= np.array([kind.name != "opened" for kind in trace.narration.kinds])[trace.kinds[events]]
    return {event: Role.IMPROVED if was else Role.NEW for event, was in zip(events.tolist(), was_open, strict=True)}


def _describe(trace: Trace, event: int) -> str:
    narration = trace.narration
    values = {narration.rank: trace.ranks(np.array([event]))[0]}
    values |= {"g": trace.g[event]} if narration.shows_g else {}
    values |= {"h": trace.h[event]} if narration.shows_h else {}
    return " · ".join([trace.view.row_label(trace, event), *(f"{name} {figure(one)}" for name, one in values.items())])


def _legend(gui: Gui, head: Rect, has_marks: bool, knows_next: bool) -> int:
    """Draw the legend from the right, and return its left edge."""
    painter, x = gui.painter, head.right
    for role in (Role.IMPROVED, Role.NEW, *([Role.NEXT] if knows_next else [])):
        x -= painter.text(role.value, (x, head.centery), gui.theme.muted, 11, align="right") + 22
        sample = Rect(x, head.centery - 5, 16, 10)
        draw_entry(painter, sample.inflate(-4, -4) if role is Role.NEXT else sample, role)
        x -= 14
    if has_marks:
        x -= painter.text("Lost a child", (x, head.centery), gui.theme.muted, 11, align="right") + 22
        draw_mark(painter, (x + 13, head.centery))
    return x


def _work(gui: Gui, rect: Rect, counts: Counts) -> None:
    """Draw the counts of operations so far. The tooltip has any that do not fit."""
    painter, x = gui.painter, rect.x
    done = [
        (f"{count:,}", name.replace("_", " ").removesuffix("s" if count == 1 else ""))
        for name in WORK
        if (count := getattr(counts, name))
    ]
    gui.touch("list.work", rect, "So far: " + (", ".join(map(" ".join, done)) or "no operations"))
    for number, name in done:
        if x + painter.width_of(f"{number} {name}", 11, True) > rect.right - 8:
            painter.text("…", (x - 6, rect.centery), gui.theme.faint, 11)
            break
        x += painter.number(number, (x, rect.centery), size=11, bold=True, align="left") + 4
        x += painter.text(name, (x, rect.centery), gui.theme.faint, 11) + 14
