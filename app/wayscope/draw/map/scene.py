"""What there is to draw on a map: marks, labels, lines and pieces. Nothing here knows of an algorithm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from wayscope.base.limits import MAX_CELLS
from wayscope.draw.artwork.underlay import Underlay
from wayscope.draw.map.gradient import Gradient
from wayscope.draw.map.ground import LATEST, OPENED, UNTOUCHED
from wayscope.draw.map.heatmap import Heat
from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.shapes import Point
from wayscope.draw.primitives.theme import Colour
from wayscope.search.trace.replay import OPEN
from wayscope.search.trace.view import Areas, Blocks, FogMask
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.traps import Traps


@dataclass(frozen=True)
class Marks:
    shades: Ints  # as `Replay.shades`
    latest_shade: int
    just_opened: Ints
    show_open: bool = True
    show_closed: bool = True
    thrown_away: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # by the open list
    box: tuple[slice, slice] = field(default_factory=lambda: np.s_[0:MAX_CELLS, 0:MAX_CELLS])  # as `Replay.box`

    def touches(self) -> Ints:
        """For each shade, its touch (see `ground.py`). The latest closed cell is always the brightest."""
        table = np.clip(np.ceil(np.arange(256) * LATEST / self.latest_shade), UNTOUCHED, LATEST).astype(np.uint8)
        table *= self.show_closed
        table[OPEN] = OPENED * self.show_open
        return table


@dataclass(frozen=True)
class Values:
    """What is written in some cells. None hides a column."""

    rank: Floats | None
    g: Floats | None
    h: Floats | None
    parents: Ints | None


@dataclass(frozen=True)
class Route:
    points: Floats  # (n, 2), axial
    colour: Colour
    width: float = 3.0
    dotted: bool = False
    lane: float = 0.0  # sideways, in cells, so that routes through the same cells stay apart


@dataclass(frozen=True)
class Segments:
    """Many separate straight lines."""

    starts: Floats  # (n, 2), axial
    ends: Floats
    colour: Colour
    width: float = 1.5
    dotted: bool = False


@dataclass(frozen=True)
class Piece:
    shape: str  # "pawn" or "flag"
    at: Point  # axial
    colour: Colour
    letter: str = ""
    heading: Point = (0.0, 0.0)  # axial: the way that it faces
    size: int = 1


@dataclass(frozen=True)
class Crowd:
    """Many pieces of one shape, which may also be "spot". Far out they shrink with the cells, if they are many."""

    shape: str
    points: Floats  # (n, 2), axial
    look_of: Ints
    looks: Sequence[tuple[Colour, str]]  # a colour and a letter
    headings: Floats | None = None  # as `points`
    sizes: Ints | None = None


@dataclass(frozen=True)
class Badge:
    """A small round icon on a point, such as that of a trap hit."""

    at: Point
    icon: str
    colour: Colour


@dataclass(frozen=True)
class Tag:
    """A few letters below a point."""

    at: Point
    text: str
    colour: Colour


@dataclass
class Scene:
    world: Map
    marks: Marks | None = None
    values_of: Callable[[Ints], Values] | None = None  # for the numbers of marked cells
    route_cells: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # their values go on the route
    current: int | None = None
    routes: list[Route] = field(default_factory=list)
    blocks: Blocks | None = None
    areas: list[Areas] = field(default_factory=list)  # all of one mesh
    spots: list[tuple[Floats, Colour]] = field(default_factory=list)  # dots on axial points
    segments: list[Segments] = field(default_factory=list)
    dots: list[tuple[Ints, Colour]] = field(default_factory=list)
    pips: list[tuple[Ints, Colour]] = field(default_factory=list)  # dots beside the cells' numbers
    pieces: list[Piece] = field(default_factory=list)
    crowds: list[Crowd] = field(default_factory=list)
    badges: list[Badge] = field(default_factory=list)
    outlines: list[tuple[Ints, Colour]] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    fog_mask: FogMask | None = None
    tick: int | None = None  # shows which traps are armed
    heat: Heat | None = None
    gradient: Gradient | None = None  # in place of the ground and the heat
    show_edges: bool = False
    lettering: Projection | None = None  # write the values as at this zoom, whose sprites are already made
    hidden: frozenset[str] = frozenset()
    underlay: Underlay | None = None  # over it, cells are tints and walls lie flat
    agent_size: int = 1  # of the one agent whose search this is

    def __post_init__(self) -> None:
        if self.world.ground.unsized:  # what is drawn is the map, and not the places where a large agent fits
            self.agent_size, self.world = self.world.ground.size, self.world.unsized

    def hide(self, layers: frozenset[str]) -> None:
        """Leave out some of the map's own layers. Hidden walls and terrain are drawn as plain ground."""
        self.hidden = layers
        if "traps" in layers:
            self.world = self.world.changed(traps=Traps())
        if "resources" in layers:
            self.heat = None
        if "agents" in layers:
            self.pieces = []
            self.crowds = []
            self.badges = []
