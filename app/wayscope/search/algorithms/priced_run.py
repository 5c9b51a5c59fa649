"""What the searches that read resources share: their words, and the running of the loop with ticks."""

import math

import numpy as np

from wayscope.base.prose import figure
from wayscope.search.algorithms.best_first_run import f_spread
from wayscope.search.algorithms.best_first_script import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.best_first import COUNTS, EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import FOUND, drive
from wayscope.search.lattice import lattice_of
from wayscope.search.query import Outcome, Query
from wayscope.search.ranking import FIFO, IF_CHEAPER, LIFO, LOW_H, Ranking, all_rounded
from wayscope.search.recorder import NOT_RECORDING, new_recorder
from wayscope.search.replay import Replay
from wayscope.search.script import Beat, EventKind, Mark, Script
from wayscope.search.timed.least_price import RISK_FIRST, WEIGHTED, Luck, PricedTask, Pricing
from wayscope.search.timed.lens import TimedLens
from wayscope.search.timed.states import TimedStates, lineage, no_states
from wayscope.search.timed.tariff import dependent_outcomes, tariff_of
from wayscope.search.timed.trip import LAST_NODE, Trip
from wayscope.search.tolls import LeastWeight, kept_for_resources
from wayscope.search.trace import trace_of
from wayscope.world.grid import Floats, Ints

LOWEST_F = "it has the lowest <b>{f_sum}</b>"


def constant_script(price: str) -> Script:
    """A*'s own, but for the line that prices a step."""
    lines = [line.replace("cost(n, m)", price) for line in RELAXING_LINES]
    kinds = *expansion_kinds(LOWEST_F + " of {open_cells}"), *relaxing_kinds()
    return Script(
        ("while open is not empty:", "    n = pop the lowest f; close n", *lines),
        kinds,
        "lowest f first",
        "f",
        True,
        True,
    )


def ticking_script(pop: str, price: str, why: str, order: str, waits: bool) -> Script:
    loop, taken = (
        Beat(1, "The open list is not empty."),
        Beat(2, "Took <b>{cell} at tick {tick}:</b> " + why + ".", True),
    )
    priced = Beat(5, "By this way, <b>{cell} at tick {tick}</b> has g = <b>{g}</b>{risk_too}.")

    def offer(name: str, mark: Mark, how: str, verdict: str, tally: str) -> EventKind:
        return EventKind(name, mark, (Beat(4, how), priced, Beat(6, verdict)), tally=tally)

    step, opened = "A move reaches <b>{cell}</b> at tick {tick}.", "It is new, so it is <open>opened</open>."
    return Script(
        pseudocode=(
            "while open is not empty:",
            f"    n, t = pop the {pop}",
            "    if n is the goal: return path",
            "    for each neighbour m" + (", and n too:" if waits else " of n:"),
            f"        {price}",
            "        if new or better: open m via n",
        ),
        kinds=(
            EventKind("started", Mark.OPEN, (Beat(1, "The open list holds only the start, <b>{cell}</b>."),)),
            EventKind(
                "expanded",
                Mark.CLOSED,
                (loop, taken, Beat(3, "<b>{cell}</b> is not the goal.")),
                "Expanded <b>{cell} at tick {tick}:</b> " + why + ".",
            ),
            EventKind(
                "arrived",
                Mark.CLOSED,
                (loop, taken, Beat(3, "<b>{cell}</b> is the goal. Its parents lead back to the start.")),
                "Took <b>{cell} at tick {tick}</b>. <path>It is the goal.</path>",
            ),
            offer("opened", Mark.OPEN, step, opened, "<open>{neighbours} opened</open>"),
            offer(
                "waited on", Mark.UNCHANGED, "It can wait on <b>{cell}</b>.", opened, "<open>{count} wait opened</open>"
            ),
            offer("improved", Mark.OPEN, step, "That beats the way known, and replaces it.", "<b>{count} improved</b>"),
        ),
        order=order,
        rank="f",
        shows_g=True,
        shows_h=True,
    )


class PricedLens(TimedLens):
    def __init__(self, states: TimedStates, pricing: Pricing, tie: int) -> None:
        super().__init__(states)
        self.pricing, self.tie = pricing, tie

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        risk = f"{figure(-100 * math.expm1(-self.nodes[replay.trace.notes[event]]['first']) + 0, 1)}%"
        too = f" and a risk of {risk}" if self.pricing.rule == RISK_FIRST else ""
        return super().values(replay, event) | {"risk": risk, "risk_too": too}

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        return super().facts(replay) if self.pricing.may_wait else []

    def order(self, numbers: Ints, g: Floats, h: Floats) -> Ints:
        if self.pricing.rule != RISK_FIRST and self.tie != LOW_H:
            return np.lexsort((-numbers if self.tie == LIFO else numbers, all_rounded(g + h)))
        keys = (g + h, self.nodes["first"][numbers]) if self.pricing.rule == RISK_FIRST else (h, g + h)
        return np.lexsort((numbers, *map(all_rounded, keys)))


def run_priced(query: Query, script: Script, pricing: Pricing, heuristic: LeastWeight, cycle: int = 1) -> Outcome:
    """With a `cycle` of 1 it keeps one label for each cell."""
    world, states = query.world, no_states(cycle)
    trip = Trip(world.number(query.start), world.number(query.goal), np.zeros(COUNTS, np.int64))
    tariff = kept_for_resources(world, "tariff", lambda: tariff_of(world))
    outcomes = int(dependent_outcomes(world).sum()) if pricing.rule == WEIGHTED else 0
    ranking = query.ranking()
    if pricing.rule == RISK_FIRST:  # its key has room for risk and f alone, and then takes the oldest
        ranking = Ranking(1.0, 1.0, FIFO, IF_CHEAPER, reopens=True)
    recorder = new_recorder() if query.record else NOT_RECORDING
    task = PricedTask(
        trip,
        lattice_of(world),
        tariff._replace(phases=tariff.phases.copy()),
        pricing,
        ranking,
        heuristic,
        states,
        Luck(np.empty((len(states.nodes), outcomes)), np.empty(len(states.nodes), np.int32)),
        query.lists.take(ranking, len(states.nodes), f_spread(world, ranking), recorder),
        recorder,
        query.budget.trace_memory,
        query.lists,
    )
    ending, counts, trace = drive(task, query.budget), trip.counts.tolist(), None
    route = task.states.nodes["cell"][lineage(task.states, counts[LAST_NODE]) if ending.stop == FOUND else []]
    if query.record:
        lens = PricedLens(task.states, pricing, ranking.tie)
        trace = lens.trace = trace_of(task.recorder, script, ranking, (world.height, world.width), lens)
    return Outcome(ending, route.astype(np.int64), counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)
