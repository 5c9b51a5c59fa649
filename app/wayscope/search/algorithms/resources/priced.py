"""What the three searches share where the price of a move depends on its tick, or on the route before it."""

import math
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.base.prose import figure
from wayscope.search.best_first_task import f_spread
from wayscope.search.driver import NEEDS_ROOM, drive
from wayscope.search.node_pool import Nodes
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import (
    FIFO,
    IF_CHEAPER,
    LIFO,
    LOW_H,
    Key,
    Ranking,
    all_rounded,
    key_of,
    rounded,
)
from wayscope.search.space.tariff import Tariff, dependent_outcomes, tariff_of
from wayscope.search.space.tolls import LeastWeight, kept_for_resources
from wayscope.search.timed_best_first import TimedTask, timed_search
from wayscope.search.timed_nodes import NO_NODE, TimedNodes, no_timed_nodes
from wayscope.search.trace.best_first_narration import RELAXING_LINES, expansion_kinds, relaxing_kinds
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.timed_view import TimedView
from wayscope.search.trace.trace import trace_of
from wayscope.search.trace.view import KeyPart
from wayscope.world.grid import Floats, Ints
from wayscope.world.scorer import WAIT_COST

WEIGHTED, RISK_SCALED, RISK_FIRST = range(3)


class Pricing(NamedTuple):
    rule: int
    factor: float  # the distance rate if WEIGHTED, and how much risk counts if RISK_SCALED
    may_wait: bool


@part
class LeastPrice(NamedTuple):
    """The rules for the timed loop. A way's first price is its danger: -log of the chance of staying unharmed."""

    goal: int
    tariff: Tariff
    pricing: Pricing
    ranking: Ranking
    heuristic: LeastWeight
    spared: Floats  # a row for each expansion: the chance that each dependent outcome has not yet happened on its route
    row: Ints  # one element: the row of the node that is being expanded

    def is_goal(self, cell: int, tick: int) -> bool:
        return cell == self.goal

    def on_expand(self, nodes: Nodes, current: int) -> None:
        node = nodes[u(current)]
        parent = wide(node["parent"])
        self.row[0] = node["expansion"]
        spared = self.spared[self.row[0]]
        for place in range(len(spared)):
            spared[place] = 1.0 if parent == NO_NODE else self.spared[nodes[u(parent)]["expansion"], place]
        if len(spared) and parent != NO_NODE:
            self.tariff.set_tick(wide(node["tick"]))
            self.tariff.take_chances(wide(nodes[u(parent)]["cell"]), wide(node["cell"]), spared)
        self.tariff.set_tick(wide(node["tick"]) + 1)

    def price(self, origin: int, cell: int, tick: int, cost: float) -> tuple[float, float]:
        if self.pricing.rule == WEIGHTED:
            return 0.0, self.pricing.factor * cost + self.tariff.weight_at(origin, cell, self.spared[self.row[0]])
        risk = self.tariff.risk_at(origin, cell)
        if self.pricing.rule == RISK_FIRST:
            return -math.log1p(-risk), cost
        return 0.0, cost * (1 + self.pricing.factor * risk)

    def admits(self, origin: int, cell: int, tick: int, first: float, g: float) -> bool:
        return True

    def key_for(self, cell: int, tick: int, first: float, g: float, node: int) -> Key:
        if self.pricing.rule == RISK_FIRST:
            return key_of(first, rounded(g + self.estimate(cell)), node)
        return self.ranking.key(g, self.estimate(cell), node, node)

    def estimate(self, state: int) -> float:
        return self.heuristic.estimate(state)


class PricedTask(TimedTask):
    rules: LeastPrice

    def advance(self, max_expansions: int) -> int:
        rows_left = len(self.rules.spared) - self.work_done()
        return super().advance(min(max_expansions, rows_left)) if rows_left else NEEDS_ROOM

    def make_room(self) -> None:
        super().make_room()
        spared = self.rules.spared
        if self.work_done() == len(spared):
            self.rules = self.rules._replace(spared=np.concatenate([spared, np.empty_like(spared)]))

    def bytes_held(self) -> int:
        return super().bytes_held() + 3 * self.rules.spared.nbytes + self.rules.tariff.charge_of.nbytes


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


class PricedView(TimedView):
    def __init__(self, states: TimedNodes, pricing: Pricing, tie: int) -> None:
        super().__init__(states)
        self.pricing, self.tie = pricing, tie

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        risk = f"{figure(-100 * math.expm1(-self.nodes[replay.trace.notes[event]]['first']) + 0, 1)}%"
        too = f" and a risk of {risk}" if self.pricing.rule == RISK_FIRST else ""
        return super().values(replay, event) | {"risk": risk, "also": too}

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
    world, recorder = problem.world, problem.new_recorder()
    ranking, space = problem.ranking(), problem.in_tie_order(problem.space)
    if pricing.rule == RISK_FIRST:  # its key has room for risk and f alone, and then takes the oldest
        ranking, space = Ranking(1.0, 1.0, FIFO, IF_CHEAPER, reopens=True), problem.space
    pool = no_timed_nodes(cycle)
    frontier = problem.lists.take(ranking, len(pool.nodes), f_spread(world, ranking), recorder)
    wait_cost = WAIT_COST if pricing.may_wait else 0.0
    search = timed_search(problem.start_state, space.most_edges, pool, frontier, recorder, wait_cost)
    task = PricedTask(search._replace(reopens=ranking.reopens), space, problem)

    tariff = kept_for_resources(world, "tariff", lambda: tariff_of(world, problem.budget))
    tariff = tariff._replace(phases=tariff.phases.copy())  # other threads may be using the same one
    outcomes = int(dependent_outcomes(world).sum()) if pricing.rule == WEIGHTED else 0
    spared = np.empty((len(pool.nodes), outcomes))
    task.rules = LeastPrice(problem.goal_state, tariff, pricing, ranking, heuristic, spared, np.zeros(1, np.int64))
    ending = drive(task, problem.budget)
    trace = None
    if problem.record:
        view = PricedView(task.search.pool, pricing, ranking.tie)
        trace = view.trace = trace_of(task.search.recorder, narration, ranking, world.kinds.shape, view)
    return task.outcome(ending, trace)
