"""The panel beneath the map that draws the search tree."""

from pygame import Rect

from wayscope.base.tree import TreeNode
from wayscope.draw.charts.tree import draw_tree, room_in
from wayscope.editor.background import BackgroundValue
from wayscope.explain.search_tree import SearchTree, search_tree_of, shown_part
from wayscope.search.trace.replay import Replay
from wayscope.ui.widgets.caching import cached_panel
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.session import SearchSession

TREE_TITLE, TREE_KEY, TREE_ICON = "Draw the search tree", "T", "network"
LEAST_HEIGHT, MOST_HEIGHT, SHARE_OF_STAGE = 180, 360, 0.39
HEAD, MARGIN = 30, 16
LEGEND = "Green is open, and a struck node was replaced. Click a node to go to its step"


class TreePanel:
    def __init__(self) -> None:
        self.shown = False
        self.background: BackgroundValue[SearchTree] = BackgroundValue()
        self.nodes: list[TreeNode] = []  # as last drawn
        self._boxes: list[tuple[int, Rect]] = []  # each node's event and place

    def split_off(self, stage: Rect, is_wanted: bool) -> tuple[Rect, Rect | None]:
        """What is left of the stage, and the panel beneath it."""
        if not (self.shown and is_wanted):
            self.background.clear()
            self.background.collect()
            return stage, None
        height = min(max(round(SHARE_OF_STAGE * stage.height), LEAST_HEIGHT), MOST_HEIGHT)
        rest = Rect(stage.topleft, (stage.width, stage.height - height))
        return rest, Rect(rest.bottomleft, (stage.width, height))

    def draw(self, gui: Gui, rect: Rect, session: SearchSession) -> int | None:
        """Draw the panel, and return the number of the cell whose node is under the pointer."""
        replay = session.recording.replay if session.recording else None
        if replay:
            trace = replay.trace
            self.background.request(lambda _: search_tree_of(trace), trace)
        self.background.poll()
        tree = self.background.value
        tree = tree if tree and replay and tree.trace is replay.trace else None
        shows = tree, replay and replay.events_done
        cached_panel(gui, "tree", rect, shows, lambda: self._draw(gui, rect, tree, replay))
        pointed_at = None
        for event, box in self._boxes:
            touch = gui.touch(f"tree.node.{event}", box.clip(rect))
            if tree and touch.hovered and event < len(tree.trace):
                gui.painter.box(box.inflate(6, 6), None, gui.theme.accent_text, 8)
                pointed_at = int(tree.trace.states[event])
                if touch.clicked:
                    session.steps.seek(tree.step_of(event))
        return pointed_at

    def _draw(self, gui: Gui, rect: Rect, tree: SearchTree | None, replay: Replay | None) -> None:
        painter, theme = gui.painter, gui.theme
        painter.fill(rect, theme.panel)
        painter.rule(rect.x, rect.y, rect.width)
        gui.cover("tree", rect)
        close = Rect(rect.right - 34, rect.y + 6, 22, 22)
        if icon_button(gui, "tree.close", close, "x", "Close", TREE_KEY, size=13):
            self.shown = False
        middle = rect.y + HEAD // 2 + 2
        left = rect.x + MARGIN + painter.text("Search tree", (rect.x + MARGIN, middle), size=13, bold=True) + 12
        body = Rect(rect.x + MARGIN, rect.y + HEAD, rect.width - 2 * MARGIN, rect.height - HEAD - 4)
        self.nodes, self._boxes = [], []
        if tree is None or replay is None:
            painter.text("" if replay else "There is no search to show.", body.center, theme.muted, align="centre")
            return
        words = f"The bold figure is {tree.trace.narration.rank}. {LEGEND}"
        painter.text(words, (left, middle), theme.faint, 11, room=close.x - left - 8)
        events, self.nodes = shown_part(tree, replay, *room_in(body))
        if events:
            self._boxes = list(zip(events, draw_tree(painter, body, self.nodes), strict=True))
