"""What the searches that read resources share: their words, and the running of the loop with ticks."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.base.prose import figure
from wayscope.search.best_first import COUNTS, DISCARDS, EXPANSIONS, GENERATED, MOST_OPEN, count_open
from wayscope.search.best_first_task import f_spread
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, drive
from wayscope.search.open_lists.entry import NOTHING, Frontier
from wayscope.search.open_lists.supply import Supply
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import (
    CHEAPER,
    FIFO,
    IF_CHEAPER,
    LIFO,
    LOW_H,
    Key,
    Ranking,
    all_rounded,
    key_of,
    next_move,
    rounded,
)
from wayscope.search.space.grid import Lattice, lattice_of
from wayscope.search.space.tariff import Tariff, dependent_outcomes, tariff_of
from wayscope.search.space.tolls import LeastWeight, kept_for_resources
from wayscope.search.timed_best_first import (
    IMPROVED,
    LAST_NODE,
    NONE,
    OPENED,
    STARTED,
    WAIT,
    WAITED,
    TimedStates,
    Trip,
    lineage,
    no_states,
    note_expansion,
)
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import DISCARDED, NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.timed_view import TimedView
from wayscope.search.trace.trace import trace_of
from wayscope.search.trace.view import KeyPart
from wayscope.world.grid import Floats, Ints
from wayscope.world.scorer import WAIT_COST

# A* in which a step's price depends on its tick, or on the route before it.

WEIGHTED, RISK_SCALED, RISK_FIRST = range(3)
MOST_EVENTS = 2 * (WAIT + 1) + 1  # of one expansion


class Pricing(NamedTuple):
    rule: int
    factor: float  # the distance rate if WEIGHTED, and how much risk counts if RISK_SCALED
    may_wait: bool


class Luck(NamedTuple):
    """For each expanded node, the chance that each dependent outcome has not yet happened on its route."""

    spared: Floats  # a row for each expansion
    row_of: Ints  # for each node; NONE until it is expanded


@kernel(sliced=True)
def least_price(
    trip: Trip,
    lattice: Lattice,
    tariff: Tariff,
    pricing: Pricing,
    ranking: Ranking,
    heuristic: LeastWeight,
    states: TimedStates,
    luck: Luck,
    frontier: Frontier,
    recorder: Recorder,
    max_expansions: int,
) -> int:
    """Expand up to `max_expansions` states, and say why it stopped. Call it again to go on."""
    counts = trip.counts
    if counts[GENERATED] == 0:
        x, y = lattice.place(trip.start)
        start = states.store(states.slot_of(trip.start, 0), trip.start, 0, NONE, 0.0, 0.0)
        counts[GENERATED] = counts[MOST_OPEN] = 1
        frontier.push(_key(pricing, ranking, 0.0, 0.0, heuristic.estimate(x, y), start))
        recorder.note(STARTED, trip.start, NONE, 0.0, heuristic.estimate(x, y))
        recorder.annotate(start)

    while not frontier.is_empty():
        if max_expansions == 0:
            return PAUSED
        has_room = states.has_room(WAIT + 1) and frontier.has_room(WAIT + 1) and recorder.has_room(MOST_EVENTS)
        if not has_room or counts[EXPANSIONS] == len(luck.spared):
            return NEEDS_ROOM
        current = frontier.pop()
        node = states.nodes[u(current)]
        if node["replaced_by"] != NONE:
            continue
        cell, tick, parent = wide(node["cell"]), wide(node["tick"]) + 1, wide(node["parent"])
        x, y = lattice.place(cell)
        spared, luck.row_of[current] = luck.spared[counts[EXPANSIONS]], counts[EXPANSIONS]
        for place in range(len(spared)):
            spared[place] = 1.0 if parent == NONE else luck.spared[luck.row_of[parent], place]
        if len(spared) and parent != NONE:
            tariff.set_tick(tick - 1)
            tariff.take_chances(cell, spared)
        note_expansion(trip, states, recorder, current, heuristic.estimate(x, y))
        max_expansions -= 1
        if cell == trip.goal:
            return FOUND

        tariff.set_tick(tick)
        moves = lattice.moves_from(cell) | pricing.may_wait << WAIT
        while moves:
            move = next_move(moves, ranking.first_move)
            moves ^= 1 << move
            there, next_x, next_y = (cell, x, y) if move == WAIT else lattice.step(x, y, move)
            slot, cost = states.slot_of(there, tick), WAIT_COST if move == WAIT else lattice.cost(move, there)
            known = wide(states.slots[u(slot)])
            frontier.count_lookup()
            if known != NONE and not _beats(node["first"], node["g"], states, known):
                continue  # not even a free step would do, so spare the pricing
            if known != NONE and not ranking.reopens and luck.row_of[known] != NONE:
                continue  # it is closed
            danger, price = _price(tariff, pricing, spared, there, cost)
            danger, g = node["first"] + danger, node["g"] + price
            if known == NONE or _beats(danger, g, states, known):
                h, child = heuristic.estimate(next_x, next_y), states.store(slot, there, tick, current, danger, g)
                luck.row_of[child] = NONE
                frontier.push(_key(pricing, ranking, danger, g, h, child))
                unseen = known == NONE or states.nodes[u(known)]["g"] == math.inf
                counts[GENERATED] += unseen
                kind = IMPROVED if not unseen else WAITED if move == WAIT else OPENED
                recorder.note(kind, there, NONE if move == WAIT else cell, g, h)
                recorder.annotate(child)
                _forget_discard(frontier, states, counts, recorder)
        count_open(counts)
    return EXHAUSTED


@helper
def _forget_discard(frontier: Frontier, states: TimedStates, counts: Ints, recorder: Recorder) -> None:
    """Any way beats a state that the open list threw away, so it can be opened again."""
    lost = frontier.discarded()
    if lost != NOTHING and states.nodes[u(lost)]["replaced_by"] == NONE:
        node = states.nodes[u(lost)]
        recorder.note(DISCARDED, node["cell"], NONE, node["g"], 0.0)
        recorder.annotate(lost)
        node["g"] = math.inf
        counts[DISCARDS] += 1


@helper
def _price(tariff: Tariff, pricing: Pricing, spared: Floats, cell: int, cost: float) -> tuple[float, float]:
    """What a step adds to the danger, which is -log of the chance of coming through unharmed, and to g."""
    if pricing.rule == WEIGHTED:
        return 0.0, pricing.factor * cost + tariff.weight_at(cell, spared)
    risk = tariff.risk_at(cell)
    return (-math.log1p(-risk), cost) if pricing.rule == RISK_FIRST else (0.0, cost * (1 + pricing.factor * risk))


@helper
def _beats(danger: float, g: float, states: TimedStates, known: int) -> bool:
    old = states.nodes[u(known)]
    return bool(danger < old["first"] * CHEAPER or (danger * CHEAPER <= old["first"] and g < old["g"] * CHEAPER))


@helper
def _key(pricing: Pricing, ranking: Ranking, danger: float, g: float, h: float, node: int) -> Key:
    return key_of(danger, rounded(g + h), node) if pricing.rule == RISK_FIRST else ranking.key(g, h, node, node)


@dataclass
class PricedTask:
    trip: Trip
    lattice: Lattice
    tariff: Tariff
    pricing: Pricing
    ranking: Ranking
    heuristic: LeastWeight
    states: TimedStates
    luck: Luck
    frontier: Frontier
    recorder: Recorder
    trace_memory: int
    lists: Supply

    def advance(self, max_expansions: int) -> int:
        parts = self.lattice, self.tariff, self.pricing, self.ranking, self.heuristic, self.states, self.luck
        return least_price(self.trip, *parts, self.frontier, self.recorder, max_expansions)

    def make_room(self) -> None:
        spared, row_of = self.luck
        if not self.states.has_room(WAIT + 1):
            self.states, row_of = self.states.grown(), _doubled(row_of)
            self.frontier = self.lists.grown(self.frontier, len(self.states.nodes))
        self.luck = Luck(_doubled(spared) if self.work_done() == len(spared) else spared, row_of)
        self.frontier = self.lists.with_room_for(self.frontier, WAIT + 1)
        self.recorder = with_room_for(self.recorder, MOST_EVENTS, self.trace_memory)

    def bytes_held(self) -> int:
        """With what the next growth would take, so that the budget holds even then."""
        growing = self.states.bytes_held() + self.luck.spared.nbytes + self.luck.row_of.nbytes
        return 3 * growing + self.frontier.bytes_held() + self.tariff.charge_of.nbytes

    def work_done(self) -> int:
        return int(self.trip.counts[EXPANSIONS])


def _doubled(array: Ints) -> Ints:
    larger = np.empty((2 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


# What the searches that read resources share: their words, and the running of the loop with ticks.

LOWEST_F = "it has the lowest <b>{f_sum}</b>"


def constant_narration(price: str) -> Narration:
    """A*'s own, but for the line that prices a step."""
    lines = [line.replace("cost(n, m)", price) for line in RELAXING_LINES]
    kinds = *expansion_kinds(LOWEST_F + " of {open_cells}"), *relaxing_kinds()
    return Narration(
        ("while open is not empty:", "    n = pop the lowest f; close n", *lines),
        kinds,
        "lowest f first",
        "f",
        True,
        True,
    )


