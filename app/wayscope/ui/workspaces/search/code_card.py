"""The pseudocode, or a plug-in's own source, with the current line lit."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from pygame import Rect

from wayscope.draw.primitives.text import text_width
from wayscope.draw.primitives.theme import mix
from wayscope.plugins.narration import line_numbers, lit_line
from wayscope.search.trace.replay import Replay
from wayscope.ui.widgets.column import Column, scroll_to, scrolling
from wayscope.ui.widgets.gui import Gui

KEYWORDS = re.compile(r"\b(while|if|else|return|for each|for|and)\b")
SIZE, GUTTER, INDENT, HANG = 12, 28, 3, 10
CODE_PITCH, PRESENTED_CODE_PITCH = 21, 18
MOST_IN_VIEW = 16  # lines
DEEPEST_INDENT, MOST_ROWS, WRAPPED_PITCH = 24, 3, 16


def code_card(gui: Gui, column: Column, replay: Replay, pitch: int) -> None:
    narration, (lit, is_fault) = replay.trace.narration, lit_line(replay)
    code, numbers = narration.pseudocode, line_numbers(narration)
    if len(code) <= MOST_IN_VIEW:
        card = draw_code(gui, column, code, numbers, lit, pitch, is_fault)[0]
    else:  # a plug-in's long function scrolls by itself, and follows the lit line
        card = column.take(MOST_IN_VIEW * pitch, 4)
        with scrolling(gui, "code", card, 0) as inner:
            whole, row = draw_code(gui, inner, code, numbers, lit, pitch, is_fault)
        if gui.followed.get("code") != (code, lit):
            gui.followed["code"] = code, lit
            scroll_to(gui, "code", row.y - whole.y - 3 * pitch, row.bottom - whole.y + 3 * pitch, card.height)
            gui.wake_in(0)
    gui.touch("pseudocode", card, "Run it one line at a time", "Shift+Right")


def draw_code(
    gui: Gui, column: Column, code: Sequence[str], numbers: Iterable[int], lit: int, pitch: int, is_fault: bool = False
) -> tuple[Rect, Rect]:
    """`lit` counts from 1, whatever the lines' `numbers` are. Returns the places of the card and of that line."""
    painter, theme, width = gui.painter, gui.theme, column.width - 8
    indents = [GUTTER + INDENT * min(len(line) - len(line.lstrip()), DEEPEST_INDENT) for line in code]
    lines = [
        rows_of(line.strip(), painter.px(SIZE), painter.px(width - indent), painter.px(HANG))
        for line, indent in zip(code, indents, strict=True)
    ]
    heights = [pitch + WRAPPED_PITCH * (len(rows) - 1) for rows in lines]
    card = column.take(sum(heights) + 10, 4)
    painter.box(card, mix(theme.panel, theme.canvas, 0.6), theme.border, 8)
    for place, (number, rows) in enumerate(zip(numbers, lines, strict=True)):
        box = Rect(card.x + 4, card.y + 5 + sum(heights[:place]), width, heights[place])
        is_lit = place + 1 == lit
        if is_lit:
            painter.box(box, mix(theme.panel, theme.trap if is_fault else theme.accent, 0.32), radius=5)
        y = box.y + pitch // 2
        painter.number(str(number), (box.x + 17 + 5 * (number > 99), y), theme.text if is_lit else theme.faint, 11)
        for row, text in enumerate(rows):
            x = box.x + indents[place] + HANG * bool(row)
            for piece, words in enumerate(KEYWORDS.split(text)):
                ink = theme.accent_text if piece % 2 else theme.text if is_lit else theme.muted
                x += painter.text(words, (x, y + row * WRAPPED_PITCH), ink, SIZE, room=box.right - x) if words else 0
    return card, Rect(card.x, card.y + sum(heights[: max(lit - 1, 0)]), card.width, pitch)


@lru_cache(maxsize=256)
def rows_of(line: str, size: int, room: int, hang: int) -> tuple[str, ...]:
    """Wrap a line of code, after spaces and opening brackets. The last row allowed takes all the rest."""
    rows = [""]
    for word in re.findall(r"[^ (]*[ (]+|[^ (]+", line):
        is_full = text_width((rows[-1] + word).rstrip(), size, False) > room - hang * (len(rows) > 1)
        if is_full and rows[-1] and len(rows) < MOST_ROWS:
            rows.append("")
        rows[-1] += word
    return tuple(row.rstrip() for row in rows)
