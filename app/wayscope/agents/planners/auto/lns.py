"""MAPF-LNS (Li et al. 2021): plan a small group again round all the others, and keep the new routes if they are better.

Better means fewer trap hits, or as many and a lower weighted cost. The plan is free of conflicts all the time.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from wayscope.agents.context import PlanningContext
from wayscope.agents.planners.auto.narration import ImprovementStage, Replanned
from wayscope.agents.planners.auto.neighbourhoods import Neighbourhoods
from wayscope.agents.planners.spacetime.low_level import Found, Price, SpaceTimeAStar

GROUP_SIZES = (2, 4, 8)
REACTION = 0.05  # how much of a way's weight its latest result replaces
LEAST_WEIGHT = 1e-3  # so that no way is dropped for good
PATIENCE = 10  # for each agent: groups in a row that gain nothing
WORK_PER_SEARCH = 200  # the Python round a search takes as long as this many expansions
EXPANSIONS_PER_TICK, LEAST_EXPANSIONS = 20, 2000  # a search may make, by the length of the route that it would replace
NOTHING, LEAST_GAIN = Price(0, 0), Price(0, 1)


class LargeNeighbourhoodSearch:
    """`found` is the best plan so far. It changes a whole group at a time, so a limit may stop the work anywhere."""

    def __init__(
        self, context: PlanningContext, low_level: SpaceTimeAStar, found: list[Found], stage: ImprovementStage
    ) -> None:
        self.low_level, self.found, self.stage = low_level, found, stage
        self.random = np.random.default_rng(context.seed)
        self.least = [low_level.least_price(agent) for agent in range(len(found))]
        for agent, one in enumerate(found):
            context.checkpoint(low_level.bytes_held())
            low_level.reservations.reserve(agent, one.route)
        self.neighbourhoods = Neighbourhoods(low_level, found, self.least, self.random)
        self._searches = 0

    @property
    def work(self) -> int:
        return self.low_level.expanded + WORK_PER_SEARCH * self._searches

    def clear_of_traps(self, most_work: int) -> None:
        """Route each agent again that has a hit which it might avoid. On a large map, that can take a long search."""
        last_work = self.work + most_work
        for agent, least in enumerate(self.least):
            if self.found[agent].price.hits > least.hits and self.work < last_work:
                self.replan([agent], min(last_work - self.work, most_work // 10))

    def run(self, most_work: float, effort: float) -> None:
        """Ways of picking a group are drawn by lot, weighted by what each has lately gained for its work."""
        picks = self.neighbourhoods
        ways = [
            (pick, size)
            for pick in (picks.round_the_delayed, picks.round_a_junction, picks.at_random)
            for size in GROUP_SIZES
        ]
        weights, fruitless = np.ones(len(ways)), 0
        most_work += self.work
        patience = effort * PATIENCE * len(self.found) if len(self.found) > 1 else 1  # alone, every try is the same
        excess = total(one.price for one in self.found).less(total(self.least))
        while excess > NOTHING and self.work < most_work and fruitless < patience:
            limits, work_before = weights.cumsum(), self.work
            way = int(limits.searchsorted(self.random.random() * limits[-1]))
            pick, size = ways[way]
            gain = self.replan(self.random.permutation(pick(size)).tolist())
            excess, fruitless = excess.less(gain), 0 if any(gain) else fruitless + 1
            moves = gain.hits or gain.cost / self.low_level.graph.move_costs.item(0, 0)
            reward = moves * WORK_PER_SEARCH / max(self.work - work_before, WORK_PER_SEARCH)
            weights[way] = max((1 - REACTION) * weights[way] + REACTION * reward, LEAST_WEIGHT)

    def replan(self, group: list[int], least_work: int = LEAST_EXPANSIONS) -> Price:
        """In this order. Returns what was gained."""
        reservations, old = self.low_level.reservations, {agent: self.found[agent] for agent in group}
        before = total(one.price for one in old.values())
        slack = before.less(total(self.least[agent] for agent in group)).less(LEAST_GAIN)
        if slack < NOTHING:
            return NOTHING
        for agent, one in old.items():
            reservations.release(agent, one.route)
        new = self._reserve_in_turn(group, slack, least_work)
        if len(new) < len(old):
            for agent, one, *_ in new:
                reservations.release(agent, one.route)
            for agent, one in old.items():
                reservations.reserve(agent, one.route)
            return NOTHING
        for agent, one, *_ in new:
            self.found[agent] = one
        self.stage.note_improvement(new, self.low_level.by_intervals)
        return before.less(total(one.found.price for one in new))

    def _reserve_in_turn(self, agents: Sequence[int], slack: Price, least_work: int) -> list[Replanned]:
        """`slack` is what they may pay between them above their least prices. It stops at the first that cannot."""
        new = []
        for agent in agents:
            self._searches += 1
            most = self.least[agent].plus(slack)
            most_work = least_work + EXPANSIONS_PER_TICK * len(self.found[agent].route)
            if (found := self.low_level.best_route(agent, most, most_work)) is None:
                break
            self.low_level.reservations.reserve(agent, found.route)
            new.append(Replanned(agent, found, most, most_work))
            slack = most.less(found.price)
        return new


def total(prices: Iterable[Price]) -> Price:
    return Price(*map(sum, zip(*prices, strict=True)))
