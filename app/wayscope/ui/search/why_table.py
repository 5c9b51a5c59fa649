"""A drawn route's figures beside those of the found one, and their difference by cause."""

from wayscope.base.prose import figure, prose
from wayscope.explain.verdict import signed
from wayscope.ui.search.why_answers import Judgement
from wayscope.ui.widgets.column import Column

ROW_HEIGHT, FIGURE_WIDTH = 21, 76


def judgement_tables(column: Column, judgement: Judgement) -> None:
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
        ("Steps", yours.steps, found.steps),
        ("Cost", yours.cost, found.cost),
    ]
    rows += [("Trap hits", yours.trap_hits, found.trap_hits)] * bool(len(world.traps))
    rows += [(name, amount, found.resources[name]) for name, amount in yours.resources.items()]
    if world.resources or world.distance_rate != 1:
        rows.append(("Weighted cost", yours.weighted_cost, found.weighted_cost))
    if yours.risk or found.risk:
        rows.append(("Risk, %", 100 * yours.risk, 100 * (found.risk or 0)))
    return [(label, figure(one), figure(other or 0)) for label, one, other in rows]
