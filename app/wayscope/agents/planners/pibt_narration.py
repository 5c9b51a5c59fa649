"""The recording of PIBT and LaCAM. A step is one agent's choice of its next cell."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wayscope.agents.context import PlanningContext
from wayscope.agents.graph import NOBODY
from wayscope.agents.planning_trace import Arrow, CellMark, Picture, Priorities, Stage, Step
from wayscope.base.prose import Prose, prose
from wayscope.search.trace.recorder import EVENT_BYTES, NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.world.grid import Ints

# The kinds of event. BEGINS holds the node that everyone's moves are chosen from. The others hold an agent and a cell.
BEGINS, TAKES, PUSHES, STUCK, FOLLOWS, DICTATED, CLASHES = range(7)

CHOOSING = (
    "    for each move of a, best first:",
    "        skip it if it is claimed",
    "        if b stands there: push b",
    "        else: take it, and return",
    "    stay, and make the pusher go on",
)
PIBT_PSEUDOCODE = ("for each tick, and each a by priority:", *CHOOSING)
LACAM_PSEUDOCODE = (
    "take the newest configuration",
    "if met before: dictate a few moves",
    "for each other agent a by priority:",
    *CHOOSING,
)
LINE_FROM_END = {TAKES: 1, FOLLOWS: 1, PUSHES: 2, STUCK: 0, DICTATED: 6, CLASHES: 6}
SENTENCES = {
    TAKES: "<b>{agent} {goes}</b>, {rank}.",
    PUSHES: "<b>{agent}</b> wants {cell}, {rank}, and <b>pushes {other}</b>, who inherits its priority.",
    STUCK: "<trap>{agent} has no move left</trap>, and stays. <b>{other} backtracks</b> to its next choice.",
    FOLLOWS: "<b>{agent} follows {other}</b> to {cell}, so that the two can change places.",
    DICTATED: "LaCAM dictates that <b>{agent} {goes}</b>.",
    CLASHES: "LaCAM dictates that {agent} {goes}. <trap>That conflicts with another move</trap>, so this try fails.",
}
TRY_FAILS = "<trap>{agent} has no move left</trap> beside the dictated ones, so this try fails."
RANKS = ("its best move", "its second choice", "its third choice")


class ChoiceStage(Stage):
    """A node is a configuration: everyone's cell at one tick. PIBT's nodes are simply its ticks."""

    unit = "choice"

    def __init__(self, context: PlanningContext, pseudocode: tuple[str, ...], is_wanted: bool = True) -> None:
        self.instance, self.pseudocode = context.instance, pseudocode
        self._trace = context.trace if is_wanted else None
        self._recorder = NOT_RECORDING
        self._cells: Sequence[Ints] | Ints = []
        self._orders: Sequence[Ints] | Ints = []
        self._parents: Sequence[int] | Ints = []
        if self._trace is not None and self._trace.complete:
            self._recorder = new_recorder(256)
            context.add_stage(self)

    def recorder_with_room(self, events: int) -> Recorder:
        """Past the trace's budget it is turned off."""
        if self._trace is not None and not self._recorder.has_room(events):
            held = EVENT_BYTES * len(self._recorder.kinds)
            self._recorder = with_room_for(self._recorder, events, held + self._trace.bytes_left)
            self._trace.has_room(EVENT_BYTES * len(self._recorder.kinds) - held)
            self._trace.complete &= self._recorder.on
        return self._recorder

    def add_tick(self, cells: Ints, order: Ints) -> None:
        if self._recorder.on:
            for column, value in ((self._cells, cells), (self._orders, order), (self._parents, len(self._parents) - 1)):
                assert isinstance(column, list)
                column.append(value)

    def set_nodes(self, cells: Ints, orders: Ints, parents: Ints) -> None:
        if self._recorder.on:
            self._cells, self._orders, self._parents = cells, orders, parents

    def __len__(self) -> int:
        return len(self._steps)

    def step(self, index: int) -> Step:
        event = self._steps.item(index)
        kind, agent, _, other = self._event(event)
        attempt = self._attempt_of(event)
        tick = self._ticks[self._node_of(attempt)]
        counters: dict[str, float | None] = {"Tick": tick}
        for label, events in self._counted.items():
            counters[label] = int(np.searchsorted(events, event, "right"))
        sentence = self._opening(attempt) if event == self._beginnings[attempt] + 1 else ()
        line = len(self.pseudocode) - LINE_FROM_END[kind]
        agents = (agent,) if other == NOBODY else (agent, other)
        sentence += self._sentence(event)
        if index == len(self) - 1 and all(
            route[-1] == self.instance.goals[one] for one, route in self.picture(index).routes.items()
        ):
            sentence += prose(" <path>After these moves nobody has further to go, so the plan is complete.</path>")
        return Step(agents, sentence, line, None, counters, tick)

    def picture(self, index: int) -> Picture:
        last = self._steps.item(index)
        attempt = self._attempt_of(last)
        way = self._way_to(self._node_of(attempt))
        here: list[int] = self._cells[way[-1]].tolist()
        moves: dict[int, int] = {}
        chain: list[int] = []
        refused: list[Arrow] = []
        for event in range(self._beginnings[attempt] + 1, last + 1):
            kind, agent, cell, other = self._event(event)
            if agent not in chain and kind != FOLLOWS:  # another agent's turn has begun
                chain, refused = [agent], []
            chain = chain[: chain.index(agent) + 1] if agent in chain else chain
            moves[agent] = cell
            if kind == PUSHES:
                chain.append(other)
            elif kind == STUCK and other != NOBODY:
                refused.append(Arrow(here[other], moves.pop(other), other, is_refused=True))
            elif kind == CLASHES:
                refused.append(Arrow(here[agent], moves.pop(agent), agent, is_refused=True))
        onward = [moves.get(agent, cell) for agent, cell in enumerate(here)]
        routes = np.array([*(self._cells[node] for node in way), onward], np.int64).T
        return Picture(
            dict(enumerate(routes)),
            Priorities(self._orders[way[-1]].tolist(), frozenset(moves), chain),
            marks=[CellMark(cell, None, "hourglass", agent) for agent, cell in moves.items() if cell == here[agent]],
            arrows=refused + [Arrow(here[agent], cell, agent) for agent, cell in moves.items() if cell != here[agent]],
            shows_routes=False,
        )

    def why_no_search(self, agent: int, index: int) -> str:
        return "Its route was chosen a move at a time, and by no search of its own."

    def _event(self, event: int) -> tuple[int, int, int, int]:
        """Its kind, its agent, its cell, and the other agent that it concerns."""
        recorder = self._recorder
        return (
            recorder.kinds.item(event),
            recorder.parents.item(event),
            recorder.states.item(event),
            recorder.notes.item(event),
        )

    def _attempt_of(self, event: int) -> int:
        return int(np.searchsorted(self._beginnings, event)) - 1

    def _node_of(self, attempt: int) -> int:
        return int(self._recorder.states[self._beginnings[attempt]])

    def _way_to(self, node: int) -> list[int]:
        way = [node]
        while way[-1]:
            way.append(int(self._parents[way[-1]]))
        return way[::-1]

    def _opening(self, attempt: int) -> Prose:
        node = self._node_of(attempt)
        if self._recorder.kinds[self._beginnings[attempt] + 1] in (DICTATED, CLASHES):
            return prose("<path>Back at a configuration of tick {tick:,}.</path> ", tick=self._ticks[node])
        return prose("<path>Tick {tick:,}.</path> ", tick=self._ticks[node])

    def _sentence(self, event: int) -> Prose:
        kind, agent, cell, other = self._event(event)
        name, place = self.instance.name, self.instance.world.cell(cell)
        stays = cell == self._cells[self._node_of(self._attempt_of(event))][agent]
        tried, partner = int(self._recorder.g[event]), int(self._recorder.h[event])
        rank = RANKS[tried - 1] if 0 < tried <= len(RANKS) else "as its better moves are claimed"
        if partner != NOBODY and kind in (TAKES, PUSHES):
            rank = f"backing away to let {name(partner)} past"
        return prose(
            TRY_FAILS if kind == STUCK and other == NOBODY else SENTENCES[kind],
            agent=name(agent),
            other="" if other == NOBODY else name(other),
            cell=place,
            goes=f"stays on {place}" if stays else f"moves to {place}",
            rank=rank,
        )

    # These are worked out once the recording has ended.

    @cached_property
    def _kinds(self) -> Ints:
        return self._recorder.kinds[: self._recorder.size.item(0)]

    @cached_property
    def _steps(self) -> Ints:
        return np.flatnonzero(self._kinds != BEGINS)

    @cached_property
    def _beginnings(self) -> Ints:
        return np.flatnonzero(self._kinds == BEGINS)

    @cached_property
    def _counted(self) -> dict[str, Ints]:
        return {"Pushes": np.flatnonzero(self._kinds == PUSHES), "Backtracks": np.flatnonzero(self._kinds == STUCK)}

    @cached_property
    def _ticks(self) -> list[int]:
        """Of each node. A node's parent comes before it."""
        ticks = [0]
        for node in range(1, int(self._recorder.states[self._beginnings].max()) + 1):
            ticks.append(ticks[self._parents[node]] + 1)
        return ticks
