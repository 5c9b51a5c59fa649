"""Text for matplotlib: in Inter, never read as mathematics, and with no letter that the font lacks."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import fontpkg_inter
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font

FONT = next((fontpkg_inter.ROOT / "files").glob("Inter[[]*.ttf"))
MISSING = "□"
POINTS_PER_INCH = 72
SMALL = 9.0  # points: ticks and legends


def style(size: float, colour: str) -> dict[str, Any]:
    """Keywords for anything of matplotlib's that makes text."""
    return {"fontproperties": font(size), "color": colour, "parse_math": False, "usetex": False}


def font(size: float) -> FontProperties:
    return FontProperties(fname=FONT, size=size)


def fitted(text: str, inches: float, size: float = SMALL) -> str:
    """On one line. What is too long loses its middle, since labels tend to differ at their ends."""
    text = "".join(letter if letter in _letters() else MISSING for letter in " ".join(text.split()))
    if (width := widest([text], size)) <= inches:
        return text
    half = max(int(len(text) * inches / width) // 2 - 1, 1)
    return f"{text[:half]}…{text[-half:]}"


def widest(texts: Iterable[str], size: float = SMALL) -> float:
    """In inches."""
    ems = (sum(_advance(letter) for letter in text) for text in texts)
    return max(ems, default=0) * size / POINTS_PER_INCH


@cache
def _letters() -> frozenset[str]:
    return frozenset(letter for letter in map(chr, FT2Font(str(FONT)).get_charmap()) if letter.isprintable())


@cache
def _advance(letter: str) -> float:
    """In ems. FreeType counts in 65,536ths of a pixel."""
    face = FT2Font(str(FONT))
    face.set_size(POINTS_PER_INCH, POINTS_PER_INCH)
    return face.load_char(ord(letter)).linearHoriAdvance / 65536 / POINTS_PER_INCH