def ticking_narration(pop: str, price: str, why: str, order: str, waits: bool) -> Narration:
    loop, taken = (
        PseudocodeStep(1, "The open list is not empty."),
        PseudocodeStep(2, "Took <b>{cell} at tick {tick}:</b> " + why + ".", True),
    )
    priced = PseudocodeStep(5, "By this way, <b>{cell} at tick {tick}</b> has g = <b>{g}</b>{risk_too}.")

    def offer(name: str, mark: Mark, how: str, verdict: str, tally: str) -> EventKind:
        return EventKind(name, mark, (PseudocodeStep(4, how), priced, PseudocodeStep(6, verdict)), tally=tally)

    step, opened = "A move reaches <b>{cell}</b> at tick {tick}.", "It is new, so it is <open>opened</open>."
    return Narration(
        pseudocode=(
            "while open is not empty:",
            f"    n, t = pop the {pop}",
            "    if n is the goal: return path",
            "    for each neighbour m" + (", and n too:" if waits else " of n:"),
            f"        {price}",
            "        if new or better: open m via n",
        ),
        kinds=(
            EventKind("started", Mark.OPEN, (PseudocodeStep(1, "The open list holds only the start, <b>{cell}</b>."),)),
            EventKind(
                "expanded",
                Mark.CLOSED,
                (loop, taken, PseudocodeStep(3, "<b>{cell}</b> is not the goal.")),
                "Expanded <b>{cell} at tick {tick}:</b> " + why + ".",
            ),
            EventKind(
                "arrived",
                Mark.CLOSED,
                (loop, taken, PseudocodeStep(3, "<b>{cell}</b> is the goal. Its parents lead back to the start.")),
                "Took <b>{cell} at tick {tick}</b>. <path>It is the goal.</path>",
            ),
            offer("opened", Mark.OPEN, step, opened, "<open>{neighbours} opened</open>"),
            replace(
                offer(
                    "waited on",
                    Mark.UNCHANGED,
                    "It can wait on <b>{cell}</b>.",
                    opened,
                    "<open>{count} wait opened</open>",
                ),
                counts_as="opened",
            ),
            offer("improved", Mark.OPEN, step, "That beats the way known, and replaces it.", "<b>{count} improved</b>"),
        ),
        order=order,
        rank="f",
        shows_g=True,
        shows_h=True,
    )


