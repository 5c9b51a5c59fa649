"""The quiz "Which cell is expanded next?": the question at one moment of a replay, and the verdict on a guess."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wayscope.base.prose import Prose, figure, prose
from wayscope.explain.happenings import CLOSED, happening_of
from wayscope.explain.keys import is_by_chance
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.replay import OPEN, UNSEEN, Replay
from wayscope.search.trace.view import KeyPart
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map

TOLERANCE = 1e-9

OVER = "The search is over, so no cell comes next."
CUT = "The recording ends here, as it outgrew trace_mb."
UNKNOWN_ORDER = "A plug-in chooses its next cell in its own code, so there is no rule to ask you about."
BY_CHANCE = "This open list may skip its best entry, so no answer can be worked out. Choose an exact one."
NO_CHOICE = "The search does not choose from its open list next, so there is nothing to ask."


class Verdict(NamedTuple):
    is_right: bool
    why: Prose


@dataclass(frozen=True)
class Puzzle:
    """One question. It is valid only until its replay moves."""

    world: Map
    replay: Replay
    entries: Ints  # the events that opened the candidates, best first
    parts: list[KeyPart]
    answer: int  # an index into `entries`
    side: str = ""  # whose turn it is, in a search from both ends
    others: Ints | None = None  # the cells that the other side has open

    @property
    def cell(self) -> Cell:
        return self.world.cell(int(self.replay.trace.states[self.entries[self.answer]]))

    @property
    def right_cells(self) -> list[int]:
        """The numbers of the answer and of all that tie with it."""
        ties = [np.isclose(part.values, part.values[self.answer], rtol=TOLERANCE, atol=0) for part in self.parts]
        cells: list[int] = np.unique(self.replay.trace.states[self.entries[np.all(ties, axis=0)]]).tolist()
        return cells

    @property
    def noun(self) -> str:
        return "node" if self.world.network else self.replay.trace.view.noun

    @property
    def rule(self) -> Prose:
        first, *rest = self.parts
        best = f"the lowest {first.name}"
        if first.is_step_joined:
            best = "the shortest wait on the stack" if first.highest_first else "the longest wait in the queue"
        turn = f"It is the turn of the search from the <b>{self.side}</b>. " if self.side else ""
        then = "".join(f", then the lowest {part.name}" for part in rest)
        return prose(
            turn + f"Click the open {self.noun} " + "with <b>{best}</b>{then}. Any tie counts.", best=best, then=then
        )

    @property
    def hint(self) -> Prose:
        return prose("Look for <b>{key}</b>.", key=self._key(self.answer))

    @property
    def solution(self) -> Prose:
        return prose("It is <b>{cell}</b>, with {key}.", cell=self.cell, key=self._key(self.answer))

    def key_at(self, cell: Cell) -> str:
        place = self._place_of(cell)
        return "" if place is None else self._key(place)

    def judge(self, cell: Cell) -> Verdict:
        if (place := self._place_of(cell)) == self.answer or cell == self.cell:
            words = "<open>Right:</open> <b>{cell}</b> has {key}, and nothing that is open beats that."
            return Verdict(True, prose(words, cell=cell, key=self._key(self.answer)))
        if place is None:
            return Verdict(False, prose("<trap>No:</trap> <b>{cell}</b> " + self._why_not_open(cell), cell=cell))
        for part in self.parts:
            if not math.isclose(part.values[place], part.values[self.answer], rel_tol=TOLERANCE):
                return Verdict(False, _worse(cell, part, place, self.answer, part is self.parts[0]))
        words = "<open>Right:</open> <b>{cell}</b> ties, with {key}. The search took <b>{taken}</b>, by {rule}."
        return Verdict(True, prose(words, cell=cell, key=self._key(place), taken=self.cell, rule=self._tie_rule()))

    def _place_of(self, cell: Cell) -> int | None:
        """The index of the cell's best entry. A space-time or Pareto search may have several for one cell."""
        trace = self.replay.trace
        places = np.flatnonzero(trace.view.entries_on(trace, self.entries, self.world, cell))
        return int(places[0]) if len(places) else None

    def _key(self, place: int) -> str:
        shown = [part for part in self.parts if part.values[place] < math.inf] or self.parts
        return ", ".join(_valued(part, figure(part.values[place], _decimals(part, self.answer))) for part in shown)

    def _tie_rule(self) -> str:
        trace = self.replay.trace
        if self.parts[0].is_step_joined:
            return "the order in which it looks at neighbours"
        return f"its tie rule: {trace.view.tie_rule(trace)}"

    def _why_not_open(self, cell: Cell) -> str:
        number = self.world.number(cell)
        shade = self.replay.shades[cell[1], cell[0]]
        if self.replay.trace.view.noun != "cell":
            return f"has no open {self.noun}."
        if not self.world.is_free(cell):
            return "is a wall, so it is never opened."
        if self.others is not None and number in self.others:
            return f"is open on the other side. The search from the {self.side} is next: its list is not the longer."
        if self.replay.is_thrown_away(np.array([number]))[0]:
            return "was thrown away by the open list."
        if shade == OPEN and (why := self.replay.trace.view.why_not_in_open_list()):
            return why
        if shade != UNSEEN:
            return "is closed: it has left the open list."
        if self.replay.history(number):
            return "is no longer in the open list."
        return f"has not been opened yet, and only open {self.noun}s can be expanded."


