"""SVG elements as text. Colours and sizes are attributes and not styles, which more programs can read."""

from collections.abc import Iterable

from markupsafe import escape

from wayscope.draw.primitives.shapes import Point
from wayscope.draw.primitives.theme import Colour
from wayscope.world.grid import Floats


def css(colour: Colour | None) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour) if colour else "none"


def safe(words: str) -> str:
    """Text that cannot be taken for markup, and has no character that XML forbids."""
    return str(escape(words if words.isprintable() else "".join(one if one.isprintable() else " " for one in words)))


def pair(point: Iterable[float]) -> str:
    return " ".join(f"{round(float(part), 1):g}" for part in point)


def path(moves: str, fill: Colour | None, stroke: Colour | None = None, width: float = 1, more: str = "") -> str:
    """`more` is further attributes."""
    outline = f' stroke="{css(stroke)}" stroke-width="{width:g}"' if stroke else ""
    return f'<path d="{moves}" fill="{css(fill)}"{outline}{more}/>' if moves else ""


def through(points: Floats) -> str:
    return "M" + "L".join(map(pair, points.tolist())) if len(points) > 1 else ""


def between(starts: Floats, ends: Floats) -> str:
    return "".join(f"M{pair(start)}L{pair(end)}" for start, end in zip(starts.tolist(), ends.tolist(), strict=True))


def line(moves: str, colour: Colour, width: float, dotted: bool = False) -> str:
    return path(moves, None, colour, width, f' stroke-dasharray="0.1 {2 * width + 2:g}"' if dotted else "")


def disc(centre: Point, radius: float, fill: Colour | None, stroke: Colour | None = None, width: float = 2) -> str:
    return box(centre, (2 * radius, 2 * radius), fill, stroke, width)


def box(centre: Point, size: Point, fill: Colour | None, stroke: Colour | None = None, width: float = 2) -> str:
    """With round ends."""
    (x, y), (across, down) = centre, size
    outline = f' stroke="{css(stroke)}" stroke-width="{width:g}"' if stroke else ""
    place = f'x="{x - across / 2:.1f}" y="{y - down / 2:.1f}" width="{across:.1f}" height="{down:.1f}"'
    return f'<rect {place} rx="{down / 2:.1f}" fill="{css(fill)}"{outline}/>'


def text(words: str, centre: Point, size: float, colour: Colour, bold: bool = False, on: Colour | None = None) -> str:
    """`on` is the colour of a plate behind it."""
    if not words:
        return ""
    plate = box(centre, (size * (0.55 * len(words) + 0.4), 1.15 * size), on) if on else ""
    weight = ' font-weight="bold"' if bold else ""
    place = f'x="{centre[0]:.1f}" y="{centre[1] + 0.35 * size:.1f}" font-size="{size:g}"'
    return f'{plate}<text {place} fill="{css(colour)}"{weight}>{safe(words)}</text>'


def arrowhead(tip: Floats, along: Floats, length: float, colour: Colour) -> str:
    back = complex(*along) * -length / (abs(complex(*along)) or 1)
    corners = (complex(*tip) + back * turn for turn in (0, 1 + 0.5j, 1 - 0.5j))
    return path("M" + "L".join(pair((one.real, one.imag)) for one in corners) + "z", colour)
