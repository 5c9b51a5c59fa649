"""Sentences with emphasis, as data that any layer can write and the window can draw."""

import re
from typing import NamedTuple

TAGGED = re.compile(r"<(\w+)>(.*?)</\1>")


class Span(NamedTuple):
    text: str
    tone: str = ""  # "", "b" for bold, or the name of a theme colour


Prose = tuple[Span, ...]


def prose(template: str, **values: object) -> Prose:
    """Fill a template such as `"Opened <b>{cell}</b>."`. Values are never read as tags."""
    parts = TAGGED.split(template)  # plain text, then (tone, tagged text, plain text) for each tag
    spans = [Span(parts[0])]
    for tone, tagged, plain in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        spans += [Span(tagged, tone), Span(plain)]
    return tuple(Span(span.text.format(**values), span.tone) for span in spans if span.text)


def plain(sentence: Prose) -> str:
    return "".join(span.text for span in sentence)


def in_one_paragraph(sentence: Prose) -> Prose:
    return tuple(Span(span.text.replace("\n", " "), span.tone) for span in sentence)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def figure(value: float, decimals: int = 2) -> str:
    """A number as people read it: with no trailing zeros, and never rounded to zero."""
    if value == float("inf"):
        return "∞"
    if value and not 0.1**decimals <= abs(value) < 1e9:
        return f"{value:.3g}"
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".") if decimals else f"{value:,.0f}"


def cell_text(value: float) -> str:
    """A value in four or five letters."""
    if value < 0:
        return f"-{cell_text(-value)}"
    if value == float("inf"):
        return "∞"
    if value >= 1e6 or 0 < value < 0.01:
        return f"{value:.0e}".replace("e+0", "e").replace("e-0", "e-").replace("e+", "e")
    if value >= 9999.5:
        return f"{value / 1000:.0f}k"
    return f"{value:.0f}" if value >= 99.95 or value == round(value) else f"{value:.{2 if value < 1 else 1}f}"