def puzzle_at(world: Map, replay: Replay) -> Puzzle | str:
    """The question at the end of the replay's step, or why no fair one can be asked."""
    trace = replay.trace
    if not trace.narration.knows_order:
        return UNKNOWN_ORDER
    if is_by_chance(trace):
        return BY_CHANCE
    if replay.step == trace.steps:
        return OVER if trace.complete else CUT
    event = int(trace.step_ends[replay.step])
    kind = replay.kind(event)
    if kind.mark != Mark.CLOSED:
        return NO_CHOICE
    entries = trace.view.candidates(replay, event, len(trace))
    others = None
    if side := trace.view.side_of(event):
        others = trace.states[np.setdiff1d(trace.view.open_list(replay, len(trace))[1], entries)]
    places = np.flatnonzero(trace.states[entries] == trace.states[event])
    if not len(places) or happening_of(kind) != CLOSED:
        return NO_CHOICE
    parts = replay.trace.view.sort_key(replay, entries)
    answer = int(places[0])
    if not all(math.isclose(part.values[0], part.values[answer], rel_tol=TOLERANCE) for part in parts):
        return "The search does not take its best open cell next, so no answer can be worked out."
    return Puzzle(world, replay, entries, parts, answer, side, others)


def _valued(part: KeyPart, value: str) -> str:
    return f"a wait since expansion {value}" if part.is_step_joined else f"{part.name} = {value}"


def _decimals_apart(one: float, other: float) -> int:
    return next((count for count in range(2, 10) if figure(one, count) != figure(other, count)), 10)


def _decimals(part: KeyPart, answer: int) -> int:
    """Enough decimals to tell the best value from the nearest one that does not tie with it."""
    best = float(part.values[answer])
    rivals = part.values[~np.isclose(part.values, best, rtol=TOLERANCE, atol=0)]
    return _decimals_apart(best, float(rivals[np.abs(rivals - best).argmin()])) if len(rivals) else 2


def _worse(cell: Cell, part: KeyPart, place: int, answer: int, is_first: bool) -> Prose:
    """Explains a wrong guess. It gives the best value but not its cell, so that the learner can try again."""
    values = part.values[[place, answer]].tolist()
    mine, best = (figure(one, _decimals_apart(*values)) for one in values)
    if part.is_step_joined:
        words = "joined at expansion <b>{mine}</b>, but one that joined at expansion <b>{best}</b> is ahead of it."
    else:
        words = "is open with <b>{name} = {mine}</b>, but another has only <b>{best}</b>."
    if not is_first:
        words += " They tie on the rest of the key."
    return prose("<trap>No:</trap> <b>{cell}</b> " + words, cell=cell, name=part.name, mine=mine, best=best)
