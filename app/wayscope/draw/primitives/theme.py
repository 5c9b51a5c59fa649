"""The colours, as assets/themes.yaml gives them."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import yaml

from wayscope.base.folders import bundled
from wayscope.base.registry import choose

Colour = tuple[int, int, int]

THEMES = ("dark", "light")
WHITE, BLACK, INK = (255, 255, 255), (0, 0, 0), (13, 15, 20)


def mix(base: Colour, other: Colour, share: float) -> Colour:
    return (
        round(base[0] + (other[0] - base[0]) * share),
        round(base[1] + (other[1] - base[1]) * share),
        round(base[2] + (other[2] - base[2]) * share),
    )


def legible_on(colour: Colour) -> Colour:
    return INK if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 128 else WHITE


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    agents: dict[str, Colour]
    resources: tuple[Colour, ...]
    canvas: Colour
    panel: Colour
    control: Colour
    hover: Colour
    border: Colour
    text: Colour
    muted: Colour
    faint: Colour
    accent: Colour
    accent_text: Colour
    open: Colour
    open_far: Colour  # fills cells too small for an outline, and must not be taken for a wall
    closed_early: Colour
    closed_late: Colour
    path: Colour
    ring: Colour
    trap: Colour
    trap_idle: Colour
    wall: Colour
    wall_top: Colour
    wall_left: Colour
    wall_right: Colour
    grass: Colour
    sand: Colour
    mud: Colour
    water: Colour
    road: Colour
    fog: Colour
    forest: Colour
    heat: Colour
    upland: Colour  # tints ground by its height
    rock: Colour
    fence: Colour
    leaves: Colour

    def tone(self, name: str) -> Colour:
        """The colour of a span of prose."""
        colour: Colour = getattr(self, name or "muted", self.text)
        return colour


@cache
def theme_named(name: str) -> Theme:
    name = choose("theme", name, THEMES)
    return Theme(
        name, _colours(name, "agents"), tuple(_colours(name, "resources").values()), **_colours(name, "colours")
    )


@cache
def outdoors(theme: Theme) -> Theme:
    """For the 2.5D world, whose ground has its natural colours."""
    return replace(theme, **_colours(theme.name, "outdoors"))  # type: ignore[arg-type]


def _colours(name: str, group: str) -> dict[str, Colour]:
    return {
        key: (int(rgb[1:3], 16), int(rgb[3:5], 16), int(rgb[5:], 16)) for key, rgb in _entries()[name][group].items()
    }


@cache
def _entries() -> Any:
    return yaml.safe_load(bundled("assets", "themes.yaml").read_text(encoding="utf-8"))
