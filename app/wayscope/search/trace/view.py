"""How a recording is shown in its algorithm's own terms. Drawing knows only the figures that a view gives it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wayscope.search.ranking import LIFO, TIE_WORDS
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map

if TYPE_CHECKING:
    from wayscope.search.trace.replay import Replay
    from wayscope.search.trace.trace import Trace


@dataclass(frozen=True)
class Lines:
    ends: Ints  # (n, 2) cell numbers
    tone: str  # the name of a theme colour
    width: float = 1.5
    dotted: bool = False


@dataclass(frozen=True)
class Strokes:
    """Lines between any points."""

    starts: Floats  # (n, 2), axial
    ends: Floats
    tone: str
    width: float = 1.5
    dotted: bool = False


@dataclass(frozen=True)
class Areas:
    """Some of a mesh's polygons, tinted. The corners of polygon p are `corners[firsts[p] : firsts[p + 1]]`."""

    vertices: Floats  # (n, 2), axial
    corners: Ints
    firsts: Ints
    chosen: Ints
    tone: str
    strength: float


@dataclass(frozen=True)
class Blocks:
    """The map cut into squares of its own coordinates."""

    size: int
    tone: str
    gates: Ints  # (n, 2) cell numbers, on either side of a border
    gate_tone: str


@dataclass(frozen=True)
class FogMask:
    """Hides the cells that have not been seen by `tick`."""

    seen_at: Ints  # [y, x]
    tick: int


@dataclass
class Figures:
    """What is drawn over a moment of a search, beyond its open and closed cells. Cells are numbers."""

    lines: list[Lines] = field(default_factory=list)
    outlines: list[tuple[Ints, str]] = field(default_factory=list)  # cells, and a tone
    dots: list[tuple[Ints, str]] = field(default_factory=list)
    pips: list[tuple[Ints, str]] = field(default_factory=list)  # dots beside the cells' numbers
    badges: list[tuple[int, str, str]] = field(default_factory=list)  # a cell, an icon's name, and a tone
    areas: list[Areas] = field(default_factory=list)
    strokes: list[Strokes] = field(default_factory=list)
    spots: list[tuple[Floats, str]] = field(default_factory=list)  # axial points, and a tone
    blocks: Blocks | None = None
    walker: int | None = None  # where the agent stands, if it moves while it searches
    fog_mask: FogMask | None = None
    tick: int | None = None  # shows which traps are armed


class KeyPart(NamedTuple):
    """One part of the key that an open list is sorted by."""

    name: str
    values: Floats  # one for each entry
    highest_first: bool = False
    is_step_joined: bool = False  # the order of a queue or a stack


def step_joined(trace: "Trace", events: Ints, newest_first: bool) -> KeyPart:
    steps = np.searchsorted(trace.step_ends, events, "right")
    return KeyPart("step joined", steps.astype(float), newest_first, is_step_joined=True)


class TraceView:
    """As it stands it suits a plain best-first search. An algorithm overrides what differs."""

    noun = "cell"  # what a state is

    def values(self, replay: "Replay", event: int) -> dict[str, str]:
        """More words for the narration's sentences, or others in place of the usual ones."""
        return {}

    def figures(self, replay: "Replay") -> Figures:
        return Figures()

    def has_current_cell(self, replay: "Replay") -> bool:
        """Whether the step is about its first event's cell, which then has a ring."""
        return True

    def fog_mask(self, tick: int) -> FogMask | None:
        """What the agent has not seen at this tick of its route."""
        return None

    def facts(self, replay: "Replay") -> list[tuple[str, str]]:
        """Labelled values to list beneath the sentence."""
        return []

    def route_so_far(self, replay: "Replay", event: int) -> Ints:
        """The cells that lead to the one that `event` expands. They are joined by straight lines."""
        return replay.route_to(int(replay.trace.states[event]))

    def route_events(self, event: int) -> Ints:
        """The events that closed the states up to the one that `event` closes. None, if a cell has only one state."""
        return np.empty(0, np.int64)

    def arrival_of(self, replay: "Replay", route: Ints) -> int:
        """The event that closed the last state of a route to the goal. Most searches end at their first."""
        return int(replay.trace.step_ends[-2])

    def aim(self, replay: "Replay", goal: int) -> tuple[int, bool]:
        """The cell that h is measured to in the current step, and whether it is measured from there instead."""
        return goal, False

    def ranks(self, trace: "Trace", events: Ints) -> Floats:
        """The value that the search orders by: f for A*. A search that orders by none shows g."""
        ranking = trace.ranking
        if not (ranking.g_weight or ranking.h_weight):
            return trace.g[events]
        return ranking.g_weight * trace.g[events] + ranking.h_weight * trace.h[events]

    def open_list(self, replay: "Replay", count: int) -> tuple[int, Ints]:
        """Its size, and the events that opened the `count` entries that it would give next."""
        return replay.open_count(), replay.next_open(count)

    def candidates(self, replay: "Replay", taken: int, count: int) -> Ints:
        """The first `count` entries of the list from which the next step, which begins at event `taken`, chooses."""
        return self.open_list(replay, count)[1]

    def sort_key(self, replay: "Replay", events: Ints) -> list[KeyPart]:
        """The keys of the entries that `events` opened, without the tie rule. A later part only breaks ties.

        It may be given expansions too, so work a key out from its event alone. A queue or a stack has `step_joined`.
        """
        trace, ranking = replay.trace, replay.trace.ranking
        if not (ranking.g_weight or ranking.h_weight):
            return [step_joined(trace, events, newest_first=ranking.tie == LIFO)]
        name = "f" if ranking.g_weight and ranking.h_weight else trace.narration.rank
        return [KeyPart(name, ranking.g_weight * trace.g[events] + ranking.h_weight * trace.h[events])]

    def side_of(self, event: int) -> str:
        """The end that this event's search started from, if there is a search from each."""
        return ""

    def tick_of(self, event: int) -> int | None:
        """The tick of this event's state, if states have one."""
        return None

    def entries_on(self, trace: "Trace", events: Ints, world: Map, cell: Cell) -> Ints:
        """For each of these events, whether its state is drawn on the cell."""
        is_there: Ints = trace.states[events] == world.number(cell)
        return is_there

    def why_not_in_open_list(self) -> str:
        """Ends a sentence about a cell that is drawn as open but is not in the open list, if there can be one."""
        return ""

    def tie_rule(self, trace: "Trace") -> str:
        """Which of the entries with the best key goes first."""
        return TIE_WORDS[trace.ranking.tie]

    def row_label(self, trace: "Trace", event: int) -> str:
        return str(trace.cell(trace.states[event]))

    def nodes_of(self, trace: "Trace") -> Ints:
        """For each event, a number for its state. It is the cell, unless a cell has several states."""
        return trace.states

    def scanned(self, replay: "Replay") -> int:
        """The cells looked at between expansions so far, by a search whose result has `scanned`."""
        return 0

    def counts(self, replay: "Replay") -> tuple[int, int]:
        """The nodes expanded and generated so far."""
        return replay.step, replay.generated_count()
