"""A chart of how many goals a run's agents have reached by each tick."""

import numpy as np
from pygame import Rect

from wayscope.draw.charts.plot import Pen, draw_line, draw_marker
from wayscope.draw.primitives.painter import Painter
from wayscope.world.grid import Ints

MOST_POINTS = 120


def draw_throughput(painter: Painter, rect: Rect, reached: Ints, end: int, tick: int) -> None:
    """`reached` has the tick of each, in order. The run lasts until `end`, and is shown at `tick`."""
    theme, so_far = painter.theme, int(np.searchsorted(reached, tick, "right"))
    painter.text("Goals reached", (rect.x, rect.y + 8), bold=True)
    painter.text(f"{so_far:,} by tick {tick:,}", (rect.right, rect.y + 8), theme.muted, 11, align="right")
    left = rect.x + painter.width_of(f"{len(reached):,}", 10) + 8
    plot = Rect(left, rect.y + 26, rect.right - left - 4, rect.height - 42)

    def point(at: int, count: int) -> tuple[float, float]:
        return plot.x + plot.width * at / max(end, 1), plot.bottom - plot.height * count / max(len(reached), 1)

    painter.rule(plot.x, plot.bottom, plot.width)
    for count in {0, len(reached)}:
        painter.number(f"{count:,}", (plot.x - 6, point(0, count)[1]), theme.faint, 10)
    painter.number("0", (plot.x, plot.bottom + 9), theme.faint, 10, align="left")
    painter.text(f"tick {end:,}", (plot.right, plot.bottom + 9), theme.faint, 10, align="right")
    ticks, pen = np.unique(np.linspace(0, end, MOST_POINTS).round().astype(int)), Pen(theme.accent_text, "", ())
    draw_line(painter, list(map(point, ticks.tolist(), np.searchsorted(reached, ticks, "right").tolist())), pen)
    draw_marker(painter, point(tick, so_far), pen)