class PricedView(TimedView):
    def __init__(self, states: TimedStates, pricing: Pricing, tie: int) -> None:
        super().__init__(states)
        self.pricing, self.tie = pricing, tie

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        risk = f"{figure(-100 * math.expm1(-self.nodes[replay.trace.notes[event]]['first']) + 0, 1)}%"
        too = f" and a risk of {risk}" if self.pricing.rule == RISK_FIRST else ""
        return super().values(replay, event) | {"risk": risk, "risk_too": too}

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        return super().facts(replay) if self.pricing.may_wait else []

    def sort_key(self, replay: Replay, events: Ints) -> list[KeyPart]:
        hazard = KeyPart("hazard", self.nodes["first"][replay.trace.notes[events]])
        usual = super().sort_key(replay, events)
        return [hazard, *usual] if self.pricing.rule == RISK_FIRST else usual

    def order(self, numbers: Ints, g: Floats, h: Floats) -> Ints:
        if self.pricing.rule != RISK_FIRST and self.tie != LOW_H:
            return np.lexsort((-numbers if self.tie == LIFO else numbers, all_rounded(g + h)))
        keys = (g + h, self.nodes["first"][numbers]) if self.pricing.rule == RISK_FIRST else (h, g + h)
        return np.lexsort((numbers, *map(all_rounded, keys)))


def run_priced(
    problem: SearchProblem, narration: Narration, pricing: Pricing, heuristic: LeastWeight, cycle: int = 1
) -> SearchOutcome:
    """With a `cycle` of 1 it keeps one label for each cell."""
    world, states = problem.world, no_states(cycle)
    trip = Trip(world.number(problem.start), world.number(problem.goal), np.zeros(COUNTS, np.int64))
    tariff = kept_for_resources(world, "tariff", lambda: tariff_of(world))
    outcomes = int(dependent_outcomes(world).sum()) if pricing.rule == WEIGHTED else 0
    ranking = problem.ranking()
    if pricing.rule == RISK_FIRST:  # its key has room for risk and f alone, and then takes the oldest
        ranking = Ranking(1.0, 1.0, FIFO, IF_CHEAPER, reopens=True)
    recorder = new_recorder() if problem.record else NOT_RECORDING
    task = PricedTask(
        trip,
        lattice_of(world),
        tariff._replace(phases=tariff.phases.copy()),
        pricing,
        ranking,
        heuristic,
        states,
        Luck(np.empty((len(states.nodes), outcomes)), np.empty(len(states.nodes), np.int32)),
        problem.lists.take(ranking, len(states.nodes), f_spread(world, ranking), recorder),
        recorder,
        problem.budget.trace_memory,
        problem.lists,
    )
    ending, counts, trace = drive(task, problem.budget), trip.counts.tolist(), None
    route = task.states.nodes["cell"][lineage(task.states, counts[LAST_NODE]) if ending.stop == FOUND else []]
    if problem.record:
        view = PricedView(task.states, pricing, ranking.tie)
        trace = view.trace = trace_of(task.recorder, narration, ranking, (world.height, world.width), view)
    return SearchOutcome(
        ending, route.astype(np.int64), counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace
    )
